/*
 * The model of sensors, behind the table of callbacks. Where all sensors are discrete it has their
 * joint table as a part, and predicts (1 - w) p + w p_table, with w by fixed share as in the
 * mixture. So it loses only O(log steps) bits to the table, which also gives it states to list.
 */
#include "models/sensors/type.h"

#include "base/check.h"
#include "models/counts/type.h"
#include "models/handle/handle.h"
#include "models/history/type.h"
#include "models/mixture/type.h"
#include "models/sensors/expect.h"
#include "models/sensors/inside.h"
#include "models/sensors/learn.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* What a step leaves of the table's lead. */
#define KEPT (1 - 1.0 / 256)

/*
 * Pools that gain less than these bits a step, over about so many steps, think that they know the
 * world. Yet one slip can have hidden what an action does in one place, which only the table would
 * try again. So it then takes over the exploring.
 */
#define SPENT_BITS 0.02
#define RECENT_STEPS 64

/* A plan is improved this often, by tries of this many imagined outputs in all. More finds more. */
enum { GAIN_PERIOD = 8, PURSUIT_PERIOD = 4, TRIED_OUTPUTS = 320, LEAST_TRIES = 8 };

static void destroy(void *self)
{
    struct ppl_sensors *const model = self;
    ppl_dynamics_release(&model->dynamics);
    ppl_model_free(model->table);
    free(model->search);
    free(model->precedents);
    free(model->bits);
    free(model);
}

static const ppl_model_type *table_type(const char *spec)
{
    static const ppl_model_type *const TYPES[] = {&ppl_counts_type, &ppl_history_type,
                                                  &ppl_mixture_type};
    const size_t length = strcspn(spec, ":");
    for (size_t i = 0; i < PPL_COUNT_OF(TYPES); i++)
        if (strncmp(spec, TYPES[i]->name, length) == 0 && TYPES[i]->name[length] == '\0')
            return TYPES[i];
    return NULL;
}

static ppl_status fill(struct ppl_sensors *model, const ppl_model_setup *setup, const char *memory,
                       ppl_error *error)
{
    const ppl_body_info *const info = setup->info;
    ppl_model_setup of_table = *setup;
    of_table.spec = memory ? memory : ppl_counts_type.name;
    const ppl_model_type *const type = table_type(of_table.spec);
    if (!type)
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "sensors: \"%.64s\" is not counts, history[:N] or mixture", memory);
    PPL_TRY(ppl_dynamics_start(&model->dynamics, setup, type != &ppl_counts_type, error));
    if (ppl_sensors_are_discrete(&model->dynamics))
        PPL_TRY(ppl_model_create(type, &of_table, &model->table, error));
    model->table_weight = 0.5;
    model->recent_bits = 1;
    model->has_hidden_state = info->traits & PPL_BODY_HIDDEN_STATE;
    model->random = ppl_random_start(setup->seed, PPL_RANDOM_PLANS);
    model->bits = calloc(info->actions, sizeof *model->bits);
    model->search = ppl_search_new(info->sensor_count);
    model->precedents = ppl_precedents_new(&model->dynamics);
    return model->bits && model->search && model->precedents ? PPL_OK : PPL_OUT_OF_MEMORY(error);
}

static ppl_status create(const ppl_model_setup *setup, const char *argument, void **self,
                         ppl_error *error)
{
    if (setup->info->sensor_count == 0)
        return PPL_FAIL(error, PPL_E_UNSUPPORTED, "the model sensors needs a body with sensors");
    struct ppl_sensors *const model = calloc(1, sizeof *model);
    if (!model)
        return PPL_OUT_OF_MEMORY(error);
    const ppl_status status = fill(model, setup, argument, error);
    if (status == PPL_OK)
        *self = model;
    else
        destroy(model);
    return status;
}

static void look_ahead(struct ppl_sensors *model)
{
    const struct ppl_dynamics *const dynamics = &model->dynamics;
    double row[PPL_MOST_COLUMNS];
    memcpy(row, dynamics->here, dynamics->steps.width * sizeof *row);
    for (uint32_t action = 0; action < dynamics->steps.actions; action++)
        ppl_imagine(dynamics, action, row, model->bits + action);
}

static ppl_status begin(void *self, const ppl_observation *seen, ppl_error *error)
{
    struct ppl_sensors *const model = self;
    if (model->table)
        PPL_TRY(model->table->type.begin(model->table->self, seen, error));
    ppl_dynamics_begin(&model->dynamics, seen->values);
    model->plan_steps = 0;
    look_ahead(model);
    return PPL_OK;
}

