/* How well the strategies learn: against an independent program, each other, and real maps. */
#include "explorers.h"

#include <math.h>
#include <stdio.h>

TEST(mazes_give_the_figures_of_an_independent_program)
{
    enum { RUNS = 40, REFERENCE_RUNS = 100, POINTS = 4 };
    static const uint64_t steps[POINTS] = {100, 400, 1600, 3200};
    static const struct {
        const char *prior, *strategy;
        double bits[POINTS]; /* 0 where there is no figure */
    } figures[] = {
        {"dirichlet:1", "random", {581, 523, 433, 379}},
        {"dirichlet:1", "vi", {0, 0, 0, 311}},
        {"eb-crp", "vi", {473, 291, 84, 41}},
        {"crp:0.25", "vi", {469, 275, 78, 38}},
        {"neighbours:0.25", "random", {121, 99, 73, 59}},
        {"neighbours:0.25", "vi", {114, 72, 27, 15}},
    };
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++) {
        ppl_tally tally[POINTS] = {{0}};
        for (uint64_t run = 0; run < RUNS; run++) {
            const struct trip trip = set_out(
                "maze", SETTINGS({"prior", figures[i].prior}, {"strategy", figures[i].strategy}),
                run);
            for (int point = 0; point < POINTS; point++) {
                travel(trip, steps[point] - steps_taken(trip));
                ppl_tally_add(&tally[point], missing_bits(trip));
            }
            end_trip(trip);
        }
        for (int point = 0; point < POINTS; point++) {
            /* Three standard errors of the difference, and the figure's rounding. */
            const double variance = tally[point].squares / (RUNS - 1);
            const double slack = 3 * sqrt(variance / RUNS + variance / REFERENCE_RUNS) + 0.5;
            const double bits = figures[i].bits[point];
            if (bits > 0)
                assert_between(tally[point].mean, bits - slack, bits + slack);
        }
    }
}

TEST(plan_learns_as_much_as_vi)
{
    assert_between(study("maze", "crp:0.25", "plan", 3200, 200).mean, 0,
                   1.05 * study("maze", "crp:0.25", "vi", 3200, 200).mean);

    /* Few runs of vi can be afforded in a larger maze, so their sampling error is allowed for. */
    const ppl_tally vi = study("maze:12x12", "crp:0.25", "vi", 12000, 10);
    assert_between(study("maze:12x12", "crp:0.25", "plan", 12000, 50).mean, 0,
                   1.05 * (vi.mean + ppl_tally_margin(&vi)));
}

TEST(in_dense_worlds_no_strategy_gains_on_random)
{
    assert_between(study("dense", "dirichlet:1", "random", 3200, 30).mean, 2.6, 3);
    assert_between(study("dense", "dirichlet:1", "vi", 3200, 30).mean, 2.6, 3);
    assert_between(study("dense", "dirichlet:1", "plan", 3200, 30).mean, 2.6, 3);
}

static double in_mazes(const char *strategy)
{
    return study("maze", "neighbours:0.25", strategy, 1600, 30).mean;
}

TEST(in_mazes_each_way_of_looking_further_pays)
{
    const double random = in_mazes("random");
    const double vi = in_mazes("vi");
    assert_between(in_mazes("greedy"), vi, random);
    assert_between(in_mazes("least-taken"), vi, random);
    assert_between(in_mazes("counter"), vi, random);
    assert_between(in_mazes("peig-q"), vi, random);
    assert_between(vi, 0, 0.5 * random);
    const double oracle = in_mazes("vi-oracle");
    assert_between(oracle, 0, vi);
    assert_between(in_mazes("unembodied"), 0, 0.7 * oracle);
}

TEST(ties_are_broken_evenly)
{
    const char *const strategies[] = {"plan", "vi", "greedy", "least-taken", "counter", "random"};
    for (size_t i = 0; i < sizeof strategies / sizeof *strategies; i++) {
        const struct trip trip = set_out("maze", SETTINGS({"strategy", strategies[i]}), 0);
        uint32_t chosen[4] = {0};
        assert_ok(ppl_agent_begin(trip.agent, &(ppl_observation){0}, &why));
        for (int draw = 0; draw < 4000; draw++) {
            uint32_t action = 0;
            assert_ok(ppl_agent_choose(trip.agent, &action, &why));
            chosen[action]++;
        }
        for (int action = 0; action < 4; action++)
            assert_between(chosen[action], 900, 1100);
        end_trip(trip);
    }
}

static void assert_covered(const char *spec, uint64_t steps_a_state)
{
    const struct trip trip = set_out(spec, NULL, 0);
    const uint32_t states = ppl_body_describe(trip.body)->states;
    while (states_seen(trip) < states && steps_taken(trip) < steps_a_state * states)
        travel(trip, states);
    assert_int_equal(states_seen(trip), states);
    end_trip(trip);
}

/* The way back from one end is hundreds of times the horizon of the values. */
TEST(the_defaults_reach_both_ends_of_a_long_chain)
{
    assert_covered("chain:5000", 8);
}

