#include "agents/pose_index.h"

#include "base/grow.h"

void ppl_pose_index_release(ppl_pose_index *index)
{
    free(index->cells);
    free(index->buckets);
    memset(index, 0, sizeof *index);
}

ppl_status ppl_pose_index_reserve(ppl_pose_index *index, uint32_t cells, ppl_error *error)
{
    if (cells > PPL_MAX_POSE_CELLS)
        return PPL_FAIL(error, PPL_E_LIMIT, "a map may have at most %d cells", PPL_MAX_POSE_CELLS);
    PPL_TRY(PPL_GROW(index->cells, index->capacity, cells, error));
    if (2 * cells <= index->bucket_count)
        return PPL_OK;

    uint32_t bucket_count = 64;
    while (bucket_count < 2 * cells)
        bucket_count *= 2;
    uint32_t *const buckets = malloc(bucket_count * sizeof *buckets);
    if (!buckets)
        return PPL_OUT_OF_MEMORY(error);
    memset(buckets, 0xFF, bucket_count * sizeof *buckets);
    free(index->buckets);
    index->buckets = buckets;
    index->bucket_count = bucket_count;
    for (uint32_t slot = 0; slot < index->count; slot++)
        *ppl_pose_index_bucket(index, index->cells[slot].x, index->cells[slot].y) = slot;
    return PPL_OK;
}

ppl_status ppl_pose_index_add(ppl_pose_index *index, int32_t x, int32_t y, uint32_t *slot,
                              ppl_error *error)
{
    uint32_t found = ppl_pose_index_find(index, x, y);
    if (found == PPL_NONE) {
        PPL_TRY(ppl_pose_index_reserve(index, index->count + 1, error));
        found = index->count++;
        index->cells[found] = (ppl_pose_cell){x, y};
        *ppl_pose_index_bucket(index, x, y) = found;
    }
    *slot = found;
    return PPL_OK;
}

static void load_cell(ppl_pose_index *index, ppl_pose_cell cell, ppl_archive *archive)
{
    const uint32_t expected = index->count;
    uint32_t slot = 0;
    ppl_error error;
    const ppl_status status = ppl_pose_index_add(index, cell.x, cell.y, &slot, &error);
    if (status != PPL_OK)
        ppl_archive_fail(archive, status, error.message);
    else if (slot != expected)
        ppl_archive_fail(archive, PPL_E_FORMAT, "a cell of the map is listed twice");
}

void ppl_pose_index_transfer(ppl_pose_index *index, ppl_archive *archive)
{
    const bool reading = ppl_archive_is_reading(archive);
    if (reading)
        ppl_pose_index_release(index);
    uint32_t count = index->count;
    ppl_archive_count(archive, &count, PPL_MAX_POSE_CELLS);
    for (uint32_t slot = 0; slot < count && ppl_archive_status(archive, NULL) == PPL_OK; slot++) {
        ppl_pose_cell cell = reading ? (ppl_pose_cell){0} : index->cells[slot];
        ppl_archive_i32(archive, &cell.x, INT32_MIN, INT32_MAX);
        ppl_archive_i32(archive, &cell.y, INT32_MIN, INT32_MAX);
        if (reading)
            load_cell(index, cell, archive);
    }
}
