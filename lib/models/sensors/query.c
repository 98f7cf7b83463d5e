/* The questions of ppl/sensors.h. */
#include "models/sensors/query.h"

#include "base/check.h"
#include "body/checks.h"
#include "body/values.h"
#include "models/handle/handle.h"
#include "models/sensors/inside.h"
#include "models/sensors/type.h"

#include <math.h>
#include <ppl/sensors.h>
#include <stdlib.h>

/* A route is followed to its end, and most of its worth lies within this many steps. */
enum { BLIND_STEPS = 20 };
enum { FORECAST_PATHS = 1024, FOLLOWED_PATHS = 256, ROUTE_TRIES = 4000 };

static const struct ppl_sensors *sensors_of(const ppl_model *model)
{
    const ppl_model *const part = model ? ppl_model_part(model, ppl_sensors_type.name) : NULL;
    return part && part->type.advise == ppl_sensors_type.advise ? part->self : NULL;
}

static const struct ppl_dynamics *dynamics_of(const ppl_model *model)
{
    const struct ppl_sensors *const sensors = sensors_of(model);
    return sensors ? &sensors->dynamics : NULL;
}

static ppl_status check_values(const ppl_model *model, const double *values, ppl_error *error)
{
    ppl_observation seen = {.values = values, .value_count = model->info.sensor_count};
    struct ppl_readings room;
    return values ? ppl_values_take(&model->info, &seen, &room, PPL_E_ARGUMENT, error) : PPL_OK;
}

/* Fills the start of a row from values, with the present one for any that is missing. */
static ppl_status start_row(const ppl_model *model, const double *values, double *row,
                            ppl_error *error)
{
    const struct ppl_dynamics *const dynamics = dynamics_of(model);
    if (!dynamics)
        return PPL_FAIL(error, PPL_E_UNSUPPORTED, "this is not a model of sensors");
    PPL_TRY(check_values(model, values, error));
    memcpy(row, dynamics->here, sizeof dynamics->here);
    double start[PPL_MAX_SENSORS];
    for (uint32_t sensor = 0; values && sensor < dynamics->steps.sensors; sensor++)
        start[sensor] =
            isnan(values[sensor]) ? row[ppl_field_of(sensor, PPL_VALUE)] : values[sensor];
    if (values)
        ppl_row_begin(&dynamics->steps, start, row);
    return PPL_OK;
}

ppl_status ppl_sensors_expect(const ppl_model *model, const double *values, uint32_t action,
                              double *next, ppl_error *error)
{
    double row[PPL_MOST_COLUMNS];
    PPL_TRY(start_row(model, values, row, error));
    PPL_TRY(ppl_check_action(&model->info, action, error));
    ppl_imagine_closely(dynamics_of(model), action, row);
    for (uint32_t sensor = 0; sensor < model->info.sensor_count; sensor++)
        next[sensor] = row[ppl_field_of(sensor, PPL_NEXT)];
    return PPL_OK;
}

const double *ppl_sensors_foreseen(const ppl_model *model)
{
    const struct ppl_dynamics *const dynamics = dynamics_of(model);
    return dynamics ? dynamics->foreseen : NULL;
}

enum way { CLOSELY, ROUGHLY, AT_RANDOM };

/* Gives the values at the end of a path, which stays where its episode ends. */
static void walk(const struct ppl_dynamics *dynamics, const double *start, size_t count,
                 const uint32_t *actions, enum way way, ppl_random *random, double *values)
{
    double row[PPL_MOST_COLUMNS];
    memcpy(row, start, dynamics->steps.width * sizeof *row);
    for (size_t i = 0; i < count && (i == 0 || !ppl_row_ends(&dynamics->steps, row)); i++) {
        if (way == CLOSELY)
            ppl_imagine_closely(dynamics, actions[i], row);
        else if (way == ROUGHLY)
            ppl_imagine(dynamics, actions[i], row, NULL);
        else
            ppl_imagine_any(dynamics, actions[i], row, random);
        ppl_row_move_on(&dynamics->steps, row);
    }
    for (uint32_t sensor = 0; sensor < dynamics->steps.sensors; sensor++)
        values[sensor] = row[ppl_field_of(sensor, PPL_VALUE)];
}

