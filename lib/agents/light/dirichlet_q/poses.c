/* The table of poses, on a map of unknown size: finding, adding, saving and loading them. */
#include "agents/light/dirichlet_q/seeker.h"
#include "base/grow.h"
#include "base/hash.h"
#include "base/pages.h"
#include "math/alpha.h"

/* Far above anything that the settings allow, and low enough that no sum overflows. */
#define MOST_SAVED 1e100

static uint32_t hash_of(ppl_pose pose)
{
    return ppl_hash_key((uint64_t)(uint32_t)pose.x << 32 | (uint32_t)pose.y);
}

static uint32_t find_cell(const ppl_seeker *seeker, ppl_pose pose)
{
    for (ppl_probe probe = ppl_index_probe(&seeker->index, hash_of(pose)); ppl_probe_next(&probe);)
        if (seeker->cells[probe.item].x == pose.x && seeker->cells[probe.item].y == pose.y)
            return probe.item;
    return PPL_NONE;
}

static ppl_status reserve_cells(ppl_seeker *seeker, uint32_t cells, ppl_error *error)
{
    if (cells > PPL_MAX_STATES)
        return PPL_FAIL(error, PPL_E_LIMIT, "a map may have at most %d cells", PPL_MAX_STATES);
    PPL_TRY(PPL_GROW(seeker->cells, seeker->cells_capacity, cells, error));
    return ppl_index_reserve(&seeker->index, cells, error);
}

static ppl_status reserve_poses(ppl_seeker *seeker, uint32_t cells, ppl_error *error)
{
    return ppl_grow_array(&seeker->poses, PPL_SEEKER_HEADINGS * seeker->pose_size,
                          &seeker->poses_capacity, cells, error);
}

static void add_cell(ppl_seeker *seeker, ppl_pose pose)
{
    ppl_index_add(&seeker->index, hash_of(pose), seeker->cell_count);
    seeker->cells[seeker->cell_count++] = (ppl_pose){pose.x, pose.y, PPL_NORTH};
}

static void clear_poses(ppl_seeker *seeker, uint32_t cell)
{
    const uint32_t n = seeker->categories;
    for (uint32_t heading = 0; heading < PPL_SEEKER_HEADINGS; heading++) {
        ppl_seeker_pose *const pose =
            ppl_seeker_pose_at(seeker, cell * PPL_SEEKER_HEADINGS + heading);
        *pose = (ppl_seeker_pose){.error_bits = log2(n)};
        for (size_t move = 0; move < PPL_SEEKER_MOVES; move++)
            pose->q[move] = seeker->config.initial_value;
        for (uint32_t i = 0; i < n; i++)
            pose->alpha[i] = 1;
        pose->sigma = ppl_alpha_sigma(n, pose->alpha, n, seeker->config.variance_scale);
    }
}

ppl_status ppl_seeker_number(ppl_seeker *seeker, ppl_pose pose, uint32_t *number, ppl_error *error)
{
    uint32_t cell = find_cell(seeker, pose);
    if (cell == PPL_NONE) {
        cell = seeker->cell_count;
        PPL_TRY(reserve_cells(seeker, cell + 1, error));
        PPL_TRY(reserve_poses(seeker, cell + 1, error));
        add_cell(seeker, pose);
        clear_poses(seeker, cell);
    }
    *number = cell * PPL_SEEKER_HEADINGS + pose.heading;
    return PPL_OK;
}

/* A body's states may be cells or poses, so there is room for as many cells. */
ppl_status ppl_seeker_reserve(void *self, uint32_t states, uint32_t transitions, ppl_error *error)
{
    (void)transitions;
    ppl_seeker *const seeker = self;
    PPL_TRY(reserve_cells(seeker, states, error));
    PPL_TRY(reserve_poses(seeker, states, error));
    PPL_TOUCH(seeker->cells, states);
    PPL_TOUCH(seeker->poses, seeker->pose_size * PPL_SEEKER_HEADINGS * states);
    return PPL_OK;
}

static void transfer_reals(ppl_archive *archive, size_t n, double *values, double least)
{
    for (size_t i = 0; i < n; i++)
        ppl_archive_real(archive, &values[i], least, MOST_SAVED);
}

static void transfer_cell(ppl_seeker *seeker, uint32_t cell, ppl_archive *archive)
{
    ppl_pose at = cell < seeker->cell_count ? seeker->cells[cell] : (ppl_pose){0};
    ppl_archive_i32(archive, &at.x, INT32_MIN, INT32_MAX);
    ppl_archive_i32(archive, &at.y, INT32_MIN, INT32_MAX);
    if (!ppl_archive_is_reading(archive))
        return;
    if (find_cell(seeker, at) != PPL_NONE)
        ppl_archive_fail(archive, PPL_E_FORMAT, "a cell of the map is listed twice");
    else if (reserve_cells(seeker, cell + 1, NULL) != PPL_OK)
        ppl_archive_fail(archive, PPL_E_MEMORY, "out of memory");
    else
        add_cell(seeker, at);
}

/* Room is made cell by cell, so that a damaged count cannot ask for more than its bytes fill. */
static void transfer_poses(ppl_seeker *seeker, uint32_t cell, ppl_archive *archive)
{
    if (reserve_poses(seeker, cell + 1, NULL) != PPL_OK) {
        ppl_archive_fail(archive, PPL_E_MEMORY, "out of memory");
        return;
    }
    if (ppl_archive_is_reading(archive))
        clear_poses(seeker, cell);
    for (uint32_t heading = 0; heading < PPL_SEEKER_HEADINGS; heading++) {
        ppl_seeker_pose *const pose =
            ppl_seeker_pose_at(seeker, cell * PPL_SEEKER_HEADINGS + heading);
        transfer_reals(archive, PPL_SEEKER_MOVES, pose->q, 0);
        transfer_reals(archive, 1, &pose->sigma, 1);
        transfer_reals(archive, 1, &pose->error_bits, 0);
        transfer_reals(archive, seeker->categories, pose->alpha, 1);
    }
}

static void transfer_step(ppl_seeker_step *step, ppl_archive *archive)
{
    ppl_archive_bool(archive, &step->taken);
    if (!step->taken)
        return;
    transfer_reals(archive, PPL_SEEKER_MOVES, step->q_before, 0);
    transfer_reals(archive, 1, &step->sigma, 1);
    transfer_reals(archive, 1, &step->q, 0);
    transfer_reals(archive, 1, &step->parts.utility, 0);
    transfer_reals(archive, 1, &step->parts.future, 0);
    transfer_reals(archive, 1, &step->parts.epistemic, 0);
    transfer_reals(archive, 1, &step->odds, 1);
    ppl_archive_bool(archive, &step->blocked);
    ppl_archive_bool(archive, &step->at_goal);
}

void ppl_seeker_transfer(void *self, ppl_archive *archive)
{
    ppl_seeker *const seeker = self;
    ppl_random_transfer(&seeker->random, archive);
    uint32_t cells = seeker->cell_count;
    ppl_archive_count(archive, &cells, PPL_MAX_STATES);
    for (uint32_t cell = 0; cell < cells && ppl_archive_status(archive, NULL) == PPL_OK; cell++)
        transfer_cell(seeker, cell, archive);
    for (uint32_t cell = 0; cell < cells && ppl_archive_status(archive, NULL) == PPL_OK; cell++)
        transfer_poses(seeker, cell, archive);
    if (cells == 0)
        return;
    ppl_archive_index(archive, &seeker->here, cells * PPL_SEEKER_HEADINGS);
    ppl_archive_bool(archive, &seeker->blocked);
    transfer_step(&seeker->last, archive);
}
