/* The support of a row, which is a list of states in rising order. */
#ifndef PPL_PRIORS_SUPPORT_H
#define PPL_PRIORS_SUPPORT_H

#include <ppl/prior.h>
#include <stdlib.h>

static inline int ppl_compare_states(const void *left, const void *right)
{
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static inline bool ppl_supports(const ppl_pseudo_counts *pseudo, uint32_t state)
{
    return pseudo->support &&
           bsearch(&state, pseudo->support, pseudo->supported, sizeof state, ppl_compare_states);
}

#endif
