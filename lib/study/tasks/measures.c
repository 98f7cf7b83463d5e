#include "study/tasks/measures.h"

#include "study/opening.h"
#include "study/results/json.h"

#include <inttypes.h>
#include <math.h>
#include <ppl/explorer.h>
#include <stdlib.h>
#include <string.h>

/* Past this share of steps that meet a new label, there is next to nothing to predict. */
#define MOST_NEW_STATES 0.8
enum { FEWEST_STEPS_JUDGED = 20 };

static ppl_status record(struct ppl_job *job, const char *name, bool is_list, size_t count,
                         const double *values, ppl_error *error)
{
    struct ppl_study_state *const study = job->study;
    pthread_mutex_lock(&study->lock);
    const ppl_status status =
        ppl_results_record(study->results, (size_t)(job->variant - study->variants), job->run, name,
                           is_list, count, values, error);
    pthread_mutex_unlock(&study->lock);
    return status;
}

ppl_status ppl_job_record(struct ppl_job *job, const char *name, double value, ppl_error *error)
{
    return record(job, name, false, 1, &value, error);
}

ppl_status ppl_job_record_list(struct ppl_job *job, const char *name, size_t count, size_t stride,
                               const double *values, ppl_error *error)
{
    double *const list = malloc((count + 1) * sizeof *list);
    for (size_t i = 0; list && i < count; i++)
        list[i] = values[i * stride];
    const ppl_status status =
        list ? record(job, name, true, count, list, error) : PPL_OUT_OF_MEMORY(error);
    free(list);
    return status;
}

ppl_status ppl_job_state_fact(struct ppl_job *job, const char *name, json_t *value,
                              ppl_error *error)
{
    const struct ppl_study_state *const study = job->study;
    const bool is_kept =
        job->run != study->config.first_run ||
        json_object_set(study->results->variants[job->variant - study->variants].facts, name,
                        value) == 0;
    json_decref(value);
    return is_kept ? PPL_OK : PPL_OUT_OF_MEMORY(error);
}

static json_t *settings_json(const ppl_setting *settings)
{
    json_t *list = json_array();
    for (; settings && settings->name; settings++) {
        char text[PATH_MAX];
        snprintf(text, sizeof text, "%s=%s", settings->name, settings->value);
        list = ppl_json_append(list, ppl_json_text(text));
    }
    return list;
}

static ppl_status state_facts(struct ppl_job *job, ppl_error *error)
{
    const ppl_body_info *const info = ppl_body_describe(job->body);
    const ppl_setting *settings = NULL;
    const char *const spec = ppl_body_origin(job->body, &settings, &(ppl_seed){0});
    char text[PATH_MAX];
    if (job->variant->name)
        PPL_TRY(ppl_job_state_fact(job, "variant", ppl_json_text(job->variant->name), error));
    if (!job->variant->replay) {
        PPL_TRY(ppl_job_state_fact(
            job, "body",
            ppl_json_text(ppl_body_public_spec(spec ? spec : "none", sizeof text, text)), error));
        PPL_TRY(ppl_job_state_fact(job, "body_settings", settings_json(settings), error));
    }
    PPL_TRY(ppl_job_state_fact(job, "agent", ppl_json_text(ppl_agent_type_of(job->agent)->name),
                               error));
    PPL_TRY(ppl_job_state_fact(job, "agent_settings", settings_json(ppl_agent_settings(job->agent)),
                               error));
    /* As text, since JSON's readers cannot all hold 64 bits. */
    PPL_TRY(ppl_job_state_fact(job, "seed",
                               json_sprintf("%" PRIu64, ppl_agent_seed(job->agent).study), error));
    PPL_TRY(ppl_job_state_fact(job, "states",
                               info->states ? json_integer(info->states) : json_null(), error));
    PPL_TRY(ppl_job_state_fact(job, "actions", json_integer(info->actions), error));
    if (ppl_job_setting(job, "strategy") && !job->variant->replay)
        PPL_TRY(ppl_job_state_fact(job, "strategy", ppl_json_text(ppl_job_setting(job, "strategy")),
                                   error));
    if (ppl_job_setting(job, "prior"))
        PPL_TRY(
            ppl_job_state_fact(job, "prior", ppl_json_text(ppl_job_setting(job, "prior")), error));
    if (ppl_settings_find(ppl_agent_type_of(job->agent)->settings, "memory"))
        PPL_TRY(ppl_job_state_fact(job, "has_memory", json_boolean(ppl_explorer_memory(job->agent)),
                                   error));
    return ppl_job_state_fact(
        job, "study", json_stringn(job->variant->id, strcspn(job->variant->id, ".")), error);
}

/* All new labels count as one outcome, which is soon foreseen, so the loss would look like success.
 */
static bool hardly_repeats(const struct ppl_job *job)
{
    const ppl_model *const model = ppl_agent_model(job->agent);
    const uint64_t steps = ppl_agent_progress(job->agent)->steps;
    if (!model || ppl_body_describe(job->body)->states || steps < FEWEST_STEPS_JUDGED ||
        ppl_model_states_seen(model) < MOST_NEW_STATES * (double)steps)
        return false;
    if (!job->variant->replay && job->run == job->study->config.first_run)
        PPL_NOTICE(job->study,
                   "hardly any state repeats (%" PRIu32 " in %" PRIu64
                   " steps), so nothing was learned and the surprise is unknown; if the body's "
                   "labels hold raw measurements or a time, have it round them to a few levels",
                   ppl_model_states_seen(model), steps);
    return true;
}

ppl_status ppl_job_record_agent(struct ppl_job *job, ppl_error *error)
{
    if (job->run == job->study->config.first_run)
        PPL_TRY(state_facts(job, error));
    PPL_TRY(ppl_job_record(job, "steps", (double)ppl_agent_progress(job->agent)->steps, error));
    const char *const *const names = ppl_agent_measure_names(job->agent);
    size_t count = 0;
    while (names[count])
        count++;
    double *const values = malloc((count + 1) * sizeof *values);
    if (!values)
        return PPL_OUT_OF_MEMORY(error);
    ppl_agent_measure(job->agent, values);
    ppl_status status = PPL_OK;
    for (size_t i = 0; i < count && status == PPL_OK; i++)
        status = ppl_job_record(job, names[i], values[i], error);
    free(values);
    return status == PPL_OK && hardly_repeats(job) ? ppl_job_record(job, "loss_bits", NAN, error)
                                                   : status;
}
