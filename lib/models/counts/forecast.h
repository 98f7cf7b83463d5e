/*
 * A row's predictive distribution in O(1) space, which is what a prior supplies. The probability
 * of an outcome is its weight over the total, and its weight is
 *
 *     its count + the favourite's pseudo-count    for a favourite,
 *     its count + offset                          for any other that is seen or in the support,
 *     unseen                                      for all the rest.
 *
 * Outcomes go by key: the slot of a state that has been met, PPL_UNMET + the number of one that
 * has not, and PPL_NONE for all those that an unbounded model has yet to meet.
 */
#ifndef PPL_MODEL_FORECAST_H
#define PPL_MODEL_FORECAST_H

#include "models/counts/counts.h"

#include <ppl/model.h>

#define PPL_UNMET 0x80000000U

enum { PPL_MAX_FAVOURITES = 13 };

/* An outcome with a pseudo-count of its own. */
struct ppl_favourite {
    double pseudo_count;
    double u; /* of the pseudo-count */
    uint32_t key;
    uint32_t position; /* in the row, if its count is above 0 */
    uint32_t count;
    uint32_t kind; /* for the prior's own use */
};

struct ppl_forecast {
    /* What the prior is asked about. */
    const struct ppl_row *row; /* an empty one if the state has not been met */
    uint32_t slot;             /* or PPL_NONE */
    uint32_t state;            /* PPL_NONE stands for any that has not been met */
    uint32_t action;
    uint32_t outcomes; /* how many are possible */

    /* Its answer. All from steady on start at zero. */
    double offset;
    double unseen;
    double unseen_u; /* u(unseen), if the prior uses ppl_dirichlet_forecast_nats */
    double total;
    /* Seeing an outcome again only adds 1 to its weight, and changes the PIG as a Dirichlet's. */
    bool steady;
    const uint32_t *support; /* [supported] states in rising order; never beside favourites */
    uint32_t supported;
    uint32_t awaited; /* states of the support that the row has not seen */
    uint32_t favourites;
    struct ppl_favourite favourite[PPL_MAX_FAVOURITES];
};

/* Asks the model's prior about a row. */
void ppl_forecast_state(const struct ppl_counts *model, uint32_t state, uint32_t action,
                        struct ppl_forecast *forecast);

bool ppl_forecast_supports(const struct ppl_forecast *forecast, uint32_t state);

/* How many outcomes are seen, favourites or in the support. */
uint32_t ppl_forecast_listed(const struct ppl_forecast *forecast);

/* Gives a state's count and probability, and tells whether it is listed. */
bool ppl_forecast_find(const struct ppl_counts *model, const struct ppl_forecast *forecast,
                       uint32_t state, ppl_model_outcome *outcome);

/* Gives the listed outcomes one by one from a cursor that starts at 0; false after the last. */
bool ppl_forecast_next(const struct ppl_counts *model, const struct ppl_forecast *forecast,
                       uint32_t *cursor, ppl_model_outcome *outcome);

/* The sum of u(count + offset) over the outcomes seen. */
double ppl_forecast_seen_u(const struct ppl_counts *model, const struct ppl_forecast *forecast);

/* What it adds to a Dirichlet's PIG that a new label brings a pseudo-count of its own. */
double ppl_novelty_nats(const struct ppl_forecast *forecast);

/* PIG, for a prior under which the weights are the parameters of a Dirichlet distribution. */
double ppl_dirichlet_forecast_nats(const struct ppl_counts *model,
                                   const struct ppl_forecast *forecast);

static inline const struct ppl_favourite *
ppl_forecast_favourite(const struct ppl_forecast *forecast, uint32_t key)
{
    for (uint32_t i = 0; i < forecast->favourites; i++)
        if (forecast->favourite[i].key == key)
            return &forecast->favourite[i];
    return NULL;
}

/* The weight of an outcome, given its key, its state and its count. */
static inline double ppl_forecast_weight(const struct ppl_forecast *forecast, uint32_t key,
                                         uint32_t state, uint32_t count)
{
    const struct ppl_favourite *const favourite = ppl_forecast_favourite(forecast, key);
    if (favourite)
        return count + favourite->pseudo_count;
    if (count > 0 || (forecast->supported && ppl_forecast_supports(forecast, state)))
        return count + forecast->offset;
    return forecast->unseen;
}

/* The weights in the lanes of a narrow row; those past the outcomes seen mean nothing. */
static inline void ppl_forecast_lanes(const struct ppl_forecast *forecast,
                                      double weight[PPL_ROW_LANES + 1])
{
    for (uint32_t i = 0; i < PPL_ROW_LANES; i++)
        weight[i] = forecast->row->narrow.count[i] + forecast->offset;
    for (uint32_t i = 0; i < forecast->favourites; i++) {
        const struct ppl_favourite *const favourite = &forecast->favourite[i];
        const uint32_t lane = favourite->count ? favourite->position : PPL_ROW_LANES;
        weight[lane] = favourite->count + favourite->pseudo_count;
    }
}

#endif
