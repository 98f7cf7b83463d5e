/* What the strategies and the objectives share. */
#ifndef PPL_PLANNING_DECISION_H
#define PPL_PLANNING_DECISION_H

#include "base/check.h"
#include "base/generator.h"
#include "models/handle/handle.h"

#include <ppl/strategy.h>

/* Little and Sommer's (2013) figure for looking ahead. */
#define PPL_VI_DISCOUNT 0.95F

/* The entry for an array in a list of ppl_slot_array. */
#define PPL_SLOT_ARRAY(type, array, per_action)                                                    \
    {                                                                                              \
        offsetof(type, array), sizeof *((type *)0)->array, per_action                              \
    }

/* Where an array that is per action keeps its item. */
static inline size_t ppl_row_index(const ppl_view *view, uint32_t slot, uint32_t action)
{
    return (size_t)slot * view->actions + action;
}

/* The share of an action's tries after which the episode went on, unless it reached an end. */
static inline float ppl_goes_on(const ppl_decision *now, uint32_t slot, uint32_t action)
{
    const size_t row = ppl_row_index(&now->view, slot, action);
    return now->endings ? 1 - (float)ppl_mean_ends(&now->endings[row]) : 1;
}

static inline float ppl_highest_pig_bits(const ppl_view *view, uint32_t slot)
{
    const ppl_row *const row = ppl_view_row(view, slot, 0);
    float highest = 0;
    for (uint32_t action = 0; action < view->actions; action++)
        highest = row[action].pig_bits > highest ? row[action].pig_bits : highest;
    return highest;
}

/* The same in a state that has not been met, and so has no slot. */
float ppl_highest_unmet_pig_bits(const ppl_view *view, uint32_t state);

/* Whether a successor has been met only once, by any way. */
static inline bool ppl_is_fleeting(const ppl_view *view, ppl_successor next)
{
    uint64_t tries = 0;
    for (uint32_t action = 0; next.count == 1 && action < view->actions; action++)
        tries += ppl_view_row(view, next.slot, action)->tries;
    return next.count == 1 && tries <= 1;
}

/*
 * Adds what the model expects here beyond its rows to scores planned on those. Nothing is taken
 * off: a gain that the plan promises for later and that shrinks on arrival is put off for ever.
 */
void ppl_add_gain_beyond_rows(ppl_decision *now);

/* Transfers planned values, which are finite and not negative. */
void ppl_transfer_values(float *values, size_t count, ppl_archive *archive);

#endif
