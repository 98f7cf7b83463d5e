/* The counts as a type of model. */
#ifndef PPL_MODELS_COUNTS_TYPE_H
#define PPL_MODELS_COUNTS_TYPE_H

#include "models/handle/handle.h"

#include <ppl/prior.h>

extern const ppl_model_type ppl_counts_type;

/* The prior of the counts in a model, or NULL if it has none. */
const ppl_prior_type *ppl_counts_prior(const ppl_model *model);

/* Refuses a model of another type. */
ppl_status ppl_counts_check_type(const ppl_model *model, ppl_error *error);

#endif
