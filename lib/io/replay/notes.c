/*
 * How a file was read, as notes for a checkpoint, so that a later one is read alike: the settings,
 * the actions' names, and for each column its type, place, labels and cuts.
 */
#include "base/c_locale.h"
#include "io/replay/inside.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SETTING "replay:" /* before a setting's name */
#define ACTION "replay-action"
#define COLUMN "replay-column" /* a type; the notes below are of the column before them */
#define ACTION_COLUMN "replay-action-column"
#define CUT "replay-cut"
#define END "replay-end" /* the highest state stands for it */
#define FIRST "replay-first"
#define LABEL "replay-label"

static const char *const types[] = {"kept", "cut", "numbers", "words", "real"};
static const char *const headings[] = {"replay-heading", "replay-next-heading"};
static const char *const positions[] = {"replay-position", "replay-next-position"};

enum { NOTED_LABELS = 65536 }; /* of a column, so that their spelling carries over */

const char *ppl_replay_noted(const ppl_setting *notes, const char *name)
{
    char noted[32];
    snprintf(noted, sizeof noted, SETTING "%s", name);
    return ppl_settings_value(notes, noted);
}

/* A column is known by its heading where both files have one, and else by its position. */
static ppl_status check_place(const ppl_replay *replay, const struct ppl_column *column,
                              enum ppl_side side, const ppl_setting *note, ppl_error *error)
{
    const uint32_t at = column->at[side];
    if (at == PPL_NONE || replay->is_own_log || strcmp(note->name, positions[side]) != 0)
        return PPL_OK;
    const char *const heading = ppl_csv_name(replay->csv, at);
    const bool by_heading = heading && note[1].name && strcmp(note[1].name, headings[side]) == 0;
    if (by_heading
            ? ppl_csv_is_named(heading, note[1].value) || ppl_csv_is_named(note[1].value, heading)
            : strtoul(note->value, NULL, 10) == at + 1)
        return PPL_OK;
    return PPL_FAIL(error, PPL_E_ARGUMENT,
                    "%s: the learner was taught column %.40s where column %" PRIu32
                    " (%.40s) is now given, which would change what its %s mean",
                    replay->csv->path, note[by_heading].value, at + 1,
                    heading ? heading : "unnamed", column == replay->action ? "actions" : "states");
}

static ppl_status read_detail(ppl_replay *replay, struct ppl_column *column,
                              const ppl_setting *note, ppl_error *error)
{
    uint32_t cell = 0;
    if (strcmp(note->name, LABEL) == 0)
        return ppl_column_add(replay, column, note->value, &cell, error);
    if (strcmp(note->name, FIRST) == 0)
        column->first = 1;
    if (strcmp(note->name, END) == 0 && column == replay->columns && column->bound > 1) {
        replay->ends.has_state = true;
        column->bound--;
    }
    if (strcmp(note->name, CUT) == 0) {
        const double cut = ppl_csv_classify(replay->csv, note->value).number;
        if (isnan(cut) || column->cut_count == PPL_COUNT_OF(column->cuts))
            return PPL_FAIL(error, PPL_E_FORMAT, "the notes of the earlier replay are damaged");
        column->cuts[column->cut_count++] = cut;
    }
    PPL_TRY(check_place(replay, column, PPL_BEFORE, note, error));
    return check_place(replay, column, PPL_AFTER, note, error);
}

static ppl_status read_action(ppl_replay *replay, const char *name, ppl_error *error)
{
    uint32_t action = 0;
    PPL_TRY(ppl_labels_add(replay->action_names, name, &action, error));
    if (action >= replay->info.actions)
        return PPL_FAIL(error, PPL_E_FORMAT, "the notes name more actions than the learner has");
    return PPL_OK;
}

