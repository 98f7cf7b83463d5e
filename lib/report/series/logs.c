/* Reading a log into its series, run by run. */
#include "base/grow.h"
#include "report/series/series.h"

#include <inttypes.h>
#include <math.h>
#include <ppl/sensors.h>
#include <stdio.h>

struct reader {
    struct series *series;
    const struct report_config *config;
    struct rows rows;
    uint64_t run, step;             /* of the row before */
    char study[PPL_STUDY_ID_SIZE];  /* likewise */
    uint32_t trace_at[MOST_TRACES]; /* columns; 0 for the traces that only other logs have */
};

ppl_status ppl_series_add_run(struct series *series, uint64_t run, ppl_error *error)
{
    PPL_TRY(PPL_GROW(series->runs, series->run_capacity, series->run_count + 1, error));
    series->runs[series->run_count++] = run;
    return PPL_OK;
}

/* An agent's own columns lie between the next state and the episode. */
static ppl_status find_traces(struct reader *reader, ppl_labels *traces)
{
    const struct column_map *const layout = &reader->rows.layout;
    const uint32_t end = layout->at[layout->at[TRIAL] != PPL_NONE ? TRIAL : EPISODE];
    const uint32_t drawn = reader->series->seeking ? FIRST_ALPHA + layout->categories : Q;
    for (uint32_t column = layout->at[NEXT] + 1; column < end && end != PPL_NONE; column++) {
        bool is_known = !ppl_csv_name(reader->rows.csv, column) ||
                        (reader->series->sensing &&
                         ppl_heading_starts(reader->rows.csv, column, PPL_ERROR_TRACE));
        for (uint32_t i = 0; i < drawn; i++)
            is_known |= layout->at[i] == column;
        if (is_known)
            continue;
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "%s", ppl_csv_name(reader->rows.csv, column));
        for (char *space = name; (space = strchr(space, ' '));)
            *space = '_'; /* as it was, if the heading has been tidied for people */
        uint32_t number = ppl_labels_find(traces, name);
        if (ppl_labels_count(traces) < MOST_TRACES)
            PPL_TRY(ppl_labels_add(traces, name, &number, reader->rows.error));
        if (number != PPL_NONE)
            reader->trace_at[number] = column;
    }
    return PPL_OK;
}

/* A study that is resumed adds to its log, so a run may go on after others. */
static ppl_status start_run(struct series *series, const struct rows *rows)
{
    char key[24];
    snprintf(key, sizeof key, "%" PRIu64, rows->run);
    series->goes_on = rows->step > 1 && ppl_labels_find(series->run_keys, key) != PPL_NONE;
    PPL_TRY(ppl_labels_add(series->run_keys, key, &(uint32_t){0}, rows->error));
    return series->goes_on ? PPL_OK : ppl_series_add_run(series, rows->run, rows->error);
}

static ppl_status end_run(const struct reader *reader)
{
    struct series *const series = reader->series;
    const bool is_shown = reader->run == series->shown_run;
    if (reader->run == UNSET)
        return PPL_OK;
    if (is_shown)
        series->shown_steps = reader->step;
    ppl_result_add(series->results, LENGTH_RESULT, (double)reader->step);
    if (series->seeking)
        PPL_TRY(ppl_seeking_end_run(series, reader->config, is_shown, reader->rows.error));
    if (series->exploration)
        PPL_TRY(ppl_exploration_end_run(series, reader->config, reader->rows.error));
    for (size_t i = 0; i < TRENDS; i++)
        ppl_trend_end_run(&series->trends[i]);
    for (uint32_t i = 0; series->sensing && i < series->sensing->columns.count; i++) {
        ppl_trend_end_run(&series->sensing->errors[i]);
        ppl_trend_end_run(&series->sensing->changes[i]);
    }
    return PPL_OK;
}

static ppl_status take_row(struct reader *reader, const ppl_labels *traces)
{
    struct series *const series = reader->series;
    struct rows *const rows = &reader->rows;
    if (!series->is_measured && !(ppl_rows_text(rows, STATE) && ppl_rows_text(rows, NEXT)))
        return PPL_FAIL(rows->error, PPL_E_FORMAT, "%s: line %" PRIu64 " lacks a state",
                        ppl_csv_path(rows->csv), ppl_csv_line(rows->csv));
    const bool starts_run = rows->run != reader->run || rows->step == 1;
    /* A run resumed after a crash repeats the steps since its last checkpoint. */
    if (!starts_run && rows->step <= reader->step)
        return PPL_OK;
    if (starts_run) {
        PPL_TRY(end_run(reader));
        PPL_TRY(start_run(series, rows));
    }
    reader->run = rows->run;
    reader->step = rows->step;
    series->steps++;

    const char *const study = ppl_csv_label(rows->csv, rows->layout.at[STUDY]);
    if (study && study[0] && strcmp(study, reader->study) != 0) {
        snprintf(reader->study, sizeof reader->study, "%s", study);
        PPL_TRY(ppl_labels_add(series->studies, reader->study, &(uint32_t){0}, rows->error));
    }
    for (uint32_t i = 0, count = ppl_labels_count(traces); i < count; i++) {
        double value = NAN;
        if (reader->trace_at[i] &&
            ppl_csv_real(rows->csv, reader->trace_at[i], &value, NULL) == PPL_OK)
            PPL_TRY(ppl_trend_add(&series->trends[FIRST_TRACE_TREND + i], rows->step, value,
                                  rows->error));
    }
    if (series->sensing)
        PPL_TRY(ppl_sensing_row(series, rows));
    if (series->seeking)
        PPL_TRY(ppl_seeking_row(series, reader->config, rows, starts_run));
    return series->exploration ? ppl_exploration_row(series, rows, starts_run) : PPL_OK;
}

static ppl_status read_rows(struct reader *reader, ppl_labels *traces)
{
    PPL_TRY(
        ppl_sensing_start(reader->series, reader->config, reader->rows.csv, reader->rows.error));
    PPL_TRY(find_traces(reader, traces));
    while (ppl_rows_next(&reader->rows))
        PPL_TRY(take_row(reader, traces));
    PPL_TRY(reader->rows.status);
    return end_run(reader);
}

ppl_status ppl_series_read_log(struct series *series, const ppl_report *report, const char *path,
                               ppl_error *error)
{
    struct reader reader = {series, &report->config, .run = UNSET};
    ppl_status status = ppl_rows_open(&reader.rows, path, error);
    if (status == PPL_OK)
        status = read_rows(&reader, report->traces);
    ppl_csv_free(reader.rows.csv);
    return status;
}
