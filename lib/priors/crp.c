/* The Chinese restaurant process with a fixed theta. */
#include "priors/restaurant.h"

enum { TABLED_OUTCOMES = 16 };

/* With a bound on the states, PIG is a Dirichlet's but for the term of the unseen outcomes. */
struct crp {
    struct ppl_u_table total_u;
    double unseen_term[TABLED_OUTCOMES]; /* by the number of outcomes seen */
    uint32_t tabled;
};

static void start(struct ppl_counts *model)
{
    struct crp *const self = model->self;
    const double theta = model->parameter;
    ppl_u_table_fill(&model->count_u, 0);
    ppl_u_table_fill(&self->total_u, theta);
    for (; self->tabled < TABLED_OUTCOMES && self->tabled + 1 < model->states; self->tabled++) {
        const double unseen = model->states - self->tabled;
        self->unseen_term[self->tabled] =
            theta * (log(unseen / theta) - theta * log1p(-1 / unseen) - 1);
    }
}

static void forecast(const struct ppl_counts *model, struct ppl_forecast *forecast)
{
    ppl_restaurant_forecast(forecast, model->parameter);
    forecast->steady = forecast->row->seen + 1 < model->states;
}

static double pig_nats(const struct ppl_counts *model, const struct ppl_forecast *forecast)
{
    const struct crp *const self = model->self;
    const struct ppl_row *const row = forecast->row;
    const double theta = model->parameter;
    if (row->seen >= self->tabled)
        return ppl_restaurant_nats(model, forecast, theta, theta, theta);
    return ppl_pig_nats_given(ppl_forecast_seen_u(model, forecast) + self->unseen_term[row->seen],
                              ppl_u_shifted(&self->total_u, row->tries, theta), forecast->total);
}

const struct ppl_prior ppl_prior_crp = {
    .info = {"crp", "crp[:THETA]",
             "Chinese restaurant process: outcomes not yet seen share THETA (0.25)", false},
    .fallback = 0.25,
    .size = sizeof(struct crp),
    .forecast = forecast,
    .pig_nats = pig_nats,
    .start = start,
};
