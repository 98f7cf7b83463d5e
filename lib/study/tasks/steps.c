/* A run of steps, scored as it goes. Its history is its curve: each step and its missing bits. */
#include "base/clock.h"
#include "io/notes.h"
#include "study/tasks/common.h"
#include "study/tasks/tasks.h"

#include <math.h>

enum { STEPS_A_STATE = 20, FEWEST_STEPS = 3200, ROBOT_STEPS = 1400, MOST_POINTS = 300 };

struct run {
    struct ppl_job *job;
    uint64_t first, last; /* the steps between which the results are measured */
    double first_bits;
    uint64_t next_point; /* the step at which to score; 0 for none */
    /* A log is also scored where most runs end. Its own end would differ if it were resumed. */
    uint64_t usual_end;
};

static uint64_t point_after(const struct ppl_job *job, uint64_t step)
{
    return ppl_curve_next_step(step, ppl_body_describe(job->body)->states);
}

static uint64_t usual_length(const struct ppl_job *job)
{
    const uint64_t by_size = (uint64_t)STEPS_A_STATE * ppl_body_describe(job->body)->states;
    return job->study->is_on_robot ? ROBOT_STEPS : by_size > FEWEST_STEPS ? by_size : FEWEST_STEPS;
}

/* Gives the missing information; NaN where the truth is unknown, or there is no model. */
static ppl_status score(struct ppl_job *job, double *bits, ppl_error *error)
{
    const ppl_model *const model = ppl_agent_model(job->agent);
    job->untimed_seconds -= ppl_monotonic_seconds();
    const ppl_status status =
        model ? ppl_model_missing_bits(ppl_model_observed_part(model), job->body, bits, error)
              : PPL_E_UNSUPPORTED;
    job->untimed_seconds += ppl_monotonic_seconds();
    if (status == PPL_E_UNSUPPORTED)
        *bits = NAN;
    return status == PPL_E_UNSUPPORTED ? PPL_OK : status;
}

static ppl_status add_point(struct ppl_job *job, uint64_t step, double bits, ppl_error *error)
{
    PPL_TRY(ppl_numbers_add(&job->history, (double)step, error));
    const ppl_status status = ppl_numbers_add(&job->history, bits, error);
    job->history.count -= status != PPL_OK;
    return status;
}

static bool find_point(const struct ppl_job *job, uint64_t step, double *bits)
{
    for (size_t i = 0; i + 1 < job->history.count; i += 2)
        if (job->history.value[i] == (double)step) {
            *bits = job->history.value[i + 1];
            return true;
        }
    return false;
}

static ppl_status on_step(void *user, const ppl_step *step, ppl_error *error)
{
    struct run *const run = user;
    struct ppl_job *const job = run->job;
    const uint64_t steps = step->progress->steps;
    PPL_TRY(ppl_horizon_step(job, step, error));
    if (steps == run->first)
        PPL_TRY(score(job, &run->first_bits, error));
    if (steps != run->next_point && steps != run->usual_end)
        return ppl_job_step(job, step, NULL, error);

    double bits = NAN;
    PPL_TRY(score(job, &bits, error));
    if (job->study->config.curve && steps == run->next_point)
        PPL_TRY(add_point(job, steps, bits, error));
    run->next_point = point_after(job, steps);
    return ppl_job_step(job, step, &bits, error);
}

/* A run that stopped early keeps its final score, so that all curves are as long. */
static ppl_status record_curve(const struct run *run, double final_bits, ppl_error *error)
{
    struct ppl_job *const job = run->job;
    const uint64_t ended = ppl_agent_progress(job->agent)->steps;
    double steps[MOST_POINTS] = {(double)run->first};
    double bits[MOST_POINTS] = {run->first_bits};
    size_t count = 1;
    for (uint64_t step = run->first; step < run->last && count < MOST_POINTS; count++) {
        step = point_after(job, step);
        steps[count] = (double)(step < run->last ? step : run->last);
        if (step >= ended || !find_point(job, step, &bits[count]))
            bits[count] = step >= ended ? final_bits : NAN;
    }
    PPL_TRY(ppl_job_record_list(job, "curve_steps", count, 1, steps, error));
    PPL_TRY(ppl_job_record_list(job, "curve_bits", count, 1, bits, error));

    /* The area ends where the run did. */
    while (count > 1 && steps[count - 2] >= (double)ended)
        count--;
    steps[count - 1] = (double)ended;
    return ppl_job_record(job, "curve_area", ppl_curve_area(count, steps, bits), error);
}

