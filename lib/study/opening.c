#include "study/opening.h"

#include <errno.h>
#include <ppl/explorer.h>
#include <unistd.h>

/* The first checkpoint of several runs notes how many there are. */
static ppl_status recall_runs(struct ppl_study_state *study, ppl_error *error)
{
    struct ppl_study_config *const config = &study->config;
    if (ppl_study_is_given(study, "runs") || config->replay ||
        access(PPL_PATH(study->variants, PPL_NOT_GIVEN, config->resume), F_OK) == 0)
        return PPL_OK;
    config->runs = 2;
    const char *const path = PPL_PATH(study->variants, config->first_run, config->resume);
    ppl_checkpoint *first = NULL;
    const char *const runs = ppl_checkpoint_read(path, &first, NULL) == PPL_OK
                                 ? ppl_settings_value(ppl_checkpoint_notes(first), "runs")
                                 : NULL;
    const ppl_status status =
        ppl_parse_whole("runs", runs ? runs : "1", 1, 10000000, &config->runs, error);
    ppl_checkpoint_free(first);
    return status;
}

ppl_status ppl_study_find_checkpoints(struct ppl_study_state *study, ppl_error *error)
{
    const struct ppl_study_config *const config = &study->config;
    PPL_TRY(recall_runs(study, error));
    for (struct ppl_study_variant *variant = study->variants;
         variant < study->variants + study->variant_count; variant++)
        for (uint64_t i = 0; i < config->runs && variant->saved_run == PPL_NOT_GIVEN; i++)
            if (access(PPL_PATH(variant, config->first_run + i, config->resume), F_OK) == 0)
                variant->saved_run = config->first_run + i;
    for (size_t i = 0; i < study->variant_count; i++)
        if ((study->first_saved = &study->variants[i])->saved_run != PPL_NOT_GIVEN)
            return PPL_OK;
    return PPL_FAIL(error, PPL_E_ARGUMENT,
                    "%s: %s; a comparison's lists, and a shard's --first-run, must be given again",
                    PPL_PATH(study->variants, config->first_run, config->resume), strerror(errno));
}

const char *ppl_job_note(const struct ppl_job *job, const char *name)
{
    return job->resumed ? ppl_settings_value(ppl_checkpoint_notes(job->resumed), name) : NULL;
}

const char *ppl_job_setting(const struct ppl_job *job, const char *name)
{
    const char *const given = ppl_settings_value(ppl_agent_settings(job->agent), name);
    const ppl_setting_info *const info =
        ppl_settings_find(ppl_agent_type_of(job->agent)->settings, name);
    return given || !info ? given : info->fallback;
}

static ppl_status refuse_change(const char *name, const char *saved, ppl_error *error)
{
    return PPL_FAIL(error, PPL_E_ARGUMENT, "--%s cannot change when resuming: it was %s", name,
                    saved ? saved : "not given");
}

ppl_status ppl_job_load_agent(struct ppl_job *job, const char *path, ppl_error *error)
{
    const struct ppl_study_state *const study = job->study;
    PPL_TRY(ppl_checkpoint_read(path, &job->resumed, error));
    const ppl_status status =
        ppl_checkpoint_load_agent_with(job->resumed, study->host.registry, &job->agent, error);
    if (status != PPL_OK)
        return PPL_FAIL(error, status, "%s: %s", path, error->message);
    job->saved_steps = ppl_agent_progress(job->agent)->steps;

    const bool has_trials = ppl_job_note(job, "trials");
    if (study->plan.in_trials ? !has_trials && ppl_agent_model(job->agent) : has_trials)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "%s holds a run of the agent %s in %s", path,
                        ppl_agent_type_of(job->agent)->name,
                        has_trials ? "trials: use ppl-learn" : "steps: use ppl-pig");
    char seed[24];
    snprintf(seed, sizeof seed, "%" PRIu64, ppl_agent_seed(job->agent).study);
    return ppl_study_is_given(study, "seed") &&
                   study->config.seed != ppl_agent_seed(job->agent).study
               ? refuse_change("seed", seed, error)
               : PPL_OK;
}

/* Makes the job's agent, in place of any that it has. */
static ppl_status make_agent(struct ppl_job *job, const ppl_agent_type *type,
                             const ppl_setting *settings, ppl_seed seed, ppl_error *error)
{
    ppl_agent *made = NULL;
    PPL_TRY(ppl_agent_new_with(job->study->host.registry, type, ppl_body_describe(job->body),
                               settings, seed, &made, error));
    ppl_agent_free(job->agent);
    job->agent = made;
    return PPL_OK;
}

