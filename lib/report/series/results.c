/* What a series came to, in a few numbers: from its checkpoints, and else from its logs. */
#include "base/check.h"
#include "io/notes.h"
#include "report/series/series.h"

#include <stdlib.h>

/* The last doubling of the steps, in a coarse trend. */
enum { LATE_BINS = 4 };

static ppl_status take_measures(struct series *series, const ppl_agent *agent, ppl_error *error)
{
    static const char *const keys[RESULTS] = {
        [GOAL_RESULT] = "goal_reached",      [RETURN_RESULT] = "return_per_episode",
        [REWARD_RESULT] = "reward_per_step", [HIDDEN_RESULT] = "hidden_states",
        [LOSS_RESULT] = "loss_bits",         [STATES_RESULT] = "states_seen",
        [STAGE_RESULT] = "first_stage_steps"};
    const char *const *const names = ppl_agent_measure_names(agent);
    size_t count = 0;
    while (names[count])
        count++;
    double *const values = calloc(count + 1, sizeof *values);
    if (!values)
        return PPL_OUT_OF_MEMORY(error);
    ppl_agent_measure(agent, values);
    for (size_t i = 0; i < count; i++)
        for (enum result result = 0; result < RESULTS; result++)
            if (keys[result] && strcmp(names[i], keys[result]) == 0)
                ppl_result_add(series->saved_results, result, values[i]);
    free(values);
    return PPL_OK;
}

/* Without a log, they make the curves too. */
static ppl_status take_trials(struct series *series, const ppl_setting *notes, ppl_error *error)
{
    struct seeking *const seeking = series->seeking;
    const char *const limit = ppl_settings_value(notes, PPL_MAX_STEPS_NOTE);
    if (limit && ppl_parse_whole("", limit, 1, UINT64_MAX, &seeking->most_steps, NULL) == PPL_OK)
        seeking->step_limit = seeking->most_steps;
    const char *note = ppl_settings_value(notes, PPL_TRIALS_NOTE);
    uint64_t trial = 0;
    double given_up = NAN;
    double steps = 0;
    double fewest = 0;
    double wasted = 0;
    ppl_note_take_number(&note, &given_up);
    while (ppl_note_take_number(&note, &steps) && ppl_note_take_number(&note, &fewest)) {
        trial++;
        wasted += steps - fewest;
        if (series->logs)
            continue;
        PPL_TRY(ppl_trend_add(&series->trends[STEPS_TREND], trial, steps, error));
        PPL_TRY(ppl_trend_add(&series->trends[FEWEST_TREND], trial, fewest, error));
    }
    ppl_trend_end_run(&series->trends[STEPS_TREND]);
    ppl_trend_end_run(&series->trends[FEWEST_TREND]);
    ppl_result_add(series->saved_results, TRIALS_RESULT, trial ? (double)trial : NAN);
    ppl_result_add(series->saved_results, GIVEN_UP_RESULT, trial ? given_up : NAN);
    ppl_result_add(series->saved_results, WASTED_RESULT, trial ? wasted : NAN);
    return PPL_OK;
}

static ppl_status take_scores(struct series *series, const char *curve, const ppl_model *model,
                              ppl_body *body, ppl_error *error)
{
    double step = 0;
    double bits = 0;
    if (ppl_note_take_number(&curve, &step) && ppl_note_take_number(&curve, &bits) && step == 0)
        ppl_result_add(series->saved_results, AT_START_RESULT, bits);
    const ppl_status status =
        model && body ? ppl_model_missing_bits(ppl_model_observed_part(model), body, &bits, NULL)
                      : PPL_E_UNSUPPORTED;
    ppl_result_add(series->saved_results, MISSING_RESULT, status == PPL_OK ? bits : NAN);
    return status == PPL_E_MEMORY ? PPL_OUT_OF_MEMORY(error) : PPL_OK;
}