static uint32_t count_missing(const struct ppl_sensors *model, const ppl_observation *seen)
{
    uint32_t missing = 0;
    for (uint32_t sensor = 0; sensor < model->dynamics.steps.sensors; sensor++)
        missing += isnan(seen->values[sensor]) != 0;
    return missing;
}

/* Without numbered states the table gives one chance to all labels not met, which they must share.
 */
static double table_share(const struct ppl_sensors *model, const ppl_observation *seen)
{
    if (!model->table || ppl_model_observation(model->table, seen) != PPL_NONE)
        return 1;
    double states = 1;
    for (uint32_t sensor = 0; sensor < model->dynamics.steps.sensors; sensor++)
        states *= model->dynamics.steps.levels[sensor];
    return 1 / ppl_clip(states - ppl_model_observations(model->table), 1, 1e200);
}

/* The table cannot leave out a reading, and the sensors can say nothing of a state without any. */
static double mix(const struct ppl_sensors *model, const ppl_observation *seen, double own,
                  double table)
{
    const uint32_t missing = count_missing(model, seen);
    if (missing == 0)
        return own + model->table_weight * (table - own);
    return missing < model->dynamics.steps.sensors ? own : table;
}

static double predict(const void *self, uint32_t action, const ppl_observation *seen)
{
    const struct ppl_sensors *const model = self;
    const double own = ppl_dynamics_predict(&model->dynamics, action, seen);
    const ppl_model *const table = model->table;
    return table ? mix(model, seen, own,
                       table->type.predict(table->self, action, seen) * table_share(model, seen))
                 : own;
}

static void weigh(struct ppl_sensors *model, double own, double table)
{
    const double rate = 1 / ((double)++model->step_count + 1);
    const double share = model->table_weight * table;
    model->table_weight = (1 - rate) * share / (share + (1 - model->table_weight) * own) + rate / 2;
    model->table_lead = KEPT * model->table_lead + ppl_clip(log(table / own), -30, 30);
}

static ppl_status observe(void *self, uint32_t action, const ppl_observation *seen,
                          double *probability, ppl_error *error)
{
    struct ppl_sensors *const model = self;
    if (model->dynamics.episodes == 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "no episode has begun");
    PPL_TRY(ppl_dynamics_reserve(&model->dynamics, action, error));
    const double share = table_share(model, seen);
    double table = 0;
    if (model->table)
        PPL_TRY(model->table->type.observe(model->table->self, action, seen, &table, error));
    const double own = *probability = ppl_dynamics_learn(&model->dynamics, action, seen);
    if (model->table) {
        *probability = mix(model, seen, own, table * share);
        if (count_missing(model, seen) == 0)
            weigh(model, own, table * share);
        model->recent_bits += (model->bits[action] - model->recent_bits) / RECENT_STEPS;
    }
    model->plan_steps =
        action == model->plan.actions[0] && model->plan_steps ? model->plan_steps - 1 : 0;
    ppl_plan_advance(&model->plan);
    look_ahead(model);
    return PPL_OK;
}

static bool table_leads(const struct ppl_sensors *model)
{
    return ppl_sensors_table_leads(model) || (model->table && model->step_count == 0);
}

static void gain(const void *self, ppl_gains *gains)
{
    const struct ppl_sensors *const model = self;
    if (!table_leads(model)) {
        gains->bits = model->bits;
        gains->steps_kept = model->dynamics.steps.count;
    } else if (model->table->type.gain) {
        model->table->type.gain(model->table->self, gains);
    }
}

/* Gain that only makes up for forgotten steps does not count. */
static bool pools_are_spent(const struct ppl_sensors *model)
{
    return model->table && model->recent_bits * model->dynamics.steps.count <
                               SPENT_BITS * (double)model->step_count;
}

static uint32_t follow_plan(struct ppl_sensors *model, const ppl_quest *quest)
{
    const struct ppl_dynamics *const dynamics = &model->dynamics;
    if (model->plan_steps == 0 || model->plan_seeks != quest->seeks) {
        const uint32_t tries = TRIED_OUTPUTS / dynamics->steps.outputs;
        ppl_plan_improve(&model->plan, dynamics, dynamics->here, quest,
                         tries > LEAST_TRIES ? tries : LEAST_TRIES, PURSUIT_PERIOD, &model->random);
        model->plan_seeks = quest->seeks;
        model->plan_steps = quest->seeks == PPL_SEEKS_GAIN ? GAIN_PERIOD : PURSUIT_PERIOD;
    }
    return model->plan.actions[0];
}

