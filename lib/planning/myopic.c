/* The strategies that keep nothing, and look no further than the next action. */
#include "planning/strategies.h"

/* The robot of Nilles (2014). */
static uint32_t choose_greedily(void *self, ppl_decision *now)
{
    (void)self;
    for (uint32_t action = 0; action < now->view.actions; action++)
        now->scores[action] = ppl_view_gain_bits(&now->view, action);
    return ppl_pick_best(now);
}

const ppl_strategy_type ppl_greedy_strategy = {
    .size = sizeof(ppl_strategy_type),
    .name = "greedy",
    .summary = "the highest PIG in this state",
    .needs_no_states = true,
    .choose = choose_greedily,
};

static uint32_t choose_at_random(void *self, ppl_decision *now)
{
    (void)self;
    return ppl_draw_below(now->random, now->view.actions);
}

const ppl_strategy_type ppl_random_strategy = {
    .size = sizeof(ppl_strategy_type),
    .name = "random",
    .summary = "any action, with equal chances",
    .needs_no_states = true,
    .choose = choose_at_random,
};

static uint32_t choose_least_taken(void *self, ppl_decision *now)
{
    (void)self;
    for (uint32_t action = 0; action < now->view.actions; action++)
        now->scores[action] = -(double)ppl_view_row(&now->view, now->view.here, action)->tries;
    return ppl_pick_best(now);
}

const ppl_strategy_type ppl_least_taken_strategy = {
    .size = sizeof(ppl_strategy_type),
    .name = "least-taken",
    .summary = "the fewest tries in this state",
    .choose = choose_least_taken,
};

/* A control: the best state of all, as if getting there took no steps. */
static uint32_t best_state(void *self, ppl_decision *now)
{
    (void)self;
    uint32_t best = PPL_NONE;
    uint32_t ties = 0;
    float highest = -1;
    for (uint32_t state = 0; state < now->model->info.states; state++) {
        const uint32_t slot = ppl_view_slot(&now->view, state);
        if (slot != PPL_NONE && now->is_end[slot])
            continue;
        const float bits = slot == PPL_NONE ? ppl_highest_unmet_pig_bits(&now->view, state)
                                            : ppl_highest_pig_bits(&now->view, slot);
        if (bits > highest) {
            highest = bits;
            ties = 0;
        }
        if (bits >= highest && ppl_draw_below(now->random, ++ties) == 0)
            best = state;
    }
    return best;
}

/* Finds out before the first step whether the body can jump: no state has this number. */
static ppl_status try_jumping(void *self, ppl_body *body, ppl_error *error)
{
    (void)self;
    ppl_error cause;
    const ppl_status status = ppl_body_jump(body, PPL_NONE, &(ppl_observation){0}, &cause);
    return status == PPL_E_UNSUPPORTED ? PPL_FAIL(error, status, "%s", cause.message) : PPL_OK;
}

const ppl_strategy_type ppl_unembodied_strategy = {
    .size = sizeof(ppl_strategy_type),
    .name = "unembodied",
    .summary = "the highest PIG of any state and action, jumping there",
    .is_control = true,
    .choose = choose_greedily,
    .reveal = try_jumping,
    .destination = best_state,
};
