#include "common/resume.h"

#include "common/idle_body.h"
#include "common/outputs.h"

#include <inttypes.h>
#include <string.h>

static ppl_status refuse_change(const char *name, const char *saved, ppl_error *error)
{
    return ppl_fail(error, PPL_E_ARGUMENT, "--%s cannot change when resuming: it was %s", name,
                    saved ? saved : "not given");
}

ppl_status check_resumed_settings(const struct job *job, const ppl_setting *settings,
                                  ppl_error *error)
{
    for (; settings && settings->name; settings++) {
        const char *const saved = job_setting(job, settings->name);
        if (!saved || strcmp(saved, settings->value) != 0)
            return refuse_change(settings->name, saved, error);
    }
    return PPL_OK;
}

static ppl_status load_agent(struct job *job, const char *path, ppl_error *error)
{
    const struct study *const study = job->study;
    TRY(ppl_checkpoint_read(path, &job->resumed, error));
    const ppl_status status = ppl_checkpoint_load_agent(job->resumed, NULL, &job->agent, error);
    if (status != PPL_OK)
        return ppl_fail(error, status, "%s: %s", path, error->message);

    const uint64_t seed = ppl_agent_seed(job->agent).study;
    if (given_value(study->line, "seed") && study->config.seed != seed)
        return refuse_change("seed", lasting_text("%" PRIu64, seed), error);
    return PPL_OK;
}

/* The saved settings that were not given again, and then those given. */
static const ppl_setting *overlay(const ppl_setting *saved, const ppl_setting *given)
{
    ppl_setting *const both =
        lasting(setting_count(saved) + setting_count(given) + 1, sizeof *both);
    size_t count = 0;
    for (; saved->name; saved++)
        if (!setting_value(given, saved->name))
            both[count++] = *saved;
    memcpy(both + count, given, setting_count(given) * sizeof *both);
    return both;
}

/* Opens a body that may differ from the saved one; if it is the same world, restores its state. */
static ppl_status open_given_body(struct job *job, const char *spec, const ppl_setting *settings,
                                  ppl_error *error)
{
    const ppl_seed seed = ppl_agent_seed(job->agent);
    TRY(ppl_body_open(spec, settings, seed, job->study->host, &job->body, error));
    TRY(ppl_agent_fits(job->agent, ppl_body_describe(job->body), error));
    const ppl_status restored = ppl_checkpoint_restore_body(job->resumed, job->body, error);
    job->is_restored = restored == PPL_OK && setting_count(job->study->body_settings) == 0;
    if (restored != PPL_E_FORMAT)
        return restored == PPL_E_UNSUPPORTED ? PPL_OK : restored;

    say("this is not the world that was saved: the learner goes on in it from a reset");
    ppl_body_free(job->body);
    job->body = NULL;
    return ppl_body_open(spec, settings, seed, job->study->host, &job->body, error);
}

/* Whether spec names a driver, and the one that the saved body had. */
static bool is_same_driver(const struct job *job, const char *spec, const char *saved_spec)
{
    const ppl_body_kind *const kind = ppl_body_kind_of(spec, job->study->host);
    return saved_spec && kind != ppl_body_kind_of(spec, NULL) &&
           kind == ppl_body_kind_of(saved_spec, job->study->host);
}

/*
 * What a body that was named again keeps of its saved settings. A driver's text could name a
 * device, so it keeps only numbers, and the lamps' schedule from the trial that is due.
 */
static const ppl_setting *inherited(const struct job *job, const char *spec)
{
    static const ppl_setting none[] = {{NULL, NULL}};
    const ppl_setting *saved = NULL;
    ppl_seed seed;
    const char *const saved_spec = ppl_checkpoint_origin(job->resumed, &saved, &seed);
    const ppl_body_kind *const kind = ppl_body_kind_of(spec, job->study->host);
    if (kind == ppl_body_kind_of(spec, NULL))
        return saved_spec && strcmp(spec, saved_spec) == 0 ? saved : none;
    if (!is_same_driver(job, spec, saved_spec))
        return none;

    const ppl_setting *kept = none;
    for (; saved->name; saved++) {
        const ppl_setting_info *const info = ppl_settings_find(kind->settings, saved->name);
        if (info && (info->type != PPL_SETTING_TEXT || strcmp(info->name, "flip") == 0))
            kept = with_setting(kept, saved->name, saved->value);
    }
    const char *const trial = setting_value(ppl_checkpoint_notes(job->resumed), "first-trial");
    return trial && ppl_settings_find(kind->settings, "first-trial")
               ? with_setting(kept, "first-trial", trial)
               : kept;
}

/* A robot must not go on with default wheels and thresholds because its file was left out. */
static ppl_status check_nothing_dropped(const struct job *job, const char *spec,
                                        const ppl_setting *settings, ppl_error *error)
{
    const ppl_setting *saved = NULL;
    const char *const saved_spec = ppl_checkpoint_origin(job->resumed, &saved, &(ppl_seed){0});
    if (!is_same_driver(job, spec, saved_spec))
        return PPL_OK;
    for (; saved->name; saved++)
        if (!setting_value(settings, saved->name))
            return ppl_fail(error, PPL_E_ARGUMENT,
                            "the saved run had --%s %s: give that option again", saved->name,
                            saved->value);
    return PPL_OK;
}

ppl_status resume_job(struct job *job, ppl_error *error)
{
    const struct study *const study = job->study;
    const char *const path = run_path(study, job->variant, job->run, study->config.resume);
    TRY(load_agent(job, path, error));
    const char *spec = study->config.body;
    if (!spec) {
        const ppl_status status = ppl_checkpoint_open_body(job->resumed, &job->body, error);
        if (status == PPL_E_UNSUPPORTED && study->takes_no_step)
            return make_idle_body(ppl_agent_body_info(job->agent), NULL, NULL, &job->body, error);
        if (status != PPL_OK)
            return ppl_fail(error, status, "%s: %s; name the body with --body", path,
                            error->message);
        job->is_restored = setting_count(study->body_settings) == 0;
        if (job->is_restored)
            return ppl_agent_fits(job->agent, ppl_body_describe(job->body), error);

        /* It is a simulation, so it is safe to open once more, with the settings given. */
        spec = ppl_checkpoint_origin(job->resumed, &(const ppl_setting *){NULL}, &(ppl_seed){0});
        ppl_body_free(job->body);
        job->body = NULL;
    }
    const ppl_setting *const settings = overlay(inherited(job, spec), study->body_settings);
    TRY(check_nothing_dropped(job, spec, settings, error));
    return open_given_body(job, spec, settings, error);
}
