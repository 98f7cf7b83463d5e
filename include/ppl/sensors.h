/**
 * ppl/sensors.h - what the model of sensors has learned
 *
 * The model "sensors" predicts each sensor's change from the few others that matter. An explorer
 * takes it for any body that has sensors. These calls ask it questions, and change nothing.
 *
 *     const ppl_model *model = ppl_agent_model(agent);
 *     const double values[] = {-0.5, 0};
 *     ppl_sensor_forecast after[2];
 *     ppl_sensors_forecast(model, values, 3, (const uint32_t[]){2, 2, 0}, after, &error);
 *
 * Values hold a number for each sensor. NULL stands for where the body is now, and a NaN for that
 * sensor's present value. With any other model the calls give PPL_E_UNSUPPORTED. Where a sensor is
 * real, the probability that ppl_model_learn gives is a density, in the sensors' own units.
 */
#ifndef PPL_SENSORS_H
#define PPL_SENSORS_H

#include <ppl/knowledge.h>

/**
 * What starts the names of an explorer's trace and measure for a sensor: its reading less the one
 * expected, and for a real one the root mean square of that over the second half of the steps.
 */
#define PPL_ERROR_TRACE "error:"
#define PPL_SENSOR_ERROR "sensor_error:"

/** What a sensor will read. */
typedef struct ppl_sensor_forecast {
    double value;       /* if every step goes as is likeliest */
    double sd;          /* the root of the mean squared distance from that value */
    double probability; /* of that value; NaN for a real sensor */
} ppl_sensor_forecast;

/** Gives each sensor's likeliest reading after an action. Cost: O(sensors x steps remembered). */
PPL_API ppl_status ppl_sensors_expect(const ppl_model *model, const double *values, uint32_t action,
                                      double *next, ppl_error *error);

/**
 * Gives a forecast for each sensor after count actions, or at the end of the episode if that comes
 * first. Its spread is that of 1,024 paths, the same at every call. Cost: count times that of
 * ppl_sensors_expect, and of the paths.
 */
PPL_API ppl_status ppl_sensors_forecast(const ppl_model *model, const double *values, size_t count,
                                        const uint32_t *actions, ppl_sensor_forecast *forecasts,
                                        ppl_error *error);

/**
 * Returns how much a sensor's change depends on a sensor, from 0 to 1, or NaN if there is no such
 * model or sensor. For a real one it is the share of its changes' spread that comes from there; for
 * a discrete one, the chance that it matters under some action. Cost: O(steps remembered).
 */
PPL_API double ppl_sensors_dependence(const ppl_model *model, uint32_t sensor, uint32_t on);

/**
 * Gives the actions of a route from values to a goal, in which NaN is any reading and a real one
 * may be off by 2% of its range. Knowing none gives PPL_E_UNSUPPORTED, and one longer than capacity
 * PPL_E_LIMIT. With no goal it gives the start of the route of most reward. Cost: a bounded search,
 * O(sensors x steps remembered).
 */
PPL_API ppl_status ppl_sensors_route(const ppl_model *model, const double *values,
                                     const double *goal, size_t capacity, uint32_t *actions,
                                     size_t *count, ppl_error *error);

/** What is to be expected of taking some actions, whatever is read on the way. */
typedef struct ppl_sensor_prospect {
    double probability;    /* of passing the goal; NaN without one */
    double expected_steps; /* until then, if it does */
    double reward;         /* in all, until then or the end of the episode */
} ppl_sensor_prospect;

/**
 * Follows count actions along 256 imagined paths. Goal may be NULL.
 * Cost: O((count + steps remembered) x sensors).
 */
PPL_API ppl_status ppl_sensors_follow(const ppl_model *model, const double *values,
                                      const double *goal, size_t count, const uint32_t *actions,
                                      ppl_sensor_prospect *prospect, ppl_error *error);

/**
 * Returns how many steps the model remembers. Unless values is NULL, it also gives those from which
 * the one at index began. Cost: O(sensors).
 */
PPL_API uint32_t ppl_sensors_recall(const ppl_model *model, uint32_t index, double *values);

typedef struct ppl_sensor_table ppl_sensor_table;

/**
 * For discrete sensors: imagines each action in the first 16,384 states within depth steps of
 * values, and points known at the table of what followed, which the caller frees. A depth of
 * SIZE_MAX is for plans: it starts from the remembered steps too, and takes an unlikely change
 * only where it has been seen to come by chance. States are labelled by ppl_values_format, and the
 * first is values. All that match goal, which may be NULL, are one state with its label. Cost:
 * O(states x actions x sensors), with 16 to 1,024 draws each.
 */
PPL_API ppl_status ppl_sensors_tabulate(const ppl_model *model, const double *values,
                                        const double *goal, size_t depth, ppl_knowledge *known,
                                        ppl_sensor_table **table, ppl_error *error);

/** Frees a table. Cost: O(1). */
PPL_API void ppl_sensor_table_free(ppl_sensor_table *table);

#endif
