/*
 * The inside of a replay. Each file calls only those above it:
 *
 *     column, bins   what a cell means
 *     rows           whether a row is the table's; its episode and run
 *     sensors        columns as measurements
 *     ends           where episodes end, if rewards are read
 *     events         which state follows which
 *     extras         rewards and ends, and names in a log of our own
 *     run            teaching the steps
 *     options        the choice model's table
 *     doubts         what the user is told or refused
 *     survey         the first reading of the file
 *     notes          what a later file needs
 *     settings       the columns, as the user names them
 *     replay         opening
 */
#ifndef PPL_IO_REPLAY_INSIDE_H
#define PPL_IO_REPLAY_INSIDE_H

#include "base/check.h"
#include "io/csv/inside.h"
#include "io/sensor_columns.h"

#include <inttypes.h>
#include <math.h>
#include <ppl/replay.h>

enum {
    PPL_REPLAY_MAX_COLUMNS = 64, /* in one setting */
    PPL_REPLAY_MAX_BINS = 256,
    PPL_REPLAY_MAX_LEVELS = 64,    /* past so many numbers, a column may be taken for real-valued */
    PPL_REPLAY_VOTING_ROWS = 4096, /* settle the types; a file that goes on otherwise is refused */
    PPL_REPLAY_NOTICES = 14,       /* more than there are kinds */
};

/* A cell is the number of one of its column's labels, or one of these. */
#define PPL_CELL_MISSING PPL_NONE
#define PPL_CELL_MISFIT (PPL_NONE - 1) /* not of the column's type */

enum ppl_column_type {
    PPL_COLUMN_KEPT,
    PPL_COLUMN_CUT,
    PPL_COLUMN_NUMBERS,
    PPL_COLUMN_WORDS,
    PPL_COLUMN_REAL
};

/* A row holds a state, and may hold the next. */
enum ppl_side { PPL_BEFORE, PPL_AFTER };

/* A column of the state with its twin for the next state, or the action's column. */
struct ppl_column {
    uint32_t at[2];                      /* in the file, for each side; or PPL_NONE */
    char name[48];                       /* for messages */
    char title[PPL_MAX_SENSOR_NAME + 1]; /* for results: unlike any other's */
    enum ppl_column_type type;
    uint32_t cell[2]; /* in the present row */
    double value[2];  /* NaN if that is no number */

    /* Each label, as first spelt, and what all its spellings have in common. */
    ppl_labels *labels, *keys;
    struct ppl_label_record {
        double value;    /* NaN if it is no number */
        uint32_t number; /* in the order met in whole rows, or PPL_NONE */
        bool recurs;
    } * records;
    size_t record_capacity;
    ppl_labels *spellings; /* of cells already understood */
    uint32_t *meanings;
    size_t meaning_capacity;

    /* If the labels are the numbers of bound states or actions, counted from first. */
    uint32_t bound, first;

    uint32_t cut_count;
    double cuts[PPL_REPLAY_MAX_BINS - 1]; /* rising; a value's level is how many it reaches */

    /* From the survey. */
    uint64_t fits, misfits, rises, falls;
    uint32_t met; /* distinct labels */
    double lowest, highest, latest;
    bool has_names, has_fractions;
    double *sample;
    size_t sample_capacity;
};

/* A column that names episodes, or flags their ends. */
struct ppl_marker {
    uint32_t at;
    bool ends, truncates;
    uint64_t spelling, name; /* hashes of its latest cell */
    enum ppl_flag { PPL_FLAG_NO, PPL_FLAG_YES, PPL_FLAG_OTHER } flag;
    uint64_t rows[3], raisings; /* with each flag, and changes to yes */
    bool has_words, starts_raised, was_raised, flags_action;
};

/* A state in the file, and the action taken in it. */
struct ppl_spot {
    uint32_t state;  /* PPL_NONE if it is missing; 0 if it goes by label */
    uint32_t action; /* PPL_NONE if it is missing */
    uint64_t row;
    double reward; /* in that row, if the user names a column */
    char label[PPL_MAX_LABEL + 1];
    double values[PPL_MAX_SENSORS];
};

/* What a row means for the learner. */
struct ppl_replay_event {
    bool is_pending;
    bool starts_run;
    bool is_skipped;
    bool begins;                      /* an episode, at from */
    bool ends;                        /* the episode, at to */
    const struct ppl_spot *from, *to; /* to is NULL if there is no step */
};

