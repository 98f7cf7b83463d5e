/* One run of a light seeker: setting it up, counting its trials, and recording the outcome. */
#include "learn/learn.h"
#include "learn/trials.h"
#include "learn/watch.h"

#include <inttypes.h>
#include <math.h>

enum { STEPS_A_POSE = 100, SHORTEST_LIMIT = 10000 };

struct run {
    struct job *job;
    struct trials trials;
    struct watch *watch;
};

static ppl_status end_trial(struct run *run, const ppl_step *step, ppl_error *error)
{
    uint32_t fewest = PPL_NONE;
    const bool known = ppl_body_fewest_steps(run->job->body, &fewest);
    /* Not the episode's steps: a trial that had to be begun again has cost all its attempts. */
    trials_add(&run->trials, (double)step->progress->steps - run->trials.total_steps,
               fewest == PPL_NONE ? NAN : (double)fewest, step->cut_short);
    if (known && fewest == PPL_NONE)
        return ppl_fail(error, PPL_E_UNREACHABLE,
                        "trial %zu was given up after %" PRIu64
                        " steps: the lit lamp is unreachable from the start",
                        run->trials.count, step->progress->episode_steps);
    return PPL_OK;
}

static ppl_status on_step(void *user, const ppl_step *step, ppl_error *error)
{
    struct run *const run = user;
    const ppl_status ended = step->progress->in_episode ? PPL_OK : end_trial(run, step, error);
    TRY(job_step(run->job, step, NULL, error));
    if (run->watch && ended == PPL_OK) {
        const double start = ppl_clock_seconds();
        TRY(watch_step(run->watch, step, error));
        run->job->untimed_seconds += ppl_clock_seconds() - start;
    }
    return ended;
}

static const ppl_setting *make_notes(void *user)
{
    return trials_notes(&((struct run *)user)->trials);
}

static ppl_status set_up(struct job *job, ppl_error *error)
{
    const struct study *const study = job->study;
    const struct variant *const variant = &study->variants[job->variant];
    TRY(job_open_body(job, error));
    if (!job->agent)
        return job_make_agent(job, variant->settings, error);

    const ppl_agent_type *const type = ppl_agent_type_of(job->agent);
    if (type == ppl_explorer_type())
        return ppl_fail(error, PPL_E_ARGUMENT, "the checkpoint holds an explorer: use ppl-pig");
    if (type != variant->type && given_value(study->line, "agent"))
        return ppl_fail(error, PPL_E_ARGUMENT, "--agent cannot change when resuming: it was %s",
                        type->name);
    return job_make_agent(job, given_for_seekers(study->line), error);
}

static ppl_status record(const struct run *run, ppl_error *error)
{
    struct job *const job = run->job;
    const struct trials *const trials = &run->trials;
    double excess = 0;
    for (size_t i = 0; i < trials->count; i++)
        excess += trials->steps[i] - trials->optimal[i];
    TRY(job_record(job, "steps", (double)ppl_agent_progress(job->agent)->steps, error));
    TRY(job_record_list(job, "steps_per_trial", trials->count, trials->steps, error));
    TRY(job_record_list(job, "optimal_per_trial", trials->count, trials->optimal, error));
    TRY(job_record(job, "excess_steps", excess, error));
    return job_record(job, "trials_given_up", trials->given_up, error);
}

static uint64_t longest_trial(const struct learn_config *config, const ppl_body_info *info)
{
    const uint64_t by_size = (uint64_t)STEPS_A_POSE * info->states;
    if (config->max_steps)
        return config->max_steps;
    return by_size > SHORTEST_LIMIT ? by_size : SHORTEST_LIMIT;
}

static ppl_status run_trials(struct run *run, const struct learn_config *config, ppl_error *error)
{
    struct job *const job = run->job;
    const ppl_setting *const notes = job->resumed ? ppl_checkpoint_notes(job->resumed) : NULL;
    TRY(trials_open(&run->trials, notes, config->trials, error));
    const ppl_setting *body_settings = NULL;
    ppl_body_origin(job->body, &body_settings, &(ppl_seed){0});
    const char *const first = setting_value(body_settings, "first-trial");
    if (first)
        TRY(ppl_parse_whole("first-trial", first, 1, UINT64_MAX, &run->trials.next_trial, error));
    if (config->watch)
        TRY(watch_open(job->agent, job->body, &run->watch, error));

    job->make_notes = make_notes;
    const ppl_run_options options = {.size = sizeof options,
                                     .episodes = config->trials,
                                     .episode_steps =
                                         longest_trial(config, ppl_body_describe(job->body)),
                                     .on_step = on_step,
                                     .user = run};
    TRY(job_run(job, &options, error));
    return record(run, error);
}

ppl_status seek(struct job *job, ppl_error *error)
{
    TRY(set_up(job, error));
    struct run run = {.job = job};
    const ppl_status status = run_trials(&run, job->study->own, error);
    if (run.watch)
        watch_close(run.watch);
    trials_close(&run.trials);
    return status;
}
