/*
 * A state of measurements. If any of its columns is real-valued, each is a sensor, and an empty
 * cell is a missing reading instead of a gap in the episode.
 */
#include "base/hash.h"
#include "io/replay/inside.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint32_t count_distinct(size_t count, double *values)
{
    uint32_t distinct = count > 0;
    ppl_sort_reals(count, values);
    for (size_t i = 1; i < count; i++)
        distinct += values[i] != values[i - 1];
    return distinct;
}

/* Whole numbers may well be names, so they are measurements only where nothing else would learn. */
static bool is_measured(size_t count, double *values, bool states_repeat)
{
    bool falls = false;
    bool has_fractions = false;
    for (size_t i = 0; i < count; i++) {
        falls |= i > 0 && values[i] < values[i - 1];
        has_fractions |= values[i] != floor(values[i]);
    }
    const uint32_t distinct = count_distinct(count, values);
    const bool is_varied =
        distinct > PPL_REPLAY_MAX_LEVELS || (distinct > 8 && distinct > count / 2);
    return falls && is_varied && (has_fractions || !states_repeat);
}

/* Table has room for the numbers of each column in the voting rows, and for each row's hash. */
static ppl_status judge_columns(ppl_replay *replay, double (*table)[PPL_REPLAY_VOTING_ROWS],
                                ppl_error *error)
{
    size_t counts[PPL_REPLAY_MAX_COLUMNS] = {0};
    size_t rows = 0;
    for (const char *const *fields = NULL; rows < PPL_REPLAY_VOTING_ROWS; rows++) {
        PPL_TRY(ppl_csv_next(replay->csv, &fields, error));
        if (!fields)
            break;
        uint64_t hash = 0;
        for (uint32_t i = 0; i < replay->state_count; i++) {
            const char *const field = fields[replay->columns[i].at[PPL_BEFORE]];
            table[i][counts[i]] = ppl_csv_classify(replay->csv, field).number;
            counts[i] += isnan(table[i][counts[i]]) ? 0 : 1;
            hash = ppl_hash_text(hash, field);
        }
        table[replay->state_count][rows] = (double)hash;
    }
    const bool states_repeat =
        replay->state_count == 1 || count_distinct(rows, table[replay->state_count]) <= rows / 2;
    for (uint32_t i = 0; i < replay->state_count; i++) {
        struct ppl_column *const column = replay->columns + i;
        if (column->type == PPL_COLUMN_NUMBERS && is_measured(counts[i], table[i], states_repeat)) {
            column->type = PPL_COLUMN_REAL;
            replay->has_sensors = true;
        }
    }
    return ppl_replay_rewind(replay, error);
}

ppl_status ppl_replay_guess_reals(ppl_replay *replay, ppl_error *error)
{
    double(*const table)[PPL_REPLAY_VOTING_ROWS] = calloc(replay->state_count + 1, sizeof *table);
    const ppl_status status =
        table ? judge_columns(replay, table, error) : PPL_OUT_OF_MEMORY(error);
    free(table);
    return status;
}

/* A small whole number is its own level, and any other label has that of its place in the file. */
void ppl_replay_settle_sensors(ppl_replay *replay)
{
    const double most = replay->guesses_reals ? PPL_REPLAY_MAX_LEVELS : PPL_MAX_LEVELS;
    for (uint32_t i = 0; i < replay->state_count; i++) {
        struct ppl_column *const column = replay->columns + i;
        if (column->type != PPL_COLUMN_REAL && !column->has_names && column->highest < most)
            column->bound = (uint32_t)column->highest + 1;
        else if (column->type == PPL_COLUMN_NUMBERS && replay->guesses_reals)
            column->type = PPL_COLUMN_REAL;
        const uint32_t levels = column->bound ? column->bound : ppl_labels_count(column->labels);
        replay->sensors.sensors[i] = (ppl_sensor){
            .name = column->title, .levels = column->type == PPL_COLUMN_REAL ? 0 : levels};
    }
    replay->info.sensor_count = replay->state_count;
}

ppl_status ppl_replay_adopt_sensors(ppl_replay *replay, const ppl_body_info *sizes,
                                    ppl_error *error)
{
    if (replay->sensors.count > 0)
        return PPL_OK; /* a log's own, which are held against the learner's like a body's */
    replay->has_sensors = sizes->sensor_count > 0 && sizes->states == 0 && !replay->is_own_log;
    if (replay->has_sensors && sizes->sensor_count != replay->state_count)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "state: the learner has %" PRIu32 " sensors",
                        sizes->sensor_count);
    for (uint32_t i = 0; i < sizes->sensor_count; i++) {
        ppl_sensor *const sensor = replay->sensors.sensors + i;
        *sensor = sizes->sensors[i];
        snprintf(replay->sensors.names[i], sizeof *replay->sensors.names, "%s", sensor->name);
        sensor->name = replay->sensors.names[i];
        if (replay->has_sensors && sensor->levels == 0)
            replay->columns[i].type = PPL_COLUMN_REAL;
        else if (replay->has_sensors && ppl_labels_count(replay->columns[i].labels) == 0)
            replay->columns[i].bound = sensor->levels;
    }
    replay->info.sensor_count = sizes->sensor_count;
    return PPL_OK;
}

ppl_status ppl_replay_read_values(const ppl_replay *replay, enum ppl_side side, double *values,
                                  ppl_error *error)
{
    if (!replay->has_sensors)
        return ppl_sensor_columns_read(replay->csv, &replay->sensors, side, values, error);
    for (uint32_t i = 0; i < replay->state_count; i++) {
        const struct ppl_column *const column = replay->columns + i;
        const bool is_number = column->type == PPL_COLUMN_REAL || column->bound;
        const uint32_t cell = column->cell[side];
        values[i] = is_number ? column->value[side] : cell == PPL_CELL_MISSING ? NAN : (double)cell;
    }
    return PPL_OK;
}
