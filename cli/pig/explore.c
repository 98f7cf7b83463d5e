/* One run of the explorer: setting it up, scoring it as it goes, and recording the outcome. */
#include "common/outputs.h"
#include "pig/horizon.h"
#include "pig/pig.h"

#include <math.h>
#include <ppl/file.h>
#include <string.h>

enum { STEPS_A_STATE = 20, FEWEST_STEPS = 3200, ROBOT_STEPS = 1400, MOST_POINTS = 300 };

struct run {
    struct job *job;
    const ppl_model *model;
    uint64_t next_score; /* the step at which the curve gets its next point */
    struct horizon horizon;
    size_t points;
    double steps[MOST_POINTS], missing_bits[MOST_POINTS];
};

/* Adds a point to the curve; NaN where the body's truth is unknown. */
static ppl_status score(struct run *run, ppl_error *error)
{
    struct job *const job = run->job;
    const double steps = (double)ppl_agent_progress(job->agent)->steps;
    if (run->points > 0 && (run->points == MOST_POINTS || run->steps[run->points - 1] == steps))
        run->points--;
    run->steps[run->points] = steps;
    double *const bits = &run->missing_bits[run->points++];
    const ppl_status status = ppl_model_missing_bits(run->model, job->body, bits, error);
    if (status != PPL_E_UNSUPPORTED)
        return status;
    *bits = NAN;
    return PPL_OK;
}

static void schedule_score(struct run *run)
{
    run->next_score = ppl_curve_next_step(ppl_agent_progress(run->job->agent)->steps,
                                          ppl_model_states(run->model));
}

static ppl_status on_step(void *user, const ppl_step *step, ppl_error *error)
{
    struct run *const run = user;
    TRY(horizon_step(&run->horizon, run->job, step, error));
    if (step->progress->steps != run->next_score)
        return job_step(run->job, step, NULL, error);

    const double start = ppl_clock_seconds();
    TRY(score(run, error));
    schedule_score(run);
    run->job->untimed_seconds += ppl_clock_seconds() - start;
    return job_step(run->job, step, &run->missing_bits[run->points - 1], error);
}

/* The explorer knows states by number, while a person may name the goal, as in 3,4. */
static const ppl_setting *with_numbered_goal(ppl_body *body, const ppl_setting *settings)
{
    const char *const goal = setting_value(settings, "goal");
    for (uint32_t state = 0; goal && state < ppl_body_describe(body)->states; state++) {
        const char *const name = ppl_body_state_name(body, state);
        if (name && strcmp(name, goal) == 0)
            return with_setting(settings, "goal", lasting_text("%u", state));
    }
    return settings;
}

static ppl_status set_up(struct job *job, ppl_error *error)
{
    TRY(job_open_body(job, error));
    if (job->agent && ppl_agent_type_of(job->agent) != ppl_explorer_type())
        return ppl_fail(error, PPL_E_ARGUMENT, "the checkpoint holds the agent %s: use ppl-learn",
                        ppl_agent_type_of(job->agent)->name);
    const ppl_setting *const settings = job->study->variants[job->variant].settings;
    TRY(job_make_agent(job, with_numbered_goal(job->body, settings), error));
    return ppl_explorer_reveal(job->agent, job->body, error);
}

static uint64_t steps_to_take(const struct pig_config *config, const ppl_body_info *info)
{
    if (config->has_steps)
        return config->steps;
    if (info->traits & PPL_BODY_PHYSICAL)
        return ROBOT_STEPS;
    const uint64_t steps = (uint64_t)STEPS_A_STATE * info->states;
    return steps > FEWEST_STEPS ? steps : FEWEST_STEPS;
}

static ppl_status record(struct run *run, const struct pig_config *config, ppl_error *error)
{
    struct job *const job = run->job;
    const ppl_agent *const agent = job->agent;
    json_t *const facts = job_facts(job);
    if (facts) {
        json_object_set_new(facts, "strategy", text_json(job_setting(job, "strategy")));
        json_object_set_new(facts, "prior", text_json(job_setting(job, "prior")));
        json_object_set_new(facts, "has_memory", json_boolean(ppl_explorer_memory(agent)));
    }
    uint64_t switched = 0;
    const bool has_switched = ppl_explorer_has_switched(agent, &switched);
    TRY(job_record(job, "steps", (double)ppl_agent_progress(agent)->steps, error));
    TRY(job_record(job, "states_seen", ppl_model_states_seen(run->model), error));
    TRY(job_record(job, "transitions_seen", (double)ppl_model_transitions_seen(run->model), error));
    TRY(job_record(job, "missing_bits", run->missing_bits[run->points - 1], error));
    TRY(job_record(job, "loss_bits", ppl_explorer_loss_bits(agent), error));
    TRY(job_record(job, "first_stage_steps", has_switched ? (double)switched : NAN, error));
    if (!job->study->config.json)
        TRY(job_record(job, "missing_at_start", run->missing_bits[0], error));
    return config->curve
               ? job_record(job, "curve_area",
                            ppl_curve_area(run->points, run->steps, run->missing_bits), error)
               : PPL_OK;
}

/* Records the curve. A run that stopped early keeps its last score, so all curves are as long. */
static ppl_status record_curve(struct run *run, uint64_t last_step, ppl_error *error)
{
    const double final = run->missing_bits[run->points - 1];
    run->points -= run->points > 1;
    for (uint64_t step = (uint64_t)run->steps[run->points - 1];
         step < last_step && run->points < MOST_POINTS;) {
        step = ppl_curve_next_step(step, ppl_model_states(run->model));
        run->steps[run->points] = (double)(step < last_step ? step : last_step);
        run->missing_bits[run->points++] = final;
    }
    TRY(job_record_list(run->job, "curve_steps", run->points, run->steps, error));
    return job_record_list(run->job, "curve_bits", run->points, run->missing_bits, error);
}

ppl_status explore(struct job *job, ppl_error *error)
{
    const struct study *const study = job->study;
    const struct pig_config *const config = study->own;
    const char *const export = run_path(study, job->variant, job->run, config->export);
    if (export)
        TRY(ppl_file_check(export, error));
    TRY(set_up(job, error));

    struct run run = {.job = job, .model = ppl_explorer_model(job->agent)};
    if (config->curve || !study->config.json)
        TRY(score(&run, error));
    if (config->curve || study->config.log)
        schedule_score(&run);
    static const char *const extra_columns[] = {"missing_bits", NULL};
    job->extra_columns = extra_columns;

    const ppl_run_options options = {.size = sizeof options,
                                     .steps = steps_to_take(config, ppl_body_describe(job->body)),
                                     .on_step = on_step,
                                     .user = &run};
    run.horizon = horizon_for(job, config->horizon, options.steps);
    const ppl_status status = horizon_end(&run.horizon, job, job_run(job, &options, error), error);
    /* What a run has learned is exported even if it was cut short. */
    if (export && (status == PPL_OK || ppl_agent_progress(job->agent)->steps > job->start.steps))
        TRY(export_model(run.model, export, error));
    TRY(status);
    TRY(score(&run, error));
    if (config->curve)
        TRY(record_curve(&run, job->start.steps + options.steps, error));
    return record(&run, config, error);
}
