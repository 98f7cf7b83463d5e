#include "pig/replay.h"

#include "common/idle_body.h"
#include "common/outputs.h"
#include "pig/horizon.h"

#include <math.h>
#include <ppl/explorer.h>
#include <ppl/file.h>
#include <ppl/replay.h>
#include <string.h>

/* What one variant reads. The checkpoint and its agent pass to the variant's job. */
struct source {
    ppl_replay *replay;
    ppl_checkpoint *resumed;
    ppl_agent *agent;
};

struct replaying {
    const struct pig_config *config;
    struct source *sources; /* one for each variant */
};

struct run {
    struct job *job;
    ppl_replay *replay;
    struct horizon horizon;
};

void check_replay_options(const struct command_line *line)
{
    if (!given_value(line, "replay")) {
        const ppl_setting *const given = given_for(line, ppl_replay_settings());
        if (given && given->name)
            refuse("--%s describes a recorded log, so it needs --replay", given->name);
        return;
    }
    static const char *const live[] = {"body", "runs", "first-run", "curve"};
    for (size_t i = 0; i < sizeof live / sizeof live[0]; i++)
        if (given_value(line, live[i]))
            refuse("--%s has no meaning with --replay", live[i]);
    const ppl_setting *const for_body = given_for_body(line);
    if (for_body && for_body->name)
        refuse("--%s has no meaning with --replay", for_body->name);
}

static ppl_status open_source(const struct study *study, size_t variant, const char *path,
                              struct source *source, ppl_error *error)
{
    const char *const saved = variant_path(study, variant, study->config.resume);
    if (saved) {
        TRY(ppl_checkpoint_read(saved, &source->resumed, error));
        TRY(ppl_checkpoint_load_agent(source->resumed, NULL, &source->agent, error));
        if (ppl_agent_type_of(source->agent) != ppl_explorer_type())
            return ppl_fail(error, PPL_E_ARGUMENT, "%s does not hold an explorer", saved);
    }
    return ppl_replay_open(
        strcmp(path, "-") == 0 ? "/dev/stdin" : path, given_for(study->line, ppl_replay_settings()),
        saved ? ppl_agent_body_info(source->agent) : NULL,
        saved ? ppl_checkpoint_notes(source->resumed) : NULL, &source->replay, error);
}

static const char *action_name(void *self, uint32_t action)
{
    return ppl_replay_action_name(self, action);
}

/* The body only lends the log its names. */
static ppl_status set_up(struct job *job, struct source *source, uint64_t run, ppl_error *error)
{
    const ppl_body_info *const info = ppl_replay_describe(source->replay);
    const ppl_setting *const settings = job->study->variants[job->variant].settings;
    job->resumed = source->resumed;
    job->agent = source->agent;
    *source = (struct source){.replay = source->replay};
    TRY(make_idle_body(info, action_name, source->replay, &job->body, error));
    if (job->agent)
        return job_make_agent(job, settings, error);
    const ppl_seed seed = {job->study->config.seed, run};
    return ppl_agent_new(ppl_explorer_type(), info, settings, seed, &job->agent, error);
}

static ppl_status on_step(void *user, const ppl_step *step, ppl_error *error)
{
    struct run *const run = user;
    TRY(job_step(run->job, step, NULL, error));
    return horizon_step(&run->horizon, run->job, step, error);
}

static const ppl_setting *make_notes(void *user)
{
    return ppl_replay_notes(((struct run *)user)->replay);
}

static ppl_status take_steps(void *user, const ppl_run_options *options, ppl_error *error)
{
    const struct run *const run = user;
    return ppl_replay_run(run->replay, run->job->agent, options, error);
}

static void state_facts(const struct run *run, const char *path, json_t *facts)
{
    const ppl_body_info *const info = ppl_replay_describe(run->replay);
    ppl_replay_summary summary;
    ppl_replay_summarise(run->replay, &summary);
    json_t *const names = ppl_replay_action_name(run->replay, 0) ? json_array() : json_null();
    for (uint32_t action = 0; ppl_replay_action_name(run->replay, action); action++)
        json_array_append_new(names, text_json(ppl_replay_action_name(run->replay, action)));

    json_object_set_new(facts, "replay", text_json(path));
    json_object_set_new(facts, "rows", number_json((double)summary.rows));
    json_object_set_new(facts, "states", info->states ? json_integer(info->states) : json_null());
    json_object_set_new(facts, "actions", json_integer(info->actions));
    json_object_set_new(facts, "action_names", names);
    json_object_set_new(facts, "prior", text_json(job_setting(run->job, "prior")));
    json_object_set_new(facts, "has_memory", json_boolean(ppl_explorer_memory(run->job->agent)));
}

