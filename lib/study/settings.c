#include "study/stages.h"

enum { LONGEST_PATH = PATH_MAX / 2 }; /* leaves room for the names of a variant and a run */

#define ROW(field, name, placeholder, fallback, type, min, max, help)                              \
    {                                                                                              \
        name, placeholder, fallback, help, offsetof(struct ppl_study_config, field),               \
            PPL_SETTING_##type, min, max                                                           \
    }

#define SHARED_ROWS                                                                                \
    ROW(body, "body", "SPEC", NULL, TEXT, 0, 0,                                                    \
        "a map's file, a simulation, a robot or a program"),                                       \
        ROW(seed, "seed", "N", "1", U64, 0, 0x1p64, "draws the worlds and every random choice"),   \
        ROW(runs, "runs", "N", "1", U64, 1, 1e7, "independent runs to average"),                   \
        ROW(first_run, "first-run", "K", "0", U64, 0, 1e15,                                        \
            "the number of the first run, to split a study into shards"),                          \
        ROW(threads, "threads", "N", NULL, U32, 1, 1024,                                           \
            "the most runs at a time (one for each core)"),                                        \
        ROW(log, "log", "FILE.csv", NULL, TEXT, 0, 0, "write a row for every step"),               \
        ROW(save, "save", "FILE", NULL, TEXT, 0, 0, "keep a checkpoint, however the run ends"),    \
        ROW(save_every, "save-every", "SECONDS", "5", REAL, 0, 1e9,                                \
            "the time between checkpoints"),                                                       \
        ROW(resume, "resume", "FILE", NULL, TEXT, 0, 0, "go on from a checkpoint"),                \
        ROW(report, "report", "FILE.html", NULL, TEXT, 0, 0, "draw the results on one page")

const ppl_setting_info *ppl_study_settings(bool in_trials)
{
    static const ppl_setting_info of_steps[] = {
        SHARED_ROWS,
        ROW(length, "steps", "N", NULL, U64, 0, 1e15,
            "actions to take (20 for each state and at least 3200; 1400 on a robot)"),
        ROW(until, "until", "N", NULL, U64, 0, 1e15,
            "go on until every run has N steps in all, as to finish an interrupted study"),
        ROW(export, "export", "FILE.mdp", NULL, TEXT, 0, 0,
            "write the model as a Cassandra MDP; to FILE.pomdp, its hidden states"),
        ROW(curve, "curve", NULL, NULL, FLAG, 0, 0,
            "give the learning curve, as a comparison does"),
        ROW(horizon, "horizon", "N", NULL, U32, 1, PPL_MAX_PREDICTION_LENGTH,
            "score predictions 1 to N actions ahead, from the first half on the second"),
        ROW(replay, "replay", "FILE.csv ...", NULL, TEXT, 0, 0,
            "learn from a recorded log, not a body; - is standard input; several are one group"),
        ROW(most_choices, "choices", "N", "50000", U64, 0, 1e7,
            "the most recorded steps whose choices are fitted; 0 only learns"),
        ROW(choice_log, "choice-log", "FILE.csv", NULL, TEXT, 0, 0,
            "write the terms and probability of every recorded option"),
        {0}};
    static const ppl_setting_info of_trials[] = {
        SHARED_ROWS,
        ROW(length, "trials", "N", "45", U64, 1, 1e7, "times to seek the light"),
        ROW(until, "until", "N", NULL, U64, 1, 1e7,
            "go on until every run has N trials in all, as to finish an interrupted study"),
        ROW(max_steps, "max-steps", "N", NULL, U64, 1, 1e15,
            "give a trial up after so many actions (100 for each pose and at least 10000)"),
        {0}};
    return in_trials ? of_trials : of_steps;
}

