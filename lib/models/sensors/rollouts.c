/*
 * A (1+1) evolution strategy over sequences of actions. A try redraws a stretch of the best one as
 * runs of held actions, on a time scale of its own, since one action may change little. Its worth
 * is the discounted sum of gain or of reward along the likeliest path, or how soon and near it
 * comes to the goal. Reward also counts the chance of pits and prizes beside that path.
 *
 * Chance seldom finds a way round an obstacle, so some tries retrace a remembered one instead.
 */
#include "models/sensors/rollouts.h"

#include "models/sensors/exits.h"

#include <math.h>

#define GAIN_DISCOUNT 0.99
/* Low, as a plan is soon made again and must get its first steps right. */
#define REWARD_DISCOUNT 0.95
/* Steps that count for less are not worth the time to look for exits. */
#define LEAST_WEIGHT 0.003
/* A place's gain is halved by this many visits, or an edge blurred by noise would attract for ever.
 */
#define PATIENCE 4.0

/* Gain is sought nearer than reward, and sampled, as it costs more than the step that has it. */
enum { GAIN_STEPS = 80, GAIN_STRIDE = 2, LONGEST_HOLD = 64 };

/* One try in so many retraces a path, to the best of one remembered step in so many. */
enum { RETRACE_PERIOD = 16, SAMPLE_STRIDE = 4 };

/* What plans are judged by. */
struct judge {
    const struct ppl_dynamics *dynamics;
    const double *start;
    const ppl_quest *quest;
    struct ppl_grid grid;
    uint16_t visits[PPL_PLACES];            /* for gain */
    struct ppl_exits exits[PPL_EXIT_KINDS]; /* for reward */
};

static void prepare(struct judge *judge, uint32_t blind_steps)
{
    const struct ppl_steps *const steps = &judge->dynamics->steps;
    for (enum ppl_exit_kind kind = 0;
         judge->quest->seeks == PPL_SEEKS_REWARD && kind < PPL_EXIT_KINDS; kind++)
        ppl_exits_find(judge->exits + kind, judge->dynamics, kind, REWARD_DISCOUNT, blind_steps);
    if (judge->quest->seeks != PPL_SEEKS_GAIN)
        return;
    judge->grid = ppl_steps_grid(steps, ppl_telling(judge->dynamics));
    for (uint32_t i = 0; i < steps->count; i++)
        judge->visits[ppl_steps_place(steps, judge->grid, ppl_steps_row(steps, i))]++;
}

/* Adds a step's reward to a path's worth. What follows counts only if the step is survived. */
static void earn(const struct judge *judge, const double *row, double *worth, double *discount)
{
    const bool may_exit = *discount > LEAST_WEIGHT && !ppl_row_ends(&judge->dynamics->steps, row);
    for (enum ppl_exit_kind kind = 0; may_exit && kind < PPL_EXIT_KINDS; kind++) {
        double paid = 0;
        const double chance =
            judge->exits[kind].count ? ppl_exits_chance(judge->exits + kind, row, &paid) : 0;
        *worth += *discount * chance * paid;
        *discount *= 1 - chance;
    }
    *worth += *discount * ppl_imagined_reward(judge->dynamics, row);
    *discount *= REWARD_DISCOUNT;
}

/* The most that can be earned from here on, if no reward is larger than those seen. */
static double most_reward(const struct ppl_steps *steps)
{
    return fmax(steps->high[ppl_field_of(steps->sensors + 1, PPL_NEXT)], 0) / (1 - REWARD_DISCOUNT);
}

