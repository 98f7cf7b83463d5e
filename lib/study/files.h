/* The files of a study: claimed before its first step, and finished after its last. */
#ifndef PPL_STUDY_FILES_H
#define PPL_STUDY_FILES_H

#include "study/state.h"

/* Names what a job that has been opened reads, and what the study does, as not to be written. */
ppl_status ppl_study_spare_inputs(const struct ppl_job *job, ppl_error *error);

/* Claims every output, and only then opens the logs. */
ppl_status ppl_study_open_files(struct ppl_study_state *study, ppl_error *error);

/* Closes the logs and, if status is PPL_OK, writes the report. Returns the first failure. */
ppl_status ppl_study_close_files(struct ppl_study_state *study, ppl_status status,
                                 ppl_error *error);

#endif
