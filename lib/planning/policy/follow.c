/* Reading a policy: in one state, or along the likeliest way to its goal (Viterbi). */
#include "base/check.h"
#include "planning/policy/inside.h"

#include <math.h>
#include <stdlib.h>

ppl_advice ppl_policy_advise(const ppl_policy *policy, uint32_t state)
{
    const uint32_t slot = ppl_model_slot(policy->known.model, state);
    if (slot == PPL_NONE)
        return (ppl_advice){PPL_NONE, NAN, NAN};
    const uint32_t action = policy->actions[slot];
    if (!policy->arrivals) {
        const bool is_known = action != PPL_NONE || ppl_knowledge_ends(&policy->known, slot);
        return (ppl_advice){action, is_known ? policy->values[slot] : NAN, NAN};
    }
    const struct ppl_arrival *const arrival = &policy->arrivals[slot];
    return (ppl_advice){action,
                        arrival->probability > 0 ? 0 - arrival->steps / arrival->probability : NAN,
                        fmin(arrival->probability, 1)};
}

/* Gives a slot a likelier way on, if it has one. Bits is the surprise of each slot's whole way. */
static bool improve(const ppl_policy *policy, uint32_t slot, double *bits, uint32_t *onward)
{
    const ppl_view *const view = &policy->view;
    const ppl_row *const row = ppl_view_row(view, slot, policy->actions[slot]);
    double total = 0;
    for (uint32_t i = 0; i < row->seen; i++)
        total += ppl_policy_weight(view, ppl_view_successor(view, row, i));
    const double before = bits[slot];
    for (uint32_t i = 0; i < row->seen; i++) {
        const ppl_successor next = ppl_view_successor(view, row, i);
        if (bits[next.slot] >= bits[slot])
            continue;
        const double way = bits[next.slot] + log2(total / ppl_policy_weight(view, next));
        onward[slot] = way < bits[slot] ? next.slot : onward[slot];
        bits[slot] = fmin(way, bits[slot]);
    }
    return bits[slot] < before;
}

/* Gives each slot the next on its likeliest way. */
static void find_ways(const ppl_policy *policy, double *bits, uint32_t *onward)
{
    const ppl_visit *const visits = policy->order.visits;
    for (uint32_t slot = 0; slot < policy->view.slots; slot++)
        bits[slot] = INFINITY;
    for (uint32_t i = 0; i < policy->goals; i++)
        bits[visits[i].node] = 0;
    for (bool is_moving = true; is_moving;) {
        is_moving = false;
        for (uint32_t i = policy->goals; i < policy->order.count; i++)
            if (policy->actions[visits[i].node] != PPL_NONE)
                is_moving |= improve(policy, visits[i].node, bits, onward);
    }
}

static ppl_status refuse_route(const ppl_policy *policy, uint32_t slot, ppl_error *error)
{
    const ppl_knowledge *const known = &policy->known;
    char from[PPL_NAME_SIZE];
    char to[PPL_NAME_SIZE];
    ppl_knowledge_name(known, (ppl_where){ppl_model_state_at(known->model, slot), false}, from);
    return PPL_FAIL(error, PPL_E_DOMAIN, "the learner knows no way from %.80s to %.80s%s", from,
                    ppl_knowledge_name(known, policy->goal, to),
                    ppl_knowledge_ends(known, slot) ? ": the episode ends before it sets out" : "");
}

static ppl_status trace(ppl_policy *policy, ppl_where from, double *scratch, ppl_route *route,
                        ppl_error *error)
{
    const uint32_t slots = policy->view.slots;
    PPL_TRY(ppl_knowledge_believe(&policy->known, from, scratch, error));
    uint32_t slot = 0;
    for (uint32_t other = 1; other < slots; other++)
        slot = scratch[other] > scratch[slot] ? other : slot;
    uint32_t *const onward = (uint32_t *)(void *)(scratch + slots);
    find_ways(policy, scratch, onward);
    if (isinf(scratch[slot]))
        return refuse_route(policy, slot, error);

    uint32_t *const states = policy->route;
    uint32_t *const actions = policy->route + slots;
    states[0] = ppl_model_state_at(policy->known.model, slot);
    const ppl_advice first = ppl_policy_advise(policy, states[0]);
    *route = (ppl_route){0, actions, states, 0 - first.value, first.probability};
    for (; policy->actions[slot] != PPL_NONE; slot = onward[slot]) {
        actions[route->length++] = policy->actions[slot];
        states[route->length] = ppl_model_state_at(policy->known.model, onward[slot]);
    }
    return PPL_OK;
}

ppl_status ppl_policy_route(ppl_policy *policy, ppl_where from, ppl_route *route, ppl_error *error)
{
    if (!policy->arrivals)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "a route needs a policy for a goal");
    double *const scratch = calloc(policy->view.slots, sizeof(double) + sizeof(uint32_t));
    const ppl_status status =
        scratch ? trace(policy, from, scratch, route, error) : PPL_OUT_OF_MEMORY(error);
    free(scratch);
    return status;
}
