/* What is kept of each row of a light seeker's log. */
#include "base/grow.h"
#include "io/notes.h"
#include "io/provenance.h"
#include "report/series/series.h"

#include <math.h>
#include <stdio.h>

enum { FARTHEST_CELL = 1 << 24, MOST_CELLS = 1 << 21 };

static ppl_place pose_at(struct rows *rows, enum column x)
{
    return (ppl_place){ppl_rows_number(rows, x), ppl_rows_number(rows, x + 1),
                       ppl_rows_number(rows, x + 2)};
}

static bool same_pose(ppl_place one, ppl_place other)
{
    return one.x == other.x && one.y == other.y && one.heading_degrees == other.heading_degrees;
}

/* Gives NULL for a place that is unknown, or past the limits. */
static ppl_status find_cell(struct seeking *seeking, ppl_place pose, struct visited_cell **cell,
                            ppl_error *error)
{
    const uint32_t known = ppl_labels_count(seeking->cell_keys);
    *cell = NULL;
    if (!(fabs(pose.x) < FARTHEST_CELL && fabs(pose.y) < FARTHEST_CELL) || known == MOST_CELLS)
        return PPL_OK;
    char key[32];
    snprintf(key, sizeof key, "%ld,%ld", lround(floor(pose.x)), lround(floor(pose.y)));
    uint32_t number = 0;
    PPL_TRY(PPL_GROW(seeking->cells, seeking->cell_capacity, (size_t)known + 1, error));
    PPL_TRY(ppl_labels_add(seeking->cell_keys, key, &number, error));
    *cell = &seeking->cells[number];
    if (number == known)
        **cell = (struct visited_cell){.x = floor(pose.x), .y = floor(pose.y)};
    return PPL_OK;
}

static ppl_status visit(struct seeking *seeking, struct rows *rows, ppl_place pose)
{
    struct visited_cell *cell = NULL;
    PPL_TRY(find_cell(seeking, pose, &cell, rows->error));
    const double forward = ppl_rows_number(rows, P_FORWARD);
    if (cell)
        cell->visits++;
    if (cell && pose.heading_degrees >= 0 && pose.heading_degrees < 360)
        cell->forward[(int)(pose.heading_degrees / 90)] =
            isnan(forward) ? rows->action == PPL_FORWARD : forward;
    return PPL_OK;
}

/* A trial that ends in another cell than the one before shows that the lamps were flipped. */
static ppl_status reach_lamp(struct seeking *seeking, const struct rows *rows, ppl_place pose)
{
    struct visited_cell *cell = NULL;
    PPL_TRY(find_cell(seeking, pose, &cell, rows->error));
    if (!cell)
        return PPL_OK;
    cell->visits++;
    cell->ends_trials = true;
    const bool moved = pose.x != seeking->lamp.x || pose.y != seeking->lamp.y;
    if (moved && !isnan(seeking->lamp.x) && seeking->flip_count < MOST_FLIPS) {
        seeking->flip_trials[seeking->flip_count] = (double)seeking->trial;
        seeking->flip_steps[seeking->flip_count++] =
            (double)(rows->step - seeking->trial_steps + 1);
    }
    seeking->lamp = pose;
    if (isnan(seeking->belief_pose.x))
        seeking->belief_pose = pose;
    return PPL_OK;
}

static void follow_situation(struct track *track, struct rows *rows)
{
    const double believed = ppl_rows_number(rows, SITUATION);
    const double level = isfinite(believed) ? believed + 1 : 0;
    if (track->count == 0 || track->points[track->count - 1][1] != level)
        ppl_track_add(track, (double)rows->step, level);
}

static ppl_status follow_shown_run(struct series *series, struct rows *rows, ppl_place pose,
                                   bool ended)
{
    struct seeking *const seeking = series->seeking;
    PPL_TRY(visit(seeking, rows, pose));
    const ppl_place reached = pose_at(rows, NEXT_X);
    if (ended)
        PPL_TRY(reach_lamp(seeking, rows, reached));
    if (same_pose(reached, seeking->belief_pose)) {
        seeking->categories = rows->layout.categories;
        for (uint32_t i = 0; i < seeking->categories; i++)
            seeking->now.alpha[i] = ppl_rows_number(rows, FIRST_ALPHA + i);
    }
    if (!seeking->situations.is_cut)
        follow_situation(&seeking->situations, rows);
    if (!same_pose(pose, seeking->pose) || rows->action >= MOVES)
        return PPL_OK;
    seeking->taken[rows->action]++;
    struct trend *const parts = &series->trends[FIRST_VALUE_TREND + rows->action * Q_PARTS];
    for (uint32_t part = 0; part < Q_PARTS; part++)
        PPL_TRY(
            ppl_trend_add(&parts[part], rows->step, ppl_rows_number(rows, Q + part), rows->error));
    return PPL_OK;
}

static void keep_snapshot(struct seeking *seeking, const struct snapshot *snapshot)
{
    const size_t count = seeking->snapshot_count;
    if (snapshot->alpha[0] > 0 && count < MOST_CHOSEN_TRIALS &&
        (count == 0 || seeking->snapshots[count - 1].trial < snapshot->trial))
        seeking->snapshots[seeking->snapshot_count++] = *snapshot;
}

