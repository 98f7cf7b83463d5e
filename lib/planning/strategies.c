#include "planning/strategies.h"

#include "base/registry.h"
#include "base/sized.h"

static const ppl_strategy_type *const STRATEGIES[] = {
    &ppl_plan_strategy,        &ppl_vi_strategy,
    &ppl_greedy_strategy,      &ppl_random_strategy,
    &ppl_least_taken_strategy, &ppl_counter_strategy,
    &ppl_peig_q_strategy,      &ppl_vi_oracle_strategy,
    &ppl_unembodied_strategy,  NULL};
static const ppl_registry LIBRARY = {.size = sizeof LIBRARY, .strategies = STRATEGIES};

const ppl_strategy_type *ppl_registry_strategy_at(const ppl_registry *registry, uint32_t index)
{
    return ppl_type_at(PPL_TYPE_LIST(registry, &LIBRARY, strategies, "strategy"), index);
}

ppl_status ppl_strategy_named(const ppl_registry *registry, const char *name,
                              ppl_strategy_type *strategy, ppl_error *error)
{
    const ppl_strategy_type *const found =
        ppl_type_named(PPL_TYPE_LIST(registry, &LIBRARY, strategies, "strategy"), name, error);
    if (!found)
        return PPL_E_ARGUMENT;
    ppl_copy_sized(strategy, sizeof *strategy, found);
    if (strchr(name, ':'))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the strategy %s takes no argument", found->name);
    if (!strategy->choose)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "a strategy's type needs its size, name and choose");
    return PPL_OK;
}
