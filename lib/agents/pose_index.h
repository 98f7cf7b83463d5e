/* Numbers the cells that a grid robot meets 0, 1, 2..., on a map of unknown size. */
#ifndef PPL_AGENTS_POSE_INDEX_H
#define PPL_AGENTS_POSE_INDEX_H

#include <ppl/archive.h>
#include <ppl/body.h>

#define PPL_MAX_POSE_CELLS PPL_MAX_STATES

typedef struct ppl_pose_cell {
    int32_t x, y;
} ppl_pose_cell;

/* All zeros is an empty index. Callers may read count and cells. */
typedef struct ppl_pose_index {
    ppl_pose_cell *cells; /* [count], by slot */
    size_t capacity;
    uint32_t count;
    uint32_t bucket_count; /* a power of two, at least twice count */
    uint32_t *buckets;     /* [bucket_count] slots or PPL_NONE, probed linearly */
} ppl_pose_index;

/* Frees the index's arrays and leaves it empty. */
void ppl_pose_index_release(ppl_pose_index *index);

/* After this, adding allocates nothing until there are more cells than these. */
ppl_status ppl_pose_index_reserve(ppl_pose_index *index, uint32_t cells, ppl_error *error);

/* Gives a cell's slot; a new cell gets the old count. On failure the index is as it was. */
ppl_status ppl_pose_index_add(ppl_pose_index *index, int32_t x, int32_t y, uint32_t *slot,
                              ppl_error *error);

/* Saves the index, or loads it in place of what it holds. */
void ppl_pose_index_transfer(ppl_pose_index *index, ppl_archive *archive);

/* The bucket that holds a cell, or the empty one that would. There must be buckets. */
static inline uint32_t *ppl_pose_index_bucket(const ppl_pose_index *index, int32_t x, int32_t y)
{
    /* Powers of the plastic number, which spread a patch of a plane evenly. */
    const uint32_t hash = (uint32_t)x * 0xC13FA9A9U + (uint32_t)y * 0x91E10DA5U;
    uint32_t at = (uint32_t)((uint64_t)hash * index->bucket_count >> 32);
    for (;; at = (at + 1) & (index->bucket_count - 1)) {
        const uint32_t slot = index->buckets[at];
        if (slot == PPL_NONE || (index->cells[slot].x == x && index->cells[slot].y == y))
            return &index->buckets[at];
    }
}

/* A cell's slot, or PPL_NONE if it has not been added. */
static inline uint32_t ppl_pose_index_find(const ppl_pose_index *index, int32_t x, int32_t y)
{
    return index->count ? *ppl_pose_index_bucket(index, x, y) : PPL_NONE;
}

#endif
