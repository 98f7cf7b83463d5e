/*
 * A row's predictive distribution. The probability of an outcome is its weight over the total, and
 * its weight is its count plus the pseudo-count that the prior gives it.
 */
#ifndef PPL_MODELS_COUNTS_PREDICTIVE_H
#define PPL_MODELS_COUNTS_PREDICTIVE_H

#include "math/gain.h"
#include "models/counts/inside.h"
#include "priors/support.h"

/* Asks the prior about a row. The state may be PPL_NONE, for any that has not been met. */
void ppl_predictive_of(const struct ppl_counts *model, uint32_t state, uint32_t action,
                       struct ppl_predictive *p);

/* Gives a state's count and probability, and tells whether it is listed. */
bool ppl_predictive_find(const struct ppl_counts *model, const struct ppl_predictive *p,
                         uint32_t state, ppl_model_outcome *outcome);

/* Gives the listed outcomes one by one from a cursor that starts at 0; false after the last. */
bool ppl_predictive_next(const struct ppl_counts *model, const struct ppl_predictive *p,
                         uint32_t *cursor, ppl_model_outcome *outcome);

/* Also gives the weights of the outcomes that a narrow row has seen, which it needs anyway. */
double ppl_predictive_pig_bits(const struct ppl_counts *model, const struct ppl_predictive *p,
                               double weight[PPL_ROW_LANES]);

/* As ppl_predictive_of, for a step, which has the row at hand. */
static inline void ppl_predictive_at(const struct ppl_counts *model, const struct ppl_row *counts,
                                     uint32_t slot, uint32_t state, uint32_t action,
                                     struct ppl_predictive *p)
{
    p->counts = counts;
    ppl_prior_row *const row = &p->row;
    row->state = state;
    row->index = slot;
    row->action = action;
    row->outcomes = ppl_counts_outcome_count(model);
    row->seen = counts->seen;
    row->tries = counts->tries;
    row->state_tries = slot == PPL_NONE ? 0 : model->slot[slot].tries;
    row->summed_with = ppl_row_has_sum(counts) ? counts->wide.offset : 0;

    const uint32_t favourites = row->favourites =
        model->type.favourites ? model->type.favourites(&model->prior, row, row->favourite) : 0;
    uint32_t seen_favourites = 0;
    for (uint32_t i = 0; i < favourites; i++) {
        const uint32_t next = ppl_counts_slot_of(model, row->favourite[i].state);
        row->favourite[i].count = ppl_row_count_of(&model->rows, counts, next);
        seen_favourites += row->favourite[i].count > 0;
    }

    ppl_pseudo_counts *const pseudo = &p->pseudo;
    pseudo->seen = pseudo->unseen = pseudo->unseen_u = 0;
    pseudo->steady = false;
    pseudo->support = NULL;
    pseudo->supported = pseudo->awaited = 0;
    model->type.pseudo_counts(&model->prior, row, pseudo);

    const uint32_t as_seen = row->seen - seen_favourites + pseudo->awaited;
    p->listed = as_seen + favourites;
    double sum = as_seen * pseudo->seen + (row->outcomes - p->listed) * pseudo->unseen;
    for (uint32_t i = 0; i < favourites; i++)
        sum += pseudo->favourite[i];
    p->total = row->tries + sum;
}

/* The place of state among the favourites, or PPL_NONE. An early exit would be mispredicted. */
static inline uint32_t ppl_predictive_favourite(const struct ppl_predictive *p, uint32_t state)
{
    uint32_t found = PPL_NONE;
    for (uint32_t i = 0; i < p->row.favourites; i++)
        found = p->row.favourite[i].state == state ? i : found;
    return found;
}

static inline double ppl_predictive_weight(const struct ppl_predictive *p, uint32_t state,
                                           uint32_t count)
{
    const uint32_t i = ppl_predictive_favourite(p, state);
    if (i != PPL_NONE)
        return count + p->pseudo.favourite[i];
    return count > 0 || ppl_supports(&p->pseudo, state) ? count + p->pseudo.seen : p->pseudo.unseen;
}

#endif
