/* Episodes that stop in states which are no ends: by an action, or at a time limit. */
#include "explorers.h"

/* Each has one outcome. */
static uint64_t rows_tried(struct trip trip)
{
    return ppl_model_transitions_seen(ppl_explorer_model(trip.agent));
}

TEST(a_short_cut_that_ends_the_episode_is_no_way_onwards)
{
    for (uint64_t run = 0; run < 10; run++) {
        const struct trip trip =
            set_out("ladder", SETTINGS({"strategy", run % 2 ? "vi" : "plan"}), run);
        travel(trip, 1500);
        assert_int_equal(rows_tried(trip), 3 * LADDER_STEPS);
        end_trip(trip);
    }
}

TEST(what_lies_beyond_a_time_limit_does_not_hold_up_the_second_stage)
{
    for (uint64_t run = 0; run < 5; run++) {
        const struct trip trip = set_out("ladder", SETTINGS({"then", "stop"}), run);
        travel(trip, 20000);
        assert_between(steps_taken(trip), 1, 3000);
        assert_int_equal(rows_tried(trip), 3 * LADDER_STEPS);
        end_trip(trip);
    }
}

TEST(a_state_first_met_at_a_time_limit_is_still_explored)
{
    enum { LINKS = 30, LIMIT = 30, EPISODES = 100 };
    for (uint64_t run = 0; run < 10; run++) {
        const struct trip trip = set_out("chain:30", SETTINGS({"then", "stop"}), run);
        for (int episode = 0; episode < EPISODES; episode++) {
            travel(trip, LIMIT);
            ppl_agent_abandon(trip.agent);
        }
        assert_int_equal(states_seen(trip), LINKS);
        end_trip(trip);
    }
}

TEST(a_goal_is_approached_without_ending_the_episode)
{
    for (uint64_t run = 0; run < 5; run++) {
        const struct trip trip = set_out("ladder", NULL, run);
        travel(trip, 1500);
        while (ppl_agent_progress(trip.agent)->in_episode)
            travel(trip, 1);
        const uint64_t explored = steps_taken(trip);
        assert_ok(ppl_explorer_redirect(trip.agent, SETTINGS({"goal", "10"}), &why));
        travel(trip, 100);
        assert_int_equal(steps_taken(trip) - explored, 9); /* only the last may be a leap */
        end_trip(trip);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_cut_that_ends_the_episode_is_no_way_onwards),
        cmocka_unit_test(what_lies_beyond_a_time_limit_does_not_hold_up_the_second_stage),
        cmocka_unit_test(a_state_first_met_at_a_time_limit_is_still_explored),
        cmocka_unit_test(a_goal_is_approached_without_ending_the_episode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
