/* Reports and merges, from a short log and a long one. */
#include "harness.h"

#include <ppl/csv.h>
#include <ppl/report.h>
#include <sys/stat.h>

static void read_rows(void *log, uint64_t count)
{
    (void)count;
    ppl_csv *csv = NULL;
    const char *const *fields = NULL;
    must(ppl_csv_open(log, NULL, &csv, &why));
    do
        must(ppl_csv_next(csv, &fields, &why));
    while (fields);
    ppl_csv_free(csv);
}

static void write_page(void *log, uint64_t count)
{
    (void)count;
    ppl_report *report = NULL;
    must(ppl_report_new(&report, &why));
    must(ppl_report_add(report, NULL, log, &why));
    must(ppl_report_write_page(report, scratch_path("page.html"), &why));
    ppl_report_free(report);
}

static void measure(const char *what, const char *command)
{
    char log[4096];
    snprintf(log, sizeof log, "%s", scratch_path("log.csv"));
    run_command(1, "%s --log %s >/dev/null", command, log);
    const double baseline_ns = run_alone(read_rows, log, 1).ns;
    const struct cost page = run_alone(write_page, log, 1);
    struct stat written = {0};
    stat(scratch_path("page.html"), &written);
    row(named("page, %s", what), page.ns, baseline_ns, "%.2f MB page, %.0f MB peak",
        (double)written.st_size / 1e6, page.peak_mb);
    const struct cost merge =
        run_command(1, "ppl-report --merge %s %s", scratch_path("merged.csv"), log);
    row(named("merge, %s", what), merge.ns, baseline_ns, "%.0f MB peak", merge.peak_mb);
}

int main(void)
{
    must(ppl_report_check_tools(&why));
    heading("Reports", "splitting the same log into fields with ppl_csv_next");
    measure("3,200 steps", "ppl-pig");
    measure("a million steps", "ppl-pig --steps 1000000");
    measure("1,000 seekers", "ppl-learn --agent dirichlet-q --runs 1000");
    return 0;
}
