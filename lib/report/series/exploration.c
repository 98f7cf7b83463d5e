/* What is kept of each row of an explorer's log. */
#include "base/generator.h"
#include "base/grow.h"
#include "report/series/series.h"

#include <inttypes.h>
#include <math.h>

/* Every step so far has the same chance of being in the sample, which is the same every time. */
static void sample_gain(struct exploration *found, struct gain gain)
{
    if (!isfinite(gain.predicted_bits) || !isfinite(gain.actual_bits))
        return;
    found->predicted_bits += gain.predicted_bits;
    found->actual_bits += gain.actual_bits;
    const uint64_t seen = found->gain_count++;
    const uint64_t slot = seen < SAMPLED_GAINS ? seen : ppl_scramble(seen) % (seen + 1);
    if (slot < SAMPLED_GAINS)
        found->gains[slot] = gain;
}

static ppl_status add_text(ppl_labels *labels, const struct rows *rows, enum column column,
                           uint32_t *number)
{
    const char *const text = ppl_rows_text(rows, column);
    if (strlen(text) > PPL_MAX_LABEL)
        return PPL_FAIL(rows->error, PPL_E_LIMIT, "%s: line %" PRIu64 ": a label is over %d bytes",
                        ppl_csv_path(rows->csv), ppl_csv_line(rows->csv), PPL_MAX_LABEL);
    return ppl_labels_add(labels, text, number, rows->error);
}

static ppl_status add_name(struct exploration *found, const struct rows *rows, enum column column,
                           uint32_t *number)
{
    const char *const text = ppl_rows_text(rows, column);
    *number = PPL_NONE;
    return text && *text ? add_text(found->names, rows, column, number) : PPL_OK;
}

static ppl_status meet_state(struct series *series, const struct rows *rows, enum column column,
                             enum column name, uint32_t *state)
{
    struct exploration *const found = series->exploration;
    const uint32_t known = ppl_labels_count(found->labels);
    PPL_TRY(PPL_GROW(found->name_of, found->name_capacity, (size_t)known + 1, rows->error));
    PPL_TRY(add_text(found->labels, rows, column, state));
    if (*state < known)
        return PPL_OK;
    const char *const label = ppl_rows_text(rows, column);
    uint64_t number = 0;
    found->has_words |= (label[0] == '0' && label[1]) ||
                        ppl_parse_whole("", label, 0, PPL_MAX_STATES - 1, &number, NULL) != PPL_OK;
    if (!found->has_words && number >= found->states)
        found->states = (uint32_t)number + 1;
    return add_name(found, rows, name, &found->name_of[*state]);
}

static ppl_status keep_transition(struct series *series, const struct rows *rows)
{
    struct exploration *const found = series->exploration;
    struct transition step = {.action = rows->action,
                              .starts_episode = rows->episode != found->episode};
    found->episode = rows->episode;
    PPL_TRY(meet_state(series, rows, STATE, STATE_NAME, &step.state));
    PPL_TRY(meet_state(series, rows, NEXT, NEXT_NAME, &step.next));
    PPL_TRY(PPL_GROW(found->transitions, found->transition_capacity, found->transition_count + 1,
                     rows->error));
    found->transitions[found->transition_count++] = step;
    found->present_walk.count++;
    return PPL_OK;
}

/* The replays of several files share a log, and each numbers its actions in its own order. */
static ppl_status meet_action(struct series *series, const struct rows *rows, uint32_t *name)
{
    struct exploration *const found = series->exploration;
    if (rows->action >= found->actions)
        found->actions = rows->action + 1;
    PPL_TRY(add_name(found, rows, ACTION_NAME, name));
    if (!found->action_name[rows->action] || rows->run == series->shown_run)
        found->action_name[rows->action] = *name + 1;
    return PPL_OK;
}

static void follow_path(struct exploration *found, struct rows *rows)
{
    const double x = ppl_rows_number(rows, NEXT_X);
    const double y = ppl_rows_number(rows, NEXT_Y);
    if (!(fabs(x) + fabs(y) < LARGEST_DRAWN))
        return;
    found->leaves_cells |= x != floor(x) || y != floor(y);
    if (!isnan(found->first_stage_steps) && !found->has_route && !found->leaves_cells) {
        const bool has_start = found->path.count > 0;
        found->has_route = true;
        found->path.count = 0;
        if (has_start)
            ppl_track_add(&found->path, found->place.x, found->place.y);
    }
    found->place = (ppl_place){.x = x, .y = y};
    ppl_track_add(&found->path, x, y);
}

