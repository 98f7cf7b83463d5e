/* Filling each series from its checkpoints and logs, and checking that they belong together. */
#include "report/series/series.h"
#include "base/check.h"
#include "io/provenance.h"

#include <inttypes.h>
#include <stdlib.h>

static void clear(struct series *series)
{
    if (series->exploration) {
        free(series->exploration->name_of);
        free(series->exploration->transitions);
        ppl_labels_free(series->exploration->labels);
        ppl_labels_free(series->exploration->names);
        ppl_model_free(series->exploration->model);
        ppl_model_free(series->exploration->mixture);
    }
    if (series->seeking) {
        free(series->seeking->cells);
        ppl_labels_free(series->seeking->cell_keys);
    }
    for (size_t i = 0; i < TRENDS; i++)
        free(series->trends[i].points);
    for (size_t i = 0; series->sensing && i < PPL_MAX_SENSORS; i++) {
        free(series->sensing->errors[i].points);
        free(series->sensing->changes[i].points);
    }
    free(series->sensing);
    free(series->exploration);
    free(series->seeking);
    free(series->runs);
    ppl_labels_free(series->run_keys);
    ppl_labels_free(series->studies);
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
    ppl_labels_free(report->traces);
    report->traces = NULL;
    report->series = NULL;
    report->series_count = 0;
}

