/*
 * Learning from a step. An outcome j has the weight w = count + pseudo-count, and the probability
 * w / A, where A is the total of its row. A step takes all the memory that it needs, so that
 * nothing after can fail; notes that prediction; adds 1 to the count; lets the prior move its
 * pseudo-counts; and updates the probabilities and PIG that planners read.
 *
 * Most steps only repeat an outcome under a steady prior, so that w and A rise by 1. By the closed
 * form in math/gain.h, with d(x) = u(x + 1) - u(x),
 *
 *     p_i  becomes  p_i + ([i = j] - p_i) / (A + 1),
 *     PIG  becomes  (A PIG + (d(w) - d(A)) / (A + 1)) / (A + 2),
 *
 * and d(x) is within 0.5% of 1 / (6 ((x + 1)^2 - 0.4)) from x = 1 up. This shortcut earns its
 * place: working each row out afresh makes a whole step in a maze 12% to 21% slower.
 */
#include "base/check.h"
#include "models/counts/cache.h"
#include "models/counts/predictive.h"

/* Each trades how far the planners' cache may lag against the time of a step. */
enum {
    FRESH_PERIOD = 32, /* the most tries before a row is cached afresh */
    SWEEP_PERIOD = 32, /* steps between visits of the sweep to a state */
};

/* PPL_NONE for a label that has not been met. */
static uint32_t state_of(const struct ppl_counts *model, const ppl_observation *seen)
{
    return model->labels ? ppl_labels_find(model->labels, seen->label) : seen->state;
}

/* All that can fail in meeting a state. Nothing that can fail may follow. */
static ppl_status prepare_to_meet(struct ppl_counts *model, const ppl_observation *seen,
                                  ppl_error *error)
{
    PPL_TRY(ppl_counts_make_room(model, error));
    uint32_t number = 0;
    return model->labels ? ppl_labels_add(model->labels, seen->label, &number, error) : PPL_OK;
}

ppl_status ppl_counts_enter(struct ppl_counts *model, const ppl_observation *seen, uint32_t *slot,
                            ppl_error *error)
{
    uint32_t found = ppl_counts_slot_of(model, state_of(model, seen));
    if (found == PPL_NONE) {
        PPL_TRY(prepare_to_meet(model, seen, error));
        found = ppl_counts_add_slot(model, seen->state);
        ppl_cache_state(model, found);
    }
    *slot = found;
    return PPL_OK;
}

/* Keeps the row's predictive distribution as it is before next is counted. */
static void note_prediction(struct ppl_counts *model, struct ppl_row *row, uint32_t slot,
                            uint32_t action, uint32_t next)
{
    struct ppl_latest *const latest = &model->latest;
    ppl_predictive_at(model, row, slot, model->slot[slot].state, action, &latest->before);
    if (ppl_row_is_wide(row)) /* so that the copy has its sum, and needs no edges */
        ppl_wide_rebuild(&model->rows, row, latest->before.pseudo.seen);
    latest->row = *row;
    latest->before.counts = &latest->row;
    latest->step.before = &latest->before.row;
    const uint32_t i = ppl_predictive_favourite(&latest->before, next);
    latest->weight = ppl_predictive_weight(&latest->before, next, latest->step.count);
    latest->step.favourite = i == PPL_NONE ? NULL : &latest->before.row.favourite[i];
    latest->softened = false;
    latest->valid = true;
}

static void count(struct ppl_counts *model, struct ppl_row *row, uint32_t slot, uint32_t action)
{
    struct ppl_latest *const latest = &model->latest;
    if (model->adaptive)
        ppl_counts_watch(model);
    if (row->tries == UINT32_MAX)
        ppl_counts_soften(model, action, 2);
    if (latest->step.count == 0)
        latest->position = ppl_rows_add_outcome(&model->rows, row, model->rows.here);
    if (ppl_row_is_wide(row))
        ppl_wide_count(&model->rows, row, latest->position);
    else
        row->narrow.count[latest->position]++;
    latest->step.tries = ++row->tries;
    latest->step.state_tries = ++model->slot[slot].tries;
    model->prior.steps++;
}

static void cache_repeat(struct ppl_row *row, uint32_t j, double w, double total)
{
    static const float IS[PPL_ROW_LANES][PPL_ROW_LANES] = {{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}};
    const float share = (float)(1 / (total + 1));
    for (uint32_t i = 0; i < PPL_ROW_LANES; i++)
        row->narrow.probability[i] += share * (IS[j][i] - row->narrow.probability[i]);
    row->rest -= share * row->rest;

    /* 6 (d(w) - d(A)), over a common denominator so that it does not cancel. */
    const double rise = (total - w) * (total + w + 2) /
                        (((w + 1) * (w + 1) - 0.4) * ((total + 1) * (total + 1) - 0.4));
    const float gained = (float)(rise > 0 ? rise : 0) * (float)(PPL_BITS_PER_NAT / 6) * share;
    row->pig_bits = (row->pig_bits * (float)total + gained) * (float)(1 / (total + 2));
}

/* At a power of two, or a multiple of the period, before errors and lag can add up. */
static bool is_due_afresh(uint32_t tries)
{
    return (tries & (tries <= FRESH_PERIOD ? tries - 1 : FRESH_PERIOD - 1)) == 0;
}

static void cache(struct ppl_counts *model, struct ppl_row *row, uint32_t slot, uint32_t action)
{
    const struct ppl_latest *const latest = &model->latest;
    if (latest->before.pseudo.steady && latest->step.count > 0 && !ppl_row_is_wide(row) &&
        !is_due_afresh(row->tries) && model->slot[slot].epoch == model->epoch)
        cache_repeat(row, latest->position, latest->weight, latest->before.total);
    else if (latest->softened)
        ppl_cache_state(model, slot);
    else
        ppl_cache_row(model, slot, action);
    ppl_cache_if_stale(model, model->rows.here);
    if (model->prior.steps % SWEEP_PERIOD == 0)
        ppl_cache_sweep(model);
}

ppl_status ppl_counts_observe(void *self, uint32_t action, const ppl_observation *seen,
                              double *probability, ppl_error *error)
{
    struct ppl_counts *const model = self;
    const uint32_t slot = model->rows.here;
    const uint32_t next = state_of(model, seen);
    const uint32_t met = ppl_counts_slot_of(model, next);
    struct ppl_row *row = ppl_rows_of(&model->rows, slot) + action;
    const uint32_t position = ppl_row_find(&model->rows, row, met);
    if (position == PPL_NONE)
        PPL_TRY(ppl_rows_reserve_outcome(&model->rows, row, error));
    if (met == PPL_NONE) {
        PPL_TRY(prepare_to_meet(model, seen, error));
        row = ppl_rows_of(&model->rows, slot) + action; /* The rows may have moved. */
    }

    struct ppl_latest *const latest = &model->latest;
    latest->position = position;
    latest->step.count = position == PPL_NONE ? 0 : ppl_row_count(&model->rows, row, position);
    note_prediction(model, row, slot, action, next);
    *probability = latest->weight / latest->before.total;
    model->rows.here = met != PPL_NONE ? met : ppl_counts_add_slot(model, next);
    latest->step.next = model->states ? next : model->rows.here;

    count(model, row, slot, action);
    if (model->type.learn && model->type.learn(&model->prior, &latest->step))
        ppl_counts_next_epoch(model);
    cache(model, row, slot, action);
    return PPL_OK;
}
