/* One log for all the runs of a variant, in the order of their numbers whatever the threads do. */
#ifndef PPL_STUDY_LOGS_SHARED_H
#define PPL_STUDY_LOGS_SHARED_H

#include "study/state.h"

/*
 * Works out the log's columns from a job of its variant. If the study is resumed and the file is
 * there, checks that it is this study's, and finds how far each run has come in it.
 */
ppl_status ppl_shared_log_plan(const struct ppl_job *job, ppl_error *error);

/* Gives the job its log: the file itself if it is this run's turn, else a spool. */
ppl_status ppl_shared_log_join(struct ppl_job *job, ppl_error *error);

/* Waits for this run's turn, adds what was spooled, and passes the turn on. */
ppl_status ppl_shared_log_leave(struct ppl_job *job, ppl_error *error);

/* Closes the log of a study that ended with status, and returns the first failure. */
ppl_status ppl_shared_log_close(const struct ppl_study_variant *variant, ppl_status status,
                                ppl_error *error);

#endif
