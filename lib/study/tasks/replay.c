/*
 * A run that reads its steps from a recording. Each run or subject in the files is a job of its
 * own, and their choices are fitted together after the last.
 */
#include "base/grow.h"
#include "study/results/json.h"
#include "study/tasks/common.h"
#include "study/tasks/tasks.h"

#include <math.h>
#include <ppl/explorer.h>
#include <sys/stat.h>

/* With more actions than this, fewer steps are fitted, so that time and memory stay the same. */
enum { USUAL_OPTIONS = 8 };

static ppl_status add_recording(struct ppl_job *job, const char *path, ppl_error *error)
{
    struct ppl_study_state *const study = job->study;
    struct ppl_study_variant *const variant = job->variant;
    const char *const source = strcmp(path, "-") == 0 ? "/dev/stdin" : path;
    struct stat about;
    if (study->variant_count > 1 && stat(source, &about) == 0 && S_ISFIFO(about.st_mode))
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "a comparison reads %s once for each variant, so it cannot be a pipe",
                        source);
    for (size_t i = 0; i < variant->recording_count; i++)
        if (ppl_file_is_same(source, variant->recordings[i].path))
            return PPL_FAIL(error, PPL_E_ARGUMENT, "--replay: %s is given twice", path);
    PPL_TRY(PPL_GROW(variant->recordings, variant->recording_capacity, variant->recording_count + 1,
                     error));
    ppl_replay *replay = NULL;
    const ppl_setting *const settings = study->plan.body_settings;
    if (variant->recording_count > 0)
        PPL_TRY(ppl_replay_open_after(variant->recordings[variant->recording_count - 1].replay,
                                      source, settings, &replay, error));
    else
        PPL_TRY(ppl_replay_open(
            source, settings, job->agent ? ppl_agent_body_info(job->agent) : NULL,
            job->agent ? ppl_checkpoint_notes(job->resumed) : NULL, &replay, error));
    ppl_replay_summary file;
    ppl_replay_summarise(replay, &file);
    variant->rows += file.rows;
    study->config.runs += file.runs;
    variant->recordings[variant->recording_count++] =
        (struct ppl_recording){source, replay, study->config.runs};
    return PPL_OK;
}

/* The files say how many runs the study has. */
static ppl_status open_recordings(struct ppl_job *job, ppl_error *error)
{
    struct ppl_study_config *const config = &job->study->config;
    struct ppl_study_variant *const variant = job->variant;
    config->runs = 0;
    for (const ppl_setting *given = job->study->plan.settings; given->name; given++)
        if (strcmp(given->name, "replay") == 0)
            PPL_TRY(add_recording(job, given->value, error));
    for (size_t i = 0; i < variant->recording_count; i++) {
        PPL_TRY(ppl_replay_match(variant->recordings[variant->recording_count - 1].replay,
                                 job->study->plan.body_settings, &variant->recordings[i].replay,
                                 error));
        const ppl_replay *const replay = variant->recordings[i].replay;
        for (uint32_t k = 0; variant == job->study->variants && ppl_replay_notice(replay, k); k++)
            PPL_NOTICE(job->study, "%s", ppl_replay_notice(replay, k));
    }
    variant->replay = variant->recordings->replay;
    if (config->resume && (variant->recording_count > 1 || ppl_replay_subject(variant->replay)) &&
        config->runs > 1)
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "--resume teaches one learner, so it takes one file of one subject");
    if (config->resume && config->runs > 1)
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "%s holds several runs; give --episode run to teach them to one learner",
                        config->replay);
    ppl_replay_summary file;
    ppl_replay_summarise(variant->replay, &file);
    const bool keeps_numbers = variant->recording_count == 1 && file.runs > 1;
    job->run = config->first_run = keeps_numbers && file.run <= UINT32_MAX ? file.run : 0;
    return PPL_OK;
}

static const struct ppl_recording *recording_of(const struct ppl_job *job)
{
    const struct ppl_recording *recording = job->variant->recordings;
    while (recording->end_run <= job->run - job->study->config.first_run)
        recording++;
    return recording;
}

