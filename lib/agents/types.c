/* The library's agents. A new one is its own file and a row here. */
#include <ppl/agent.h>

const ppl_agent_type *const *ppl_agent_types(void)
{
    static const ppl_agent_type *const types[] = {NULL};
    return types;
}
