/*
 * The outputs are predicted in turn, so the probability of a step is the product of theirs. A
 * missing reading is replaced by its prediction, and no change to or from it is learned. Nor is any
 * step that starts from one, or from a jump that may be a glitch, unless nearly all steps do.
 */
#include "models/sensors/dynamics.h"

#include "base/check.h"
#include "models/sensors/nearby.h"

#include <math.h>
#include <stdlib.h>

/* A sensor is noise if its error is this part of its spread. For pure noise the two are equal. */
#define NOISE_SHARE 0.7
/* A leaf's terms were chosen for its rows, so it understates its variance by about this much. */
#define OVERFIT 4
/* What a step leaves of the sums of errors. */
#define KEPT 0.99

/* An error of this many usual changes is a jump. Doubtful steps are used past this share. */
#define JUMP 4
#define MOST_DOUBT 0.7

enum {
    NOISE_REVIEW = 16,   /* steps between judgements of what is noise */
    ADAPTING_STEPS = 512 /* remembered, in a world that may change */
};

static ppl_status start_output(struct ppl_dynamics *dynamics, uint32_t index, ppl_error *error)
{
    const struct ppl_steps *const steps = &dynamics->steps;
    struct ppl_output *const output = dynamics->outputs + index;
    if (steps->levels[index] == 0)
        output->tree = calloc(1, sizeof *output->tree);
    else
        output->pools = calloc(steps->actions, sizeof *output->pools);
    if (output->tree)
        ppl_tree_start(output->tree, index);
    for (uint32_t action = 0; output->pools && action < steps->actions; action++)
        ppl_pool_start(output->pools + action, steps, index, action);
    if (output->pools && index < steps->sensors)
        dynamics->discrete |= UINT64_C(1) << index;
    return output->tree || output->pools ? PPL_OK : PPL_OUT_OF_MEMORY(error);
}

static void recount_novelty(struct ppl_dynamics *dynamics)
{
    ppl_novelty_recount(&dynamics->novelty, &dynamics->steps,
                        dynamics->discrete & ~dynamics->noise);
}

ppl_status ppl_dynamics_start(struct ppl_dynamics *dynamics, const ppl_model_setup *setup,
                              bool recalls, ppl_error *error)
{
    ppl_steps_start(&dynamics->steps, setup->info, recalls);
    dynamics->adapts = setup->adapts;
    dynamics->random = ppl_random_start(setup->seed, PPL_RANDOM_SENSORS);
    for (uint32_t index = 0; index < dynamics->steps.outputs; index++)
        PPL_TRY(start_output(dynamics, index, error));
    PPL_TRY(ppl_novelty_start(&dynamics->novelty, setup->info->actions, error));
    recount_novelty(dynamics);
    dynamics->room = malloc(sizeof *dynamics->room);
    return dynamics->room ? PPL_OK : PPL_OUT_OF_MEMORY(error);
}

void ppl_dynamics_release(struct ppl_dynamics *dynamics)
{
    for (uint32_t index = 0; index < dynamics->steps.outputs; index++) {
        struct ppl_output *const output = dynamics->outputs + index;
        for (uint32_t action = 0; output->pools && action < dynamics->steps.actions; action++)
            ppl_pool_release(output->pools + action);
        free(output->pools);
        free(output->tree);
    }
    ppl_novelty_release(&dynamics->novelty);
    free(dynamics->steps.rows);
    free(dynamics->room);
}

/* Follows any change to the steps but adding one. */
static void recount(struct ppl_dynamics *dynamics)
{
    for (uint32_t index = 0; index < dynamics->steps.outputs; index++) {
        struct ppl_pool *const pools = dynamics->outputs[index].pools;
        for (uint32_t action = 0; pools && action < dynamics->steps.actions; action++)
            ppl_pool_recount(pools + action, &dynamics->steps);
    }
    recount_novelty(dynamics);
}

/* A sensor's first reading stands for all before it, whose 0 could be far out of its range. */
static void note_readings(struct ppl_dynamics *dynamics, const double *values)
{
    bool has_changed = false;
    dynamics->doubtful = 0;
    for (uint32_t sensor = 0; sensor < dynamics->steps.sensors; sensor++) {
        struct ppl_output *const output = dynamics->outputs + sensor;
        output->is_guess = isnan(values[sensor]);
        dynamics->doubtful |= (uint64_t)output->is_guess << sensor;
        if (output->has_read || output->is_guess)
            continue;
        output->has_read = has_changed = true;
        ppl_steps_backfill(&dynamics->steps, sensor,
                           dynamics->here[ppl_field_of(sensor, PPL_VALUE)]);
    }
    if (has_changed)
        recount(dynamics);
}

