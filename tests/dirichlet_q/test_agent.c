/* The dirichlet-q agent step by step, and its saving, memory and refusals. */
#include "support/faults.h"
#include "support/saving.h"
#include "support/testing.h"

#include <math.h>
#include <ppl/dirichlet_q.h>
#include <stdlib.h>
#include <string.h>

#define SETTINGS(...) ((const ppl_setting[]){__VA_ARGS__, {NULL, NULL}})

enum { Q, LIGHT, FUTURE, EPISTEMIC, SIGMA, P_FORWARD, P_LEFT, P_RIGHT, ALPHA, SURPRISE = 11 };
enum { SITUATION = SURPRISE + 1, TRACED };

static const ppl_seed seed = {1, 0};
static const ppl_body_info robot = {
    sizeof robot, 0, 3, 3, .traits = PPL_BODY_POSE | PPL_BODY_OBSTACLE | PPL_BODY_EPISODES};

static ppl_observation at(int32_t x, uint32_t light)
{
    return (ppl_observation){.label = "here", .pose = {.x = x}, .light = light};
}

static ppl_agent *begun(const ppl_setting *settings, bool blocked)
{
    ppl_agent *agent = NULL;
    ppl_observation start = at(0, 0);
    start.blocked = blocked;
    assert_ok(ppl_agent_new(ppl_dirichlet_q_type(), &robot, settings, seed, &agent, &why));
    assert_ok(ppl_agent_begin(agent, &start, &why));
    return agent;
}

static void show(ppl_agent *agent, ppl_observation seen, double *trace)
{
    assert_ok(ppl_agent_observe(agent, PPL_LEFT, &seen, &why));
    ppl_agent_trace(agent, trace);
}

TEST(the_trace_explains_a_step)
{
    ppl_agent *const agent = begun(NULL, true);
    const char *const *const names = ppl_agent_trace_names(agent);
    assert_string_equal(names[ALPHA + 2], "alpha_3");
    assert_string_equal(names[SITUATION], "situation");
    assert_null(names[TRACED]);
    double trace[TRACED];
    ppl_agent_trace(agent, trace);
    assert_true(isnan(trace[Q]));

    show(agent, at(1, 2), trace);
    assert_close(trace[LIGHT], 0.2 * (0.25 / 3 + 0.25 * 2 / 3 + 0.5), 1e-12);
    assert_close(trace[FUTURE], 0.75 * 0.5, 1e-12);
    assert_close(trace[EPISTEMIC], 0.7 * (2 * log(4.0 / 3) + log(2.0 / 3)) / 3, 1e-12);
    assert_close(trace[Q], trace[LIGHT] + trace[FUTURE] + trace[EPISTEMIC], 1e-15);
    assert_close(trace[SIGMA], 1 + 100.0 / 6, 1e-12);
    assert_true(trace[P_FORWARD] == 0 && trace[P_LEFT] == 0.5 && trace[P_RIGHT] == 0.5);
    assert_true(trace[ALPHA] == 1 && trace[ALPHA + 2] == 2 && isnan(trace[SITUATION]));
    assert_close(trace[SURPRISE], log2(3), 1e-12);

    const double learned = trace[Q];
    show(agent, at(0, 0), trace);
    ppl_observation lamp = at(1, 2);
    lamp.episode_end = true;
    show(agent, lamp, trace);
    assert_true(trace[Q] == 1 && isnan(trace[LIGHT]));
    assert_close(trace[P_LEFT] / trace[P_RIGHT], exp(100 * (learned - 0.5) / trace[SIGMA]), 1e-12);
    ppl_agent_free(agent);
}

TEST(each_weight_is_a_setting)
{
    ppl_agent *const agent =
        begun(SETTINGS({"light-weight", "4"}, {"future-weight", "0.5"}, {"epistemic-weight", "0"},
                       {"initial-value", "6"}, {"goal-value", "9"}, {"variance-scale", "6"}),
              false);
    double trace[TRACED];
    show(agent, at(1, 2), trace);
    assert_close(trace[LIGHT], 3, 1e-12);
    assert_true(trace[FUTURE] == 3 && trace[EPISTEMIC] == 0);
    assert_close(trace[SIGMA], 2, 1e-12);
    ppl_observation lamp = at(2, 2);
    lamp.episode_end = true;
    show(agent, lamp, trace);
    assert_true(trace[Q] == 9);
    ppl_agent_free(agent);
}

