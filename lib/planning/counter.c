/* Counter-based exploration (Thrun 1992): go where the model expects the fewest past visits. */
#include "planning/strategies.h"

struct counter {
    uint64_t *visits; /* [slots] */
    uint64_t total;
};

/* The outcomes that a row has not seen count as the mean of their states. */
static double expected_visits(const struct counter *counter, const ppl_view *view,
                              const ppl_row *row)
{
    double expected = 0;
    uint64_t elsewhere = counter->total;
    for (uint32_t i = 0; i < row->seen; i++) {
        const ppl_successor next = ppl_view_successor(view, row, i);
        expected += next.probability * (double)counter->visits[next.slot];
        elsewhere -= counter->visits[next.slot];
    }
    const uint32_t unseen = view->slots + view->unmet - row->seen;
    return unseen ? expected + row->rest * (double)elsewhere / unseen : expected;
}

static uint32_t choose(void *self, ppl_decision *now)
{
    const ppl_view *const view = &now->view;
    for (uint32_t action = 0; action < view->actions; action++)
        now->scores[action] = -expected_visits(self, view, ppl_view_row(view, view->here, action));
    return ppl_pick_best(now);
}

static void learn(void *self, const ppl_decision *now, uint32_t from, uint32_t action)
{
    (void)from;
    (void)action;
    struct counter *const counter = self;
    counter->visits[now->view.here]++;
    counter->total++;
}

static void transfer(void *self, const ppl_decision *now, ppl_archive *archive)
{
    struct counter *const counter = self;
    ppl_archive_u64(archive, &counter->total);
    for (uint32_t slot = 0; slot < now->view.slots; slot++)
        ppl_archive_u64(archive, &counter->visits[slot]);
}

const ppl_strategy_type ppl_counter_strategy = {
    .size = sizeof(ppl_strategy_type),
    .name = "counter",
    .summary = "the lowest expected visit count of the next state",
    .self_size = sizeof(struct counter),
    .arrays = (const ppl_slot_array[]){PPL_SLOT_ARRAY(struct counter, visits, false), {0}},
    .choose = choose,
    .learn = learn,
    .transfer = transfer,
};
