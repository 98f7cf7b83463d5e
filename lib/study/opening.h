/* Giving a job its body and its agent, fresh or from a checkpoint. */
#ifndef PPL_STUDY_OPENING_H
#define PPL_STUDY_OPENING_H

#include "study/state.h"

/* Finds the first checkpoint of each variant, and from it the runs if they were not given. */
ppl_status ppl_study_find_checkpoints(struct ppl_study_state *study, ppl_error *error);

/* Opens both, or only the agent if the job has a body. */
ppl_status ppl_job_open(struct ppl_job *job, ppl_error *error);

/*
 * Opens the saved simulation, or else the body that was named, for the job's loaded agent. If it is
 * the same world, its state is restored. Gives PPL_E_UNSUPPORTED if a body must be named.
 */
ppl_status ppl_job_reopen_body(struct ppl_job *job, const ppl_setting *given, ppl_error *error);

/* Whether spec names a robot, a port or a command, rather than a simulation. */
bool ppl_study_is_driver(const struct ppl_study_state *study, const char *spec);

/* The agent's part of opening, for a task that has no body to open. */
ppl_status ppl_job_load_agent(struct ppl_job *job, const char *path, ppl_error *error);
ppl_status ppl_job_settle_agent(struct ppl_job *job, ppl_seed seed, ppl_error *error);

/* Puts a repeatable run back to its first step, to make again what its checkpoint does not hold. */
ppl_status ppl_job_start_over(struct ppl_job *job, ppl_error *error);

/* A note of the checkpoint that was resumed, or NULL. */
const char *ppl_job_note(const struct ppl_job *job, const char *name);

/* The value of one of the agent's settings, given or default; NULL if it has none. */
const char *ppl_job_setting(const struct ppl_job *job, const char *name);

#endif
