/* The body of a resumed run. */
#ifndef PPL_STUDY_SAVED_BODY_H
#define PPL_STUDY_SAVED_BODY_H

#include "study/state.h"

/* Whether spec names a robot, a port or a command, rather than a simulation. */
bool ppl_study_is_driver(const struct ppl_study_state *study, const char *spec);

/*
 * Opens the saved simulation, or else the body that was named, for the job's loaded agent. If it is
 * the same world, its state is restored. Gives PPL_E_UNSUPPORTED if a body must be named.
 */
ppl_status ppl_job_reopen_body(struct ppl_job *job, const ppl_setting *given, ppl_error *error);

#endif
