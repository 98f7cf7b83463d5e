/* The inside of a replay. */
#ifndef PPL_IO_REPLAY_INSIDE_H
#define PPL_IO_REPLAY_INSIDE_H

#include <ppl/csv.h>
#include <ppl/replay.h>

enum {
    PPL_REPLAY_MAX_COLUMNS = 64,
    PPL_REPLAY_MAX_BINS = 256,
    PPL_REPLAY_MAX_MOVES = 64, /* from one state, for them to be compared */
    PPL_REPLAY_PARKED = 256,   /* episodes whose rows may be interleaved */
};

/* One column of the state. */
struct ppl_state_column {
    uint32_t column;
    bool is_cut;
    uint32_t cut_count;
    double cuts[PPL_REPLAY_MAX_BINS - 1]; /* rising; a value's level is how many it reaches */

    /* From the survey. */
    double *sample;
    size_t sample_capacity;
    uint64_t numbers;
    bool has_fractions;
};

/* A state in the file, and the action taken in it. */
struct ppl_spot {
    uint32_t state;  /* PPL_NONE if it is missing; 0 if it goes by label */
    uint32_t action; /* PPL_NONE if it is missing */
    char label[PPL_MAX_LABEL + 1];
};

/* What a row means for the learner. */
struct ppl_replay_event {
    bool is_pending;
    bool starts_run;
    bool is_skipped;
    bool begins;                      /* an episode, at from */
    const struct ppl_spot *from, *to; /* to is NULL if there is no step */
};

/* Where the file has got to. A rewind clears it. */
struct ppl_replay_place {
    uint64_t rows, run;
    uint64_t episode;            /* a hash of its name */
    struct ppl_spot spots[3];    /* in rotation */
    const struct ppl_spot *last; /* that awaits an outcome, or NULL */
    uint32_t turn;
    uint64_t parked_count;
    uint64_t parked_episode[PPL_REPLAY_PARKED]; /* 0 where free */
    struct ppl_spot parked[PPL_REPLAY_PARKED];
    struct ppl_replay_event event;
};

/* A move that the file shows from some state. */
struct ppl_move_record {
    uint32_t next;
    uint32_t sibling; /* the position of the state's next move plus 1, or 0 */
    uint64_t times;   /* made so far */
    double pig_bits;
};

/* The moves out of each state, which stand in for actions where the file has none. */
struct ppl_moves {
    ppl_labels *labels; /* numbers for the states, if they have none */
    struct ppl_exits {
        uint32_t first; /* position plus 1, or 0 */
        uint32_t count;
    } * exits;
    size_t exit_count, exit_capacity;
    struct ppl_move_record *records;
    size_t record_count, record_capacity;
};

/* Sums over the choices that were compared. */
struct ppl_choice_sums {
    uint64_t choices, agreements;
    double chance, variance, chosen_bits, random_bits, best_bits;
};

struct ppl_replay {
    ppl_csv *csv;
    ppl_body_info info;
    ppl_labels *action_names; /* NULL if actions go by number */
    ppl_setting *notes;
    ppl_labels *notices;

    struct ppl_state_column *state;
    uint32_t state_count;
    uint32_t action, next, episode, run, step; /* columns, or PPL_NONE */
    bool is_own_log;

    uint64_t rows, runs;
    struct ppl_replay_place place;
    struct ppl_moves moves;

    /* Of the present run. */
    bool has_started;
    uint64_t run_number, skipped;
    struct ppl_choice_sums sums;
    double gains[PPL_MAX_ACTIONS];
};

/* What is settled before the survey, and so is checked rather than found. */
struct ppl_replay_plan {
    uint32_t bins; /* 0 if there are no cuts to find */
    bool knows_states, knows_actions;
};

/* replay_rows.c */
ppl_status ppl_replay_rewind(ppl_replay *replay, ppl_error *error);
/* Reads a row, and tells whether there was one and whether it starts another run. */
ppl_status ppl_replay_read_row(ppl_replay *replay, bool *found, bool *starts_run, ppl_error *error);
/* As ppl_csv_label, but empty for the marks that R, pandas and spreadsheets give a missing value.
 */
const char *ppl_replay_label(const ppl_replay *replay, uint32_t column);
/* Reads the next event, unless one is pending. At the end of the file none is. */
ppl_status ppl_replay_read_event(ppl_replay *replay, ppl_error *error);
/* Fails with the file and the present line before the cause. */
ppl_status ppl_replay_fail(const ppl_replay *replay, ppl_status status, const char *cause,
                           ppl_error *error);

/* replay_survey.c */
ppl_status ppl_replay_survey(ppl_replay *replay, struct ppl_replay_plan plan, ppl_error *error);

/* replay_bins.c */
ppl_status ppl_replay_sample(ppl_replay *replay, ppl_random *random, ppl_error *error);
void ppl_replay_find_cuts(ppl_replay *replay, uint32_t bins);
uint32_t ppl_replay_level(const struct ppl_state_column *column, double value);

/* replay_notes.c */
ppl_status ppl_replay_read_notes(ppl_replay *replay, const ppl_setting *notes, ppl_error *error);
ppl_status ppl_replay_write_notes(ppl_replay *replay, ppl_error *error);

/* replay_choices.c */
ppl_status ppl_replay_find_moves(ppl_replay *replay, ppl_error *error);
/* Starts the counts of moves from what an explorer has learned already. */
void ppl_replay_recall_moves(ppl_replay *replay, const ppl_agent *agent);
/* Compares the pending step's choice with the others, of which the explorer's gains are given. */
void ppl_replay_judge(ppl_replay *replay);

#endif
