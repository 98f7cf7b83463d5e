/*
 * The real sensors are predicted together and the discrete ones in turn, each given those before
 * it, so the probability of a step is the product of theirs. A missing reading is replaced by its
 * prediction, and no change to or from it is learned. Nor is any step that starts from one, or from
 * a jump that may be a glitch, unless nearly all steps do.
 */
#include "models/sensors/expect.h"

#include "models/sensors/glitches.h"
#include "models/sensors/nearby.h"

#include <math.h>

/* A leaf's terms were chosen for its rows, so it understates its variance by about this much. */
#define OVERFIT 4

/* Fills the next values of the real sensors, and tells whether any met a stop. */
static bool expect_real(const struct ppl_dynamics *dynamics, double *row, double *bits)
{
    const struct ppl_steps *const steps = &dynamics->steps;
    double stops[PPL_MAX_SENSORS];
    for (uint32_t sensor = 0; sensor < steps->sensors; sensor++) {
        const struct ppl_model_tree *const tree = dynamics->outputs[sensor].tree;
        double next = row[ppl_field_of(sensor, PPL_VALUE)];
        if (tree)
            next += ppl_tree_expect(tree, steps, row, ppl_is_noise(dynamics, sensor) ? NULL : bits);
        stops[sensor] = ppl_steps_stop(steps, sensor, &next);
        ppl_row_arrive(steps, sensor, next, row);
    }
    bool meets_stop = false;
    for (uint32_t sensor = 0; sensor < steps->sensors; sensor++) {
        row[ppl_field_of(sensor, PPL_STOP)] = stops[sensor];
        meets_stop |= stops[sensor] != 0;
    }
    return meets_stop;
}

void ppl_dynamics_expect_real(const struct ppl_dynamics *dynamics, double *row, double *bits)
{
    const double before = bits ? *bits : 0;
    for (uint32_t sensor = 0; sensor < dynamics->steps.sensors; sensor++)
        row[ppl_field_of(sensor, PPL_STOP)] = 0;
    if (!expect_real(dynamics, row, bits))
        return;
    if (bits)
        *bits = before;
    expect_real(dynamics, row, bits);
}

/* The weights go with the square of the precision, since the two err alike more often than not. */
void ppl_dynamics_refine(const struct ppl_dynamics *dynamics, double *row,
                         struct ppl_refinement *refinements)
{
    const struct ppl_steps *const steps = &dynamics->steps;
    const uint64_t telling = ppl_telling(dynamics);
    struct ppl_estimate nearby[PPL_MAX_SENSORS];
    ppl_nearby_estimate(steps, telling & ~dynamics->discrete ? telling : 0, row, nearby);
    for (uint32_t sensor = 0; sensor < steps->sensors; sensor++) {
        const struct ppl_output *const output = dynamics->outputs + sensor;
        if (!output->tree)
            continue;
        const double *const field = row + ppl_field_of(sensor, PPL_VALUE);
        const double variance = ppl_tree_variance(output->tree, row, false);
        const double ratio = ppl_clip(OVERFIT * variance / nearby[sensor].variance, 0, 1e6);
        const double weight = ratio * ratio / (ratio * ratio + 1);
        double joint = field[PPL_NEXT] + weight * (nearby[sensor].change - field[PPL_CHANGE]);
        ppl_steps_stop(steps, sensor, &joint);
        const bool helps = output->joint_error < output->tree_error;
        refinements[sensor] = (struct ppl_refinement){field[PPL_NEXT], joint,
                                                      helps ? variance / fmax(ratio, 1) : variance};
        if (helps)
            ppl_row_arrive(steps, sensor, joint, row);
    }
}

static double guess(const struct ppl_dynamics *dynamics, uint32_t sensor, const double *row)
{
    const struct ppl_pool *const pools = dynamics->outputs[sensor].pools;
    if (!pools)
        return row[ppl_field_of(sensor, PPL_NEXT)];
    return fmod(row[ppl_field_of(sensor, PPL_VALUE)] +
                    ppl_pool_expect(pools + (size_t)row[PPL_ACTION], row, NULL),
                dynamics->steps.levels[sensor]);
}

static bool has_readings(const struct ppl_dynamics *dynamics, const double *row, uint32_t field,
                         const double *values)
{
    for (uint32_t sensor = 0; sensor < dynamics->steps.sensors; sensor++)
        if (!ppl_is_noise(dynamics, sensor) && row[ppl_field_of(sensor, field)] != values[sensor])
            return false;
    return true;
}

