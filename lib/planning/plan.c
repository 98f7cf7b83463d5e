/*
 * The aim of vi at a constant cost, by asynchronous value iteration. The values are kept from step
 * to step, and each step backs up only the present state and one other in rotation. Gains mostly
 * fall as the model learns, so a stale value is too high, and draws the explorer to where it has
 * not been for long. Untried actions are left to the frontier search. In a small world,
 * where a few more backups make every value fresh, they are made while the values move.
 */
#include "planning/bellman.h"
#include "planning/frontier.h"
#include "planning/strategies.h"

#include <math.h>

/* Below vi's, so that stale values fade sooner; the frontier search makes up for the short sight.
 */
#define DISCOUNT 0.92F
/*
 * In a small world the rotation goes on, for so many turns, while values move by more than
 * these bits. Less would slow the many steps that have little left to learn.
 */
#define STALE_BITS 0.01F
#define MOST_TURNS 8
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

/*
 * Each new label promises a state full of untried actions, but what is learned of one that never
 * returns is worth nothing. So where a row has shown many such, they count as leading nowhere, and
 * its own gain fades with their number.
 */
__attribute__((noinline)) static double
open_ended_q(float *values, float mean, const ppl_view *view, const ppl_row *row, uint32_t slot)
{
    const struct ppl_gain_values v = {values, mean, DISCOUNT, PPL_MOST_SUCCESSORS_READ};
    uint32_t fleeting = 0;
    float lasting = 0;
    float sum = 0;
    for (uint32_t i = 0; i < row->seen && i < PPL_MOST_SUCCESSORS_READ; i++) {
        const ppl_successor next = ppl_view_successor(view, row, i);
        const bool is_fleeting = ppl_is_fleeting(view, next);
        fleeting += is_fleeting;
        lasting += is_fleeting ? 0 : next.probability;
        sum += is_fleeting ? 0 : next.probability * values[next.slot];
    }
    if (fleeting <= PPL_ROW_LANES)
        return ppl_gain_q(&v, view, row, slot, 0);
    const float fade = 1 / (float)row->seen;
    return row->pig_bits * fade * fade + DISCOUNT * (sum + (1 - lasting) * values[slot]);
}

__attribute__((always_inline)) static inline double q_value(const void *context,
                                                            const ppl_view *view,
                                                            const ppl_row *row, uint32_t slot,
                                                            uint32_t action)
{
    const struct ppl_gain_values *const v = context;
    if (__builtin_expect(ppl_row_is_wide(row), 0) && view->owner->info.states == 0)
        return open_ended_q(v->values, v->mean, view, row, slot);
    return ppl_gain_q(v, view, row, slot, action);
}

static struct ppl_gain_values values_of(const struct plan *plan)
{
    return (struct ppl_gain_values){plan->values, plan->mean, DISCOUNT, PPL_MOST_SUCCESSORS_READ};
}

/* Backs up the next slot in rotation, and returns whether its value was stale. */
__attribute__((always_inline)) static inline bool rotate(struct plan *plan, const ppl_decision *now)
{
    const struct ppl_gain_values v = values_of(plan);
    const ppl_view *const view = &now->view;
    const uint32_t slot = plan->cursor = (plan->cursor ? plan->cursor : view->slots) - 1;
    const float before = plan->values[slot];
    const float value = plan->values[slot] =
        now->is_end[slot] ? plan->values[now->start]
                          : floored(ppl_back_up_gain(q_value, &v, now, slot));
    plan->mean += (value - plan->mean) * (2 / (float)(view->slots + 1));
    return fabsf(value - before) > STALE_BITS;
}

__attribute__((noinline)) static void refresh(struct plan *plan, const ppl_decision *now)
{
    for (int turn = 2; rotate(plan, now) && turn < MOST_TURNS; turn++)
        continue;
}

/* Returns the action with the best score, or PPL_NONE if that is not plain. */
static inline uint32_t back_up(struct plan *plan, ppl_decision *now)
{
    const struct ppl_gain_values v = values_of(plan);
    const struct ppl_backup here = ppl_back_up_gain_here(q_value, &v, now);
    plan->values[now->view.here] = floored(here.value);
    if (rotate(plan, now) & (now->view.slots <= PPL_SMALL_WORLD))
        refresh(plan, now);
    return here.action;
}

static uint32_t choose(void *self, ppl_decision *now)
{
    struct plan *const plan = self;
    const uint32_t best = now->view.slots ? back_up(plan, now) : PPL_NONE;
    const ppl_model *const model = now->model;
    uint32_t advice = now->view.gains.advice;
    if (advice == PPL_NONE && model->type.advise)
        advice = model->type.advise(model->self, &(ppl_quest){PPL_SEEKS_GAIN, NULL});
    if (advice == PPL_NONE && plan->frontier.open_states)
        advice = ppl_frontier_advise(&plan->frontier, now, plan->values[now->view.here]);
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
    ppl_frontier_learn(&plan->frontier, now, from, action);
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