/* Returns a plan's worth, or gives up early on one that cannot reach a bar. */
static double roll_out(struct ppl_plan *plan, const struct judge *judge, double bar)
{
    const struct ppl_steps *const steps = &judge->dynamics->steps;
    const ppl_quest *const quest = judge->quest;
    const uint32_t horizon = quest->seeks == PPL_SEEKS_GAIN ? GAIN_STEPS : PPL_PLAN_STEPS;
    const double most = most_reward(steps);
    double row[PPL_MOST_COLUMNS];
    memcpy(row, judge->start, steps->width * sizeof *row);
    double worth = quest->seeks == PPL_SEEKS_GOAL ? -INFINITY : 0;
    double discount = 1;
    double bits = 0;
    plan->arrives = false;
    for (plan->length = 0; plan->length < horizon;) {
        const bool samples = quest->seeks == PPL_SEEKS_GAIN && plan->length % GAIN_STRIDE == 0;
        ppl_imagine(judge->dynamics, plan->actions[plan->length++], row, samples ? &bits : NULL);
        if (samples)
            bits /= 1 + judge->visits[ppl_steps_place(steps, judge->grid, row)] / PATIENCE;
        ppl_row_move_on(steps, row);
        if (quest->seeks == PPL_SEEKS_GOAL) {
            const double distance = ppl_goal_distance(steps, quest->goal, row);
            plan->arrives = distance <= 1;
            if (plan->arrives)
                return PPL_PLAN_STEPS - plan->length - distance;
            worth = fmax(worth, -distance);
        } else if (quest->seeks == PPL_SEEKS_GAIN) {
            worth += discount * bits;
            discount *= GAIN_DISCOUNT;
        } else {
            earn(judge, row, &worth, &discount);
            if (worth + discount * most < bar)
                break;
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

/* The remembered step that did best for a quest, of a sample, so that another is found next time.
 */
static uint32_t find_success(const struct ppl_steps *steps, const ppl_quest *quest,
                             ppl_random *random)
{
    uint32_t best = 0;
    double highest = -INFINITY;
    const uint32_t first = ppl_draw_below(random, steps->count);
    for (uint32_t i = 0; i < steps->count; i += SAMPLE_STRIDE) {
        const uint32_t at = (first + i) % steps->count;
        const double *const row = ppl_steps_row(steps, at);
        const double worth = quest->seeks == PPL_SEEKS_GOAL
                                 ? -ppl_goal_distance(steps, quest->goal, row)
                                 : ppl_row_reward(steps, row);
        if (worth > highest) {
            highest = worth;
            best = at;
        }
    }
    return best;
}

static bool leads_to(const struct ppl_steps *steps, const double *row, const double *next)
{
    for (uint32_t sensor = 0; sensor < steps->sensors; sensor++)
        if (row[ppl_field_of(sensor, PPL_NEXT)] != next[ppl_field_of(sensor, PPL_VALUE)])
            return false;
    return true;
}

/* Takes the actions that once led to a success, from where that path came nearest to the start. */
static void retrace(struct ppl_plan *plan, const struct judge *judge, ppl_random *random)
{
    const struct ppl_steps *const steps = &judge->dynamics->steps;
    const uint32_t last = find_success(steps, judge->quest, random);
    uint32_t first = last;
    double least = INFINITY;
    for (uint32_t at = last; last - at < PPL_PLAN_STEPS; at--) {
        const double *const row = ppl_steps_row(steps, at);
        const double distance =
            ppl_rows_distance(steps, ppl_telling(judge->dynamics), PPL_VALUE, judge->start, row);
        if (distance < least) {
            least = distance;
            first = at;
        }
        if (at == 0 || !leads_to(steps, ppl_steps_row(steps, at - 1), row))
            break;
    }
    for (uint32_t i = 0; i < PPL_PLAN_STEPS; i++)
        plan->actions[i] =
            (uint32_t)ppl_steps_row(steps, first + i < last ? first + i : last)[PPL_ACTION];
}

void ppl_plan_improve(struct ppl_plan *plan, const struct ppl_dynamics *dynamics,
                      const double *start, const ppl_quest *quest, uint32_t tries,
                      uint32_t blind_steps, ppl_random *random)
{
    struct judge judge = {.dynamics = dynamics, .start = start, .quest = quest};
    prepare(&judge, blind_steps);
    double best = roll_out(plan, &judge, -INFINITY);
    for (uint32_t i = 0; i < tries; i++) {
        struct ppl_plan other = *plan;
        if (i % RETRACE_PERIOD == 0 && quest->seeks != PPL_SEEKS_GAIN && dynamics->steps.count > 0)
            retrace(&other, &judge, random);
        else
            vary(&other, dynamics->steps.actions, random);
        /* An equal takes over, so that it wanders where all is alike. */
        const double bar = best - 1e-9 * fabs(best);
        const bool is_same =
            memcmp(other.actions, plan->actions, plan->length * sizeof *plan->actions) == 0;
        const double worth = is_same ? best : roll_out(&other, &judge, bar);
        if (worth >= bar) {
            best = worth;
            *plan = other;
        }
    }
}

void ppl_plan_advance(struct ppl_plan *plan)
{
    memmove(plan->actions, plan->actions + 1, (PPL_PLAN_STEPS - 1) * sizeof *plan->actions);
}