/* Whether an errand is the one that the agent is on, and so is to go on as it was. */
static bool is_under_way(const struct ppl_job *job, const ppl_setting *errand)
{
    for (; errand->name; errand++) {
        const char *const saved = ppl_job_setting(job, errand->name);
        if (!saved || strcmp(saved, errand->value) != 0)
            return false;
    }
    /* A robot may have been moved since it reached its goal. */
    return job->is_restored || job->is_new || !ppl_explorer_has_switched(job->agent, NULL);
}

/* A resumed explorer may be given a new goal or objective. */
static ppl_status redirect(struct ppl_job *job, const ppl_setting *settings, ppl_error *error)
{
    ppl_setting errand[3] = {{"then", ppl_settings_value(settings, "then")}};
    const char *const goal = ppl_settings_value(settings, "goal");
    errand[errand->value != NULL] = (ppl_setting){goal ? "goal" : NULL, goal};
    if (!errand->name || !ppl_explorer_model(job->agent) || is_under_way(job, errand))
        return PPL_OK;
    job->is_redirected = true;
    return ppl_explorer_redirect(job->agent, errand, error);
}

static ppl_status check_unchanged(const struct ppl_job *job, const ppl_setting *settings,
                                  ppl_error *error)
{
    const ppl_agent_type *const type = ppl_agent_type_of(job->agent);
    if (job->variant->type_is_given && type != job->variant->type)
        return refuse_change("agent", type->name, error);
    for (; settings->name; settings++) {
        const char *const saved = ppl_job_setting(job, settings->name);
        if (!saved || strcmp(saved, settings->value) != 0)
            return refuse_change(settings->name, saved, error);
    }
    return PPL_OK;
}

ppl_status ppl_job_settle_agent(struct ppl_job *job, ppl_seed seed, ppl_error *error)
{
    ppl_setting *settings = NULL;
    PPL_TRY(ppl_explorer_number_goal(job->body, job->variant->settings, &settings, error));
    ppl_status status = job->agent ? redirect(job, settings, error) : PPL_OK;
    if (status == PPL_OK)
        status = job->agent ? check_unchanged(job, settings, error)
                            : make_agent(job, job->variant->type, settings, seed, error);
    ppl_settings_free(settings);
    return status;
}

static ppl_status open_body(struct ppl_job *job, ppl_error *error)
{
    const struct ppl_study_state *const study = job->study;
    const char *const spec = study->config.body ? study->config.body : study->task->default_body;
    /* In trials on a map, the body is the robot with a light sensor. */
    const ppl_setting seeker[] = {{"robot", "light"}, {NULL, NULL}};
    const ppl_setting_info *const robots =
        ppl_settings_find(ppl_body_kind_of(spec, &study->host)->settings, seeker->name);
    const bool is_seeker = study->plan.in_trials && robots && robots->placeholder &&
                           strstr(robots->placeholder, seeker->value) &&
                           !ppl_settings_value(study->plan.body_settings, seeker->name);
    ppl_setting *settings = NULL;
    PPL_TRY(ppl_settings_overlay(study->plan.body_settings, is_seeker ? seeker : NULL, &settings,
                                 error));
    const ppl_status status =
        job->resumed ? ppl_job_reopen_body(job, settings, error)
                     : ppl_body_open(spec, settings, (ppl_seed){study->config.seed, job->run},
                                     &study->host, &job->body, error);
    ppl_settings_free(settings);
    if (status == PPL_OK || !job->resumed || study->config.body || job->body)
        return status;

    const bool takes_no_step = study->config.length == 0 || study->config.until <= job->saved_steps;
    if (status == PPL_E_UNSUPPORTED && takes_no_step && !study->plan.in_trials &&
        !study->plan.body_settings->name) {
        job->is_idle = true;
        return ppl_checkpoint_open_names(job->resumed, job->agent, &job->body, error);
    }
    return PPL_FAIL(error, status, "%s: %s; name the body with --body", study->config.resume,
                    error->message);
}

/* Opens the job's simulation once more, as it is before the first step of the run of seed. */
static ppl_status renew_body(struct ppl_job *job, ppl_seed seed, ppl_error *error)
{
    const ppl_setting *settings = NULL;
    const char *const spec = ppl_body_origin(job->body, &settings, &(ppl_seed){0});
    if (job->borrows_body || !spec || ppl_study_is_driver(job->study, spec))
        return PPL_OK;
    ppl_body *renewed = NULL;
    PPL_TRY(ppl_body_open(spec, settings, seed, &job->study->host, &renewed, error));
    ppl_body_free(job->body);
    job->body = renewed;
    return PPL_OK;
}

