/* Walls that appear, walls that are not there, and lamps that cannot be reached. */
#include "context/experiment.h"

#include <string.h>

/* The short way to the lamp at 6,0 is along the top; the long way goes round the bottom. */
static const char RING[] = ".......\n"
                           ".#####.\n"
                           ".#...#.\n"
                           ".#####.\n"
                           ".......\n";

static experiment on_ring(const char *settings, unsigned run)
{
    const char *path = scratch_file("ring.txt", RING);
    return start_experiment(open_world(path, run, "robot=light start=0,1 %s", settings), NULL, run);
}

static void check_new_wall(const char *settings, unsigned best_from)
{
    for (unsigned run = 0; run < 20; run++) {
        experiment e = on_ring(settings, run);
        assert_ok(run_trials(&e, 10));
        assert_int_equal(e.steps[5], e.fewest[5]);
        assert_true(e.fewest[6] > e.fewest[5]);
        assert_between(e.steps[6], e.fewest[6], 6 * 20);
        for (unsigned trial = best_from; trial <= 10; trial++)
            assert_int_equal(e.steps[trial], e.fewest[trial]);
        assert_int_equal(ppl_situations_count(ppl_context_agent_situations(e.agent)), 1);
        end_experiment(&e);
    }
}

TEST(a_wall_in_a_learned_path_is_gone_round)
{
    check_new_wall("lamp=6,1 flip=none noise=0.05 wall=3,0@6", 7);
    /* A wall that hides the lamp makes it seem dark, and the survey waits for the next trial. */
    check_new_wall("lamp=6,0 flip=none noise=0.05 wall=3,0@6", 8);
}

/* Runs a trial by hand, with the obstacle reading reversed at one step. Returns its length. */
static unsigned trial_with_a_lie(experiment *e, unsigned lie_at)
{
    ppl_observation seen;
    assert_ok(ppl_body_reset(e->body, &seen, &why));
    seen.blocked ^= lie_at == 0;
    assert_ok(ppl_agent_begin(e->agent, &seen, &why));
    unsigned steps = 0;
    while (!seen.episode_end) {
        uint32_t action = 0;
        assert_true(++steps < 1000);
        assert_ok(ppl_agent_choose(e->agent, &action, &why));
        assert_ok(ppl_body_act(e->body, action, &seen, &why));
        seen.blocked ^= lie_at == steps;
        assert_ok(ppl_agent_observe(e->agent, action, &seen, &why));
    }
    return steps;
}

TEST(a_false_reading_on_a_learned_path_costs_nothing)
{
    for (unsigned lie_at = 0; lie_at < 8; lie_at++) {
        experiment e = on_ring("lamp=6,0 flip=none", 0);
        assert_ok(run_trials(&e, 3));
        assert_int_equal(trial_with_a_lie(&e, lie_at), e.fewest[3]);
        assert_ok(run_trials(&e, 1));
        assert_int_equal(e.steps[4], e.fewest[4]);
        end_experiment(&e);
    }
}

TEST(a_false_wall_across_the_only_way_is_tried_again)
{
    for (unsigned lie_at = 0; lie_at < 6; lie_at++) {
        experiment e = start_experiment(open_world("corridors", 0, "flip=none"), NULL, lie_at);
        assert_between(trial_with_a_lie(&e, lie_at), 3, 80);
        assert_ok(run_trials(&e, 2));
        assert_int_equal(e.steps[2], 3);
        end_experiment(&e);
    }
}

TEST(a_false_wall_across_the_short_way_is_tried_again)
{
    for (unsigned lie_at = 0; lie_at < 30; lie_at++) {
        experiment e = on_ring("lamp=6,0 flip=none", lie_at);
        trial_with_a_lie(&e, lie_at);
        assert_ok(run_trials(&e, 3));
        assert_int_equal(e.steps[3], e.fewest[3]);
        end_experiment(&e);
    }
}

static ppl_status count_bump(void *user, const ppl_step *step, ppl_error *error)
{
    (void)error;
    *(unsigned *)user += step->action == PPL_FORWARD &&
                         memcmp(&step->before->pose, &step->after->pose, sizeof(ppl_pose)) == 0;
    return PPL_OK;
}

TEST(a_lamp_that_is_walled_off_is_given_up_after_every_wall_is_tried)
{
    experiment e = start_experiment(open_world("corridors", 0, "flip=none wall=1,3@4"), NULL, 0);
    assert_ok(run_trials(&e, 3));
    unsigned bumps = 0;
    const ppl_run_options run = {
        .size = sizeof run, .steps = 500, .on_step = count_bump, .user = &bumps};
    assert_refused(ppl_run(e.agent, e.body, &run, &why), PPL_E_UNREACHABLE, "unreachable");
    /* Ten walls enclose the north corridor, and the new one may be tried twice. */
    assert_in_range(bumps, 10, 11);
    end_experiment(&e);
}

TEST(a_sealed_lamp_is_given_up_however_the_sensors_lie)
{
    for (unsigned run = 0; run < 20; run++) {
        experiment e = on_ring("lamp=6,0 lamp=3,2 flip=3 noise=0.1 obstacle-noise=0.1", run);
        assert_ok(run_trials(&e, 2));
        assert_refused(run_trials(&e, 1), PPL_E_UNREACHABLE, "every wall");
        assert_between(e.steps[3], 20, 500);
        end_experiment(&e);
    }
}

TEST(a_reachable_lamp_is_never_given_up)
{
    for (unsigned run = 0; run < 200; run++) {
        experiment e = on_ring("lamp=6,0 lamp=4,4 flip=3,5 noise=0.4 obstacle-noise=0.4", run);
        assert_ok(run_trials(&e, 6));
        end_experiment(&e);
    }
}

TEST(a_search_that_is_cut_short_goes_on_in_the_next_trial)
{
    experiment e = on_ring("lamp=6,3 flip=none", 0);
    const ppl_run_options brief = {.size = sizeof brief, .episodes = 20, .episode_steps = 18};
    assert_ok(ppl_run(e.agent, e.body, &brief, &why));
    assert_int_equal(ppl_situations_count(ppl_context_agent_situations(e.agent)), 1);
    end_experiment(&e);
}

TEST(marks_from_a_trial_that_was_cut_short_do_not_hide_a_lamp)
{
    experiment e = on_ring("lamp=3,2 lamp=4,4 flip=2", 0);
    assert_refused(run_trials(&e, 1), PPL_E_UNREACHABLE, "unreachable");
    ppl_agent_abandon(e.agent);
    assert_ok(run_trials(&e, 1));
    end_experiment(&e);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wall_in_a_learned_path_is_gone_round),
        cmocka_unit_test(a_false_reading_on_a_learned_path_costs_nothing),
        cmocka_unit_test(a_false_wall_across_the_only_way_is_tried_again),
        cmocka_unit_test(a_false_wall_across_the_short_way_is_tried_again),
        cmocka_unit_test(a_lamp_that_is_walled_off_is_given_up_after_every_wall_is_tried),
        cmocka_unit_test(a_sealed_lamp_is_given_up_however_the_sensors_lie),
        cmocka_unit_test(a_reachable_lamp_is_never_given_up),
        cmocka_unit_test(a_search_that_is_cut_short_goes_on_in_the_next_trial),
        cmocka_unit_test(marks_from_a_trial_that_was_cut_short_do_not_hide_a_lamp),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
