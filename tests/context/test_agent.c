/* The context agent's contract: settings, trace, resuming, memory and damaged checkpoints. */
#include "context/experiment.h"
#include "support/faults.h"
#include "support/saving.h"

#include <math.h>
#include <ppl/dirichlet_q.h>
#include <stdlib.h>
#include <string.h>

static const char ROOMS[] = "....#......\n"
                            ".##.#.####.\n"
                            ".#.......#.\n"
                            ".#.###.#.#.\n"
                            "...#...#...\n";

static ppl_body *open_rooms(unsigned run)
{
    return open_world(scratch_file("rooms.txt", ROOMS), run,
                      "robot=light start=0,4 lamp=10,4 lamp=4,4 lamp=5,0 flip=3,5,7,8 noise=0.1 "
                      "obstacle-noise=0.05 wall=2,3@10");
}

static ppl_status take_steps(ppl_agent *agent, ppl_body *body, uint64_t steps)
{
    return ppl_run(agent, body, &(ppl_run_options){sizeof(ppl_run_options), .steps = steps}, &why);
}

TEST(saving_and_loading_before_every_step_changes_nothing)
{
    for (unsigned run = 0; run < 3; run++) {
        experiment straight = start_experiment(open_rooms(run), NULL, run);
        experiment resumed = start_experiment(open_rooms(run), NULL, run);
        for (int step = 0; step < 600; step++) {
            ppl_archive *archive = saved(resumed.agent);
            size_t size = 0;
            const void *bytes = ppl_archive_bytes(archive, &size);
            ppl_agent_free(resumed.agent);
            assert_ok(load_agent(size, bytes, &resumed.agent));
            ppl_archive_free(archive);
            assert_ok(take_steps(resumed.agent, resumed.body, 1));
        }
        assert_ok(take_steps(straight.agent, straight.body, 600));
        assert_true(ppl_agent_progress(straight.agent)->episodes > 10);
        assert_same_agents(straight.agent, resumed.agent);
        end_experiment(&straight);
        end_experiment(&resumed);
    }
}

TEST(a_damaged_checkpoint_is_refused_or_still_runs)
{
    experiment e = start_experiment(open_rooms(0), NULL, 0);
    assert_ok(take_steps(e.agent, e.body, 150));
    ppl_archive *archive = saved(e.agent);
    size_t size = 0;
    const void *whole = ppl_archive_bytes(archive, &size);
    uint8_t *bytes = malloc(size);
    unsigned refused = 0;
    for (size_t i = 0; i < 2 * size; i++) {
        memcpy(bytes, whole, size);
        bytes[i / 2] ^= i % 2 ? 1 : 6;
        ppl_agent *agent = NULL;
        if (load_agent(size, bytes, &agent) != PPL_OK) {
            refused++;
            continue;
        }
        double trace[32];
        const ppl_status status = take_steps(agent, e.body, 30);
        assert_true(status != PPL_E_MEMORY);
        ppl_agent_trace(agent, trace);
        ppl_agent_free(agent);
    }
    assert_true(refused > size / 10);
    free(bytes);
    ppl_archive_free(archive);
    end_experiment(&e);
}

TEST(no_step_allocates_after_reserve)
{
    experiment e = start_experiment(open_rooms(0), NULL, 0);
    assert_ok(ppl_agent_reserve(e.agent, ppl_body_describe(e.body)->states, 0, &why));
    const uint64_t before = calls_made(FAULT_ALLOCATION);
    assert_ok(take_steps(e.agent, e.body, 2000));
    assert_int_equal(calls_made(FAULT_ALLOCATION), before);
    end_experiment(&e);
}

enum { SCRIPT_STEPS = 300 };

/* What one agent did and saw, so that another can be fed the same with no body. */
typedef struct script {
    experiment original;
    ppl_archive *checkpoint;
    uint32_t actions[SCRIPT_STEPS];
    ppl_observation before[SCRIPT_STEPS], after[SCRIPT_STEPS];
} script;

