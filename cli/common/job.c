#include "common/job.h"

#include "common/outputs.h"
#include "common/resume.h"
#include "common/shared_log.h"

#include <inttypes.h>
#include <math.h>
#include <ppl/file.h>

/* However large the model, saving takes no more than this share of the time. */
#define MOST_TIME_SAVING 0.1

void job_begin(struct job *job, struct study *study, size_t variant, uint64_t run)
{
    *job = (struct job){.study = study, .variant = variant, .run = run, .tick = study->tick};
}

static ppl_seed seed_of(const struct job *job)
{
    return (ppl_seed){job->study->config.seed, job->run};
}

ppl_status job_open_body(struct job *job, ppl_error *error)
{
    const struct study *const study = job->study;
    if (study->config.resume)
        return resume_job(job, error);
    return ppl_body_open(study->body_spec, study->body_settings, seed_of(job), study->host,
                         &job->body, error);
}

ppl_status job_make_agent(struct job *job, const ppl_setting *settings, ppl_error *error)
{
    if (job->agent)
        return check_resumed_settings(job, settings, error);
    return ppl_agent_new(job->study->variants[job->variant].type, ppl_body_describe(job->body),
                         settings, seed_of(job), &job->agent, error);
}

const char *job_setting(const struct job *job, const char *name)
{
    const char *const given = setting_value(ppl_agent_settings(job->agent), name);
    const ppl_setting_info *const info =
        ppl_settings_find(ppl_agent_type_of(job->agent)->settings, name);
    return given || !info ? given : info->fallback;
}

json_t *job_facts(const struct job *job)
{
    return job->run == job->study->config.first_run ? job->study->results[job->variant].facts
                                                    : NULL;
}

static json_t *settings_json(const ppl_setting *settings)
{
    json_t *const list = json_array();
    for (; settings && settings->name; settings++)
        json_array_append_new(list,
                              text_json(lasting_text("%s=%s", settings->name, settings->value)));
    return list;
}

static void state_facts(const struct job *job, json_t *facts)
{
    const ppl_body_info *const info = ppl_body_describe(job->body);
    const ppl_setting *body_settings = NULL;
    ppl_seed seed;
    const char *const spec = ppl_body_origin(job->body, &body_settings, &seed);
    json_object_set_new(facts, "body", text_json(spec ? spec : "none"));
    json_object_set_new(facts, "body_settings", settings_json(body_settings));
    json_object_set_new(facts, "agent", text_json(ppl_agent_type_of(job->agent)->name));
    json_object_set_new(facts, "agent_settings", settings_json(ppl_agent_settings(job->agent)));
    /* As text, since JSON's readers cannot all hold 64 bits. */
    json_object_set_new(facts, "seed", json_sprintf("%" PRIu64, ppl_agent_seed(job->agent).study));
    json_object_set_new(facts, "states", info->states ? json_integer(info->states) : json_null());
    json_object_set_new(facts, "actions", json_integer(info->actions));
}

static ppl_status open_outputs(struct job *job, ppl_error *error)
{
    struct study *const study = job->study;
    if (ppl_body_describe(job->body)->traits & PPL_BODY_PHYSICAL)
        TRY(keep_robot_outputs(study, error));

    job->save_path = checkpoint_path(study, job->variant, job->run);
    job->save_due = ppl_clock_seconds() + study->config.save_every;
    if (job->save_path)
        TRY(ppl_file_check(job->save_path, error));
    if (study->config.log)
        TRY(join_log(job, error));
    const char *const resumed = run_path(study, job->variant, job->run, study->config.resume);
    if (study->is_on_robot && !same_file(job->save_path, resumed))
        TRY(set_aside(job->save_path, error));
    return PPL_OK;
}

static ppl_status save(struct job *job, ppl_error *error)
{
    const double start = ppl_clock_seconds();
    const ppl_setting *const notes = job->make_notes ? job->make_notes(job->options->user) : NULL;
    const ppl_status status =
        ppl_checkpoint_save(job->save_path, job->agent, job->body, notes, error);
    const double end = ppl_clock_seconds();
    job->untimed_seconds += end - start;
    job->save_due = end + fmax(job->study->config.save_every, (end - start) / MOST_TIME_SAVING);
    return status;
}

