#include "trial.h"

#include <math.h>
#include <ppl/explorer.h>
#include <string.h>

enum { FORWARD, RIGHT };
enum { STEPS = 1400, SNAPSHOT_STEPS = 50, TEST_STEPS = 500 };
enum { REFERENCE_STEPS = 500000, REFERENCE_TRIES = 100, MOST_OUTCOMES = 256 };
enum { TRACE_PROBABILITY, TRACE_PREDICTED, TRACE_ACTUAL, MOST_TRACED = 16 };

/* The trap is cut into the wall that lies this many metres east. */
#define TRAP_MOUTH 0.8

struct trial {
    struct trip trip;
    bool has_trap, trapped;
    double predicted_bits, actual_bits;
    double *measures;
};

ppl_model *learn_reference(const struct setup *setup)
{
    const ppl_seed seed = {.study = 2};
    ppl_body *body = NULL;
    ppl_model *model = NULL;
    ppl_random *random = NULL;
    ppl_observation seen;
    must(ppl_body_open(setup->arena, setup->senses, seed, NULL, &body, &why));
    const ppl_body_info *const info = ppl_body_describe(body);
    must(ppl_model_new(info->states, info->actions, "crp:1", &model, &why));
    must(ppl_random_new(seed, PPL_RANDOM_USER, &random, &why));
    must(ppl_body_reset(body, &seen, &why));
    for (int step = 0; step < REFERENCE_STEPS; step++) {
        const uint32_t state = seen.state;
        const uint32_t action = ppl_random_below(random, info->actions);
        must(ppl_body_act(body, action, &seen, &why));
        must(ppl_model_observe(model, state, action, seen.state, NULL, &why));
    }
    ppl_random_free(random);
    ppl_body_free(body);
    return model;
}

static ppl_model_row row_of(const ppl_model *model, uint32_t state, uint32_t action)
{
    ppl_model_row found;
    must(ppl_model_describe(model, state, action, &found, &why));
    return found;
}

/* States in which action was tried over a tenth as often as the commonest state and action. */
static double states_past_cut(const ppl_model *model, uint32_t action)
{
    double most = 0;
    for (uint32_t i = 0; i < ppl_model_states_seen(model); i++)
        for (uint32_t other = 0; other < ppl_model_actions(model); other++)
            most = fmax(most, row_of(model, ppl_model_state_at(model, i), other).tries);
    int count = 0;
    for (uint32_t i = 0; i < ppl_model_states_seen(model); i++)
        count += row_of(model, ppl_model_state_at(model, i), action).tries > most / 10;
    return count;
}

static double bits_missing_from_row(const ppl_model *model, const ppl_model *reference,
                                    uint32_t state, uint32_t action)
{
    const ppl_model_row known = row_of(reference, state, action);
    ppl_model_outcome outcomes[MOST_OUTCOMES];
    must(known.seen <= MOST_OUTCOMES ? PPL_OK : ppl_fail(&why, PPL_E_LIMIT, "too many outcomes"));
    must(ppl_model_outcomes(reference, state, action, MOST_OUTCOMES, outcomes, &why));
    double bits = 0;
    for (uint32_t i = 0; i < known.seen; i++) {
        const double truth = (double)outcomes[i].count / known.tries;
        double learned = 0;
        must(ppl_model_probability(model, state, action, outcomes[i].state, &learned, &why));
        bits += truth * log2(truth / learned);
    }
    return bits;
}

/* Every row that the reference knows well counts alike, however rarely a robot comes to it. */
static double mean_row_bits(const ppl_model *model, const ppl_model *reference)
{
    double bits = 0;
    int rows = 0;
    for (uint32_t i = 0; i < ppl_model_states_seen(reference); i++)
        for (uint32_t action = 0; action < ppl_model_actions(reference); action++) {
            const uint32_t state = ppl_model_state_at(reference, i);
            if (row_of(reference, state, action).tries < REFERENCE_TRIES)
                continue;
            bits += bits_missing_from_row(model, reference, state, action);
            rows++;
        }
    return bits / rows;
}

