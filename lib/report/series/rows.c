#include "report/series/rows.h"

#include "base/check.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

// clang-format off
static const char *const names[FIRST_ALPHA] = {
    "run", "step", "state", "action", "next",
    "probability", "predicted_bits", "actual_bits", "missing_bits", "episode", "stage",
    "q", "q_light", "q_future", "q_epistemic", "p_forward", "p_left", "p_right", "situation",
    "trial", "ended", "optimal", "x", "y", "heading", "next_x", "next_y", "next_heading",
    "state_name", "next_name", "action_name", "study", "reward"};
// clang-format on

/* A column that the log lacks is PPL_NONE; one that it has twice is refused. */
static ppl_status find(struct rows *rows, const char *name, uint32_t column)
{
    rows->layout.at[column] = PPL_NONE;
    const ppl_status status = ppl_csv_find(rows->csv, name, &rows->layout.at[column], NULL);
    if (status == PPL_E_FORMAT)
        return PPL_FAIL(rows->error, status, "%s has several columns called '%s'",
                        ppl_csv_path(rows->csv), name);
    if (status != PPL_OK && column <= NEXT)
        return PPL_FAIL(rows->error, PPL_E_FORMAT,
                        "%s is neither a checkpoint nor a log: it has no column '%s'; "
                        "ppl-pig --replay FILE --log makes a log of other recordings",
                        ppl_csv_path(rows->csv), name);
    return PPL_OK;
}

ppl_status ppl_rows_open(struct rows *rows, const char *path, ppl_error *error)
{
    *rows = (struct rows){.error = error};
    const char *const sought[] = {names[RUN], names[STEP], NULL};
    const ppl_csv_options options = {.size = sizeof options, .columns = sought};
    PPL_TRY(ppl_csv_open(path, &options, &rows->csv, error));

    struct column_map *const layout = &rows->layout;
    for (uint32_t column = 0; column < FIRST_ALPHA; column++)
        PPL_TRY(find(rows, names[column], column));
    for (; layout->categories < PPL_MAX_CATEGORIES; layout->categories++) {
        char name[32];
        snprintf(name, sizeof name, "alpha_%" PRIu32, layout->categories + 1);
        PPL_TRY(find(rows, name, FIRST_ALPHA + layout->categories));
        if (layout->at[FIRST_ALPHA + layout->categories] == PPL_NONE)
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

bool ppl_rows_next(struct rows *rows)
{
    const char *const *fields = NULL;
    if (rows->status != PPL_OK)
        return false;
    const ppl_status status = ppl_csv_next(rows->csv, &fields, rows->error);
    /* A crash leaves the last row unfinished. */
    if (ppl_csv_is_cut_short(rows->csv))
        return false;
    rows->status = fields ? read_counts(rows) : status;
    return fields && rows->status == PPL_OK;
}

double ppl_rows_number(struct rows *rows, uint32_t column)
{
    const uint32_t field = rows->layout.at[column];
    double value = NAN;
    if (field != PPL_NONE && rows->status == PPL_OK)
        rows->status = ppl_csv_real(rows->csv, field, &value, rows->error);
    return value;
}