TEST(untried_moves_stay_above_turning_in_the_dark)
{
    ppl_agent *const agent = begun(SETTINGS({"future-weight", "0.9"}), false);
    double trace[TRACED];
    show(agent, at(1, 0), trace);
    assert_close(trace[FUTURE], 0.9 * 1.5 * (0.2 / 3 / 0.1), 1e-12);
    ppl_agent_free(agent);
}

TEST(the_gain_is_right_for_small_and_large_counts)
{
    ppl_agent *const agent = begun(NULL, false);
    double trace[TRACED];
    for (int seen = 0; seen < 300; seen++) {
        double bits = 0;
        assert_ok(ppl_reverse_gain_bits(3, (const double[]){1 + seen, 1, 1}, 0, &bits));
        show(agent, at(0, 0), trace);
        assert_close(trace[EPISTEMIC], 0.7 * M_LN2 * bits, 1e-9);
    }
    ppl_agent_free(agent);
}

/* Shows darkness some times and then the light, and checks the counts of those two. */
static void expect_counts(const ppl_setting *settings, int times, double dark, double light)
{
    ppl_agent *const agent = begun(settings, false);
    double trace[TRACED];
    for (int i = 0; i <= times; i++)
        show(agent, at(0, i < times ? 0 : 2), trace);
    assert_close(trace[ALPHA], dark, 0);
    assert_close(trace[ALPHA + 2], light, 0);
    ppl_agent_free(agent);
}

TEST(a_high_error_reopens_the_belief)
{
    expect_counts(NULL, 1, 2, 2); /* exactly 2 bits is not high */
    expect_counts(NULL, 12, 7, 1);
    expect_counts(SETTINGS({"divisor", "4"}), 12, 4, 1);
    expect_counts(SETTINGS({"threshold", "4"}), 12, 13, 2);
    expect_counts(SETTINGS({"redistribute", "0.5"}), 12, 4, 4);
    expect_counts(SETTINGS({"redistribute", "0.5"}, {"divisor", "1"}), 12, 7, 8);
    expect_counts(SETTINGS({"error-discount", "0.7"}), 12, 13, 2);
    expect_counts(SETTINGS({"error-discount", "0.3"}), 12, 7, 1);
}

TEST(it_never_walks_into_a_wall)
{
    ppl_agent *const agent = begun(SETTINGS({"gain", "0"}), true);
    uint32_t counts[3] = {0};
    for (uint32_t i = 0, action = 0; i < 1000; i++) {
        assert_ok(ppl_agent_choose(agent, &action, &why));
        counts[action]++;
    }
    assert_int_equal(counts[PPL_FORWARD], 0);
    assert_in_range(counts[PPL_LEFT], 440, 560);
    ppl_agent_free(agent);
}

TEST(bad_bodies_and_settings_are_refused)
{
    const ppl_agent_type *const type = ppl_dirichlet_q_type();
    const ppl_body_info blind = {sizeof blind, 4, 3, 0, .traits = 0};
    ppl_agent *agent = NULL;
    assert_refused(ppl_agent_new(type, &blind, NULL, seed, &agent, &why), PPL_E_UNSUPPORTED,
                   "light sensor");
    assert_int_not_equal(ppl_agent_new(type, &robot, SETTINGS({"gain", "-1"}), seed, &agent, &why),
                         PPL_OK);
    assert_non_null(strstr(why.message, "gain"));
}

/* Wanders over 300 cells with readings that depend on the agent's own choices. */
static ppl_status wander(ppl_agent *agent, uint32_t steps)
{
    ppl_status status = PPL_OK;
    for (uint32_t action = 0; steps > 0 && status == PPL_OK; steps--) {
        const uint64_t step = ppl_agent_progress(agent)->steps;
        assert_ok(ppl_agent_choose(agent, &action, &why));
        ppl_observation seen = at((int32_t)(step * 7 % 300) - 150, action);
        seen.blocked = step % 7 == 0;
        status = ppl_agent_observe(agent, action, &seen, &why);
    }
    return status;
}

TEST(it_resumes_bit_for_bit)
{
    ppl_agent *const agent =
        begun(SETTINGS({"error-discount", "0.3"}, {"redistribute", "0.3"}), false);
    assert_ok(wander(agent, 2000));
    ppl_archive *const archive = saved(agent);
    size_t size = 0;
    const void *const bytes = ppl_archive_bytes(archive, &size);
    ppl_agent *resumed = NULL;
    assert_ok(load_agent(size, bytes, &resumed));
    double traces[2][TRACED];
    ppl_agent_trace(agent, traces[0]);
    ppl_agent_trace(resumed, traces[1]);
    assert_memory_equal(traces[0], traces[1], sizeof traces[0]);
    assert_ok(wander(agent, 2000));
    assert_ok(wander(resumed, 2000));
    assert_same_agents(agent, resumed);
    ppl_archive_free(archive);
    ppl_agent_free(agent);
    ppl_agent_free(resumed);
}

