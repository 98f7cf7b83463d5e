#include "agents/explorer/strategies/strategy.h"

static uint32_t choose(void *self, struct ppl_situation *now)
{
    (void)self;
    const struct ppl_row *const row = ppl_rows_of(now->rows, now->here);
    for (uint32_t action = 0; action < now->rows->actions; action++)
        now->scores[action] = -(double)row[action].tries;
    return ppl_pick_best(now);
}

const struct ppl_strategy ppl_least_taken_strategy = {
    .info = {"least-taken", "the fewest tries in this state", false},
    .choose = choose,
};
