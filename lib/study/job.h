/* Running a job that has been opened: its log, its checkpoint and its measures. */
#ifndef PPL_STUDY_JOB_H
#define PPL_STUDY_JOB_H

#include "study/state.h"

/* Fills the history of a resumed run from its checkpoint. */
ppl_status ppl_job_read_history(struct ppl_job *job, ppl_error *error);

/*
 * Starts a resumed run over, if it can be repeated, when its log lacks steps that its checkpoint
 * has or the task lacks scores of them. Otherwise the person is told what is missing or doubled.
 */
ppl_status ppl_job_catch_up(struct ppl_job *job, bool lacks_scores, ppl_error *error);

/*
 * Takes steps by ppl_run, or by take_steps unless that is NULL, and saves however that ends. The
 * options' on_step must call ppl_job_step. With no limit on steps or episodes, none is taken.
 */
ppl_status ppl_job_run(struct ppl_job *job, const ppl_run_options *options,
                       ppl_status (*take_steps)(struct ppl_job *job, ppl_error *error),
                       ppl_error *error);

/* The general case of ppl_job_step. */
ppl_status ppl_job_step_slowly(struct ppl_job *job, const ppl_step *step, const double *extra,
                               ppl_error *error);

/* Logs a step, with values for the task's extra columns or NULL; saves or stops if that is due. */
static inline ppl_status ppl_job_step(struct ppl_job *job, const ppl_step *step,
                                      const double *extra, ppl_error *error)
{
    const bool is_plain = !job->minds_each_step && !step->restarts && !ppl_job_has_ticked(job);
    return is_plain ? PPL_OK : ppl_job_step_slowly(job, step, extra, error);
}

/* Frees everything, and hands the log on to the next run if this one has_begun. */
ppl_status ppl_job_end(struct ppl_job *job, bool has_begun, ppl_error *error);

ppl_status ppl_numbers_add(struct ppl_numbers *numbers, double value, ppl_error *error);

#endif