ppl_status ppl_results_take_checkpoint(struct series *series, const ppl_setting *notes,
                                       const ppl_agent *agent, ppl_body *body, ppl_error *error)
{
    ppl_result_add(series->saved_results, LENGTH_RESULT, (double)ppl_agent_progress(agent)->steps);
    if (series->seeking)
        PPL_TRY(take_trials(series, notes, error));
    PPL_TRY(take_scores(series, ppl_settings_value(notes, PPL_CURVE_NOTE), ppl_agent_model(agent),
                        body, error));
    return take_measures(series, agent, error);
}

static double late_sum(const struct trend *trend)
{
    double sum = 0;
    for (size_t back = 1; back <= LATE_BINS && back <= trend->count; back++)
        sum += trend->points[trend->count - back].y.mean;
    return sum;
}

static double count_foreseen(const struct sensing *found)
{
    double count = 0;
    bool has_errors = false;
    for (uint32_t i = 0; found && i < found->columns.count; i++) {
        has_errors |= found->errors[i].count > 0;
        count += late_sum(found->errors + i) < 0.8 * late_sum(found->changes + i);
    }
    return has_errors ? count : NAN;
}

/* A log is scored only at some steps. Checkpoints add the first and the last. */
static ppl_status complete_missing(struct series *series, ppl_error *error)
{
    const ppl_tally *const saved = series->saved_results;
    struct trend *const trend = &series->trends[MISSING_TREND];
    if (!trend->count || saved[MISSING_RESULT].count != series->run_count)
        return PPL_OK;
    if (saved[AT_START_RESULT].count == series->run_count && !series->exploration->starts_late)
        PPL_TRY(ppl_trend_put(trend, 0, saved[AT_START_RESULT], error));
    return saved[LENGTH_RESULT].squares == 0
               ? ppl_trend_put(trend, (uint64_t)saved[LENGTH_RESULT].mean, saved[MISSING_RESULT],
                               error)
               : PPL_OK;
}

ppl_status ppl_results_settle(struct series *series, ppl_error *error)
{
    ppl_tally *const results = series->results;
    const ppl_tally *const saved = series->saved_results;
    /* Each piece of a run that was resumed has been taken for a run. */
    const bool is_in_pieces = results[LENGTH_RESULT].count > series->run_count;
    if (is_in_pieces) {
        memset(results, 0, sizeof series->results);
        results[LENGTH_RESULT] =
            (ppl_tally){series->run_count, (double)series->steps / (double)series->run_count, 0};
    }
    const bool are_all_saved = saved[LENGTH_RESULT].count == series->run_count &&
                               saved[LENGTH_RESULT].mean > results[LENGTH_RESULT].mean - 1e-6 &&
                               (is_in_pieces || !series->logs ||
                                saved[LENGTH_RESULT].mean < results[LENGTH_RESULT].mean + 1e-6);
    if (are_all_saved && series->exploration)
        PPL_TRY(complete_missing(series, error));
    if (saved[MISSING_RESULT].count && (are_all_saved || !results[MISSING_RESULT].count))
        results[SCORED_RESULT] = saved[LENGTH_RESULT];
    for (size_t i = 0; i < RESULTS; i++)
        if (saved[i].count && (are_all_saved || !results[i].count))
            results[i] = saved[i];

    const ppl_model *const hidden = series->exploration ? ppl_series_hidden_part(series) : NULL;
    /* Those that were learned again from a log are not the agent's, which may have had none. */
    if (!hidden)
        results[HIDDEN_RESULT] = (ppl_tally){0};
    else if (!results[HIDDEN_RESULT].count && series->lent_model)
        ppl_result_add(results, HIDDEN_RESULT, ppl_model_states_seen(hidden));
    if (series->is_measured)
        results[STATES_RESULT] = (ppl_tally){0};
    ppl_result_add(results, FORESEEN_RESULT, count_foreseen(series->sensing));
    return PPL_OK;
}
