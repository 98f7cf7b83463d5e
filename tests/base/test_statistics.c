#include "support/testing.h"

#include <math.h>

TEST(the_interval_is_students)
{
    ppl_tally tally = {0};
    ppl_tally_add(&tally, 1e9 + 1);
    assert_true(isnan(ppl_tally_margin(&tally)));
    ppl_tally_add(&tally, 1e9 + 3);
    /* With one degree of freedom the quantile is tan(0.475 pi), and the standard error is 1. */
    assert_close(tally.mean, 1e9 + 2, 0);
    assert_close(ppl_tally_margin(&tally), tan(0.475 * M_PI), 1e-9);

    const ppl_tally many = {.count = 100000000, .squares = 99999999};
    assert_close(ppl_tally_margin(&many), 1.959964e-4, 1e-5);
    ppl_tally_add(&tally, INFINITY);
    ppl_tally_add(&tally, 1);
    assert_true(isinf(tally.mean) && isnan(ppl_tally_margin(&tally)));
}

TEST(curves_have_round_points_and_an_area)
{
    const uint64_t after[][3] = {
        {0, 36, 100}, {100, 36, 200},       {1000, 36, 1500},      {3199, 4, 3500},
        {0, 4, 10},   {95000, 400, 100000}, {7, 1000000, 1000000}, {UINT64_MAX - 1, 4, UINT64_MAX}};
    for (size_t i = 0; i < sizeof after / sizeof after[0]; i++)
        assert_true(ppl_curve_next_step(after[i][0], after[i][1]) == after[i][2]);
    assert_close(ppl_curve_area(3, (double[]){0, 10, 40}, (double[]){6, 2, 0}), 70, 1e-15);
    assert_close(ppl_embodiment_index(150, 100), 0.5, 1e-15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_interval_is_students),
        cmocka_unit_test(curves_have_round_points_and_an_area),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
