/* The first reading of a file: its columns' types and labels, its runs and its episodes. */
#include "base/hash.h"
#include "io/replay/inside.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EPISODES_WATCHED = 4096 }; /* for one that comes back */

struct votes {
    uint32_t of_kind[3], numbers;
};

static void elect(const ppl_replay *replay, struct ppl_column *column, struct votes votes,
                  bool cuts)
{
    const uint32_t numbers = votes.of_kind[PPL_CSV_NUMBER];
    const uint32_t words = votes.of_kind[PPL_CSV_TEXT];
    if (cuts && column != replay->action && votes.numbers > words)
        column->type = PPL_COLUMN_CUT;
    else if (column->bound || (!replay->is_exact && numbers > words))
        column->type = PPL_COLUMN_NUMBERS;
    else if (!replay->is_exact && words > 0)
        column->type = PPL_COLUMN_WORDS;
}

/* Gives each column that has no type that of the bulk of its cells. */
static ppl_status find_types(ppl_replay *replay, bool cuts, ppl_error *error)
{
    ppl_csv *const csv = replay->csv;
    struct votes votes[PPL_REPLAY_MAX_COLUMNS + 1] = {0};
    uint32_t rows = 0;
    uint32_t totals = 0;
    uint32_t phrases = 0;
    uint32_t numbers = 0;
    for (const char *const *fields = NULL; rows < PPL_REPLAY_VOTING_ROWS; rows++) {
        PPL_TRY(ppl_csv_next(csv, &fields, error));
        if (!fields)
            break;
        totals += ppl_replay_is_total(replay);
        phrases += strchr(fields[0], ' ') && (csv->extent > 1 || csv->columns == 1);
        numbers += ppl_column_vote(csv, 0) == PPL_CSV_NUMBER;
        for (uint32_t i = 0; i < replay->column_count && !ppl_replay_is_short(replay); i++) {
            const uint32_t at = replay->columns[i].at[PPL_BEFORE];
            votes[i].of_kind[ppl_column_vote(csv, at)]++;
            votes[i].numbers += ppl_csv_classify(csv, fields[at]).kind == PPL_CSV_NUMBER;
        }
    }
    if (rows == 0)
        return PPL_FAIL(error, PPL_E_FORMAT, "%s: the file has a header but no rows", csv->path);
    /* Where many rows start with "mean", or with a phrase, it is a label like any other. */
    replay->has_totals = !replay->is_exact && (totals <= 1 + rows / 8 || numbers > totals);
    replay->has_remarks = !replay->is_exact && phrases <= (csv->columns == 1 ? rows / 8 : 0);
    for (uint32_t i = 0; i < replay->column_count; i++)
        cuts &= replay->columns[i].type != PPL_COLUMN_CUT;
    for (uint32_t i = 0; i < replay->column_count; i++)
        if (replay->columns[i].type == PPL_COLUMN_KEPT)
            elect(replay, replay->columns + i, votes[i], cuts);
    return ppl_replay_rewind(replay, error);
}

static ppl_status meet_level(const ppl_replay *replay, struct ppl_column *column, uint32_t cell,
                             ppl_error *error)
{
    const uint32_t levels =
        replay->is_resumed ? replay->info.sensors[column - replay->columns].levels : PPL_MAX_LEVELS;
    if (cell >= levels)
        return PPL_FAIL_AT_LINE(replay, error, PPL_E_FORMAT,
                                "\"%.40s\" is one more than the %" PRIu32 " levels of column %s",
                                ppl_labels_text(column->labels, cell), levels, column->name);
    if (replay->guesses_reals && column->type == PPL_COLUMN_NUMBERS &&
        cell >= PPL_REPLAY_MAX_LEVELS)
        column->type = PPL_COLUMN_REAL;
    return PPL_OK;
}

