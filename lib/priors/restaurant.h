/*
 * What the Chinese restaurant priors share. A seen outcome weighs its count, and the unseen ones
 * share theta equally. That is no Dirichlet distribution, since a new outcome leaves its share to
 * the others, so the PIG has a form of its own.
 */
#ifndef PPL_PRIORS_RESTAURANT_H
#define PPL_PRIORS_RESTAURANT_H

#include "models/counts/inside.h"

static inline void ppl_restaurant_forecast(struct ppl_forecast *forecast, double theta)
{
    const uint32_t unseen = forecast->outcomes - forecast->row->seen;
    forecast->offset = 0;
    forecast->unseen = unseen ? theta / unseen : 0;
    forecast->total = forecast->row->tries + (unseen ? theta : 0);
}

/* PIG, given theta as it is, as it will be after a seen outcome, and after a new one. */
double ppl_restaurant_nats(const struct ppl_counts *model, const struct ppl_forecast *forecast,
                           double theta, double after_seen, double after_new);

#endif
