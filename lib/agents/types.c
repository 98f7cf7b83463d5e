/* The library's agents. A new one is its own folder and a row here. */
#include "base/check.h"
#include "base/registry.h"

#include <ppl/context_agent.h>
#include <ppl/dirichlet_q.h>
#include <ppl/explorer.h>

static const void *agent_at_or_named(const ppl_registry *registry, uint32_t index, const char *name,
                                     ppl_error *error)
{
    const ppl_agent_type *const agents[] = {ppl_explorer_type(), ppl_context_agent_type(),
                                            ppl_dirichlet_q_type(), NULL};
    const ppl_registry library = {.size = sizeof library, .agents = agents};
    const struct ppl_type_list list = PPL_TYPE_LIST(registry, &library, agents, "agent");
    return name ? ppl_type_named(list, name, error) : ppl_type_at(list, index);
}

const ppl_agent_type *ppl_registry_agent_at(const ppl_registry *registry, uint32_t index)
{
    return agent_at_or_named(registry, index, NULL, NULL);
}

ppl_status ppl_registry_agent(const ppl_registry *registry, const char *name,
                              const ppl_agent_type **type, ppl_error *error)
{
    *type = agent_at_or_named(registry, 0, name, error);
    return *type ? PPL_OK : PPL_E_ARGUMENT;
}

const ppl_agent_type *ppl_agent_type_at(uint32_t index)
{
    return ppl_registry_agent_at(NULL, index);
}

const ppl_agent_type *ppl_agent_type_named(const char *name)
{
    return agent_at_or_named(NULL, 0, name, NULL);
}
