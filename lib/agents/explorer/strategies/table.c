#include "agents/explorer/strategies/strategy.h"

#include "base/choices.h"

extern const struct ppl_strategy ppl_plan_strategy, ppl_vi_strategy, ppl_greedy_strategy,
    ppl_random_strategy, ppl_least_taken_strategy, ppl_counter_strategy, ppl_peig_q_strategy,
    ppl_vi_oracle_strategy, ppl_unembodied_strategy;

static const struct ppl_strategy *const strategies[] = {
    &ppl_plan_strategy,   &ppl_vi_strategy,          &ppl_greedy_strategy,
    &ppl_random_strategy, &ppl_least_taken_strategy, &ppl_counter_strategy,
    &ppl_peig_q_strategy, &ppl_vi_oracle_strategy,   &ppl_unembodied_strategy,
};

const ppl_strategy_info *ppl_strategy_at(uint32_t index)
{
    return index < PPL_COUNT_OF(strategies) ? &strategies[index]->info : NULL;
}

ppl_status ppl_strategy_named(const char *name, const struct ppl_strategy **strategy,
                              ppl_error *error)
{
    for (size_t i = 0; i < PPL_COUNT_OF(strategies); i++) {
        if (strcmp(name, strategies[i]->info.name) == 0) {
            *strategy = strategies[i];
            return PPL_OK;
        }
    }

    ppl_fail(error, PPL_E_ARGUMENT, "there is no strategy \"%.64s\"; the choices are:", name);
    for (size_t i = 0; i < PPL_COUNT_OF(strategies); i++)
        ppl_add_choice(error, strategies[i]->info.name);
    return PPL_E_ARGUMENT;
}