/* Random paths follow the trees alone, so their spread is taken about the trees' own path. */
ppl_status ppl_sensors_forecast(const ppl_model *model, const double *values, size_t count,
                                const uint32_t *actions, ppl_sensor_forecast *forecasts,
                                ppl_error *error)
{
    double start[PPL_MOST_COLUMNS];
    PPL_TRY(start_row(model, values, start, error));
    for (size_t i = 0; i < count; i++)
        PPL_TRY(ppl_check_action(&model->info, actions[i], error));

    const struct ppl_dynamics *const dynamics = dynamics_of(model);
    ppl_random random = ppl_random_start(model->setup.seed, PPL_RANDOM_PLANS);
    double centre[PPL_MAX_SENSORS];
    double end[PPL_MAX_SENSORS];
    walk(dynamics, start, count, actions, CLOSELY, NULL, end);
    walk(dynamics, start, count, actions, ROUGHLY, NULL, centre);
    for (uint32_t sensor = 0; sensor < dynamics->steps.sensors; sensor++)
        forecasts[sensor] =
            (ppl_sensor_forecast){end[sensor], 0, dynamics->steps.levels[sensor] ? 0 : NAN};
    for (uint32_t path = 0; path < FORECAST_PATHS; path++) {
        walk(dynamics, start, count, actions, AT_RANDOM, &random, end);
        for (uint32_t sensor = 0; sensor < dynamics->steps.sensors; sensor++) {
            ppl_sensor_forecast *const forecast = forecasts + sensor;
            forecast->sd =
                hypot(forecast->sd, (end[sensor] - centre[sensor]) / sqrt(FORECAST_PATHS));
            forecast->probability += end[sensor] == forecast->value ? 1.0 / FORECAST_PATHS : 0;
        }
    }
    return PPL_OK;
}

/* By how much its predicted changes move when the other's value is taken from another step. */
static double real_dependence(const struct ppl_steps *steps, const struct ppl_model_tree *tree,
                              uint32_t on)
{
    double moved = 0;
    double spread = 0;
    for (uint32_t i = 0; i < steps->count; i++) {
        const double *const other = ppl_steps_row(steps, ppl_hash_key(i + 1) % steps->count);
        double row[PPL_MOST_COLUMNS];
        memcpy(row, ppl_steps_row(steps, i), steps->width * sizeof *row);
        ppl_row_mark_stops(steps, row);
        const double change = ppl_tree_expect(tree, steps, row, NULL);
        const uint32_t target = ppl_field_of(tree->output, PPL_CHANGE);
        spread += fabs(row[target] - other[target]);
        const uint32_t first = ppl_field_of(on, PPL_VALUE);
        memcpy(row + first, other + first, PPL_STOP * sizeof *row);
        moved += fabs(ppl_tree_expect(tree, steps, row, NULL) - change);
    }
    return ppl_clip(moved / spread, 0, 1);
}

double ppl_sensors_dependence(const ppl_model *model, uint32_t sensor, uint32_t on)
{
    const struct ppl_dynamics *const dynamics = dynamics_of(model);
    if (!dynamics || sensor >= dynamics->steps.sensors || on >= dynamics->steps.sensors)
        return NAN;
    const struct ppl_output *const output = dynamics->outputs + sensor;
    if (output->tree)
        return real_dependence(&dynamics->steps, output->tree, on);
    double most = 0;
    for (uint32_t action = 0; action < dynamics->steps.actions; action++)
        most = fmax(most, ppl_pool_dependence(output->pools + action, on));
    return fmin(most, 1);
}

ppl_status ppl_query_start(const ppl_model *model, const double *values, const double *goal,
                           double *row, struct ppl_precedents **precedents, ppl_error *error)
{
    PPL_TRY(start_row(model, values, row, error));
    PPL_TRY(check_values(model, goal, error));
    *precedents = ppl_precedents_new(dynamics_of(model));
    if (!*precedents)
        return PPL_OUT_OF_MEMORY(error);
    ppl_precedents_gather(*precedents, ppl_sensors_table_leads(sensors_of(model)));
    return PPL_OK;
}

static size_t roll_route(const ppl_model *model, const double *start, const ppl_quest *quest,
                         size_t capacity, uint32_t *actions)
{
    struct ppl_plan plan = {0};
    ppl_random random = ppl_random_start(model->setup.seed, PPL_RANDOM_PLANS);
    ppl_plan_improve(&plan, dynamics_of(model), start, quest, ROUTE_TRIES, BLIND_STEPS, &random);
    const size_t given = plan.length < capacity ? plan.length : capacity;
    memcpy(actions, plan.actions, given * sizeof *actions);
    return !quest->goal ? given : plan.arrives ? plan.length : 0;
}