static ppl_status watch(void *user, const ppl_step *step, ppl_error *error)
{
    (void)step, (void)error;
    struct trial *const trial = user;
    double trace[MOST_TRACED];
    ppl_agent_trace(trial->trip.agent, trace);
    trial->predicted_bits += trace[TRACE_PREDICTED];
    trial->actual_bits += trace[TRACE_ACTUAL];

    ppl_place place;
    const bool trapped =
        trial->has_trap && ppl_body_locate(trial->trip.body, &place) && place.x > TRAP_MOUTH;
    trial->measures[TRAP_ENTRIES] += trapped && !trial->trapped;
    trial->measures[TRAP_PERCENT] += trapped * 100.0 / STEPS;
    trial->trapped = trapped;
    return PPL_OK;
}

static void explore(struct trial *trial, uint64_t steps)
{
    const ppl_run_options options = {
        .size = sizeof options, .steps = steps, .on_step = watch, .user = trial};
    must(ppl_run(trial->trip.agent, trial->trip.body, &options, &why));
}

/* Explores for half the trial, and returns how much its last 50 actions changed the model. */
static double explore_half(struct trial *trial)
{
    ppl_model *earlier = NULL;
    double bits = 0;
    explore(trial, STEPS / 2 - SNAPSHOT_STEPS);
    must(ppl_model_copy(ppl_explorer_model(trial->trip.agent), &earlier, &why));
    explore(trial, SNAPSHOT_STEPS);
    must(ppl_model_missing_bits_from(earlier, ppl_explorer_model(trial->trip.agent), &bits, &why));
    ppl_model_free(earlier);
    return bits;
}

/* Both strategies are examined on the very same random walk, made by a second robot. */
static double test_bits(const struct setup *setup, ppl_agent *agent, uint64_t run)
{
    const ppl_seed seed = {.study = 3, .run = run};
    ppl_body *body = NULL;
    ppl_random *random = NULL;
    ppl_observation seen;
    must(ppl_body_open(setup->arena, setup->senses, seed, NULL, &body, &why));
    must(ppl_random_new(seed, PPL_RANDOM_USER, &random, &why));
    must(ppl_body_reset(body, &seen, &why));
    must(ppl_agent_begin(agent, &seen, &why));
    double bits = 0;
    for (int step = 0; step < TEST_STEPS; step++) {
        double trace[MOST_TRACED];
        const uint32_t action = ppl_random_below(random, ppl_body_describe(body)->actions);
        must(ppl_body_act(body, action, &seen, &why));
        must(ppl_agent_observe(agent, action, &seen, &why));
        ppl_agent_trace(agent, trace);
        bits -= log2(trace[TRACE_PROBABILITY]);
    }
    ppl_random_free(random);
    ppl_body_free(body);
    return bits / TEST_STEPS;
}

void run_trial(const struct setup *setup, const char *strategy, const ppl_model *reference,
               uint64_t run, double measures[MEASURES])
{
    const ppl_seed seed = {.study = 1, .run = run};
    const ppl_setting settings[] = {
        {"strategy", strategy}, {"prior", setup->prior}, {"memory", setup->memory}, {NULL, NULL}};
    struct trial trial = {start_trip(setup->arena, setup->senses, settings, seed),
                          .has_trap = strcmp(setup->arena, "arena:trap") == 0,
                          .measures = measures};
    memset(measures, 0, MEASURES * sizeof *measures);

    measures[CHANGE_AT_700] = explore_half(&trial);
    measures[CHANGE_AT_1400] = explore_half(&trial);
    const ppl_model *const model = ppl_explorer_model(trial.trip.agent);
    measures[FORWARD_STATES] = states_past_cut(model, FORWARD);
    measures[RIGHT_STATES] = states_past_cut(model, RIGHT);
    measures[GAIN_RATIO] = trial.predicted_bits / trial.actual_bits;
    measures[STATES_MET] = ppl_model_states_seen(model);
    measures[ROW_BITS] = mean_row_bits(model, reference);
    measures[TEST_BITS] = test_bits(setup, trial.trip.agent, run);
    end_trip(trial.trip);
}
