#include "hidden/outing.h"

ppl_body *body;
ppl_agent *agent;

int go_home(void **state)
{
    (void)state;
    ppl_agent_free(agent);
    ppl_body_free(body);
    agent = NULL;
    body = NULL;
    return 0;
}
