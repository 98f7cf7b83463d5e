/* Reading the checkpoints and logs of each series. */
#include "base/c_locale.h"
#include "base/grow.h"
#include "report/report_inside.h"

#include <inttypes.h>
#include <math.h>
#include <ppl/checkpoint.h>

static void clear(struct series *series)
{
    struct exploration *const found = series->exploration;
    if (found) {
        void *const blocks[] = {found->missing.points,  found->loss.points, found->change.points,
                                found->accuracy.points, found->name_of,     found->transitions};
        for (size_t i = 0; i < PPL_COUNT_OF(blocks); i++)
            free(blocks[i]);
        ppl_labels_free(found->labels);
        ppl_labels_free(found->names);
        ppl_model_free(found->model);
    }
    struct search *const search = series->search;
    if (search) {
        for (size_t move = 0; move < MOVES; move++) {
            free(search->chances[move].points);
            for (size_t part = 0; part < Q_PARTS; part++)
                free(search->parts[move][part].points);
        }
        free(search->steps.points);
        free(search->optimal.points);
        free(search->cells);
        ppl_labels_free(search->cell_keys);
    }
    free(found);
    free(search);
    free(series->runs);
    ppl_agent_free(series->agent);
    ppl_body_free(series->body);
    struct series cleared = {.first = series->first};
    memcpy(cleared.name, series->name, NAME_SIZE);
    *series = cleared;
}

void ppl_report_forget(ppl_report *report)
{
    for (size_t i = 0; i < report->series_count; i++)
        clear(&report->series[i]);
    free(report->series);
    report->series = NULL;
    report->series_count = 0;
}

static ppl_status make_digest(struct series *series, ppl_error *error)
{
    if (series->first->is_seeker) {
        if (!(series->search = calloc(1, sizeof *series->search)))
            return PPL_OUT_OF_MEMORY(error);
        return ppl_labels_new(&series->search->cell_keys, error);
    }
    if (!(series->exploration = calloc(1, sizeof *series->exploration)))
        return PPL_OUT_OF_MEMORY(error);
    series->exploration->loss.is_coarse = true;
    PPL_TRY(ppl_labels_new(&series->exploration->labels, error));
    return ppl_labels_new(&series->exploration->names, error);
}

static ppl_status add_run(struct series *series, uint64_t run, ppl_error *error)
{
    PPL_TRY(PPL_GROW(series->runs, series->run_capacity, series->run_count + 1, error));
    series->runs[series->run_count++] = run;
    return PPL_OK;
}

/* The note of ppl-learn: the trials given up, and then each trial's steps and optimum. */
static ppl_status read_trials(struct search *search, const char *note, ppl_error *error)
{
    ppl_status status = PPL_OK;
    const locale_t host_locale = ppl_enter_c_locale();
    char *rest = NULL;
    (void)strtod(note, &rest);
    for (uint64_t i = 0; status == PPL_OK; i++) {
        const double value = strtod(note = rest, &rest);
        if (rest == note)
            break;
        status = ppl_trend_add(i % 2 ? &search->optimal : &search->steps, i / 2 + 1, value, error);
    }
    ppl_leave_c_locale(host_locale);
    ppl_trend_end_run(&search->steps);
    ppl_trend_end_run(&search->optimal);
    return status;
}

/* Without a log, the checkpoints are the runs. */
static ppl_status count_saved_run(struct series *series, const ppl_checkpoint *checkpoint,
                                  const ppl_agent *agent, ppl_error *error)
{
    series->steps += ppl_agent_progress(agent)->steps;
    for (const ppl_setting *note = ppl_checkpoint_notes(checkpoint); note && note->name; note++)
        if (series->search && strcmp(note->name, "trials") == 0)
            PPL_TRY(read_trials(series->search, note->value, error));
    return add_run(series, ppl_agent_seed(agent).run, error);
}

