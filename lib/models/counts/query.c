/* Reading a model. */
#include "base/check.h"
#include "models/counts/inside.h"

const ppl_prior_info *ppl_counts_prior(const struct ppl_counts *model)
{
    return &model->prior->info;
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
