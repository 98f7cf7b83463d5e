/* Finding, adding and softening the counts of rows. */
#ifndef PPL_MODEL_STORAGE_H
#define PPL_MODEL_STORAGE_H

#include "models/counts/rows.h"

void ppl_rows_free_arrays(struct ppl_rows *rows);

/* Makes room for this many states in all. */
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

uint32_t ppl_wide_find(const struct ppl_rows *rows, const struct ppl_row *row, uint32_t slot,
                       uint32_t *position);

/* Returns the count of slot in a row, and gives its position if that is above 0. */
static inline uint32_t ppl_row_find(const struct ppl_rows *rows, const struct ppl_row *row,
                                    uint32_t slot, uint32_t *position)
{
    if (ppl_row_is_wide(row))
        return ppl_wide_find(rows, row, slot, position);
    /* Random outcomes would defeat branches. A spare lane has no count, and follows a true match.
     */
    const uint32_t *const lane = row->narrow.slot;
    const unsigned matches = (unsigned)(lane[0] == slot) | (unsigned)(lane[1] == slot) << 1 |
                             (unsigned)(lane[2] == slot) << 2 | 1U << 3;
    const uint32_t first = *position = (uint32_t)__builtin_ctz(matches);
    return row->narrow.count[first] & -(uint32_t)(lane[first] == slot);
}

static inline uint32_t *ppl_row_counter(struct ppl_rows *rows, struct ppl_row *row,
                                        uint32_t position)
{
    return ppl_row_is_wide(row) ? &rows->edges[row->wide.first + position].count
                                : &row->narrow.count[position];
}

#endif
