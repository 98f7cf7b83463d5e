/* Entropy, KL and the gains, against their definitions and at the extremes. */
#include "base/generator.h"
#include "math/gain.h"
#include "paths.h"
#include "support/testing.h"

#include <ppl/information.h>

enum { MOST = 41 };

static void draw_counts(ppl_random *random, size_t n, double *x)
{
    for (size_t i = 0; i < n; i++)
        x[i] = exp(7 * ppl_draw_uniform(random) - 4);
}

static long double sum_of(size_t n, const double *x)
{
    long double sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += x[i];
    return sum;
}

static double kl_by_definition(size_t n, const double *p, const double *q)
{
    const long double p_sum = sum_of(n, p);
    const long double q_sum = sum_of(n, q);
    long double bits = 0;
    for (size_t i = 0; i < n; i++)
        if (p[i] > 0)
            bits += p[i] / p_sum * log2l(p[i] / p_sum / (q[i] / q_sum));
    return (double)bits;
}

static double gain_by_definition(size_t n, const double *alpha, size_t outcome, bool reverse)
{
    double after[MOST];
    for (size_t i = 0; i < n; i++)
        after[i] = alpha[i] + (i == outcome);
    return reverse ? kl_by_definition(n, alpha, after) : kl_by_definition(n, after, alpha);
}

static double pig_by_definition(size_t n, const double *alpha)
{
    double bits = 0;
    for (size_t i = 0; i < n; i++)
        if (alpha[i] > 0)
            bits += alpha[i] * gain_by_definition(n, alpha, i, false);
    return bits / (double)sum_of(n, alpha);
}

static double entropy_by_definition(size_t n, const double *p)
{
    const double total = (double)sum_of(n, p);
    double bits = 0;
    for (size_t i = 0; i < n; i++)
        if (p[i] > 0)
            bits -= p[i] / total * log2(p[i] / total);
    return bits;
}

PATH_TEST(kernels_match_the_definitions_at_every_length)
{
    ppl_random random = ppl_random_start((ppl_seed){1, 0}, PPL_RANDOM_USER);
    for (size_t trial = 0; trial < 240; trial++) {
        const size_t n = 2 + trial % (MOST - 1);
        double p[MOST];
        double q[MOST];
        double bits = 0;
        draw_counts(&random, n, p);
        draw_counts(&random, n, q);
        if (n > 2 && trial % 3 == 0)
            p[ppl_draw_below(&random, n)] = 0;
        assert_ok(path->entropy_bits(n, p, &bits));
        assert_close(bits, entropy_by_definition(n, p), 1e-9);
        assert_ok(path->kl_bits(n, p, q, &bits));
        assert_close(bits, kl_by_definition(n, p, q), 1e-9);
        assert_ok(path->pig_bits(n, p, &bits));
        assert_close(bits, pig_by_definition(n, p), 1e-9);
    }
}

TEST(constant_time_forms_match_the_definitions)
{
    ppl_random random = ppl_random_start((ppl_seed){2, 0}, PPL_RANDOM_USER);
    for (size_t trial = 0; trial < 300; trial++) {
        const size_t n = 3 + trial % 9;
        double alpha[MOST];
        double bits = 0;
        draw_counts(&random, n, alpha);
        assert_ok(ppl_gain_bits(n, alpha, trial % n, &bits));
        assert_close(bits, gain_by_definition(n, alpha, trial % n, false), 1e-9);
        assert_ok(ppl_reverse_gain_bits(n, alpha, trial % n, &bits));
        assert_close(bits, gain_by_definition(n, alpha, trial % n, true), 1e-9);

        double sum_u = 0;
        for (size_t i = 0; i < n; i++)
            sum_u += ppl_gain_u(alpha[i]);
        assert_close(PPL_BITS_PER_NAT * ppl_pig_nats(sum_u, (double)sum_of(n, alpha)),
                     pig_by_definition(n, alpha), 1e-9);
    }
}

/* The two are computed by unrelated formulas, and the definition is no use this far out. */
PATH_TEST(pig_is_the_mean_gain_for_tiny_and_huge_counts)
{
    const double sizes[] = {1e-100, 1e-20, 1e-9, 1e-4, 0.3, 3.99, 4, 1e3, 1e9, 1e18, 1e60};
    for (size_t i = 0; i < 11 * (size_t)11; i++) {
        const double alpha[] = {sizes[i / 11], sizes[i % 11]};
        double gains[2];
        double bits = 0;
        assert_ok(ppl_gain_bits(2, alpha, 0, &gains[0]));
        assert_ok(ppl_gain_bits(2, alpha, 1, &gains[1]));
        assert_ok(path->pig_bits(2, alpha, &bits));
        assert_true(bits > 0);
        assert_close(bits, (alpha[0] * gains[0] + alpha[1] * gains[1]) / (alpha[0] + alpha[1]),
                     1e-9);
    }
}

