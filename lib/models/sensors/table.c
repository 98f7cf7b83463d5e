/*
 * A model of discrete sensors as a table of states, met or not. Each action is imagined many times
 * in each state that can be reached, and a model of counts learns those steps, as in Dyna
 * (Sutton 1990). Whatever plans on counts then plans on all that the sensors have in common.
 */
#include "base/check.h"
#include "base/grow.h"
#include "models/handle/handle.h"
#include "models/mean.h"
#include "models/sensors/query.h"

#include <ppl/sensors.h>
#include <stdlib.h>

/* The nearest states get the most draws, so that a table of any size takes about a second. */
enum { MOST_STATES = 16384, MOST_DRAWS = 1024, FEWEST_DRAWS = 16, DRAWS_IN_ALL = 1 << 17 };

/* An action that ends the episode, or fails to, in a smaller share of draws does so by doubt. */
#define LEAST_SHARE 0.1

struct ppl_sensor_table {
    ppl_model *counts;
    ppl_mean *rewards; /* [states][actions] */
    bool *is_end;      /* [states] */
    int64_t *endings; /* [states] arrivals from elsewhere that ended the episode, less the others */
    size_t reward_capacity, end_capacity, ending_capacity;
    uint32_t states;
};

struct dreamer {
    ppl_sensor_table *table;
    const ppl_body_info *info;
    const struct ppl_steps *steps;
    struct ppl_precedents *precedents;
    const double *goal;
    bool has_doubts; /* a plan would take them for outcomes seen, and try until one came true */
    ppl_random random;
    double values[PPL_MAX_SENSORS]; /* the latest that were named */
    char label[PPL_MAX_SENSORS * PPL_VALUE_TEXT + 1];
};

/* Most draws repeat the one before, whose name is kept. */
static ppl_observation name(struct dreamer *dreamer, const double *row)
{
    const struct ppl_steps *const steps = dreamer->steps;
    const size_t size = steps->sensors * sizeof *dreamer->values;
    double values[PPL_MAX_SENSORS];
    ppl_row_values(steps, row, values);
    if (!dreamer->label[0] || memcmp(values, dreamer->values, size) != 0) {
        const bool is_goal = dreamer->goal && ppl_goal_distance(steps, dreamer->goal, row) <= 1;
        ppl_values_format(steps->sensors, is_goal ? dreamer->goal : values, dreamer->label);
        memcpy(dreamer->values, values, size);
    }
    return (ppl_observation){.label = dreamer->label};
}

static ppl_status make_room(ppl_sensor_table *table, uint32_t actions, ppl_error *error)
{
    const size_t states = ppl_model_states_seen(table->counts);
    PPL_TRY(PPL_GROW(table->rewards, table->reward_capacity, states * actions, error));
    PPL_TRY(PPL_GROW(table->is_end, table->end_capacity, states, error));
    PPL_TRY(PPL_GROW(table->endings, table->ending_capacity, states, error));
    for (; table->states < states; table->states++) {
        memset(table->rewards + (size_t)table->states * actions, 0, actions * sizeof(ppl_mean));
        table->is_end[table->states] = false;
        table->endings[table->states] = 0;
    }
    return PPL_OK;
}

static ppl_status enter(struct dreamer *dreamer, const double *row, ppl_error *error)
{
    const ppl_observation seen = name(dreamer, row);
    PPL_TRY(ppl_model_begin(dreamer->table->counts, &seen, error));
    return make_room(dreamer->table, dreamer->info->actions, error);
}

/* A state that was only imagined may lie far out, where a tree promises more than was ever paid. */
static double reward_of(const struct ppl_steps *steps, const double *row)
{
    const uint32_t column = ppl_field_of(steps->sensors + 1, PPL_NEXT);
    return ppl_clip(ppl_row_reward(steps, row), steps->low[column], steps->high[column]);
}

static ppl_status draw(struct dreamer *dreamer, uint32_t state, const double *start,
                       uint32_t action, ppl_error *error)
{
    ppl_sensor_table *const table = dreamer->table;
    const struct ppl_steps *const steps = dreamer->steps;
    double row[PPL_MOST_COLUMNS];
    memcpy(row, start, steps->width * sizeof *row);
    if (dreamer->has_doubts)
        ppl_precedents_draw(dreamer->precedents, action, row, &dreamer->random);
    else if (!ppl_precedents_plan(dreamer->precedents, action, row, &dreamer->random))
        return PPL_OK;
    ppl_row_move_on(steps, row);
    PPL_TRY(enter(dreamer, row, error));
    const uint32_t next = ppl_labels_find(ppl_model_labels(table->counts), dreamer->label);
    PPL_TRY(ppl_model_observe(table->counts, state, action, next, NULL, error));

    ppl_mean *const reward = table->rewards + (size_t)state * steps->actions + action;
    reward->value += (reward_of(steps, row) - reward->value) / (double)++reward->count;
    const bool ends = ppl_row_ends(steps, row);
    table->endings[next] += next == state ? 0 : ends ? 1 : -1;
    table->is_end[next] = table->endings[next] > 0;
    if (!table->is_end[next])
        ppl_mean_count_try(reward, ends);
    return PPL_OK;
}