static ppl_status record(void *user, const ppl_step *step, ppl_error *error)
{
    (void)error;
    script *played = user;
    const uint64_t i = step->progress->steps - 1;
    played->actions[i] = step->action;
    played->before[i] = *step->before;
    played->after[i] = *step->after;
    return PPL_OK;
}

static ppl_status play(ppl_agent *agent, const script *played, size_t i)
{
    uint32_t action = 0;
    if (!ppl_agent_progress(agent)->in_episode) {
        const ppl_status status = ppl_agent_begin(agent, &played->before[i], &why);
        if (status != PPL_OK)
            return status;
    }
    assert_ok(ppl_agent_choose(agent, &action, &why));
    assert_int_equal(action, played->actions[i]);
    return ppl_agent_observe(agent, action, &played->after[i], &why);
}

static ppl_status replay_through_faults(void *context)
{
    const script *played = context;
    ppl_agent *agent = NULL;
    ppl_status result =
        ppl_agent_new(ppl_context_agent_type(), ppl_body_describe(played->original.body), NULL,
                      (ppl_seed){1, 0}, &agent, &why);
    if (result != PPL_OK)
        return result;
    for (size_t i = 0; i < SCRIPT_STEPS; i++) {
        const ppl_status status = play(agent, played, i);
        if (status != PPL_OK) {
            result = status;
            stop_faults();
            assert_ok(play(agent, played, i));
        }
    }
    stop_faults();
    assert_same_agents(agent, played->original.agent);
    ppl_agent_free(agent);
    return result;
}

static ppl_status load_through_faults(void *context)
{
    size_t size = 0;
    const void *bytes = ppl_archive_bytes(((script *)context)->checkpoint, &size);
    ppl_agent *agent = NULL;
    const ppl_status status = load_agent(size, bytes, &agent);
    if (status == PPL_OK)
        ppl_agent_free(agent);
    return status;
}

TEST(a_failed_allocation_leaves_the_agent_as_it_was)
{
    static script played;
    played.original = start_experiment(open_rooms(0), NULL, 0);
    const ppl_run_options run = {
        .size = sizeof run, .steps = SCRIPT_STEPS, .on_step = record, .user = &played};
    assert_ok(ppl_run(played.original.agent, played.original.body, &run, &why));
    played.checkpoint = saved(played.original.agent);
    sweep_faults(FAULT_ALLOCATION, replay_through_faults, &played);
    sweep_faults(FAULT_ALLOCATION, load_through_faults, &played);
    ppl_archive_free(played.checkpoint);
    end_experiment(&played.original);
}

static double traced(const ppl_agent *agent, const char *name)
{
    double values[32];
    ppl_agent_trace(agent, values);
    for (size_t i = 0; ppl_agent_trace_names(agent)[i]; i++)
        if (strcmp(ppl_agent_trace_names(agent)[i], name) == 0)
            return values[i];
    fail_msg("%s is not traced", name);
    return NAN;
}

TEST(the_trace_explains_every_step_under_the_same_names_as_the_papers_agent)
{
    experiment e = start_experiment(open_rooms(0), NULL, 0);
    ppl_agent *paper = NULL;
    assert_ok(ppl_agent_new(ppl_dirichlet_q_type(), ppl_body_describe(e.body), NULL, (ppl_seed){0},
                            &paper, &why));
    for (size_t i = 0; ppl_agent_trace_names(paper)[i]; i++)
        assert_string_equal(ppl_agent_trace_names(e.agent)[i], ppl_agent_trace_names(paper)[i]);
    ppl_agent_free(paper);

    const ppl_agent *agent = e.agent;
    assert_true(isnan(traced(agent, "q")));
    for (int step = 0; step < 1000; step++) {
        assert_ok(take_steps(e.agent, e.body, 1));
        assert_close(traced(agent, "q_light") + traced(agent, "q_future") +
                         traced(agent, "q_epistemic"),
                     traced(agent, "q"), 1e-15);
        assert_between(traced(agent, "q"), 0, 1 + 1e-15);
        assert_close(
            traced(agent, "p_forward") + traced(agent, "p_left") + traced(agent, "p_right"), 1, 0);
        assert_between(traced(agent, "sigma_t"), 1, 30);
        assert_between(traced(agent, "surprise_bits"), 0, 20);
    }
    assert_ok(run_trials(&e, 1));
    assert_between(traced(agent, "q_light"), 0.9, 1);
    assert_true(traced(agent, "alpha_3") > 3 * traced(agent, "alpha_1"));
    assert_close(traced(agent, "situation"), 1, 0);
    assert_close(traced(agent, "situations"), 3, 0);
    assert_between(traced(agent, "light_noise"), 0.07, 0.13);
    end_experiment(&e);
}

