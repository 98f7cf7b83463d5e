#include "models/counts/inside.h"

static const struct ppl_row UNTRIED = {.rest = 1};

void ppl_u_table_fill(struct ppl_u_table *table, double shift)
{
    table->shift = shift;
    for (uint32_t n = 0; n < PPL_U_TABLE; n++)
        table->u[n] = ppl_gain_u(n + shift);
}

void ppl_forecast_state(const struct ppl_counts *model, uint32_t state, uint32_t action,
                        struct ppl_forecast *forecast)
{
    const uint32_t slot = ppl_counts_slot(model, state);
    const struct ppl_row *const row =
        slot == PPL_NONE ? &UNTRIED : ppl_rows_of(&model->rows, slot) + action;
    ppl_forecast_row(model, row, slot, state, action, forecast);
}

bool ppl_forecast_supports(const struct ppl_forecast *forecast, uint32_t state)
{
    uint32_t low = 0;
    for (uint32_t high = forecast->supported; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (forecast->support[middle] < state)
            low = middle + 1;
        else
            high = middle;
    }
    return low < forecast->supported && forecast->support[low] == state;
}

uint32_t ppl_forecast_listed(const struct ppl_forecast *forecast)
{
    uint32_t listed = forecast->row->seen + forecast->awaited;
    for (uint32_t i = 0; i < forecast->favourites; i++)
        listed += forecast->favourite[i].count == 0;
    return listed;
}

bool ppl_forecast_find(const struct ppl_counts *model, const struct ppl_forecast *forecast,
                       uint32_t state, ppl_model_outcome *outcome)
{
    const uint32_t key = ppl_counts_key(model, state);
    const uint32_t position = ppl_row_position(&model->rows, forecast->row, key);
    const uint32_t count =
        position == PPL_NONE ? 0 : ppl_row_count(&model->rows, forecast->row, position);
    const double weight = ppl_forecast_weight(forecast, key, state, count);
    *outcome = (ppl_model_outcome){state, count, weight / forecast->total};
    return count > 0 || ppl_forecast_favourite(forecast, key) ||
           ppl_forecast_supports(forecast, state);
}

bool ppl_forecast_next(const struct ppl_counts *model, const struct ppl_forecast *forecast,
                       uint32_t *cursor, ppl_model_outcome *outcome)
{
    const uint32_t seen = forecast->row->seen;
    if (*cursor < seen) {
        const uint32_t slot = ppl_row_slot(&model->rows, forecast->row, (*cursor)++);
        return ppl_forecast_find(model, forecast, model->slot[slot].state, outcome);
    }
    while (*cursor < seen + forecast->favourites + forecast->supported) {
        const uint32_t i = (*cursor)++ - seen;
        const uint32_t state = forecast->supported
                                   ? forecast->support[i]
                                   : ppl_counts_state_of(model, forecast->favourite[i].key);
        ppl_forecast_find(model, forecast, state, outcome);
        if (outcome->count == 0)
            return true;
    }
    return false;
}

double ppl_forecast_seen_u(const struct ppl_counts *model, const struct ppl_forecast *forecast)
{
    const struct ppl_row *const row = forecast->row;
    const double offset = forecast->offset;
    if (ppl_row_is_wide(row) && row->wide.offset == offset && !ppl_row_is_due(row))
        return row->wide.sum_u;
    double sum = 0;
    for (uint32_t i = 0; i < row->seen; i++)
        sum += ppl_u_shifted(&model->count_u, ppl_row_count(&model->rows, row, i), offset);
    return sum;
}

/* The gain from adding to one of a Dirichlet's parameters. */
static double raised_nats(double alpha, double total, double rise)
{
    return (alpha + rise) * log1p(rise / alpha) / (total + rise) - log1p(rise / total);
}

double ppl_novelty_nats(const struct ppl_forecast *forecast)
{
    const double alpha = ppl_forecast_weight(forecast, PPL_NONE, PPL_NONE, 0);
    const double total = forecast->total;
    const double more =
        raised_nats(alpha, total, 1 + forecast->offset) - raised_nats(alpha, total, 1);
    return more > 0 ? more * alpha / total : 0;
}

/* The sum of u over the weights of the outcomes seen, favourites included. */
static double weights_u(const struct ppl_counts *model, const struct ppl_forecast *forecast)
{
    double sum = 0;
    if (!ppl_row_is_wide(forecast->row)) {
        double weight[PPL_ROW_LANES + 1];
        ppl_forecast_lanes(forecast, weight);
        for (uint32_t i = 0; i < forecast->row->seen; i++)
            sum += ppl_gain_u(weight[i]);
        return sum;
    }
    for (uint32_t i = 0; i < forecast->favourites; i++) {
        const struct ppl_favourite *const favourite = &forecast->favourite[i];
        if (favourite->count > 0 && favourite->pseudo_count != forecast->offset)
            sum += ppl_gain_u(favourite->count + favourite->pseudo_count) -
                   ppl_gain_u(favourite->count + forecast->offset);
    }
    return sum + ppl_forecast_seen_u(model, forecast);
}

double ppl_dirichlet_forecast_nats(const struct ppl_counts *model,
                                   const struct ppl_forecast *forecast)
{
    double sum = weights_u(model, forecast);
    for (uint32_t i = 0; i < forecast->favourites; i++)
        sum += (forecast->favourite[i].count == 0) * forecast->favourite[i].u;
    if (forecast->awaited)
        sum += forecast->awaited * ppl_u_shifted(&model->count_u, 0, forecast->offset);
    sum += (forecast->outcomes - ppl_forecast_listed(forecast)) * forecast->unseen_u;
    return ppl_pig_nats(sum, forecast->total) + (model->states ? 0 : ppl_novelty_nats(forecast));
}
