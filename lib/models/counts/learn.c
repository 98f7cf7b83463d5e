/* Learning from one observation, and keeping the planner's cache up to date. */
#include "base/check.h"
#include "models/counts/inside.h"

enum {
    PREFETCHED_ROWS = 4,
    SWEEP_PERIOD = 32, /* steps between visits of the sweep to a state */
    EXACT_PERIOD = 32, /* the most tries before a row is cached afresh */
};

static void rebuild_wide(struct ppl_counts *model, struct ppl_row *row,
                         const struct ppl_forecast *forecast)
{
    if (row->wide.offset == forecast->offset && !ppl_row_is_due(row))
        return;
    row->wide.sum_u = ppl_forecast_seen_u(model, forecast);
    row->wide.offset = forecast->offset;
    row->wide.steps = 0;
    struct ppl_edge *const edges = model->rows.edges + row->wide.first;
    for (uint32_t i = 0; i < row->seen; i++)
        edges[i].weight = (float)(edges[i].count + forecast->offset);
}

/* Each of these caches the outcomes seen, and returns their weight. */
static double cache_wide(struct ppl_counts *model, struct ppl_row *row,
                         const struct ppl_forecast *forecast)
{
    rebuild_wide(model, row, forecast);
    double sum = row->tries + row->seen * forecast->offset;
    for (uint32_t i = 0; i < forecast->favourites; i++) {
        const struct ppl_favourite *const favourite = &forecast->favourite[i];
        if (favourite->count == 0)
            continue;
        model->rows.edges[row->wide.first + favourite->position].weight =
            (float)(favourite->count + favourite->pseudo_count);
        sum += favourite->pseudo_count - forecast->offset;
    }
    row->wide.scale = (float)(1 / forecast->total);
    return sum;
}

static double cache_narrow(struct ppl_row *row, const struct ppl_forecast *forecast, double scale)
{
    double weight[PPL_ROW_LANES + 1];
    ppl_forecast_lanes(forecast, weight);
    double sum = 0;
    for (uint32_t i = 0; i < row->seen; i++) {
        row->narrow.probability[i] = (float)(weight[i] * scale);
        sum += weight[i];
    }
    return sum;
}

static void cache_row(struct ppl_counts *model, uint32_t slot, uint32_t action)
{
    struct ppl_row *const row = ppl_rows_of(&model->rows, slot) + action;
    struct ppl_forecast forecast;
    ppl_forecast_row(model, row, slot, model->slot[slot].state, action, &forecast);
    const double scale = 1 / forecast.total;
    const double seen = ppl_row_is_wide(row) ? cache_wide(model, row, &forecast)
                                             : cache_narrow(row, &forecast, scale);
    row->rest = seen < forecast.total ? (float)((forecast.total - seen) * scale) : 0;
    row->pig_bits = (float)(model->prior->pig_nats(model, &forecast) * PPL_BITS_PER_NAT);
}

/*
 * Moves the cache of a narrow row on by one more of an outcome that had some weight. It takes
 * u(x + 1) - u(x) as 1 / (6 ((x + 1)^2 - 0.4)), which is within 0.5% from x = 1 up.
 */
