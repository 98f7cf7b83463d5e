/* The rows of a log, with each column found by name and read only when it is asked for. */
#ifndef PPL_REPORT_ROWS_H
#define PPL_REPORT_ROWS_H

#include <ppl/body.h>
#include <ppl/csv.h>

// clang-format off
enum column {
    RUN, STEP, STATE, ACTION, NEXT, /* every log has these */
    PROBABILITY, PREDICTED_BITS, ACTUAL_BITS, MISSING_BITS, EPISODE, STAGE,
    Q, Q_LIGHT, Q_FUTURE, Q_EPISTEMIC, P_FORWARD, P_LEFT, P_RIGHT, SITUATION,
    TRIAL, ENDED, OPTIMAL, X, Y, HEADING, NEXT_X, NEXT_Y, NEXT_HEADING,
    STATE_NAME, NEXT_NAME, ACTION_NAME, STUDY, REWARD, FIRST_ALPHA
};
// clang-format on

struct column_map {
    uint32_t at[FIRST_ALPHA + PPL_MAX_CATEGORIES]; /* PPL_NONE for a column that the log lacks */
    uint32_t categories;
};

struct rows {
    ppl_csv *csv;
    struct column_map layout;
    uint64_t run, step, episode; /* of the present row; a trial is an episode */
    uint32_t action;
    ppl_status status; /* of the first number that could not be read */
    ppl_error *error;
};

/* The caller frees rows->csv, even after a failure. All causes go to error. */
ppl_status ppl_rows_open(struct rows *rows, const char *path, ppl_error *error);

/* Moves to the next row. Returns false at the end, or after a failure, which status then holds. */
bool ppl_rows_next(struct rows *rows);

/* NaN for a field that is empty or absent. The alphas are columns from FIRST_ALPHA on. */
double ppl_rows_number(struct rows *rows, uint32_t column);

/* NULL for a column or a field that is absent. It is borrowed until the next call. */
static inline const char *ppl_rows_text(const struct rows *rows, enum column column)
{
    return ppl_csv_plain(rows->csv, rows->layout.at[column]);
}

#endif
