/* Resuming, damaged bytes, failed allocations and reserved memory. */
#include "explorers.h"

#include "support/faults.h"
#include "support/saving.h"

#include <stdlib.h>
#include <string.h>

struct subject {
    const char *world;
    ppl_setting settings[4];
};

static const struct subject SUBJECTS[] = {
    {"maze", {{0}}},
    {"chain:600", {{0}}},
    {"dense:40x2", {{"prior", "dirichlet:1"}}},
    {"maze", {{"adapt", "yes"}, {"prior", "crp:0.25"}}},
    {"maze:3x3", {{"memory", "auto"}}},
    {"maze:3x3", {{"memory", "2"}, {"strategy", "peig-q"}}},
    {"maze:3x3", {{"strategy", "vi"}, {"prior", "neighbours:0.25"}}},
    {"maze:3x3", {{"strategy", "greedy"}}},
    {"maze:3x3", {{"strategy", "random"}}},
    {"maze:3x3", {{"strategy", "least-taken"}}},
    {"maze", {{"strategy", "counter"}}},
    {"maze", {{"strategy", "peig-q"}}},
    {"maze:3x3", {{"strategy", "vi-oracle"}}},
    {"maze", {{"strategy", "unembodied"}}},
    {"maze", {{"then", "predictable"}, {"gain-threshold", "10"}}},
    {"ring", {{"then", "reward"}, {"gain-threshold", "10"}}},
    {"ledge", {{0}}},
    {"ladder", {{0}}},
    {"ledge", {{"strategy", "peig-q"}, {"then", "reward"}}},
    {"chain:200", {{"goal", "199"}, {"gain-threshold", "100"}}},
};
enum { SUBJECT_COUNT = sizeof SUBJECTS / sizeof *SUBJECTS };

static void reload(struct trip *trip)
{
    reload_agent(&trip->agent);
    assert_ok(ppl_explorer_reveal(trip->agent, trip->body, &why));
}

/* The pieces are short enough for some to end in the middle of a search. */
TEST(a_run_in_pieces_is_the_same_run)
{
    for (int i = 0; i < SUBJECT_COUNT; i++) {
        const struct trip whole = set_out(SUBJECTS[i].world, SUBJECTS[i].settings, 3);
        struct trip split = set_out(SUBJECTS[i].world, SUBJECTS[i].settings, 3);
        const int piece = i == 1 ? 2 : 97;
        int steps = 0;
        for (; steps < 2500; steps += piece) {
            double traced[TRACED];
            reload(&split);
            travel(split, piece);
            ppl_agent_trace(split.agent, traced);
        }
        travel(whole, steps);
        assert_same_agents(whole.agent, split.agent);
        assert_close(ppl_explorer_loss_bits(split.agent), ppl_explorer_loss_bits(whole.agent), 0);
        end_trip(whole);
        end_trip(split);
    }
}

TEST(damaged_bytes_are_refused_or_harmless)
{
    ppl_random *random = NULL;
    assert_ok(ppl_random_new((ppl_seed){0}, PPL_RANDOM_USER, &random, &why));
    uint32_t refused = 0;
    for (int i = 0; i < SUBJECT_COUNT; i++) {
        const struct trip trip = set_out(SUBJECTS[i].world, SUBJECTS[i].settings, 0);
        const ppl_run_options options = {.size = sizeof options, .steps = 30};
        travel(trip, 130);
        size_t size = 0;
        ppl_archive *const archive = saved(trip.agent);
        const void *const bytes = ppl_archive_bytes(archive, &size);
        unsigned char *const copy = malloc(size);
        assert_non_null(copy);
        for (int round = 0; round < 400; round++) {
            ppl_agent *agent = NULL;
            memcpy(copy, bytes, size);
            copy[ppl_random_below(random, size)] ^= 1 << ppl_random_below(random, 8);
            if (load_agent(size, copy, &agent) != PPL_OK)
                refused++;
            else if (ppl_explorer_reveal(agent, trip.body, &why) == PPL_OK)
                (void)ppl_run(agent, trip.body, &options, &why);
            ppl_agent_free(agent);
        }
        free(copy);
        ppl_archive_free(archive);
        end_trip(trip);
    }
    assert_between(refused, 500, 400 * SUBJECT_COUNT);
    ppl_random_free(random);
}