/* Checks a label that a whole row holds for the first time, and numbers it. */
static ppl_status meet(ppl_replay *replay, struct ppl_column *column, uint32_t cell,
                       ppl_error *error)
{
    const char *const label = ppl_labels_text(column->labels, cell);
    const double value = column->records[cell].value;
    const bool is_whole = value >= 0 && value < PPL_MAX_STATES && value == floor(value);
    if (column->bound &&
        !(is_whole && value >= column->first && value - column->first < column->bound))
        return PPL_FAIL_AT_LINE(replay, error, PPL_E_FORMAT,
                                "\"%.40s\" in column %s is no number from %" PRIu32 " to %" PRIu32,
                                label, column->name, column->first,
                                column->first + column->bound - 1);
    column->has_names |= !is_whole;
    column->lowest = column->met ? fmin(column->lowest, value) : value;
    column->highest = fmax(column->highest, value);
    uint32_t *const number = &column->records[cell].number;
    *number = column->met++;
    if (column->bound)
        return PPL_OK;
    if (column != replay->action)
        return replay->has_sensors ? meet_level(replay, column, cell, error) : PPL_OK;

    if (column->met > PPL_MAX_ACTIONS)
        return PPL_FAIL_AT_LINE(replay, error, PPL_E_LIMIT,
                                "more than %d distinct actions; is this the right column?",
                                PPL_MAX_ACTIONS);
    if (replay->is_resumed && ppl_labels_find(replay->action_names, label) == PPL_NONE)
        return PPL_FAIL_AT_LINE(replay, error, PPL_E_FORMAT, "the learner has no action \"%.40s\"",
                                label);
    return ppl_labels_add(replay->action_names, label, number, error);
}

static ppl_status note_column(ppl_replay *replay, struct ppl_column *column, ppl_error *error)
{
    for (enum ppl_side side = PPL_BEFORE; side <= PPL_AFTER; side++) {
        const uint32_t cell = column->cell[side];
        if (column->at[side] == PPL_NONE || cell == PPL_CELL_MISSING ||
            ppl_column_is_measured(column))
            continue;
        column->records[cell].recurs = column->records[cell].number != PPL_NONE;
        if (!column->records[cell].recurs)
            PPL_TRY(meet(replay, column, cell, error));
    }
    if (column->cell[PPL_BEFORE] == PPL_CELL_MISSING)
        return PPL_OK;
    /* Labels are numbered as they are met, so they rise unless one comes back. */
    const double value = column->value[PPL_BEFORE];
    const double rank = isnan(value) ? column->cell[PPL_BEFORE] : value;
    column->rises += column->fits > 0 && rank > column->latest;
    column->falls += column->fits > 0 && rank < column->latest;
    column->has_fractions |= rank != floor(rank);
    column->latest = rank;
    replay->fingerprint = ppl_hash_real(replay->fingerprint, rank);
    column->fits++;
    return PPL_OK;
}

/* The position of the row's first cell of a sort, or PPL_NONE. */
static uint32_t find_cell(const ppl_replay *replay, uint32_t sort)
{
    const bool may_miss =
        sort == PPL_CELL_MISSING && (replay->has_sensors || replay->sensors.count);
    for (uint32_t i = may_miss ? replay->state_count : 0; i < replay->column_count; i++)
        for (enum ppl_side side = PPL_BEFORE; side <= PPL_AFTER; side++)
            if (replay->columns[i].cell[side] == sort)
                return replay->columns[i].at[side];
    return PPL_NONE;
}

/* Returns whether the row has a state and no action. */
static bool note_skip(ppl_replay *replay)
{
    const char *const fault = replay->place.fault;
    const uint32_t at = find_cell(replay, fault ? PPL_CELL_MISFIT : PPL_CELL_MISSING);
    const bool is_alone = !fault && replay->action && at == *replay->action->at;
    struct ppl_finding *const finding = fault                                 ? &replay->faulty
                                        : is_alone && replay->ends.are_sought ? &replay->ends.alone
                                                                              : &replay->incomplete;
    if ((fault || at != PPL_NONE) && !(finding == &replay->ends.alone && replay->place.ends) &&
        finding->times++ == 0)
        ppl_fail(&finding->first, PPL_OK, "line %" PRIu64 " %s (\"%.40s\")", replay->csv->line,
                 fault ? fault : "has a missing value",
                 replay->csv->fields[at == PPL_NONE ? 0 : at]);
    return is_alone;
}