ppl_status ppl_replay_read_notes(ppl_replay *replay, const ppl_setting *notes, ppl_error *error)
{
    uint32_t count = 0;
    for (const ppl_setting *note = notes; note && note->name; note++)
        count += strcmp(note->name, COLUMN) == 0;
    if (count && count != replay->state_count)
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "state: the learner's states have %" PRIu32 " columns", count);

    struct ppl_column *column = NULL;
    for (count = 0; notes && notes->name; notes++) {
        const bool is_state = strcmp(notes->name, COLUMN) == 0;
        if (is_state || strcmp(notes->name, ACTION_COLUMN) == 0) {
            column = is_state ? replay->columns + count++ : replay->action;
            for (size_t type = 0; column && type < PPL_COUNT_OF(types); type++)
                if (strcmp(notes->value, types[type]) == 0)
                    column->type = (enum ppl_column_type)type;
        } else if (strcmp(notes->name, ACTION) == 0) {
            PPL_TRY(read_action(replay, notes->value, error));
        } else if (column) {
            PPL_TRY(read_detail(replay, column, notes, error));
        }
    }
    /* Names are the labels to look for, unless they only say that the numbers start at 1. */
    if (replay->action && !replay->action->first && ppl_labels_count(replay->action_names))
        replay->action->bound = 0;
    return PPL_OK;
}

/* Where the next note goes, and the room for any text that is made for it. */
struct pen {
    ppl_setting *note;
    char (*text)[32];
};

static void put(struct pen *pen, const char *name, const char *value)
{
    *pen->note++ = (ppl_setting){name, value};
}

static void put_number(struct pen *pen, const char *name, double number)
{
    snprintf(*pen->text, sizeof *pen->text, "%.17g", number);
    put(pen, name, *pen->text++);
}

static uint32_t labels_to_note(const struct ppl_column *column)
{
    const uint32_t count =
        column->bound || column->type == PPL_COLUMN_REAL ? 0 : ppl_labels_count(column->labels);
    return count < NOTED_LABELS ? count : NOTED_LABELS;
}

static void put_column(struct pen *pen, const ppl_replay *replay, const struct ppl_column *column)
{
    put(pen, column == replay->action ? ACTION_COLUMN : COLUMN, types[column->type]);
    for (enum ppl_side side = PPL_BEFORE; side <= PPL_AFTER && !replay->is_own_log; side++) {
        if (column->at[side] != PPL_NONE)
            put_number(pen, positions[side], column->at[side] + 1);
        if (ppl_csv_name(replay->csv, column->at[side]))
            put(pen, headings[side], ppl_csv_name(replay->csv, column->at[side]));
    }
    if (column->first)
        put(pen, FIRST, "1");
    if (column == replay->columns && column->bound && replay->ends.has_state)
        put(pen, END, "1");
    for (uint32_t i = 0; i < column->cut_count; i++)
        put_number(pen, CUT, column->cuts[i]);
    for (uint32_t i = 0; (!replay->is_exact || replay->has_sensors) && i < labels_to_note(column);
         i++)
        put(pen, LABEL, ppl_labels_text(column->labels, i));
}

ppl_status ppl_replay_write_notes(ppl_replay *replay, const ppl_setting *settings, ppl_error *error)
{
    size_t most = (size_t)replay->info.actions + 2;
    for (const ppl_setting *setting = settings; setting->name; setting++)
        most++;
    for (uint32_t i = 0; i < replay->column_count; i++) /* seven are not of a cut or a label */
        most += 7 + replay->columns[i].cut_count + labels_to_note(replay->columns + i);
    ppl_setting *const notes = calloc(most, sizeof *notes + 32);
    if (!notes)
        return PPL_OUT_OF_MEMORY(error);

    struct pen pen = {notes, (void *)(notes + most)};
    const locale_t host_locale = ppl_enter_c_locale();
    for (; settings->name; settings++) {
        snprintf(*pen.text, sizeof *pen.text, SETTING "%s", settings->name);
        put(&pen, *pen.text++, settings->value);
    }
    put(&pen, SETTING "exact-labels", replay->is_exact ? "yes" : "no");
    for (uint32_t action = 0; action < ppl_labels_count(replay->action_names); action++)
        put(&pen, ACTION, ppl_labels_text(replay->action_names, action));
    for (uint32_t i = 0; i < replay->column_count; i++)
        put_column(&pen, replay, replay->columns + i);
    ppl_leave_c_locale(host_locale);
    const ppl_status status = ppl_settings_copy(notes, &replay->notes, error);
    free(notes);
    return status;
}