void ppl_dynamics_begin(struct ppl_dynamics *dynamics, const double *values)
{
    double start[PPL_MAX_SENSORS];
    for (uint32_t sensor = 0; sensor < dynamics->steps.sensors; sensor++)
        start[sensor] = isnan(values[sensor]) ? dynamics->here[ppl_field_of(sensor, PPL_VALUE)]
                                              : values[sensor];
    ppl_row_begin(&dynamics->steps, start, dynamics->here);
    note_readings(dynamics, values);
    dynamics->episodes += dynamics->episodes < UINT32_MAX;
    if (dynamics->episode_steps > dynamics->longest_episode)
        dynamics->longest_episode = dynamics->episode_steps;
    dynamics->episode_steps = 0;
}

ppl_status ppl_dynamics_reserve(struct ppl_dynamics *dynamics, uint32_t action, ppl_error *error)
{
    for (uint32_t index = 0; index < dynamics->steps.outputs; index++)
        if (dynamics->outputs[index].pools)
            PPL_TRY(ppl_pool_reserve(dynamics->outputs[index].pools + action, error));
    return ppl_steps_reserve(&dynamics->steps, dynamics->steps.count + 1, error);
}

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

/* A step as the real sensors were expected to take it, and as it was. */
struct step {
    double expected[PPL_MOST_COLUMNS], row[PPL_MOST_COLUMNS];
    struct ppl_refinement refinements[PPL_MAX_SENSORS];
};

static double guess(const struct ppl_dynamics *dynamics, uint32_t sensor, const double *row)
{
    const struct ppl_pool *const pools = dynamics->outputs[sensor].pools;
    if (!pools)
        return row[ppl_field_of(sensor, PPL_NEXT)];
    return fmod(row[ppl_field_of(sensor, PPL_VALUE)] +
                    ppl_pool_expect(pools + (size_t)row[PPL_ACTION], row, NULL),
                dynamics->steps.levels[sensor]);
}

/* An end that comes no sooner than any before it may be a time limit, which no reading explains. */
static void fill_step(const struct ppl_dynamics *dynamics, uint32_t action,
                      const ppl_observation *seen, struct step *step)
{
    double *const row = step->row;
    const struct ppl_steps *const steps = &dynamics->steps;
    memcpy(row, dynamics->here, steps->width * sizeof *row);
    ppl_row_act(steps, action, row);
    ppl_dynamics_expect_real(dynamics, row, NULL);
    ppl_dynamics_refine(dynamics, row, step->refinements);
    const bool is_sound = !(dynamics->doubtful & ~dynamics->noise) || dynamics->doubt > MOST_DOUBT;
    memcpy(step->expected, row, steps->width * sizeof *row);
    for (uint32_t sensor = 0; sensor < steps->sensors; sensor++) {
        const bool is_read = !isnan(seen->values[sensor]);
        ppl_row_arrive(steps, sensor, is_read ? seen->values[sensor] : guess(dynamics, sensor, row),
                       row);
        row[ppl_field_of(sensor, PPL_IS_KNOWN)] =
            is_read && is_sound && !dynamics->outputs[sensor].is_guess;
    }
    ppl_row_mark_stops(steps, row);
    const uint32_t length = dynamics->episode_steps + 1;
    ppl_row_arrive(steps, steps->sensors, seen->episode_end && length != dynamics->longest_episode,
                   row);
    row[ppl_field_of(steps->sensors, PPL_IS_KNOWN)] =
        is_sound && (!seen->episode_end || length < dynamics->longest_episode);
    if (steps->outputs > steps->sensors + 1) {
        ppl_row_arrive(steps, steps->sensors + 1, seen->reward, row);
        row[ppl_field_of(steps->sensors + 1, PPL_IS_KNOWN)] = is_sound;
    }
}

static double miss_of(const struct step *step, uint32_t sensor, const double *values)
{
    return values[sensor] - step->expected[ppl_field_of(sensor, PPL_NEXT)];
}

