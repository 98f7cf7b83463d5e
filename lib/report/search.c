/* What is kept of each row of a light seeker's log. */
#include "base/grow.h"
#include "report/report_inside.h"

#include <math.h>

enum { FARTHEST_CELL = 1 << 24, MOST_CELLS = 1 << 21 };

static struct pose pose_at(struct rows *rows, enum column x)
{
    return (struct pose){ppl_rows_number(rows, x), ppl_rows_number(rows, x + 1),
                         ppl_rows_number(rows, x + 2)};
}

static bool same_pose(struct pose one, struct pose other)
{
    return one.x == other.x && one.y == other.y && one.heading_degrees == other.heading_degrees;
}

/* Gives NULL for a place that is unknown, or past the limits. */
static ppl_status find_cell(struct search *search, struct pose pose, struct visited_cell **cell,
                            ppl_error *error)
{
    const uint32_t known = ppl_labels_count(search->cell_keys);
    *cell = NULL;
    if (!(fabs(pose.x) < FARTHEST_CELL && fabs(pose.y) < FARTHEST_CELL) || known == MOST_CELLS)
        return PPL_OK;
    /* Seven bits a byte, so that the key is a string. */
    uint64_t bits = (uint64_t)(pose.x + FARTHEST_CELL) << 28 | (uint64_t)(pose.y + FARTHEST_CELL);
    char key[9] = "";
    for (size_t i = 0; i + 1 < sizeof key; i++, bits >>= 7)
        key[i] = (char)(bits | 0x80);
    uint32_t number = 0;
    PPL_TRY(PPL_GROW(search->cells, search->cell_capacity, (size_t)known + 1, error));
    PPL_TRY(ppl_labels_add(search->cell_keys, key, &number, error));
    *cell = &search->cells[number];
    if (number == known)
        **cell = (struct visited_cell){.x = floor(pose.x), .y = floor(pose.y)};
    return PPL_OK;
}

static ppl_status visit(struct search *search, struct rows *rows, struct pose pose)
{
    struct visited_cell *cell = NULL;
    PPL_TRY(find_cell(search, pose, &cell, rows->error));
    const double forward = ppl_rows_number(rows, P_FORWARD);
    if (cell)
        cell->visits++;
    if (cell && pose.heading_degrees >= 0 && pose.heading_degrees < 360)
        cell->forward[(int)(pose.heading_degrees / 90)] =
            isnan(forward) ? rows->action == PPL_FORWARD : forward;
    return PPL_OK;
}

/* A trial that ends in another cell than the one before shows that the lamps were flipped. */
static ppl_status reach_lamp(struct search *search, const struct rows *rows, struct pose pose)
{
    struct visited_cell *cell = NULL;
    PPL_TRY(find_cell(search, pose, &cell, rows->error));
    if (!cell)
        return PPL_OK;
    cell->visits++;
    cell->ends_trials = true;
    const bool moved = pose.x != search->lamp.x || pose.y != search->lamp.y;
    if (moved && !isnan(search->lamp.x) && search->flip_count < MOST_FLIPS) {
        search->flip_trials[search->flip_count] = (double)search->trial;
        search->flip_steps[search->flip_count++] = (double)(rows->step - search->trial_steps + 1);
    }
    search->lamp = pose;
    if (isnan(search->belief_pose.x))
        search->belief_pose = pose;
    return PPL_OK;
}

static void follow_situation(struct track *track, struct rows *rows)
{
    const double believed = ppl_rows_number(rows, SITUATION);
    const double level = isfinite(believed) ? believed + 1 : 0;
    if (track->count == 0 || track->points[track->count - 1][1] != level)
        ppl_track_add(track, (double)rows->step, level);
}

static ppl_status follow_shown_run(struct search *search, struct rows *rows, struct pose pose,
                                   bool ended)
{
    PPL_TRY(visit(search, rows, pose));
    const struct pose reached = pose_at(rows, NEXT_X);
    if (ended)
        PPL_TRY(reach_lamp(search, rows, reached));
    if (same_pose(reached, search->belief_pose)) {
        search->categories = rows->layout.categories;
        for (uint32_t i = 0; i < search->categories; i++)
            search->now.alpha[i] = ppl_rows_number(rows, FIRST_ALPHA + i);
    }
    if (!search->situations.is_cut)
        follow_situation(&search->situations, rows);
    if (!same_pose(pose, search->pose) || rows->action >= MOVES)
        return PPL_OK;
    search->taken[rows->action]++;
    for (uint32_t part = 0; part < Q_PARTS; part++)
        PPL_TRY(ppl_trend_add(&search->parts[rows->action][part], rows->step,
                              ppl_rows_number(rows, Q + part), rows->error));
    return PPL_OK;
}

