/* The Chinese restaurant process with each row's own theta (Mobin, Arnemann and Sommer, 2014). */
#include "priors/restaurant.h"

/* The harmonic number, as they approximate it. */
static double harmonic(double n)
{
    return log(n) + 0.5772 + 1 / (2 * n) - 1 / (12 * n * n);
}

/* Any theta gives an untried row the same forecast. */
static double theta_of(const struct ppl_row *row)
{
    return row->tries ? row->seen / harmonic(row->tries) : 1;
}

static void start(struct ppl_counts *model)
{
    ppl_u_table_fill(&model->count_u, 0);
}

static void forecast(const struct ppl_counts *model, struct ppl_forecast *forecast)
{
    (void)model;
    ppl_restaurant_forecast(forecast, theta_of(forecast->row));
}

static double pig_nats(const struct ppl_counts *model, const struct ppl_forecast *forecast)
{
    const struct ppl_row *const row = forecast->row;
    const double next = 1 / harmonic(row->tries + 1.0);
    const double after_new = (row->seen + 1) * next;
    return ppl_restaurant_nats(model, forecast, theta_of(row), row->tries ? row->seen * next : 1,
                               after_new);
}

const struct ppl_prior ppl_prior_eb_crp = {
    .info = {"eb-crp", "eb-crp", "as crp, with THETA estimated for each row from its outcomes",
             false},
    .forecast = forecast,
    .pig_nats = pig_nats,
    .start = start,
};