TEST(the_defaults_meet_every_cell_of_real_maps_within_eight_steps_a_cell)
{
    const char *const maps[] = {
        "data/movingai/Berlin_0_256.map",   "data/movingai/den312d.map",
        "data/movingai/maze-32-32-2.map",   "data/movingai/random-32-32-20.map",
        "data/micromouse/16MM2019CX.maze",  "data/micromouse/alljapan-001-1980.txt",
        "data/micromouse/apec2019.txt",     "data/micromouse/br2025-robochallenge-day1.txt",
        "data/micromouse/japan2016hef.txt", "data/grid/dyna-maze.txt",
        "data/grid/four-rooms.txt",         "data/grid/frozenlake-4x4.txt",
        "data/grid/frozenlake-8x8.txt",
    };
    for (size_t i = 0; i < sizeof maps / sizeof *maps; i++)
        assert_covered(shared_path(maps[i]), 8);
}

TEST(plan_learns_as_much_as_vi_in_1_2_3_worlds)
{
    assert_between(study("123", "123", "plan", 400, 1000).mean, 0,
                   1.1 * study("123", "123", "vi", 400, 1000).mean);
}

TEST(plan_learns_as_much_as_vi_early_in_a_chain)
{
    assert_between(study("chain", "learned", "plan", 100, 200).mean, 0,
                   1.1 * study("chain", "learned", "vi", 100, 200).mean);
}

TEST(a_contest_maze_with_slip_is_met_within_twenty_steps_a_cell)
{
    const char *const path = shared_path("data/micromouse/16MM2019CX.maze");
    int finished = 0;
    for (uint64_t run = 0; run < 20; run++) {
        const struct trip trip =
            set_out_in(open_world(path, SETTINGS({"slip", "0.2"}), run), NULL, run);
        const uint32_t states = ppl_body_describe(trip.body)->states;
        travel(trip, 20 * (uint64_t)states);
        finished += states_seen(trip) == states;
        end_trip(trip);
    }
    assert_in_range(finished, 18, 20);
}

/* A ring of eight rooms, with one that never looks the same twice. */
struct gallery {
    uint32_t room, pictures;
    char label[24];
};

static ppl_status look_round(void *self, ppl_observation *seen, ppl_error *error)
{
    (void)error;
    struct gallery *const gallery = self;
    gallery->pictures += gallery->room == 5;
    snprintf(gallery->label, sizeof gallery->label, "%u %u", gallery->room,
             gallery->room == 5 ? gallery->pictures : 0);
    seen->label = gallery->label;
    return PPL_OK;
}

static ppl_status stroll(void *self, uint32_t action, ppl_observation *seen, ppl_error *error)
{
    struct gallery *const gallery = self;
    gallery->room = (gallery->room + 7 + action) % 8;
    return look_round(self, seen, error);
}

TEST(endless_new_labels_do_not_hold_the_explorer_or_its_second_stage)
{
    static const ppl_body_type type = {.size = sizeof type, .reset = look_round, .act = stroll};
    static const ppl_body_info info = {.size = sizeof info, .actions = 3};
    for (uint64_t run = 0; run < 5; run++) {
        struct gallery gallery = {0};
        ppl_body *body = NULL;
        assert_ok(ppl_body_new(&type, &info, &gallery, &body, &why));
        const struct trip trip = set_out_in(body, run ? NULL : SETTINGS({"then", "stop"}), run);
        travel(trip, 2000);
        assert_in_range(gallery.pictures, 1, run ? 100 : 200);
        assert_int_equal(states_seen(trip), 7 + gallery.pictures);
        assert_int_equal(steps_taken(trip) < 2000, run == 0);
        end_trip(trip);
    }
}

/* Each wrong action leads back to the start, so finds are hundreds of steps apart. */
TEST(the_first_stage_lasts_while_an_untried_action_can_be_reached)
{
    for (uint64_t run = 0; run < 5; run++) {
        const struct trip trip =
            set_out(shared_path("cases/lock.mdp"), SETTINGS({"then", "stop"}), run);
        travel(trip, 100000);
        assert_int_equal(states_seen(trip), 100);
        assert_in_range(steps_taken(trip), 1, 20000);
        end_trip(trip);
    }
}

TEST(a_needless_memory_does_not_stall_the_planners)
{
    for (int i = 0; i < 2; i++) {
        const char *const strategy = i ? "vi" : "plan";
        ppl_tally tally = {0};
        for (uint64_t run = 0; run < 10; run++) {
            const struct trip trip =
                set_out("maze", SETTINGS({"memory", "auto"}, {"strategy", strategy}), run);
            travel(trip, 3200);
            ppl_tally_add(&tally, missing_bits(trip));
            end_trip(trip);
        }
        assert_between(tally.mean, 0, 24);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mazes_give_the_figures_of_an_independent_program),
        cmocka_unit_test(plan_learns_as_much_as_vi),
        cmocka_unit_test(plan_learns_as_much_as_vi_early_in_a_chain),
        cmocka_unit_test(in_dense_worlds_no_strategy_gains_on_random),
        cmocka_unit_test(in_mazes_each_way_of_looking_further_pays),
        cmocka_unit_test(plan_learns_as_much_as_vi_in_1_2_3_worlds),
        cmocka_unit_test(a_contest_maze_with_slip_is_met_within_twenty_steps_a_cell),
        cmocka_unit_test(endless_new_labels_do_not_hold_the_explorer_or_its_second_stage),
        cmocka_unit_test(the_first_stage_lasts_while_an_untried_action_can_be_reached),
        cmocka_unit_test(a_needless_memory_does_not_stall_the_planners),
        cmocka_unit_test(ties_are_broken_evenly),
        cmocka_unit_test(the_defaults_reach_both_ends_of_a_long_chain),
        cmocka_unit_test(the_defaults_meet_every_cell_of_real_maps_within_eight_steps_a_cell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
