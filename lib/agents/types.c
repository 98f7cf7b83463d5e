/* The library's agents. A new one is its own file and a row here. */
#include "base/check.h"

#include <ppl/context_agent.h>
#include <ppl/dirichlet_q.h>
#include <ppl/explorer.h>
#include <string.h>

static const ppl_agent_type *(*const types[])(void) = {
    ppl_explorer_type,
    ppl_context_agent_type,
    ppl_dirichlet_q_type,
};

const ppl_agent_type *ppl_agent_type_at(uint32_t index)
{
    return index < PPL_COUNT_OF(types) ? types[index]() : NULL;
}

const ppl_agent_type *ppl_agent_type_named(const char *name)
{
    for (size_t i = 0; i < PPL_COUNT_OF(types); i++)
        if (strcmp(types[i]()->name, name) == 0)
            return types[i]();
    return NULL;
}
