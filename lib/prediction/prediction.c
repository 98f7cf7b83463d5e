/* The exact distribution after a sequence of actions. */
#include "base/check.h"
#include "body/checks.h"
#include "models/knowledge.h"
#include "prediction/spread.h"

#include <inttypes.h>
#include <stdlib.h>

static void add_points(const struct ppl_spread *spread, double *probabilities)
{
    for (uint32_t i = 0; i < spread->count; i++)
        probabilities[spread->points[i].state] += spread->points[i].probability;
}

/*
 * Adds to ended the points at which the episode is over, moves to last the share of each with which
 * action ends it, and keeps the rest.
 */
static void set_ends_aside(const ppl_knowledge *known, uint32_t action, struct ppl_spread *spread,
                           struct ppl_spread *last, double *ended)
{
    uint32_t kept = 0;
    last->count = 0;
    for (uint32_t i = 0; i < spread->count; i++) {
        const struct ppl_mass point = spread->points[i];
        const uint32_t slot =
            known->is_end || known->rewards ? ppl_model_slot(known->model, point.state) : PPL_NONE;
        if (ppl_knowledge_ends(known, slot)) {
            ended[point.state] += point.probability;
            continue;
        }
        const double ends = ppl_knowledge_cuts_short(known, slot, action);
        if (ends > 0)
            last->points[last->count++] = (struct ppl_mass){point.probability * ends, point.state};
        if (ends < 1)
            spread->points[kept++] = (struct ppl_mass){point.probability * (1 - ends), point.state};
    }
    spread->count = kept;
}

/* Carries a probability for each of the model's outcomes through the actions. */
static ppl_status carry(const ppl_knowledge *known, size_t length, const uint32_t *actions,
                        double *probabilities, ppl_error *error)
{
    for (size_t i = 0; i < length; i++)
        PPL_TRY(ppl_check_action(&known->model->info, actions[i], error));
    const uint32_t outcomes = ppl_prediction_outcomes(known->model);
    struct ppl_spread spread = {.points = calloc(outcomes, 2 * sizeof *spread.points)};
    if (!spread.points)
        return PPL_OUT_OF_MEMORY(error);
    struct ppl_spread last = {.points = spread.points + outcomes};
    struct ppl_spreader spreader;
    const ppl_status status = ppl_spreader_start(&spreader, known->model, 0, error);
    if (status == PPL_OK) {
        for (uint32_t state = 0; state < outcomes; state++) {
            if (probabilities[state] > 0)
                spread.points[spread.count++] = (struct ppl_mass){probabilities[state], state};
            probabilities[state] = 0;
        }
        for (size_t i = 0; i < length; i++) {
            set_ends_aside(known, actions[i], &spread, &last, probabilities);
            ppl_spread_through(&spreader, actions[i], &spread);
            if (last.count > 0)
                ppl_spread_through(&spreader, actions[i], &last);
            add_points(&last, probabilities);
        }
        add_points(&spread, probabilities);
    }
    ppl_spreader_release(&spreader);
    free(spread.points);
    return status;
}

ppl_status ppl_prediction_after(const ppl_model *model, uint32_t state, size_t length,
                                const uint32_t *actions, size_t outcomes, double *probabilities,
                                ppl_error *error)
{
    if (outcomes != ppl_prediction_outcomes(model))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the model has %" PRIu32 " outcomes, not %zu",
                        ppl_prediction_outcomes(model), outcomes);
    PPL_TRY(ppl_model_describe(model, state, 0, &(ppl_model_row){0}, error));
    for (size_t i = 0; i < outcomes; i++)
        probabilities[i] = i == state;
    return carry(&(ppl_knowledge){.model = model}, length, actions, probabilities, error);
}

uint32_t ppl_knowledge_outcomes(const ppl_knowledge *known)
{
    return ppl_model_is_hidden(known->model) ? ppl_model_observations(known->model)
                                             : ppl_model_states_seen(known->model);
}

static int likelier_first(const void *first, const void *second)
{
    const ppl_model_outcome *const a = first;
    const ppl_model_outcome *const b = second;
    if (a->probability != b->probability)
        return a->probability > b->probability ? -1 : 1;
    return a->state < b->state ? -1 : 1;
}

/* Lists what is observed, given the probability of each state. Returns how many. */
static uint32_t list_outcomes(const ppl_knowledge *known, const double *probabilities,
                              ppl_model_outcome *outcomes)
{
    const ppl_model *const model = known->model;
    const bool is_hidden = ppl_model_is_hidden(model);
    const uint32_t slots = ppl_model_states_seen(model);
    uint32_t count = 0;
    for (uint32_t i = 0, most = ppl_knowledge_outcomes(known); i < most; i++) {
        const uint32_t seen = is_hidden ? i : ppl_model_state_at(model, i);
        double probability = is_hidden ? 0 : probabilities[seen];
        for (uint32_t slot = 0; is_hidden && slot < slots; slot++)
            probability += probabilities[slot] * ppl_model_emission(model, slot, seen);
        if (probability > 0)
            outcomes[count++] = (ppl_model_outcome){seen, 0, probability};
    }
    qsort(outcomes, count, sizeof *outcomes, likelier_first);
    return count;
}

ppl_status ppl_knowledge_predict(const ppl_knowledge *known, ppl_where from, size_t length,
                                 const uint32_t *actions, ppl_model_outcome *outcomes,
                                 uint32_t *count, ppl_error *error)
{
    ppl_knowledge own;
    ppl_view view;
    PPL_TRY(ppl_knowledge_open(known, &own, &view, error));
    double *const belief =
        calloc((size_t)view.slots + ppl_prediction_outcomes(own.model) + 1, sizeof *belief);
    if (!belief)
        return PPL_OUT_OF_MEMORY(error);
    double *const by_state = belief + view.slots;
    ppl_status status = ppl_knowledge_believe(&own, from, belief, error);
    for (uint32_t slot = 0; slot < view.slots; slot++)
        by_state[ppl_model_state_at(own.model, slot)] = belief[slot];
    if (status == PPL_OK)
        status = carry(&own, length, actions, by_state, error);
    if (status == PPL_OK)
        *count = list_outcomes(&own, by_state, outcomes);
    free(belief);
    return status;
}
