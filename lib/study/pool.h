/* Running the jobs of a study side by side. */
#ifndef PPL_STUDY_POOL_H
#define PPL_STUDY_POOL_H

#include "study/state.h"

/* Runs every job, and ends it. The first is open already, since a robot is to be opened once. */
ppl_status ppl_study_run_jobs(struct ppl_study_state *study, struct ppl_job *first,
                              ppl_error *error);

#endif
