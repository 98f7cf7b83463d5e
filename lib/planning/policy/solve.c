/*
 * Modified policy iteration, by Gauss-Seidel sweeps.
 * With f(t) the share of an action's tries that led to t:
 *
 *     reward  Q = r + discount sum f(t) V(t)
 *     goal    Q = -1 + sum f(t) V(t),   V = 0 at the goal, and never below -FAILURE
 *
 * The second is a stochastic shortest path with a price on giving up (Kolobov, Mausam and Weld
 * 2012). The term in which t is the slot itself is solved for, and sweeps run back from the goal,
 * so the first is already exact where outcomes are certain.
 */
#include "planning/bellman.h"
#include "planning/policy/inside.h"

#include <math.h>
#include <stdlib.h>

/* In steps: more than any way has, yet small enough to leave six decimals of a step. */
#define FAILURE 1e9
/* A hidden state is no place of the goal unless it shows it this often, even with noisy sensors. */
#define LEAST_SHOWING 0.25
/* Rounds times transitions, after which it gives up: about a minute. */
#define MOST_WORK UINT64_C(3000000000)
/* These read one action's row only. More would be spent on actions that are no longer the best. */
enum { SWEEPS_BETWEEN_CHOICES = 7 };

/* The part of a successor's weight with which the episode ends there, short of any goal. */
static inline double weight_cut_short(const ppl_policy *policy, ppl_successor next, double ends)
{
    const bool is_safe = ends == 0 || (policy->arrivals && policy->values[next.slot] == 0);
    return is_safe ? 0 : ends * ppl_policy_weight(&policy->view, next);
}

static inline double q_value(const void *context, const ppl_view *view, const ppl_row *row,
                             uint32_t slot, uint32_t action)
{
    const ppl_policy *const policy = context;
    if (row->tries == 0) /* though a model of hidden states may list what it guesses */
        return -DBL_MAX;
    const double ends = ppl_knowledge_cuts_short(&policy->known, slot, action);
    double stay = 0;
    double leave = 0;
    double future = 0;
    for (uint32_t i = 0; i < row->seen; i++) {
        const ppl_successor next = ppl_view_successor(view, row, i);
        const double cut = weight_cut_short(policy, next, ends);
        const double weight = ppl_policy_weight(view, next) - cut;
        *(next.slot == slot ? &stay : &leave) += weight;
        future += next.slot == slot ? 0 : weight * policy->values[next.slot];
        leave += cut;
        future -= policy->arrivals ? cut * FAILURE : 0;
    }
    if (policy->arrivals)
        return leave > 0 ? (future - stay - leave) / leave : -DBL_MAX;
    const ppl_mean *const mean = &policy->known.rewards[ppl_row_index(view, slot, action)];
    const double reward = (stay + leave) * (mean->count ? mean->value : policy->least_reward);
    return stay + leave > 0 ? (reward + PPL_DISCOUNT * future) / (leave + (1 - PPL_DISCOUNT) * stay)
                            : -DBL_MAX;
}

/* The same backup under the slot's own action, with arriving and the steps kept apart. */
static struct ppl_arrival follow(const ppl_policy *policy, uint32_t slot)
{
    const ppl_view *const view = &policy->view;
    const ppl_row *const row = ppl_view_row(view, slot, policy->actions[slot]);
    const double ends = ppl_knowledge_cuts_short(&policy->known, slot, policy->actions[slot]);
    struct ppl_arrival sum = {0, 0};
    double total = 0;
    double leave = 0;
    for (uint32_t i = 0; i < row->seen; i++) {
        const ppl_successor next = ppl_view_successor(view, row, i);
        const double cut = weight_cut_short(policy, next, ends);
        const double weight = next.slot == slot ? 0 : ppl_policy_weight(view, next) - cut;
        total += ppl_policy_weight(view, next);
        leave += weight + cut;
        sum.probability += weight * policy->arrivals[next.slot].probability;
        sum.steps += weight * policy->arrivals[next.slot].steps;
    }
    const double probability = sum.probability / leave;
    return (struct ppl_arrival){probability, (sum.steps + total * probability) / leave};
}

