/* --horizon: the model as it stands halfway through a run, scored on the second half. */
#ifndef CLI_HORIZON_H
#define CLI_HORIZON_H

#include "common/job.h"

#include <ppl/prediction.h>

struct horizon {
    uint32_t length; /* 0 if nothing is scored */
    uint64_t halfway, spacing;
    ppl_accuracy *accuracy;
    uint64_t episode;
    uint32_t state;
};

/* For a run of about so many steps from where the job's agent is now. */
struct horizon horizon_for(const struct job *job, uint32_t length, uint64_t steps);

ppl_status horizon_score(struct horizon *horizon, struct job *job, const ppl_step *step,
                         ppl_error *error);

static inline ppl_status horizon_step(struct horizon *horizon, struct job *job,
                                      const ppl_step *step, ppl_error *error)
{
    const bool is_due = horizon->length && step->progress->steps >= horizon->halfway;
    return is_due ? horizon_score(horizon, job, step, error) : PPL_OK;
}

/* Records the scores if the run ended well, frees the scorer, and returns the first failure. */
ppl_status horizon_end(struct horizon *horizon, struct job *job, ppl_status status,
                       ppl_error *error);

/* Prints the scores for a person, if there are any. */
void print_horizon(const struct study *study);

#endif
