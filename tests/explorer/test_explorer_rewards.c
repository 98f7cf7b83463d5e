/* Objectives where states are hidden, against QMDP on the true models of published POMDPs. */
#include "explorers.h"

#include <stdio.h>
#include <string.h>

static double measure(struct trip trip, const char *name)
{
    double values[32];
    ppl_agent_measure(trip.agent, values);
    size_t i = 0;
    while (strcmp(ppl_agent_measure_names(trip.agent)[i], name) != 0)
        i++;
    return values[i];
}

/* Each run's mean reward over steps 20,001 to 40,000. */
static ppl_tally earned(const char *file, uint64_t runs)
{
    ppl_tally tally = {0};
    for (uint64_t run = 0; run < runs; run++) {
        const struct trip trip =
            set_out(shared_path(file), SETTINGS({"then", "reward"}), 100 + run);
        travel(trip, 40000);
        ppl_tally_add(&tally, measure(trip, "reward_per_step"));
        end_trip(trip);
    }
    return tally;
}

static void assert_closes(const char *file, uint64_t runs, double share, double random, double qmdp)
{
    assert_between(earned(file, runs).mean, random + share * (qmdp - random), 2 * qmdp);
}

TEST(rewards_come_near_those_of_the_true_model)
{
    assert_closes("data/pomdp/cheese.pomdp", 2, 0.9, 0.010, 0.189);
    assert_closes("data/pomdp/4x3.pomdp", 2, 0.8, -0.049, 0.115);

    /* These runs differ by a quarter of the gap, so the mean is judged with its 95% interval. */
    const ppl_tally hallway = earned("data/pomdp/hallway.original.pomdp", 16);
    assert_between(ppl_tally_margin(&hallway), 0, 0.006);
    assert_between(hallway.mean + ppl_tally_margin(&hallway), 0.001 + 0.7 * (0.031 - 0.001), 0.062);
}

TEST(a_state_that_shows_only_in_rewards_is_learned)
{
    assert_closes("data/pomdp/loadunload.pomdp", 2, 0.9, 0.052, 0.250);
    assert_between(earned("data/pomdp/tiger.original.pomdp", 3).mean, 0.5, 1.5);
}

/* Load and unload: each end pays if the other was the last to. State 2 cell + 1 is unloaded. */
static const char *write_road(int cells)
{
    const int last = cells - 1;
    FILE *const file = fopen(scratch_path("road.pomdp"), "w");
    assert_non_null(file);
    fprintf(file, "states: %d actions: 2 observations: 3\n", 2 * cells);
    for (int state = 0; state < 2 * cells; state++) {
        const int cell = state / 2;
        const int is_empty = cell == 0 ? 0 : cell == last ? 1 : state % 2;
        fprintf(file, "T: 0 : %d : %d 1\n", state, 2 * (cell + (cell < last)) + is_empty);
        fprintf(file, "T: 1 : %d : %d 1\n", state, 2 * (cell - (cell > 0)) + is_empty);
        fprintf(file, "O: * : %d : %d 1\n", state, cell == 0 ? 0 : cell == last ? 1 : 2);
    }
    fprintf(file, "R: * : 1 : * : * 1\nR: * : %d : * : * 1\n", 2 * last);
    fclose(file);
    return scratch_path("road.pomdp");
}

TEST(a_load_is_remembered_along_a_long_road)
{
    enum { CELLS = 16, RUNS = 4 };
    ppl_tally tally = {0};
    for (uint64_t run = 0; run < RUNS; run++) {
        const struct trip trip = set_out(write_road(CELLS), SETTINGS({"then", "reward"}), run);
        travel(trip, 30000);
        ppl_tally_add(&tally, measure(trip, "reward_per_step"));
        end_trip(trip);
    }
    assert_between(tally.mean * (CELLS - 1), 0.8, 1.001);
}

/* The rewards are 19 cells apart, so single random steps earn one in 380. */
TEST(doubts_carry_it_far_before_it_knows_what_pays)
{
    ppl_tally tally = {0};
    for (uint64_t run = 0; run < 4; run++) {
        const struct trip trip =
            set_out(write_road(20), SETTINGS({"then", "reward"}, {"model", "history"}), run);
        travel(trip, 20000);
        ppl_tally_add(&tally, measure(trip, "reward_per_step"));
        end_trip(trip);
    }
    assert_between(tally.mean, 2.0 / 380, 1.0 / 19);
}

/* Stepping off the end and back earns half as much as staying, and never stalls. */
TEST(what_pays_is_not_forgotten_when_another_part_takes_the_lead)
{
    enum { CELLS = 30, LAST = CELLS - 1 };
    FILE *const file = fopen(scratch_path("corridor.pomdp"), "w");
    assert_non_null(file);
    fprintf(file, "states: %d actions: 2 observations: 3 start: 0\n", CELLS);
    for (int cell = 0; cell < CELLS; cell++)
        fprintf(file, "T: 0 : %d : %d 1\nT: 1 : %d : %d 1\nO: * : %d : %d 1\n", cell,
                cell - (cell > 0), cell, cell + (cell < LAST), cell, cell == LAST);
    fprintf(file, "R: * : %d : * : * 1\n", LAST);
    fclose(file);

    for (uint64_t run = 0; run < 8; run++) {
        const struct trip trip =
            set_out(scratch_path("corridor.pomdp"), SETTINGS({"then", "reward"}), run);
        travel(trip, 4000);
        assert_between(measure(trip, "reward_per_step"), 0.9, 1);
        end_trip(trip);
    }
}

