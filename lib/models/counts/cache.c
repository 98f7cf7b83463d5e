#include "models/counts/cache.h"

#include "models/counts/predictive.h"

/* Each of these caches the outcomes seen, and returns their weight. */
static double cache_wide(struct ppl_counts *model, struct ppl_row *row,
                         const struct ppl_predictive *p)
{
    struct ppl_rows *const rows = &model->rows;
    double sum = row->tries + row->seen * p->pseudo.seen;
    for (uint32_t i = 0; i < p->row.favourites; i++) {
        const uint32_t count = p->row.favourite[i].count;
        if (count == 0)
            continue;
        const uint32_t slot = ppl_counts_slot_of(model, p->row.favourite[i].state);
        rows->edges[row->wide.first + ppl_wide_find(rows, row, slot)].weight =
            (float)(count + p->pseudo.favourite[i]);
        sum += p->pseudo.favourite[i] - p->pseudo.seen;
    }
    row->wide.scale = (float)(1 / p->total);
    return sum;
}

static double cache_narrow(struct ppl_row *row, const double *weight, double scale)
{
    double sum = 0;
    for (uint32_t i = 0; i < row->seen; i++) {
        row->narrow.probability[i] = (float)(weight[i] * scale);
        sum += weight[i];
    }
    return sum;
}

void ppl_cache_row(struct ppl_counts *model, uint32_t slot, uint32_t action)
{
    struct ppl_row *const row = ppl_rows_of(&model->rows, slot) + action;
    struct ppl_predictive p;
    ppl_predictive_at(model, row, slot, model->slot[slot].state, action, &p);
    if (ppl_row_is_wide(row))
        ppl_wide_rebuild(&model->rows, row, p.pseudo.seen);
    double weight[PPL_ROW_LANES];
    row->pig_bits = (float)ppl_predictive_pig_bits(model, &p, weight);
    const double scale = 1 / p.total;
    const double seen =
        ppl_row_is_wide(row) ? cache_wide(model, row, &p) : cache_narrow(row, weight, scale);
    row->rest = seen < p.total ? (float)((p.total - seen) * scale) : 0;
}

void ppl_cache_state(struct ppl_counts *model, uint32_t slot)
{
    struct ppl_row *const row = ppl_rows_of(&model->rows, slot);
    const struct ppl_row *untried = NULL; /* which stands for the state's other untried rows */
    for (uint32_t action = 0; action < model->rows.actions; action++) {
        if (untried && row[action].tries == 0) {
            row[action].pig_bits = untried->pig_bits;
            continue;
        }
        ppl_cache_row(model, slot, action);
        if (row[action].tries == 0 && !model->type.tells_actions_apart)
            untried = &row[action];
    }
    model->slot[slot].epoch = model->epoch;
}

/* A pass leaves out the states met during it, so that it ends however fast they come. */
void ppl_cache_sweep(struct ppl_counts *model)
{
    if (model->sweep >= model->sweep_end) {
        model->sweep = 0;
        model->sweep_end = model->rows.slots;
    }
    ppl_cache_if_stale(model, model->sweep++);
}