/* Stretch is how many rows in a row the episode has had. */
static ppl_status note_episode(ppl_replay *replay, uint64_t *stretch, uint32_t *episode,
                               ppl_error *error)
{
    for (uint32_t i = 0; i < replay->marker_count; i++) {
        struct ppl_marker *const marker = replay->markers + i;
        const bool is_raised = marker->flag == PPL_FLAG_YES;
        marker->starts_raised |= is_raised && *stretch == 0;
        marker->raisings += is_raised && !marker->was_raised;
        marker->was_raised = is_raised;
        marker->rows[marker->flag]++;
    }
    *stretch = replay->place.switches ? 1 : *stretch + 1;
    replay->stretches += *stretch == 1;
    replay->long_stretches += *stretch == 2;
    if (*stretch > 1)
        return PPL_OK;
    const uint32_t known = ppl_labels_count(replay->episodes);
    PPL_TRY(ppl_replay_episode(replay, replay->is_interleaved || known < EPISODES_WATCHED, episode,
                               error));
    replay->returns += *episode < known && !replay->place.follows_end;
    return PPL_OK;
}

static ppl_status read_all(ppl_replay *replay, ppl_random *random, ppl_error *error)
{
    const struct ppl_replay_place *const place = &replay->place;
    uint32_t episode = 0;
    for (uint64_t stretch = 0;; replay->rows++) {
        PPL_TRY(ppl_replay_read_row(replay, error));
        if (!place->is_row)
            return PPL_OK;
        const bool is_alone = note_skip(replay);
        if (place->fault)
            continue;
        if (replay->runs == 0)
            replay->run_number = place->run;
        replay->runs += replay->runs == 0 || place->starts_run;
        PPL_TRY(note_episode(replay, &stretch, &episode, error));
        if (replay->ends.are_sought)
            PPL_TRY(ppl_replay_note_end(replay, episode, is_alone, error));
        const double draw = random ? ppl_random_uniform(random) : 0;
        for (uint32_t i = 0; i < replay->column_count; i++) {
            struct ppl_column *const column = replay->columns + i;
            PPL_TRY(note_column(replay, column, error));
            if (random && column->type == PPL_COLUMN_CUT && !isnan(column->value[PPL_BEFORE]))
                PPL_TRY(ppl_column_sample(column, draw, error));
        }
    }
}

/*
 * Whole numbers from 0 or 1 stay numbers, if the labels fill so much of their range. Given the same
 * column of an earlier file, they do so only if they did there, and its numbers count as filled.
 */
static void keep_numbers(const ppl_replay *replay, struct ppl_column *column,
                         const struct ppl_column *earlier, double share)
{
    const double first = replay->is_own_log ? 0
                         : earlier          ? fmin(earlier->first, column->lowest)
                                            : column->lowest;
    if (earlier && earlier->bound)
        column->highest = fmax(column->highest, earlier->highest);
    const double bound = column->highest + 1 - first;
    /* Its actions have been met already. */
    const double filled = column->met + (earlier && column != replay->action ? earlier->bound : 0);
    const bool is_dense = (!earlier || earlier->bound) && filled >= share * bound;
    if (column->has_names || first > 1 || (!replay->is_own_log && !is_dense) ||
        (column == replay->action && bound > PPL_MAX_ACTIONS))
        return;
    column->first = (uint32_t)first;
    column->bound = (uint32_t)bound;
}

/* The label of a body that has only sensors is their values, which can look like one number. */
static bool has_made_labels(const ppl_replay *replay)
{
    const char *const label = ppl_labels_text(replay->columns->labels, 0);
    return replay->sensors.count == 1 ||
           (replay->sensors.count > 1 && (!label || strchr(label, ',')));
}