/* Where the file has got to. A rewind clears it. */
struct ppl_replay_place {
    uint64_t rows, run;
    uint64_t episode; /* a hash of its name */
    bool is_row, has_begun, starts_run, switches, ends, is_truncated, follows_end;
    const char *fault;            /* why the present row is none of the table's, or NULL */
    uint64_t latest_fault;        /* the last such row */
    struct ppl_spot spots[3];     /* in rotation */
    const struct ppl_spot *last;  /* that awaits an outcome, or NULL */
    const struct ppl_spot *final; /* whose step to the end is the next event, or NULL */
    uint32_t turn;
    struct ppl_replay_event event;
};

/* How often something was found in the file, and the first case. */
struct ppl_finding {
    uint64_t times;
    ppl_error first;
};

#define PPL_END_LABEL "(end)"

struct ppl_ends {
    bool are_sought;
    bool are_alone;           /* every row with a state alone is an end */
    bool has_state;           /* that stands for the end */
    struct ppl_finding alone; /* rows with a state, no action and no flag */
    uint64_t gap_line;        /* of the first such whose episode goes on, or 0 */
    uint64_t *lines;          /* [open episodes] of the latest row if it is such, else 0 */
    size_t count, capacity;
};

enum ppl_extra {
    PPL_REWARD,
    PPL_ENDED,
    PPL_STATE_NAME,
    PPL_NEXT_NAME,
    PPL_ACTION_NAME,
    PPL_EXTRAS
};

struct ppl_extras {
    uint32_t at[PPL_EXTRAS]; /* in the file; or PPL_NONE */
    ppl_labels *names;
    uint32_t *name_of; /* [actions + states] 1 + a number among names, or 0 */
};

struct ppl_replay {
    ppl_csv *csv;
    ppl_body_info info;
    char state_name[16];      /* the latest that was lent */
    ppl_labels *action_names; /* empty if actions go by number */
    ppl_setting *notes;
    ppl_error notices[PPL_REPLAY_NOTICES];
    uint32_t notice_count;

    struct ppl_column *columns; /* [state_count + 1] the state's, and then the action's */
    struct ppl_column *action;  /* NULL if there is none */
    struct ppl_marker markers[3 * PPL_REPLAY_MAX_COLUMNS];
    uint32_t state_count, column_count, marker_count;
    uint32_t run, step, subject, reward; /* columns, or PPL_NONE */
    uint32_t least_width;
    bool has_next, is_own_log, is_exact, is_interleaved, is_resumed, guesses_cuts;
    bool has_sensors, guesses_reals;   /* among the state's columns */
    struct ppl_sensor_columns sensors; /* those of info; its count is 0 unless they are a log's */

    /* From the survey. */
    bool is_surveyed, has_totals, has_remarks, truncates_alone;
    uint64_t rows, runs, cut_line;
    uint64_t fingerprint;
    struct ppl_finding incomplete, faulty, respelt;
    uint64_t stretches, long_stretches; /* of rows in one episode; of more than one row */
    uint64_t returns;                   /* to an earlier episode */
    ppl_labels *episodes;
    struct ppl_spot *parked; /* [episodes] the latest row of each, if they are interleaved */
    ppl_labels *subjects;

    struct ppl_ends ends;
    struct ppl_extras extras;
    struct ppl_replay_place place;

    /* Of the present run. */
    bool has_started;
    uint64_t run_number, skipped;
    ppl_choices *choices; /* where its steps are noted, or NULL */
};

/* These put the file, and the present line or nothing more, before a cause or a notice. */
#define PPL_FAIL_AT_LINE(replay, error, status, format, ...)                                       \
    PPL_FAIL(error, status, "%s: line %" PRIu64 ": " format, (replay)->csv->path,                  \
             (replay)->csv->line, __VA_ARGS__)
#define PPL_TELL(replay, format, ...)                                                              \
    ppl_fail((replay)->notices + (replay)->notice_count++, PPL_OK, "%s: " format,                  \
             (replay)->csv->path, __VA_ARGS__)

static inline void ppl_replay_tell_skips(ppl_replay *replay, const struct ppl_finding *skips)
{
    if (skips->times)
        PPL_TELL(replay, "%" PRIu64 " %s skipped: %s%s", skips->times,
                 skips->times > 1 ? "rows are" : "row is", skips->first.message,
                 skips->times > 1 ? ", and others follow" : "");
}

/* Whether its cells are numbers with no labels. */
static inline bool ppl_column_is_measured(const struct ppl_column *column)
{
    return column->type == PPL_COLUMN_CUT || column->type == PPL_COLUMN_REAL;
}

/* A cell that is absent or empty is 0. */
static inline ppl_status ppl_replay_read_number(const ppl_replay *replay, uint32_t at,
                                                double *number, ppl_error *error)
{
    *number = 0;
    if (at < replay->csv->width)
        PPL_TRY(ppl_csv_real(replay->csv, at, number, error));
    if (isinf(*number))
        return PPL_FAIL_AT_LINE(replay, error, PPL_E_FORMAT, "column %" PRIu32 " is infinite",
                                at + 1);
    *number = isnan(*number) ? 0 : *number;
    return PPL_OK;
}

