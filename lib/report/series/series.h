/* A report's inputs, and the series that they make: all that the figures are drawn from. */
#ifndef PPL_REPORT_SERIES_H
#define PPL_REPORT_SERIES_H

#include "io/sensor_columns.h"
#include "report/series/late_mean.h"
#include "report/series/rows.h"
#include "report/series/trend.h"

#include <math.h>
#include <ppl/checkpoint.h>
#include <ppl/model_type.h>
#include <ppl/outputs.h>
#include <ppl/ppl.h>
#include <ppl/report.h>

enum {
    NAME_SIZE = PPL_MAX_LABEL + 1,
    MOST_CHOSEN_TRIALS = 8,
    MOST_FLIPS = 40,
    MOST_TRACK_POINTS = 2000,
    MOST_VISITS = 4000,
    SAMPLED_GAINS = 1500,
    RELEARNED_STEPS = 1000000, /* of one run, and of the runs before any other is relearned */
    RELEARNED_RUNS = 200,
    MAPPED_STEPS = 50000,          /* from which hidden states are learned again */
    EXAMINED_HIDDEN_STEPS = 10000, /* likewise for accuracy, of one run and before any other */
    MOST_TRACES = 32,
    MOVES = 3,
    Q_PARTS = 4 /* the value and its three parts */
};

/* The trends of a series. */
enum {
    MISSING_TREND,
    CHANGE_TREND,
    LOSS_TREND,
    REWARD_TREND,
    RETURN_TREND,
    ACCURACY_TREND,
    STEPS_TREND,
    FIRST_TRACE_TREND, /* [MOST_TRACES] */
    FEWEST_TREND = FIRST_TRACE_TREND + MOST_TRACES,
    FIRST_CHOICE_TREND,                             /* [MOVES] */
    FIRST_VALUE_TREND = FIRST_CHOICE_TREND + MOVES, /* [MOVES][Q_PARTS] of the run shown */
    TRENDS = FIRST_VALUE_TREND + MOVES * Q_PARTS
};

/* What each run came to. Return, reward and loss are means over its second half. */
enum result {
    GOAL_RESULT, /* 1 if it was reached, else 0 */
    RETURN_RESULT,
    REWARD_RESULT,
    WASTED_RESULT,   /* steps beyond the fewest possible */
    FORESEEN_RESULT, /* sensors predicted 20% better than by expecting no change, in all runs at
                        once */
    HIDDEN_RESULT,
    MISSING_RESULT,
    TRIALS_RESULT,
    GIVEN_UP_RESULT, /* those of them that did not reach the light */
    LOSS_RESULT,
    STATES_RESULT,
    STAGE_RESULT, /* steps before the second stage */
    LENGTH_RESULT,
    AT_START_RESULT, /* missing information before the first step */
    SCORED_RESULT,   /* the step at which it was last known */
    RESULTS
};

#define UNSET UINT64_MAX

struct report_config {
    const ppl_registry *registry;
    const char *title, *state, *trials, *prior, *axes;
    double state_cut, edge_cut;
    uint32_t most_states, action, horizon, apart;
    uint64_t run, first_run, runs;

    /* Read from state and trials. */
    ppl_place pose;
    uint64_t chosen_trials[MOST_CHOSEN_TRIALS];
    size_t chosen_trial_count;
};

struct input {
    char *path;
    char *stem;           /* the path without its extension, or a checkpoint's run */
    char *origin;         /* what may be published of the spec of a checkpoint's body, or empty */
    char name[NAME_SIZE]; /* empty if none was given */
    char study[PPL_STUDY_ID_SIZE]; /* of a log's first row; empty if unknown */
    char setting[NAME_SIZE];       /* of that body: its seed and settings */
    size_t order;                  /* in which it was added */
    bool is_log, has_light, has_model;
    uint64_t first_run, steps; /* steps only of a checkpoint */
    struct column_map layout;
    size_t series; /* while they are read */
};

/* The first points of something that happened in the run that is shown. */
struct track {
    size_t count;
    bool is_cut;
    double points[MOST_TRACK_POINTS][2];
};

struct gain {
    double predicted_bits, actual_bits, probability;
    uint32_t action, name; /* the latter among the exploration's names, or PPL_NONE */
};

struct transition {
    uint32_t state, action, next; /* states are numbered by the exploration's labels */
    bool starts_episode;
};

/* The start of a run, among the transitions. */
struct walk {
    uint64_t run;
    size_t first, count;
};

