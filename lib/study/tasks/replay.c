/* A run that reads its steps from a recording. Each run in the file is a job of its own. */
#include "study/results/json.h"
#include "study/tasks/common.h"
#include "study/tasks/tasks.h"

#include <math.h>
#include <ppl/explorer.h>
#include <sys/stat.h>

/* The file says how many runs the study has. */
static ppl_status open_recording(struct ppl_job *job, ppl_error *error)
{
    struct ppl_study_state *const study = job->study;
    struct ppl_study_config *const config = &study->config;
    struct stat about;
    if (study->variant_count > 1 && stat(config->replay, &about) == 0 && S_ISFIFO(about.st_mode))
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "a comparison reads %s once for each variant, so it cannot be a pipe",
                        config->replay);
    PPL_TRY(ppl_replay_open(config->replay, study->plan.body_settings,
                            job->agent ? ppl_agent_body_info(job->agent) : NULL,
                            job->agent ? ppl_checkpoint_notes(job->resumed) : NULL,
                            &job->variant->replay, error));
    ppl_replay_summary file;
    ppl_replay_summarise(job->variant->replay, &file);
    if (config->resume && file.runs > 1)
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "%s holds several runs; give --episode run to teach them to one learner",
                        config->replay);
    config->runs = file.runs;
    job->run = config->first_run = file.runs > 1 && file.run <= UINT32_MAX ? file.run : 0;
    for (uint32_t i = 0;
         job->variant == study->variants && ppl_replay_notice(job->variant->replay, i); i++)
        PPL_NOTICE(study, "%s", ppl_replay_notice(job->variant->replay, i));
    return PPL_OK;
}

static ppl_status open_replay(struct ppl_job *job, ppl_error *error)
{
    const char *const saved = PPL_PATH(job->variant, job->run, job->study->config.resume);
    if (saved)
        PPL_TRY(ppl_job_load_agent(job, saved, error));
    job->is_new = !job->resumed;
    if (!job->variant->replay)
        PPL_TRY(open_recording(job, error));
    ppl_replay *const replay = job->variant->replay;
    if (!ppl_job_is_first(job))
        PPL_TRY(ppl_replay_next_run(replay, error));
    ppl_replay_summary file;
    ppl_replay_summarise(replay, &file);
    job->is_idle = true;
    PPL_TRY(ppl_replay_open_names(replay, &job->body, error));
    PPL_TRY(ppl_job_settle_agent(job, (ppl_seed){job->study->config.seed, file.run}, error));
    if (ppl_agent_type_of(job->agent) != ppl_explorer_type())
        return PPL_FAIL(error, PPL_E_ARGUMENT, "--replay teaches an explorer, not the agent %s",
                        ppl_agent_type_of(job->agent)->name);
    return ppl_job_check_model(job, error);
}

static ppl_status on_step(void *job, const ppl_step *step, ppl_error *error)
{
    PPL_TRY(ppl_job_step(job, step, NULL, error));
    return ppl_horizon_step(job, step, error);
}

static ppl_status take_steps(struct ppl_job *job, ppl_error *error)
{
    PPL_TRY(ppl_replay_run(job->variant->replay, job->agent, job->options, error));
    if (ppl_agent_progress(job->agent)->steps > job->saved_steps || job->study->config.runs > 1)
        return PPL_OK;
    return PPL_FAIL(error, PPL_E_FORMAT,
                    "%s: no row has an outcome to learn from; check --state and --episode",
                    job->study->config.replay);
}

static ppl_status record_cuts(struct ppl_job *job, ppl_error *error)
{
    uint32_t count = 0;
    const double *cuts = NULL;
    const char *column = NULL;
    for (uint32_t i = 0; (column = ppl_replay_cuts(job->variant->replay, i, &count, &cuts)); i++) {
        char name[sizeof PPL_CUTS + PPL_MAX_SENSOR_NAME];
        snprintf(name, sizeof name, PPL_CUTS "%s", column);
        PPL_TRY(ppl_job_record_list(job, name, count, 1, cuts, error));
    }
    return PPL_OK;
}

static ppl_status record(struct ppl_job *job, ppl_error *error)
{
    const ppl_replay *const replay = job->variant->replay;
    ppl_replay_summary summary;
    ppl_replay_summarise(replay, &summary);
    json_t *names = ppl_replay_action_name(replay, 0) ? json_array() : json_null();
    for (uint32_t action = 0; ppl_replay_action_name(replay, action); action++)
        names = ppl_json_append(names, ppl_json_text(ppl_replay_action_name(replay, action)));
    const char *const path = ppl_settings_value(job->study->plan.settings, "replay");
    json_t *facts = ppl_json_set(json_object(), "replay", ppl_json_text(path));
    facts = ppl_json_set(facts, "rows", ppl_json_number((double)summary.rows));
    PPL_TRY(ppl_job_state_facts(job, ppl_json_set(facts, "action_names", names), error));
    PPL_TRY(record_cuts(job, error));
    PPL_TRY(ppl_horizon_record(job, error));
    PPL_TRY(ppl_job_record_agent(job, error));

    const struct {
        const char *name;
        double value;
    } measures[] = {
        {"skipped_rows", (double)summary.skipped}, {"missing_bits", NAN},
        {"choices", (double)summary.choices},      {"pig_agreement", summary.agreement},
        {"chance_agreement", summary.chance},      {"agreement_z", summary.z_score},
        {"chosen_pig_bits", summary.chosen_bits},  {"random_pig_bits", summary.random_bits},
        {"best_pig_bits", summary.best_bits},
    };
    for (size_t i = 0; i < PPL_COUNT_OF(measures); i++)
        PPL_TRY(ppl_job_record(job, measures[i].name, measures[i].value, error));
    return PPL_OK;
}

static ppl_status run_replay(struct ppl_job *job, ppl_error *error)
{
    const uint64_t most = job->study->config.length;
    ppl_replay_summary file;
    ppl_replay_summarise(job->variant->replay, &file);
    const uint64_t rows = file.rows / file.runs;
    ppl_horizon_plan(job, job->saved_steps, job->saved_steps + (most < rows ? most : rows));
    /* No run has more steps than the file has rows, so that limit only scales the progress. */
    const ppl_run_options options = {.size = sizeof options,
                                     .steps = most < file.rows ? most : file.rows,
                                     .on_step = on_step,
                                     .user = job};
    job->notes = ppl_replay_notes(job->variant->replay);
    PPL_TRY(ppl_job_catch_up(job, false, error));
    PPL_TRY(ppl_job_run(job, &options, take_steps, error));
    PPL_TRY(record(job, error));
    return ppl_job_export(job, error);
}

const struct ppl_task ppl_replay_task = {
    .default_agent = "explorer", .open = open_replay, .run = run_replay};
