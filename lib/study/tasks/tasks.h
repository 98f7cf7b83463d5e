/* What the runs of a study can do. */
#ifndef PPL_STUDY_TASKS_TASKS_H
#define PPL_STUDY_TASKS_TASKS_H

#include "study/state.h"

extern const struct ppl_task ppl_steps_task, ppl_trials_task, ppl_replay_task;

/* The limit on a trial that was given, now or before the run was resumed; else NULL. */
const char *ppl_job_max_steps(const struct ppl_job *job);

#endif
