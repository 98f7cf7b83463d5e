/* A study under way: its variants, and the jobs that are one run of one variant each. */
#ifndef PPL_STUDY_STATE_H
#define PPL_STUDY_STATE_H

#include "study/results/store.h"

#include <inttypes.h>
#include <limits.h>
#include <ppl/checkpoint.h>
#include <ppl/log.h>
#include <ppl/outputs.h>
#include <ppl/prediction.h>
#include <ppl/replay.h>
#include <ppl/study.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define PPL_NOT_GIVEN UINT64_MAX

struct ppl_study_config {
    const char *body, *replay; /* the last, if there are several recordings */
    uint64_t most_choices;
    uint64_t seed, runs, first_run;
    uint64_t length, until; /* in steps or in trials; either may be PPL_NOT_GIVEN */
    uint64_t max_steps;
    uint32_t threads, horizon;
    const char *log, *save, *resume, *export, *report, *choice_log;
    double save_every;
    bool curve;
};

/* The runs of a variant share a log, and take turns to write to it. */
struct ppl_shared_log {
    char *header;
    bool names_study;     /* unless it goes on from a log that does not */
    uint64_t kept_bytes;  /* of the log that it goes on from; else 0 */
    uint64_t *last_steps; /* [runs] that those bytes hold; NULL if there are none */
    int descriptor;
    uint64_t runs_done;
};

struct ppl_study_variant {
    struct ppl_study_state *study;
    char *name; /* tells it from the others; NULL if there are none */
    const ppl_agent_type *type;
    bool type_is_given;
    ppl_setting *settings;
    char id[PPL_STUDY_ID_SIZE];
    char saved_id[PPL_STUDY_ID_SIZE];         /* that its checkpoints had; empty if they had none */
    char earlier_ids[16 * PPL_STUDY_ID_SIZE]; /* the latest that it has had, apart from id */
    uint64_t saved_run; /* the first run that has a checkpoint, or PPL_NOT_GIVEN */
    uint64_t stamp;     /* of its files, from before they were read */
    struct ppl_shared_log log;
    ppl_replay *replay; /* that is being read, among: */
    struct ppl_recording {
        const char *path;
        ppl_replay *replay;
        uint64_t end_run; /* the first of the study's that is past it */
    } * recordings;
    size_t recording_count, recording_capacity;
    uint64_t rows; /* in them all */
};

struct ppl_study_state {
    ppl_study plan;
    ppl_host host;
    struct ppl_study_config config;
    const struct ppl_task *task;
    struct ppl_study_variant *variants;
    size_t variant_count, variant_capacity;
    const struct ppl_study_variant *first_saved; /* the first that has a checkpoint to resume */
    ppl_results *results;

    ppl_outputs *outputs;
    bool is_on_robot, takes_turns;
    bool saves_for_report; /* and for nothing else, so only the runs that it reads are saved */
    char folder[PATH_MAX]; /* for a robot's files that were not asked for, or else a report's */
    char own_log[PATH_MAX + 16],
        own_save[PATH_MAX + 16]; /* in that folder; the config names them */

    /* Shared by the threads: under the lock, unless atomic. */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint32_t threads_at_work;
    uint64_t jobs_begun;
    int64_t thousandths_done; /* of a job each */
    _Atomic uint32_t tick;    /* moves ten times a second, and when the study must stop */
    _Atomic bool must_stop;
    ppl_status status; /* the first failure, set by whoever sets must_stop */
    ppl_error error;
};

/* Numbers that a checkpoint keeps as one note. */
struct ppl_numbers {
    double *value;
    size_t count, capacity;
};

struct ppl_job {
    struct ppl_study_state *study;
    struct ppl_study_variant *variant;
    uint64_t run;

    /* From opening. */
    ppl_body *body;
    ppl_agent *agent;
    bool borrows_body;       /* so it neither renews nor frees it */
    bool is_idle;            /* the body cannot act: it is a recording, or a robot that is away */
    ppl_checkpoint *resumed; /* or, for a run that never started, that of another; or NULL */
    bool is_new;             /* it has no checkpoint of its own */
    uint64_t saved_steps;    /* in that checkpoint */
    bool is_redirected;      /* the agent has been given a new errand */
    bool is_restored;        /* the body too is as it was saved */
    bool goes_on_alike;      /* and no setting has changed */
    bool is_repeatable;      /* its seed and settings alone lead to where it is */
    ppl_archive *awaited;    /* the saved agent, while the run is repeated up to it */

