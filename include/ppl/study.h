/**
 * ppl/study.h - comparing agents over many runs, on all cores
 *
 * This is part of the optional library ppl-study. A study runs each variant of an agent on the
 * same worlds, and gives every measure with its interval. Its settings are the options of ppl-pig
 * and ppl-learn, which are little more than this call: they name its logs, checkpoints and report.
 *
 *     const ppl_setting settings[] = {{"runs", "100"}, {"report", "r.html"}, {NULL, NULL}};
 *     const ppl_setting strategies[] = {{"strategy", "plan,random"}, {NULL, NULL}};
 *     const ppl_variant variants[] = {{"explorer", strategies}, {"mine"}};
 *     const ppl_study study = {sizeof study, settings, 2, variants, .registry = &my_types};
 *     ppl_study_run(&study, &results, &error);
 *
 * Every setting is checked, and every file claimed by the rules of ppl_outputs, before anything is
 * written. A run depends only on the seed and its number, never on the threads.
 */
#ifndef PPL_STUDY_H
#define PPL_STUDY_H

#include <ppl/catalog.h>
#include <ppl/checkpoint.h>
#include <ppl/results.h>
#include <ppl/run.h>

/** The most variants in a study. */
#define PPL_MAX_VARIANTS 1000

/**
 * An agent and its settings. A list with commas in strategy, prior, memory or model stands for one
 * variant for each item.
 */
typedef struct ppl_variant {
    const char *agent; /* NULL for the one that is resumed; else explorer, or context in trials */
    const ppl_setting *settings;
} ppl_variant;

/**
 * What to run. All but size may be zero. Runs on a driver or a recording take turns, on the
 * caller's thread. The callbacks may come on any of the study's threads.
 */
typedef struct ppl_study {
    size_t size;                 /* sizeof(ppl_study), so that fields can be added */
    const ppl_setting *settings; /* those of ppl_study_settings */
    size_t variant_count;
    const ppl_variant *variants;      /* [variant_count] */
    const ppl_setting *body_settings; /* or, with replay, those of ppl_replay_settings */
    bool in_trials;                   /* a run is a number of trials, as in ppl-learn */
    const ppl_registry *registry;     /* your own types */
    const ppl_host *host;             /* drivers, a person to prompt, and when to stop */
    const char *const *spared;        /* other files that must not be written; ends with NULL */

    void *user;
    /* Is told what a person should know, such as where a robot's files are kept. */
    void (*notice)(void *user, const char *text);
    /* Is told the share that is done, ten times a second, on the caller's thread. */
    void (*progress)(void *user, double share);
    /*
     * Watch each run from before its first step. With either, the runs take turns. The first run is
     * also shown to on_run before any file is written, so that it can be refused.
     */
    ppl_status (*on_run)(void *user, const ppl_agent *agent, ppl_body *body, ppl_error *error);
    ppl_status (*on_step)(void *user, const ppl_step *step, ppl_error *error);
    /* Is lent each run that has finished, as it would be saved. */
    ppl_status (*on_end)(void *user, size_t variant, uint64_t run, const ppl_checkpoint *learned,
                         ppl_error *error);

    /* Both or neither: the study is one run of your own agent on your own body, which you keep. */
    ppl_agent *agent;
    ppl_body *body;
} ppl_study;

/** Returns the settings of a study in steps or in trials, a constant. Cost: O(1). */
PPL_API const ppl_setting_info *ppl_study_settings(bool in_trials);

/**
 * Runs a study, and gives its results, which the caller frees. However it ends, what was learned
 * is in its checkpoints. Cost: that of the runs.
 */
PPL_API ppl_status ppl_study_run(const ppl_study *study, ppl_results **results, ppl_error *error);

/**
 * Joins the JSON of shards into the results that one process would have given; the caller frees
 * them. Settings, which may be NULL, can give the whole study's first-run and runs. Shards of
 * different studies, and runs that are missing or doubled, give PPL_E_FORMAT. Cost: O(files).
 */
PPL_API ppl_status ppl_study_merge_results(size_t count, const char *const *paths,
                                           const ppl_setting *settings, ppl_results **results,
                                           ppl_error *error);

/**
 * As ppl_study_merge_results, for the logs of shards, into the file output. Notice, which may be
 * NULL, is told if a file there is moved aside, or if runs differ in length. Cost: O(files).
 */
PPL_API ppl_status ppl_study_merge_logs(size_t count, const char *const *paths,
                                        const ppl_setting *settings, const char *output,
                                        void (*notice)(void *user, const char *text), void *user,
                                        ppl_error *error);

#endif
