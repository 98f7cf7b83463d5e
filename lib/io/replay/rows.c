/* A row of the file: whether it is one of the table's, its cells, its episode and its run. */
#include "base/hash.h"
#include "io/replay/inside.h"

#include <string.h>

enum { WORD_SIZE = 16 };

static const char *lower_word(const char *text, size_t length, char word[WORD_SIZE])
{
    memset(word, 0, WORD_SIZE);
    for (size_t i = 0; i < length && i + 1 < WORD_SIZE; i++)
        word[i] = ppl_csv_lower(text[i]);
    return word;
}

ppl_status ppl_replay_rewind(ppl_replay *replay, ppl_error *error)
{
    memset(&replay->place, 0, sizeof replay->place);
    for (uint32_t i = 0; i < replay->marker_count; i++)
        replay->markers[i].spelling = replay->markers[i].name = 0;
    return ppl_csv_rewind(replay->csv, error);
}

bool ppl_replay_is_short(const ppl_replay *replay)
{
    return replay->csv->width < replay->least_width;
}

bool ppl_replay_is_total(const ppl_replay *replay)
{
    static const char *const words[] = {"total", "totals", "subtotal", "grand",
                                        "sum",   "mean",   "average",  NULL};
    const char *const field = replay->csv->fields[0];
    char word[WORD_SIZE];
    /* Most rows start with a number, and are spared the rest. */
    return *field > '9' && ppl_csv_is_among(lower_word(field, strcspn(field, " :"), word), words);
}

/* Whether the file stops in this row, or in a label that is new and starts like a known one. */
static bool is_cut_short(const ppl_replay *replay)
{
    const ppl_csv *const csv = replay->csv;
    if (replay->is_surveyed || !csv->lacks_line_end)
        return csv->line == replay->cut_line;
    const char *const field = csv->fields[csv->width - 1];
    bool is_start = false;
    for (uint32_t i = 0; i < replay->column_count && *field; i++) {
        const struct ppl_column *const column = replay->columns + i;
        if ((column->at[PPL_BEFORE] != csv->width - 1 && column->at[PPL_AFTER] != csv->width - 1) ||
            ppl_labels_find(column->spellings, field) != PPL_NONE)
            continue;
        const char *known = NULL;
        for (uint32_t cell = 0; (known = ppl_labels_text(column->labels, cell)); cell++)
            is_start |= strncmp(known, field, strlen(field)) == 0 && known[strlen(field)];
    }
    return is_start || ppl_csv_is_cut_short(csv);
}

static ppl_status read_run(ppl_replay *replay, ppl_error *error)
{
    struct ppl_replay_place *const place = &replay->place;
    const uint64_t before = place->run;
    PPL_TRY(ppl_csv_whole(replay->csv, replay->run, UINT64_MAX, &place->run, error));
    place->starts_run |= place->run != before;
    if (replay->step == PPL_NONE)
        return PPL_OK;

    /* A robot resumed after a crash repeats some step numbers, so only the first starts a run. */
    uint64_t step = 0;
    PPL_TRY(ppl_csv_whole(replay->csv, replay->step, UINT64_MAX, &step, error));
    place->starts_run |= step == 1;
    if (step > 1 && place->run < before && place->run >= replay->run_number)
        return PPL_FAIL_AT_LINE(replay, error, PPL_E_FORMAT, "%s",
                                "a resumed run goes on after others; put each run's rows together "
                                "with ppl-report --merge");
    return PPL_OK;
}

/* Each subject is a run, numbered in the order met. A missing name goes on with the one above. */
static ppl_status read_subject(ppl_replay *replay, ppl_error *error)
{
    struct ppl_replay_place *const place = &replay->place;
    const ppl_csv *const csv = replay->csv;
    const bool is_missing =
        ppl_csv_classify(csv, csv->fields[replay->subject]).kind == PPL_CSV_MISSING;
    if (is_missing && place->has_begun)
        return PPL_OK;
    const char *const name = ppl_csv_plain(replay->csv, replay->subject);
    if (is_missing || strlen(name) > PPL_MAX_LABEL)
        return PPL_FAIL_AT_LINE(replay, error, PPL_E_FORMAT, "the subject is %s",
                                is_missing ? "missing" : "too long");
    uint32_t number = 0;
    PPL_TRY(ppl_labels_add(replay->subjects, name, &number, error));
    if (number < place->run)
        return PPL_FAIL_AT_LINE(replay, error, PPL_E_FORMAT,
                                "the subject \"%.40s\" comes back after others; sort the rows by "
                                "subject, keeping each one's in order",
                                name);
    place->starts_run = number != place->run;
    place->run = number;
    return PPL_OK;
}