static ppl_status open_replay(struct ppl_job *job, ppl_error *error)
{
    const char *const saved = PPL_PATH(job->variant, job->run, job->study->config.resume);
    if (saved)
        PPL_TRY(ppl_job_load_agent(job, saved, error));
    job->is_new = !job->resumed;
    if (!job->variant->replay)
        PPL_TRY(open_recordings(job, error));
    ppl_replay *const replay = recording_of(job)->replay;
    if (!ppl_job_is_first(job) && replay == job->variant->replay)
        PPL_TRY(ppl_replay_next_run(replay, error));
    job->variant->replay = replay;
    ppl_replay_summary file;
    ppl_replay_summarise(replay, &file);
    job->is_idle = true;
    PPL_TRY(ppl_replay_open_names(replay, &job->body, error));
    const uint64_t run = job->variant->recording_count > 1 ? job->run : file.run;
    PPL_TRY(ppl_job_settle_agent(job, (ppl_seed){job->study->config.seed, run}, error));
    if (ppl_agent_type_of(job->agent) != ppl_explorer_type())
        return PPL_FAIL(error, PPL_E_ARGUMENT, "--replay teaches an explorer, not the agent %s",
                        ppl_agent_type_of(job->agent)->name);
    return ppl_job_check_model(job, error);
}

/*
 * The explorer sums the gains that it plans by, which may lag behind the exact ones of the log.
 * The job's history holds what must be added to its sum, and then that sum as it last stood.
 */
enum { SHORTFALL, EXPLORERS_SUM, GAIN_NUMBERS };

static void add_gain(struct ppl_job *job)
{
    double *const sums = job->history.value;
    const double sum = ppl_explorer_total_gain_bits(job->agent);
    double predicted_bits = 0;
    ppl_model_latest_gain(ppl_agent_model(job->agent), &predicted_bits, NULL);
    sums[SHORTFALL] += isnan(predicted_bits) ? 0 : predicted_bits - (sum - sums[EXPLORERS_SUM]);
    sums[EXPLORERS_SUM] = sum;
}

static ppl_status on_step(void *job, const ppl_step *step, ppl_error *error)
{
    add_gain(job);
    PPL_TRY(ppl_job_step(job, step, NULL, error));
    return ppl_horizon_step(job, step, error);
}