/* A recording has made its choices already, in a body of its own. */
static ppl_status check_replay(const struct ppl_study_state *study, ppl_error *error)
{
    static const char *const live[] = {"body",  "runs",     "first-run", "threads",        "curve",
                                       "until", "strategy", "then",      "gain-threshold", "goal"};
    const ppl_study *const plan = &study->plan;
    const char *idle = NULL;
    for (const ppl_setting *given = plan->body_settings; given->name; given++)
        if (!ppl_settings_find(ppl_replay_settings(), given->name))
            idle = given->name;
    for (size_t i = 0; i < PPL_COUNT_OF(live); i++) {
        idle = ppl_study_is_given(study, live[i]) ? live[i] : idle;
        for (size_t variant = 0; variant < plan->variant_count; variant++)
            idle = ppl_settings_value(plan->variants[variant].settings, live[i]) ? live[i] : idle;
    }
    if (idle)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "--%s has no meaning with --replay", idle);
    if (ppl_study_is_given(study, "seed") && !study->config.save)
        return PPL_FAIL(
            error, PPL_E_ARGUMENT,
            "--seed has no meaning with --replay, unless the learner is kept with --save");
    if (study->config.choice_log && study->config.most_choices == 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "--choice-log has nothing to write with --choices 0");
    if (study->config.length == 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "--steps must be at least 1 with --replay");
    return PPL_OK;
}

static ppl_status check_lent(const struct ppl_study_state *study, ppl_error *error)
{
    static const char *const chosen[] = {"body",    "seed",   "runs",  "first-run",
                                         "threads", "resume", "replay"};
    const ppl_study *const plan = &study->plan;
    if (!plan->agent || !plan->body || plan->variant_count || plan->body_settings->name)
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "a study of your own agent needs its body too, and no settings of either");
    for (size_t i = 0; i < PPL_COUNT_OF(chosen); i++)
        if (ppl_study_is_given(study, chosen[i]))
            return PPL_FAIL(error, PPL_E_ARGUMENT, "--%s has no meaning in one learner's own run",
                            chosen[i]);
    return PPL_OK;
}

static ppl_status check_live(const struct ppl_study_state *study, ppl_error *error)
{
    const ppl_body_kind *const kind =
        ppl_body_kind_of(study->config.body ? study->config.body : "", &study->host);
    for (const ppl_setting *given = study->plan.body_settings; given->name; given++)
        if (ppl_settings_find(ppl_replay_settings(), given->name) &&
            !ppl_settings_find(kind->settings, given->name))
            return PPL_FAIL(error, PPL_E_ARGUMENT,
                            "--%s describes a recorded log, so it needs --replay", given->name);
    if (study->config.choice_log || ppl_study_is_given(study, "choices"))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "--%s needs --replay",
                        study->config.choice_log ? "choice-log" : "choices");
    return PPL_OK;
}

ppl_status ppl_study_read_settings(struct ppl_study_state *study, ppl_error *error)
{
    struct ppl_study_config *const config = &study->config;
    const bool in_trials = study->plan.in_trials;
    config->length = config->until = PPL_NOT_GIVEN;
    if (ppl_settings_read(ppl_study_settings(in_trials), study->plan.settings, config, error) !=
        PPL_OK)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "--%s", error->message);

    const char *const paths[] = {config->log, config->save, config->resume, config->export,
                                 config->choice_log};
    for (size_t i = 0; i < PPL_COUNT_OF(paths); i++)
        if (paths[i] && (!paths[i][0] || strlen(paths[i]) > LONGEST_PATH))
            return PPL_FAIL(error, PPL_E_ARGUMENT, "a file's name is empty or too long");
    const char *const length = in_trials ? "trials" : "steps";
    if (config->until != PPL_NOT_GIVEN && ppl_study_is_given(study, length))
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "--%s counts further %s and --until counts them all: give one", length,
                        length);
    if (in_trials && (config->until == PPL_NOT_GIVEN ? config->length : config->until) >
                         PPL_MOST_VALUES / config->runs)
        return PPL_FAIL(
            error, PPL_E_LIMIT,
            "--trials times --runs is over the limit of %d; split the study with --first-run",
            PPL_MOST_VALUES);
    if (study->plan.agent || study->plan.body)
        PPL_TRY(check_lent(study, error));
    return config->replay ? check_replay(study, error) : check_live(study, error);
}