/* A robot, or a map that has since been moved, only leaves the figures without a body. */
static ppl_status open_world(struct series *series, const ppl_checkpoint *checkpoint,
                             ppl_error *error)
{
    const ppl_setting *settings = NULL;
    ppl_seed seed;
    const char *const origin = ppl_checkpoint_origin(checkpoint, &settings, &seed);
    snprintf(series->origin, NAME_SIZE, "%s", origin ? origin : "");
    const bool lacks_memory =
        series->agent_is_shown &&
        ppl_checkpoint_open_body(checkpoint, &series->body, NULL) == PPL_E_MEMORY;
    return lacks_memory ? PPL_OUT_OF_MEMORY(error) : PPL_OK;
}

static ppl_status read_checkpoint(struct series *series, const struct input *input,
                                  ppl_error *error)
{
    const bool is_shown = input->first_run == series->shown_run;
    const bool is_kept = !series->agent || (is_shown && !series->agent_is_shown);
    if (!is_kept && series->logs)
        return PPL_OK;
    ppl_checkpoint *checkpoint = NULL;
    ppl_agent *agent = NULL;
    PPL_TRY(ppl_checkpoint_read(input->path, &checkpoint, error));
    ppl_status status = ppl_checkpoint_load_agent(checkpoint, NULL, &agent, error);
    if (status == PPL_OK && !series->logs)
        status = count_saved_run(series, checkpoint, agent, error);
    if (status == PPL_OK && is_kept) {
        ppl_agent *const earlier = series->agent;
        series->agent = agent;
        series->agent_is_shown = is_shown;
        agent = earlier;
        status = open_world(series, checkpoint, error);
    }
    ppl_agent_free(agent);
    ppl_checkpoint_free(checkpoint);
    return status;
}

/* A study that is resumed adds to its log, so a run may go on after others. */
static ppl_status start_run(struct series *series, const struct rows *rows)
{
    series->goes_on = false;
    for (size_t i = 0; rows->step > 1 && i < series->run_count && !series->goes_on; i++)
        series->goes_on = series->runs[i] == rows->run;
    return series->goes_on ? PPL_OK : add_run(series, rows->run, rows->error);
}

static ppl_status end_run(struct series *series, const struct report_config *config, uint64_t run,
                          uint64_t step, ppl_error *error)
{
    const bool is_shown = run == series->shown_run;
    if (is_shown)
        series->shown_steps = step;
    return (series->search ? ppl_search_end_run : ppl_exploration_end_run)(series, config, is_shown,
                                                                           error);
}

static ppl_status read_rows(struct series *series, const struct report_config *config,
                            struct rows *rows)
{
    uint64_t run = UNSET;
    uint64_t step = 0;
    while (ppl_rows_next(rows)) {
        const bool starts_run = rows->run != run || rows->step == 1;
        /* A run resumed after a crash repeats the steps since its last checkpoint. */
        if (!starts_run && rows->step <= step)
            continue;
        if (starts_run && run != UNSET)
            PPL_TRY(end_run(series, config, run, step, rows->error));
        if (starts_run)
            PPL_TRY(start_run(series, rows));
        run = rows->run;
        step = rows->step;
        series->steps++;
        PPL_TRY(series->search ? ppl_search_row(series, config, rows, starts_run)
                               : ppl_exploration_row(series, rows, starts_run));
    }
    PPL_TRY(rows->status);
    return run == UNSET ? PPL_OK : end_run(series, config, run, step, rows->error);
}

static ppl_status read_log(struct series *series, const struct report_config *config,
                           const char *path, ppl_error *error)
{
    struct rows rows;
    ppl_status status = ppl_rows_open(&rows, path, error);
    if (status == PPL_OK)
        status = read_rows(series, config, &rows);
    ppl_csv_free(rows.csv);
    return status;
}

