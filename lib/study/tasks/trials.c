/* A run of trials. Its history is the number given up, then each trial's steps and optimum. */
#include "io/notes.h"
#include "study/tasks/common.h"
#include "study/tasks/tasks.h"

#include <math.h>

enum { STEPS_A_POSE = 100 };

struct trials {
    struct ppl_job *job;
    double total_steps;  /* of those that have ended */
    uint64_t next_trial; /* as the body counts */
    char next_trial_text[24];
};

const char *ppl_job_max_steps(const struct ppl_job *job)
{
    const char *const given = ppl_settings_value(job->study->plan.settings, "max-steps");
    return given ? given : ppl_job_note(job, PPL_MAX_STEPS_NOTE);
}

static size_t trials_ended(const struct ppl_job *job)
{
    return job->history.count / 2;
}

/* A robot cannot be saved, so a note tells it where the lamps' schedule goes on. */
static void count_on_to(struct trials *trials, uint64_t next_trial)
{
    trials->next_trial = next_trial;
    /* Printing it takes as long as a short trial, so it waits for a checkpoint to be wanted. */
    if (trials->job->study->config.save || trials->job->study->plan.on_end)
        snprintf(trials->next_trial_text, sizeof trials->next_trial_text, "%" PRIu64, next_trial);
}

static ppl_status end_trial(struct trials *trials, const ppl_step *step, ppl_error *error)
{
    struct ppl_job *const job = trials->job;
    uint32_t fewest = PPL_NONE;
    const bool is_known = ppl_body_fewest_steps(job->body, &fewest);
    /* Not the episode's steps: a trial that had to be begun again has cost all its attempts. */
    PPL_TRY(
        ppl_numbers_add(&job->history, (double)step->progress->steps - trials->total_steps, error));
    PPL_TRY(ppl_numbers_add(&job->history, fewest == PPL_NONE ? NAN : (double)fewest, error));
    job->history.value[0] += step->cut_short;
    trials->total_steps = (double)step->progress->steps;
    count_on_to(trials, trials->next_trial + 1);
    if (is_known && fewest == PPL_NONE)
        return PPL_FAIL(error, PPL_E_UNREACHABLE,
                        "trial %zu was given up after %" PRIu64
                        " steps: the lit lamp is unreachable from the start",
                        trials_ended(job), step->progress->episode_steps);
    return PPL_OK;
}

static ppl_status on_step(void *user, const ppl_step *step, ppl_error *error)
{
    struct trials *const trials = user;
    const ppl_status ended = step->progress->in_episode ? PPL_OK : end_trial(trials, step, error);
    PPL_TRY(ppl_job_step(trials->job, step, NULL, error));
    return ended;
}

static ppl_status record(struct ppl_job *job, ppl_error *error)
{
    const double *const history = job->history.value;
    double excess = 0;
    for (size_t i = 0; i < trials_ended(job); i++)
        excess += history[2 * i + 1] - history[2 * i + 2];
    PPL_TRY(ppl_job_record_agent(job, error));
    PPL_TRY(ppl_job_record_list(job, "steps_per_trial", trials_ended(job), 2, history + 1, error));
    PPL_TRY(
        ppl_job_record_list(job, "optimal_per_trial", trials_ended(job), 2, history + 2, error));
    PPL_TRY(ppl_job_record(job, "excess_steps", excess, error));
    return ppl_job_record(job, "trials_given_up", history[0], error);
}

/* The steps that its learner took before the first trial of any study, as under ppl_run. */
static ppl_status find_earlier_steps(const struct ppl_job *job, uint64_t *steps, ppl_error *error)
{
    const ppl_progress *const now = ppl_agent_progress(job->agent);
    const char *const noted = ppl_job_note(job, "earlier-steps");
    if (job->history.count > 0)
        return ppl_parse_whole("earlier-steps", noted ? noted : "0", 0, now->steps, steps, error);
    *steps = now->steps - (now->in_episode ? now->episode_steps : 0);
    return PPL_OK;
}

static ppl_status run_trials(struct ppl_job *job, ppl_error *error)
{
    const struct ppl_study_config *const config = &job->study->config;
    const uint64_t last =
        config->until == PPL_NOT_GIVEN ? trials_ended(job) + config->length : config->until;
    PPL_TRY(ppl_job_catch_up(job, false, error));
    uint64_t earlier = 0;
    PPL_TRY(find_earlier_steps(job, &earlier, error));
    if (job->history.count == 0)
        PPL_TRY(ppl_numbers_add(&job->history, 0, error));

    struct trials trials = {
        .job = job, .total_steps = (double)earlier, .next_trial = 1 + trials_ended(job)};
    for (size_t i = 0; i < trials_ended(job); i++)
        trials.total_steps += job->history.value[2 * i + 1];
    const ppl_setting *body_settings = NULL;
    ppl_body_origin(job->body, &body_settings, &(ppl_seed){0});
    const char *const first = ppl_settings_value(body_settings, "first-trial");
    if (first)
        PPL_TRY(ppl_parse_whole("first-trial", first, 1, UINT64_MAX, &trials.next_trial, error));
    count_on_to(&trials, trials.next_trial);

    const char *const limit = ppl_job_max_steps(job);
    char earlier_text[24];
    snprintf(earlier_text, sizeof earlier_text, "%" PRIu64, earlier);
    ppl_setting notes[4] = {{"first-trial", trials.next_trial_text},
                            {limit ? PPL_MAX_STEPS_NOTE : NULL, limit}};
    notes[limit ? 2 : 1] = (ppl_setting){earlier ? "earlier-steps" : NULL, earlier_text};
    const uint64_t by_size = (uint64_t)STEPS_A_POSE * ppl_body_describe(job->body)->states;
    ppl_run_options options = {
        .size = sizeof options,
        .episodes = last - trials_ended(job),
        .episode_steps = by_size > PPL_SHORTEST_TRIAL_LIMIT ? by_size : PPL_SHORTEST_TRIAL_LIMIT,
        .on_step = on_step,
        .user = &trials};
    if (limit)
        PPL_TRY(ppl_parse_whole("max-steps", limit, 1, UINT64_MAX, &options.episode_steps, error));
    job->notes = notes;
    const ppl_status status = ppl_job_run(job, &options, NULL, error);
    job->notes = NULL;
    return status == PPL_OK ? record(job, error) : status;
}

static ppl_status open_trials(struct ppl_job *job, ppl_error *error)
{
    PPL_TRY(ppl_job_open(job, error));
    PPL_TRY(ppl_job_read_history(job, error));
    if (job->history.count > 0 && job->history.count % 2 == 0)
        return PPL_FAIL(error, PPL_E_FORMAT, "the checkpoint's trials are damaged");
    if (trials_ended(job) > job->study->config.until)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "--until: run %" PRIu64 " has %zu trials already",
                        job->run, trials_ended(job));
    return PPL_OK;
}

const struct ppl_task ppl_trials_task = {.default_body = "corridors",
                                         .default_agent = "context",
                                         .history_note = PPL_TRIALS_NOTE,
                                         .open = open_trials,
                                         .run = run_trials};
