/* Planning on the learned model for something other than information. */
#ifndef PPL_EXPLORER_PURSUIT_H
#define PPL_EXPLORER_PURSUIT_H

#include "agents/explorer/situation.h"

#define PPL_PURSUIT_DISCOUNT 0.99

/* Doubles, since a goal must still be felt from tens of thousands of steps away. */
struct ppl_pursuit {
    double *values; /* [slots] */
    uint32_t cursor;
    bool is_solved;
};

/* What a pursuit is for. */
struct ppl_aim {
    /* The value of an action, given the values of states. */
    double (*value)(const void *context, const struct ppl_situation *now, const double *values,
                    uint32_t slot, uint32_t action);
    const void *context;
    bool spans_episodes; /* an end is worth as much as the start, and not nothing */
};

/* The mean value of where an action has led. One never tried is taken to lead nowhere. */
double ppl_expected_value(const struct ppl_situation *now, const double *values, uint32_t slot,
                          uint32_t action);

/*
 * Leaves the value of each action here in the situation's scores. The first call solves the whole
 * model, and later ones keep up with it at a constant cost.
 */
ppl_status ppl_pursuit_score(struct ppl_pursuit *pursuit, const struct ppl_aim *aim,
                             struct ppl_situation *now, ppl_error *error);

void ppl_pursuit_transfer(struct ppl_pursuit *pursuit, uint32_t slots, ppl_archive *archive);

#endif