static ppl_status expand(struct dreamer *dreamer, uint32_t state, ppl_error *error)
{
    const struct ppl_steps *const steps = dreamer->steps;
    double values[PPL_MAX_SENSORS];
    double start[PPL_MOST_COLUMNS];
    const char *const label = ppl_labels_text(ppl_model_labels(dreamer->table->counts), state);
    PPL_TRY(ppl_values_parse(dreamer->info, label, values, error));
    if (dreamer->goal && memcmp(values, dreamer->goal, steps->sensors * sizeof *values) == 0)
        return PPL_OK;
    ppl_row_begin(steps, values, start);
    const double draws =
        ppl_clip((double)DRAWS_IN_ALL / steps->actions / (state + 1), FEWEST_DRAWS, MOST_DRAWS);
    for (uint32_t action = 0; action < steps->actions; action++) {
        for (uint32_t i = 0; i < (uint32_t)draws; i++)
            PPL_TRY(draw(dreamer, state, start, action, error));
        ppl_mean *const mean = dreamer->table->rewards + (size_t)state * steps->actions + action;
        const double ends = ppl_mean_ends(mean);
        mean->endings = ends < LEAST_SHARE       ? 0
                        : ends > 1 - LEAST_SHARE ? mean->live
                                                 : mean->endings;
    }
    return PPL_OK;
}

/* States are numbered as they are met, so going through them in order is a breadth-first search. */
static ppl_status fill(struct dreamer *dreamer, const double *start, size_t depth, ppl_error *error)
{
    const ppl_sensor_table *const table = dreamer->table;
    const struct ppl_steps *const steps = dreamer->steps;
    PPL_TRY(enter(dreamer, start, error));
    for (uint32_t i = 0; depth == SIZE_MAX && i < steps->count; i++) {
        PPL_TRY(enter(dreamer, ppl_steps_row(steps, i), error));
        /* A step began here, so it is no end, whatever is imagined. */
        table->endings[ppl_labels_find(ppl_model_labels(table->counts), dreamer->label)] =
            INT32_MIN;
    }
    for (uint32_t state = 0; depth > 0 && state < table->states && state < MOST_STATES; depth--)
        for (const uint32_t end = table->states; state < end && state < MOST_STATES; state++)
            if (!table->is_end[state])
                PPL_TRY(expand(dreamer, state, error));
    return PPL_OK;
}

/* Leaves the table for the caller to free, even on failure. */
static ppl_status dream(struct dreamer *dreamer, const double *start, size_t depth,
                        ppl_error *error)
{
    for (uint32_t sensor = 0; sensor < dreamer->info->sensor_count; sensor++)
        if (dreamer->info->sensors[sensor].levels == 0)
            return PPL_FAIL(error, PPL_E_UNSUPPORTED,
                            "the sensor \"%s\" is real-valued, so no table holds its states",
                            dreamer->info->sensors[sensor].name);
    dreamer->table = calloc(1, sizeof *dreamer->table);
    if (!dreamer->table)
        return PPL_OUT_OF_MEMORY(error);
    /* The draws hold any doubts that are wanted, so the prior adds next to none. */
    PPL_TRY(ppl_model_new(0, dreamer->info->actions, "crp:1e-9", &dreamer->table->counts, error));
    return fill(dreamer, start, depth, error);
}

ppl_status ppl_sensors_tabulate(const ppl_model *model, const double *values, const double *goal,
                                size_t depth, ppl_knowledge *known, ppl_sensor_table **table,
                                ppl_error *error)
{
    double start[PPL_MOST_COLUMNS];
    struct dreamer dreamer = {.goal = goal, .has_doubts = depth != SIZE_MAX};
    PPL_TRY(ppl_query_start(model, values, goal, start, &dreamer.precedents, error));
    dreamer.info = &model->info;
    dreamer.steps = &dreamer.precedents->dynamics->steps;
    dreamer.random = ppl_random_start(model->setup.seed, PPL_RANDOM_PLANS);
    const ppl_status status = dream(&dreamer, start, depth, error);
    ppl_sensor_table *const made = dreamer.table;
    free(dreamer.precedents);
    if (status != PPL_OK) {
        ppl_sensor_table_free(made);
        return status;
    }
    *known =
        (ppl_knowledge){.size = known->size,
                        .model = made->counts,
                        .names = known->names,
                        .is_end = made->is_end,
                        .rewards = dreamer.info->traits & PPL_BODY_REWARD ? made->rewards : NULL};
    *table = made;
    return PPL_OK;
}

void ppl_sensor_table_free(ppl_sensor_table *table)
{
    if (!table)
        return;
    ppl_model_free(table->counts);
    free(table->rewards);
    free(table->is_end);
    free(table->endings);
    free(table);
}