TEST(a_pursuit_of_hidden_rewards_goes_on_exactly_after_loading)
{
    const struct trip trip =
        set_out(shared_path("data/pomdp/4x3.pomdp"), SETTINGS({"then", "reward"}), 0);
    const struct trip unbroken =
        set_out(shared_path("data/pomdp/4x3.pomdp"), SETTINGS({"then", "reward"}), 0);
    struct trip broken = trip;
    for (int part = 0; part < 16; part++) {
        travel(broken, 397);
        ppl_archive *writer = NULL;
        ppl_archive *reader = NULL;
        size_t size = 0;
        assert_ok(ppl_archive_new_writer(&writer, &why));
        assert_ok(ppl_agent_save(broken.agent, writer, &why));
        const void *const bytes = ppl_archive_bytes(writer, &size);
        assert_ok(ppl_archive_new_reader(size, bytes, &reader, &why));
        ppl_agent_free(broken.agent);
        assert_ok(ppl_agent_load(reader, NULL, &broken.agent, &why));
        ppl_archive_free(reader);
        ppl_archive_free(writer);
    }
    travel(unbroken, steps_taken(broken));
    assert_true(ppl_explorer_has_switched(broken.agent, NULL));
    assert_close(measure(broken, "reward_per_step"), measure(unbroken, "reward_per_step"), 0);
    assert_close(measure(broken, "loss_bits"), measure(unbroken, "loss_bits"), 0);
    end_trip(broken);
    end_trip(unbroken);
}

/* The context trees lead here, and their states are the seven observations. */
TEST(a_goal_is_sought_on_hidden_states_whichever_part_leads)
{
    for (uint64_t run = 0; run < 6; run++) {
        const struct trip trip = set_out(shared_path("data/pomdp/cheese.pomdp"), NULL, run);
        travel(trip, 3000);
        assert_ok(ppl_explorer_redirect(trip.agent, SETTINGS({"goal", "6"}), &why));
        travel(trip, 12);
        assert_int_equal(ppl_body_latest(trip.body)->state, 6);
        end_trip(trip);
    }
}

TEST(put_down_anywhere_in_an_aliased_room_it_finds_its_place_and_the_goal)
{
    enum { SIDE = 5, CELLS = SIDE * SIDE, GOAL = 3 };
    static const char colours[CELLS + 1] = "01021"
                                           "20110"
                                           "10232"
                                           "02011"
                                           "11202";
    FILE *const file = fopen(scratch_path("room.pomdp"), "w");
    assert_non_null(file);
    fprintf(file, "discount: 0.9 values: reward states: %d actions: 4 observations: 4\n", CELLS);
    for (int cell = 0; cell < CELLS; cell++) {
        const int next[] = {cell - (cell % SIDE > 0), cell + (cell % SIDE < SIDE - 1),
                            cell - SIDE * (cell >= SIDE), cell + SIDE * (cell < CELLS - SIDE)};
        for (int action = 0; action < 4; action++)
            fprintf(file, "T: %d : %d : %d 1\n", action, cell, next[action]);
        fprintf(file, "O: * : %d : %c 1\n", cell, colours[cell]);
    }
    fclose(file);

    const struct trip trip = set_out(scratch_path("room.pomdp"), NULL, 0);
    travel(trip, 3000);
    for (int errand = 0; errand < CELLS; errand++) {
        ppl_observation seen;
        assert_ok(ppl_body_reset(trip.body, &seen, &why));
        assert_ok(ppl_agent_begin(trip.agent, &seen, &why));
        assert_ok(ppl_explorer_redirect(trip.agent, SETTINGS({"goal", "3"}), &why));
        travel(trip, 20);
        assert_int_equal(ppl_body_latest(trip.body)->state, GOAL);
    }
    assert_in_range(steps_taken(trip) - 3000, CELLS, 7 * CELLS);
    end_trip(trip);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rewards_come_near_those_of_the_true_model),
        cmocka_unit_test(a_state_that_shows_only_in_rewards_is_learned),
        cmocka_unit_test(a_load_is_remembered_along_a_long_road),
        cmocka_unit_test(doubts_carry_it_far_before_it_knows_what_pays),
        cmocka_unit_test(what_pays_is_not_forgotten_when_another_part_takes_the_lead),
        cmocka_unit_test(a_goal_is_sought_on_hidden_states_whichever_part_leads),
        cmocka_unit_test(put_down_anywhere_in_an_aliased_room_it_finds_its_place_and_the_goal),
        cmocka_unit_test(a_pursuit_of_hidden_rewards_goes_on_exactly_after_loading),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
