#include "math/draw.h"
#include "paths.h"
#include "support/testing.h"

#include <float.h>
#include <math.h>
#include <ppl/softmax.h>
#include <string.h>

enum { DRAWS = 40000 };

PATH_TEST(probabilities_match_the_definition_in_place_at_every_length)
{
    ppl_random random = ppl_random_start((ppl_seed){3, 0}, PPL_RANDOM_USER);
    for (size_t n = 1; n < 20; n++) {
        const double temperature = 0.2 * (double)n;
        double x[20];
        double weights[20];
        double total = 0;
        for (size_t i = 0; i < n; i++) {
            x[i] = 20 * ppl_draw_uniform(&random) - 15;
            total += weights[i] = exp(x[i] / temperature);
        }
        x[n] = 77;
        assert_ok(path->softmax(n, x, temperature, x));
        for (size_t i = 0; i < n; i++)
            assert_close(x[i], weights[i] / total, 1e-12);
        assert_true(x[n] == 77);
    }
}

PATH_TEST(no_temperature_overflows)
{
    const double values[] = {-DBL_MAX, DBL_MAX, 0};
    double p[3];
    assert_ok(path->softmax(3, values, DBL_TRUE_MIN, p));
    assert_true(p[0] == 0 && p[1] == 1 && p[2] == 0);
    assert_ok(path->softmax(3, values, DBL_MAX, p));
    assert_close(p[0], exp(-2) / (1 + exp(-1) + exp(-2)), 1e-12);
    assert_ok(path->softmax(2, (const double[]){0, -700}, 1, p));
    assert_close(p[1], exp(-700), 1e-12);
}

PATH_TEST(values_that_are_not_finite_are_refused)
{
    const double bad[] = {NAN, INFINITY, -INFINITY};
    for (size_t i = 0; i < 3 * (size_t)7; i++) {
        double x[7] = {0};
        double p[7];
        x[i % 7] = bad[i / 7];
        assert_int_equal(path->softmax(7, x, 1, p), PPL_E_DOMAIN);
        if (i % 7 < 3)
            assert_int_equal(path->softmax(i % 7 < 2 ? 2 : 3, x, 1, p), PPL_E_DOMAIN);
        assert_int_equal(ppl_softmax_among(7, x, NULL, 1, p), PPL_E_DOMAIN);
    }
}

TEST(bad_temperatures_and_arguments_are_refused)
{
    ppl_random random = ppl_random_start((ppl_seed){4, 0}, PPL_RANDOM_USER);
    const double x[] = {1, 2};
    const double bad[] = {0, -1, NAN, INFINITY};
    double p[2];
    size_t choice = 0;
    for (size_t i = 0; i < 4; i++) {
        assert_int_equal(ppl_softmax(2, x, bad[i], p), PPL_E_DOMAIN);
        assert_int_equal(ppl_softmax_among(2, x, NULL, bad[i], p), PPL_E_DOMAIN);
        assert_int_equal(ppl_softmax_draw(&random, 2, x, NULL, bad[i], &choice), PPL_E_DOMAIN);
    }
    assert_int_equal(ppl_softmax(0, x, 1, p), PPL_E_ARGUMENT);
    assert_int_equal(ppl_softmax_among(0, x, NULL, 1, p), PPL_E_ARGUMENT);
    assert_int_equal(ppl_softmax_draw(&random, 2, x, (const bool[]){false, false}, 1, &choice),
                     PPL_E_ARGUMENT);
}

static void expect_frequencies(size_t n, const size_t *counts, const double *p)
{
    for (size_t i = 0; i < n; i++) {
        const double spread = 4 * sqrt(DRAWS * p[i] * (1 - p[i]));
        assert_between((double)counts[i], DRAWS * p[i] - spread, DRAWS * p[i] + spread);
    }
}

TEST(draws_follow_the_probabilities_of_the_valid_items)
{
    ppl_random random = ppl_random_start((ppl_seed){5, 0}, PPL_RANDOM_USER);
    const double values[] = {NAN, 0, 2 * log(4), 99, 2 * log(3), -1e9};
    const bool valid[] = {false, true, true, false, true, true};
    const double expected[] = {0, 0.125, 0.5, 0, 0.375, 0};
    double p[6];
    assert_ok(ppl_softmax_among(6, values, valid, 2, p));
    for (size_t i = 0; i < 6; i++)
        assert_close(p[i], expected[i], 1e-12);

    double in_place[6];
    memcpy(in_place, values, sizeof values);
    assert_ok(ppl_softmax_among(6, in_place, valid, 2, in_place));
    assert_memory_equal(in_place, p, sizeof p);

    size_t counts[6] = {0};
    for (size_t i = 0, choice = 0; i < DRAWS; i++) {
        assert_ok(ppl_softmax_draw(&random, 6, values, valid, 2, &choice));
        counts[choice]++;
    }
    expect_frequencies(6, counts, expected);
}