static ppl_status record(const struct run *run, ppl_error *error)
{
    const ppl_agent *const agent = run->job->agent;
    const ppl_model *const model = ppl_explorer_model(agent);
    ppl_replay_summary summary;
    ppl_replay_summarise(run->replay, &summary);
    const struct {
        const char *name;
        double value;
    } measures[] = {
        {"steps", (double)ppl_agent_progress(agent)->steps},
        {"skipped_rows", (double)summary.skipped},
        {"states_seen", ppl_model_states_seen(model)},
        {"transitions_seen", (double)ppl_model_transitions_seen(model)},
        {"missing_bits", NAN},
        {"loss_bits", ppl_explorer_loss_bits(agent)},
        {"total_gain_bits", ppl_explorer_total_gain_bits(agent)},
        {"choices", (double)summary.choices},
        {"pig_agreement", summary.agreement},
        {"chance_agreement", summary.chance},
        {"agreement_z", summary.z_score},
        {"chosen_pig_bits", summary.chosen_bits},
        {"random_pig_bits", summary.random_bits},
        {"best_pig_bits", summary.best_bits},
    };
    for (size_t i = 0; i < sizeof measures / sizeof measures[0]; i++)
        TRY(job_record(run->job, measures[i].name, measures[i].value, error));
    return PPL_OK;
}

static ppl_status replay_job(struct job *job, ppl_error *error)
{
    const struct study *const study = job->study;
    const struct replaying *const replaying = study->own;
    const struct pig_config *const config = replaying->config;
    struct source *const source = replaying->sources + job->variant;
    const char *const export = run_path(study, job->variant, job->run, config->export);
    if (export)
        TRY(ppl_file_check(export, error));
    if (job->run != study->config.first_run)
        TRY(ppl_replay_next_run(source->replay, error));
    ppl_replay_summary file;
    ppl_replay_summarise(source->replay, &file);
    TRY(set_up(job, source, file.run, error));

    /* No run has more steps than the file has rows, so that limit only scales the progress bar. */
    struct run run = {.job = job, .replay = source->replay};
    const ppl_run_options options = {.size = sizeof options,
                                     .steps = config->has_steps ? config->steps : file.rows,
                                     .on_step = on_step,
                                     .user = &run};
    const uint64_t rows = file.rows / file.runs;
    run.horizon = horizon_for(job, config->horizon, options.steps < rows ? options.steps : rows);
    job->make_notes = make_notes;
    job->take_steps = take_steps;
    TRY(horizon_end(&run.horizon, job, job_run(job, &options, error), error));
    if (ppl_agent_progress(job->agent)->steps == job->start.steps && file.runs == 1)
        return ppl_fail(error, PPL_E_FORMAT,
                        "%s: no row has an outcome to learn from; check --state and --episode",
                        config->replay);

    if (job_facts(job))
        state_facts(&run, config->replay, job_facts(job));
    TRY(record(&run, error));
    return export ? export_model(ppl_explorer_model(job->agent), export, error) : PPL_OK;
}

static ppl_status open_and_run(struct study *study, const struct replaying *replaying,
                               ppl_error *error)
{
    const struct pig_config *const config = replaying->config;
    if (config->has_steps && config->steps == 0)
        return ppl_fail(error, PPL_E_ARGUMENT, "--steps must be at least 1 with --replay");
    for (size_t i = 0; i < study->variant_count; i++)
        TRY(open_source(study, i, config->replay, replaying->sources + i, error));
    ppl_replay_summary file;
    ppl_replay_summarise(replaying->sources->replay, &file);
    if (study->config.resume && file.runs > 1)
        return ppl_fail(error, PPL_E_ARGUMENT,
                        "%s holds several runs; give --episode run to teach them to one learner",
                        config->replay);

    /* A file is read in order, so its runs take turns. */
    study->config.threads = 1;
    study->config.runs = file.runs;
    study->config.first_run = file.runs > 1 && file.run <= UINT32_MAX ? file.run : 0;
    for (size_t i = 0; i < study->variant_count; i++) {
        study->results[i].runs = study->config.runs;
        study->results[i].first_run = study->config.first_run;
    }
    study->run_job = replay_job;
    study->own = replaying;
    return study_run(study, error);
}

ppl_status replay_study(struct study *study, ppl_error *error)
{
    const struct replaying replaying = {study->own,
                                        lasting(study->variant_count, sizeof(struct source))};
    const ppl_status status = open_and_run(study, &replaying, error);
    study->own = replaying.config;
    for (size_t i = 0; i < study->variant_count; i++) {
        ppl_replay_free(replaying.sources[i].replay);
        ppl_checkpoint_free(replaying.sources[i].resumed);
        ppl_agent_free(replaying.sources[i].agent);
    }
    return status;
}
