/* Reading a model. */
#include "base/check.h"
#include "models/counts/inside.h"

const ppl_prior_info *ppl_counts_prior(const struct ppl_counts *model)
{
    return &model->prior->info;
}

uint32_t ppl_counts_states(const struct ppl_counts *model)
{
    return model->states;
}

uint32_t ppl_counts_actions(const struct ppl_counts *model)
{
    return model->rows.actions;
}

uint32_t ppl_counts_states_seen(const struct ppl_counts *model)
{
    return model->rows.slots;
}

uint64_t ppl_counts_transitions_seen(const struct ppl_counts *model)
{
    return model->rows.transitions;
}

uint32_t ppl_counts_state_at(const struct ppl_counts *model, uint32_t index)
{
    return index < model->rows.slots ? model->slot[index].state : PPL_NONE;
}

const ppl_labels *ppl_counts_labels(const struct ppl_counts *model)
{
    return model->labels;
}

const struct ppl_rows *ppl_counts_rows(const struct ppl_counts *model)
{
    return &model->rows;
}

uint32_t ppl_counts_slot(const struct ppl_counts *model, uint32_t state)
{
    const uint32_t key = ppl_counts_key(model, state);
    return key < model->rows.slots ? key : PPL_NONE;
}

double ppl_counts_unmet_pig_bits(const struct ppl_counts *model, uint32_t state, uint32_t action)
{
    struct ppl_forecast forecast;
    ppl_forecast_state(model, state, action, &forecast);
    return model->prior->pig_nats(model, &forecast) * PPL_BITS_PER_NAT;
}

ppl_status ppl_counts_check_row(const struct ppl_counts *model, uint32_t state, uint32_t action,
                                ppl_error *error)
{
    const uint32_t states = model->states ? model->states : model->rows.slots;
    if (state >= states)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "no state %u: the model has %u", state, states);
    if (action >= model->rows.actions)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "no action %u: the model has %u", action,
                        model->rows.actions);
    return PPL_OK;
}

ppl_status ppl_counts_check_body(const struct ppl_counts *model, const ppl_body *body,
                                 ppl_error *error)
{
    const ppl_body_info *const info = ppl_body_describe(body);
    if (info->states == 0)
        return PPL_FAIL(error, PPL_E_UNSUPPORTED, "the body's true outcomes are unknown");
    if (info->states != model->states || info->actions != model->rows.actions)
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "the body has %u states and %u actions, but the model has %u and %u",
                        info->states, info->actions, model->states, model->rows.actions);
    return PPL_OK;
}

static ppl_status find(const struct ppl_counts *model, uint32_t state, uint32_t action,
                       uint32_t next, ppl_model_outcome *outcome, ppl_error *error)
{
    PPL_TRY(ppl_counts_check_row(model, state, action, error));
    if (model->states || next != PPL_NONE)
        PPL_TRY(ppl_counts_check_row(model, next, action, error));
    struct ppl_forecast forecast;
    ppl_forecast_state(model, state, action, &forecast);
    ppl_forecast_find(model, &forecast, next, outcome);
    return PPL_OK;
}

ppl_status ppl_counts_probability(const struct ppl_counts *model, uint32_t state, uint32_t action,
                                  uint32_t next, double *probability, ppl_error *error)
{
    ppl_model_outcome outcome;
    PPL_TRY(find(model, state, action, next, &outcome, error));
    *probability = outcome.probability;
    return PPL_OK;
}

ppl_status ppl_counts_count(const struct ppl_counts *model, uint32_t state, uint32_t action,
                            uint32_t next, uint32_t *count, ppl_error *error)
{
    ppl_model_outcome outcome;
    PPL_TRY(find(model, state, action, next, &outcome, error));
    *count = outcome.count;
    return PPL_OK;
}

ppl_status ppl_counts_describe(const struct ppl_counts *model, uint32_t state, uint32_t action,
                               ppl_model_row *row, ppl_error *error)
{
    PPL_TRY(ppl_counts_check_row(model, state, action, error));
    struct ppl_forecast forecast;
    ppl_forecast_state(model, state, action, &forecast);
    const uint32_t listed = ppl_forecast_listed(&forecast);
    *row = (ppl_model_row){
        .tries = forecast.row->tries,
        .seen = forecast.row->seen,
        .listed = listed,
        .other = listed < forecast.outcomes ? forecast.unseen / forecast.total : 0,
        .pig_bits = model->prior->pig_nats(model, &forecast) * PPL_BITS_PER_NAT,
    };
    return PPL_OK;
}

ppl_status ppl_counts_outcomes(const struct ppl_counts *model, uint32_t state, uint32_t action,
                               size_t capacity, ppl_model_outcome *outcomes, ppl_error *error)
{
    PPL_TRY(ppl_counts_check_row(model, state, action, error));
    struct ppl_forecast forecast;
    ppl_forecast_state(model, state, action, &forecast);
    uint32_t cursor = 0;
    ppl_model_outcome outcome;
    for (size_t i = 0; i < capacity && ppl_forecast_next(model, &forecast, &cursor, &outcome); i++)
        outcomes[i] = outcome;
    return PPL_OK;
}
