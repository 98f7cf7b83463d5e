/* The library's priors. To add one, write its file and list it here and in priors.c. */
#ifndef PPL_PRIORS_TYPES_H
#define PPL_PRIORS_TYPES_H

#include <ppl/prior.h>

extern const ppl_prior_type ppl_prior_learned, ppl_prior_dirichlet, ppl_prior_crp, ppl_prior_eb_crp,
    ppl_prior_123, ppl_prior_neighbours;

#endif