/* A guess is no proof, and a reading that has jumped to the goal may be a glitch. */
static bool has_arrived(const struct ppl_dynamics *dynamics, const double *goal)
{
    const uint64_t doubtful = ppl_readings_are_sound(dynamics) ? 0 : dynamics->doubtful;
    for (uint32_t sensor = 0; sensor < dynamics->steps.sensors; sensor++)
        if (doubtful >> sensor & 1 && !isnan(goal[sensor]))
            return false;
    return ppl_goal_distance(&dynamics->steps, goal, dynamics->here) <= 1;
}

/* A goal that leaves a reading open is no state, so the table cannot plan for it. */
static bool is_open(const struct ppl_dynamics *dynamics, const ppl_quest *quest)
{
    for (uint32_t sensor = 0; quest->seeks == PPL_SEEKS_GOAL && sensor < dynamics->steps.sensors;
         sensor++)
        if (isnan(quest->goal[sensor]))
            return true;
    return false;
}

static uint32_t advise(void *self, const ppl_quest *quest)
{
    struct ppl_sensors *const model = self;
    const struct ppl_dynamics *const dynamics = &model->dynamics;
    uint32_t action = PPL_NONE;
    if (quest->seeks == PPL_SEEKS_GOAL && has_arrived(dynamics, quest->goal))
        return PPL_ARRIVED;
    if (!ppl_sensors_are_discrete(dynamics))
        return follow_plan(model, quest);
    /* Rewards may turn on hidden states, which only the table's memory can plan on. */
    const bool needs_belief =
        model->has_hidden_state && quest->seeks != PPL_SEEKS_GAIN && model->table;
    if (needs_belief ? model->table_lead >= -PPL_TABLE_MARGIN
                     : table_leads(model) && !is_open(dynamics, quest))
        return PPL_NONE;
    if (quest->seeks == PPL_SEEKS_GAIN && pools_are_spent(model))
        return PPL_NONE;
    const bool seeks_goal = quest->seeks == PPL_SEEKS_GOAL;
    if (seeks_goal)
        ppl_precedents_gather(model->precedents, ppl_sensors_table_leads(model));
    ppl_search_route(model->search, dynamics, seeks_goal ? model->precedents : NULL, dynamics->here,
                     quest, 1, &action);
    return action;
}

static const ppl_model *part(const void *self, uint32_t index)
{
    return index == 0 ? ((const struct ppl_sensors *)self)->table : NULL;
}

static void latest_gain(const void *self, double *predicted_bits, double *actual_bits)
{
    const struct ppl_sensors *const model = self;
    if (model->table)
        ppl_model_latest_gain(model->table, predicted_bits, actual_bits);
}

static ppl_status reveal(void *self, ppl_body *body, ppl_error *error)
{
    const struct ppl_sensors *const model = self;
    return model->table ? ppl_model_reveal(model->table, body, error) : PPL_OK;
}

static ppl_status reserve(void *self, uint32_t states, uint32_t transitions, ppl_error *error)
{
    struct ppl_sensors *const model = self;
    PPL_TRY(ppl_dynamics_reserve_all(&model->dynamics, error));
    return model->table ? ppl_model_reserve(model->table, states, transitions, error) : PPL_OK;
}

static void transfer(void *self, ppl_archive *archive)
{
    struct ppl_sensors *const model = self;
    ppl_dynamics_transfer(&model->dynamics, archive);
    if (model->table) {
        ppl_model_transfer(model->table, archive);
        if (ppl_archive_status(archive, NULL) == PPL_OK)
            ppl_model_transfer_place(model->table, archive);
        ppl_archive_real(archive, &model->table_weight, 0, 1);
        ppl_archive_real(archive, &model->table_lead, -1e4, 1e4);
        ppl_archive_u64(archive, &model->step_count);
        ppl_archive_real(archive, &model->recent_bits, 0, DBL_MAX);
    }
    for (uint32_t i = 0; i < PPL_PLAN_STEPS; i++)
        ppl_archive_index(archive, model->plan.actions + i, model->dynamics.steps.actions);
    ppl_archive_index(archive, &model->plan_steps, GAIN_PERIOD + 1);
    ppl_archive_u32(archive, &model->plan_seeks);
    ppl_random_transfer(&model->random, archive);
    if (ppl_archive_is_reading(archive) && ppl_archive_status(archive, NULL) == PPL_OK)
        look_ahead(model);
}

const ppl_model_type ppl_sensors_type = {
    .size = sizeof ppl_sensors_type,
    .name = "sensors",
    .summary = "each sensor's change, from the few others that matter",
    .create = create,
    .destroy = destroy,
    .begin = begin,
    .observe = observe,
    .predict = predict,
    .gain = gain,
    .part = part,
    .latest_gain = latest_gain,
    .reserve = reserve,
    .reveal = reveal,
    .transfer = transfer,
    .advise = advise,
};
