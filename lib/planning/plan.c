/*
 * The aim of vi at a constant cost, by asynchronous value iteration. The values are kept from step
 * to step, and each step backs up only the present state and one other in rotation. Gains mostly
 * fall as the model learns, so a stale value is too high, and draws the explorer to where it has
 * not been for long. Untried actions are left to the frontier search.
 */
#include "planning/bellman.h"
#include "planning/frontier.h"
#include "planning/strategies.h"

/* Below vi's, so that stale values fade sooner; the frontier search makes up for the short sight.
 */
#define DISCOUNT 0.92F
/* No value is less, or it would sink into the slow subnormal numbers. */
#define LEAST_BITS 1e-25F

struct plan {
    float *values;   /* [slots] */
    float mean;      /* of the values, over about one rotation */
    uint32_t cursor; /* the slot last backed up in rotation */
    struct ppl_frontier frontier;
};

static float floored(double value)
{
    return (float)(value > LEAST_BITS ? value : LEAST_BITS);
}

/* Returns the action with the best score, or PPL_NONE if that is not plain. */
static inline uint32_t back_up(struct plan *plan, ppl_decision *now)
{
    const ppl_view *const view = &now->view;
    const struct ppl_gain_values v = {plan->values, plan->mean, DISCOUNT, PPL_MOST_SUCCESSORS_READ};
    const struct ppl_backup here = ppl_back_up_here(ppl_gain_q, &v, view, now->scores);
    v.values[view->here] = floored(here.value);

    const uint32_t slot = plan->cursor = (plan->cursor ? plan->cursor : view->slots) - 1;
    v.values[slot] = now->is_end[slot]
                         ? v.values[now->start]
                         : floored(ppl_back_up(ppl_gain_q, &v, view, slot, NULL).value);
    plan->mean += (v.values[slot] - plan->mean) * (2 / (float)(view->slots + 1));
    return here.action;
}

static uint32_t choose(void *self, ppl_decision *now)
{
    struct plan *const plan = self;
    const uint32_t best = now->view.slots ? back_up(plan, now) : PPL_NONE;
    uint32_t advice = now->view.gains.advice;
    if (advice == PPL_NONE && plan->frontier.open_states)
        advice = ppl_frontier_advise(&plan->frontier, now);
    if (advice != PPL_NONE)
        return advice;
    if (best != PPL_NONE && !now->view.gains.bits && !now->view.gains.value_bits)
        return best;
    ppl_add_gain_beyond_rows(now);
    return ppl_pick_best(now);
}

static void meet(void *self, const ppl_decision *now, uint32_t slot)
{
    struct plan *const plan = self;
    plan->values[slot] = ppl_highest_pig_bits(&now->view, slot);
    ppl_frontier_meet(&plan->frontier, now, slot);
}

static void learn(void *self, const ppl_decision *now, uint32_t from, uint32_t action)
{
    struct plan *const plan = self;
    if (plan->frontier.is_open[from] || ppl_view_row(&now->view, from, action)->tries == 1)
        ppl_frontier_review(&plan->frontier, now, from);
    if (now->is_end[now->view.here])
        plan->values[now->view.here] = plan->values[now->start];
}

static void renumber(void *self, const ppl_decision *now)
{
    struct plan *const plan = self;
    plan->cursor %= now->view.slots;
    ppl_frontier_renumber(&plan->frontier, now);
}

static void transfer(void *self, const ppl_decision *now, ppl_archive *archive)
{
    struct plan *const plan = self;
    ppl_transfer_values(plan->values, now->view.slots, archive);
    ppl_transfer_values(&plan->mean, 1, archive);
    ppl_archive_index(archive, &plan->cursor, now->view.slots + 1);
    ppl_frontier_transfer(&plan->frontier, now->view.slots, archive);
}

static ppl_status reserve(void *self, size_t slots, ppl_error *error)
{
    return ppl_bfs_reserve(&((struct plan *)self)->frontier.search, slots, error);
}

static void release(void *self)
{
    ppl_bfs_release(&((struct plan *)self)->frontier.search);
}

const ppl_strategy_type ppl_plan_strategy = {
    .size = sizeof(ppl_strategy_type),
    .name = "plan",
    .summary = "the aim of vi, at a cost per step that does not grow with the world",
    .needs_no_states = true,
    .self_size = sizeof(struct plan),
    .arrays = (const ppl_slot_array[]){PPL_SLOT_ARRAY(struct plan, values, false),
                                       PPL_SLOT_ARRAY(struct plan, frontier.is_open, false),
                                       PPL_SLOT_ARRAY(struct plan, frontier.waypoints, false),
                                       {0}},
    .choose = choose,
    .meet = meet,
    .learn = learn,
    .renumber = renumber,
    .transfer = transfer,
    .reserve = reserve,
    .release = release,
};