ppl_status ppl_job_start_over(struct ppl_job *job, ppl_error *error)
{
    const ppl_seed seed = ppl_agent_seed(job->agent);
    PPL_TRY(ppl_archive_new_writer(&job->awaited, error));
    PPL_TRY(ppl_agent_save(job->agent, job->awaited, error));
    PPL_TRY(make_agent(job, ppl_agent_type_of(job->agent), ppl_agent_settings(job->agent), seed,
                       error));
    PPL_TRY(renew_body(job, seed, error));
    job->history.count = 0;
    return ppl_agent_reveal(job->agent, job->body, error);
}

/* A run that never started is set up like another, whose agent the job has loaded. */
static ppl_status follow_example(struct ppl_job *job, bool is_same_variant, ppl_error *error)
{
    const ppl_agent_type *const saved_type = ppl_agent_type_of(job->agent);
    const ppl_agent_type *const type =
        job->variant->type_is_given ? job->variant->type : saved_type;
    const ppl_seed seed = {ppl_agent_seed(job->agent).study, job->run};
    ppl_setting *own = NULL;
    ppl_setting *settings = NULL;
    PPL_TRY(renew_body(job, seed, error));
    PPL_TRY(ppl_explorer_number_goal(job->body, is_same_variant ? NULL : job->variant->settings,
                                     &own, error));
    ppl_status status = ppl_settings_overlay(
        type == saved_type ? ppl_agent_settings(job->agent) : NULL, own, &settings, error);
    if (status == PPL_OK)
        status = make_agent(job, type, settings, seed, error);
    ppl_settings_free(own);
    ppl_settings_free(settings);
    job->saved_steps = 0;
    return status;
}

/* The variant whose first checkpoint a job must follow, as its run never started; else NULL. */
static const struct ppl_study_variant *find_example(const struct ppl_job *job)
{
    const struct ppl_study_config *const config = &job->study->config;
    if (!config->resume || config->until == PPL_NOT_GIVEN ||
        access(PPL_PATH(job->variant, job->run, config->resume), F_OK) == 0)
        return NULL;
    return job->variant->saved_run != PPL_NOT_GIVEN ? job->variant : job->study->first_saved;
}

/* A world accepts flips that change nothing, since a checkpoint may hold them. */
static ppl_status check_flips(const struct ppl_job *job, ppl_error *error)
{
    const char *const flip = ppl_settings_value(job->study->plan.body_settings, "flip");
    ppl_scene scene;
    if (!flip || strcmp(flip, "none") == 0 || ppl_body_scene(job->body, &scene, NULL) != PPL_OK)
        return PPL_OK;
    size_t lamps = 0;
    for (size_t i = 0; i < scene.count; i++)
        lamps +=
            scene.shapes[i].kind == PPL_SHAPE_LAMP || scene.shapes[i].kind == PPL_SHAPE_LIT_LAMP;
    return lamps > 1
               ? PPL_OK
               : PPL_FAIL(error, PPL_E_ARGUMENT, "--flip: there is only one lamp; give a second");
}

static ppl_status borrow_both(struct ppl_job *job, ppl_error *error)
{
    job->agent = job->study->plan.agent;
    job->body = job->study->plan.body;
    job->borrows_body = job->is_new = true;
    job->saved_steps = ppl_agent_progress(job->agent)->steps;
    job->study->config.first_run = ppl_agent_seed(job->agent).run;
    PPL_TRY(ppl_agent_fits(job->agent, ppl_body_describe(job->body), error));
    return ppl_agent_reveal(job->agent, job->body, error);
}

ppl_status ppl_job_open(struct ppl_job *job, ppl_error *error)
{
    if (job->study->plan.agent)
        return borrow_both(job, error);
    const struct ppl_study_variant *const example = find_example(job);
    const char *const path =
        PPL_PATH(example ? example : job->variant, example ? example->saved_run : job->run,
                 job->study->config.resume);
    if (path)
        PPL_TRY(ppl_job_load_agent(job, path, error));
    job->is_new = example || !job->resumed;
    if (!job->body)
        PPL_TRY(open_body(job, error));
    if (ppl_job_is_first(job))
        PPL_TRY(check_flips(job, error));
    if (example)
        PPL_TRY(follow_example(job, example == job->variant, error));
    PPL_TRY(ppl_job_settle_agent(job, (ppl_seed){job->study->config.seed, job->run}, error));
    return job->is_idle ? PPL_OK : ppl_agent_reveal(job->agent, job->body, error);
}
