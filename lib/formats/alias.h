/* Sparse rows of probabilities, built one after another and then drawn from in O(1). */
#ifndef PPL_FORMATS_ALIAS_H
#define PPL_FORMATS_ALIAS_H

#include "base/hash.h"

#include <ppl/body.h>

/* The most entries, and so the most rows, in one table. */
#define PPL_MAX_ENTRIES 16777216

/* Enough for a learned maze of a million rooms, and few enough to be read in under 1 GB. */
#define PPL_MAX_PROBABILITIES 24000000

/* Walker's alias method: a draw lands on a slot, and keeps it or takes its alias. */
typedef struct ppl_alias_slot {
    uint32_t keep;    /* the probability of keeping it, in 2^-32 */
    uint32_t item[2]; /* its own, and its alias's */
} ppl_alias_slot;

/* Zero is an empty table. */
typedef struct ppl_alias_table {
    uint32_t count, entries;
    uint32_t *first;       /* [count + 1] where each row's entries start */
    uint32_t *items;       /* [entries] */
    double *probabilities; /* [entries] */
    ppl_alias_slot *slots; /* [entries] once sealed */
    size_t first_capacity, item_capacity, probability_capacity;
} ppl_alias_table;

/* Adds an item to the row being built. */
ppl_status ppl_alias_add(ppl_alias_table *rows, uint32_t item, double weight, ppl_error *error);

/* Ends a row and scales it to sum to 1. Gives what it summed to before in sum, unless NULL. */
ppl_status ppl_alias_end_row(ppl_alias_table *rows, double *sum, ppl_error *error);

/* Prepares for drawing. No row may be empty. */
ppl_status ppl_alias_seal(ppl_alias_table *rows, ppl_error *error);

void ppl_alias_release(ppl_alias_table *rows);

/* Folds the whole table into a hash. */
uint64_t ppl_alias_hash(const ppl_alias_table *rows, uint64_t hash);

static inline ppl_outcomes ppl_alias_outcomes(const ppl_alias_table *rows, uint32_t row)
{
    const uint32_t first = rows->first[row];
    return (ppl_outcomes){rows->first[row + 1] - first, rows->items + first,
                          rows->probabilities + first};
}

static inline uint32_t ppl_alias_draw(const ppl_alias_table *rows, uint32_t row, ppl_random *random)
{
    const uint64_t bits = ppl_draw_bits(random);
    const uint32_t first = rows->first[row];
    const uint32_t count = rows->first[row + 1] - first;
    const ppl_alias_slot *const slot = &rows->slots[first + ((bits >> 32) * count >> 32)];
    return slot->item[(uint32_t)bits >= slot->keep];
}

#endif
