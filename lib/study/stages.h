/* The stages of a study, in the order in which ppl_study_run takes them. */
#ifndef PPL_STUDY_STAGES_H
#define PPL_STUDY_STAGES_H

#include "study/state.h"

/* Fills the config, and refuses settings that contradict each other or would do nothing. */
ppl_status ppl_study_read_settings(struct ppl_study_state *study, ppl_error *error);

/* Makes a variant for each item of each list, and names it after what sets it apart. */
ppl_status ppl_study_make_variants(struct ppl_study_state *study, ppl_error *error);

/* A number that changes when another process writes a file that a resumed variant goes on in. */
uint64_t ppl_study_stamp(const struct ppl_study_variant *variant);

/* Names what a job that has been opened reads, and what the study does, as not to be written. */
ppl_status ppl_study_spare_inputs(const struct ppl_job *job, ppl_error *error);

/* Claims every output, and only then opens the logs. */
ppl_status ppl_study_open_files(struct ppl_study_state *study, ppl_error *error);

/* Runs every job, and ends it. The first is open already, since a robot is to be opened once. */
ppl_status ppl_study_run_jobs(struct ppl_study_state *study, struct ppl_job *first,
                              ppl_error *error);

/* Closes the logs and, if status is PPL_OK, writes the report. Returns the first failure. */
ppl_status ppl_study_close_files(struct ppl_study_state *study, ppl_status status,
                                 ppl_error *error);

#endif
