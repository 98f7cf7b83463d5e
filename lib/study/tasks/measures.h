/* Keeping what a run measured. */
#ifndef PPL_STUDY_TASKS_MEASURES_H
#define PPL_STUDY_TASKS_MEASURES_H

#include "study/state.h"

ppl_status ppl_job_record(struct ppl_job *job, const char *name, double value, ppl_error *error);

/* Records count values that lie stride apart. */
ppl_status ppl_job_record_list(struct ppl_job *job, const char *name, size_t count, size_t stride,
                               const double *values, ppl_error *error);

/* States a fact, if this is the variant's first run. It takes the value over. */
ppl_status ppl_job_state_fact(struct ppl_job *job, const char *name, json_t *value,
                              ppl_error *error);

/* Records what every run has: what was run, its steps, and the agent's own measures. */
ppl_status ppl_job_record_agent(struct ppl_job *job, ppl_error *error);

#endif