/*
 * An end after just as many steps as the longest episode is a time limit, which no reading
 * explains; unless these very readings were reached before, and no step has ever begun from them.
 */
static bool is_time_limit(const struct ppl_dynamics *dynamics, const double *values)
{
    if (dynamics->episode_steps + 1 != dynamics->longest_episode)
        return false;
    bool was_reached = false;
    for (uint32_t i = 0; i < dynamics->steps.count; i++) {
        const double *const row = ppl_steps_row(&dynamics->steps, i);
        if (has_readings(dynamics, row, PPL_VALUE, values))
            return true;
        was_reached |= has_readings(dynamics, row, PPL_NEXT, values);
    }
    return !was_reached;
}

void ppl_sensed_step_fill(const struct ppl_dynamics *dynamics, uint32_t action,
                          const ppl_observation *seen, struct ppl_sensed_step *step)
{
    double *const row = step->row;
    const struct ppl_steps *const steps = &dynamics->steps;
    memcpy(row, dynamics->here, steps->width * sizeof *row);
    ppl_row_act(steps, action, row);
    ppl_dynamics_expect_real(dynamics, row, NULL);
    ppl_dynamics_refine(dynamics, row, step->refinements);
    const bool is_sound = ppl_readings_are_sound(dynamics);
    memcpy(step->expected, row, steps->width * sizeof *row);
    ppl_glitches_screen(dynamics, seen->values, step->expected, step->taken);
    for (uint32_t sensor = 0; sensor < steps->sensors; sensor++) {
        const bool is_taken = !isnan(step->taken[sensor]);
        const bool is_known =
            !isnan(seen->values[sensor]) && is_sound && !dynamics->outputs[sensor].is_guess;
        ppl_row_arrive(steps, sensor, is_taken ? step->taken[sensor] : guess(dynamics, sensor, row),
                       row);
        row[ppl_field_of(sensor, PPL_IS_KNOWN)] = !is_known ? 0 : is_taken ? 1 : PPL_GLITCH;
    }
    ppl_row_mark_stops(steps, row);
    const bool is_timed_out = seen->episode_end && is_time_limit(dynamics, step->taken);
    ppl_row_arrive(steps, steps->sensors, seen->episode_end && !is_timed_out, row);
    row[ppl_field_of(steps->sensors, PPL_IS_KNOWN)] = is_sound && !is_timed_out;
    if (steps->outputs > steps->sensors + 1) {
        ppl_row_arrive(steps, steps->sensors + 1, seen->reward, row);
        row[ppl_field_of(steps->sensors + 1, PPL_IS_KNOWN)] = is_sound;
    }
}

double ppl_sensed_step_miss(const struct ppl_sensed_step *step, uint32_t sensor,
                            const double *values)
{
    return values[sensor] - step->expected[ppl_field_of(sensor, PPL_NEXT)];
}

double ppl_sensed_step_probability(const struct ppl_dynamics *dynamics,
                                   const struct ppl_sensed_step *step, const double *values)
{
    double log_probability = 0;
    for (uint32_t sensor = 0; sensor < dynamics->steps.sensors; sensor++) {
        const struct ppl_output *const output = dynamics->outputs + sensor;
        if (isnan(values[sensor]))
            continue;
        const double p =
            output->tree
                ? ppl_tree_density(output->tree, ppl_sensed_step_miss(step, sensor, values),
                                   step->refinements[sensor].variance)
                : ppl_pool_probability(output->pools + (size_t)step->row[PPL_ACTION], step->row);
        /* A discrete guess may have been wrong, and then any level may follow. */
        const bool is_unsure = output->is_guess && output->pools;
        log_probability += log(is_unsure ? 0.8 * p + 0.2 / dynamics->steps.levels[sensor] : p);
    }
    return exp(ppl_clip(log_probability, -690, 690));
}

double ppl_dynamics_predict(const struct ppl_dynamics *dynamics, uint32_t action,
                            const ppl_observation *seen)
{
    struct ppl_sensed_step step;
    ppl_sensed_step_fill(dynamics, action, seen, &step);
    return ppl_sensed_step_probability(dynamics, &step, seen->values);
}
