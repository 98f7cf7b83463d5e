/* The table of values computed at 60 digits, on every path. */
#include "paths.h"
#include "support/testing.h"

#include <ppl/information.h>
#include <ppl/softmax.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 64 };

struct numbers {
    size_t n;
    double x[MOST];
};

static struct numbers next_field(char **line)
{
    struct numbers numbers = {0};
    char *text = strsep(line, "\t");
    assert_non_null(text);
    for (char *end = NULL; numbers.n < MOST; text = end) {
        numbers.x[numbers.n] = strtod(text, &end);
        if (end == text)
            break;
        numbers.n++;
    }
    return numbers;
}

static void ask_dirichlet(const char *name, const struct numbers *a, double scale, double *out)
{
    ppl_dirichlet *dirichlet = NULL;
    assert_ok(ppl_dirichlet_new(a->n, a->x, &dirichlet, &why));
    if (strcmp(name, "dirichlet_mean") == 0)
        ppl_dirichlet_mean(dirichlet, out);
    else if (strcmp(name, "dirichlet_variance") == 0)
        ppl_dirichlet_variance(dirichlet, out);
    else if (strcmp(name, "scaled_total_variance") == 0)
        assert_ok(ppl_dirichlet_scaled_variance(dirichlet, scale, out, &why));
    else
        fail_msg("unknown function %s", name);
    ppl_dirichlet_free(dirichlet);
}

static void check_row(const ppl_kernels *path, char *line)
{
    const char *const name = strsep(&line, "\t");
    const struct numbers a = next_field(&line);
    const struct numbers b = next_field(&line);
    const struct numbers expected = next_field(&line);
    double out[MOST] = {0};
    if (strcmp(name, "pig_bits") == 0)
        assert_ok(path->pig_bits(a.n, a.x, out));
    else if (strcmp(name, "kl_bits") == 0)
        assert_ok(path->kl_bits(a.n, a.x, b.x, out));
    else if (strcmp(name, "softmax") == 0)
        assert_ok(path->softmax(a.n, a.x, b.x[0], out));
    else if (strcmp(name, "kl_bits_after_to_before") == 0)
        assert_ok(ppl_gain_bits(a.n, a.x, (size_t)b.x[0], out));
    else if (strcmp(name, "kl_bits_before_to_after") == 0)
        assert_ok(ppl_reverse_gain_bits(a.n, a.x, (size_t)b.x[0], out));
    else
        ask_dirichlet(name, &a, b.x[0], out);
    assert_true(expected.n > 0);
    for (size_t i = 0; i < expected.n; i++)
        assert_close(out[i], expected.x[i], 1e-9);
}

PATH_TEST(golden_values_hold)
{
    FILE *const file = fopen("tests/math/golden.tsv", "r");
    assert_non_null(file);
    char line[4096];
    size_t rows = 0;
    for (; fgets(line, sizeof line, file); rows++)
        if (rows > 0)
            check_row(path, line);
    fclose(file);
    assert_true(rows > 60);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(golden_values_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
