/* The second stage: when it starts, and each objective. */
#include "explorers.h"

#include <math.h>

static uint32_t state_now(struct trip trip)
{
    return ppl_body_latest(trip.body)->state;
}

/* Takes single steps until the second stage begins. */
static void finish_exploring(struct trip trip)
{
    while (!ppl_explorer_has_switched(trip.agent, NULL) && steps_taken(trip) < 100000)
        travel(trip, 1);
    assert_true(ppl_explorer_has_switched(trip.agent, NULL));
}

TEST(exploring_never_ends_unless_asked)
{
    const struct trip trip = set_out("chain:5", NULL, 0);
    travel(trip, 5000);
    assert_int_equal(steps_taken(trip), 5000);
    assert_false(ppl_explorer_has_switched(trip.agent, NULL));
    end_trip(trip);
}

TEST(a_lower_threshold_stops_later_and_better_informed)
{
    ppl_tally steps[2] = {{0}};
    ppl_tally bits[2] = {{0}};
    for (uint64_t run = 0; run < 40; run++) {
        const char *const threshold = run % 2 ? "0.005" : "0.1";
        const struct trip trip = set_out("maze", SETTINGS({"gain-threshold", threshold}), run / 2);
        travel(trip, 100000);
        uint64_t first_stage = 0;
        assert_true(ppl_explorer_has_switched(trip.agent, &first_stage));
        assert_int_equal(first_stage, steps_taken(trip));
        ppl_tally_add(&steps[run % 2], (double)first_stage);
        ppl_tally_add(&bits[run % 2], missing_bits(trip));
        end_trip(trip);
    }
    assert_between(steps[1].mean, 2 * steps[0].mean, 10000);
    assert_between(bits[1].mean, 0, bits[0].mean / 2);
}

TEST(an_explorer_that_has_a_map_runs_errands_at_once)
{
    const struct trip trip = set_out("ring", NULL, 0);
    travel(trip, 60);
    assert_int_equal(ppl_explorer_redirect(trip.agent, SETTINGS({"prior", "crp"}), &why),
                     PPL_E_ARGUMENT);
    assert_int_equal(ppl_explorer_redirect(trip.agent, SETTINGS({"then", "state"}), &why),
                     PPL_E_ARGUMENT);
    assert_false(ppl_explorer_has_switched(trip.agent, NULL));

    assert_ok(ppl_explorer_redirect(trip.agent, SETTINGS({"goal", "room 2"}), &why));
    travel(trip, 100);
    const uint64_t steps = steps_taken(trip);
    assert_in_range(steps, 60, 60 + RING_ROOMS / 2);
    assert_ok(ppl_explorer_redirect(trip.agent, SETTINGS({"goal", "room 7"}), &why));
    travel(trip, 100);
    assert_int_equal(steps_taken(trip), steps + 5);
    assert_string_equal(ppl_body_latest(trip.body)->label, "room 7");

    assert_ok(ppl_explorer_redirect(trip.agent, SETTINGS({"then", "reward"}), &why));
    assert_null(ppl_settings_value(ppl_agent_settings(trip.agent), "goal"));
    travel(trip, 4);
    assert_close(ppl_body_latest(trip.body)->reward, 1, 0);
    end_trip(trip);
}

TEST(a_long_journey_does_not_end_the_first_stage)
{
    const struct trip trip = set_out("chain:2000", SETTINGS({"then", "stop"}), 0);
    travel(trip, 100000);
    assert_int_equal(states_seen(trip), 2000);
    assert_between(steps_taken(trip), 4000, 20000);
    end_trip(trip);
}

TEST(a_far_goal_is_reached_by_the_shortest_way)
{
    for (uint64_t run = 0; run < 3; run++) {
        const struct trip trip = set_out("chain:2000", SETTINGS({"goal", "3"}), run);
        finish_exploring(trip);
        const uint64_t explored = steps_taken(trip);
        const double distance = fabs(state_now(trip) - 3.0);
        travel(trip, 100000);
        assert_int_equal(state_now(trip), 3);
        assert_int_equal(steps_taken(trip) - explored, distance);
        end_trip(trip);
    }
}

TEST(a_goal_not_yet_met_is_explored_for)
{
    const char *const goals[] = {"0", "999"};
    for (int i = 0; i < 2; i++) {
        const struct trip trip =
            set_out("chain:1000", SETTINGS({"goal", goals[i]}, {"gain-threshold", "100"}), 0);
        travel(trip, 100000);
        assert_int_equal(state_now(trip), i ? 999 : 0);
        assert_between(steps_taken(trip), 100, 10000);
        end_trip(trip);
    }
}

TEST(a_goal_can_be_a_label)
{
    const struct trip trip = set_out("ring", SETTINGS({"goal", "room 7"}), 0);
    travel(trip, 100000);
    assert_string_equal(ppl_body_latest(trip.body)->label, "room 7");
    assert_between(steps_taken(trip), 100, 400);
    end_trip(trip);
}

TEST(a_goal_that_ends_the_episode_ends_the_run)
{
    const struct trip trip = set_out("ledge", SETTINGS({"goal", "8"}), 0);
    finish_exploring(trip);
    const uint64_t explored = steps_taken(trip);
    travel(trip, 1000);
    assert_between(steps_taken(trip) - explored, 1, LEDGE_GOAL);
    end_trip(trip);
}

static ppl_status add_reward(void *user, const ppl_step *step, ppl_error *error)
{
    (void)error;
    *(double *)user += step->after->reward;
    return PPL_OK;
}

