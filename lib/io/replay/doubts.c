/* What the survey found amiss: refused where the file would be misread, and else told. */
#include "io/replay/inside.h"

#include <fnmatch.h>

#define AS_WRITTEN "--exact-labels takes every cell as it is written"

static ppl_status doubt_types(const ppl_replay *replay, ppl_error *error)
{
    for (uint32_t i = 0; i < replay->column_count; i++) {
        const struct ppl_column *const column = replay->columns + i;
        const bool is_fixed = column->bound || ppl_column_is_measured(column) || replay->is_resumed;
        if (3 * column->misfits > column->fits)
            return PPL_FAIL(error, PPL_E_FORMAT, "%s: too many cells of column %s are not %s: %s%s",
                            replay->csv->path, column->name,
                            column->type == PPL_COLUMN_WORDS ? "words" : "numbers",
                            replay->faulty.first.message, is_fixed ? "" : "; " AS_WRITTEN);
    }
    /* In a log with sensors, those hold the state. */
    for (uint32_t i = replay->sensors.count ? replay->state_count : 0; i < replay->column_count;
         i++)
        if (replay->columns[i].fits == 0)
            return PPL_FAIL(error, PPL_E_FORMAT,
                            "%s: the %s column is empty: no whole row fills %s", replay->csv->path,
                            i < replay->state_count ? "state" : "action", replay->columns[i].name);
    return PPL_OK;
}

/* A column of episodes that is raised for a row at a time is a flag, not a name. */
static ppl_status doubt_episodes(ppl_replay *replay, ppl_error *error)
{
    if (replay->is_interleaved || replay->is_own_log)
        return PPL_OK;
    bool has_flags = false;
    for (uint32_t i = 0; i < replay->marker_count; i++) {
        struct ppl_marker *const marker = replay->markers + i;
        if (marker->ends || marker->rows[PPL_FLAG_OTHER] ||
            marker->rows[PPL_FLAG_YES] >= 2 * marker->raisings ||
            (!marker->has_words && marker->raisings < 2))
            continue;
        if (!marker->has_words || marker->starts_raised)
            return PPL_FAIL(error, PPL_E_FORMAT,
                            "%s: column %" PRIu32
                            " does not name runs of rows; give it as --end if "
                            "it flags each episode's last row, or add --interleaved",
                            replay->csv->path, marker->at + 1);
        marker->ends = has_flags = true;
    }
    if (has_flags)
        PPL_TELL(replay, "%s", "true in a column of --episode is taken to end an episode");

    /* Names that start afresh for each person come back too, but then last for several rows. */
    if (has_flags || replay->has_next || replay->returns == 0 ||
        4 * replay->long_stretches > 3 * replay->stretches)
        return PPL_OK;
    PPL_TELL(replay, "%s",
             "the episodes look interleaved, as they come back after a row or two; "
             "give --interleaved to follow each, or --end if the column is a flag");
    return replay->long_stretches ? PPL_OK
                                  : PPL_FAIL(error, PPL_E_FORMAT, "%s",
                                             replay->notices[replay->notice_count - 1].message);
}

ppl_status ppl_replay_doubt_rows(ppl_replay *replay, ppl_error *error)
{
    PPL_TRY(doubt_types(replay, error));
    if (replay->csv->doubt)
        PPL_TELL(replay, "%s", replay->csv->doubt);
    ppl_replay_tell_skips(replay, &replay->faulty);
    ppl_replay_tell_skips(replay, &replay->incomplete);
    if (replay->respelt.times)
        PPL_TELL(replay, "%s; " AS_WRITTEN, replay->respelt.first.message);
    return doubt_episodes(replay, error);
}

/* Whether so many distinct states are too many to learn from. A short file must show it clearly. */
static bool hardly_repeat(const ppl_replay *replay, double states)
{
    const double rows = (double)replay->columns->fits;
    return rows >= 100 ? states > rows / 2 : rows > 5 && states >= rows;
}

/* Reads the file once more, for the states that several columns make between them. */
static ppl_status count_states(ppl_replay *replay, ppl_labels *states, ppl_error *error)
{
    struct ppl_replay_event *const event = &replay->place.event;
    for (uint32_t state = 0;; event->is_pending = false) {
        PPL_TRY(ppl_replay_read_event(replay, error));
        if (!event->is_pending)
            return ppl_replay_rewind(replay, error);
        if (event->from)
            PPL_TRY(ppl_labels_add(states, event->from->label, &state, error));
        if (event->to)
            PPL_TRY(ppl_labels_add(states, event->to->label, &state, error));
    }
}