static inline uint32_t ppl_replay_column_called(const ppl_replay *replay, const char *name)
{
    uint32_t column = 0;
    return ppl_csv_find(replay->csv, name, &column, NULL) == PPL_OK ? column : PPL_NONE;
}

/* column.c */
/* What a cell says of its column's type: PPL_CSV_MISSING if it would do in any. */
int ppl_column_vote(const ppl_csv *csv, uint32_t at);
/* Gives the number of a label, or of one that differs from it only in spelling. */
ppl_status ppl_column_add(const ppl_replay *replay, struct ppl_column *column, const char *label,
                          uint32_t *cell, ppl_error *error);
/* Sets the column's cell and value from the present row. Only the survey takes memory. */
ppl_status ppl_column_read(ppl_replay *replay, struct ppl_column *column, enum ppl_side side,
                           ppl_error *error);

/* bins.c */
void ppl_sort_reals(size_t count, double *values);
/* Offers the present value to the sample, given a draw from 0 to 1. */
ppl_status ppl_column_sample(struct ppl_column *column, double draw, ppl_error *error);
void ppl_column_cut(struct ppl_column *column, uint32_t bins);

/* rows.c */
ppl_status ppl_replay_rewind(ppl_replay *replay, ppl_error *error);
bool ppl_replay_is_short(const ppl_replay *replay);
bool ppl_replay_is_total(const ppl_replay *replay);
/* Reads a row into the place and the columns. */
ppl_status ppl_replay_read_row(ppl_replay *replay, ppl_error *error);
/* Gives the present episode's number among those kept, or PPL_NONE. */
ppl_status ppl_replay_episode(ppl_replay *replay, bool adds, uint32_t *number, ppl_error *error);

/* sensors.c */
/* Reads the first rows, and gives the type real to the columns that hold measurements. */
ppl_status ppl_replay_guess_reals(ppl_replay *replay, ppl_error *error);
/* These describe the sensors: from the survey, or as a learner has them. */
void ppl_replay_settle_sensors(ppl_replay *replay);
ppl_status ppl_replay_adopt_sensors(ppl_replay *replay, const ppl_body_info *sizes,
                                    ppl_error *error);
ppl_status ppl_replay_read_values(const ppl_replay *replay, enum ppl_side side, double *values,
                                  ppl_error *error);

/* ends.c */
/* Surveys the present row. The episode's number matters only if they are interleaved. */
ppl_status ppl_replay_note_end(ppl_replay *replay, uint32_t episode, bool is_alone,
                               ppl_error *error);
/* Once the states are settled. It adds one for the end if it needs to and may. */
void ppl_replay_settle_ends(ppl_replay *replay, bool may_grow);
void ppl_replay_end_spot(const ppl_replay *replay, struct ppl_spot *spot);

/* events.c: reads the next event, unless one is pending. At the end of the file none is. */
ppl_status ppl_replay_read_event(ppl_replay *replay, ppl_error *error);

/* extras.c */
/* Finds their columns, and has each row read as far as those, or else to width. */
ppl_status ppl_replay_find_extras(ppl_replay *replay, uint32_t width, ppl_error *error);
/* Lists the actions by name, from a log of our own too, or else by number. */
ppl_status ppl_replay_list_actions(ppl_replay *replay, ppl_labels *names, ppl_error *error);
/* Completes the outcome of the pending step. */
ppl_status ppl_replay_read_extras(const ppl_replay *replay, ppl_observation *after,
                                  ppl_error *error);

/* doubts.c: refuses, or adds notices of, what the survey found amiss. */
ppl_status ppl_replay_doubt_rows(ppl_replay *replay, ppl_error *error);
ppl_status ppl_replay_doubt_labels(ppl_replay *replay, ppl_error *error);

/* survey.c: with bins, cuts are found. The sizes in info are found where they are PPL_NONE. */
ppl_status ppl_replay_survey(ppl_replay *replay, const ppl_replay *earlier, uint32_t bins,
                             ppl_error *error);

/* notes.c */
/* Returns the value that an earlier replay had for a setting, or NULL. */
const char *ppl_replay_noted(const ppl_setting *notes, const char *name);
ppl_status ppl_replay_read_notes(ppl_replay *replay, const ppl_setting *notes, ppl_error *error);
ppl_status ppl_replay_write_notes(ppl_replay *replay, const ppl_setting *settings,
                                  ppl_error *error);

#endif