static double reward_in_second_stage(const char *world, uint64_t steps)
{
    double reward = 0;
    double traced[TRACED];
    const ppl_run_options options = {sizeof options, steps, .on_step = add_reward, .user = &reward};
    const struct trip trip = set_out(world, SETTINGS({"then", "reward"}), 0);
    finish_exploring(trip);
    ppl_agent_trace(trip.agent, traced);
    assert_close(traced[STAGE], 1, 0);
    assert_ok(ppl_run(trip.agent, trip.body, &options, &why));
    ppl_agent_trace(trip.agent, traced);
    assert_close(traced[STAGE], 2, 0);
    end_trip(trip);
    return reward;
}

TEST(reward_is_gathered_at_the_best_rate)
{
    assert_between(reward_in_second_stage("ring", 1000), 497, 500);
    assert_between(reward_in_second_stage("ledge", 100ULL * LEDGE_GOAL), 100, 101);
}

/* The lure is certain for one step and then all chance; the other way is nearly certain for good.
 */
TEST(the_predictable_objective_looks_past_the_next_step)
{
    const char *const world = scratch_file("lure.mdp", "discount: 0.95\nvalues: reward\n"
                                                       "states: 4\nactions: lure steady\n"
                                                       "T: lure : 0 : 1 1\n"
                                                       "T: steady : 0\n0.9 0 0.05 0.05\n"
                                                       "T: * : 1\n0.3 0 0.35 0.35\n"
                                                       "T: * : 2\n0.4 0 0.3 0.3\n"
                                                       "T: * : 3\n0.4 0 0.3 0.3\n");
    const struct trip trip =
        set_out(world, SETTINGS({"then", "predictable"}, {"gain-threshold", "0.001"}), 0);
    finish_exploring(trip);
    uint32_t visits[4] = {0};
    for (int step = 0; step < 2000; step++) {
        travel(trip, 1);
        visits[state_now(trip)]++;
    }
    assert_int_equal(visits[1], 0);
    assert_between(visits[0], 1400, 2000);
    end_trip(trip);
}

struct errand {
    uint32_t target;
    double prize;
    uint64_t observed;
};

static double worth(void *user, const ppl_model *model, uint32_t state, uint32_t action)
{
    (void)model;
    (void)action;
    const struct errand *const errand = user;
    return state == errand->target ? errand->prize : 0;
}

static ppl_status choose_target(void *user, const ppl_model *model, uint32_t state,
                                uint32_t *action, ppl_error *error)
{
    (void)model;
    (void)state;
    (void)error;
    *action = ((const struct errand *)user)->target;
    return PPL_OK;
}

static void count_step(void *user, uint32_t state, uint32_t action, uint32_t next,
                       const ppl_observation *seen)
{
    assert_int_equal(next, seen->state);
    assert_between(fabs((double)next - state), 0, 1);
    assert_between(action, 0, 1);
    ((struct errand *)user)->observed++;
}

TEST(a_users_worth_is_planned_for_and_can_be_replaced)
{
    const ppl_objective objective = {sizeof objective, .worth = worth, .observe = count_step};
    const ppl_run_options options = {.size = sizeof options, .steps = 1};
    struct errand errand = {.target = 49, .prize = 1};
    const struct trip trip = set_out("chain", NULL, 0);
    assert_ok(ppl_explorer_set_objective(trip.agent, &objective, &errand, &why));
    travel(trip, 1000);
    assert_int_equal(state_now(trip), 49);
    assert_int_equal(errand.observed, 1000);

    errand.target = 0;
    assert_ok(ppl_explorer_set_objective(trip.agent, &objective, &errand, &why));
    travel(trip, 49);
    assert_int_equal(state_now(trip), 0);

    errand.prize = NAN;
    assert_refused(ppl_run(trip.agent, trip.body, &options, &why), PPL_E_DOMAIN, "not finite");
    end_trip(trip);
}

TEST(a_users_objective_can_choose_for_itself)
{
    const ppl_objective objective = {sizeof objective, .choose = choose_target};
    const ppl_objective empty = {sizeof empty, .observe = count_step};
    const ppl_run_options options = {.size = sizeof options, .steps = 1};
    struct errand errand = {.target = 1};
    const struct trip trip = set_out("ring", NULL, 0);
    assert_refused(ppl_explorer_set_objective(trip.agent, &empty, NULL, &why), PPL_E_ARGUMENT,
                   "worth or choose");
    assert_ok(ppl_explorer_set_objective(trip.agent, &objective, &errand, &why));
    finish_exploring(trip);

    uint32_t action = 0;
    assert_ok(ppl_agent_choose(trip.agent, &action, &why));
    assert_int_equal(action, 1);
    errand.target = PPL_NONE;
    assert_ok(ppl_agent_choose(trip.agent, &action, &why));
    assert_int_equal(action, PPL_NONE);
    errand.target = 2;
    assert_refused(ppl_run(trip.agent, trip.body, &options, &why), PPL_E_ARGUMENT, "action 2");
    end_trip(trip);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exploring_never_ends_unless_asked),
        cmocka_unit_test(a_lower_threshold_stops_later_and_better_informed),
        cmocka_unit_test(an_explorer_that_has_a_map_runs_errands_at_once),
        cmocka_unit_test(a_long_journey_does_not_end_the_first_stage),
        cmocka_unit_test(a_far_goal_is_reached_by_the_shortest_way),
        cmocka_unit_test(a_goal_not_yet_met_is_explored_for),
        cmocka_unit_test(a_goal_can_be_a_label),
        cmocka_unit_test(a_goal_that_ends_the_episode_ends_the_run),
        cmocka_unit_test(reward_is_gathered_at_the_best_rate),
        cmocka_unit_test(the_predictable_objective_looks_past_the_next_step),
        cmocka_unit_test(a_users_worth_is_planned_for_and_can_be_replaced),
        cmocka_unit_test(a_users_objective_can_choose_for_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