static ppl_status follow_reward(struct series *series, struct rows *rows, bool starts_run)
{
    struct exploration *const found = series->exploration;
    const double reward = ppl_rows_number(rows, REWARD);
    /* What an episode earned before the log began is unknown. */
    if (starts_run || rows->episode != found->earning_episode)
        found->earned = starts_run && rows->step > 1 ? NAN : 0;
    found->earning_episode = rows->episode;
    found->earned += reward;
    const double earned = ppl_rows_number(rows, ENDED) > 0 ? found->earned : NAN;
    ppl_late_mean_add(&found->reward, reward);
    ppl_late_mean_add(&found->returns, isnan(earned) ? 0 : earned);
    ppl_late_mean_add(&found->endings, !isnan(earned));
    PPL_TRY(ppl_trend_add(&series->trends[REWARD_TREND], rows->step, reward, rows->error));
    return ppl_trend_add(&series->trends[RETURN_TREND], rows->step, earned, rows->error);
}

static ppl_status follow_learning(struct series *series, struct rows *rows)
{
    struct exploration *const found = series->exploration;
    uint32_t name = PPL_NONE;
    PPL_TRY(meet_action(series, rows, &name));
    const struct gain gain = {ppl_rows_number(rows, PREDICTED_BITS),
                              ppl_rows_number(rows, ACTUAL_BITS),
                              ppl_rows_number(rows, PROBABILITY), rows->action, name};
    sample_gain(found, gain);
    const double loss_bits = -log2(gain.probability);
    ppl_late_mean_add(&found->loss, loss_bits);
    PPL_TRY(ppl_trend_add(&series->trends[LOSS_TREND], rows->step, loss_bits, rows->error));

    const double missing_bits = ppl_rows_number(rows, MISSING_BITS);
    if (isnan(missing_bits))
        return PPL_OK;
    found->knows_truth = true;
    found->missing_bits = missing_bits;
    found->scored_step = (double)rows->step;
    return ppl_trend_add(&series->trends[MISSING_TREND], rows->step, missing_bits, rows->error);
}

static void start_run(struct series *series, const struct rows *rows)
{
    struct exploration *const found = series->exploration;
    found->starts_late = rows->step > 1;
    found->missing_bits = found->scored_step = found->first_stage_steps = NAN;
    found->present_walk = (struct walk){rows->run, found->transition_count, 0};
    found->relearns =
        (rows->run == series->shown_run && !found->model) ||
        (found->walk_count < RELEARNED_RUNS && found->transition_count < RELEARNED_STEPS);
    found->relearns &= !series->goes_on && !series->is_measured;
}

ppl_status ppl_exploration_row(struct series *series, struct rows *rows, bool starts_run)
{
    struct exploration *const found = series->exploration;
    if (starts_run)
        start_run(series, rows);
    if (isnan(found->first_stage_steps) && ppl_rows_number(rows, STAGE) == 2)
        found->first_stage_steps = (double)rows->step - 1;
    PPL_TRY(follow_learning(series, rows));
    PPL_TRY(follow_reward(series, rows, starts_run));
    if (rows->run == series->shown_run)
        follow_path(found, rows);
    if (found->present_walk.count == RELEARNED_STEPS)
        found->is_cut = true;
    else if (found->relearns)
        return keep_transition(series, rows);
    return PPL_OK;
}

ppl_status ppl_exploration_end_run(struct series *series, const struct report_config *config,
                                   ppl_error *error)
{
    struct exploration *const found = series->exploration;
    ppl_result_add(series->results, LOSS_RESULT, ppl_late_mean_take(&found->loss));
    const double endings = ppl_late_mean_take(&found->endings);
    ppl_result_add(series->results, RETURN_RESULT, ppl_late_mean_take(&found->returns) / endings);
    ppl_result_add(series->results, REWARD_RESULT, ppl_late_mean_take(&found->reward));
    ppl_result_add(series->results, MISSING_RESULT, found->missing_bits);
    ppl_result_add(series->results, SCORED_RESULT, found->scored_step);
    ppl_result_add(series->results, STAGE_RESULT, found->first_stage_steps);
    if (!found->relearns)
        return PPL_OK;
    found->walks[found->walk_count++] = found->present_walk;
    return ppl_relearn_run(series, config, found->present_walk, error);
}
