/* The agent handle, open to the runner so that a step checks nothing twice. */
#ifndef PPL_AGENTS_HANDLE_H
#define PPL_AGENTS_HANDLE_H

#include "body/checks.h"

#include <ppl/agent.h>

struct ppl_agent {
    ppl_agent_type type;
    void *self;
    ppl_body_info info;
    ppl_progress progress;
    const ppl_agent_type *declared; /* the caller's table, which identifies the type */
    ppl_setting *settings;
    ppl_seed seed;
};

/* Chooses, within an episode. */
static inline ppl_status ppl_agent_decide(ppl_agent *agent, uint32_t *action, ppl_error *error)
{
    PPL_TRY(agent->type.choose(agent->self, action, error));
    return *action == PPL_NONE ? PPL_OK : ppl_check_action(&agent->info, *action, error);
}

/* Observes a valid step, within an episode. */
static inline ppl_status ppl_agent_learn(ppl_agent *agent, uint32_t action,
                                         const ppl_observation *seen, ppl_error *error)
{
    ppl_observation going_on;
    if (seen->is_truncated) {
        going_on = *seen;
        going_on.episode_end = false;
        seen = &going_on;
    }
    PPL_TRY(agent->type.observe(agent->self, action, seen, error));
    agent->progress.steps++;
    agent->progress.episode_steps++;
    agent->progress.in_episode = !seen->episode_end && !seen->is_truncated;
    return PPL_OK;
}

#endif
