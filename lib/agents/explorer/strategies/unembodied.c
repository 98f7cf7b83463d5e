/* A control: the best action of any state, as if getting there took no steps. */
#include "agents/explorer/strategies/strategy.h"

static uint32_t destination(struct ppl_situation *now)
{
    const uint32_t states = ppl_model_states(now->model);
    uint32_t best = PPL_NONE;
    uint32_t ties = 0;
    float highest = -1;
    for (uint32_t state = 0; state < states; state++) {
        const uint32_t slot = ppl_counts_slot(now->model->self, state);
        if (slot != PPL_NONE && now->is_end[slot])
            continue;
        const float bits = slot == PPL_NONE ? ppl_highest_unmet_pig_bits(now, state)
                                            : ppl_highest_pig_bits(now->rows, slot);
        if (bits > highest) {
            highest = bits;
            ties = 0;
        }
        if (bits >= highest && ppl_draw_below(&now->random, ++ties) == 0)
            best = state;
    }
    return best;
}

/* Finds out before the first step whether the body can jump: no state has this number. */
static ppl_status reveal(void *self, ppl_body *body, ppl_error *error)
{
    (void)self;
    ppl_error cause;
    const ppl_status status = ppl_body_jump(body, PPL_NONE, &(ppl_observation){0}, &cause);
    return status == PPL_E_UNSUPPORTED ? PPL_FAIL(error, status, "%s", cause.message) : PPL_OK;
}

const struct ppl_strategy ppl_unembodied_strategy = {
    .info = {"unembodied", "the highest PIG of any state and action, jumping there", true},
    .choose = ppl_choose_greedily,
    .reveal = reveal,
    .destination = destination,
};
