/* Missing information (Little and Sommer 2013): the sum over rows of KL(truth || prediction). */
#include "base/check.h"
#include "math/gain.h"
#include "models/counts/type.h"

#include <stdlib.h>

/* A model's rows, one at a time, with the outcomes that the row lists found in O(1). */
struct side {
    const ppl_model *model;
    uint32_t states;
    struct ppl_listing list;
    uint32_t *position; /* [states] in the list, if the entry there names this state */
    double unshared;    /* the probability of the states that the other model has not met */
};

static ppl_status open_side(struct side *side, const ppl_model *model, ppl_error *error)
{
    PPL_TRY(ppl_model_check_view(model, error));
    if (ppl_model_is_hidden(model))
        return PPL_FAIL(error, PPL_E_UNSUPPORTED, "hidden states cannot be matched with others");
    side->model = ppl_model_owner(model);
    side->states = ppl_model_row_states(model);
    side->position = calloc(side->states + 1, sizeof *side->position);
    return side->position ? PPL_OK : PPL_OUT_OF_MEMORY(error);
}

static void close_side(struct side *side)
{
    free(side->list.outcomes);
    free(side->position);
}

static ppl_status read_row(struct side *side, uint32_t state, uint32_t action, ppl_error *error)
{
    PPL_TRY(ppl_model_list(side->model, state, action, &side->list, error));
    for (uint32_t i = 0; i < side->list.row.listed; i++)
        if (side->list.outcomes[i].state != PPL_NONE)
            side->position[side->list.outcomes[i].state] = i;
    return PPL_OK;
}

/* Gives a state's probability, and tells whether it is listed. */
static bool find(const struct side *side, uint32_t state, double *probability)
{
    const uint32_t i = side->position[state];
    const bool is_listed = i < side->list.row.listed && side->list.outcomes[i].state == state;
    *probability = is_listed ? side->list.outcomes[i].probability : side->list.row.other;
    return is_listed;
}

static double term(double p, double q)
{
    return p > 0 ? p * ppl_log_ratio(p, q) : 0;
}

/* The truth gives the probability other to each state that it does not list. */
static double true_row_nats(const struct side *guess, const ppl_outcomes *truth, double other)
{
    /* First as if it listed none; each that it does list then replaces its term. */
    const uint32_t unlisted = guess->states - guess->list.row.listed;
    double nats = unlisted ? unlisted * term(other, guess->list.row.other) : 0;
    for (uint32_t i = 0; other > 0 && i < guess->list.row.listed; i++)
        nats += term(other, guess->list.outcomes[i].probability);
    for (uint32_t i = 0; i < truth->count; i++) {
        double q = 0;
        find(guess, truth->states[i], &q);
        nats += term(truth->probabilities[i], q) - term(other, q);
    }
    return nats;
}

static ppl_status score_by_body(struct side *guess, ppl_body *body, double *bits, ppl_error *error)
{
    const ppl_body_info *const info = ppl_body_describe(body);
    PPL_TRY(
        ppl_model_check_truth(body, guess->model->info.states, guess->model->info.actions, error));
    /* Most of a large world is unmet, and under most priors one row stands for all of that. */
    const ppl_prior_type *const prior =
        guess->model->declared == &ppl_counts_type ? ppl_counts_prior(guess->model) : NULL;
    const bool are_alike = prior && prior->unmet_states_alike && !prior->tells_actions_apart;
    ppl_view view;
    ppl_model_fill_view(guess->model, &view);
    bool holds_unmet = false;
    double nats = 0;
    for (uint32_t state = 0; state < info->states; state++) {
        const bool is_unmet = are_alike && ppl_view_slot(&view, state) == PPL_NONE;
        for (uint32_t action = 0; action < info->actions; action++) {
            ppl_outcomes truth;
            double other = 0;
            PPL_TRY(ppl_body_brief_outcomes(body, state, action, &truth, &other, error));
            if (!is_unmet || !holds_unmet)
                PPL_TRY(read_row(guess, state, action, error));
            holds_unmet = is_unmet;
            nats += true_row_nats(guess, &truth, other);
        }
    }
    *bits = fmax(nats, 0) * PPL_BITS_PER_NAT;
    return PPL_OK;
}

ppl_status ppl_model_missing_bits(const ppl_model *model, ppl_body *body, double *bits,
                                  ppl_error *error)
{
    struct side guess = {0};
    ppl_status status = open_side(&guess, model, error);
    if (status == PPL_OK)
        status = score_by_body(&guess, body, bits, error);
    close_side(&guess);
    return status;
}

/* The state that other has for one of side's, or PPL_NONE. */
static uint32_t counterpart(const struct side *side, uint32_t state, const struct side *other)
{
    if (side->model->info.states || state == PPL_NONE)
        return state;
    const ppl_observation seen = {.label = ppl_labels_text(ppl_model_labels(side->model), state)};
    return ppl_model_observation(other->model, &seen);
}

static double divergence(double p, double q)
{
    return ppl_deviance(p, q, q - p);
}

/* Takes in the outcomes that side lists, but for those that the truth has taken in already. */
static double listed_nats(struct side *side, const struct side *opposite, bool is_truth,
                          uint32_t shared, uint32_t *left)
{
    const double other = side->list.row.other;
    double nats = 0;
    side->unshared = (side->states + !side->model->info.states - shared) * other;
    for (uint32_t i = 0; i < side->list.row.listed; i++) {
        const double own = side->list.outcomes[i].probability;
        const uint32_t state = counterpart(side, side->list.outcomes[i].state, opposite);
        double theirs = 0;
        if (state == PPL_NONE) {
            side->unshared += own - other;
        } else if (!find(opposite, state, &theirs) || is_truth) {
            nats += is_truth ? divergence(own, theirs) : divergence(theirs, own);
            --*left;
        }
    }
    return nats;
}

static ppl_status score_by_model(struct side *guess, struct side *truth, double *bits,
                                 ppl_error *error)
{
    uint32_t shared = 0;
    for (uint32_t state = 0; state < truth->states; state++)
        shared += counterpart(truth, state, guess) != PPL_NONE;
    double nats = 0;
    for (uint32_t state = 0; state < truth->states; state++)
        for (uint32_t action = 0; action < truth->model->info.actions; action++) {
            PPL_TRY(read_row(truth, state, action, error));
            PPL_TRY(read_row(guess, counterpart(truth, state, guess), action, error));
            uint32_t left = shared;
            nats += listed_nats(truth, guess, true, shared, &left);
            nats += listed_nats(guess, truth, false, shared, &left);
            nats += left ? left * divergence(truth->list.row.other, guess->list.row.other) : 0;
            nats += divergence(truth->unshared, guess->unshared);
        }
    *bits = nats * PPL_BITS_PER_NAT;
    return PPL_OK;
}

ppl_status ppl_model_missing_bits_from(const ppl_model *model, const ppl_model *truth, double *bits,
                                       ppl_error *error)
{
    if (model->info.states != truth->info.states || model->info.actions != truth->info.actions)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the two models differ in states or actions");
    struct side guess = {0};
    struct side true_side = {0};
    ppl_status status = open_side(&guess, model, error);
    if (status == PPL_OK)
        status = open_side(&true_side, truth, error);
    if (status == PPL_OK)
        status = score_by_model(&guess, &true_side, bits, error);
    close_side(&guess);
    close_side(&true_side);
    return status;
}