/* A missing name goes on with the one above it, and a missing flag is down. */
static void read_marker(ppl_replay *replay, struct ppl_marker *marker)
{
    static const char *const yes[] = {"1", "true", "t", "yes", "y", NULL};
    static const char *const no[] = {"0", "false", "f", "no", "n", NULL};
    const char *const field = replay->csv->fields[marker->at];
    const uint64_t spelling = ppl_hash_text(0, field);
    if (spelling == marker->spelling)
        return;
    marker->spelling = spelling;
    marker->flag = PPL_FLAG_NO;
    if (ppl_csv_classify(replay->csv, field).kind == PPL_CSV_MISSING)
        return;

    const char *label = ppl_csv_plain(replay->csv, marker->at);
    while (label[0] == '0' && label[1] >= '0' && label[1] <= '9')
        label++;
    marker->name = ppl_hash_text(0, label);
    char word[WORD_SIZE];
    lower_word(label, strlen(label), word);
    marker->has_words |= *word > '9';
    if (!ppl_csv_is_among(word, no))
        marker->flag = ppl_csv_is_among(word, yes) ? PPL_FLAG_YES : PPL_FLAG_OTHER;
}

static ppl_status read_episode(ppl_replay *replay, ppl_error *error)
{
    struct ppl_replay_place *const place = &replay->place;
    uint64_t episode = replay->subject == PPL_NONE ? 0 : ppl_scramble(place->run);
    bool ends = false;
    bool truncates = false;
    for (uint32_t i = 0; i < replay->marker_count; i++) {
        struct ppl_marker *const marker = replay->markers + i;
        read_marker(replay, marker);
        if (marker->ends && marker->flag == PPL_FLAG_OTHER)
            return PPL_FAIL_AT_LINE(replay, error, PPL_E_FORMAT,
                                    "\"%.40s\" is no flag for --%s, such as 0, 1, false or true",
                                    replay->csv->fields[marker->at],
                                    marker->truncates ? "truncated" : "end");
        if (marker->ends && marker->flag == PPL_FLAG_YES)
            *(marker->truncates ? &truncates : &ends) = true;
        episode = marker->ends ? episode : ppl_scramble(episode + marker->name);
    }
    place->follows_end = place->ends;
    place->switches = episode != place->episode || place->ends;
    place->episode = episode;
    place->ends = ends || truncates;
    /* Beside a truncation, "terminated" overrules it, while "done" is merely always raised. */
    replay->truncates_alone |= truncates && !ends;
    place->is_truncated = truncates && !(ends && replay->truncates_alone);
    return PPL_OK;
}

ppl_status ppl_replay_episode(ppl_replay *replay, bool adds, uint32_t *number, ppl_error *error)
{
    char name[11] = ""; /* seven bits to a letter, of which none is 0 */
    for (size_t i = 0; i + 1 < sizeof name; i++)
        name[i] = (char)(replay->place.episode >> 7 * i | 128);
    *number = ppl_labels_find(replay->episodes, name);
    return adds ? ppl_labels_add(replay->episodes, name, number, error) : PPL_OK;
}

static ppl_status read_cells(ppl_replay *replay, ppl_error *error)
{
    for (uint32_t i = 0; i < replay->column_count; i++) {
        struct ppl_column *const column = replay->columns + i;
        for (enum ppl_side side = PPL_BEFORE; side <= PPL_AFTER; side++) {
            if (column->at[side] == PPL_NONE)
                continue;
            PPL_TRY(ppl_column_read(replay, column, side, error));
            if (replay->has_sensors && column != replay->action && isinf(column->value[side]))
                return PPL_FAIL_AT_LINE(replay, error, PPL_E_FORMAT,
                                        "column %s is infinite; leave a missing reading empty",
                                        column->name);
            if (column->cell[side] == PPL_CELL_MISFIT) {
                replay->place.fault = "has a cell that is not of its column's type";
                column->misfits++;
            }
        }
    }
    return PPL_OK;
}

ppl_status ppl_replay_read_row(ppl_replay *replay, ppl_error *error)
{
    struct ppl_replay_place *const place = &replay->place;
    const char *const *fields = NULL;
    /* What a recorder has added since the survey is left for another time. */
    if (!replay->is_surveyed || place->rows < replay->rows)
        PPL_TRY(ppl_csv_next(replay->csv, &fields, error));
    place->is_row = fields != NULL;
    place->starts_run = false;
    if (!fields)
        return PPL_OK;

    place->rows++;
    place->fault = NULL;
    if (is_cut_short(replay)) {
        replay->cut_line = replay->csv->line;
        place->fault = "is cut short by the end of the file";
    } else if (ppl_replay_is_short(replay)) {
        place->fault = "has too few fields";
    } else if (replay->has_remarks && replay->csv->extent == 1 && strchr(fields[0], ' ')) {
        place->fault = "is a remark";
    } else if (replay->has_totals && ppl_replay_is_total(replay)) {
        place->fault = "is a total";
    } else {
        PPL_TRY(read_cells(replay, error));
    }
    if (place->fault) {
        place->latest_fault = place->rows;
        return PPL_OK;
    }
    if (replay->run != PPL_NONE)
        PPL_TRY(read_run(replay, error));
    if (replay->subject != PPL_NONE)
        PPL_TRY(read_subject(replay, error));
    place->starts_run &= place->has_begun;
    place->has_begun = true;
    return read_episode(replay, error);
}