/* Trials come with a light. Without one, any agent's transitions can be learned again. */
static ppl_status make_digests(struct series *series, bool has_model, ppl_error *error)
{
    PPL_TRY(ppl_labels_new(&series->studies, error));
    PPL_TRY(ppl_labels_new(&series->run_keys, error));
    if (series->first->has_light) {
        if (!(series->seeking = calloc(1, sizeof *series->seeking)))
            return PPL_OUT_OF_MEMORY(error);
        PPL_TRY(ppl_labels_new(&series->seeking->cell_keys, error));
    }
    if (series->seeking && !has_model)
        return PPL_OK;
    if (!(series->exploration = calloc(1, sizeof *series->exploration)))
        return PPL_OUT_OF_MEMORY(error);
    for (size_t i = LOSS_TREND; i <= RETURN_TREND; i++)
        series->trends[i].is_coarse = true;
    PPL_TRY(ppl_labels_new(&series->exploration->labels, error));
    return ppl_labels_new(&series->exploration->names, error);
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

/* Whether a study may be that of the series so far. Files of 0.1.0 name none. */
static bool admits(const struct series *series, const char *study)
{
    return !study[0] || ppl_labels_count(series->studies) == 0 ||
           ppl_labels_find(series->studies, study) != PPL_NONE;
}

static ppl_status check_studies(const ppl_report *report, size_t index, ppl_error *error)
{
    const struct input *witness = NULL;
    for (size_t i = 0; i < report->input_count; i++) {
        const struct input *const input = &report->inputs[i];
        if (input->series != index || !input->study[0])
            continue;
        witness = witness ? witness : input;
        if (input->is_log == witness->is_log ? !ppl_is_same_study(witness->study, input->study)
                                             : !admits(&report->series[index], input->study))
            return PPL_FAIL(error, PPL_E_FORMAT,
                            "%s and %s are not of one study (%s and %s); give them different names",
                            witness->path, input->path, witness->study, input->study);
    }
    return PPL_OK;
}

/* Keeps the agent of the shown run, or else the first. What it takes, it sets to NULL. */
static void keep_agent(struct series *series, const struct input *input, ppl_agent **agent,
                       ppl_body **body)
{
    const bool is_shown = input->first_run == series->shown_run;
    if (series->saved && (!is_shown || series->saved->first_run == series->shown_run))
        return;
    ppl_agent_free(series->agent);
    series->agent = *agent;
    *agent = NULL;
    series->saved = input;
    const ppl_body_info *const info = ppl_agent_body_info(series->agent);
    for (uint32_t i = 0; i < info->sensor_count; i++)
        series->is_measured |= info->sensors[i].levels == 0;
    if (!is_shown)
        return;
    const ppl_model *const model = ppl_agent_model(series->agent);
    if (model && ppl_model_states_seen(model) > 0)
        series->lent_model = ppl_model_observed_part(model);
    series->body = *body;
    *body = NULL;
}

/* Without a log, checkpoints are the runs. */
static ppl_status read_checkpoint(struct series *series, const ppl_registry *registry,
                                  const struct input *input, ppl_error *error)
{
    if (!series->logs) {
        series->steps += input->steps;
        PPL_TRY(ppl_series_add_run(series, input->first_run, error));
    }
    ppl_checkpoint *checkpoint = NULL;
    ppl_agent *agent = NULL;
    ppl_body *body = NULL;
    ppl_status status = ppl_input_load(input->path, registry, &checkpoint, &agent, error);
    /* A robot, or a map that has since been moved, only leaves the figures without a body. */
    const ppl_status opened = status == PPL_OK
                                  ? ppl_checkpoint_open_body_with(checkpoint, registry, &body, NULL)
                                  : PPL_OK;
    if (opened == PPL_E_MEMORY)
        status = PPL_OUT_OF_MEMORY(error);
    if (status == PPL_OK)
        status = ppl_results_take_checkpoint(series, ppl_checkpoint_notes(checkpoint), agent, body,
                                             error);
    if (status == PPL_OK)
        keep_agent(series, input, &agent, &body);
    if (series->saved == input)
        series->lacks_body = opened != PPL_OK && opened != PPL_E_UNSUPPORTED;
    ppl_body_free(body);
    ppl_agent_free(agent);
    ppl_checkpoint_free(checkpoint);
    return status;
}

static ppl_status read_series(ppl_report *report, size_t index, ppl_error *error)
{
    struct series *const series = &report->series[index];
    const struct input *const end = report->inputs + report->input_count;
    bool has_model = false;
    series->shown_run = series->first->first_run;
    for (const struct input *input = report->inputs; input < end; input++) {
        if (input->series != index)
            continue;
        has_model |= input->has_model;
        if (input->is_log)
            series->logs++;
        else if (series->checkpoints++ == 0)
            series->shown_run = input->first_run;
    }
    if (report->config.run != UNSET)
        series->shown_run = report->config.run;

    PPL_TRY(make_digests(series, has_model, error));
    for (const struct input *input = report->inputs; input < end; input++)
        if (input->series == index && !input->is_log)
            PPL_TRY(read_checkpoint(series, report->config.registry, input, error));
    for (const struct input *input = report->inputs; input < end; input++)
        if (input->series == index && input->is_log)
            PPL_TRY(ppl_series_read_log(series, report, input->path, error));
    PPL_TRY(check_studies(report, index, error));
    PPL_TRY(check_runs(series, &report->config, error));
    return ppl_results_settle(series, error);
}

/* Whether a checkpoint was made by the run of a log that has another stem. */
static bool are_of_one_run(const struct series *logged, const struct series *saved)
{
    const struct input *const checkpoint = saved->saved;
    if (logged->checkpoints || !checkpoint || saved->logs || checkpoint->name[0] ||
        logged->first->has_light != checkpoint->has_light || !admits(logged, checkpoint->study) ||
        logged->shown_run != checkpoint->first_run || logged->shown_steps != checkpoint->steps)
        return false;
    if (!logged->exploration || logged->is_measured || !saved->lent_model ||
        ppl_model_is_hidden(saved->lent_model))
        return logged->first->has_model == checkpoint->has_model;
    const ppl_model *const relearned = logged->exploration->model;
    for (uint32_t i = 0; relearned && i < ppl_model_states_seen(relearned); i++) {
        const uint32_t state = ppl_model_state_at(relearned, i);
        ppl_model_row rows[2];
        if (ppl_model_describe(relearned, state, 0, &rows[0], NULL) != PPL_OK ||
            ppl_model_describe(saved->lent_model, state, 0, &rows[1], NULL) != PPL_OK ||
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

static ppl_status read_all(ppl_report *report, ppl_error *error)
{
    PPL_TRY(ppl_labels_new(&report->traces, error));
    PPL_TRY(ppl_report_group(report, error));
    for (size_t i = 0; i < report->series_count; i++)
        PPL_TRY(read_series(report, i, error));
    for (size_t i = 0; i < report->series_count; i++)
        PPL_TRY(adopt_checkpoint(report, i, error));
    size_t kept = 0;
    for (size_t i = 0; i < report->series_count; i++)
        if (report->series[i].logs || report->series[i].checkpoints)
            report->series[kept++] = report->series[i];
    report->series_count = kept;
    ppl_report_match_worlds(report);
    return ppl_report_examine(report, error);
}

ppl_status ppl_report_read(ppl_report *report, ppl_error *error)
{
    const ppl_status status = report->series ? PPL_OK : read_all(report, error);
    if (status != PPL_OK)
        ppl_report_forget(report);
    return status;
}
