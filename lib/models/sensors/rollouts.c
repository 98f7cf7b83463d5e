/*
 * A (1+1) evolution strategy over sequences of actions. A try redraws a stretch of the best one as
 * runs of held actions, on a time scale of its own, since one action may change little. Its worth
 * is the discounted sum of gain or of reward along the likeliest path, or how soon and near it
 * comes to the goal.
 */
#include "models/sensors/rollouts.h"

#include <math.h>

#define GAIN_DISCOUNT 0.99
/* Low, as a plan is soon made again and must get its first steps right. */
#define REWARD_DISCOUNT 0.95
/* A place's gain is halved by this many visits, or an edge blurred by noise would attract for ever.
 */
#define PATIENCE 4.0

/* Gain is sought nearer than reward, and sampled, as it costs more than the step that has it. */
enum { GAIN_STEPS = 80, GAIN_STRIDE = 2, LONGEST_HOLD = 64 };

/* How often each place has been visited. */
struct visits {
    struct ppl_grid grid;
    uint16_t counts[PPL_PLACES];
};

static uint32_t horizon_of(const ppl_quest *quest)
{
    return quest->seeks == PPL_SEEKS_GAIN ? GAIN_STEPS : PPL_PLAN_STEPS;
}

static double roll_out(struct ppl_plan *plan, const struct ppl_dynamics *dynamics,
                       const double *start, const ppl_quest *quest, const struct visits *visits)
{
    const struct ppl_steps *const steps = &dynamics->steps;
    double row[PPL_MOST_COLUMNS];
    memcpy(row, start, steps->width * sizeof *row);
    double worth = quest->seeks == PPL_SEEKS_GOAL ? -INFINITY : 0;
    double discount = 1;
    double bits = 0;
    plan->arrives = false;
    for (plan->length = 0; plan->length < horizon_of(quest);) {
        const bool samples = quest->seeks == PPL_SEEKS_GAIN && plan->length % GAIN_STRIDE == 0;
        ppl_imagine(dynamics, plan->actions[plan->length++], row, samples ? &bits : NULL);
        if (samples)
            bits /= 1 + visits->counts[ppl_steps_place(steps, visits->grid, row)] / PATIENCE;
        ppl_row_move_on(steps, row);
        if (quest->seeks == PPL_SEEKS_GOAL) {
            const double distance = ppl_goal_distance(steps, quest->goal, row);
            plan->arrives = distance <= 1;
            if (plan->arrives)
                return PPL_PLAN_STEPS - plan->length - distance;
            worth = fmax(worth, -distance);
        } else {
            worth += discount *
                     (quest->seeks == PPL_SEEKS_GAIN ? bits : ppl_imagined_reward(dynamics, row));
            discount *= quest->seeks == PPL_SEEKS_GAIN ? GAIN_DISCOUNT : REWARD_DISCOUNT;
        }
        if (ppl_row_ends(steps, row))
            break;
    }
    return worth;
}

/* Between 1 and most, evenly in its logarithm. */
static uint32_t draw_scale(ppl_random *random, uint32_t most)
{
    return (uint32_t)pow(most + 1, ppl_draw_uniform(random));
}

static void vary(struct ppl_plan *plan, uint32_t actions, ppl_random *random)
{
    const uint32_t way = ppl_draw_below(random, 4);
    const uint32_t from = ppl_draw_below(random, 2) ? draw_scale(random, plan->length) - 1
                                                    : ppl_draw_below(random, plan->length);
    const uint32_t scale = draw_scale(random, LONGEST_HOLD);
    /* The last way draws a short stretch and shifts the rest, which keeps a swing in phase. */
    uint32_t to = way < 2 ? PPL_PLAN_STEPS : from + draw_scale(random, LONGEST_HOLD / 2);
    to = to < PPL_PLAN_STEPS ? to : PPL_PLAN_STEPS;
    uint32_t *const list = plan->actions;
    if (way == 3 && ppl_draw_below(random, 2)) {
        memmove(list + from, list + to, (PPL_PLAN_STEPS - to) * sizeof *list);
        return;
    }
    if (way == 3)
        memmove(list + to, list + from, (PPL_PLAN_STEPS - to) * sizeof *list);
    for (uint32_t at = from; at < to;) {
        const uint32_t action = ppl_draw_below(random, actions);
        for (uint32_t hold = scale / 2 + 1 + ppl_draw_below(random, scale); hold && at < to; hold--)
            list[at++] = action;
    }
}

void ppl_plan_improve(struct ppl_plan *plan, const struct ppl_dynamics *dynamics,
                      const double *start, const ppl_quest *quest, uint32_t tries,
                      ppl_random *random)
{
    const struct ppl_steps *const steps = &dynamics->steps;
    struct visits visits = {.grid = ppl_steps_grid(steps, ppl_telling(dynamics))};
    for (uint32_t i = 0; i < steps->count; i++)
        visits.counts[ppl_steps_place(steps, visits.grid, ppl_steps_row(steps, i))]++;

    double best = roll_out(plan, dynamics, start, quest, &visits);
    for (uint32_t i = 0; i < tries; i++) {
        struct ppl_plan other = *plan;
        vary(&other, dynamics->steps.actions, random);
        const double worth = roll_out(&other, dynamics, start, quest, &visits);
        /* An equal takes over, so that it wanders where all is alike. */
        if (worth >= best - 1e-9 * fabs(best)) {
            best = worth;
            *plan = other;
        }
    }
}

void ppl_plan_advance(struct ppl_plan *plan)
{
    memmove(plan->actions, plan->actions + 1, (PPL_PLAN_STEPS - 1) * sizeof *plan->actions);
}
