/* What the explorer knows and where it stands: all that a strategy or an objective may go by. */
#ifndef PPL_EXPLORER_SITUATION_H
#define PPL_EXPLORER_SITUATION_H

#include "base/generator.h"
#include "base/grow.h"
#include "models/counts/counts.h"
#include "models/handle/handle.h"
#include "models/history/stepping.h"

#include <ppl/explorer.h>

/* States go by their slots in the model. */
struct ppl_situation {
    ppl_model *model;
    const struct ppl_rows *rows;
    ppl_memory *memory; /* NULL if it is off */
    bool *is_end;       /* [slots]: every arrival there has ended an episode */
    uint32_t here;
    uint32_t start; /* of the latest episode: where an end leads to */
    ppl_random random;
    double *scores; /* [actions]: scratch */
};

/*
 * Makes the array whose pointer is at address hold count items, and has the system map its pages
 * now and not during a step. New room is not cleared; on failure the array is as it was.
 */
ppl_status ppl_resize_array(void *address, size_t item_size, size_t count, ppl_error *error);

#define PPL_RESIZE(array, count, error) ppl_resize_array(&(array), sizeof *(array), count, error)

/* The same, for an item for each action of count states. */
#define PPL_RESIZE_ROWS(array, now, count, error)                                                  \
    ppl_resize_array(&(array), (now)->rows->actions * sizeof *(array), count, error)

/* Where to keep a number for each state and action. */
static inline size_t ppl_row_index(const struct ppl_situation *now, uint32_t slot, uint32_t action)
{
    return (size_t)slot * now->rows->actions + action;
}

/* The PIG of an action in the present state, by the memory if it is on. */
static inline double ppl_pig_bits_here(const struct ppl_situation *now, uint32_t action)
{
    return now->memory ? ppl_memory_gains(now->memory)[action]
                       : ppl_rows_of(now->rows, now->here)[action].pig_bits;
}

/* The highest PIG in a state, by the plain model. */
static inline float ppl_highest_pig_bits(const struct ppl_rows *rows, uint32_t slot)
{
    const struct ppl_row *const row = ppl_rows_of(rows, slot);
    float highest = 0;
    for (uint32_t action = 0; action < rows->actions; action++)
        highest = row[action].pig_bits > highest ? row[action].pig_bits : highest;
    return highest;
}

/* The same in a state that has not been met, and so has no slot. */
float ppl_highest_unmet_pig_bits(const struct ppl_situation *now, uint32_t state);

/* The number of states, counting all that are yet to be met as one where there is no bound. */
uint32_t ppl_situation_states(const struct ppl_situation *now);

/*
 * Adds what the memory expects beyond the plain model to scores planned on that. Nothing is taken
 * off: a gain that the plan promises for later and that shrinks on arrival is put off for ever.
 */
void ppl_score_by_memory(struct ppl_situation *now);

/* The action with the highest score. Ties are broken at random. */
uint32_t ppl_pick_best(struct ppl_situation *now);

/* What the latest step was predicted to gain and did gain, by the memory if it is on. */
void ppl_situation_latest_gain(const struct ppl_situation *now, double *predicted_bits,
                               double *actual_bits);

/* Transfers a cache of planned values, which are finite and not negative. */
void ppl_transfer_values(float *values, size_t count, ppl_archive *archive);

#endif
