/* What is done with the model of a run, whether it took its steps or read them. */
#ifndef PPL_STUDY_TASKS_LEARNING_H
#define PPL_STUDY_TASKS_LEARNING_H

#include "study/state.h"

#include <ppl/prediction.h>

/* The model as it stands halfway through a run, scored on the second half. */
struct ppl_horizon {
    uint64_t halfway, spacing;
    ppl_accuracy *accuracy;
};

/* Refuses an export or a horizon if the job's agent lends no model. */
ppl_status ppl_job_check_model(const struct ppl_job *job, ppl_error *error);

/* For a run from one step to about another. */
struct ppl_horizon ppl_horizon_between(uint64_t first, uint64_t last);

ppl_status ppl_horizon_step(struct ppl_horizon *horizon, struct ppl_job *job, const ppl_step *step,
                            ppl_error *error);

/* Records the scores if the run ended well, frees the scorer, and returns the first failure. */
ppl_status ppl_horizon_end(struct ppl_horizon *horizon, struct ppl_job *job, ppl_status status,
                           ppl_error *error);

/* Writes the job's export, if one was asked for. */
ppl_status ppl_job_export(struct ppl_job *job, ppl_error *error);

#endif
