/* Finding a prior, the library's or a user's. */
#ifndef PPL_PRIORS_PRIORS_H
#define PPL_PRIORS_PRIORS_H

#include <ppl/model.h>
#include <ppl/prior.h>

/* Reads a spec such as "crp:0.25"; NULL is the default. */
ppl_status ppl_prior_parse(const ppl_registry *registry, const char *spec,
                           const ppl_prior_type **type, double *parameter, ppl_error *error);

const ppl_prior_info *ppl_prior_describe(const ppl_prior_type *type);

#endif
