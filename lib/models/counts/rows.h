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
#ifndef PPL_MODELS_COUNTS_ROWS_H
#define PPL_MODELS_COUNTS_ROWS_H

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

void ppl_rows_free_arrays(struct ppl_rows *rows);

/* Makes room for this many states in all, which is more than it has. */
ppl_status ppl_rows_reserve_slots(struct ppl_rows *rows, size_t slots, ppl_error *error);

/* Makes room for this many distinct transitions in all, however they fall among the rows. */
ppl_status ppl_rows_reserve_edges(struct ppl_rows *rows, uint32_t transitions, ppl_error *error);

/* Makes room for one more outcome in row. */
ppl_status ppl_rows_reserve_outcome(struct ppl_rows *rows, const struct ppl_row *row,
                                    ppl_error *error);

/* Adds a state with empty rows, for which there is room. */
void ppl_rows_add_slot(struct ppl_rows *rows);

/* Adds an outcome with no count, for which there is room, and returns its position. */
uint32_t ppl_rows_add_outcome(struct ppl_rows *rows, struct ppl_row *row, uint32_t slot);

/* Adds 1 to the count at a position in a wide row, but not to its tries. */
void ppl_wide_count(struct ppl_rows *rows, struct ppl_row *row, uint32_t position);

/* Divides a row's counts, rounding up. */
void ppl_rows_soften(struct ppl_rows *rows, struct ppl_row *row, uint32_t divisor);

/*
 * A wide row keeps the sum of u(count + offset) over its outcomes, for one offset, so that its PIG
 * costs O(1). The first call gives that sum for any offset, and the second makes it the one kept.
 */
double ppl_wide_sum_u(const struct ppl_rows *rows, const struct ppl_row *row, double offset);
void ppl_wide_rebuild(struct ppl_rows *rows, struct ppl_row *row, double offset);

/* A sum lapses before rounding can add up, after enough steps to pay for building it again. */
static inline bool ppl_row_has_sum(const struct ppl_row *row)
{
    return ppl_row_is_wide(row) && row->wide.steps <= row->seen / 2 + 16;
}

/* The position of slot in a wide row, or PPL_NONE. */
uint32_t ppl_wide_find(const struct ppl_rows *rows, const struct ppl_row *row, uint32_t slot);

/* The same in any row. */
static inline uint32_t ppl_row_find(const struct ppl_rows *rows, const struct ppl_row *row,
                                    uint32_t slot)
{
    if (ppl_row_is_wide(row))
        return ppl_wide_find(rows, row, slot);
    /* Branches would be mispredicted. A spare lane has no count. */
    uint32_t after = 0;
    for (uint32_t i = 0; i < PPL_ROW_LANES; i++)
        after |= (i + 1) & -(uint32_t)((row->narrow.slot[i] == slot) & (row->narrow.count[i] > 0));
    return after - 1;
}

/* How often a row has led to slot. */
static inline uint32_t ppl_row_count_of(const struct ppl_rows *rows, const struct ppl_row *row,
                                        uint32_t slot)
{
    if (ppl_row_is_wide(row)) {
        const uint32_t position = ppl_wide_find(rows, row, slot);
        return position == PPL_NONE ? 0 : ppl_row_count(rows, row, position);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < PPL_ROW_LANES; i++)
        count |= row->narrow.count[i] & -(uint32_t)(row->narrow.slot[i] == slot);
    return count;
}

static inline uint32_t *ppl_row_counter(struct ppl_rows *rows, struct ppl_row *row,
                                        uint32_t position)
{
    return ppl_row_is_wide(row) ? &rows->edges[row->wide.first + position].count
                                : &row->narrow.count[position];
}

#endif