TEST(it_learns_from_moves_that_it_did_not_choose)
{
    experiment e = start_experiment(open_world("corridors", 0, "noise=0"), NULL, 0);
    const uint32_t shown[] = {PPL_RIGHT, PPL_FORWARD, PPL_FORWARD};
    ppl_observation seen;
    assert_ok(ppl_body_reset(e.body, &seen, &why));
    assert_ok(ppl_agent_begin(e.agent, &seen, &why));
    for (int i = 0; i < 3; i++) {
        assert_ok(ppl_body_act(e.body, shown[i], &seen, &why));
        assert_ok(ppl_agent_observe(e.agent, shown[i], &seen, &why));
        assert_true(isnan(traced(e.agent, "p_forward")));
    }
    int32_t x = 0;
    int32_t y = 0;
    assert_true(ppl_context_agent_lamp(e.agent, 0, &x, &y) && x == 2 && y == 0);
    assert_false(ppl_context_agent_lamp(e.agent, 1, &x, &y));
    assert_ok(run_trials(&e, 1));
    assert_int_equal(e.steps[1], 3);

    assert_ok(ppl_agent_begin(e.agent, &(ppl_observation){0}, &why));
    seen = (ppl_observation){.pose = {5000, -5000, PPL_EAST}};
    assert_refused(ppl_agent_observe(e.agent, PPL_FORWARD, &seen, &why), PPL_E_LIMIT, "cells");
    end_experiment(&e);
}

TEST(the_stalest_lamp_makes_way_at_the_cap)
{
    const ppl_setting two[] = {{"situations", "2"}, {0}};
    experiment e = start_experiment(open_rooms(0), two, 0);
    assert_ok(run_trials(&e, 5));
    int32_t x = 0;
    int32_t y = 0;
    assert_int_equal(ppl_situations_count(ppl_context_agent_situations(e.agent)), 2);
    assert_true(ppl_context_agent_lamp(e.agent, 0, &x, &y) && x == 5 && y == -4);
    assert_true(ppl_context_agent_lamp(e.agent, 1, &x, &y) && x == 4 && y == 0);
    assert_ok(run_trials(&e, 10));
    end_experiment(&e);
}

TEST(a_body_without_the_sensors_is_refused)
{
    const ppl_body_info info = {.size = sizeof info, .states = 4, .actions = 3};
    ppl_agent *agent = NULL;
    assert_refused(
        ppl_agent_new(ppl_context_agent_type(), &info, NULL, (ppl_seed){0}, &agent, &why),
        PPL_E_UNSUPPORTED, "light sensor");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(saving_and_loading_before_every_step_changes_nothing),
        cmocka_unit_test(a_damaged_checkpoint_is_refused_or_still_runs),
        cmocka_unit_test(no_step_allocates_after_reserve),
        cmocka_unit_test(a_failed_allocation_leaves_the_agent_as_it_was),
        cmocka_unit_test(the_trace_explains_every_step_under_the_same_names_as_the_papers_agent),
        cmocka_unit_test(it_learns_from_moves_that_it_did_not_choose),
        cmocka_unit_test(the_stalest_lamp_makes_way_at_the_cap),
        cmocka_unit_test(a_body_without_the_sensors_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
