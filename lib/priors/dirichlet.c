/* The same pseudo-count on every state, as in Nilles (2014), equation 4. */
#include "models/counts/inside.h"

struct dirichlet {
    struct ppl_u_table total_u;
};

static void start(struct ppl_counts *model)
{
    struct dirichlet *const self = model->self;
    ppl_u_table_fill(&model->count_u, model->parameter);
    ppl_u_table_fill(&self->total_u, model->parameter * model->states);
}

static void forecast(const struct ppl_counts *model, struct ppl_forecast *forecast)
{
    forecast->offset = forecast->unseen = model->parameter;
    forecast->steady = model->states > 0;
    forecast->total = forecast->row->tries + model->parameter * forecast->outcomes;
}

static double pig_nats(const struct ppl_counts *model, const struct ppl_forecast *forecast)
{
    const struct dirichlet *const self = model->self;
    const struct ppl_row *const row = forecast->row;
    const double unseen_u = (forecast->outcomes - row->seen) * model->count_u.u[0];
    const double total_u =
        ppl_u_shifted(&self->total_u, row->tries, model->parameter * forecast->outcomes);
    return ppl_pig_nats_given(ppl_forecast_seen_u(model, forecast) + unseen_u, total_u,
                              forecast->total) +
           (model->states ? 0 : ppl_novelty_nats(forecast));
}

const struct ppl_prior ppl_prior_dirichlet = {
    .info = {"dirichlet", "dirichlet[:ALPHA]", "a pseudo-count of ALPHA (1) on every state", false},
    .fallback = 1,
    .size = sizeof(struct dirichlet),
    .forecast = forecast,
    .pig_nats = pig_nats,
    .start = start,
};