static ppl_status find_route(const ppl_model *model, const struct ppl_precedents *precedents,
                             const double *start, const double *goal, size_t capacity,
                             uint32_t *actions, size_t *count, ppl_error *error)
{
    const struct ppl_dynamics *const dynamics = precedents->dynamics;
    const ppl_quest quest = {goal ? PPL_SEEKS_GOAL : PPL_SEEKS_REWARD, goal};
    *count = 0;
    if (goal && ppl_goal_distance(&dynamics->steps, goal, start) <= 1)
        return PPL_OK;

    size_t length = 0;
    if (ppl_sensors_are_discrete(dynamics)) {
        struct ppl_search_room *const search = ppl_search_new(dynamics->steps.sensors);
        if (!search)
            return PPL_OUT_OF_MEMORY(error);
        length = ppl_search_route(search, dynamics, goal ? precedents : NULL, start, &quest,
                                  capacity, actions);
        free(search);
    } else {
        length = roll_route(model, start, &quest, capacity, actions);
    }
    if (length == 0)
        return PPL_FAIL(error, PPL_E_UNSUPPORTED, "the model knows no route to that goal");
    if (length > capacity)
        return PPL_FAIL(error, PPL_E_LIMIT, "the route has %zu actions, and there is room for %zu",
                        length, capacity);
    *count = length;
    return PPL_OK;
}

ppl_status ppl_sensors_route(const ppl_model *model, const double *values, const double *goal,
                             size_t capacity, uint32_t *actions, size_t *count, ppl_error *error)
{
    if (capacity == 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "a route needs room for an action");
    if (!goal && dynamics_of(model) && !(model->info.traits & PPL_BODY_REWARD))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "this body reports no reward, so give a goal");
    double start[PPL_MOST_COLUMNS];
    struct ppl_precedents *precedents = NULL;
    PPL_TRY(ppl_query_start(model, values, goal, start, &precedents, error));
    const ppl_status status =
        find_route(model, precedents, start, goal, capacity, actions, count, error);
    free(precedents);
    return status;
}

ppl_status ppl_sensors_follow(const ppl_model *model, const double *values, const double *goal,
                              size_t count, const uint32_t *actions, ppl_sensor_prospect *prospect,
                              ppl_error *error)
{
    const struct ppl_dynamics *const dynamics = dynamics_of(model);
    for (size_t i = 0; dynamics && i < count; i++)
        PPL_TRY(ppl_check_action(&model->info, actions[i], error));
    double start[PPL_MOST_COLUMNS];
    struct ppl_precedents *precedents = NULL;
    PPL_TRY(ppl_query_start(model, values, goal, start, &precedents, error));

    const struct ppl_steps *const steps = &dynamics->steps;
    ppl_random random = ppl_random_start(model->setup.seed, PPL_RANDOM_PLANS);
    double arrivals = 0;
    double lengths = 0;
    double rewards = 0;
    for (uint32_t path = 0; path < FOLLOWED_PATHS; path++) {
        double row[PPL_MOST_COLUMNS];
        memcpy(row, start, sizeof row);
        bool has_arrived = goal && ppl_goal_distance(steps, goal, row) <= 1;
        size_t taken = 0;
        for (; taken < count && !has_arrived && (taken == 0 || !ppl_row_ends(steps, row));
             taken++) {
            ppl_precedents_draw(precedents, actions[taken], row, &random);
            rewards += ppl_imagined_reward(dynamics, row);
            ppl_row_move_on(steps, row);
            has_arrived = goal && ppl_goal_distance(steps, goal, row) <= 1;
        }
        arrivals += has_arrived;
        lengths += has_arrived ? (double)taken : 0;
    }
    free(precedents);
    *prospect =
        (ppl_sensor_prospect){goal ? arrivals / FOLLOWED_PATHS : NAN,
                              arrivals > 0 ? lengths / arrivals : NAN, rewards / FOLLOWED_PATHS};
    return PPL_OK;
}

uint32_t ppl_sensors_recall(const ppl_model *model, uint32_t index, double *values)
{
    const struct ppl_dynamics *const dynamics = dynamics_of(model);
    if (dynamics && values && index < dynamics->steps.count)
        ppl_row_values(&dynamics->steps, ppl_steps_row(&dynamics->steps, index), values);
    return dynamics ? dynamics->steps.count : 0;
}