/* What an explorer's logs came to. */
struct exploration {
    struct gain gains[SAMPLED_GAINS];
    uint64_t gain_count;
    double predicted_bits, actual_bits;
    uint64_t earning_episode;
    double earned;                                       /* in that episode */
    struct late_mean loss, reward, returns, endings;     /* the last two are 0 where none ends */
    double missing_bits, scored_step, first_stage_steps; /* of the present run, or NaN */
    struct track path; /* on a map, that of the second stage once there is one */
    ppl_place place;   /* the latest, since a row need not say where it began */
    bool has_route;    /* it is such a one */
    bool leaves_cells; /* has been at a place that is no cell of a map */

    ppl_labels *labels, *names;
    uint32_t *name_of; /* [labels] a number among names, or PPL_NONE */
    size_t name_capacity;
    uint32_t action_name[PPL_MAX_ACTIONS]; /* 1 + a number among names, or 0; the shown run's */
    uint32_t states, actions;              /* as many as the rows imply */
    bool has_words;                        /* as states, and not only numbers */

    /* The starts of the first runs and of the one shown, kept to be learned from again. */
    struct transition *transitions;
    size_t transition_count, transition_capacity;
    struct walk walks[RELEARNED_RUNS + 1], present_walk, shown_walk;
    size_t walk_count, examined_runs;
    ppl_body_info sizes; /* of the models that learn them */
    uint64_t episode;
    bool relearns, is_cut, starts_late;
    bool knows_truth;   /* so that no state is hidden */
    ppl_model *model;   /* of the run that is shown */
    ppl_model *mixture; /* likewise, if it may have hidden states and no checkpoint lends them */
};

/* What the logs hold of a body's sensors. */
struct sensing {
    struct ppl_sensor_columns columns;
    uint32_t error_at[PPL_MAX_SENSORS];                             /* columns, or PPL_NONE */
    struct trend errors[PPL_MAX_SENSORS], changes[PPL_MAX_SENSORS]; /* of their sizes */

    /* Two sensors' readings at evenly spaced steps of the run that is shown. */
    uint32_t axes[2], thinnings;
    uint64_t rows;
    size_t visit_count;
    struct visit {
        double x, y, step;
    } visits[MOST_VISITS];
};

struct visited_cell {
    double x, y, visits;
    double forward[4]; /* the latest chance of that move, for each heading */
    bool ends_trials;
};

struct snapshot {
    uint64_t trial;
    double alpha[PPL_MAX_CATEGORIES];
};

/* What a light seeker's logs came to. */
struct seeking {
    uint64_t most_steps; /* after which a trial is given up, if a checkpoint says; else 0 */

    /* The present run. */
    ppl_place pose; /* whose values and chances are followed */
    uint64_t trial, trial_steps, step_limit, visits;
    uint64_t attempt, attempt_steps, retries; /* a log numbers each attempt at a trial anew */
    double fewest, trials, given_up, wasted;

    /* The run that is shown. */
    ppl_place shown_pose, belief_pose, lamp;
    uint64_t taken[MOVES];
    double flip_trials[MOST_FLIPS], flip_steps[MOST_FLIPS];
    size_t flip_count;
    struct track situations;
    ppl_labels *cell_keys;
    struct visited_cell *cells;
    size_t cell_capacity;
    uint32_t categories;
    struct snapshot now, before, snapshots[MOST_CHOSEN_TRIALS];
    size_t snapshot_count;
};

struct series {
    char name[NAME_SIZE];
    const struct input *first;
    size_t logs, checkpoints;
    uint64_t *runs;
    size_t run_count, run_capacity;
    ppl_labels *run_keys; /* the same, to be looked up */
    uint64_t steps;
    bool goes_on; /* the present rows go on with a run that others have come after */
    uint64_t shown_run, shown_steps; /* the run that figures of a single run show */

    ppl_labels *studies; /* that its logs' rows name: a resume can change the body's settings */
    struct trend trends[TRENDS];
    ppl_tally results[RESULTS], saved_results[RESULTS];
    const struct series *world; /* the first series that was in the same */

    /* From a checkpoint, or NULL. Unless that is of the shown run, it gives only the settings. */
    const struct input *saved;
    ppl_agent *agent;
    ppl_body *body;
    bool lacks_body;             /* the checkpoint holds a simulation, which no longer opens */
    const ppl_model *lent_model; /* of the shown run, if it can list its states */

    struct exploration *exploration; /* one of these two, or both */
    struct seeking *seeking;
    struct sensing *sensing; /* NULL unless its logs have sensors */
    bool is_measured;        /* a sensor is real-valued, so its states say little */
};