/* Shards must make a whole study. A single log, or checkpoints, may hold any runs, each once. */
static ppl_status check_runs(struct series *series, const struct report_config *config,
                             ppl_error *error)
{
    ppl_error cause = {""};
    const uint64_t first = config->first_run == UNSET ? 0 : config->first_run;
    const ppl_status status =
        ppl_report_check_runs(series->run_count, series->runs, first, config->runs, &cause);
    bool must_be_whole = series->logs > 1 || config->runs;
    bool has_shown = config->run == UNSET;
    for (size_t i = 0; i < series->run_count; i++) {
        must_be_whole |= i > 0 && series->runs[i] == series->runs[i - 1];
        has_shown |= series->runs[i] == config->run;
    }
    if (status != PPL_OK && must_be_whole)
        return PPL_FAIL(error, status, "%s: %s", series->name, cause.message);
    return has_shown ? PPL_OK
                     : PPL_FAIL(error, PPL_E_ARGUMENT, "%s has no run %" PRIu64, series->name,
                                config->run);
}

static ppl_status read_series(ppl_report *report, size_t index, ppl_error *error)
{
    struct series *const series = &report->series[index];
    const struct input *const end = report->inputs + report->input_count;
    series->shown_run = series->first->first_run;
    for (const struct input *input = report->inputs; input < end; input++)
        if (input->series == index && input->is_log)
            series->logs++;
        else if (input->series == index && series->checkpoints++ == 0)
            series->shown_run = input->first_run;
    if (report->config.run != UNSET)
        series->shown_run = report->config.run;

    PPL_TRY(make_digest(series, error));
    for (const struct input *input = report->inputs; input < end; input++)
        if (input->series == index && !input->is_log)
            PPL_TRY(read_checkpoint(series, input, error));
    for (const struct input *input = report->inputs; input < end; input++)
        if (input->series == index && input->is_log)
            PPL_TRY(read_log(series, &report->config, input->path, error));
    return check_runs(series, &report->config, error);
}

/* Whether a checkpoint was made by the run of a log that has another stem. */
static bool are_of_one_run(const struct series *logged, const struct series *saved)
{
    if (logged->checkpoints || !saved->agent_is_shown || saved->logs || saved->first->name[0] ||
        logged->first->is_seeker != saved->first->is_seeker ||
        logged->shown_run != saved->shown_run ||
        logged->shown_steps != ppl_agent_progress(saved->agent)->steps)
        return false;
    if (logged->search)
        return true;
    const ppl_model *const relearned = logged->exploration->model;
    for (uint32_t i = 0; relearned && i < ppl_model_states_seen(relearned); i++) {
        const uint32_t state = ppl_model_state_at(relearned, i);
        ppl_model_row rows[2];
        if (ppl_model_describe(relearned, state, 0, &rows[0], NULL) != PPL_OK ||
            ppl_model_describe(ppl_series_model(saved), state, 0, &rows[1], NULL) != PPL_OK ||
            rows[0].tries != rows[1].tries)
            return false;
    }
    return relearned;
}

/* Gives a log the checkpoint that its contents match, and leaves that one's series empty. */
static ppl_status adopt_checkpoint(ppl_report *report, size_t index, ppl_error *error)
{
    for (size_t saved = 0; saved < report->series_count; saved++) {
        if (!report->series[index].logs ||
            !are_of_one_run(&report->series[index], &report->series[saved]))
            continue;
        for (size_t i = 0; i < report->input_count; i++)
            if (report->inputs[i].series == saved)
                report->inputs[i].series = index;
        clear(&report->series[saved]);
        clear(&report->series[index]);
        return read_series(report, index, error);
    }
    return PPL_OK;
}

ppl_status ppl_report_read(ppl_report *report, ppl_error *error)
{
    if (report->series)
        return PPL_OK;
    ppl_status status = ppl_report_group(report, error);
    for (size_t i = 0; status == PPL_OK && i < report->series_count; i++)
        status = read_series(report, i, error);
    for (size_t i = 0; status == PPL_OK && i < report->series_count; i++)
        status = adopt_checkpoint(report, i, error);
    if (status != PPL_OK)
        ppl_report_forget(report);
    return status;
}
