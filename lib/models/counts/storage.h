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

/* Divides a row's counts, rounding up. */
void ppl_rows_soften(struct ppl_rows *rows, struct ppl_row *row, uint32_t divisor);

uint32_t ppl_wide_position(const struct ppl_rows *rows, const struct ppl_row *row, uint32_t slot);

/* The first lane that holds slot, or PPL_ROW_LANES. Chance outcomes would defeat branches. */
static inline uint32_t ppl_narrow_match(const struct ppl_row *row, uint32_t slot)
{
    const uint32_t *const lane = row->narrow.slot;
    const unsigned matches = (unsigned)(lane[0] == slot) | (unsigned)(lane[1] == slot) << 1 |
                             (unsigned)(lane[2] == slot) << 2 | (unsigned)(lane[3] == slot) << 3;
    return (uint32_t)__builtin_ctz(matches | 1U << PPL_ROW_LANES);
}

/* The position of slot among a row's outcomes, or PPL_NONE. */
static inline uint32_t ppl_row_position(const struct ppl_rows *rows, const struct ppl_row *row,
                                        uint32_t slot)
{
    if (ppl_row_is_wide(row))
        return ppl_wide_position(rows, row, slot);
    const uint32_t lane = ppl_narrow_match(row, slot);
    return lane < row->seen ? lane : PPL_NONE;
}

static inline uint32_t *ppl_row_counter(struct ppl_rows *rows, struct ppl_row *row,
                                        uint32_t position)
{
    return ppl_row_is_wide(row) ? &rows->edges[row->wide.first + position].count
                                : &row->narrow.count[position];
}

#endif
