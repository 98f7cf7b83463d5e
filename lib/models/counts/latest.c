/* The gain of the latest observation: the KL divergence of its row's forecast from the former. */
#include "models/counts/inside.h"

/* The divergence so far, and the outcomes that it has taken in one by one. */
struct comparison {
    const struct ppl_counts *model;
    const struct ppl_latest *latest;
    struct ppl_forecast before;
    struct ppl_forecast after;
    double nats;
    uint32_t taken[2 * PPL_MAX_FAVOURITES + 2]; /* keys */
    uint32_t taken_count;
    uint32_t taken_seen; /* of them, those that the row has seen */
    uint32_t taken_tries;
};

static void add(struct comparison *c, double outcomes, double weight_after, double weight_before)
{
    const double after = weight_after / c->after.total;
    const double before = weight_before / c->before.total;
    if (outcomes > 0)
        c->nats += outcomes * ppl_deviance(after, before, before - after);
}

static uint32_t count_before(const struct comparison *c, uint32_t position)
{
    const struct ppl_latest *const latest = c->latest;
    if (position >= latest->row.seen)
        return 0;
    if (!ppl_row_is_wide(&latest->row))
        return latest->row.narrow.count[position];
    const struct ppl_edge *const edge = &c->model->rows.edges[c->after.row->wide.first + position];
    return latest->softened ? edge->former : edge->count - (position == latest->position);
}

static bool is_taken(const struct comparison *c, uint32_t key)
{
    for (uint32_t i = 0; i < c->taken_count; i++)
        if (c->taken[i] == key)
            return true;
    return false;
}

/* Takes in one outcome. The states that were yet to be met stay one outcome, as they were. */
static void take(struct comparison *c, uint32_t key)
{
    const struct ppl_counts *const model = c->model;
    const bool unmet = !model->states && key >= c->before.outcomes - 1;
    if (unmet)
        key = PPL_NONE;
    if (is_taken(c, key))
        return;
    c->taken[c->taken_count++] = key;

    const uint32_t state = ppl_counts_state_of(model, key);
    const uint32_t slot = unmet && c->latest->key == PPL_NONE ? c->latest->next : key;
    const uint32_t position = ppl_row_position(&model->rows, c->after.row, slot);
    uint32_t count = 0;
    if (position != PPL_NONE) {
        count = ppl_row_count(&model->rows, c->after.row, position);
        c->taken_seen++;
        c->taken_tries += count;
    }
    double after = ppl_forecast_weight(&c->after, key, state, unmet ? 0 : count);
    for (uint32_t met = c->before.outcomes - 1; unmet && met < model->rows.slots; met++)
        after += ppl_forecast_weight(&c->after, met, met, met == slot ? count : 0);
    add(c, 1, after, ppl_forecast_weight(&c->before, key, state, count_before(c, position)));
}

/* Takes in the rest of the outcomes seen: all at once, if their weights have not changed. */
static void take_seen(struct comparison *c)
{
    const struct ppl_rows *const rows = &c->model->rows;
    const struct ppl_row *const row = c->after.row;
    if (c->before.offset == c->after.offset && !c->latest->softened) {
        const double weight =
            (row->tries - c->taken_tries) + (row->seen - c->taken_seen) * c->after.offset;
        add(c, 1, weight, weight);
        return;
    }
    for (uint32_t i = 0; i < row->seen; i++)
        if (i != c->latest->position && !is_taken(c, ppl_row_slot(rows, row, i)))
            add(c, 1, ppl_row_count(rows, row, i) + c->after.offset,
                count_before(c, i) + c->before.offset);
}

static double compare_forecasts(const struct ppl_counts *model)
{
    const struct ppl_latest *const latest = &model->latest;
    struct comparison c;
    c.model = model;
    c.latest = latest;
    c.before = latest->before;
    c.nats = 0;
    c.taken_count = c.taken_seen = c.taken_tries = 0;
    ppl_forecast_state(model, c.before.state, c.before.action, &c.after);
    /* A favourite that has been met since has a new key. */
    for (uint32_t i = 0; i < c.before.favourites; i++) {
        uint32_t *const key = &c.before.favourite[i].key;
        *key = *key < PPL_UNMET ? *key : ppl_counts_key(model, ppl_counts_state_of(model, *key));
    }

    take(&c, latest->next);
    if (!model->states)
        take(&c, PPL_NONE);
    for (uint32_t i = 0; i < c.before.favourites; i++)
        take(&c, c.before.favourite[i].key);
    for (uint32_t i = 0; i < c.after.favourites; i++)
        take(&c, c.after.favourite[i].key);
    take_seen(&c);

    const uint32_t done = c.taken_count + (c.after.row->seen - c.taken_seen) + c.after.awaited;
    add(&c, c.after.awaited, c.after.offset, c.before.offset);
    add(&c, c.before.outcomes - done, c.after.unseen, c.before.unseen);
    return c.nats;
}

static double actual_nats(const struct ppl_counts *model)
{
    const struct ppl_latest *const latest = &model->latest;
    if (latest->before.steady && latest->count > 0 && !latest->softened)
        return ppl_gain_nats(latest->weight, latest->before.total - latest->weight);
    return compare_forecasts(model);
}

void ppl_counts_latest_gain(const struct ppl_counts *model, double *predicted_bits,
                            double *actual_bits)
{
    *predicted_bits = *actual_bits = NAN;
    if (!model->latest.valid)
        return;
    *predicted_bits = model->prior->pig_nats(model, &model->latest.before) * PPL_BITS_PER_NAT;
    *actual_bits = actual_nats(model) * PPL_BITS_PER_NAT;
}
