/* Counter-based exploration: go where the model expects the fewest past visits. */
#include "agents/explorer/strategies/strategy.h"

struct counter {
    uint64_t *visits; /* [slots] */
    uint64_t total;
};

/* The outcomes that a row has not seen count as the mean of their states. */
static double expected_visits(const struct counter *counter, const struct ppl_situation *now,
                              const struct ppl_row *row)
{
    double expected = 0;
    uint64_t elsewhere = counter->total;
    for (uint32_t i = 0; i < row->seen; i++) {
        const uint64_t visits = counter->visits[ppl_row_slot(now->rows, row, i)];
        expected += ppl_row_probability(now->rows, row, i) * (double)visits;
        elsewhere -= visits;
    }
    const uint32_t unseen = ppl_situation_states(now) - row->seen;
    return unseen ? expected + row->rest * (double)elsewhere / unseen : expected;
}

static uint32_t choose(void *self, struct ppl_situation *now)
{
    const struct ppl_row *const row = ppl_rows_of(now->rows, now->here);
    for (uint32_t action = 0; action < now->rows->actions; action++)
        now->scores[action] = -expected_visits(self, now, &row[action]);
    return ppl_pick_best(now);
}

static ppl_status grow(void *self, const struct ppl_situation *now, size_t slots, ppl_error *error)
{
    (void)now;
    struct counter *const counter = self;
    return PPL_RESIZE(counter->visits, slots, error);
}

static void release(void *self)
{
    struct counter *const counter = self;
    free(counter->visits);
}

static void meet(void *self, const struct ppl_situation *now, uint32_t slot)
{
    (void)now;
    struct counter *const counter = self;
    counter->visits[slot] = 0;
}

static void learn(void *self, const struct ppl_situation *now, uint32_t from, uint32_t action)
{
    (void)from;
    (void)action;
    struct counter *const counter = self;
    counter->visits[now->here]++;
    counter->total++;
}

static void transfer(void *self, const struct ppl_situation *now, ppl_archive *archive)
{
    struct counter *const counter = self;
    ppl_archive_u64(archive, &counter->total);
    for (uint32_t slot = 0; slot < now->rows->slots; slot++)
        ppl_archive_u64(archive, &counter->visits[slot]);
}

const struct ppl_strategy ppl_counter_strategy = {
    .info = {"counter", "the lowest expected visit count of the next state", false},
    .size = sizeof(struct counter),
    .choose = choose,
    .grow = grow,
    .release = release,
    .meet = meet,
    .learn = learn,
    .transfer = transfer,
};
