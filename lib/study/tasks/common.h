/* What the tasks share: keeping what a run measured, and what is done with its model. */
#ifndef PPL_STUDY_TASKS_COMMON_H
#define PPL_STUDY_TASKS_COMMON_H

#include "study/job.h"

#include "study/opening.h"
#include <ppl/model_type.h>

ppl_status ppl_job_record(struct ppl_job *job, const char *name, double value, ppl_error *error);

/* Records count values that lie stride apart. */
ppl_status ppl_job_record_list(struct ppl_job *job, const char *name, size_t count, size_t stride,
                               const double *values, ppl_error *error);

/* Takes over an object of facts, and keeps them if this is the variant's first run. */
ppl_status ppl_job_state_facts(struct ppl_job *job, json_t *facts, ppl_error *error);

/* Records what every run has: what was run, its steps, and the agent's own measures. */
ppl_status ppl_job_record_agent(struct ppl_job *job, ppl_error *error);

/* Refuses an export or a horizon if the job's agent lends no model that suits it. */
ppl_status ppl_job_check_model(const struct ppl_job *job, ppl_error *error);

/* Scoring the predictions of a run from one step to about another, if a horizon was asked for. */
void ppl_horizon_plan(struct ppl_job *job, uint64_t first, uint64_t last);
ppl_status ppl_horizon_score(struct ppl_job *job, const ppl_step *step, ppl_error *error);
ppl_status ppl_horizon_record(struct ppl_job *job, ppl_error *error);

static inline ppl_status ppl_horizon_step(struct ppl_job *job, const ppl_step *step,
                                          ppl_error *error)
{
    const bool is_scored = job->study->config.horizon && step->progress->steps >= job->halfway;
    return is_scored ? ppl_horizon_score(job, step, error) : PPL_OK;
}

/* Writes the job's export, if one was asked for. */
ppl_status ppl_job_export(struct ppl_job *job, ppl_error *error);

#endif