/* Chooses anew if given room for scores. Returns whether the slot's value has yet to settle. */
static bool back_up(ppl_policy *policy, uint32_t slot, double *scores)
{
    const ppl_view *const view = &policy->view;
    uint32_t *const action = &policy->actions[slot];
    if (scores ? ppl_knowledge_ends(&policy->known, slot) : *action == PPL_NONE)
        return false;
    const double value =
        scores ? ppl_back_up(q_value, policy, view, slot, scores).value
               : q_value(policy, view, ppl_view_row(view, slot, *action), slot, *action);
    if (!(value > (policy->arrivals ? -FAILURE : -DBL_MAX)))
        return false;
    const double change = fabs(value - policy->values[slot]);
    policy->values[slot] = value;
    if (scores)
        for (*action = 0; scores[*action] != value;)
            ++*action;
    if (!policy->arrivals)
        return change > 1e-9 * fabs(value);
    policy->arrivals[slot] = follow(policy, slot);
    return change > 1e-6;
}

static bool sweep(ppl_policy *policy, double *scores)
{
    enum { AHEAD = 8 };
    const ppl_visit *const visits = policy->order.visits;
    bool is_moving = false;
    for (uint32_t i = policy->goals; i < policy->order.count; i++) {
        /* The order leaps about in memory, and waiting for rows would take most of the time. */
        const uint32_t soon = visits[i + AHEAD < policy->order.count ? i + AHEAD : i].node;
        const uint32_t action = policy->actions[soon];
        __builtin_prefetch(ppl_view_row(&policy->view, soon, action == PPL_NONE ? 0 : action));
        is_moving |= back_up(policy, visits[i].node, scores);
    }
    return is_moving;
}

static ppl_status sweep_until_settled(ppl_policy *policy, ppl_error *error)
{
    double scores[PPL_MAX_ACTIONS] = {0};
    for (uint64_t round = 0; sweep(policy, scores); round++) {
        if (round > MOST_WORK / (policy->view.transitions + 10))
            return PPL_FAIL(error, PPL_E_LIMIT,
                            "the values do not settle: the model is too large for such rare ways");
        for (int i = 0; round > 0 && i < SWEEPS_BETWEEN_CHOICES; i++)
            sweep(policy, NULL);
    }
    return PPL_OK;
}

/* Counts in ends[t] the steps into each slot t. Given sources, files their origins below that. */
static void file_steps(const ppl_policy *policy, size_t *ends, uint32_t *sources)
{
    const ppl_view *const view = &policy->view;
    for (uint32_t slot = 0; slot < view->slots; slot++)
        for (uint32_t action = 0; action < view->actions; action++) {
            const ppl_row *const row = ppl_view_row(view, slot, action);
            for (uint32_t i = 0; i < row->seen; i++) {
                const uint32_t next = ppl_view_successor(view, row, i).slot;
                if (sources)
                    sources[--ends[next]] = slot;
                else
                    ends[next]++;
            }
        }
}

/* Extends the order from its roots to every slot that has led to one. */
static ppl_status search_back(ppl_policy *policy, ppl_error *error)
{
    const uint32_t slots = policy->view.slots;
    size_t *const first = calloc((size_t)slots + 1, sizeof *first);
    if (!first)
        return PPL_OUT_OF_MEMORY(error);
    file_steps(policy, first, NULL);
    for (uint32_t slot = 0; slot < slots; slot++)
        first[slot + 1] += first[slot];
    uint32_t *const sources = calloc(first[slots] + 1, sizeof *sources);
    if (sources)
        file_steps(policy, first, sources);
    for (const ppl_visit *visit; sources && (visit = ppl_bfs_next(&policy->order));)
        for (size_t i = first[visit->node]; i < first[visit->node + 1]; i++)
            ppl_bfs_reach(&policy->order, sources[i], visit);
    const ppl_status status = sources ? PPL_OK : PPL_OUT_OF_MEMORY(error);
    free(first);
    free(sources);
    return status;
}

