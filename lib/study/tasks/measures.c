/* Keeping what a run measured. */
#include "study/results/json.h"
#include "study/tasks/common.h"

#include <math.h>
#include <ppl/explorer.h>

/* Past this share of steps that meet a new label, there is next to nothing to predict. */
#define MOST_NEW_STATES 0.8
enum { FEWEST_STEPS_JUDGED = 20 };

static ppl_status record(struct ppl_job *job, const char *name, bool is_list, size_t count,
                         size_t stride, const double *values, ppl_error *error)
{
    struct ppl_study_state *const study = job->study;
    pthread_mutex_lock(&study->lock);
    const ppl_status status =
        ppl_results_record(study->results, (size_t)(job->variant - study->variants), job->run, name,
                           is_list, count, stride, values, error);
    pthread_mutex_unlock(&study->lock);
    return status;
}

ppl_status ppl_job_record(struct ppl_job *job, const char *name, double value, ppl_error *error)
{
    return record(job, name, false, 1, 1, &value, error);
}

ppl_status ppl_job_record_list(struct ppl_job *job, const char *name, size_t count, size_t stride,
                               const double *values, ppl_error *error)
{
    return record(job, name, true, count, stride, values, error);
}

ppl_status ppl_job_state_facts(struct ppl_job *job, json_t *facts, ppl_error *error)
{
    json_t *const kept = job->study->results->variants[job->variant - job->study->variants].facts;
    const bool is_kept = !ppl_job_is_first(job) || json_object_update(kept, facts) == 0;
    json_decref(facts);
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

/* Passes over a text that is NULL. */
static json_t *set_text(json_t *facts, const char *name, const char *text)
{
    return text ? ppl_json_set(facts, name, ppl_json_text(text)) : facts;
}

static json_t *what_was_run(const struct ppl_job *job)
{
    const struct ppl_study_variant *const variant = job->variant;
    const ppl_body_info *const info = ppl_body_describe(job->body);
    const ppl_setting *settings = NULL;
    const char *const spec = ppl_body_origin(job->body, &settings, &(ppl_seed){0});
    char text[PATH_MAX];
    json_t *facts = set_text(json_object(), "variant", variant->name);
    if (!variant->replay) {
        facts =
            set_text(facts, "body", ppl_body_public_spec(spec ? spec : "none", sizeof text, text));
        facts = ppl_json_set(facts, "body_settings", settings_json(settings));
    }
    facts = set_text(facts, "agent", ppl_agent_type_of(job->agent)->name);
    facts = ppl_json_set(facts, "agent_settings", settings_json(ppl_agent_settings(job->agent)));
    /* As text, since JSON's readers cannot all hold 64 bits. */
    facts = ppl_json_set(facts, "seed", json_sprintf("%" PRIu64, ppl_agent_seed(job->agent).study));
    facts = ppl_json_set(facts, "states", info->states ? json_integer(info->states) : json_null());
    facts = ppl_json_set(facts, "actions", json_integer(info->actions));
    facts = set_text(facts, "strategy", variant->replay ? NULL : ppl_job_setting(job, "strategy"));
    facts = set_text(facts, "prior", ppl_job_setting(job, "prior"));
    if (ppl_settings_find(ppl_agent_type_of(job->agent)->settings, "memory"))
        facts = ppl_json_set(facts, "has_memory", json_boolean(ppl_explorer_memory(job->agent)));
    return ppl_json_set(facts, "study", json_stringn(variant->id, strcspn(variant->id, ".")));
}

/* All new labels count as one outcome, soon foreseen, so the loss would look like success. */
static bool hardly_repeats(const struct ppl_job *job)
{
    const ppl_model *const lent = ppl_agent_model(job->agent);
    const ppl_model *const model = lent ? ppl_model_observed_part(lent) : NULL;
    const uint64_t steps = ppl_agent_progress(job->agent)->steps;
    if (!model || ppl_body_describe(job->body)->states || steps < FEWEST_STEPS_JUDGED ||
        ppl_model_states_seen(model) < MOST_NEW_STATES * (double)steps)
        return false;
    if (!job->variant->replay && ppl_job_is_first(job))
        PPL_NOTICE(job->study,
                   "hardly any state repeats (%" PRIu32 " in %" PRIu64
                   " steps), so nothing was learned and the surprise is unknown; if the body's "
                   "labels hold raw measurements or a time, have it round them to a few levels",
                   ppl_model_states_seen(model), steps);
    return true;
}

ppl_status ppl_job_record_agent(struct ppl_job *job, ppl_error *error)
{
    if (ppl_job_is_first(job))
        PPL_TRY(ppl_job_state_facts(job, what_was_run(job), error));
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
