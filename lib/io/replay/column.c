/*
 * What a cell means. A column holds numbers or words, and a cell of the other sort is a misfit.
 * Cells that spell one number, or differ only in letter case, are one label.
 */
#include "base/grow.h"
#include "io/replay/inside.h"

/* A long number takes ten times as long to read as to look up, so this many are remembered. */
enum { SPELLINGS = 65536 };

static bool is_padded(const char *label)
{
    return label[0] == '0' && label[1] >= '0' && label[1] <= '9';
}

int ppl_column_vote(const ppl_csv *csv, uint32_t at)
{
    const char *const field = csv->fields[at];
    const struct ppl_csv_value value = ppl_csv_classify(csv, field);
    const bool is_either =
        *field == '\'' || is_padded(field) || isinf(value.number) || value.mark == csv->delimiter;
    return is_either ? PPL_CSV_MISSING : (int)value.kind;
}

static const char *key_of(const ppl_replay *replay, const char *label, char *key)
{
    if (replay->is_exact)
        return label;
    if (label[strspn(label, "0123456789")] == '\0')
        while (is_padded(label))
            label++;
    for (char *end = key; (*end++ = ppl_csv_lower(*label++));)
        continue;
    return key;
}

ppl_status ppl_column_add(const ppl_replay *replay, struct ppl_column *column, const char *label,
                          uint32_t *cell, ppl_error *error)
{
    char key[PPL_MAX_LABEL + 1];
    if (strlen(label) > PPL_MAX_LABEL)
        return PPL_FAIL_AT_LINE(replay, error, PPL_E_LIMIT, "the %s is over 255 bytes long",
                                column == replay->action ? "action" : "state");
    const uint32_t count = ppl_labels_count(column->keys);
    if (replay->is_surveyed) {
        *cell = ppl_labels_find(column->keys, key_of(replay, label, key));
        return PPL_OK;
    }
    PPL_TRY(ppl_labels_add(column->keys, key_of(replay, label, key), cell, error));
    if (*cell < count)
        return PPL_OK;
    PPL_TRY(PPL_GROW(column->records, column->record_capacity, (size_t)count + 1, error));
    const struct ppl_csv_value value = ppl_csv_classify(replay->csv, label);
    const bool is_name =
        value.may_be_thousands || (replay->is_exact && !column->bound && is_padded(label));
    column->records[count] =
        (struct ppl_label_record){is_name ? NAN : value.number, PPL_NONE, false};
    return ppl_labels_add(column->labels, label, cell, error);
}

static bool is_missing(const ppl_replay *replay, uint32_t at)
{
    const char *const field = replay->csv->fields[at];
    static const char *const never_labels[] = {"", "NA", "NaN", "nan", "N/A", "n/a", "#N/A", NULL};
    if (replay->is_own_log)
        return !ppl_csv_plain(replay->csv, at);
    return replay->is_exact ? ppl_csv_is_among(field, never_labels)
                            : ppl_csv_classify(replay->csv, field).kind == PPL_CSV_MISSING;
}

static bool is_spreadsheet_error(const char *field)
{
    return *field == '#' && strchr("!?", field[strlen(field) - 1]);
}

static ppl_status understand(ppl_replay *replay, struct ppl_column *column, uint32_t at,
                             uint32_t *cell, ppl_error *error)
{
    ppl_csv *const csv = replay->csv;
    const int vote = ppl_column_vote(csv, at);
    const bool is_misfit = (column->type == PPL_COLUMN_NUMBERS && vote == PPL_CSV_TEXT) ||
                           (column->type == PPL_COLUMN_WORDS && vote == PPL_CSV_NUMBER) ||
                           (!replay->is_exact && is_spreadsheet_error(csv->fields[at]));
    *cell = is_misfit ? PPL_CELL_MISFIT : PPL_CELL_MISSING;
    if (is_misfit || is_missing(replay, at))
        return PPL_OK;

    const char *const label =
        replay->is_exact && !replay->is_own_log ? ppl_csv_label(csv, at) : ppl_csv_plain(csv, at);
    PPL_TRY(ppl_column_add(replay, column, label, cell, error));
    const char *const known = ppl_labels_text(column->labels, *cell);
    if (known && strcmp(known, label) != 0 && replay->respelt.times++ == 0)
        ppl_fail(&replay->respelt.first, PPL_OK, "line %" PRIu64 ": \"%.40s\" is read as \"%.40s\"",
                 csv->line, label, known);
    return PPL_OK;
}

ppl_status ppl_column_read(ppl_replay *replay, struct ppl_column *column, enum ppl_side side,
                           ppl_error *error)
{
    const uint32_t at = column->at[side];
    const char *const field = replay->csv->fields[at];
    uint32_t *const cell = column->cell + side;
    if (ppl_column_is_measured(column)) {
        const struct ppl_csv_value value = ppl_csv_classify(replay->csv, field);
        *cell = value.kind == PPL_CSV_NUMBER ? 0
                : value.kind == PPL_CSV_TEXT ? PPL_CELL_MISFIT
                                             : PPL_CELL_MISSING;
        for (uint32_t i = 0; i < column->cut_count; i++)
            *cell += value.number >= column->cuts[i];
        column->value[side] = value.number;
        return value.may_be_thousands ? ppl_csv_real(replay->csv, at, column->value, error)
                                      : PPL_OK;
    }

    uint32_t spelling = ppl_labels_find(column->spellings, field);
    if (spelling != PPL_NONE) {
        *cell = column->meanings[spelling];
    } else {
        PPL_TRY(understand(replay, column, at, cell, error));
        const size_t count = ppl_labels_count(column->spellings);
        if (!replay->is_surveyed && count < SPELLINGS && *field && strlen(field) <= PPL_MAX_LABEL) {
            PPL_TRY(PPL_GROW(column->meanings, column->meaning_capacity, count + 1, error));
            PPL_TRY(ppl_labels_add(column->spellings, field, &spelling, error));
            column->meanings[spelling] = *cell;
        }
    }
    column->value[side] = *cell < PPL_CELL_MISFIT ? column->records[*cell].value : NAN;
    return PPL_OK;
}