static void advance_cache(struct ppl_row *row, uint32_t position, double weight, double total)
{
    static const float UNIT[PPL_ROW_LANES][PPL_ROW_LANES] = {
        {1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};
    const float share = (float)(1 / (total + 1));
    for (uint32_t i = 0; i < PPL_ROW_LANES; i++)
        row->narrow.probability[i] += share * (UNIT[position][i] - row->narrow.probability[i]);
    row->rest -= share * row->rest;

    const double own = (weight + 1) * (weight + 1) - 0.4;
    const double all = (total + 1) * (total + 1) - 0.4;
    const double rise = (total - weight) * (total + weight + 2) / (own * all);
    const float gained = (float)(rise > 0 ? rise : 0) * (float)(PPL_BITS_PER_NAT / 6) * share;
    row->pig_bits = (row->pig_bits * (float)total + gained) * (float)(1 / (total + 2));
}

/* A power of two, or a multiple of the period. */
static bool is_round(uint32_t tries)
{
    return (tries & (tries <= EXACT_PERIOD ? tries - 1 : EXACT_PERIOD - 1)) == 0;
}

static void cache_latest(struct ppl_counts *model, struct ppl_row *row)
{
    const struct ppl_latest *const latest = &model->latest;
    const struct ppl_forecast *const before = &latest->before;
    if (before->steady && latest->count > 0 && !ppl_row_is_wide(row) && !is_round(row->tries) &&
        model->slot[before->slot].epoch == model->epoch)
        advance_cache(row, latest->position, latest->weight, before->total);
    else if (latest->softened)
        ppl_counts_cache_state(model, before->slot);
    else
        cache_row(model, before->slot, before->action);
}

void ppl_counts_cache_state(struct ppl_counts *model, uint32_t slot)
{
    struct ppl_row *const row = ppl_rows_of(&model->rows, slot);
    const struct ppl_row *untried = NULL;
    for (uint32_t action = 0; action < model->rows.actions; action++) {
        if (untried && row[action].tries == 0) {
            row[action].pig_bits = untried->pig_bits;
            continue;
        }
        cache_row(model, slot, action);
        if (row[action].tries == 0 && !model->prior->tells_actions_apart)
            untried = &row[action];
    }
    model->slot[slot].epoch = model->epoch;
}

static void cache_if_stale(struct ppl_counts *model, uint32_t slot)
{
    if (model->slot[slot].epoch != model->epoch)
        ppl_counts_cache_state(model, slot);
}

/* A pass leaves out the states met during it, so that it ends however fast they come. */
static void sweep(struct ppl_counts *model)
{
    if (model->sweep >= model->sweep_end) {
        model->sweep = 0;
        model->sweep_end = model->rows.slots;
    }
    cache_if_stale(model, model->sweep++);
}

static uint32_t key_of(const struct ppl_counts *model, const ppl_observation *seen)
{
    return model->labels ? ppl_labels_find(model->labels, seen->label)
                         : ppl_counts_key(model, seen->state);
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
    uint32_t key = key_of(model, seen);
    if (key >= PPL_UNMET) {
        PPL_TRY(prepare_to_meet(model, seen, error));
        key = ppl_counts_add_slot(model, seen->state);
        ppl_counts_cache_state(model, key);
    }
    *slot = key;
    return PPL_OK;
}

void ppl_counts_soften(struct ppl_counts *model, uint32_t slot, uint32_t action, uint32_t divisor)
{
    struct ppl_row *const row = ppl_rows_of(&model->rows, slot) + action;
    model->slot[slot].tries -= row->tries;
    ppl_rows_soften(&model->rows, row, divisor);
    model->slot[slot].tries += row->tries;
    model->slot[slot].epoch = 0;
    model->latest.softened |= action == model->latest.before.action;
}

static void count(struct ppl_counts *model, struct ppl_latest *latest, struct ppl_row *row)
{
    latest->softened = false;
    if (model->adaptive)
        ppl_counts_watch(model, latest);
    if (row->tries == UINT32_MAX)
        ppl_counts_soften(model, latest->before.slot, latest->before.action, 2);

    if (latest->position == PPL_NONE)
        latest->position = ppl_rows_add_outcome(&model->rows, row, latest->next);
    const uint32_t now = ++*ppl_row_counter(&model->rows, row, latest->position);
    row->tries++;
    model->slot[latest->before.slot].tries++;

    if (ppl_row_is_wide(row) && !ppl_row_is_due(row)) {
        const double offset = row->wide.offset;
        const double former = now > 1 ? ppl_u_shifted(&model->count_u, now - 1, offset) : 0;
        row->wide.sum_u += ppl_u_shifted(&model->count_u, now, offset) - former;
        row->wide.steps++;
        model->rows.edges[row->wide.first + latest->position].weight = (float)(now + offset);
    }
}

/* Notes the row as it is before an observation, and returns the outcome's probability. */
static double note_before(struct ppl_counts *model, struct ppl_row *row, uint32_t slot,
                          uint32_t action, uint32_t next_state)
{
    struct ppl_latest *const latest = &model->latest;
    struct ppl_forecast *const before = &latest->before;
    ppl_forecast_row(model, row, slot, model->slot[slot].state, action, before);
    if (ppl_row_is_wide(row))
        rebuild_wide(model, row, before);
    latest->row = *row;
    before->row = &latest->row;
    latest->count =
        latest->position == PPL_NONE ? 0 : ppl_row_count(&model->rows, row, latest->position);
    latest->valid = true;
    latest->weight = ppl_forecast_weight(before, latest->key, next_state, latest->count);
    return latest->weight / before->total;
}

/* In a large world, the next step would otherwise start by waiting for memory. */
static void prefetch_state(const struct ppl_counts *model, uint32_t slot)
{
    const struct ppl_row *const row = ppl_rows_of(&model->rows, slot);
    for (uint32_t action = 0; action < model->rows.actions && action < PREFETCHED_ROWS; action++)
        __builtin_prefetch(&row[action]);
    __builtin_prefetch(&model->slot[slot]);
    if (model->per_slot)
        __builtin_prefetch((const char *)model->per_slot + slot * model->prior->slot_size);
}

ppl_status ppl_counts_learn(struct ppl_counts *model, uint32_t slot, uint32_t action,
                            const ppl_observation *seen, uint32_t *next_slot, double *probability,
                            ppl_error *error)
{
    const uint32_t key = key_of(model, seen);
    struct ppl_row *row = ppl_rows_of(&model->rows, slot) + action;
    const uint32_t position = ppl_row_position(&model->rows, row, key);
    if (position == PPL_NONE)
        PPL_TRY(ppl_rows_reserve_outcome(&model->rows, row, error));
    if (key >= PPL_UNMET) {
        PPL_TRY(prepare_to_meet(model, seen, error));
        row = ppl_rows_of(&model->rows, slot) + action;
    } else {
        prefetch_state(model, key);
    }

    struct ppl_latest *const latest = &model->latest;
    latest->key = key;
    latest->position = position;
    *probability = note_before(model, row, slot, action, seen->state);
    *next_slot = latest->next = key < PPL_UNMET ? key : ppl_counts_add_slot(model, seen->state);
    count(model, latest, row);
    model->steps++;
    if (model->prior->learn)
        model->prior->learn(model, latest);

    cache_latest(model, row);
    cache_if_stale(model, latest->next);
    if (model->steps % SWEEP_PERIOD == 0)
        sweep(model);
    return PPL_OK;
}

static ppl_status check_label(const struct ppl_counts *model, ppl_error *error)
{
    if (!model->labels)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "a bounded model knows states by number, not label");
    return PPL_OK;
}