static void keep_snapshot(struct search *search, const struct snapshot *snapshot)
{
    const size_t count = search->snapshot_count;
    if (snapshot->alpha[0] > 0 && count < MOST_CHOSEN_TRIALS &&
        (count == 0 || search->snapshots[count - 1].trial < snapshot->trial))
        search->snapshots[search->snapshot_count++] = *snapshot;
}

static void take_snapshots(struct search *search, const struct report_config *config)
{
    search->now.trial = search->trial;
    for (size_t i = 0; i < config->chosen_trial_count; i++)
        if (config->chosen_trials[i] == search->trial)
            keep_snapshot(search, &search->now);
    if (config->trials)
        return;
    const bool is_first_flip =
        search->flip_count > 0 && search->flip_trials[0] == (double)search->trial;
    if (is_first_flip)
        keep_snapshot(search, &search->before);
    if (is_first_flip || search->snapshot_count == 0)
        keep_snapshot(search, &search->now);
    search->before.trial = search->trial;
    memcpy(search->before.alpha, search->now.alpha, search->categories * sizeof(double));
}

static ppl_status end_trial(struct search *search, const struct report_config *config,
                            bool is_shown, ppl_error *error)
{
    if (is_shown)
        take_snapshots(search, config);
    const double steps = (double)search->trial_steps;
    search->trial_steps = 0;
    PPL_TRY(ppl_trend_add(&search->steps, search->trial, steps, error));
    return ppl_trend_add(&search->optimal, search->trial, search->fewest, error);
}

static void start_run(struct search *search, const struct report_config *config, struct pose start,
                      bool is_shown)
{
    search->pose = config->state ? config->pose : start;
    search->trial_steps = search->visits = 0;
    if (is_shown) {
        search->shown_pose = search->pose;
        search->belief_pose = config->pose;
        search->lamp = (struct pose){NAN, NAN, NAN};
    }
}

ppl_status ppl_search_row(struct series *series, const struct report_config *config,
                          struct rows *rows, bool starts_run)
{
    struct search *const search = series->search;
    const bool is_shown = rows->run == series->shown_run;
    const struct pose pose = pose_at(rows, X);
    if (starts_run)
        start_run(search, config, pose, is_shown && !series->goes_on);
    if (search->trial_steps > 0 && rows->episode != search->trial) {
        search->step_limit = search->trial_steps;
        PPL_TRY(end_trial(search, config, is_shown, rows->error));
    }
    search->trial = rows->episode;
    if (search->trial_steps++ == 0)
        search->fewest = ppl_rows_number(rows, OPTIMAL);

    /* The visits of a run that goes on after others are no longer known. */
    const bool is_followed = !series->goes_on && same_pose(pose, search->pose);
    search->visits += is_followed;
    for (uint32_t move = 0; is_followed && move < MOVES; move++)
        PPL_TRY(ppl_trend_add(&search->chances[move], search->visits,
                              ppl_rows_number(rows, P_FORWARD + move), rows->error));
    const bool ended = ppl_rows_number(rows, ENDED) == 1;
    if (is_shown)
        PPL_TRY(follow_shown_run(search, rows, pose, ended));
    return ended ? end_trial(search, config, is_shown, rows->error) : PPL_OK;
}

ppl_status ppl_search_end_run(struct series *series, const struct report_config *config,
                              bool is_shown, ppl_error *error)
{
    struct search *const search = series->search;
    /* A last trial without an end was interrupted, unless it is as long as one given up before. */
    if (search->trial_steps > 0 && search->trial_steps == search->step_limit)
        PPL_TRY(end_trial(search, config, is_shown, error));
    if (is_shown && !config->trials)
        keep_snapshot(search, &search->before);
    ppl_trend_end_run(&search->steps);
    ppl_trend_end_run(&search->optimal);
    for (size_t move = 0; move < MOVES; move++) {
        ppl_trend_end_run(&search->chances[move]);
        for (size_t part = 0; part < Q_PARTS; part++)
            ppl_trend_end_run(&search->parts[move][part]);
    }
    return PPL_OK;
}
