#include "support/testing.h"

#include "base/generator.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <math.h>

TEST(the_generator_is_xoshiro256_plus_plus)
{
    /* From the state 1, 2, 3, 4 by hand: rotl(1 + 4, 23) + 1, then rotl(7 + (6 << 45), 23) + 7. */
    ppl_random random = {{1, 2, 3, 4}};
    assert_true(ppl_draw_bits(&random) == 41943041);
    assert_true(ppl_draw_bits(&random) == 58720359);
}

static void assert_even(const double *counts, int cells, double draws)
{
    double chi_square = 0;
    for (int i = 0; i < cells; i++)
        chi_square += pow(counts[i] - draws / cells, 2) / (draws / cells);
    assert_between(gsl_cdf_chisq_P(chi_square, cells - 1), 1e-4, 1 - 1e-4);
}

TEST(neighbouring_streams_are_independent)
{
    enum { STREAMS = 50000 };
    for (int part = 0; part < 3; part++) {
        double pairs[256] = {0};
        uint32_t previous = 0;
        for (uint32_t i = 0; i < STREAMS; i++) {
            const ppl_seed seed = {part == 0 ? i : 1, part == 1 ? i : 0};
            ppl_random random = ppl_random_start(seed, part == 2 ? i : 0);
            const uint32_t first = ppl_random_below(&random, 16);
            pairs[previous * 16 + first]++;
            previous = first;
        }
        assert_even(pairs, 256, STREAMS);
    }
}

TEST(draws_are_even_also_through_gsl)
{
    enum { DRAWS = 30000 };
    ppl_random *random = NULL;
    assert_ok(ppl_random_new((ppl_seed){5, 0}, PPL_RANDOM_USER, &random, &why));
    const gsl_rng view = ppl_random_as_gsl(random);
    double counts[3][7] = {{0}};
    for (int i = 0; i < DRAWS; i++) {
        counts[0][(int)(7 * ppl_random_uniform(random))]++;
        counts[1][gsl_rng_uniform_int(&view, 7)]++;
        counts[2][(int)gsl_ran_flat(&view, 0, 7)]++;
    }
    for (int i = 0; i < 3; i++)
        assert_even(counts[i], 7, DRAWS);
    assert_int_equal(ppl_random_below(random, 0), 0);
    ppl_random_free(random);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_generator_is_xoshiro256_plus_plus),
        cmocka_unit_test(neighbouring_streams_are_independent),
        cmocka_unit_test(draws_are_even_also_through_gsl),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