struct ppl_report {
    ppl_setting *settings;
    struct report_config config;
    struct input *inputs;
    size_t input_count, input_capacity;
    struct fitted_choices {
        const char *name, *files;
        const ppl_choice_fit *fit;
    } * fits;
    size_t fit_count, fit_capacity;
    struct series *series; /* NULL until the inputs are read */
    size_t series_count;
    ppl_labels *traces; /* the names of traced columns that no figure knows */
};

/* inputs.c: loads a checkpoint and its agent. The caller frees both, even after a failure. */
ppl_status ppl_input_load(const char *path, const ppl_registry *registry,
                          ppl_checkpoint **checkpoint, ppl_agent **agent, ppl_error *error);

/* Finds out what the file at input's path holds. The caller frees its origin. */
ppl_status ppl_input_identify(struct input *input, const ppl_registry *registry, ppl_error *error);

/* grouping.c: gives each input its series, and each series its name. */
ppl_status ppl_report_group(ppl_report *report, ppl_error *error);

/* series.c */
ppl_status ppl_report_read(ppl_report *report, ppl_error *error);
void ppl_report_forget(ppl_report *report);

/* results.c: the body may be NULL. Once all is read, the checkpoints' results join the logs'. */
ppl_status ppl_results_take_checkpoint(struct series *series, const ppl_setting *notes,
                                       const ppl_agent *agent, ppl_body *body, ppl_error *error);
ppl_status ppl_results_settle(struct series *series, ppl_error *error);

/* worlds.c, and then accuracy.c, look across all the series. */
void ppl_report_match_worlds(ppl_report *report);
ppl_status ppl_report_examine(ppl_report *report, ppl_error *error);

/* logs.c */
ppl_status ppl_series_add_run(struct series *series, uint64_t run, ppl_error *error);
ppl_status ppl_series_read_log(struct series *series, const ppl_report *report, const char *path,
                               ppl_error *error);

/* exploration.c and seeking.c take a run's rows in order, and are then told of its end. */
ppl_status ppl_exploration_row(struct series *series, struct rows *rows, bool starts_run);
ppl_status ppl_exploration_end_run(struct series *series, const struct report_config *config,
                                   ppl_error *error);
ppl_status ppl_seeking_row(struct series *series, const struct report_config *config,
                           struct rows *rows, bool starts_run);
ppl_status ppl_seeking_end_run(struct series *series, const struct report_config *config,
                               bool is_shown, ppl_error *error);

/* sensing.c: finds the sensors, if any, in a log that is about to be read, and then takes its rows.
 */
ppl_status ppl_sensing_start(struct series *series, const struct report_config *config,
                             const ppl_csv *csv, ppl_error *error);
ppl_status ppl_sensing_row(struct series *series, const struct rows *rows);

/* relearn.c: follows a run's model as it changes, and keeps that of the run shown. */
ppl_status ppl_relearn_run(struct series *series, const struct report_config *config,
                           struct walk walk, ppl_error *error);

/* Makes a model that has learned a walk. The caller frees it, even after a failure. */
ppl_status ppl_relearn(const struct series *series, const struct report_config *config,
                       const ppl_body_info *sizes, bool hides_states, struct walk walk,
                       ppl_model **model, ppl_error *error);

/* A transition's state, as a model takes it. */
ppl_observation ppl_logged_observation(const struct exploration *found, bool is_bounded,
                                       uint32_t state);

/* names.c: an explorer's model, and what its states and actions are called. Texts are borrowed. */
const ppl_model *ppl_series_model(const struct series *series);
const ppl_model *ppl_series_hidden_part(const struct series *series); /* or NULL */
const char *ppl_series_observation(const struct series *series, uint32_t state,
                                   char room[NAME_SIZE]);
const char *ppl_series_state(const struct series *series, uint32_t state, char room[NAME_SIZE]);
const char *ppl_series_action(const struct series *series, uint32_t action, char room[NAME_SIZE]);

/* A model's hidden states, if they lead it or have told some places apart; else NULL. */
const ppl_model *ppl_telling_part(const ppl_model *whole);

/* Adds a run's result, if it is known. */
static inline void ppl_result_add(ppl_tally results[RESULTS], enum result result, double value)
{
    if (fabs(value) < LARGEST_DRAWN)
        ppl_tally_add(&results[result], value);
}

/* Adds a point, if there is room. */
static inline void ppl_track_add(struct track *track, double x, double y)
{
    if ((track->is_cut = track->count == MOST_TRACK_POINTS))
        return;
    track->points[track->count][0] = x;
    track->points[track->count++][1] = y;
}

#endif
