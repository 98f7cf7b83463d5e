/* The Chinese restaurant process, for the priors that build on it. */
#ifndef PPL_PRIORS_CRP_H
#define PPL_PRIORS_CRP_H

#include <ppl/prior.h>

void ppl_crp_pseudo_counts(const ppl_prior_row *row, double theta, ppl_pseudo_counts *to);
double ppl_crp_nats(const ppl_prior *prior, const ppl_prior_row *row, double theta, double seen_u);

#endif