static ppl_status take_steps(struct ppl_job *job, ppl_error *error)
{
    PPL_TRY(ppl_replay_run(job->variant->replay, job->agent, job->options, error));
    if (ppl_agent_progress(job->agent)->steps > job->saved_steps ||
        job->study->config.runs > job->variant->recording_count)
        return PPL_OK;
    return PPL_FAIL(error, PPL_E_FORMAT,
                    "%s: no row has an outcome to learn from; check --state and --episode",
                    recording_of(job)->path);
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

/* The files as they were given, parted by commas. */
static json_t *files_json(const ppl_setting *settings)
{
    json_t *text = json_string("");
    for (; text && settings->name; settings++) {
        if (strcmp(settings->name, "replay") != 0)
            continue;
        json_t *const before = text;
        json_t *const name = ppl_json_text(settings->value);
        text = name ? json_sprintf("%s%s%s", json_string_value(before),
                                   json_string_length(before) ? ", " : "", json_string_value(name))
                    : NULL;
        json_decref(before);
        json_decref(name);
    }
    return text;
}

static ppl_status record(struct ppl_job *job, ppl_error *error)
{
    const ppl_replay *const replay = job->variant->replay;
    ppl_replay_summary summary;
    ppl_replay_summarise(replay, &summary);
    json_t *names = ppl_replay_action_name(replay, 0) ? json_array() : json_null();
    for (uint32_t action = 0; ppl_replay_action_name(replay, action); action++)
        names = ppl_json_append(names, ppl_json_text(ppl_replay_action_name(replay, action)));
    json_t *facts = json_object();
    if (ppl_job_is_first(job))
        facts = ppl_json_set(facts, "replay", files_json(job->study->plan.settings));
    facts = ppl_json_set(facts, "rows", ppl_json_number((double)job->variant->rows));
    PPL_TRY(ppl_job_state_facts(job, ppl_json_set(facts, "action_names", names), error));
    PPL_TRY(record_cuts(job, error));
    PPL_TRY(ppl_horizon_record(job, error));
    PPL_TRY(ppl_job_record_agent(job, error));
    const double *const sums = job->history.value;
    PPL_TRY(ppl_job_record(job, "total_gain_bits", sums[EXPLORERS_SUM] + sums[SHORTFALL], error));
    PPL_TRY(ppl_job_record(job, "skipped_rows", (double)summary.skipped, error));
    return ppl_job_record(job, "missing_bits", NAN, error);
}

static struct ppl_variant_results *results_of(const struct ppl_job *job)
{
    return &job->study->results->variants[job->variant - job->study->variants];
}

/* A subject goes by its cell or its run, after its file where there are several or nothing else. */
static void name_subject(const struct ppl_job *job, char name[PPL_MAX_LABEL + 1])
{
    enum { LONGEST_PATH = 180 };
    ppl_replay_summary file;
    ppl_replay_summarise(job->variant->replay, &file);
    char run[32];
    snprintf(run, sizeof run, "run %" PRIu64, job->run);
    const char *own = ppl_replay_subject(job->variant->replay);
    own = own ? own : file.runs > 1 ? run : "";
    const char *path = job->variant->recording_count > 1 || !*own ? recording_of(job)->path : "";
    path += strlen(path) > LONGEST_PATH ? strlen(path) - LONGEST_PATH : 0;
    snprintf(name, PPL_MAX_LABEL + 1, "%s%s%s", path, *path && *own ? ": " : "", own);
}

/* Where the files are over the limit, each subject has an equal share of it. */
static ppl_status note_choices(struct ppl_job *job, ppl_error *error)
{
    const struct ppl_study_config *const config = &job->study->config;
    struct ppl_variant_results *const results = results_of(job);
    if (config->most_choices == 0)
        return PPL_OK;
    if (!results->choices)
        PPL_TRY(ppl_choices_new(job->study->host.registry, &results->choices, error));
    const uint32_t actions = ppl_agent_body_info(job->agent)->actions;
    uint64_t most = config->most_choices;
    most = actions > USUAL_OPTIONS ? most * USUAL_OPTIONS / actions : most;
    most = job->variant->rows > most ? most / config->runs : most;
    char name[PPL_MAX_LABEL + 1];
    name_subject(job, name);
    return ppl_replay_note_choices(job->variant->replay, results->choices, name, job->agent, most,
                                   error);
}

static ppl_status fit_choices(struct ppl_job *job, ppl_error *error)
{
    const struct ppl_study_config *const config = &job->study->config;
    struct ppl_variant_results *const results = results_of(job);
    if (!results->choices || job->run + 1 < config->first_run + config->runs)
        return PPL_OK;
    PPL_TRY(ppl_choices_fit(results->choices, &results->fit, error));
    const char *const path = PPL_PATH(job->variant, PPL_NOT_GIVEN, config->choice_log);
    return path ? ppl_replay_write_options(results->choices, path, error) : PPL_OK;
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
    PPL_TRY(ppl_job_read_history(job, error));
    while (job->history.count < GAIN_NUMBERS)
        PPL_TRY(ppl_numbers_add(&job->history, 0, error));
    job->history.value[EXPLORERS_SUM] = ppl_explorer_total_gain_bits(job->agent);
    PPL_TRY(note_choices(job, error));
    PPL_TRY(ppl_job_catch_up(job, false, error));
    PPL_TRY(ppl_job_run(job, &options, take_steps, error));
    PPL_TRY(record(job, error));
    PPL_TRY(ppl_job_export(job, error));
    return fit_choices(job, error);
}

const struct ppl_task ppl_replay_task = {.default_agent = "explorer",
                                         .history_note = "gain-sums",
                                         .open = open_replay,
                                         .run = run_replay};
