/* Starting an episode, learning from a step, fitting what is due, and judging which sensors are
 * noise. */
#include "models/sensors/learn.h"

#include "models/sensors/expect.h"
#include "models/sensors/glitches.h"
#include "models/sensors/imagine.h"

#include <math.h>

/* A sensor is noise if its error is this part of its spread. For pure noise the two are equal. */
#define NOISE_SHARE 0.7
/* What a step leaves of the sums of errors. */
#define KEPT 0.99

enum {
    REVIEW_PERIOD = 16,  /* steps between judgements of what is noise, and of early glitches */
    ADAPTING_STEPS = 512 /* remembered, in a world that may change */
};

/* A real draw lies twice as far from a reading, in squares, as their mean does. */
static void judge(struct ppl_dynamics *dynamics, uint32_t sensor,
                  const struct ppl_sensed_step *step)
{
    const double *const row = step->row;
    const struct ppl_steps *const steps = &dynamics->steps;
    struct ppl_output *const output = dynamics->outputs + sensor;
    const uint32_t next = ppl_field_of(sensor, PPL_NEXT);
    const double *const earlier =
        ppl_steps_row(steps, ppl_draw_below(&dynamics->random, steps->count));
    const double miss = row[next] - step->expected[next];
    const double gap = row[next] - ppl_clip(earlier[next], steps->low[next], steps->high[next]);
    output->error =
        KEPT * output->error +
        (output->tree ? 2 * miss * miss
                      : 1 - ppl_pool_probability(output->pools + (size_t)row[PPL_ACTION], row));
    output->spread = KEPT * output->spread + (output->tree ? gap * gap : gap != 0);
    if (output->tree) {
        const struct ppl_refinement *const refinement = step->refinements + sensor;
        output->tree_error = KEPT * output->tree_error + fabs(row[next] - refinement->of_tree);
        output->joint_error = KEPT * output->joint_error + fabs(row[next] - refinement->joint);
    }
}

double ppl_recent_variance(const struct ppl_output *output)
{
    return output->tree ? output->error * (1 - KEPT) / 2 : 0;
}

static void review_noise(struct ppl_dynamics *dynamics)
{
    const uint64_t before = dynamics->noise;
    dynamics->noise = 0;
    for (uint32_t sensor = 0; sensor < dynamics->steps.sensors; sensor++) {
        const struct ppl_output *const output = dynamics->outputs + sensor;
        /* A discrete one that has hardly changed yet is not noise, however unsure its pools are. */
        if (output->error > NOISE_SHARE * output->spread && output->spread > (output->tree ? 0 : 5))
            dynamics->noise |= UINT64_C(1) << sensor;
    }
    if ((before ^ dynamics->noise) & dynamics->discrete)
        ppl_dynamics_recount_novelty(dynamics);
}

static enum ppl_due learn_output(struct ppl_dynamics *dynamics, uint32_t index,
                                 struct ppl_sensed_step *step, const double *values)
{
    const struct ppl_steps *const steps = &dynamics->steps;
    struct ppl_output *const output = dynamics->outputs + index;
    if (output->tree && index < steps->sensors)
        ppl_tree_calibrate(output->tree, ppl_sensed_step_miss(step, index, values),
                           step->refinements[index].variance);
    if (!ppl_row_knows(step->row, index))
        return PPL_DUE_NOTHING;
    if (index < steps->sensors && output->tree && ppl_tree_is_leap(output->tree, step->row) &&
        !ppl_reading_is_proven(dynamics, index, values[index]))
        step->row[ppl_field_of(index, PPL_IS_KNOWN)] = PPL_LEAP;
    else if (index < steps->sensors && steps->count > 0)
        judge(dynamics, index, step);
    if (output->tree)
        return ppl_tree_learn(output->tree, steps, step->row);
    return ppl_pool_learn(output->pools + (size_t)step->row[PPL_ACTION], step->row)
               ? PPL_DUE_ALL
               : PPL_DUE_NOTHING;
}

static void fit(struct ppl_dynamics *dynamics, const enum ppl_due *due, uint32_t action)
{
    const struct ppl_steps *const steps = &dynamics->steps;
    bool are_stops_marked = false;
    for (uint32_t index = 0; index < steps->outputs; index++) {
        struct ppl_output *const output = dynamics->outputs + index;
        if (due[index] == PPL_DUE_NOTHING)
            continue;
        for (uint32_t i = 0; output->tree && !are_stops_marked && i < steps->count; i++)
            ppl_row_mark_stops(steps, ppl_steps_row(steps, i));
        are_stops_marked |= output->tree != NULL;
        if (output->pools)
            ppl_pool_fit(output->pools + action, steps, &dynamics->room->pool, &dynamics->random);
        else if (due[index] == PPL_DUE_ALL)
            ppl_tree_fit(output->tree, steps, &dynamics->room->tree);
        else
            ppl_tree_fit_leaf(output->tree, steps, ppl_steps_row(steps, steps->count - 1),
                              &dynamics->room->tree);
    }
}

