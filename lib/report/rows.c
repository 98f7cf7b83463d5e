#include "report/rows.h"

#include "base/check.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

// clang-format off
static const char *const names[FIRST_ALPHA] = {
    "run", "step", "state", "action", "next",
    "probability", "predicted_bits", "actual_bits", "missing_bits", "episode",
    "q", "q_light", "q_future", "q_epistemic", "p_forward", "p_left", "p_right", "situation",
    "trial", "ended", "optimal", "x", "y", "heading", "next_x", "next_y", "next_heading",
    "state_name", "next_name", "action_name", "study"};
// clang-format on

/* A heading that was tidied for people, as Predicted Bits, still names its column. */
static bool is_heading_for(const char *heading, const char *name)
{
    for (; *name; heading++, name++) {
        const int letter = *heading >= 'A' && *heading <= 'Z' ? *heading - 'A' + 'a' : *heading;
        if (letter != *name && !(*name == '_' && (letter == ' ' || letter == '-')))
            return false;
    }
    return !*heading;
}

static uint32_t find(const ppl_csv *csv, const char *name)
{
    for (uint32_t column = 0; column < ppl_csv_columns(csv); column++)
        if (ppl_csv_name(csv, column) && is_heading_for(ppl_csv_name(csv, column), name))
            return column;
    return PPL_NONE;
}

ppl_status ppl_rows_open(struct rows *rows, const char *path, ppl_error *error)
{
    *rows = (struct rows){.error = error};
    const char *const sought[] = {names[RUN], names[STEP], NULL};
    const ppl_csv_options options = {.size = sizeof options, .columns = sought};
    PPL_TRY(ppl_csv_open(path, &options, &rows->csv, error));

    struct layout *const layout = &rows->layout;
    for (int column = 0; column < FIRST_ALPHA; column++)
        if ((layout->at[column] = find(rows->csv, names[column])) == PPL_NONE && column <= NEXT)
            return PPL_FAIL(error, PPL_E_FORMAT,
                            "%s is neither a checkpoint nor a log: it has no column '%s'; "
                            "ppl-pig --replay FILE --log makes a log of other recordings",
                            path, names[column]);
    for (; layout->categories < PPL_MAX_CATEGORIES; layout->categories++) {
        char name[32];
        snprintf(name, sizeof name, "alpha_%" PRIu32, layout->categories + 1);
        if ((layout->at[FIRST_ALPHA + layout->categories] = find(rows->csv, name)) == PPL_NONE)
            break;
    }
    return PPL_OK;
}

static ppl_status read_counts(struct rows *rows)
{
    const uint32_t *const at = rows->layout.at;
    const uint32_t episode = at[TRIAL] != PPL_NONE ? at[TRIAL] : at[EPISODE];
    uint64_t action = 0;
    PPL_TRY(ppl_csv_whole(rows->csv, at[RUN], INT64_MAX, &rows->run, rows->error));
    PPL_TRY(ppl_csv_whole(rows->csv, at[STEP], INT64_MAX, &rows->step, rows->error));
    PPL_TRY(ppl_csv_whole(rows->csv, at[ACTION], PPL_MAX_ACTIONS - 1, &action, rows->error));
    rows->action = (uint32_t)action;
    return episode == PPL_NONE
               ? PPL_OK
               : ppl_csv_whole(rows->csv, episode, INT64_MAX, &rows->episode, rows->error);
}

/* Whether the row that could not be read is a last one that a crash cut short. */
static bool was_cut_short(const struct rows *rows)
{
    const char *const *fields = NULL;
    if (ppl_csv_next(rows->csv, &fields, NULL) != PPL_OK || fields)
        return false;
    FILE *const file = fopen(ppl_csv_path(rows->csv), "rbe");
    if (!file)
        return false;
    const bool lacks_newline = fseek(file, -1, SEEK_END) == 0 && getc(file) != '\n';
    fclose(file);
    return lacks_newline;
}

bool ppl_rows_next(struct rows *rows)
{
    const char *const *fields = NULL;
    if (rows->status == PPL_OK)
        rows->status = ppl_csv_next(rows->csv, &fields, rows->error);
    if (fields && (rows->status = read_counts(rows)) == PPL_OK)
        return true;
    if (rows->status == PPL_E_FORMAT && was_cut_short(rows))
        rows->status = PPL_OK;
    return false;
}

double ppl_rows_number(struct rows *rows, uint32_t column)
{
    const uint32_t field = rows->layout.at[column];
    double value = NAN;
    if (field != PPL_NONE && rows->status == PPL_OK)
        rows->status = ppl_csv_real(rows->csv, field, &value, rows->error);
    return value;
}