struct trial {
    const struct subject *subject;
    ppl_body *body;
    ppl_archive *archive;
};

static ppl_status observe_or_stay_whole(ppl_agent *agent, uint32_t action,
                                        const ppl_observation *seen)
{
    const ppl_model *const model = ppl_explorer_model(agent);
    const uint64_t transitions = ppl_model_transitions_seen(model);
    const double gain = ppl_explorer_total_gain_bits(agent);
    const ppl_status status = ppl_agent_observe(agent, action, seen, &why);
    if (status != PPL_OK) {
        stop_faults();
        assert_int_equal(ppl_model_transitions_seen(model), transitions);
        assert_close(ppl_explorer_total_gain_bits(agent), gain, 0);
        assert_ok(ppl_agent_observe(agent, action, seen, &why));
    }
    return status;
}

static ppl_status explore(void *context)
{
    const struct trial *const trial = context;
    ppl_agent *agent = NULL;
    ppl_observation seen;
    assert_ok(ppl_body_reset(trial->body, &seen, &why));
    ppl_status status = ppl_agent_new(ppl_explorer_type(), ppl_body_describe(trial->body),
                                      trial->subject->settings, (ppl_seed){0}, &agent, &why);
    if (status == PPL_OK)
        status = ppl_explorer_reveal(agent, trial->body, &why);
    if (status == PPL_OK)
        status = ppl_agent_begin(agent, &seen, &why);
    for (int step = 0; status == PPL_OK && step < 150; step++) {
        uint32_t action = 0;
        status = ppl_agent_choose(agent, &action, &why);
        if (status != PPL_OK || action == PPL_NONE)
            break;
        assert_ok(ppl_body_act(trial->body, action, &seen, &why));
        status = observe_or_stay_whole(agent, action, &seen);
        if (seen.episode_end)
            break;
    }
    ppl_agent_free(agent);
    return status;
}

static ppl_status load_and_reserve(void *context)
{
    const struct trial *const trial = context;
    size_t size = 0;
    const void *const bytes = ppl_archive_bytes(trial->archive, &size);
    ppl_agent *agent = NULL;
    ppl_status status = load_agent(size, bytes, &agent);
    if (status == PPL_OK)
        status = ppl_agent_reserve(agent, 100, 1000, &why);
    ppl_agent_free(agent);
    return status;
}

TEST(every_failed_allocation_is_reported)
{
    for (int i = 0; i < SUBJECT_COUNT; i++) {
        const struct trip trip = set_out(SUBJECTS[i].world, SUBJECTS[i].settings, 0);
        travel(trip, 150);
        struct trial trial = {&SUBJECTS[i], trip.body, saved(trip.agent)};
        sweep_faults(FAULT_ALLOCATION, explore, &trial);
        sweep_faults(FAULT_ALLOCATION, load_and_reserve, &trial);
        ppl_archive_free(trial.archive);
        end_trip(trip);
    }
}

TEST(no_step_allocates_after_reserve)
{
    for (int i = 0; i < SUBJECT_COUNT; i++) {
        const struct trip trip = set_out(SUBJECTS[i].world, SUBJECTS[i].settings, 0);
        const uint32_t states = ppl_body_describe(trip.body)->states;
        assert_ok(ppl_agent_reserve(trip.agent, states ? states : RING_ROOMS, 3200, &why));
        const uint64_t before = calls_made(FAULT_ALLOCATION);
        travel(trip, 3200);
        assert_int_equal(calls_made(FAULT_ALLOCATION), before);
        end_trip(trip);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_in_pieces_is_the_same_run),
        cmocka_unit_test(damaged_bytes_are_refused_or_harmless),
        cmocka_unit_test(every_failed_allocation_is_reported),
        cmocka_unit_test(no_step_allocates_after_reserve),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
