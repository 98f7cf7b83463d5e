/* A study from start to end. Nothing is written until every variant has been set up once. */
#include "base/hash.h"
#include "base/sized.h"
#include "io/provenance.h"
#include "study/job.h"
#include "study/logs/shared.h"
#include "study/opening.h"
#include "study/stages.h"
#include "study/tasks/tasks.h"

static void identify(const struct ppl_job *job)
{
    struct ppl_study_variant *const variant = job->variant;
    const char *const saved = ppl_job_note(job, "study");
    if (saved && variant->saved_run != PPL_NOT_GIVEN)
        snprintf(variant->saved_id, sizeof variant->saved_id, "%s", saved);
    const ppl_setting limit[] = {{"max-steps", ppl_job_max_steps(job)}, {NULL, NULL}};
    ppl_study_id(job->agent, job->is_idle ? NULL : job->body, limit->value ? limit : NULL,
                 variant->id);
    /* A replay's ends in a mark of its file, as a robot's does in one of its recording. */
    if (variant->replay) {
        uint64_t mark = 0;
        for (size_t i = 0; i < variant->recording_count; i++)
            mark = ppl_scramble(mark + ppl_replay_fingerprint(variant->recordings[i].replay));
        const size_t length = strcspn(variant->id, ".");
        snprintf(variant->id + length, sizeof variant->id - length, ".%08" PRIx32, (uint32_t)mark);
    }
    /* A robot's recording goes on under its name, and so does a learner that nothing acts for. */
    if (variant->saved_id[0] && (job->is_idle || ppl_is_same_study(variant->id, variant->saved_id)))
        memcpy(variant->id, variant->saved_id, sizeof variant->id);
    /* A run that has taken no step since the settings changed still bears an earlier name. */
    const char *const earlier = ppl_job_note(job, "earlier-ids");
    const bool is_renamed = variant->saved_id[0] && strcmp(variant->id, variant->saved_id) != 0;
    snprintf(variant->earlier_ids, sizeof variant->earlier_ids, "%s%s%s",
             is_renamed ? variant->saved_id : "", is_renamed ? " " : "", earlier ? earlier : "");
}

/* Opens a variant's first run, and finds out from it all that its files depend on. */
static ppl_status try_out(struct ppl_job *job, ppl_error *error)
{
    struct ppl_study_state *const study = job->study;
    struct ppl_study_config *const config = &study->config;
    job->variant->stamp = ppl_study_stamp(job->variant);
    PPL_TRY(study->task->open(job, error));
    if (!job->is_new && config->runs == 1 && !config->replay &&
        !ppl_study_is_given(study, "first-run"))
        config->first_run = ppl_agent_seed(job->agent).run;
    job->run = config->first_run;
    if (config->save && !ppl_agent_type_of(job->agent)->transfer)
        return PPL_FAIL(error, PPL_E_UNSUPPORTED, "--save: the agent %s cannot be saved",
                        ppl_agent_type_of(job->agent)->name);
    identify(job);
    PPL_TRY(ppl_study_spare_inputs(job, error));
    return ppl_shared_log_plan(job, error);
}

static ppl_status prepare(struct ppl_study_state *study, struct ppl_job *first, ppl_error *error)
{
    struct ppl_study_config *const config = &study->config;
    PPL_TRY(ppl_study_read_settings(study, error));
    study->task = study->plan.in_trials ? &ppl_trials_task
                  : config->replay      ? &ppl_replay_task
                                        : &ppl_steps_task;
    PPL_TRY(ppl_study_make_variants(study, error));
    config->curve |= study->variant_count > 1;
    if (config->resume)
        PPL_TRY(ppl_study_find_checkpoints(study, error));
    PPL_TRY(ppl_outputs_new(&study->outputs, error));
    PPL_TRY(ppl_results_new(study->variant_count, &study->results, error));

    *first = (struct ppl_job){.study = study, .variant = study->variants, .run = config->first_run};
    PPL_TRY(try_out(first, error));
    for (size_t i = 1; i < study->variant_count; i++) {
        /* A robot, a port or a command may be the only one of its kind. */
        struct ppl_job other = {.study = study,
                                .variant = &study->variants[i],
                                .run = config->first_run,
                                .body = config->replay ? NULL : first->body,
                                .borrows_body = !config->replay,
                                .is_idle = first->is_idle};
        const ppl_status status = try_out(&other, error);
        ppl_job_end(&other, false, NULL);
        PPL_TRY(status);
    }

    study->is_on_robot = ppl_body_describe(first->body)->traits & PPL_BODY_PHYSICAL;
    study->takes_turns = study->is_on_robot || config->replay || study->plan.on_run ||
                         study->plan.on_step || study->plan.agent ||
                         (config->body && ppl_study_is_driver(study, config->body));
    study->results->first_run = config->first_run;
    study->results->runs = config->runs;
    study->results->is_shard = ppl_study_is_given(study, "first-run");
    if (study->plan.on_run)
        PPL_TRY(study->plan.on_run(study->plan.user, first->agent, first->body, error));
    /* Setting up may have been slow, and whoever gave it up expects the old files. */
    return ppl_study_is_interrupted(study) ? PPL_FAIL(error, PPL_E_INTERRUPTED, "interrupted")
                                           : ppl_study_open_files(study, error);
}

static void release(struct ppl_study_state *study)
{
    for (size_t i = 0; i < study->variant_count; i++) {
        const struct ppl_study_variant *const variant = &study->variants[i];
        free(variant->name);
        ppl_settings_free(variant->settings);
        free(variant->log.header);
        free(variant->log.last_steps);
        for (size_t j = 0; j < variant->recording_count; j++)
            ppl_replay_free(variant->recordings[j].replay);
        free(variant->recordings);
    }
    free(study->variants);
}

ppl_status ppl_study_run(const ppl_study *study, ppl_results **results, ppl_error *error)
{
    if (!study || study->size == 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "a study needs its size");
    struct ppl_study_state state = {.lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
                                    .changed = PTHREAD_COND_INITIALIZER};
    ppl_copy_sized(&state.plan, sizeof state.plan, study);
    ppl_copy_sized(&state.host, sizeof state.host, state.plan.host);
    static const ppl_setting none[1];
    if (!state.plan.body_settings)
        state.plan.body_settings = none;
    state.host.registry = state.plan.registry ? state.plan.registry : state.host.registry;

    ppl_error cause = {""};
    struct ppl_job first = {0};
    ppl_status status = prepare(&state, &first, &cause);
    if (status == PPL_OK)
        status = ppl_study_run_jobs(&state, &first, &cause);
    else
        ppl_job_end(&first, false, NULL);
    status = ppl_study_close_files(&state, status, &cause);
    release(&state);
    if (status != PPL_OK) {
        ppl_results_free(state.results);
        return PPL_FAIL(error, status, "%s", cause.message);
    }
    *results = state.results;
    return PPL_OK;
}
