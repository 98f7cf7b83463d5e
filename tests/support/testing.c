#include "support/testing.h"

#include "base/folder.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

ppl_error why;

void check_status(ppl_status actual, ppl_status expected, const char *words, const char *file,
                  int line)
{
    if (actual == expected && strstr(why.message, words))
        return;
    print_error("got \"%s\" (%s), expected \"%s\" (%s)\n", ppl_status_message(actual), why.message,
                ppl_status_message(expected), words);
    _fail(file, line);
}

void check_close(double actual, double expected, double relative, const char *file, int line)
{
    const double margin = isfinite(expected) ? fabs(expected) * relative : 0;
    check_between(actual, expected - margin, expected + margin, file, line);
}

void check_between(double actual, double low, double high, const char *file, int line)
{
    if (actual >= low && actual <= high)
        return;
    print_error("%.17g is not from %.17g to %.17g\n", actual, low, high);
    _fail(file, line);
}

const char *shared_path(const char *relative)
{
    static char path[512];
    snprintf(path, sizeof path, "../shared/%s", relative);
    if (access("../shared/data", R_OK) != 0)
        skip_because("../shared is absent");
    return path;
}

static char scratch_folder[] = "/tmp/ppl-test-XXXXXX";
static pid_t scratch_owner;

static void remove_scratch(void)
{
    if (getpid() == scratch_owner)
        ppl_remove_folder(scratch_folder);
}

const char *scratch_path(const char *name)
{
    static char paths[512][128];
    if (!scratch_owner) {
        assert_non_null(mkdtemp(scratch_folder));
        scratch_owner = getpid();
        atexit(remove_scratch);
    }
    char wanted[sizeof paths[0]];
    snprintf(wanted, sizeof wanted, "%s/%s", scratch_folder, name);
    size_t slot = 0;
    while (paths[slot][0] && strcmp(paths[slot], wanted) != 0)
        assert_true(++slot < sizeof paths / sizeof paths[0]);
    return memcpy(paths[slot], wanted, sizeof wanted);
}

const char *scratch_file(const char *name, const char *text)
{
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
    return path;
}
