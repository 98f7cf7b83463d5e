#include "base/generator.h"
#include "copying.h"
#include "support/faults.h"
#include "support/testing.h"

#include <math.h>
#include <ppl/dirichlet.h>

#define ARRAY(...) ((const double[]){__VA_ARGS__})

static ppl_dirichlet *made_of(size_t n, const double *alpha)
{
    ppl_dirichlet *dirichlet = NULL;
    assert_ok(ppl_dirichlet_new(n, alpha, &dirichlet, &why));
    return dirichlet;
}

static void expect_alpha(const ppl_dirichlet *dirichlet, const double *alpha)
{
    assert_memory_equal(ppl_dirichlet_alpha(dirichlet), alpha,
                        ppl_dirichlet_categories(dirichlet) * sizeof *alpha);
}

static double density_of(size_t n, const double *alpha, const double *p)
{
    ppl_dirichlet *const dirichlet = made_of(n, alpha);
    double density = -1;
    assert_ok(ppl_dirichlet_density(dirichlet, p, &density, &why));
    ppl_dirichlet_free(dirichlet);
    return density;
}

TEST(observations_move_the_statistics)
{
    ppl_dirichlet *const dirichlet = made_of(3, NULL);
    assert_int_equal(ppl_dirichlet_prediction(dirichlet), 0);
    for (size_t i = 0; i < 5; i++)
        assert_ok(ppl_dirichlet_observe(dirichlet, i ? 2 : 1, &why));
    expect_alpha(dirichlet, ARRAY(1, 2, 5));
    assert_int_equal(ppl_dirichlet_prediction(dirichlet), 2);
    assert_close(ppl_dirichlet_weighted_probability(dirichlet), 20.0 / 72, 1e-14);

    double x[3];
    ppl_dirichlet_mean(dirichlet, x);
    assert_true(x[0] == 0.125 && x[1] == 0.25 && x[2] == 0.625);
    ppl_dirichlet_variance(dirichlet, x);
    assert_close(x[1], 12.0 / 576, 1e-14);
    assert_ok(ppl_dirichlet_scaled_variance(dirichlet, 576, x, &why));
    assert_close(x[0], 1 + 7 + 12 + 15, 1e-14);
    assert_ok(ppl_dirichlet_surprise_bits(dirichlet, 0, x, &why));
    assert_close(x[0], 3, 1e-14);
    ppl_dirichlet_free(dirichlet);
}

TEST(a_dominant_category_does_not_cancel)
{
    ppl_dirichlet *const dirichlet = made_of(2, ARRAY(1e15, 1e-3));
    double x[2];
    ppl_dirichlet_variance(dirichlet, x);
    assert_close(x[0], 1e-33, 1e-9);
    assert_close(x[1], 1e-33, 1e-9);
    assert_ok(ppl_dirichlet_surprise_bits(dirichlet, 0, x, &why));
    assert_close(x[0], 1e-18 / M_LN2, 1e-9);
    ppl_dirichlet_free(dirichlet);
}

TEST(density_has_its_known_values)
{
    assert_close(density_of(3, NULL, ARRAY(0.2, 0.3, 0.5)), 2, 1e-12);
    assert_close(density_of(3, ARRAY(2, 3, 1), ARRAY(0.2, 0.3, 0.5)), 60 * 0.2 * 0.09, 1e-12);
    assert_close(density_of(2, ARRAY(0.5, 0.5), ARRAY(0.1, 0.9)), 1 / (0.3 * M_PI), 1e-12);
    assert_close(density_of(2, ARRAY(1e14, 1e14), ARRAY(0.5, 0.5)), 2e7 / sqrt(M_PI), 1e-9);
    assert_close(density_of(2, ARRAY(1e300, 1e300), ARRAY(0.5, 0.5)), 2e150 / sqrt(M_PI), 1e-9);
    assert_close(density_of(2, ARRAY(1e-300, 1e-300), ARRAY(1e-30, 1)), 5e-271, 1e-9);

    assert_close(density_of(2, ARRAY(1, 4), ARRAY(0, 1)), 4, 1e-12);
    assert_true(density_of(2, ARRAY(2, 4), ARRAY(0, 1)) == 0);
    assert_true(density_of(2, ARRAY(0.5, 4), ARRAY(0, 1)) == INFINITY);
    assert_true(density_of(3, ARRAY(0.5, 2, 4), ARRAY(0, 0, 1)) == 0);
}

TEST(samples_have_the_mean_and_the_variance)
{
    ppl_random random = ppl_random_start((ppl_seed){8, 0}, PPL_RANDOM_USER);
    ppl_dirichlet *const dirichlet = made_of(3, ARRAY(0.5, 2, 7.5));
    const int draws = 20000;
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < draws; i++) {
        double p[3];
        ppl_dirichlet_sample(dirichlet, &random, p);
        sum += p[1];
        squares += (p[1] - 0.2) * (p[1] - 0.2);
    }
    assert_close(sum / draws, 0.2, 0.02);
    assert_close(squares / draws, 0.16 / 11, 0.05);
    ppl_dirichlet_free(dirichlet);
}