static ppl_status record(const struct run *run, ppl_error *error)
{
    struct ppl_job *const job = run->job;
    double bits = NAN;
    double start_bits = run->first_bits;
    find_point(job, 0, &start_bits);
    PPL_TRY(score(job, &bits, error));
    PPL_TRY(ppl_horizon_record(job, error));
    PPL_TRY(ppl_job_record_agent(job, error));
    PPL_TRY(ppl_job_record(job, "missing_bits", bits, error));
    PPL_TRY(ppl_job_record(job, "missing_at_start", start_bits, error));
    return job->study->config.curve ? record_curve(run, bits, error) : PPL_OK;
}

static uint64_t steps_to_take(const struct ppl_job *job)
{
    const uint64_t given = job->study->config.length;
    return given != PPL_NOT_GIVEN ? given : usual_length(job);
}

/* Whether the results draw on steps before the checkpoint, of which it has kept no score. */
static bool lacks_scores(const struct run *run)
{
    const struct ppl_job *const job = run->job;
    double bits = NAN;
    if (run->first == job->saved_steps)
        return false;
    for (uint64_t step = 0; job->study->config.curve && step <= job->saved_steps;
         step = point_after(job, step))
        if (!find_point(job, step, &bits))
            return true;
    return job->study->config.horizon && job->halfway <= job->saved_steps;
}

static ppl_status set_up(struct run *run, ppl_error *error)
{
    struct ppl_job *const job = run->job;
    const struct ppl_study_config *const config = &job->study->config;
    run->first = config->until == PPL_NOT_GIVEN ? job->saved_steps : 0;
    run->last =
        config->until == PPL_NOT_GIVEN ? job->saved_steps + steps_to_take(job) : config->until;
    ppl_horizon_plan(job, run->first, run->last);
    PPL_TRY(ppl_job_catch_up(job, lacks_scores(run), error));

    /* Scores in another world say nothing of this one. */
    const uint64_t now = ppl_agent_progress(job->agent)->steps;
    if (now == 0 || !job->goes_on_alike)
        job->history.count = 0;
    if (now == run->first || now == 0)
        PPL_TRY(score(job, &run->first_bits, error));
    else
        find_point(job, run->first, &run->first_bits);
    if (config->curve || config->log || config->report)
        run->next_point = point_after(job, now);
    run->usual_end = config->log ? usual_length(job) : 0;
    return now == 0 ? add_point(job, 0, run->first_bits, error) : PPL_OK;
}

static ppl_status run_steps(struct ppl_job *job, ppl_error *error)
{
    struct run run = {.job = job, .first_bits = NAN};
    PPL_TRY(set_up(&run, error));
    const ppl_run_options options = {.size = sizeof options,
                                     .steps = run.last - ppl_agent_progress(job->agent)->steps,
                                     .on_step = on_step,
                                     .user = &run};
    const ppl_status status = ppl_job_run(job, &options, NULL, error);
    /* What a run has learned is exported even if it was cut short. */
    if (status == PPL_OK || ppl_agent_progress(job->agent)->steps > job->saved_steps)
        PPL_TRY(ppl_job_export(job, error));
    return status == PPL_OK ? record(&run, error) : status;
}

static ppl_status open_steps(struct ppl_job *job, ppl_error *error)
{
    PPL_TRY(ppl_job_open(job, error));
    if (job->saved_steps > job->study->config.until)
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "--until: run %" PRIu64 " has %" PRIu64 " steps already", job->run,
                        job->saved_steps);
    PPL_TRY(ppl_job_read_history(job, error));
    return ppl_job_check_model(job, error);
}

static const char *const columns[] = {"missing_bits", NULL};

const struct ppl_task ppl_steps_task = {.default_body = "maze",
                                        .default_agent = "explorer",
                                        .history_note = PPL_CURVE_NOTE,
                                        .extra_columns = columns,
                                        .open = open_steps,
                                        .run = run_steps};
