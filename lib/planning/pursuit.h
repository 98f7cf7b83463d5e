/* Planning on the model for something other than information, by Gauss-Seidel value iteration. */
#ifndef PPL_PLANNING_PURSUIT_H
#define PPL_PLANNING_PURSUIT_H

#include "planning/decision.h"

#include <ppl/knowledge.h>

/* Doubles, since a goal must still be felt from tens of thousands of steps away. */
struct ppl_pursuit {
    double *values; /* [slots] */
    uint32_t cursor;
    bool is_solved;
};

/* What is pursued: reward if that is given, else the goal, else predictability. */
struct ppl_aim {
    double (*reward)(const void *context, const ppl_view *view, uint32_t slot, uint32_t action);
    const void *context;
    uint32_t goal;         /* an observation, or PPL_NONE */
    bool is_stalled;       /* it has been long since anything was gained */
    const ppl_mean *means; /* [slots][actions] to tell which actions end episodes; or NULL */
};

/*
 * Scores the actions here. The first call solves the whole model, and later ones keep up with it
 * at a constant cost. Now's is_end may be NULL.
 */
ppl_status ppl_pursuit_score(struct ppl_pursuit *pursuit, struct ppl_aim aim, ppl_decision *now,
                             ppl_error *error);

void ppl_pursuit_transfer(struct ppl_pursuit *pursuit, uint32_t slots, ppl_archive *archive);

#endif
