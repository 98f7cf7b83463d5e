/* The library's strategies. */
#ifndef PPL_PLANNING_STRATEGIES_H
#define PPL_PLANNING_STRATEGIES_H

#include "planning/decision.h"

extern const ppl_strategy_type ppl_plan_strategy, ppl_vi_strategy, ppl_greedy_strategy,
    ppl_random_strategy, ppl_least_taken_strategy, ppl_counter_strategy, ppl_peig_q_strategy,
    ppl_vi_oracle_strategy, ppl_unembodied_strategy;

/* Copies the table of the strategy called name, or refuses the name with the choices. */
ppl_status ppl_strategy_named(const ppl_registry *registry, const char *name,
                              ppl_strategy_type *strategy, ppl_error *error);

#endif
