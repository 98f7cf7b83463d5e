/* Pages and figures are whole or untouched. Quick stand-ins take the place of gnuplot and dot. */
#include "support/faults.h"
#include "support/testing.h"

#include <glob.h>
#include <ppl/outputs.h>
#include <ppl/report.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_BYTES = 1 << 16 };

/* The picture holds the whole script, so a script that was cut short shows. */
#define WHOLE "while read -r line; do echo \"$line\"; done; echo '</svg>'"

static void stand_in(const char *commands)
{
    char script[256];
    snprintf(script, sizeof script, "#!/bin/sh\n%s\n", commands);
    assert_int_equal(chmod(scratch_file("gnuplot", script), 0755), 0);
    assert_int_equal(chmod(scratch_file("dot", script), 0755), 0);
    assert_int_equal(setenv("PATH", scratch_path(""), 1), 0);
}

/* The contents of the files that match, with their names, for the caller to free. */
static char *contents_of(const char *pattern)
{
    glob_t found;
    char *const text = calloc(1, MOST_BYTES);
    char *end = text;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        FILE *const file = fopen(found.gl_pathv[i], "r");
        end = stpcpy(end, found.gl_pathv[i]);
        end += fread(end, 1, (size_t)(text + MOST_BYTES - end) - 1000, file);
        assert_true(feof(file));
        fclose(file);
    }
    globfree(&found);
    return text;
}

struct results {
    ppl_report *report;
    const char *page, *folder, *pattern;
    char *expected;
};

/* The files exist, so whatever happens they must end as they began, with no draft beside them. */
static ppl_status write_again(void *context)
{
    const struct results *const results = context;
    const ppl_status status =
        ppl_report_write(results->report, results->page, results->folder, PPL_REPORT_SVG, &why);
    stop_faults();
    char *const found = contents_of(results->pattern);
    assert_string_equal(found, results->expected);
    free(found);
    return status;
}

static int set_up(void **state)
{
    static struct results results;
    results = (struct results){NULL, scratch_path("out/page.html"), scratch_path("out"),
                               scratch_path("out/*"), NULL};
    stand_in(WHOLE);
    scratch_file("m.csv", "run,step,state,action,next,probability\n0,1,0,0,1,0.5\n");
    assert_ok(ppl_report_new(&results.report, &why));
    assert_ok(ppl_report_add(results.report, NULL, scratch_path("m.csv"), &why));
    assert_ok(ppl_report_write(results.report, results.page, results.folder, PPL_REPORT_SVG, &why));
    results.expected = contents_of(results.pattern);
    assert_non_null(strstr(results.expected, "graph.m.0.svg"));
    *state = &results;
    return 0;
}

static int tear_down(void **state)
{
    const struct results *const results = *state;
    ppl_report_free(results->report);
    free(results->expected);
    return 0;
}

TEST(no_lack_of_memory_leaves_half_a_file)
{
    sweep_faults(FAULT_ALLOCATION, write_again, *state);
}

TEST(no_failed_write_leaves_half_a_file)
{
    sweep_faults(FAULT_WRITE, write_again, *state);
}

TEST(a_tool_that_fails_changes_no_file)
{
    const char *const tools[][2] = {
        {"echo '<svg></svg>'; echo no fonts >&2; exit 1", "gnuplot failed: no fonts"},
        {"echo '<svg></svg>'; kill -KILL $$", "gnuplot failed: Killed"},
        {"echo '<svg><path'", "gnuplot failed: it gave no whole picture"},
        {"case $0 in *dot) exit;; esac; echo '<svg></svg>'", "dot failed"}};
    for (size_t i = 0; i < sizeof tools / sizeof *tools; i++) {
        stand_in(tools[i][0]);
        assert_refused(write_again(*state), PPL_E_SYSTEM, tools[i][1]);
    }
}

TEST(a_page_that_another_job_holds_is_refused)
{
    ppl_outputs *other = NULL;
    const struct results *const results = *state;
    assert_ok(ppl_outputs_new(&other, &why));
    assert_ok(ppl_outputs_claim(other, "a page", results->page, NULL, &why));
    assert_refused(write_again(*state), PPL_E_ARGUMENT, "locked");
    ppl_outputs_free(other);
    assert_ok(write_again(*state));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_page_that_another_job_holds_is_refused),
        cmocka_unit_test(no_lack_of_memory_leaves_half_a_file),
        cmocka_unit_test(no_failed_write_leaves_half_a_file),
        cmocka_unit_test(a_tool_that_fails_changes_no_file),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
