/* The gain of the latest observation: the KL divergence of its row's prediction from the former. */
#include "models/counts/predictive.h"

/* The divergence so far, and the outcomes that it has taken in one by one. */
struct comparison {
    const struct ppl_counts *model;
    const struct ppl_predictive *before;
    const struct ppl_predictive *after;
    double nats;
    uint32_t *taken; /* states */
    uint32_t taken_count;
    uint32_t taken_seen; /* of them, those that the row has seen */
    uint32_t taken_tries;
};

static void add(struct comparison *c, double outcomes, double weight_after, double weight_before)
{
    const double after = weight_after / c->after->total;
    const double before = weight_before / c->before->total;
    if (outcomes > 0)
        c->nats += outcomes * ppl_deviance(after, before, before - after);
}

static uint32_t count_before(const struct comparison *c, uint32_t position)
{
    const struct ppl_latest *const latest = &c->model->latest;
    if (position >= latest->row.seen)
        return 0;
    if (!ppl_row_is_wide(&latest->row))
        return latest->row.narrow.count[position];
    const struct ppl_edge *const edge =
        &c->model->rows.edges[c->after->counts->wide.first + position];
    return latest->softened ? edge->former : edge->count - (position == latest->position);
}

static bool is_taken(const struct comparison *c, uint32_t state)
{
    for (uint32_t i = 0; i < c->taken_count; i++)
        if (c->taken[i] == state)
            return true;
    return false;
}

/* The weight that a state has now. Gives the count that it had, if the row has seen it. */
static double weigh_now(struct comparison *c, uint32_t state, uint32_t *former)
{
    const struct ppl_rows *const rows = &c->model->rows;
    const struct ppl_row *const row = c->after->counts;
    const uint32_t position = ppl_row_find(rows, row, ppl_counts_slot_of(c->model, state));
    const uint32_t count = position == PPL_NONE ? 0 : ppl_row_count(rows, row, position);
    if (count > 0) {
        c->taken_seen++;
        c->taken_tries += count;
        *former = count_before(c, position);
    }
    return ppl_predictive_weight(c->after, state, count);
}

/* Takes in one outcome. The states that were yet to be met stay one outcome, as they were. */
static void take(struct comparison *c, uint32_t state)
{
    const uint32_t first_unmet = c->before->row.outcomes - 1;
    const bool unmet = !c->model->states && state >= first_unmet;
    state = unmet ? PPL_NONE : state;
    if (is_taken(c, state))
        return;
    c->taken[c->taken_count++] = state;
    uint32_t former = 0;
    double after = weigh_now(c, state, &former);
    for (uint32_t since = first_unmet; unmet && since < c->model->rows.slots; since++)
        after += weigh_now(c, since, &former);
    add(c, 1, after, ppl_predictive_weight(c->before, state, former));
}

/* Takes in the rest of the outcomes seen: all at once, if their weights have not changed. */
static void take_seen(struct comparison *c)
{
    const struct ppl_counts *const model = c->model;
    const struct ppl_row *const row = c->after->counts;
    const double pseudo = c->after->pseudo.seen;
    if (c->before->pseudo.seen == pseudo && !model->latest.softened) {
        const double weight = (row->tries - c->taken_tries) + (row->seen - c->taken_seen) * pseudo;
        add(c, 1, weight, weight);
        return;
    }
    for (uint32_t i = 0; i < row->seen; i++)
        if (i != model->latest.position &&
            !is_taken(c, model->slot[ppl_row_slot(&model->rows, row, i)].state))
            add(c, 1, ppl_row_count(&model->rows, row, i) + pseudo,
                count_before(c, i) + c->before->pseudo.seen);
}

static double actual_nats(const struct ppl_counts *model)
{
    const struct ppl_latest *const latest = &model->latest;
    const struct ppl_predictive *const before = &latest->before;
    if (before->pseudo.steady && latest->step.count > 0 && !latest->softened)
        return ppl_gain_nats(latest->weight, before->total - latest->weight);

    struct ppl_predictive after;
    ppl_predictive_of(model, before->row.state, before->row.action, &after);
    uint32_t taken[2 * PPL_MAX_FAVOURITES + 2];
    struct comparison c = {model, before, &after, .taken = taken};
    take(&c, latest->step.next);
    if (!model->states)
        take(&c, PPL_NONE);
    for (uint32_t i = 0; i < before->row.favourites; i++)
        take(&c, before->row.favourite[i].state);
    for (uint32_t i = 0; i < after.row.favourites; i++)
        take(&c, after.row.favourite[i].state);
    take_seen(&c);

    const uint32_t awaited = after.pseudo.awaited;
    const uint32_t done = c.taken_count + (after.row.seen - c.taken_seen) + awaited;
    add(&c, awaited, after.pseudo.seen, before->pseudo.seen);
    add(&c, before->row.outcomes - done, after.pseudo.unseen, before->pseudo.unseen);
    return c.nats;
}

void ppl_counts_latest_gain(const void *self, double *predicted_bits, double *actual_bits)
{
    const struct ppl_counts *const model = self;
    const bool valid = model->latest.valid;
    double weight[PPL_ROW_LANES];
    *predicted_bits = valid ? ppl_predictive_pig_bits(model, &model->latest.before, weight) : NAN;
    if (actual_bits)
        *actual_bits = valid ? actual_nats(model) * PPL_BITS_PER_NAT : NAN;
}
