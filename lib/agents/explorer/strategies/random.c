#include "agents/explorer/strategies/strategy.h"

static uint32_t choose(void *self, struct ppl_situation *now)
{
    (void)self;
    return ppl_draw_below(&now->random, now->rows->actions);
}

const struct ppl_strategy ppl_random_strategy = {
    .info = {"random", "any action, with equal chances", false},
    .choose = choose,
};
