/* Reading a caller's ppl_knowledge. */
#ifndef PPL_MODELS_KNOWLEDGE_H
#define PPL_MODELS_KNOWLEDGE_H

#include "models/handle/handle.h"

#include <ppl/knowledge.h>

/* Copies it, with the model whose states stand for it, and gives the view; or refuses it. */
ppl_status ppl_knowledge_open(const ppl_knowledge *given, ppl_knowledge *known, ppl_view *view,
                              ppl_error *error);

static inline bool ppl_knowledge_ends(const ppl_knowledge *known, uint32_t slot)
{
    return known->is_end && slot != PPL_NONE && known->is_end[slot];
}

/* The probability that an action ends the episode, given that it leads to a state that is no end.
 */
static inline double ppl_knowledge_cuts_short(const ppl_knowledge *known, uint32_t slot,
                                              uint32_t action)
{
    if (!known->rewards || slot == PPL_NONE)
        return 0;
    return ppl_mean_ends(&known->rewards[(size_t)slot * known->model->info.actions + action]);
}

/* The probability that being in a slot is being there. */
double ppl_where_matches(ppl_where where, const ppl_view *view, uint32_t slot);

/* The lowest mean reward, which stands for any that is unknown; infinite if none is known. */
double ppl_knowledge_least_reward(const ppl_knowledge *known, const ppl_view *view);

#endif