static void tell_progress(struct job *job, double share)
{
    const int64_t thousandths = (int64_t)(1000 * share);
    pthread_mutex_lock(&job->study->lock);
    job->study->thousandths_done += thousandths - job->thousandths_told;
    pthread_mutex_unlock(&job->study->lock);
    job->thousandths_told = thousandths;
}

ppl_status job_attend(struct job *job, ppl_error *error)
{
    job->tick = job->study->tick;
    if (was_interrupted() || job->study->failed)
        return ppl_fail(error, PPL_E_INTERRUPTED, "interrupted");

    const ppl_progress *const now = ppl_agent_progress(job->agent);
    const ppl_run_options *const limits = job->options;
    tell_progress(job, limits->steps
                           ? (double)(now->steps - job->start.steps) / (double)limits->steps
                           : (double)(now->episodes - job->start.episodes) /
                                 (double)(limits->episodes + 1));
    if (!job->save_path || ppl_clock_seconds() < job->save_due)
        return PPL_OK;
    /* The log first, so that it is never behind the checkpoint. */
    if (job->log)
        TRY(ppl_log_flush(job->log, error));
    return save(job, error);
}

/* Keeps what was learned after a run that ended with status, and returns the first failure. */
static ppl_status keep_work(struct job *job, ppl_status status, ppl_error *error)
{
    if (job->log) {
        const ppl_status logged = ppl_log_flush(job->log, status == PPL_OK ? error : NULL);
        status = status == PPL_OK ? logged : status;
    }
    if (!job->save_path)
        return status;
    if (status == PPL_OK)
        return save(job, error);

    ppl_error cause;
    if (save(job, &cause) != PPL_OK)
        say("%s", cause.message);
    else if (job->study->config.save)
        say("saved %" PRIu64 " steps in %s", ppl_agent_progress(job->agent)->steps, job->save_path);
    return status;
}

ppl_status job_run(struct job *job, const ppl_run_options *options, ppl_error *error)
{
    job->options = options;
    job->start = *ppl_agent_progress(job->agent);
    TRY(open_outputs(job, error));
    if (job_facts(job) && !job->take_steps)
        state_facts(job, job_facts(job));

    const double start = ppl_clock_seconds();
    ppl_status status = PPL_OK;
    if (job->take_steps)
        status = job->take_steps(options->user, options, error);
    else if (options->steps || options->episodes)
        status = ppl_run(job->agent, job->body, options, error);
    const double seconds = ppl_clock_seconds() - start - job->untimed_seconds;

    struct results *const results = &job->study->results[job->variant];
    pthread_mutex_lock(&job->study->lock);
    results->seconds += seconds;
    results->timed_steps += (double)(ppl_agent_progress(job->agent)->steps - job->start.steps);
    pthread_mutex_unlock(&job->study->lock);

    /* Half of a bad recording must not replace a good checkpoint: the file can be read again. */
    const bool bad_recording = job->take_steps && status != PPL_OK && status != PPL_E_INTERRUPTED;
    return bad_recording ? status : keep_work(job, status, error);
}

static ppl_status record(struct job *job, const char *name, bool is_list, size_t count,
                         const double *values, ppl_error *error)
{
    pthread_mutex_lock(&job->study->lock);
    const ppl_status status = results_record(&job->study->results[job->variant], job->run, name,
                                             is_list, count, values, error);
    pthread_mutex_unlock(&job->study->lock);
    return status;
}

ppl_status job_record(struct job *job, const char *name, double value, ppl_error *error)
{
    return record(job, name, false, 1, &value, error);
}

ppl_status job_record_list(struct job *job, const char *name, size_t count, const double *values,
                           ppl_error *error)
{
    return record(job, name, true, count, values, error);
}

ppl_status job_end(struct job *job, ppl_error *error)
{
    ppl_log_free(job->log);
    ppl_agent_free(job->agent);
    ppl_body_free(job->body);
    ppl_checkpoint_free(job->resumed);
    tell_progress(job, 1);
    return job->study->config.log ? leave_log(job, error) : PPL_OK;
}
