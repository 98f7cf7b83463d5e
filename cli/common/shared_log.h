/* One log for all the runs of a variant, in the order of their numbers whatever the threads do. */
#ifndef CLI_SHARED_LOG_H
#define CLI_SHARED_LOG_H

#include "common/job.h"

/* Gives the job its log: the file itself if it is this run's turn, else a spool. */
ppl_status join_log(struct job *job, ppl_error *error);

/* Waits for this run's turn, adds what was spooled, and passes the turn on. */
ppl_status leave_log(struct job *job, ppl_error *error);

#endif