TEST(samples_add_up_to_one_at_the_limits)
{
    ppl_random random = ppl_random_start((ppl_seed){9, 0}, PPL_RANDOM_USER);
    const double sizes[] = {1e-300, 1e-10, 1e-3, 1e300};
    for (size_t i = 0; i < 1600; i++) {
        ppl_dirichlet *const dirichlet = made_of(2, ARRAY(sizes[i % 4], sizes[i / 4 % 4]));
        double p[2];
        ppl_dirichlet_sample(dirichlet, &random, p);
        assert_close(p[0] + p[1], 1, 1e-12);
        ppl_dirichlet_free(dirichlet);
    }
}

TEST(softening_and_redistributing_reopen_a_belief)
{
    ppl_dirichlet *const dirichlet = made_of(4, ARRAY(27, 7, 3, 0.5));
    assert_ok(ppl_dirichlet_redistribute(dirichlet, 2, 0.5, &why));
    expect_alpha(dirichlet, ARRAY(14, 4, 19, 0.5));
    assert_ok(ppl_dirichlet_soften(dirichlet, 2, &why));
    expect_alpha(dirichlet, ARRAY(7, 2, 10, 1));
    ppl_dirichlet_free(dirichlet);
}

TEST(bad_input_is_refused_and_changes_nothing)
{
    ppl_dirichlet *dirichlet = NULL;
    assert_refused(ppl_dirichlet_new(0, NULL, &dirichlet, &why), PPL_E_ARGUMENT, "categories");
    assert_refused(ppl_dirichlet_new(SIZE_MAX, NULL, &dirichlet, &why), PPL_E_LIMIT, "16777216");
    assert_refused(ppl_dirichlet_new(1, ARRAY(0), &dirichlet, &why), PPL_E_DOMAIN, "alpha[0]");

    dirichlet = made_of(2, ARRAY(5, 3));
    const double bad[] = {-1, NAN, INFINITY};
    double x = 0;
    for (size_t i = 0; i < 3; i++) {
        const double pair[] = {1, bad[i]};
        assert_refused(ppl_dirichlet_new(2, pair, &dirichlet, &why), PPL_E_DOMAIN, "alpha[1]");
        assert_refused(ppl_dirichlet_density(dirichlet, pair, &x, &why), PPL_E_DOMAIN, "p[1]");
        assert_refused(ppl_dirichlet_soften(dirichlet, bad[i], &why), PPL_E_DOMAIN, "divisor");
        assert_refused(ppl_dirichlet_redistribute(dirichlet, 0, bad[i], &why), PPL_E_DOMAIN,
                       "share");
        assert_refused(ppl_dirichlet_scaled_variance(dirichlet, bad[i], &x, &why), PPL_E_DOMAIN,
                       "scale");
    }
    assert_refused(ppl_dirichlet_density(dirichlet, ARRAY(0.5, 0.6), &x, &why), PPL_E_DOMAIN,
                   "add up");
    assert_refused(ppl_dirichlet_observe(dirichlet, 2, &why), PPL_E_ARGUMENT, "0 to 1");
    assert_refused(ppl_dirichlet_surprise_bits(dirichlet, 2, &x, &why), PPL_E_ARGUMENT, "0 to 1");
    assert_refused(ppl_dirichlet_redistribute(dirichlet, 2, 1, &why), PPL_E_ARGUMENT, "0 to 1");
    expect_alpha(dirichlet, ARRAY(5, 3));
    ppl_dirichlet_free(dirichlet);
}

static void transfer(void *self, ppl_archive *archive)
{
    ppl_dirichlet_transfer(self, archive);
}

TEST(it_loads_only_into_its_own_size)
{
    ppl_dirichlet *const saved = made_of(2, ARRAY(0.1, 7));
    ppl_dirichlet *const same = made_of(2, NULL);
    ppl_dirichlet *const other = made_of(3, NULL);
    assert_ok(copy_through_archive(transfer, saved, same));
    expect_alpha(same, ARRAY(0.1, 7));
    assert_refused(copy_through_archive(transfer, saved, other), PPL_E_FORMAT, "categories");
    ppl_dirichlet_free(saved);
    ppl_dirichlet_free(same);
    ppl_dirichlet_free(other);
}

static ppl_status make_one(void *context)
{
    (void)context;
    ppl_dirichlet *dirichlet = NULL;
    const ppl_status status = ppl_dirichlet_new(3, NULL, &dirichlet, &why);
    ppl_dirichlet_free(dirichlet);
    return status;
}

TEST(a_failed_allocation_is_reported)
{
    sweep_faults(FAULT_ALLOCATION, make_one, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(observations_move_the_statistics),
        cmocka_unit_test(a_dominant_category_does_not_cancel),
        cmocka_unit_test(density_has_its_known_values),
        cmocka_unit_test(samples_have_the_mean_and_the_variance),
        cmocka_unit_test(samples_add_up_to_one_at_the_limits),
        cmocka_unit_test(softening_and_redistributing_reopen_a_belief),
        cmocka_unit_test(bad_input_is_refused_and_changes_nothing),
        cmocka_unit_test(it_loads_only_into_its_own_size),
        cmocka_unit_test(a_failed_allocation_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
