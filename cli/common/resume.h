/* Taking a run up again from its checkpoint. */
#ifndef CLI_RESUME_H
#define CLI_RESUME_H

#include "common/job.h"

/* Loads the job's agent, and opens the saved simulation or else the body that --body names. */
ppl_status resume_job(struct job *job, ppl_error *error);

/* Refuses settings that differ from those of the loaded agent, which cannot change. */
ppl_status check_resumed_settings(const struct job *job, const ppl_setting *settings,
                                  ppl_error *error);

#endif
