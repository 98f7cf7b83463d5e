#include "models/counts/predictive.h"

static const struct ppl_row UNTRIED = {.rest = 1};

void ppl_predictive_of(const struct ppl_counts *model, uint32_t state, uint32_t action,
                       struct ppl_predictive *p)
{
    const uint32_t slot = ppl_counts_slot_of(model, state);
    const struct ppl_row *const counts =
        slot == PPL_NONE ? &UNTRIED : ppl_rows_of(&model->rows, slot) + action;
    ppl_predictive_at(model, counts, slot, state, action, p);
}

bool ppl_predictive_find(const struct ppl_counts *model, const struct ppl_predictive *p,
                         uint32_t state, ppl_model_outcome *outcome)
{
    const uint32_t count =
        ppl_row_count_of(&model->rows, p->counts, ppl_counts_slot_of(model, state));
    *outcome = (ppl_model_outcome){state, count, ppl_predictive_weight(p, state, count) / p->total};
    return count > 0 || ppl_predictive_favourite(p, state) != PPL_NONE ||
           ppl_supports(&p->pseudo, state);
}

bool ppl_predictive_next(const struct ppl_counts *model, const struct ppl_predictive *p,
                         uint32_t *cursor, ppl_model_outcome *outcome)
{
    if (*cursor < p->row.seen) {
        const uint32_t slot = ppl_row_slot(&model->rows, p->counts, (*cursor)++);
        return ppl_predictive_find(model, p, model->slot[slot].state, outcome);
    }
    while (*cursor < p->row.seen + p->row.favourites + p->pseudo.supported) {
        const uint32_t i = (*cursor)++ - p->row.seen;
        const bool favourite = i < p->row.favourites;
        ppl_predictive_find(model, p,
                            favourite ? p->row.favourite[i].state
                                      : p->pseudo.support[i - p->row.favourites],
                            outcome);
        if (outcome->count == 0)
            return true;
    }
    return false;
}

/* Each of these returns the sum of u over the weights of the outcomes seen. */
static double narrow_u(const struct ppl_counts *model, const struct ppl_predictive *p,
                       double weight[PPL_ROW_LANES])
{
    const ppl_narrow_row *const row = &p->counts->narrow;
    double sum = 0;
    for (uint32_t lane = 0; lane < p->row.seen; lane++) {
        const uint32_t count = row->count[lane];
        const uint32_t i = ppl_predictive_favourite(p, model->slot[row->slot[lane]].state);
        const double pseudo = i == PPL_NONE ? p->pseudo.seen : p->pseudo.favourite[i];
        const bool is_tabled = pseudo == model->tabled_for && count < PPL_TABLED_COUNTS;
        weight[lane] = count + pseudo;
        sum += is_tabled ? model->u[count] : ppl_gain_u(weight[lane]);
    }
    return sum;
}

static double wide_u(const struct ppl_counts *model, const struct ppl_predictive *p)
{
    double sum = 0;
    for (uint32_t i = 0; i < p->row.favourites; i++) {
        const uint32_t count = p->row.favourite[i].count;
        if (count > 0 && p->pseudo.favourite[i] != p->pseudo.seen)
            sum += ppl_gain_u(count + p->pseudo.favourite[i]) - ppl_gain_u(count + p->pseudo.seen);
    }
    return sum + ppl_wide_sum_u(&model->rows, p->counts, p->pseudo.seen);
}

/* The gain from adding rise to one of a Dirichlet's parameters. */
static double raised_nats(double alpha, double total, double rise)
{
    return (alpha + rise) * log1p(rise / alpha) / (total + rise) - log1p(rise / total);
}

/* What it adds to a Dirichlet's PIG that a new label brings a pseudo-count of its own. */
static double new_label_nats(const struct ppl_predictive *p)
{
    const double alpha = ppl_predictive_weight(p, PPL_NONE, 0);
    const double more =
        raised_nats(alpha, p->total, 1 + p->pseudo.seen) - raised_nats(alpha, p->total, 1);
    return more > 0 ? more * alpha / p->total : 0;
}

/* The closed form of math/gain.h, given the sum of u over the outcomes seen. */
static double dirichlet_nats(const struct ppl_counts *model, const struct ppl_predictive *p,
                             double sum)
{
    const ppl_pseudo_counts *const pseudo = &p->pseudo;
    const bool given = pseudo->unseen_u > 0;
    for (uint32_t i = 0; i < p->row.favourites; i++)
        sum += (p->row.favourite[i].count == 0) *
               (given ? pseudo->favourite_u[i] : ppl_gain_u(pseudo->favourite[i]));
    if (pseudo->awaited)
        sum += pseudo->awaited * ppl_gain_u(pseudo->seen);
    sum += (p->row.outcomes - p->listed) * (given ? pseudo->unseen_u : ppl_gain_u(pseudo->unseen));
    return ppl_pig_nats(sum, p->total) + (model->states ? 0 : new_label_nats(p));
}

double ppl_predictive_pig_bits(const struct ppl_counts *model, const struct ppl_predictive *p,
                               double weight[PPL_ROW_LANES])
{
    const double sum = ppl_row_is_wide(p->counts) ? wide_u(model, p) : narrow_u(model, p, weight);
    const double nats = model->type.pig_nats
                            ? model->type.pig_nats(&model->prior, &p->row, &p->pseudo, sum)
                            : dirichlet_nats(model, p, sum);
    return nats > 0 ? nats * PPL_BITS_PER_NAT : 0; /* Rounding can leave it below 0. */
}
