#include "models/sensors/imagine.h"

#include <gsl/gsl_randist.h>
#include <math.h>

/* A real reading is at its goal within this part of its range. */
#define GOAL_TOLERANCE 0.02

/* Noise teaches nothing, so it has no gain. */
void ppl_imagine(const struct ppl_dynamics *dynamics, uint32_t action, double *row, double *bits)
{
    const struct ppl_steps *const steps = &dynamics->steps;
    ppl_row_act(steps, action, row);
    if (bits)
        *bits = ppl_novelty_bits(&dynamics->novelty, row);
    for (uint32_t index = 0; index < steps->outputs; index++) {
        const struct ppl_output *const output = dynamics->outputs + index;
        double *const gain = ppl_is_noise(dynamics, index) ? NULL : bits;
        double next = row[ppl_field_of(index, PPL_VALUE)];
        if (output->tree) {
            next += ppl_tree_expect(output->tree, steps, row, gain);
        } else {
            next += ppl_pool_expect(output->pools + action, row, gain);
            next -= next < steps->levels[index] ? 0 : steps->levels[index];
        }
        ppl_row_arrive(steps, index, next, row);
    }
}

void ppl_imagine_any(const struct ppl_dynamics *dynamics, uint32_t action, double *row,
                     ppl_random *random)
{
    const struct ppl_steps *const steps = &dynamics->steps;
    const gsl_rng rng = ppl_random_as_gsl(random);
    ppl_row_act(steps, action, row);
    for (uint32_t index = 0; index < steps->outputs; index++) {
        const struct ppl_output *const output = dynamics->outputs + index;
        double next = row[ppl_field_of(index, PPL_VALUE)];
        if (output->tree)
            next += ppl_tree_expect(output->tree, steps, row, NULL) +
                    gsl_ran_gaussian(&rng, ppl_tree_sd(output->tree, row));
        else
            next = fmod(next + ppl_pool_draw(output->pools + action, row, random),
                        steps->levels[index]);
        ppl_row_arrive(steps, index, next, row);
    }
}

/* As for any row of counts, it falls with the square of the tries. */
double ppl_restart_bits(const struct ppl_dynamics *dynamics)
{
    const double tries = dynamics->episodes + 1.0;
    return 2 / (tries * tries);
}

double ppl_goal_distance(const struct ppl_steps *steps, const double *goal, const double *row)
{
    double distance = 0;
    for (uint32_t sensor = 0; sensor < steps->sensors; sensor++) {
        const uint32_t column = ppl_field_of(sensor, PPL_VALUE);
        const double gap = fabs(row[column] - goal[sensor]);
        const double range = fmax(ppl_steps_range(steps, column), gap);
        if (gap > 0)
            distance = hypot(distance, (steps->levels[sensor] ? 1 : gap / range) / GOAL_TOLERANCE);
    }
    return distance;
}
