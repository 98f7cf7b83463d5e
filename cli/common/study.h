/* A study: every variant of an agent on the same worlds, run after run, on all cores. */
#ifndef CLI_STUDY_H
#define CLI_STUDY_H

#include "common/options.h"
#include "common/results.h"

#include <pthread.h>
#include <stdatomic.h>

/* The options that ppl-pig and ppl-learn share. */
struct study_config {
    const char *body;
    uint64_t seed, runs, first_run;
    uint32_t threads;
    const char *log, *save, *resume, *report;
    double save_every;
    bool json;
};

extern const ppl_setting_info study_options[];

/* One agent and its settings. Its runs share a log, and take turns to write to it. */
struct variant {
    const char *name; /* tells it from the others */
    const ppl_agent_type *type;
    const ppl_setting *settings;
    int log_descriptor;
    bool log_is_open;
    uint64_t runs_logged;
};

struct job;

struct study {
    /* Set by study_read. */
    const struct command_line *line;
    struct study_config config;
    const ppl_host *host;
    const char *body_spec;
    const ppl_setting *body_settings;
    struct variant *variants;
    struct results *results; /* one for each variant */
    size_t variant_count;

    /* Set by the program. */
    ppl_status (*run_job)(struct job *job, ppl_error *error);
    const void *own;
    bool takes_no_step; /* then a checkpoint needs no robot */
    bool owns_terminal; /* then there is no progress bar */

    /* Shared by the threads: under the lock, unless atomic. */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint32_t threads_at_work;
    ppl_status status;
    ppl_error error;
    bool is_on_robot;    /* then there is only one thread */
    const char *scratch; /* a folder for what only the report needs */
    uint64_t jobs_begun;
    int64_t thousandths_done; /* of a job each */
    _Atomic uint32_t tick;    /* moves ten times a second, and when the study fails */
    _Atomic bool failed;
};

/* Reads the shared options, and makes room for the variants, which the program then fills in. */
void study_read(struct study *study, const struct command_line *line, const char *default_body,
                size_t variant_count);

/* Runs every job, and writes the report if one was asked for. */
ppl_status study_run(struct study *study, ppl_error *error);

/* Prints the results as JSON if that was asked for; returns whether it was. */
bool study_print_json(const struct study *study);

/* Ends the study's life, and returns the exit status. */
int study_finish(struct study *study, ppl_status status, const ppl_error *error);

#endif