static void review(struct ppl_dynamics *dynamics)
{
    if (ppl_glitches_review(dynamics)) {
        enum ppl_due due[PPL_MOST_OUTPUTS];
        for (uint32_t index = 0; index < dynamics->steps.outputs; index++)
            due[index] = dynamics->outputs[index].tree ? PPL_DUE_ALL : PPL_DUE_NOTHING;
        fit(dynamics, due, PPL_NONE);
    }
    review_noise(dynamics);
}

/* The mask of the sensors whose reading was far from what was expected. */
static uint64_t find_jumps(const struct ppl_dynamics *dynamics, const struct ppl_sensed_step *step,
                           const double *values)
{
    uint64_t jumps = 0;
    for (uint32_t sensor = 0; sensor < dynamics->steps.sensors; sensor++) {
        const struct ppl_model_tree *const tree = dynamics->outputs[sensor].tree;
        if (tree && tree->leaf_count > 0 &&
            fabs(ppl_sensed_step_miss(step, sensor, values)) > PPL_JUMP * tree->unit)
            jumps |= UINT64_C(1) << sensor;
    }
    return jumps;
}

static void note_foreseen(struct ppl_dynamics *dynamics, uint32_t action, const double *expected)
{
    double row[PPL_MOST_COLUMNS];
    memcpy(row, expected, dynamics->steps.width * sizeof *row);
    ppl_imagine_rest(dynamics, action, row, NULL);
    for (uint32_t sensor = 0; sensor < dynamics->steps.sensors; sensor++)
        dynamics->foreseen[sensor] = row[ppl_field_of(sensor, PPL_NEXT)];
}

void ppl_dynamics_begin(struct ppl_dynamics *dynamics, const double *values)
{
    double taken[PPL_MAX_SENSORS];
    double start[PPL_MAX_SENSORS];
    ppl_glitches_screen(dynamics, values, NULL, taken);
    for (uint32_t sensor = 0; sensor < dynamics->steps.sensors; sensor++)
        start[sensor] =
            isnan(taken[sensor]) ? dynamics->here[ppl_field_of(sensor, PPL_VALUE)] : taken[sensor];
    ppl_row_begin(&dynamics->steps, start, dynamics->here);
    ppl_glitches_note(dynamics, values, taken);
    ppl_dynamics_note_readings(dynamics, taken);
    dynamics->episodes += dynamics->episodes < UINT32_MAX;
    if (dynamics->episode_steps > dynamics->longest_episode)
        dynamics->longest_episode = dynamics->episode_steps;
    dynamics->episode_steps = 0;
}

double ppl_dynamics_learn(struct ppl_dynamics *dynamics, uint32_t action,
                          const ppl_observation *seen)
{
    struct ppl_steps *const steps = &dynamics->steps;
    struct ppl_sensed_step step;
    double *const row = step.row;
    ppl_sensed_step_fill(dynamics, action, seen, &step);
    note_foreseen(dynamics, action, step.expected);
    const double probability = ppl_sensed_step_probability(dynamics, &step, seen->values);
    if (steps->count >= (dynamics->adapts ? ADAPTING_STEPS : PPL_MOST_STEPS)) {
        ppl_steps_thin(steps, dynamics->adapts ? 0 : ppl_telling(dynamics));
        ppl_dynamics_recount(dynamics);
    }

    /* Nothing vouches for an episode's first readings, so a jump from them may be their glitch. */
    const uint64_t jumps = find_jumps(dynamics, &step, step.taken);
    if (dynamics->episode_steps == 0 && jumps & ~dynamics->noise)
        for (uint32_t index = 0; index < steps->outputs; index++)
            row[ppl_field_of(index, PPL_IS_KNOWN)] = 0;

    enum ppl_due due[PPL_MOST_OUTPUTS] = {PPL_DUE_NOTHING};
    for (uint32_t index = 0; index < steps->outputs; index++)
        due[index] = learn_output(dynamics, index, &step, seen->values);
    ppl_novelty_learn(&dynamics->novelty, row);
    ppl_steps_add(steps, row);
    fit(dynamics, due, action);
    ppl_row_move_on(steps, row);
    memcpy(dynamics->here, row, steps->width * sizeof *row);
    if (steps->count % REVIEW_PERIOD == 0)
        review(dynamics);
    ppl_glitches_note(dynamics, seen->values, step.taken);
    ppl_dynamics_note_readings(dynamics, step.taken);
    dynamics->doubtful |= jumps;
    dynamics->doubt =
        KEPT * dynamics->doubt + (dynamics->doubtful & ~dynamics->noise ? 1 - KEPT : 0);
    dynamics->episode_steps += dynamics->episode_steps < UINT32_MAX - 1;
    return probability;
}