static void take_snapshots(struct seeking *seeking, const struct report_config *config)
{
    seeking->now.trial = seeking->trial;
    for (size_t i = 0; i < config->chosen_trial_count; i++)
        if (config->chosen_trials[i] == seeking->trial)
            keep_snapshot(seeking, &seeking->now);
    if (config->trials)
        return;
    const bool is_first_flip =
        seeking->flip_count > 0 && seeking->flip_trials[0] == (double)seeking->trial;
    if (is_first_flip)
        keep_snapshot(seeking, &seeking->before);
    if (is_first_flip || seeking->snapshot_count == 0)
        keep_snapshot(seeking, &seeking->now);
    seeking->before.trial = seeking->trial;
    memcpy(seeking->before.alpha, seeking->now.alpha, seeking->categories * sizeof(double));
}

static ppl_status end_trial(struct series *series, const struct report_config *config,
                            bool is_shown, bool is_given_up, ppl_error *error)
{
    struct seeking *const seeking = series->seeking;
    if (is_shown)
        take_snapshots(seeking, config);
    const double steps = (double)seeking->trial_steps;
    seeking->trial_steps = 0;
    seeking->trials++;
    seeking->given_up += is_given_up;
    seeking->wasted += steps - seeking->fewest;
    PPL_TRY(ppl_trend_add(&series->trends[STEPS_TREND], seeking->trial, steps, error));
    return ppl_trend_add(&series->trends[FEWEST_TREND], seeking->trial, seeking->fewest, error);
}

/* An attempt that did not reach the light was given up, unless a robot broke it off to try again.
 */
static ppl_status end_attempt(struct series *series, const struct report_config *config,
                              bool is_shown, ppl_error *error)
{
    struct seeking *const seeking = series->seeking;
    const uint64_t limit = seeking->most_steps ? seeking->most_steps : PPL_SHORTEST_TRIAL_LIMIT;
    if (ppl_is_robots(series->first->study) && seeking->attempt_steps < limit) {
        seeking->retries++;
        return PPL_OK;
    }
    seeking->step_limit = seeking->attempt_steps;
    return end_trial(series, config, is_shown, true, error);
}

static void start_run(struct seeking *seeking, const struct report_config *config, ppl_place start,
                      bool is_shown)
{
    seeking->pose = config->state ? config->pose : start;
    seeking->trial_steps = seeking->visits = seeking->retries = 0;
    seeking->trials = seeking->given_up = seeking->wasted = 0;
    if (is_shown) {
        seeking->shown_pose = seeking->pose;
        seeking->belief_pose = config->pose;
        seeking->lamp = (ppl_place){NAN, NAN, NAN};
    }
}

ppl_status ppl_seeking_row(struct series *series, const struct report_config *config,
                           struct rows *rows, bool starts_run)
{
    struct seeking *const seeking = series->seeking;
    const bool is_shown = rows->run == series->shown_run;
    const ppl_place pose = pose_at(rows, X);
    if (starts_run)
        start_run(seeking, config, pose, is_shown && !series->goes_on);
    if (seeking->trial_steps > 0 && rows->episode != seeking->attempt)
        PPL_TRY(end_attempt(series, config, is_shown, rows->error));
    const bool goes_on = seeking->trial_steps > 0 && rows->episode == seeking->attempt;
    seeking->attempt_steps = goes_on ? seeking->attempt_steps + 1 : 1;
    seeking->attempt = rows->episode;
    seeking->trial = rows->episode > seeking->retries ? rows->episode - seeking->retries : 0;
    if (seeking->trial_steps++ == 0)
        seeking->fewest = ppl_rows_number(rows, OPTIMAL);

    /* The visits of a run that goes on after others are no longer known. */
    const bool is_followed = !series->goes_on && same_pose(pose, seeking->pose);
    seeking->visits += is_followed;
    for (uint32_t move = 0; is_followed && move < MOVES; move++)
        PPL_TRY(ppl_trend_add(&series->trends[FIRST_CHOICE_TREND + move], seeking->visits,
                              ppl_rows_number(rows, P_FORWARD + move), rows->error));
    const double ended = ppl_rows_number(rows, ENDED);
    if (is_shown)
        PPL_TRY(follow_shown_run(series, rows, pose, ended == 1));
    return ended > 0 ? end_trial(series, config, is_shown, ended == PPL_LOG_TRUNCATED, rows->error)
                     : PPL_OK;
}

ppl_status ppl_seeking_end_run(struct series *series, const struct report_config *config,
                               bool is_shown, ppl_error *error)
{
    struct seeking *const seeking = series->seeking;
    /* A last trial without an end was interrupted, unless it is as long as one that is given up. */
    if (seeking->trial_steps > 0 && seeking->attempt_steps == seeking->step_limit)
        PPL_TRY(end_trial(series, config, is_shown, true, error));
    if (is_shown && !config->trials)
        keep_snapshot(seeking, &seeking->before);
    ppl_result_add(series->results, TRIALS_RESULT, seeking->trials);
    ppl_result_add(series->results, GIVEN_UP_RESULT, seeking->given_up);
    ppl_result_add(series->results, WASTED_RESULT, seeking->trials > 0 ? seeking->wasted : NAN);
    return PPL_OK;
}
