/* One run of one variant: its body and agent, its log and its checkpoint. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "common/program.h"
#include "common/study.h"

#include <ppl/checkpoint.h>
#include <ppl/log.h>
#include <ppl/stream.h>
#include <stdio.h>

struct job {
    struct study *study;
    size_t variant;
    uint64_t run;
    ppl_body *body;
    ppl_agent *agent;
    ppl_checkpoint *resumed; /* NULL in a fresh run */
    bool is_restored;        /* the body too is as it was saved */

    /* The program may set these before job_run. */
    const char *const *extra_columns;
    const ppl_setting *(*make_notes)(void *user); /* for the checkpoint; user is the run's */
    /* Takes the steps in place of ppl_run, as a recording does. */
    ppl_status (*take_steps)(void *user, const ppl_run_options *options, ppl_error *error);
    double untimed_seconds; /* spent in on_step, but not on steps */

    ppl_log *log;
    uint64_t logged_steps; /* that a crashed run wrote past its checkpoint, and now repeats */
    FILE *spool;           /* holds the log's rows until it is this run's turn */
    const char *save_path;
    double save_due;
    const ppl_run_options *options;
    ppl_progress start;
    uint32_t tick;
    int64_t thousandths_told;
};

void job_begin(struct job *job, struct study *study, size_t variant, uint64_t run);

/* Opens the body. When resuming it also loads the agent, and the two are as they were saved. */
ppl_status job_open_body(struct job *job, ppl_error *error);

/* Makes the variant's agent with these settings, unless one was loaded. */
ppl_status job_make_agent(struct job *job, const ppl_setting *settings, ppl_error *error);

/* The value of one of the agent's settings, given or default; NULL if it has none. */
const char *job_setting(const struct job *job, const char *name);

/*
 * Runs, and saves however that ends. The options' on_step must call job_step. With no limit on
 * steps or episodes, no step is taken.
 */
ppl_status job_run(struct job *job, const ppl_run_options *options, ppl_error *error);

/* What job_step does at each tick: shows progress, saves if that is due, and heeds a stop. */
ppl_status job_attend(struct job *job, ppl_error *error);

/* Logs a step, with values for the extra columns or NULL. */
static inline ppl_status job_step(struct job *job, const ppl_step *step, const double *extra,
                                  ppl_error *error)
{
    if (step->restarts)
        say("the body restarted; going on from a reset");
    if (job->log && step->progress->steps > job->logged_steps)
        TRY(ppl_log_write(job->log, step, extra, error));
    const bool ticked = atomic_load_explicit(&job->study->tick, memory_order_relaxed) != job->tick;
    return ticked || was_interrupted() ? job_attend(job, error) : PPL_OK;
}

/* Keeps what the run measured. */
ppl_status job_record(struct job *job, const char *name, double value, ppl_error *error);
ppl_status job_record_list(struct job *job, const char *name, size_t count, const double *values,
                           ppl_error *error);

/* The facts to report, for the first run to add to; NULL in the others. */
json_t *job_facts(const struct job *job);

/* Frees everything, and hands the log on to the next run. */
ppl_status job_end(struct job *job, ppl_error *error);

#endif
