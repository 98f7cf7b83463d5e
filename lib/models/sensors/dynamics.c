/* The life of the predictors: making them, keeping their counts, and saving them. */
#include "models/sensors/dynamics.h"

#include "base/check.h"

#include <math.h>
#include <stdlib.h>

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

void ppl_dynamics_recount_novelty(struct ppl_dynamics *dynamics)
{
    ppl_novelty_recount(&dynamics->novelty, &dynamics->steps,
                        dynamics->discrete & ~dynamics->noise);
}

ppl_status ppl_dynamics_start(struct ppl_dynamics *dynamics, const ppl_model_setup *setup,
                              bool recalls, ppl_error *error)
{
    ppl_steps_start(&dynamics->steps, setup->info, recalls);
    dynamics->all = UINT64_MAX >> (64 - setup->info->sensor_count);
    dynamics->adapts = setup->adapts;
    dynamics->random = ppl_random_start(setup->seed, PPL_RANDOM_SENSORS);
    for (uint32_t index = 0; index < dynamics->steps.outputs; index++)
        PPL_TRY(start_output(dynamics, index, error));
    PPL_TRY(ppl_novelty_start(&dynamics->novelty, setup->info->actions, error));
    ppl_dynamics_recount_novelty(dynamics);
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

void ppl_dynamics_recount(struct ppl_dynamics *dynamics)
{
    for (uint32_t index = 0; index < dynamics->steps.outputs; index++) {
        struct ppl_pool *const pools = dynamics->outputs[index].pools;
        for (uint32_t action = 0; pools && action < dynamics->steps.actions; action++)
            ppl_pool_recount(pools + action, &dynamics->steps);
    }
    ppl_dynamics_recount_novelty(dynamics);
}

/* A sensor's first reading stands for all before it, whose 0 could be far out of its range. */
void ppl_dynamics_note_readings(struct ppl_dynamics *dynamics, const double *values)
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
        ppl_dynamics_recount(dynamics);
}

ppl_status ppl_dynamics_reserve(struct ppl_dynamics *dynamics, uint32_t action, ppl_error *error)
{
    for (uint32_t index = 0; index < dynamics->steps.outputs; index++)
        if (dynamics->outputs[index].pools)
            PPL_TRY(ppl_pool_reserve(dynamics->outputs[index].pools + action, error));
    return ppl_steps_reserve(&dynamics->steps, dynamics->steps.count + 1, error);
}

ppl_status ppl_dynamics_reserve_all(struct ppl_dynamics *dynamics, ppl_error *error)
{
    for (uint32_t index = 0; index < dynamics->steps.outputs; index++) {
        struct ppl_pool *const pools = dynamics->outputs[index].pools;
        for (uint32_t action = 0; pools && action < dynamics->steps.actions; action++)
            PPL_TRY(ppl_pool_reserve_all(pools + action, error));
    }
    return ppl_steps_reserve(&dynamics->steps, PPL_MOST_STEPS, error);
}

static void transfer_glitches(struct ppl_output *output, ppl_archive *archive)
{
    ppl_archive_bool(archive, &output->has_scale);
    ppl_archive_bool(archive, &output->was_glitch);
    ppl_archive_real(archive, &output->glitch, -INFINITY, INFINITY);
    ppl_archive_real(archive, &output->glitch_share, 0, 1);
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
        if (output->tree) {
            ppl_tree_transfer(output->tree, steps->width, archive);
            transfer_glitches(output, archive);
        }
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
        ppl_dynamics_recount_novelty(dynamics);
}
