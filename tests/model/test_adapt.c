/* Softening the rows of a world that changes. */
#include "study.h"

enum { CHECKS_PER_MOVE = 32, GIVE_UP = 20 };

static struct outing adapting(const char *world, const ppl_setting *world_settings,
                              const char *adapt, uint64_t run)
{
    const ppl_setting settings[] = {{"adapt", adapt}, {NULL, NULL}};
    return set_out(world, world_settings, settings, run);
}

/* The mean steps from the door's move until no more is missing than just before it. */
static double recovery_steps(uint64_t move, uint64_t runs, const char *adapt)
{
    char text[32];
    snprintf(text, sizeof text, "%u", (unsigned)move);
    const ppl_setting moving[] = {{"move-door", text}, {NULL, NULL}};
    double sum = 0;
    for (uint64_t run = 0; run < runs; run++) {
        const struct outing outing = adapting("maze", moving, adapt, run);
        const double before = missing_after(outing, move - 1);
        uint64_t steps = move / CHECKS_PER_MOVE;
        while (steps < GIVE_UP * move && missing_after(outing, move + steps) > before)
            steps += move / CHECKS_PER_MOVE;
        sum += (double)steps;
        come_home(outing);
    }
    return sum / (double)runs;
}

TEST(a_moved_door_is_relearned_in_half_the_steps)
{
    const uint64_t moves[] = {3200, 12800};
    const uint64_t runs[] = {400, 40};
    for (size_t i = 0; i < 2; i++) {
        const double with = recovery_steps(moves[i], runs[i], "yes");
        const double without = recovery_steps(moves[i], runs[i], "no");
        print_message("moved at %u: %.0f steps to recover with adapt, %.0f without\n",
                      (unsigned)moves[i], with, without);
        assert_between(with / without, 0, 0.5);
    }
}

static double mean_missing(const char *world, const char *adapt, uint64_t steps, uint64_t runs)
{
    double sum = 0;
    for (uint64_t run = 0; run < runs; run++) {
        const struct outing outing = adapting(world, NULL, adapt, run);
        sum += missing_after(outing, steps);
        come_home(outing);
    }
    return sum / (double)runs;
}

TEST(it_costs_under_a_tenth_where_nothing_changes)
{
    const struct {
        const char *world;
        uint64_t steps, runs;
    } cases[] = {{"maze", 3200, 100},
                 {"maze", 50000, 20},
                 {"dense", 3200, 60},
                 {"123", 3200, 60},
                 {"dense:3x2", 3200, 400}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const double with = mean_missing(cases[i].world, "yes", cases[i].steps, cases[i].runs);
        const double without = mean_missing(cases[i].world, "no", cases[i].steps, cases[i].runs);
        print_message("%s: %.3f times the missing information\n", cases[i].world, with / without);
        assert_between(with / without, 0, 1.1);
    }
}

TEST(a_row_that_turns_surprising_is_softened)
{
    ppl_model *model = NULL;
    assert_ok(ppl_model_new(5, 1, "crp", &model, &why));
    for (int step = 0; step < 1000; step++) {
        if (step == 500)
            assert_ok(ppl_model_adapt(model, &why));
        assert_ok(ppl_model_observe(model, 0, 0, 1, NULL, &why));
    }
    ppl_model_row settled;
    assert_ok(ppl_model_describe(model, 0, 0, &settled, &why));
    assert_int_equal(settled.tries, 1000);

    double probability = 0;
    for (int step = 0; step < 5; step++)
        assert_ok(ppl_model_observe(model, 0, 0, 2, &probability, &why));
    ppl_model_row softened;
    assert_ok(ppl_model_describe(model, 0, 0, &softened, &why));
    assert_between(probability, 0.5, 1);
    assert_true(softened.tries < 10 && softened.pig_bits > 1000 * settled.pig_bits);
    ppl_model_free(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_moved_door_is_relearned_in_half_the_steps),
        cmocka_unit_test(it_costs_under_a_tenth_where_nothing_changes),
        cmocka_unit_test(a_row_that_turns_surprising_is_softened),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
