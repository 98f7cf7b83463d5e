/**
 * ppl/policy.h - what to do in each state, for the most reward or to reach a goal
 *
 * A policy is solved on what was seen: each action leads where it has led, as often. So a prior
 * opens no short cut and clouds no certain way, and an action never tried is never advised.
 * Hidden states are planned on as if they were known.
 *
 *     ppl_policy_for_goal(&known, goal, &policy, &error);
 *     ppl_policy_route(policy, from, &route, &error);
 *     ppl_policy_free(policy);
 *
 * A policy borrows what known points to, so free it before the learner takes another step.
 */
#ifndef PPL_POLICY_H
#define PPL_POLICY_H

#include <ppl/knowledge.h>

/** What the next step's reward is worth, beside this one's. */
#define PPL_DISCOUNT 0.99

/** What a policy says of one state. */
typedef struct ppl_advice {
    uint32_t action;    /* PPL_NONE at the goal, at an end, and where no way on is known */
    double value;       /* the discounted reward; or minus the expected steps, if it arrives */
    double probability; /* of arriving at the goal; NaN for reward */
} ppl_advice;

/** The likeliest way that following a policy takes to its goal. */
typedef struct ppl_route {
    uint32_t length;
    const uint32_t *actions; /* [length] */
    const uint32_t *states;  /* [length + 1] from the first to the goal */
    double expected_steps;   /* over all the ways that arrive */
    double probability;      /* of arriving, by any way */
} ppl_route;

typedef struct ppl_policy ppl_policy;

/**
 * Makes the policy, which the caller frees, that earns the most. It is PPL_E_UNSUPPORTED if no
 * reward is known. Cost: O(transitions seen) a sweep, for up to a few thousand sweeps.
 */
PPL_API ppl_status ppl_policy_for_reward(const ppl_knowledge *known, ppl_policy **policy,
                                         ppl_error *error);

/**
 * Makes the policy, which the caller frees, that is likeliest to reach goal within the episode,
 * and among those takes the fewest expected steps. Cost: O(transitions seen) a sweep; two sweeps
 * where outcomes are certain, and otherwise about as many as the steps that may be lost.
 */
PPL_API ppl_status ppl_policy_for_goal(const ppl_knowledge *known, ppl_where goal,
                                       ppl_policy **policy, ppl_error *error);

/** Frees a policy. Cost: O(1). */
PPL_API void ppl_policy_free(ppl_policy *policy);

/** Returns the advice for a state of the model. Its value is NaN if there is none. Cost: O(1). */
PPL_API ppl_advice ppl_policy_advise(const ppl_policy *policy, uint32_t state);

/**
 * Gives the route to a policy's goal, borrowed until the next route, or PPL_E_DOMAIN if no way is
 * known. From an observation, it starts at the likeliest hidden state. Cost: a few sweeps.
 */
PPL_API ppl_status ppl_policy_route(ppl_policy *policy, ppl_where from, ppl_route *route,
                                    ppl_error *error);

#endif
