/* The body of a resumed run. */
#include "study/opening.h"

bool ppl_study_is_driver(const struct ppl_study_state *study, const char *spec)
{
    const ppl_host simulations = {.size = sizeof simulations, .registry = study->host.registry};
    return ppl_body_kind_of(spec, &study->host) != ppl_body_kind_of(spec, &simulations);
}

/*
 * What a driver that was named again keeps of its saved settings. Text could name a device, so it
 * keeps only numbers, and the lamps' schedule from the trial that is due. A robot must not go on
 * with default wheels because its file was left out, so other text must be given again.
 */
static ppl_status inherit(const struct ppl_job *job, const ppl_body_kind *kind,
                          const ppl_setting *saved, const ppl_setting *given, ppl_setting **kept,
                          ppl_error *error)
{
    for (const ppl_setting *setting = saved; setting->name; setting++) {
        const ppl_setting_info *const info = ppl_settings_find(kind->settings, setting->name);
        const bool is_safe =
            info && (info->type != PPL_SETTING_TEXT || strcmp(info->name, "flip") == 0);
        if (!is_safe && !ppl_settings_value(given, setting->name))
            return PPL_FAIL(error, PPL_E_ARGUMENT,
                            "the saved run had --%s %s: give that option again", setting->name,
                            setting->value);
    }
    const char *const trial = ppl_settings_value(ppl_checkpoint_notes(job->resumed), "first-trial");
    const ppl_setting due[] = {{"first-trial", trial}, {NULL, NULL}};
    return ppl_settings_overlay(
        saved, trial && !job->is_new && ppl_settings_find(kind->settings, due->name) ? due : NULL,
        kept, error);
}

static ppl_status open_and_restore(struct ppl_job *job, const char *spec,
                                   const ppl_setting *settings, ppl_error *error)
{
    const ppl_seed seed = ppl_agent_seed(job->agent);
    PPL_TRY(ppl_body_open(spec, settings, seed, &job->study->host, &job->body, error));
    PPL_TRY(ppl_agent_fits(job->agent, ppl_body_describe(job->body), error));
    const ppl_status restored = ppl_checkpoint_restore_body(job->resumed, job->body, error);
    job->is_restored = restored == PPL_OK;
    if (restored != PPL_E_FORMAT)
        return restored == PPL_E_UNSUPPORTED ? PPL_OK : restored;

    PPL_NOTICE(job->study,
               "this is not the world that was saved: the learner goes on in it from a reset");
    ppl_body_free(job->body);
    job->body = NULL;
    return ppl_body_open(spec, settings, seed, &job->study->host, &job->body, error);
}

ppl_status ppl_job_reopen_body(struct ppl_job *job, const ppl_setting *given, ppl_error *error)
{
    const struct ppl_study_state *const study = job->study;
    const ppl_setting *saved = NULL;
    const char *const saved_spec = ppl_checkpoint_origin(job->resumed, &saved, &(ppl_seed){0});
    const char *const spec = study->config.body ? study->config.body : saved_spec;
    if (!study->config.body) {
        PPL_TRY(
            ppl_checkpoint_open_body_with(job->resumed, study->host.registry, &job->body, error));
        if ((job->is_restored = !given || !given->name))
            return ppl_agent_fits(job->agent, ppl_body_describe(job->body), error);
        /* It is a simulation, so it is safe to open once more, with the settings given. */
        ppl_body_free(job->body);
        job->body = NULL;
    }

    const ppl_body_kind *const kind = ppl_body_kind_of(spec, &study->host);
    ppl_setting *kept = NULL;
    ppl_setting *settings = NULL;
    if (saved_spec && ppl_study_is_driver(study, spec) &&
        kind == ppl_body_kind_of(saved_spec, &study->host))
        PPL_TRY(inherit(job, kind, saved, given, &kept, error));
    else if (!saved_spec || (strcmp(spec, saved_spec) != 0 && !ppl_file_is_same(spec, saved_spec)))
        saved = NULL;
    ppl_status status = ppl_settings_overlay(kept ? kept : saved, given, &settings, error);
    if (status == PPL_OK)
        status = open_and_restore(job, spec, settings, error);
    ppl_settings_free(kept);
    ppl_settings_free(settings);
    return status;
}