ppl_status ppl_counts_meet(struct ppl_counts *model, const char *label, uint32_t *state,
                           ppl_error *error)
{
    PPL_TRY(check_label(model, error));
    return ppl_counts_enter(model, &(ppl_observation){.label = label}, state, error);
}

ppl_status ppl_counts_observe(struct ppl_counts *model, uint32_t state, uint32_t action,
                              uint32_t next, double *probability, ppl_error *error)
{
    PPL_TRY(ppl_counts_check_row(model, state, action, error));
    PPL_TRY(ppl_counts_check_row(model, next, action, error));
    ppl_observation seen = {.state = state};
    uint32_t slot = ppl_counts_key(model, state);
    if (slot >= PPL_UNMET)
        PPL_TRY(ppl_counts_enter(model, &seen, &slot, error));

    seen.state = next;
    seen.label = model->labels ? ppl_labels_text(model->labels, next) : NULL;
    double unwanted = 0;
    return ppl_counts_learn(model, slot, action, &seen, &slot,
                            probability ? probability : &unwanted, error);
}

ppl_status ppl_counts_observe_label(struct ppl_counts *model, uint32_t state, uint32_t action,
                                    const char *label, uint32_t *next, double *probability,
                                    ppl_error *error)
{
    PPL_TRY(check_label(model, error));
    PPL_TRY(ppl_counts_check_row(model, state, action, error));
    double unwanted = 0;
    return ppl_counts_learn(model, state, action, &(ppl_observation){.label = label}, next,
                            probability ? probability : &unwanted, error);
}
