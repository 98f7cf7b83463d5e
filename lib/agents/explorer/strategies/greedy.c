/* The robot of Nilles (2014), which looks no further than the next action. */
#include "agents/explorer/strategies/strategy.h"

uint32_t ppl_choose_greedily(void *self, struct ppl_situation *now)
{
    (void)self;
    for (uint32_t action = 0; action < now->rows->actions; action++)
        now->scores[action] = ppl_pig_bits_here(now, action);
    return ppl_pick_best(now);
}

const struct ppl_strategy ppl_greedy_strategy = {
    .info = {"greedy", "the highest PIG in this state", false},
    .choose = ppl_choose_greedily,
};