/* An earlier file's actions are met first, so that they keep their numbers. */
static ppl_status inherit_actions(ppl_replay *replay, const ppl_replay *earlier, ppl_error *error)
{
    struct ppl_column *const column = replay->action;
    for (uint32_t action = 0, cell = 0; action < earlier->info.actions; action++) {
        char number[16];
        snprintf(number, sizeof number, "%" PRIu32, action);
        const char *const name = ppl_labels_text(earlier->action_names, action);
        PPL_TRY(ppl_column_add(replay, column, name ? name : number, &cell, error));
        column->records[cell].recurs = true;
        PPL_TRY(meet(replay, column, cell, error));
    }
    return PPL_OK;
}

/* A gap would look like an action never tried. Those counted from 1 have that for their name. */
static ppl_status settle_actions(ppl_replay *replay, const ppl_replay *earlier, ppl_error *error)
{
    struct ppl_column *const column = replay->action;
    if (replay->info.actions == PPL_NONE) {
        if (!earlier || ppl_labels_count(earlier->action_names) == 0)
            keep_numbers(replay, column, earlier ? earlier->action : NULL, 1);
        replay->info.actions = column->bound ? column->bound : column->met;
    }
    if (!column->bound)
        return PPL_OK;
    ppl_labels_free(replay->action_names);
    PPL_TRY(ppl_labels_new(&replay->action_names, error));
    for (uint32_t action = 0; column->first && action < column->bound; action++) {
        char name[16];
        snprintf(name, sizeof name, "%" PRIu32, action + column->first);
        PPL_TRY(ppl_labels_add(replay->action_names, name, &action, error));
    }
    return PPL_OK;
}

ppl_status ppl_replay_survey(ppl_replay *replay, const ppl_replay *earlier, uint32_t bins,
                             ppl_error *error)
{
    PPL_TRY(find_types(replay, bins > 0, error));
    if (earlier && earlier->action && replay->action && !replay->action->bound)
        PPL_TRY(inherit_actions(replay, earlier, error));
    if (replay->guesses_reals)
        PPL_TRY(ppl_replay_guess_reals(replay, error));
    ppl_random *random = NULL;
    if (bins)
        PPL_TRY(ppl_random_new((ppl_seed){0, 0}, PPL_RANDOM_USER, &random, error));
    const ppl_status status = read_all(replay, random, error);
    ppl_random_free(random);
    PPL_TRY(status);
    replay->is_surveyed = true;
    PPL_TRY(ppl_replay_doubt_rows(replay, error));

    bool has_cuts = false;
    for (uint32_t i = 0; bins && i < replay->state_count; i++) {
        has_cuts |= replay->columns[i].type == PPL_COLUMN_CUT;
        if (replay->columns[i].type == PPL_COLUMN_CUT)
            ppl_column_cut(replay->columns + i, bins);
    }
    if (bins && !has_cuts)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "%s: --bins finds no column of numbers to cut",
                        replay->csv->path);
    const bool finds_states = replay->info.states == PPL_NONE;
    if (replay->has_sensors && !replay->is_resumed) {
        ppl_replay_settle_sensors(replay);
        replay->info.states = 0;
    } else if (finds_states) {
        if (!has_made_labels(replay))
            keep_numbers(replay, replay->columns, earlier ? earlier->columns : NULL, 0.5);
        replay->info.states = replay->columns->bound;
    }
    if (replay->ends.are_sought)
        ppl_replay_settle_ends(replay, finds_states);
    if (replay->action)
        PPL_TRY(settle_actions(replay, earlier, error));
    if (replay->is_interleaved &&
        !(replay->parked = calloc(ppl_labels_count(replay->episodes), sizeof *replay->parked)))
        return PPL_OUT_OF_MEMORY(error);
    PPL_TRY(ppl_replay_rewind(replay, error));
    return ppl_replay_doubt_labels(replay, error);
}