static double probability_of(const struct ppl_dynamics *dynamics, const struct step *step,
                             const double *values)
{
    double log_probability = 0;
    for (uint32_t sensor = 0; sensor < dynamics->steps.sensors; sensor++) {
        const struct ppl_output *const output = dynamics->outputs + sensor;
        if (isnan(values[sensor]))
            continue;
        const double p =
            output->tree
                ? ppl_tree_density(output->tree, miss_of(step, sensor, values),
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
    struct step step;
    fill_step(dynamics, action, seen, &step);
    return probability_of(dynamics, &step, seen->values);
}

/* A real draw lies twice as far from a reading, in squares, as their mean does. */
static void judge(struct ppl_dynamics *dynamics, uint32_t sensor, const struct step *step)
{
    const double *const row = step->row;
    const struct ppl_steps *const steps = &dynamics->steps;
    struct ppl_output *const output = dynamics->outputs + sensor;
    const uint32_t next = ppl_field_of(sensor, PPL_NEXT);
    const double *const earlier =
        ppl_steps_row(steps, ppl_draw_below(&dynamics->random, steps->count));
    const double miss = row[next] - step->expected[next];
    const double gap = row[next] - earlier[next];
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
        recount_novelty(dynamics);
}

static enum ppl_due learn_output(struct ppl_dynamics *dynamics, uint32_t index,
                                 const struct step *step, const double *values)
{
    const struct ppl_steps *const steps = &dynamics->steps;
    struct ppl_output *const output = dynamics->outputs + index;
    if (output->tree && index < steps->sensors)
        ppl_tree_calibrate(output->tree, miss_of(step, index, values),
                           step->refinements[index].variance);
    if (step->row[ppl_field_of(index, PPL_IS_KNOWN)] == 0)
        return PPL_DUE_NOTHING;
    if (index < steps->sensors && steps->count > 0)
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

static void note_jumps(struct ppl_dynamics *dynamics, const struct step *step, const double *values)
{
    for (uint32_t sensor = 0; sensor < dynamics->steps.sensors; sensor++) {
        const struct ppl_model_tree *const tree = dynamics->outputs[sensor].tree;
        if (tree && tree->leaf_count > 0 && fabs(miss_of(step, sensor, values)) > JUMP * tree->unit)
            dynamics->doubtful |= UINT64_C(1) << sensor;
    }
    dynamics->doubt =
        KEPT * dynamics->doubt + (dynamics->doubtful & ~dynamics->noise ? 1 - KEPT : 0);
}

double ppl_dynamics_learn(struct ppl_dynamics *dynamics, uint32_t action,
                          const ppl_observation *seen)
{
    struct ppl_steps *const steps = &dynamics->steps;
    struct step step;
    double *const row = step.row;
    fill_step(dynamics, action, seen, &step);
    const double probability = probability_of(dynamics, &step, seen->values);
    if (steps->count >= (dynamics->adapts ? ADAPTING_STEPS : PPL_MOST_STEPS)) {
        ppl_steps_thin(steps, dynamics->adapts ? 0 : ppl_telling(dynamics));
        recount(dynamics);
    }

    enum ppl_due due[PPL_MOST_OUTPUTS];
    for (uint32_t index = 0; index < steps->outputs; index++)
        due[index] = learn_output(dynamics, index, &step, seen->values);
    ppl_novelty_learn(&dynamics->novelty, row);
    ppl_steps_add(steps, row);
    fit(dynamics, due, action);
    if (steps->count % NOISE_REVIEW == 0)
        review_noise(dynamics);
    ppl_row_move_on(steps, row);
    memcpy(dynamics->here, row, steps->width * sizeof *row);
    note_readings(dynamics, seen->values);
    note_jumps(dynamics, &step, seen->values);
    dynamics->episode_steps += dynamics->episode_steps < UINT32_MAX - 1;
    return probability;
}

void ppl_dynamics_transfer(struct ppl_dynamics *dynamics, ppl_archive *archive)
{
    struct ppl_steps *const steps = &dynamics->steps;
    ppl_archive_match(archive, "the number of sensors", steps->sensors);
    ppl_steps_transfer(steps, archive);
    ppl_row_transfer(steps, dynamics->here, archive);
    for (uint32_t index = 0; index < steps->outputs; index++) {
        struct ppl_output *const output = dynamics->outputs + index;
        ppl_archive_bool(archive, &output->has_read);
        ppl_archive_bool(archive, &output->is_guess);
        ppl_archive_real(archive, &output->error, -1, INFINITY);
        ppl_archive_real(archive, &output->spread, 0, INFINITY);
        ppl_archive_real(archive, &output->tree_error, 0, INFINITY);
        ppl_archive_real(archive, &output->joint_error, 0, INFINITY);
        if (output->tree)
            ppl_tree_transfer(output->tree, steps->width, archive);
        for (uint32_t action = 0; output->pools && action < steps->actions; action++)
            ppl_pool_transfer(output->pools + action, steps, archive);
    }
    ppl_archive_u64(archive, &dynamics->noise);
    ppl_archive_u64(archive, &dynamics->doubtful);
    ppl_archive_real(archive, &dynamics->doubt, 0, 2);
    ppl_archive_u32(archive, &dynamics->episodes);
    ppl_archive_u32(archive, &dynamics->episode_steps);
    ppl_archive_u32(archive, &dynamics->longest_episode);
    ppl_random_transfer(&dynamics->random, archive);
    if (ppl_archive_is_reading(archive))
        recount_novelty(dynamics);
}
