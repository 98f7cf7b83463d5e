/* Scoring a model against the truth. */
#include "base/check.h"
#include "models/counts/inside.h"

static double term(double p, double q)
{
    return p > 0 ? p * ppl_log_ratio(p, q) : 0;
}

/* The truth gives the chance other to each state that it does not list. */
static double true_row_nats(const struct ppl_counts *model, const struct ppl_forecast *forecast,
                            const ppl_outcomes *truth, double other)
{
    double nats = 0;
    ppl_model_outcome outcome;
    /* First as if it listed none; each that it does list then replaces its term. */
    if (other > 0) {
        const uint32_t unlisted = forecast->outcomes - ppl_forecast_listed(forecast);
        if (unlisted > 0)
            nats = unlisted * term(other, forecast->unseen / forecast->total);
        for (uint32_t cursor = 0; ppl_forecast_next(model, forecast, &cursor, &outcome);)
            nats += term(other, outcome.probability);
    }
    for (uint32_t i = 0; i < truth->count; i++) {
        ppl_forecast_find(model, forecast, truth->states[i], &outcome);
        nats +=
            term(truth->probabilities[i], outcome.probability) - term(other, outcome.probability);
    }
    return nats;
}

ppl_status ppl_counts_missing_bits(const struct ppl_counts *model, ppl_body *body, double *bits,
                                   ppl_error *error)
{
    PPL_TRY(ppl_counts_check_body(model, body, error));
    double nats = 0;
    for (uint32_t state = 0; state < model->states; state++)
        for (uint32_t action = 0; action < model->rows.actions; action++) {
            ppl_outcomes truth;
            double other = 0;
            PPL_TRY(ppl_body_brief_outcomes(body, state, action, &truth, &other, error));
            struct ppl_forecast forecast;
            ppl_forecast_state(model, state, action, &forecast);
            nats += true_row_nats(model, &forecast, &truth, other);
        }
    *bits = fmax(nats, 0) * PPL_BITS_PER_NAT;
    return PPL_OK;
}

/* One model's row. Unshared outcomes are those that either of two unbounded models lacks. */
struct side {
    const struct ppl_counts *model;
    struct ppl_forecast forecast;
    double other;    /* the probability of an outcome that is not listed */
    double unshared; /* the probability of them all */
};

/* The state that other has for one of model's, or PPL_NONE. */
static uint32_t counterpart(const struct ppl_counts *model, uint32_t state,
                            const struct ppl_counts *other)
{
    if (model->states || state == PPL_NONE)
        return state;
    return ppl_labels_find(other->labels, ppl_labels_text(model->labels, state));
}

static void open_side(struct side *side, uint32_t state, uint32_t action, uint32_t shared)
{
    ppl_forecast_state(side->model, state, action, &side->forecast);
    side->other = side->forecast.unseen / side->forecast.total;
    side->unshared = (side->forecast.outcomes - shared) * side->other;
}

static double divergence(double p, double q)
{
    return ppl_deviance(p, q, q - p);
}

/* Takes in the outcomes that side lists, but for those that the truth has taken in already. */
static double listed_nats(struct side *side, const struct side *opposite, bool is_truth,
                          uint32_t *left)
{
    double nats = 0;
    ppl_model_outcome own;
    for (uint32_t cursor = 0; ppl_forecast_next(side->model, &side->forecast, &cursor, &own);) {
        const uint32_t state = counterpart(side->model, own.state, opposite->model);
        if (state == PPL_NONE) {
            side->unshared += own.probability - side->other;
            continue;
        }
        ppl_model_outcome theirs;
        if (ppl_forecast_find(opposite->model, &opposite->forecast, state, &theirs) && !is_truth)
            continue;
        nats += is_truth ? divergence(own.probability, theirs.probability)
                         : divergence(theirs.probability, own.probability);
        --*left;
    }
    return nats;
}

static double row_nats(struct side *truth, struct side *guess, uint32_t shared)
{
    uint32_t left = shared;
    double nats = listed_nats(truth, guess, true, &left);
    nats += listed_nats(guess, truth, false, &left);
    if (left > 0)
        nats += left * divergence(truth->other, guess->other);
    return nats + divergence(truth->unshared, guess->unshared);
}

ppl_status ppl_counts_missing_bits_from(const struct ppl_counts *model,
                                        const struct ppl_counts *truth, double *bits,
                                        ppl_error *error)
{
    if (model->states != truth->states || model->rows.actions != truth->rows.actions)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the two models differ in states or actions");
    const uint32_t states = truth->states ? truth->states : truth->rows.slots;
    uint32_t shared = 0;
    for (uint32_t state = 0; state < states; state++)
        shared += counterpart(truth, state, model) != PPL_NONE;

    struct side true_side = {.model = truth};
    struct side guess = {.model = model};
    double nats = 0;
    for (uint32_t state = 0; state < states; state++)
        for (uint32_t action = 0; action < truth->rows.actions; action++) {
            open_side(&true_side, state, action, shared);
            open_side(&guess, counterpart(truth, state, model), action, shared);
            nats += row_nats(&true_side, &guess, shared);
        }
    *bits = nats * PPL_BITS_PER_NAT;
    return PPL_OK;
}