TEST(damaged_bytes_are_refused_or_harmless)
{
    ppl_agent *const agent = begun(NULL, false);
    assert_ok(wander(agent, 3));
    ppl_archive *const archive = saved(agent);
    size_t size = 0;
    const void *const bytes = ppl_archive_bytes(archive, &size);
    unsigned char damaged[4096];
    assert_true(size <= sizeof damaged);
    size_t refused = 0;
    for (size_t i = 0; i < 8 * size; i++) {
        memcpy(damaged, bytes, size);
        damaged[i / 8] ^= 1U << i % 8;
        ppl_agent *loaded = NULL;
        uint32_t action = 0;
        if (load_agent(size, damaged, &loaded) != PPL_OK)
            refused++;
        else if (ppl_agent_choose(loaded, &action, &why) == PPL_OK)
            assert_in_range(action, 0, 2);
        ppl_agent_free(loaded);
    }
    assert_true(refused > 100);
    ppl_archive_free(archive);
    ppl_agent_free(agent);
}

TEST(no_step_allocates_after_reserve)
{
    ppl_agent *const agent = begun(NULL, false);
    assert_refused(ppl_agent_reserve(agent, UINT32_MAX, 0, &why), PPL_E_LIMIT, "");
    assert_ok(ppl_agent_reserve(agent, 300, 0, &why));
    const uint64_t allocations = calls_made(FAULT_ALLOCATION);
    assert_ok(wander(agent, 1000));
    assert_int_equal(calls_made(FAULT_ALLOCATION), allocations);
    ppl_agent_free(agent);
}

/* After a failure, the agent must be just what the steps that succeeded made it. */
static ppl_status grow(void *context)
{
    (void)context;
    ppl_agent *agent = NULL;
    ppl_observation seen = at(0, 0);
    ppl_status status = ppl_agent_new(ppl_dirichlet_q_type(), &robot, NULL, seed, &agent, &why);
    if (status == PPL_OK)
        status = ppl_agent_begin(agent, &seen, &why);
    int32_t done = -1;
    for (; done < 80 && status == PPL_OK; done++) {
        seen = at(done + 2, 1);
        status = ppl_agent_observe(agent, PPL_LEFT, &seen, &why);
    }
    stop_faults();
    if (done >= 0) {
        ppl_agent *const whole = begun(NULL, false);
        double trace[TRACED];
        for (int32_t x = 1; x <= done + (status == PPL_OK); x++)
            show(whole, at(x, 1), trace);
        assert_same_agents(agent, whole);
        ppl_agent_free(whole);
    }
    ppl_agent_free(agent);
    return status;
}

static ppl_status load_once(void *archive)
{
    size_t size = 0;
    const void *const bytes = ppl_archive_bytes(archive, &size);
    ppl_agent *agent = NULL;
    const ppl_status status = load_agent(size, bytes, &agent);
    ppl_agent_free(agent);
    return status;
}

TEST(failed_allocations_leave_it_whole)
{
    sweep_faults(FAULT_ALLOCATION, grow, NULL);
    ppl_agent *const agent = begun(NULL, false);
    assert_ok(wander(agent, 50));
    ppl_archive *const archive = saved(agent);
    sweep_faults(FAULT_ALLOCATION, load_once, archive);
    ppl_archive_free(archive);
    ppl_agent_free(agent);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_trace_explains_a_step),
        cmocka_unit_test(each_weight_is_a_setting),
        cmocka_unit_test(untried_moves_stay_above_turning_in_the_dark),
        cmocka_unit_test(the_gain_is_right_for_small_and_large_counts),
        cmocka_unit_test(a_high_error_reopens_the_belief),
        cmocka_unit_test(it_never_walks_into_a_wall),
        cmocka_unit_test(bad_bodies_and_settings_are_refused),
        cmocka_unit_test(it_resumes_bit_for_bit),
        cmocka_unit_test(damaged_bytes_are_refused_or_harmless),
        cmocka_unit_test(no_step_allocates_after_reserve),
        cmocka_unit_test(failed_allocations_leave_it_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