    /* The task's own. */
    struct ppl_numbers history; /* kept as the note that the task names */
    const ppl_setting *notes;   /* further ones, or NULL */

    /* The model as it stands halfway through the run, scored on the second half. */
    uint64_t halfway, prediction_spacing;
    ppl_accuracy *accuracy;

    /* While it runs. */
    const ppl_run_options *options;
    ppl_progress start;
    ppl_log *log;
    uint64_t logged_steps; /* that the log holds already */
    FILE *spool;           /* holds the log's rows until it is this run's turn */
    bool is_saved;
    bool minds_each_step; /* for a log, a caller, a robot or an awaited agent */
    double save_due, untimed_seconds;
    uint32_t tick;
    int64_t thousandths_told;
};

/* What the runs of a study do: take steps, make trials, or read a recording. */
struct ppl_task {
    const char *default_body, *default_agent;
    const char *history_note;
    const char *const *extra_columns; /* of the log */
    /* Opens the job's body and agent, and refuses what cannot be run. It writes nothing. */
    ppl_status (*open)(struct ppl_job *job, ppl_error *error);
    ppl_status (*run)(struct ppl_job *job, ppl_error *error);
};

/*
 * The file of a variant, or of one run of it unless that is PPL_NOT_GIVEN, until the end of the
 * block. Where there are several, their names go before the extension, as in maze.vi.run3.ppl.
 * Base is a path in the config, and so has room for those; if it is NULL, so is the result.
 */
#define PPL_PATH(variant, run, base) ppl_variant_path(variant, run, base, (char[PATH_MAX]){""})
#define PPL_LOG_PATH(variant) PPL_PATH(variant, PPL_NOT_GIVEN, (variant)->study->config.log)

static inline const char *ppl_variant_path(const struct ppl_study_variant *variant, uint64_t run,
                                           const char *base, char path[PATH_MAX])
{
    if (!base || strcmp(base, "/dev/null") == 0)
        return base;
    char infix[32];
    snprintf(infix, sizeof infix, "run%" PRIu64, run);
    snprintf(path, PATH_MAX, "%s", base);
    if (variant->name)
        ppl_file_add_infix(PATH_MAX, path, variant->name, NULL);
    if (run != PPL_NOT_GIVEN && variant->study->config.runs > 1)
        ppl_file_add_infix(PATH_MAX, path, infix, NULL);
    return path;
}

/* A study's page reads the checkpoints of so many runs, for what their logs do not hold. */
enum { PPL_REPORTED_CHECKPOINTS = 200 };

static inline bool ppl_job_is_first(const struct ppl_job *job)
{
    return job->run == job->study->config.first_run;
}

static inline bool ppl_job_has_ticked(const struct ppl_job *job)
{
    return atomic_load_explicit(&job->study->tick, memory_order_relaxed) != job->tick;
}

static inline bool ppl_study_is_given(const struct ppl_study_state *study, const char *name)
{
    return ppl_settings_value(study->plan.settings, name) != NULL;
}

static inline bool ppl_study_is_interrupted(const struct ppl_study_state *study)
{
    return study->host.interrupted && study->host.interrupted(study->host.user);
}

/* Call it on the caller's thread, and with the lock if others are at work. */
static inline void ppl_study_show_progress(const struct ppl_study_state *study)
{
    const double jobs = (double)study->config.runs * (double)study->variant_count;
    if (study->plan.progress)
        study->plan.progress(study->plan.user, (double)study->thousandths_done / 1000 / jobs);
}

/* Tells the person something, formatted as by printf. */
#define PPL_NOTICE(study, ...)                                                                     \
    do {                                                                                           \
        ppl_error noticed;                                                                         \
        ppl_fail(&noticed, PPL_OK, __VA_ARGS__);                                                   \
        if ((study)->plan.notice)                                                                  \
            (study)->plan.notice((study)->plan.user, noticed.message);                             \
    } while (0)

#endif
