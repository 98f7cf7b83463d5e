/* Learning a run's transitions again, for the figures that need the model as it was on the way. */
#include "base/check.h"
#include "report/series/series.h"

#include <stdlib.h>

/* Comparisons before their spacing grows. */
enum { EVEN_COMPARISONS = 30 };

/* With more observations than this, hidden states take long to learn and are seldom found. */
enum { MOST_LOOKS = 64 };

struct lesson {
    struct series *series;
    uint64_t apart, next_comparison;
    ppl_model *model, *earlier;
};

static const char *prior_for(const struct series *series, const struct report_config *config)
{
    const ppl_model *const saved = series->agent ? ppl_agent_model(series->agent) : NULL;
    if (!saved)
        return config->prior;
    /* A control would need every run's true world. */
    const ppl_prior_info *const prior = ppl_model_prior(saved);
    return !prior || prior->told_layout
               ? NULL
               : ppl_settings_value(ppl_agent_settings(series->agent), "prior");
}

static ppl_status find_sizes(const struct series *series, ppl_error *error)
{
    struct exploration *const found = series->exploration;
    /* Numbers far sparser than the states met are codes, and not a count of states. */
    const bool is_bounded = !found->has_words && found->states > 1 &&
                            found->states / 1024 <= ppl_labels_count(found->labels);
    const ppl_body_info sizes = {.states = is_bounded ? found->states : 0,
                                 .actions = found->actions};
    const ppl_body_info *const saved = series->agent ? ppl_agent_body_info(series->agent) : &sizes;
    const bool fits = !series->agent ||
                      (found->actions <= saved->actions &&
                       (!saved->states || (!found->has_words && found->states <= saved->states)));
    /* Where both name their study, that decides: each file of a replay has sizes of its own. */
    if (!fits && !(series->first->study[0] && series->saved->study[0]))
        return PPL_FAIL(
            error, PPL_E_FORMAT,
            "%s has states or actions that %s lacks, so they are not of one study; give "
            "them different names",
            series->first->path, series->saved->path);
    const ppl_body_info *const chosen = fits ? saved : &sizes;
    found->sizes = (ppl_body_info){sizeof sizes, chosen->states, .actions = chosen->actions};
    return PPL_OK;
}

ppl_observation ppl_logged_observation(const struct exploration *found, bool is_bounded,
                                       uint32_t state)
{
    const char *const label = ppl_labels_text(found->labels, state);
    return is_bounded ? (ppl_observation){.state = (uint32_t)strtoul(label, NULL, 10)}
                      : (ppl_observation){.label = label};
}

static ppl_status learn_step(const struct exploration *found, struct walk walk, size_t index,
                             ppl_model *model, ppl_error *error)
{
    const struct transition *const step = &found->transitions[walk.first + index];
    const bool is_bounded = ppl_model_states(model);
    if (index == 0 || step->starts_episode || step->state != step[-1].next) {
        const ppl_observation before = ppl_logged_observation(found, is_bounded, step->state);
        PPL_TRY(ppl_model_begin(model, &before, error));
    }
    const ppl_observation after = ppl_logged_observation(found, is_bounded, step->next);
    return ppl_model_learn(model, step->action, &after, NULL, error);
}

ppl_status ppl_relearn(const struct series *series, const struct report_config *config,
                       const ppl_body_info *sizes, bool hides_states, struct walk walk,
                       ppl_model **model, ppl_error *error)
{
    const ppl_model_setup setup = {sizeof setup, sizes, hides_states ? "mixture" : NULL,
                                   prior_for(series, config), .registry = config->registry};
    PPL_TRY(ppl_model_open(&setup, model, error));
    for (size_t i = 0; i < walk.count; i++)
        PPL_TRY(learn_step(series->exploration, walk, i, *model, error));
    return PPL_OK;
}

/* Comparing costs as much as the model is large, so large models and late steps get fewer. */
static uint64_t gap_after(const struct lesson *lesson, uint64_t step)
{
    const uint64_t apart = lesson->apart;
    const uint32_t bound = ppl_model_states(lesson->model);
    const uint64_t rows = (uint64_t)(bound ? bound : ppl_model_states_seen(lesson->model)) *
                          ppl_model_actions(lesson->model);
    const uint64_t by_size = rows / 16 / apart;
    const uint64_t by_time = step < EVEN_COMPARISONS * apart ? 0 : step / 10 / apart;
    return apart * (1 + (by_size > by_time ? by_size : by_time));
}

static ppl_status compare_models(struct lesson *lesson, uint64_t step, ppl_error *error)
{
    /* Without its first steps, a run's models would seem to change far more than they did. */
    if (lesson->series->exploration->starts_late)
        return PPL_OK;
    if (step == lesson->next_comparison) {
        /* To a model of labels that has met none, all outcomes are one, and nothing is missing. */
        double bits = NAN;
        if (ppl_model_states(lesson->earlier) || ppl_model_states_seen(lesson->earlier))
            PPL_TRY(ppl_model_missing_bits_from(lesson->earlier, lesson->model, &bits, error));
        PPL_TRY(ppl_trend_add(&lesson->series->trends[CHANGE_TREND], step, bits, error));
        lesson->next_comparison += gap_after(lesson, step);
    }
    if (step + lesson->apart != lesson->next_comparison)
        return PPL_OK;
    ppl_model_free(lesson->earlier);
    lesson->earlier = NULL;
    return ppl_model_copy(lesson->model, &lesson->earlier, error);
}

static ppl_status follow_change(struct lesson *lesson, const struct report_config *config,
                                struct walk walk, ppl_error *error)
{
    struct series *const series = lesson->series;
    const struct exploration *const found = series->exploration;
    PPL_TRY(find_sizes(series, error));
    PPL_TRY(
        ppl_relearn(series, config, &found->sizes, false, (struct walk){0}, &lesson->model, error));
    PPL_TRY(compare_models(lesson, 0, error));
    for (size_t i = 0; i < walk.count; i++) {
        PPL_TRY(learn_step(found, walk, i, lesson->model, error));
        PPL_TRY(compare_models(lesson, i + 1, error));
    }
    if (!found->is_cut && !found->starts_late)
        ppl_result_add(series->results, STATES_RESULT, ppl_model_states_seen(lesson->model));
    return PPL_OK;
}

static bool may_hide_states(const struct series *series)
{
    const ppl_model *const saved = series->agent ? ppl_agent_model(series->agent) : NULL;
    return saved ? !series->lent_model && ppl_model_hidden_part(saved)
                 : !series->exploration->knows_truth &&
                       ppl_labels_count(series->exploration->labels) <= MOST_LOOKS;
}

ppl_status ppl_relearn_run(struct series *series, const struct report_config *config,
                           struct walk walk, ppl_error *error)
{
    struct exploration *const found = series->exploration;
    struct lesson lesson = {series, config->apart, .next_comparison = config->apart};
    const ppl_status status = follow_change(&lesson, config, walk, error);
    ppl_model_free(lesson.earlier);
    if (status != PPL_OK || walk.run != series->shown_run || found->model) {
        ppl_model_free(lesson.model);
        return status;
    }
    found->model = lesson.model;
    found->shown_walk = walk;
    walk.count = walk.count < MAPPED_STEPS ? walk.count : MAPPED_STEPS;
    return may_hide_states(series)
               ? ppl_relearn(series, config, &found->sizes, true, walk, &found->mixture, error)
               : PPL_OK;
}