/* Each of these makes close calls common, or leaves the tabled noise no say. */
TEST(close_calls_are_settled_fairly)
{
    enum { MANY = 100 };
    ppl_random random = ppl_random_start((ppl_seed){12, 0}, PPL_RANDOM_USER);
    const double temperatures[] = {DBL_TRUE_MIN, 1e-30, 1, 1e300};
    for (size_t k = 0; k < 4; k++) {
        double values[MANY];
        double p[MANY];
        size_t counts[MANY] = {0};
        const size_t n = k == 2 ? MANY : 10;
        for (size_t i = 0; i < n; i++)
            values[i] = (k == 1) + temperatures[k] * (double)(i % 3);
        assert_ok(ppl_softmax_among(n, values, NULL, temperatures[k], p));
        for (size_t i = 0, choice = 0; i < DRAWS; i++) {
            assert_ok(ppl_softmax_draw(&random, n, values, NULL, temperatures[k], &choice));
            counts[choice]++;
        }
        expect_frequencies(n, counts, p);
    }
}

TEST(a_probability_far_finer_than_a_bin_is_kept)
{
    ppl_random random = ppl_random_start((ppl_seed){13, 0}, PPL_RANDOM_USER);
    const double values[] = {0, log(1e-4)};
    size_t rare = 0;
    for (size_t i = 0; i < 4000000; i++)
        rare += ppl_draw_softmax(&random, 2, values, NULL, 1);
    assert_between((double)rare, 330, 470);
}

TEST(the_tabled_edges_are_gumbel_quantiles)
{
    for (size_t k = 1; k < PPL_GUMBEL_BINS; k++)
        assert_close(exp(-exp(-ppl_gumbel_edges[k])), (double)k / PPL_GUMBEL_BINS, 1e-12);
    assert_true(ppl_gumbel_edges[0] < -log(-log(0x1p-53)));
    assert_true(ppl_gumbel_edges[PPL_GUMBEL_BINS] > -log(0x1p-53));
}

static void expect_by_variance(const ppl_dirichlet *belief, double gain, double sigma)
{
    ppl_random random = ppl_random_start((ppl_seed){6, 0}, PPL_RANDOM_USER);
    const double values[] = {0.5, 0.6};
    size_t counts[2] = {0};
    for (size_t i = 0, choice = 0; i < DRAWS; i++) {
        assert_ok(
            ppl_softmax_draw_by_variance(&random, 2, values, NULL, belief, 90, gain, &choice));
        counts[choice]++;
    }
    const double first = 1 / (1 + exp(gain * 0.1 / sigma));
    expect_frequencies(2, counts, (const double[]){first, 1 - first});
}

TEST(a_surer_belief_chooses_more_greedily)
{
    ppl_dirichlet *belief = NULL;
    assert_ok(ppl_dirichlet_new(2, NULL, &belief, &why));
    expect_by_variance(belief, 30, 16);
    for (size_t i = 0; i < 42; i++)
        assert_ok(ppl_dirichlet_observe(belief, i % 2, &why));
    expect_by_variance(belief, 30, 2);
    expect_by_variance(belief, 0, 2);

    ppl_random random = ppl_random_start((ppl_seed){7, 0}, PPL_RANDOM_USER);
    const double x[] = {1};
    size_t choice = 0;
    assert_int_equal(ppl_softmax_draw_by_variance(&random, 1, x, NULL, belief, -1, 1, &choice),
                     PPL_E_DOMAIN);
    assert_int_equal(ppl_softmax_draw_by_variance(&random, 1, x, NULL, belief, 1, NAN, &choice),
                     PPL_E_DOMAIN);
    ppl_dirichlet_free(belief);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(probabilities_match_the_definition_in_place_at_every_length),
        cmocka_unit_test(no_temperature_overflows),
        cmocka_unit_test(values_that_are_not_finite_are_refused),
        cmocka_unit_test(bad_temperatures_and_arguments_are_refused),
        cmocka_unit_test(draws_follow_the_probabilities_of_the_valid_items),
        cmocka_unit_test(close_calls_are_settled_fairly),
        cmocka_unit_test(a_probability_far_finer_than_a_bin_is_kept),
        cmocka_unit_test(the_tabled_edges_are_gumbel_quantiles),
        cmocka_unit_test(a_surer_belief_chooses_more_greedily),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
