#include "models/sensors/imagine.h"

#include "models/sensors/expect.h"

#include <gsl/gsl_randist.h>
#include <math.h>

/* A real reading is at its goal within this part of its range. */
#define GOAL_TOLERANCE 0.02
/* More ends early episodes sooner, to meet the values that only a fresh start can give. */
#define RESTART_BITS 24

/* Noise teaches nothing, so it has no gain. */
void ppl_imagine_rest(const struct ppl_dynamics *dynamics, uint32_t action, double *row,
                      double *bits)
{
    const struct ppl_steps *const steps = &dynamics->steps;
    for (uint32_t index = 0; index < steps->outputs; index++) {
        const struct ppl_output *const output = dynamics->outputs + index;
        if (output->tree && index < steps->sensors)
            continue;
        double *const gain = ppl_is_noise(dynamics, index) ? NULL : bits;
        if (output->tree)
            ppl_row_arrive(steps, index, ppl_tree_expect(output->tree, steps, row, gain), row);
        else
            ppl_row_change(steps, index, ppl_pool_expect(output->pools + action, row, gain), row);
    }
}

void ppl_imagine(const struct ppl_dynamics *dynamics, uint32_t action, double *row, double *bits)
{
    const struct ppl_steps *const steps = &dynamics->steps;
    ppl_row_act(steps, action, row);
    if (bits)
        *bits = ppl_novelty_bits(&dynamics->novelty, row);
    ppl_dynamics_expect_real(dynamics, row, bits);
    ppl_imagine_rest(dynamics, action, row, bits);
}

void ppl_imagine_closely(const struct ppl_dynamics *dynamics, uint32_t action, double *row)
{
    struct ppl_refinement refinements[PPL_MAX_SENSORS];
    ppl_row_act(&dynamics->steps, action, row);
    ppl_dynamics_expect_real(dynamics, row, NULL);
    ppl_dynamics_refine(dynamics, row, refinements);
    ppl_imagine_rest(dynamics, action, row, NULL);
}

/* The sd of a real sensor's tree, less what the nearby steps take from its errors. */
static double sd_of(const struct ppl_output *output, const double *row)
{
    const double share =
        output->joint_error < output->tree_error ? output->joint_error / output->tree_error : 1;
    return share * sqrt(ppl_tree_variance(output->tree, row, true));
}

void ppl_imagine_reward(const struct ppl_dynamics *dynamics, double *row)
{
    const struct ppl_steps *const steps = &dynamics->steps;
    const uint32_t reward = steps->sensors + 1;
    if (reward < steps->outputs)
        ppl_row_arrive(steps, reward,
                       ppl_tree_expect(dynamics->outputs[reward].tree, steps, row, NULL), row);
}

void ppl_imagine_any(const struct ppl_dynamics *dynamics, uint32_t action, double *row,
                     ppl_random *random)
{
    const struct ppl_steps *const steps = &dynamics->steps;
    const gsl_rng rng = ppl_random_as_gsl(random);
    ppl_row_act(steps, action, row);
    ppl_dynamics_expect_real(dynamics, row, NULL);
    for (uint32_t index = 0; index <= steps->sensors; index++) {
        const struct ppl_output *const output = dynamics->outputs + index;
        if (!output->tree) {
            ppl_row_change(steps, index, ppl_pool_draw(output->pools + action, row, random), row);
            continue;
        }
        double next =
            row[ppl_field_of(index, PPL_NEXT)] + gsl_ran_gaussian(&rng, sd_of(output, row));
        ppl_steps_stop(steps, index, &next);
        ppl_row_arrive(steps, index, next, row);
    }
    ppl_imagine_reward(dynamics, row);
}

/* The remembered end, by the same action, whose readings were nearest to a row's; or NULL. */
static const double *nearest_end(const struct ppl_dynamics *dynamics, const double *row)
{
    const struct ppl_steps *const steps = &dynamics->steps;
    const double *nearest = NULL;
    double least = INFINITY;
    for (uint32_t i = 0; i < steps->count; i++) {
        const double *const other = ppl_steps_row(steps, i);
        if (!ppl_row_ends(steps, other) || other[PPL_ACTION] != row[PPL_ACTION])
            continue;
        const double distance =
            ppl_rows_distance(steps, ppl_telling(dynamics), PPL_NEXT, row, other);
        if (distance < least) {
            least = distance;
            nearest = other;
        }
    }
    return nearest;
}

double ppl_imagined_reward(const struct ppl_dynamics *dynamics, const double *row)
{
    const struct ppl_steps *const steps = &dynamics->steps;
    const uint32_t index = steps->sensors + 1;
    const double *const end =
        index < steps->outputs && ppl_row_ends(steps, row) ? nearest_end(dynamics, row) : NULL;
    if (!end)
        return ppl_row_reward(steps, row);
    const struct ppl_model_tree *const tree = dynamics->outputs[index].tree;
    const double miss = ppl_row_reward(steps, end) - ppl_tree_expect(tree, steps, end, NULL);
    return ppl_row_reward(steps, fabs(miss) > PPL_JUMP * tree->unit ? end : row);
}

/* As for any row of counts, it falls with the square of the tries. */
double ppl_restart_bits(const struct ppl_dynamics *dynamics)
{
    const double tries = dynamics->episodes + 1.0;
    return RESTART_BITS / (tries * tries);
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
