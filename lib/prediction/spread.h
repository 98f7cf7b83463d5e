/* Carrying a distribution over states through an action. */
#ifndef PPL_PREDICTION_SPREAD_H
#define PPL_PREDICTION_SPREAD_H

#include <ppl/prediction.h>
#include <ppl/view.h>

struct ppl_mass {
    double probability;
    uint32_t state;
};

/* Some states with their probabilities, and a remainder that all outcomes share evenly. */
struct ppl_spread {
    struct ppl_mass *points; /* [count] */
    uint32_t count;
    double remainder;
};

/* The workspace, for a model that does not change meanwhile. */
struct ppl_spreader {
    const ppl_model *model;
    ppl_view view;
    uint32_t outcomes;
    uint32_t unmet;            /* the outcome for states not yet met, if it is below outcomes */
    double least;              /* a state's probability must be above this to be followed */
    double *sums;              /* [outcomes] zero between calls */
    bool *is_touched;          /* [outcomes] likewise */
    uint32_t *touched;         /* [outcomes] */
    uint32_t *likely;          /* [outcomes] to which some long row gives more than least */
    ppl_model_outcome *listed; /* [outcomes] */
    uint32_t touched_count, likely_count;
};

/* After a failure too, the spreader must be released. */
ppl_status ppl_spreader_start(struct ppl_spreader *spreader, const ppl_model *model, double least,
                              ppl_error *error);
void ppl_spreader_release(struct ppl_spreader *spreader);

/* The action must be valid, and the spread have room for every state above least. */
void ppl_spread_through(struct ppl_spreader *spreader, uint32_t action, struct ppl_spread *spread);

#endif