static ppl_status doubt_repeats(ppl_replay *replay, ppl_error *error)
{
    const struct ppl_column *widest = replay->columns;
    double count = 1;
    for (uint32_t i = 0; i < replay->state_count; i++) {
        const struct ppl_column *const column = replay->columns + i;
        count *= column->type == PPL_COLUMN_CUT ? column->cut_count + 1 : column->met;
        widest = column->met > widest->met ? column : widest;
    }
    /* A reading that changes slowly repeats at once, but seldom comes back. */
    const bool is_raw =
        hardly_repeat(replay, widest->met) ||
        (widest->has_fractions && widest->met >= 100 && widest->met > widest->fits / 10);
    if (!is_raw && hardly_repeat(replay, count)) {
        ppl_labels *states = NULL;
        PPL_TRY(ppl_labels_new(&states, error));
        const ppl_status status = count_states(replay, states, error);
        count = ppl_labels_count(states);
        ppl_labels_free(states);
        PPL_TRY(status);
    }
    const char *const remedy =
        isnan(widest->lowest) || widest->type == PPL_COLUMN_WORDS
            ? "is it a name for each row?"
            : "if they are raw measurements, name them in --real, or cut them with --bins";
    if (is_raw)
        PPL_TELL(replay, "hardly any state ever repeats: column %s has %" PRIu32 " values; %s",
                 widest->name, widest->met, remedy);
    else if (hardly_repeat(replay, count))
        PPL_TELL(replay, "hardly any state ever repeats: the columns make %.0f between them; %s",
                 count,
                 "name the measurements in --real, use fewer columns, or cut them into fewer "
                 "levels with --bins");
    return PPL_OK;
}

/* Where labels come ten times each on average, one that comes once may be a slip or a total. */
static bool tells_of_a_label(ppl_replay *replay, const struct ppl_column *column)
{
    static const char *const blanks[] = {"none", "NONE", "nil", "-", ".", NULL};
    for (uint32_t cell = 0; !column->bound && !ppl_column_is_measured(column) &&
                            cell < ppl_labels_count(column->labels);
         cell++) {
        const char *const label = ppl_labels_text(column->labels, cell);
        const bool is_lone = !column->records[cell].recurs && column->fits / 10 >= column->met;
        if (column->records[cell].number != PPL_NONE &&
            (is_lone || ppl_csv_is_among(label, blanks))) {
            PPL_TELL(replay, "\"%.40s\" in column %s is taken for a label, though it %s", label,
                     column->name, is_lone ? "comes only once" : "may stand for a missing value");
            return true;
        }
    }
    return false;
}

/* Such as "1,000.5" or "12 cm". Each would become a level of a discrete sensor. */
static bool holds_dressed_numbers(const struct ppl_column *column)
{
    const char *const label =
        column->type == PPL_COLUMN_WORDS ? ppl_labels_text(column->labels, 0) : "";
    return fnmatch("[0-9]*", label + (*label == '-'), 0) == 0;
}

ppl_status ppl_replay_doubt_labels(ppl_replay *replay, ppl_error *error)
{
    for (uint32_t i = 0; i < replay->column_count && !replay->is_exact; i++)
        if (tells_of_a_label(replay, replay->columns + i))
            break;

    const struct ppl_column *clock = NULL;
    const struct ppl_column *whole = NULL;
    for (uint32_t i = 0; i < replay->state_count; i++) {
        const struct ppl_column *const column = replay->columns + i;
        const bool is_rare = hardly_repeat(replay, column->met);
        const bool only_rises = column->falls == 0 && column->rises > 1;
        if ((is_rare || only_rises) && column->type == PPL_COLUMN_WORDS &&
            fnmatch("*[0-9]:[0-5][0-9]:[0-5][0-9]*", ppl_labels_text(column->labels, 0), 0) == 0)
            return PPL_FAIL(error, PPL_E_FORMAT,
                            "%s: column %s holds time stamps, such as \"%.40s\", so hardly any "
                            "state ever repeats; leave the time out of the state",
                            replay->csv->path, column->name, ppl_labels_text(column->labels, 0));
        if (is_rare && replay->has_sensors && !replay->is_exact && holds_dressed_numbers(column))
            return PPL_FAIL(error, PPL_E_FORMAT,
                            "%s: column %s holds cells such as \"%.40s\"; save measurements "
                            "without units or a thousands separator",
                            replay->csv->path, column->name, ppl_labels_text(column->labels, 0));
        if (only_rises && (is_rare || column->rises >= 20) && column->type != PPL_COLUMN_WORDS)
            clock = column;
        if (column->type == PPL_COLUMN_CUT && !column->has_fractions && replay->guesses_cuts)
            whole = column;
    }
    if (replay->columns->first)
        PPL_TELL(replay, "%s",
                 "the states count from 1, and keep those numbers as names; arrays, logs and "
                 "exports number each one lower");
    if (whole && replay->state_count > 1)
        PPL_TELL(replay, "column %s is cut too; if its numbers are names, list the others in --cut",
                 whole->name);
    if (replay->has_sensors && replay->guesses_reals)
        PPL_TELL(replay, "%s",
                 "the state holds measurements, so its columns are read as sensors; --real says "
                 "which are real-valued, and --states 0 keeps them as labels");
    if (!clock)
        return replay->has_sensors || replay->sensors.count ? PPL_OK : doubt_repeats(replay, error);
    PPL_TELL(replay,
             "hardly any state ever repeats: column %s only rises, as a time or an index does",
             clock->name);
    return PPL_OK;
}