PATH_TEST(nothing_cancels_or_overflows)
{
    double bits = 0;
    const double step = 0x1p-30;
    const double half[] = {0.5, 0.5};
    assert_ok(path->kl_bits(2, half, (const double[]){0.5 + step, 0.5 - step}, &bits));
    assert_close(bits, 2 * step * step * PPL_BITS_PER_NAT, 1e-9);
    assert_ok(path->kl_bits(2, (const double[]){3, 3}, half, &bits));
    assert_true(bits == 0);
    assert_ok(
        path->kl_bits(2, (const double[]){1e307, 1e307}, (const double[]){1e-307, 3e-307}, &bits));
    assert_close(bits, 1 - log2(3) / 2, 1e-9);
    assert_ok(path->kl_bits(2, half, (const double[]){0x1p900, 0x1p-900}, &bits));
    assert_close(bits, 899, 1e-9);

    assert_ok(path->entropy_bits(2, (const double[]){0x1p60, 1}, &bits));
    assert_close(bits, (60 + PPL_BITS_PER_NAT) * 0x1p-60, 1e-9);
    assert_ok(path->entropy_bits(2, (const double[]){8e307, 8e307}, &bits));
    assert_close(bits, 1, 1e-9);
    assert_ok(path->entropy_bits(2, (const double[]){1e-320, 1e-320}, &bits));
    assert_close(bits, 1, 1e-9);
}

PATH_TEST(long_arrays_are_added_up_whole)
{
    enum { LONG = 1027 };
    double flat[LONG];
    double rising[LONG];
    for (size_t i = 0; i < LONG; i++) {
        flat[i] = 1.0 / LONG;
        rising[i] = 0.01 * (double)i;
    }
    double bits = 0;
    assert_ok(path->entropy_bits(LONG, flat, &bits));
    assert_close(bits, log2(LONG), 1e-12);
    assert_ok(path->kl_bits(LONG, rising, flat, &bits));
    assert_close(bits, kl_by_definition(LONG, rising, flat), 1e-12);
    double careful = 0;
    assert_ok(path->pig_bits(LONG, rising, &bits));
    assert_ok(ppl_careful_pig_bits(LONG, rising, &careful));
    assert_close(bits, careful, 1e-12);
}

PATH_TEST(certainty_and_impossibility_are_exact)
{
    const double sure[] = {0, 5, -0.0};
    const double flat[] = {1, 1, 1};
    double bits = 1;
    assert_ok(path->entropy_bits(3, sure, &bits));
    assert_true(bits == 0);
    assert_ok(path->pig_bits(3, sure, &bits));
    assert_true(bits == 0);
    assert_ok(path->kl_bits(3, flat, sure, &bits));
    assert_true(bits == INFINITY);
    assert_ok(ppl_gain_bits(3, sure, 0, &bits));
    assert_true(bits == INFINITY);
    assert_ok(ppl_gain_bits(3, sure, 1, &bits));
    assert_true(bits == 0);
    assert_ok(ppl_reverse_gain_bits(3, sure, 0, &bits));
    assert_close(bits, log2(1.2), 1e-12);
}

static void expect_out_of_domain(const ppl_kernels *path, size_t n, const double *bad)
{
    const double good[] = {1, 2, 3, 4, 5, 6, 7};
    double bits = -7;
    assert_int_equal(path->entropy_bits(n, bad, &bits), PPL_E_DOMAIN);
    assert_int_equal(path->kl_bits(n, bad, good, &bits), PPL_E_DOMAIN);
    assert_int_equal(path->kl_bits(n, good, bad, &bits), PPL_E_DOMAIN);
    assert_int_equal(path->pig_bits(n, bad, &bits), PPL_E_DOMAIN);
    assert_int_equal(ppl_gain_bits(n, bad, 1, &bits), PPL_E_DOMAIN);
    assert_int_equal(ppl_reverse_gain_bits(n, bad, 1, &bits), PPL_E_DOMAIN);
    assert_true(bits == -7);
}

PATH_TEST(bad_numbers_are_refused_in_every_position)
{
    const double bad[] = {-1e-300, -1, NAN, INFINITY, -INFINITY};
    for (size_t i = 0; i < 5 * (size_t)7; i++) {
        double x[] = {1, 2, 3, 4, 5, 6, 7};
        x[i % 7] = bad[i / 7];
        expect_out_of_domain(path, 7, x);
    }
    expect_out_of_domain(path, 2, (const double[]){0, 0});
    expect_out_of_domain(path, 2, (const double[]){DBL_MAX, DBL_MAX});
}

TEST(bad_arguments_are_refused)
{
    const double x[] = {1, 1};
    double bits = 0;
    assert_int_equal(ppl_entropy_bits(0, x, &bits), PPL_E_ARGUMENT);
    assert_int_equal(ppl_kl_bits(2, x, NULL, &bits), PPL_E_ARGUMENT);
    assert_int_equal(ppl_pig_bits(2, x, NULL), PPL_E_ARGUMENT);
    assert_int_equal(ppl_pig_bits(2, NULL, &bits), PPL_E_ARGUMENT);
    assert_int_equal(ppl_gain_bits(2, x, 2, &bits), PPL_E_ARGUMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_match_the_definitions_at_every_length),
        cmocka_unit_test(constant_time_forms_match_the_definitions),
        cmocka_unit_test(pig_is_the_mean_gain_for_tiny_and_huge_counts),
        cmocka_unit_test(nothing_cancels_or_overflows),
        cmocka_unit_test(long_arrays_are_added_up_whole),
        cmocka_unit_test(certainty_and_impossibility_are_exact),
        cmocka_unit_test(bad_numbers_are_refused_in_every_position),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