static ppl_status prepare_for_goal(ppl_policy *policy, ppl_error *error)
{
    const ppl_view *const view = &policy->view;
    policy->arrivals = calloc(view->slots, sizeof *policy->arrivals);
    policy->route = calloc(view->slots, 2 * sizeof *policy->route);
    if (!policy->arrivals || !policy->route)
        return PPL_OUT_OF_MEMORY(error);
    PPL_TRY(ppl_knowledge_believe(&policy->known, policy->goal, policy->values, error));

    /* A hidden state that shows the goal far less often than another does so by a misreading. */
    double best = 0;
    for (uint32_t slot = 0; slot < view->slots; slot++)
        if (policy->values[slot] > 0)
            best = fmax(best, policy->values[slot] = ppl_where_matches(policy->goal, view, slot));
    if (best < LEAST_SHOWING)
        return PPL_FAIL(
            error, PPL_E_DOMAIN, "the learner cannot yet tell where %.80s is seen",
            ppl_knowledge_name(&policy->known, policy->goal, (char[PPL_NAME_SIZE]){""}));
    for (uint32_t slot = 0; slot < view->slots; slot++) {
        const bool is_goal = policy->values[slot] > best / 2;
        policy->values[slot] = is_goal ? 0 : -FAILURE;
        policy->arrivals[slot].probability = is_goal;
        policy->goals += is_goal && ppl_bfs_reach(&policy->order, slot, NULL);
    }
    return search_back(policy, error);
}

static ppl_status prepare_for_reward(ppl_policy *policy, ppl_error *error)
{
    const ppl_view *const view = &policy->view;
    const ppl_mean *const rewards = policy->known.rewards;
    const double least = policy->least_reward = ppl_knowledge_least_reward(&policy->known, view);
    if (!isfinite(least / (1 - PPL_DISCOUNT)))
        return PPL_FAIL(error, PPL_E_UNSUPPORTED, "the learner knows of no reward");
    for (uint32_t slot = 0; slot < view->slots; slot++) {
        /* Where nothing was tried, the worst is feared. */
        if (!ppl_knowledge_ends(&policy->known, slot))
            policy->values[slot] = least / (1 - PPL_DISCOUNT);
        for (uint32_t action = 0; action < view->actions; action++)
            if (rewards[ppl_row_index(view, slot, action)].value > least)
                ppl_bfs_reach(&policy->order, slot, NULL);
    }
    PPL_TRY(search_back(policy, error));
    for (uint32_t slot = 0; slot < view->slots; slot++)
        ppl_bfs_reach(&policy->order, slot, NULL);
    return PPL_OK;
}

static ppl_status solve(ppl_policy *policy, const ppl_knowledge *known, const ppl_where *goal,
                        ppl_error *error)
{
    PPL_TRY(ppl_knowledge_open(known, &policy->known, &policy->view, error));
    const size_t slots = policy->view.slots;
    if (slots == 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the learner has met no state");
    PPL_TRY(ppl_bfs_reserve(&policy->order, slots, error));
    policy->values = calloc(slots, sizeof *policy->values);
    policy->actions = calloc(slots, sizeof *policy->actions);
    if (!policy->values || !policy->actions)
        return PPL_OUT_OF_MEMORY(error);
    for (size_t slot = 0; slot < slots; slot++)
        policy->actions[slot] = PPL_NONE;
    if (goal)
        policy->goal = *goal;
    PPL_TRY(goal ? prepare_for_goal(policy, error) : prepare_for_reward(policy, error));
    return sweep_until_settled(policy, error);
}

static ppl_status make(const ppl_knowledge *known, const ppl_where *goal, ppl_policy **policy,
                       ppl_error *error)
{
    ppl_policy *const made = calloc(1, sizeof *made);
    const ppl_status status = made ? solve(made, known, goal, error) : PPL_OUT_OF_MEMORY(error);
    if (status == PPL_OK)
        *policy = made;
    else
        ppl_policy_free(made);
    return status;
}

ppl_status ppl_policy_for_reward(const ppl_knowledge *known, ppl_policy **policy, ppl_error *error)
{
    return make(known, NULL, policy, error);
}

ppl_status ppl_policy_for_goal(const ppl_knowledge *known, ppl_where goal, ppl_policy **policy,
                               ppl_error *error)
{
    return make(known, &goal, policy, error);
}

void ppl_policy_free(ppl_policy *policy)
{
    if (!policy)
        return;
    ppl_bfs_release(&policy->order);
    free(policy->values);
    free(policy->actions);
    free(policy->arrivals);
    free(policy->route);
    free(policy);
}
