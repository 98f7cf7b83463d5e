/*
 * Working out afresh the probabilities and PIG that planners read in the rows. What one row teaches
 * the others reaches them when the body enters their state in a new epoch, or a slow sweep does.
 */
#ifndef PPL_MODELS_COUNTS_CACHE_H
#define PPL_MODELS_COUNTS_CACHE_H

#include "models/counts/inside.h"

void ppl_cache_row(struct ppl_counts *model, uint32_t slot, uint32_t action);
void ppl_cache_state(struct ppl_counts *model, uint32_t slot);

/* Takes the sweep on by one state. */
void ppl_cache_sweep(struct ppl_counts *model);

static inline void ppl_cache_if_stale(struct ppl_counts *model, uint32_t slot)
{
    if (model->slot[slot].epoch != model->epoch)
        ppl_cache_state(model, slot);
}

#endif
