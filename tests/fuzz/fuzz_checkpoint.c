/* Checkpoints. The input is sealed first, so that changes get past the checksum to the loaders. */
#include "io/envelope.h"

#include <ppl/checkpoint.h>
#include <ppl/ppl.h>
#include <ppl/replay.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS = 20 };

/* A large world is slow to build, and a path would be read from this machine. */
static bool is_small_simulation(const char *spec)
{
    const char *const known[] = {"corridors", "maze:3x2",   "123:5",   "chain:4",
                                 "dense:3x2", "arena:trap", "room:3x2"};
    for (size_t i = 0; spec && i < sizeof known / sizeof known[0]; i++)
        if (strcmp(spec, known[i]) == 0)
            return true;
    return false;
}

static ppl_status trace_step(void *agent, const ppl_step *step, ppl_error *error)
{
    (void)step, (void)error;
    double values[2 * PPL_MAX_CATEGORIES];
    ppl_agent_trace(agent, values);
    return PPL_OK;
}

static ppl_status export_map(const ppl_knowledge *known)
{
    const ppl_model *const map = ppl_model_hidden_part(known->model);
    FILE *const nowhere = fopen("/dev/null", "w");
    if (!nowhere)
        abort();
    const ppl_status status =
        map ? ppl_knowledge_export_part(known, map, true, nowhere, NULL) : PPL_OK;
    fclose(nowhere);
    return status;
}

static void ask(const ppl_checkpoint *checkpoint, const ppl_agent *agent)
{
    ppl_knowledge known = {.size = sizeof known};
    ppl_policy *policy = NULL;
    ppl_where from, to;
    ppl_sensor_forecast forecasts[PPL_MAX_SENSORS];
    if (ppl_agent_model(agent))
        ppl_sensors_forecast(ppl_agent_model(agent), NULL, 1, &(uint32_t){0}, forecasts, NULL);
    if (ppl_checkpoint_open_names(checkpoint, agent, &known.names, NULL) == PPL_OK &&
        ppl_agent_knowledge(agent, &known, NULL) == PPL_OK && export_map(&known) == PPL_OK &&
        ppl_knowledge_find(&known, "0", &from, NULL) == PPL_OK &&
        ppl_knowledge_find(&known, "1", &to, NULL) == PPL_OK &&
        ppl_policy_for_goal(&known, to, &policy, NULL) == PPL_OK)
        ppl_policy_route(policy, from, &(ppl_route){0}, NULL);
    ppl_policy_free(policy);
    ppl_body_free(known.names);
}

static void go_on_in(ppl_body *body, ppl_agent *agent)
{
    const ppl_run_options options = {sizeof options, STEPS, .on_step = trace_step, .user = agent};
    const ppl_model *model = ppl_explorer_model(agent);
    ppl_explorer_reveal(agent, body, NULL);
    ppl_run(agent, body, &options, NULL);
    if (model)
        ppl_model_missing_bits(model, body, &(double){0}, NULL);
}

/* For an agent that learned from a log or a robot. */
static void go_on_without_a_body(ppl_agent *agent)
{
    const ppl_body_info *const info = ppl_agent_body_info(agent);
    double values[PPL_MAX_SENSORS] = {0};
    ppl_observation seen = {.label = "0", .values = values, .value_count = info->sensor_count};
    ppl_status status = ppl_agent_begin(agent, &seen, NULL);
    for (uint32_t step = 0; step < STEPS && status == PPL_OK; step++) {
        values[step % 2] = step % 3 == 0;
        ppl_agent_choose(agent, &(uint32_t){0}, NULL);
        status = ppl_agent_observe(agent, step % info->actions, &seen, NULL);
    }
}

/* The notes say how to read a further log. This is the one that the samples learned from. */
static void go_on_replaying(const ppl_checkpoint *checkpoint, ppl_agent *agent)
{
    ppl_replay *replay = NULL;
    if (ppl_replay_open("tests/fuzz/seeds/replay/measurements.csv", NULL,
                        ppl_agent_body_info(agent), ppl_checkpoint_notes(checkpoint), &replay,
                        NULL) == PPL_OK)
        ppl_replay_run(replay, agent, NULL, NULL);
    ppl_replay_free(replay);
}

static void go_on(const ppl_checkpoint *checkpoint)
{
    ppl_agent *agent = NULL;
    ppl_body *body = NULL;
    ppl_checkpoint *again = NULL;
    const ppl_setting *settings = NULL;
    if (ppl_checkpoint_load_agent(checkpoint, NULL, &agent, NULL) != PPL_OK)
        return;
    const char *const spec = ppl_checkpoint_origin(checkpoint, &settings, &(ppl_seed){0});
    const bool has_body =
        is_small_simulation(spec) && ppl_checkpoint_open_body(checkpoint, &body, NULL) == PPL_OK;
    /* Format 1 holds no names, and would open the body for them. */
    if (has_body || !spec)
        ask(checkpoint, agent);
    if (!spec)
        go_on_replaying(checkpoint, agent);
    if (has_body)
        go_on_in(body, agent);
    else
        go_on_without_a_body(agent);
    ppl_checkpoint_new(agent, body, NULL, &again, NULL);
    ppl_checkpoint_free(again);
    ppl_agent_free(agent);
    ppl_body_free(body);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    enum { HEAD = 20, TAIL = 4 };
    ppl_checkpoint *checkpoint = NULL;
    ppl_checkpoint_load(size, bytes, &checkpoint, NULL);
    uint8_t *sealed = NULL;
    if (!checkpoint && size > HEAD + TAIL &&
        ppl_envelope_seal((struct ppl_bytes){size - HEAD - TAIL, bytes + HEAD},
                          ppl_envelope_version(bytes), &size, &sealed, NULL) == PPL_OK)
        ppl_checkpoint_load(size, sealed, &checkpoint, NULL);
    if (checkpoint)
        go_on(checkpoint);
    ppl_checkpoint_free(checkpoint);
    free(sealed);
    return 0;
}
