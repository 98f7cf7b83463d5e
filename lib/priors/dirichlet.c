/* The same pseudo-count on every state, as in Nilles (2014), equation 4. */
#include "priors/types.h"

static void pseudo_counts(const ppl_prior *prior, const ppl_prior_row *row, ppl_pseudo_counts *to)
{
    (void)row;
    to->seen = to->unseen = prior->parameter;
    to->steady = prior->states > 0;
}

const ppl_prior_type ppl_prior_dirichlet = {
    .size = sizeof(ppl_prior_type),
    .name = "dirichlet",
    .usage = "dirichlet[:ALPHA]",
    .summary = "a pseudo-count of ALPHA (1) on every state",
    .unmet_states_alike = true,
    .parameter = 1,
    .pseudo_counts = pseudo_counts,
};
