/* What is done with the model of a run, whether it took its steps or read them. */
#include "base/clock.h"
#include "io/provenance.h"
#include "models/handle/handle.h"
#include "study/tasks/common.h"

#include <math.h>
#include <ppl/explorer.h>
#include <ppl/file.h>
#include <strings.h>

/* Enough for an accuracy to be known within about 1%, however long the run. */
enum { MOST_PREDICTIONS = 4000 };

static bool wants_pomdp(const struct ppl_job *job)
{
    const char *const ending = strrchr(job->study->config.export, '.');
    return ending && strcasecmp(ending, ".pomdp") == 0;
}

/* A POMDP's states are hidden ones, unless a body has said that it hides none. */
static const ppl_model *exported_model(const struct ppl_job *job)
{
    const ppl_model *const model = ppl_agent_model(job->agent);
    const bool may_hide = job->variant->replay || ppl_model_hidden_part(model) ||
                          (ppl_body_describe(job->body)->traits & PPL_BODY_HIDDEN_STATE);
    return wants_pomdp(job) && may_hide ? ppl_model_hidden_part(model)
                                        : ppl_model_observed_part(model);
}

ppl_status ppl_job_check_model(const struct ppl_job *job, ppl_error *error)
{
    const struct ppl_study_config *const config = &job->study->config;
    if (!ppl_agent_model(job->agent) && (config->export || config->horizon))
        return PPL_FAIL(error, PPL_E_UNSUPPORTED, "--%s needs a model, and the agent %s lends none",
                        config->export ? "export" : "horizon", ppl_agent_type_of(job->agent)->name);
    const ppl_sensor *const real = config->export || config->horizon
                                       ? ppl_model_real_sensor(ppl_agent_model(job->agent))
                                       : NULL;
    if (real)
        return PPL_FAIL(error, PPL_E_UNSUPPORTED,
                        "--%s needs a list of states, but the sensor \"%s\" is real-valued; "
                        "--save the learner, and question it with ppl-ask",
                        config->export ? "export" : "horizon", real->name);
    if (config->export && !exported_model(job))
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "--export: a POMDP needs hidden states, and this learner has none; learn "
                        "with --memory auto, or name the file .mdp");
    return PPL_OK;
}

void ppl_horizon_plan(struct ppl_job *job, uint64_t first, uint64_t last)
{
    job->halfway = first + (last - first) / 2;
    job->prediction_spacing = (last - first) / 2 / MOST_PREDICTIONS + 1;
}

ppl_status ppl_horizon_score(struct ppl_job *job, const ppl_step *step, ppl_error *error)
{
    const uint32_t length = job->study->config.horizon;
    const double start = ppl_monotonic_seconds();
    /* The model has learned from this step, so scoring starts with the next. */
    if (!job->accuracy)
        PPL_TRY(ppl_accuracy_new(ppl_agent_model(job->agent), length, job->prediction_spacing,
                                 &job->accuracy, error));
    else
        PPL_TRY(ppl_accuracy_step(job->accuracy, step, error));
    job->untimed_seconds += ppl_monotonic_seconds() - start;
    return PPL_OK;
}

ppl_status ppl_horizon_record(struct ppl_job *job, ppl_error *error)
{
    const uint32_t length = job->study->config.horizon;
    if (!length)
        return PPL_OK;
    double accuracy[PPL_MAX_PREDICTION_LENGTH];
    double loss_bits[PPL_MAX_PREDICTION_LENGTH];
    for (uint32_t i = 0; i < length; i++) {
        ppl_accuracy_score score = {.accuracy = NAN, .loss_bits = NAN};
        if (job->accuracy)
            PPL_TRY(ppl_accuracy_at(job->accuracy, i + 1, &score, error));
        accuracy[i] = score.accuracy;
        loss_bits[i] = score.loss_bits;
    }
    PPL_TRY(ppl_job_record_list(job, "accuracy_by_length", length, 1, accuracy, error));
    return ppl_job_record_list(job, "loss_bits_by_length", length, 1, loss_bits, error);
}

static ppl_status print_model(void *user, FILE *file, ppl_error *error)
{
    const struct ppl_job *const job = user;
    /* Its name does not say which run this is, so another shard must be able to see it here. */
    if (job->study->results->is_shard && job->study->config.runs == 1)
        fprintf(file, PPL_SHARD_COMMENT "%s, run %" PRIu64 "\n", job->variant->id, job->run);
    ppl_knowledge known = {.size = sizeof known, .names = job->body};
    PPL_TRY(ppl_agent_knowledge(job->agent, &known, error));
    return ppl_knowledge_export_part(&known, exported_model(job), wants_pomdp(job), file, error);
}

ppl_status ppl_job_export(struct ppl_job *job, ppl_error *error)
{
    const char *const path = PPL_PATH(job->variant, job->run, job->study->config.export);
    return path ? ppl_file_write(path, print_model, job, error) : PPL_OK;
}
