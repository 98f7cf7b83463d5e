/*
 * The counts of a transition model, laid out for planners to read inline.
 *
 * States have slots, numbered from 0 in the order met. The rows of a state lie side by side, and
 * each is one cache line that holds up to four outcomes. A row with more is wide: all of its
 * outcomes lie in a block of edges instead. ppl/view.h has their layout. A wide row's own fields
 * are the pseudo-count (offset) on which its weights and sum_u, the sum of u(count + offset), were
 * built; the size of its block less one (mask); and the steps since sum_u was built afresh. An
 * edge's former is its count before the row was last softened.
 *
 * The floats are a cache for planning, written when a row is learned from or refreshed. They
 * are good to about 1% but for what other rows have taught since, which reaches them after a
 * while. What the model itself predicts never lags.
 */
#ifndef PPL_MODEL_ROWS_H
#define PPL_MODEL_ROWS_H

#include "base/index.h"

#include <ppl/view.h>

enum { PPL_CACHE_LINE = 64 };

struct ppl_rows {
    struct ppl_row *row;    /* [slots][actions]; moves when a state is met */
    struct ppl_edge *edges; /* [edge_count] */
    ppl_bucket *buckets;    /* [2 edge_count] an index of each block of edges */
    uint32_t slots;
    uint32_t actions;
    uint32_t here; /* the slot that the body is in, for a model that follows one */
    void *memory;  /* holds row, which is aligned within it */
    size_t slot_capacity;
    size_t edge_count;
    size_t edge_capacity;
    size_t bucket_capacity;
    uint64_t transitions;
};

/* The rows of a state, one for each action. */
static inline struct ppl_row *ppl_rows_of(const struct ppl_rows *rows, uint32_t slot)
{
    return rows->row + (size_t)slot * rows->actions;
}

/* The slot of the outcome at a position below row->seen. Positions never change. */
static inline uint32_t ppl_row_slot(const struct ppl_rows *rows, const struct ppl_row *row,
                                    uint32_t position)
{
    return ppl_row_is_wide(row) ? rows->edges[row->wide.first + position].slot
                                : row->narrow.slot[position];
}

static inline uint32_t ppl_row_count(const struct ppl_rows *rows, const struct ppl_row *row,
                                     uint32_t position)
{
    return ppl_row_is_wide(row) ? rows->edges[row->wide.first + position].count
                                : row->narrow.count[position];
}

static inline float ppl_row_probability(const struct ppl_rows *rows, const struct ppl_row *row,
                                        uint32_t position)
{
    return ppl_row_is_wide(row) ? rows->edges[row->wide.first + position].weight * row->wide.scale
                                : row->narrow.probability[position];
}

#endif
