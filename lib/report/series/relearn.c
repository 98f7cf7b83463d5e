/* Learning a run's transitions again, for the figures that need the model as it was on the way. */
#include "base/check.h"
#include "report/series/series.h"

#include <stdlib.h>

/* Predictions in the first run, in each later one, and comparisons before their spacing grows. */
enum { FIRST_PREDICTIONS = 2000, LATER_PREDICTIONS = 200, EVEN_COMPARISONS = 30 };

/* With more observations than this, hidden states take long to learn and are seldom found. */
enum { MOST_LOOKS = 64 };

struct lesson {
    struct exploration *found;
    struct trend *trends;
    const struct report_config *config;
    ppl_model *model, *earlier;
    ppl_accuracy *accuracy;
    uint64_t next_comparison;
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

static ppl_status make_model(const struct series *series, const struct report_config *config,
                             ppl_model **model, ppl_error *error)
{
    const struct exploration *const found = series->exploration;
    /* Numbers far sparser than the states met are codes, and not a count of states. */
    const bool is_bounded = !found->has_words && found->states > 1 &&
                            found->states / 1024 <= ppl_labels_count(found->labels);
    ppl_body_info sizes = {.states = is_bounded ? found->states : 0, .actions = found->actions};
    if (series->agent)
        sizes = *ppl_agent_body_info(series->agent);
    if (found->actions > sizes.actions ||
        (sizes.states && (found->has_words || found->states > sizes.states)))
        return PPL_FAIL(
            error, PPL_E_FORMAT,
            "%s has states or actions that %s lacks, so they are not of one study; give "
            "them different names",
            series->first->path, series->saved->path);
    return ppl_model_new_with(config->registry, sizes.states, sizes.actions,
                              prior_for(series, config), model, error);
}

static ppl_observation observation_of(const struct lesson *lesson, uint32_t state)
{
    const char *const label = ppl_labels_text(lesson->found->labels, state);
    return ppl_model_states(lesson->model)
               ? (ppl_observation){.state = (uint32_t)strtoul(label, NULL, 10)}
               : (ppl_observation){.label = label};
}

/* Comparing costs as much as the model is large, so large models and late steps get fewer. */
static uint64_t gap_after(const struct lesson *lesson, uint64_t step)
{
    const uint64_t apart = lesson->config->apart;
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
    if (lesson->found->starts_late)
        return PPL_OK;
    if (step == lesson->next_comparison) {
        double bits = 0;
        PPL_TRY(ppl_model_missing_bits_from(lesson->earlier, lesson->model, &bits, error));
        PPL_TRY(ppl_trend_add(&lesson->trends[CHANGE_TREND], step, bits, error));
        lesson->next_comparison += gap_after(lesson, step);
    }
    if (step + lesson->config->apart != lesson->next_comparison)
        return PPL_OK;
    ppl_model_free(lesson->earlier);
    lesson->earlier = NULL;
    return ppl_model_copy(lesson->model, &lesson->earlier, error);
}

/* The model of the first half is scored on the second. */
static ppl_status score(struct lesson *lesson, size_t index, const ppl_step *step, ppl_error *error)
{
    const size_t half = lesson->found->transition_count / 2;
    const size_t wanted = lesson->found->relearned_runs ? LATER_PREDICTIONS : FIRST_PREDICTIONS;
    if (index == half && half > 0)
        PPL_TRY(ppl_accuracy_new(lesson->model, lesson->config->horizon, half / wanted + 1,
                                 &lesson->accuracy, error));
    return lesson->accuracy ? ppl_accuracy_step(lesson->accuracy, step, error) : PPL_OK;
}

static ppl_status relearn(struct lesson *lesson, ppl_error *error)
{
    struct exploration *const found = lesson->found;
    ppl_progress progress = {.episodes = 1};
    PPL_TRY(compare_models(lesson, 0, error));
    for (size_t i = 0; i < found->transition_count; i++) {
        const struct transition *const step = &found->transitions[i];
        const ppl_observation before = observation_of(lesson, step->state);
        const ppl_observation after = observation_of(lesson, step->next);
        progress.episodes += step->starts_episode;
        PPL_TRY(score(lesson, i, &(ppl_step){&progress, &before, &after, .action = step->action},
                      error));
        if (i == 0 || step->state != step[-1].next)
            PPL_TRY(ppl_model_begin(lesson->model, &before, error));
        PPL_TRY(ppl_model_learn(lesson->model, step->action, &after, NULL, error));
        PPL_TRY(compare_models(lesson, i + 1, error));
    }
    for (uint32_t length = 1; lesson->accuracy && length <= lesson->config->horizon; length++) {
        ppl_accuracy_score scored;
        PPL_TRY(ppl_accuracy_at(lesson->accuracy, length, &scored, error));
        PPL_TRY(ppl_trend_add(&lesson->trends[ACCURACY_TREND], length, scored.accuracy, error));
    }
    found->relearned_runs++;
    found->relearned_steps += found->transition_count;
    return PPL_OK;
}

static bool may_hide_states(const struct series *series)
{
    const ppl_model *const saved = series->agent ? ppl_agent_model(series->agent) : NULL;
    return saved ? !series->lent_model && ppl_model_hidden_part(saved)
                 : !series->exploration->knows_truth &&
                       ppl_labels_count(series->exploration->labels) <= MOST_LOOKS;
}

static ppl_status learn_hidden_states(const struct lesson *lesson, ppl_error *error)
{
    struct exploration *const found = lesson->found;
    const ppl_body_info sizes = {sizeof sizes, ppl_model_states(lesson->model),
                                 .actions = ppl_model_actions(lesson->model)};
    const ppl_model_setup setup = {sizeof setup, &sizes, .spec = "mixture"};
    PPL_TRY(ppl_model_open(&setup, &found->mixture, error));
    for (size_t i = 0; i < found->transition_count && i < MAPPED_STEPS; i++) {
        const struct transition *const step = &found->transitions[i];
        const ppl_observation before = observation_of(lesson, step->state);
        const ppl_observation after = observation_of(lesson, step->next);
        if (i == 0 || step->starts_episode || step->state != step[-1].next)
            PPL_TRY(ppl_model_begin(found->mixture, &before, error));
        PPL_TRY(ppl_model_learn(found->mixture, step->action, &after, NULL, error));
    }
    return PPL_OK;
}

ppl_status ppl_exploration_end_run(struct series *series, const struct report_config *config,
                                   bool is_shown, ppl_error *error)
{
    struct exploration *const found = series->exploration;
    struct lesson lesson = {found, series->trends, config, .next_comparison = config->apart};
    ppl_status status = found->relearns ? make_model(series, config, &lesson.model, error) : PPL_OK;
    if (found->relearns && status == PPL_OK)
        status = relearn(&lesson, error);
    if (status == PPL_OK && lesson.model && is_shown && !found->model && may_hide_states(series))
        status = learn_hidden_states(&lesson, error);
    if (is_shown && !found->model)
        found->model = lesson.model;
    else
        ppl_model_free(lesson.model);
    ppl_model_free(lesson.earlier);
    ppl_accuracy_free(lesson.accuracy);
    found->transition_count = 0;
    return status;
}
