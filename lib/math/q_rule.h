/* The three-part update rule, shared by the Q-table and the agent that keeps its own values. */
#ifndef PPL_MATH_Q_RULE_H
#define PPL_MATH_Q_RULE_H

#include <ppl/q_table.h>

static inline ppl_q_parts ppl_q_weigh(const ppl_q_parts *weights, double utility, double future,
                                      double gain_nats)
{
    return (ppl_q_parts){weights->utility * utility, weights->future * future,
                         weights->epistemic * gain_nats};
}

static inline double ppl_q_total(ppl_q_parts parts)
{
    return parts.utility + parts.future + parts.epistemic;
}

#endif
