/*
 * The counts of a transition model, laid out for planners to read inline.
 *
 * States have slots, numbered from 0 in the order met. The rows of a state lie side by side, and
 * each is one cache line that holds up to four outcomes. A row with more is wide: all of its
 * outcomes lie in a block of edges instead.
 *
 * The floats are a cache for planning, written when a row is learned from or refreshed. They
 * are good to about 1% but for what other rows have taught since, which reaches them after a
 * while. What the model itself predicts never lags.
 */
#ifndef PPL_MODEL_ROWS_H
#define PPL_MODEL_ROWS_H

#include <ppl/status.h>

enum { PPL_ROW_LANES = 4, PPL_CACHE_LINE = 64 };

/* One outcome of a wide row. A block is also a chained hash table of itself. */
struct ppl_edge {
    uint32_t slot;
    uint32_t count;
    float weight;    /* times the row's scale, its probability */
    uint32_t head;   /* the first position in the block whose slot hashes to this position */
    uint32_t chain;  /* the next position with the same hash as this slot */
    uint32_t former; /* the count before the row was last softened */
};

struct ppl_row {
    float pig_bits;
    float rest; /* the probability of all outcomes not seen in this row */
    uint32_t tries;
    uint32_t seen; /* distinct outcomes */
    union {
        /* Spare lanes hold the row's own slot and zeros, so that all can be read blindly. */
        struct {
            uint32_t slot[PPL_ROW_LANES];
            float probability[PPL_ROW_LANES];
            uint32_t count[PPL_ROW_LANES];
        } narrow;
        struct {
            double offset; /* the pseudo-count on which sum_u and the weights were built */
            double sum_u;  /* of count + offset, over the edges */
            uint32_t first;
            uint32_t mask;  /* the block holds mask + 1 edges */
            uint32_t steps; /* since sum_u was built afresh */
            float scale;
        } wide;
    };
};

struct ppl_rows {
    struct ppl_row *row;    /* [slots][actions]; moves when a state is met */
    struct ppl_edge *edges; /* [edge_count] */
    uint32_t slots;
    uint32_t actions;
    void *memory; /* holds row, which is aligned within it */
    size_t slot_capacity;
    size_t edge_count;
    size_t edge_capacity;
    uint64_t transitions;
};

/* The rows of a state, one for each action. */
static inline struct ppl_row *ppl_rows_of(const struct ppl_rows *rows, uint32_t slot)
{
    return rows->row + (size_t)slot * rows->actions;
}

static inline bool ppl_row_is_wide(const struct ppl_row *row)
{
    return row->seen > PPL_ROW_LANES;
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

/* The sum of probability x values[slot] over the outcomes seen. Values must be finite. */
static inline float ppl_row_expect(const struct ppl_rows *rows, const struct ppl_row *row,
                                   const float *values)
{
    if (!ppl_row_is_wide(row)) {
        const uint32_t *const slot = row->narrow.slot;
        const float *const p = row->narrow.probability;
        return (p[0] * values[slot[0]] + p[1] * values[slot[1]]) +
               (p[2] * values[slot[2]] + p[3] * values[slot[3]]);
    }
    const struct ppl_edge *const edges = rows->edges + row->wide.first;
    float sum = 0;
    for (uint32_t i = 0; i < row->seen; i++)
        sum += edges[i].weight * values[edges[i].slot];
    return sum * row->wide.scale;
}

#endif
