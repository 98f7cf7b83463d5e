/* Making an agent and stepping it. */
#include "agents/handle.h"

#include "base/sized.h"
#include "body/values.h"

#include <stdlib.h>

static ppl_status start(ppl_agent *agent, const ppl_registry *registry, const ppl_setting *settings,
                        ppl_error *error)
{
    const ppl_agent_type *const type = &agent->type;
    PPL_TRY(ppl_sensors_keep(&agent->info, error));
    if (!(type->name && (type->create || type->create_with) && type->destroy && type->begin &&
          type->choose && type->observe))
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "an agent's type needs its size, name, create, destroy, begin, choose "
                        "and observe");
    PPL_TRY(ppl_check_body_info(&agent->info, error));
    PPL_TRY(ppl_settings_copy(settings, &agent->settings, error));
    if (type->create_with)
        return type->create_with(registry, &agent->info, agent->settings, agent->seed, &agent->self,
                                 error);
    return type->create(&agent->info, agent->settings, agent->seed, &agent->self, error);
}

ppl_status ppl_agent_new(const ppl_agent_type *type, const ppl_body_info *info,
                         const ppl_setting *settings, ppl_seed seed, ppl_agent **agent,
                         ppl_error *error)
{
    return ppl_agent_new_with(NULL, type, info, settings, seed, agent, error);
}

ppl_status ppl_agent_new_with(const ppl_registry *registry, const ppl_agent_type *type,
                              const ppl_body_info *info, const ppl_setting *settings, ppl_seed seed,
                              ppl_agent **agent, ppl_error *error)
{
    ppl_agent *const made = calloc(1, sizeof *made);
    if (!made)
        return PPL_OUT_OF_MEMORY(error);
    ppl_copy_sized(&made->type, sizeof made->type, type);
    ppl_copy_sized(&made->info, sizeof made->info, info);
    made->declared = type;
    made->seed = seed;

    const ppl_status status = start(made, registry, settings, error);
    if (status != PPL_OK) {
        ppl_sensors_free(&made->info);
        ppl_settings_free(made->settings);
        free(made);
        return status;
    }
    *agent = made;
    return PPL_OK;
}

void ppl_agent_free(ppl_agent *agent)
{
    if (!agent)
        return;
    agent->type.destroy(agent->self);
    ppl_sensors_free(&agent->info);
    ppl_settings_free(agent->settings);
    free(agent);
}

ppl_status ppl_agent_reserve(ppl_agent *agent, uint32_t states, uint32_t transitions,
                             ppl_error *error)
{
    return agent->type.reserve ? agent->type.reserve(agent->self, states, transitions, error)
                               : PPL_OK;
}

static ppl_status check_observation(const ppl_agent *agent, const ppl_observation **seen,
                                    struct ppl_taken *taken, ppl_error *error)
{
    PPL_TRY(ppl_values_admit(&agent->info, seen, taken, error));
    if (ppl_observation_is_valid(&agent->info, *seen))
        return PPL_OK;
    return ppl_refuse_observation(&agent->info, *seen, PPL_E_ARGUMENT, error);
}

static ppl_status check_in_episode(const ppl_agent *agent, ppl_error *error)
{
    if (agent->progress.in_episode)
        return PPL_OK;
    return PPL_FAIL(error, PPL_E_ARGUMENT, "no episode is under way: begin one first");
}

ppl_status ppl_agent_begin(ppl_agent *agent, const ppl_observation *seen, ppl_error *error)
{
    struct ppl_taken taken;
    PPL_TRY(check_observation(agent, &seen, &taken, error));
    PPL_TRY(agent->type.begin(agent->self, seen, error));
    agent->progress.episodes++;
    agent->progress.episode_steps = 0;
    agent->progress.in_episode = true;
    return PPL_OK;
}

ppl_status ppl_agent_choose(ppl_agent *agent, uint32_t *action, ppl_error *error)
{
    PPL_TRY(check_in_episode(agent, error));
    return ppl_agent_decide(agent, action, error);
}

ppl_status ppl_agent_observe(ppl_agent *agent, uint32_t action, const ppl_observation *seen,
                             ppl_error *error)
{
    PPL_TRY(check_in_episode(agent, error));
    PPL_TRY(ppl_check_action(&agent->info, action, error));
    struct ppl_taken taken;
    PPL_TRY(check_observation(agent, &seen, &taken, error));
    return ppl_agent_learn(agent, action, seen, error);
}

void ppl_agent_abandon(ppl_agent *agent)
{
    agent->progress.in_episode = false;
}

const ppl_progress *ppl_agent_progress(const ppl_agent *agent)
{
    return &agent->progress;
}

const ppl_agent_type *ppl_agent_type_of(const ppl_agent *agent)
{
    return agent->declared;
}

const ppl_body_info *ppl_agent_body_info(const ppl_agent *agent)
{
    return &agent->info;
}

const ppl_setting *ppl_agent_settings(const ppl_agent *agent)
{
    return agent->settings;
}

ppl_seed ppl_agent_seed(const ppl_agent *agent)
{
    return agent->seed;
}

ppl_status ppl_agent_fits(const ppl_agent *agent, const ppl_body_info *info, ppl_error *error)
{
    const ppl_body_info *const own = &agent->info;
    ppl_body_info body;
    ppl_copy_sized(&body, sizeof body, info);
    /* A learner that knows nothing of sensors can follow any body's states. */
    if (own->sensor_count)
        PPL_TRY(ppl_sensors_match(own, &body, error));
    if (own->states == info->states && own->actions == info->actions &&
        own->categories == info->categories)
        return PPL_OK;
    return PPL_FAIL(error, PPL_E_ARGUMENT,
                    "the learner is for a body with %u states, %u actions and %u light categories, "
                    "but this one has %u, %u and %u",
                    own->states, own->actions, own->categories, info->states, info->actions,
                    info->categories);
}

void *ppl_agent_self(const ppl_agent *agent, const ppl_agent_type *type)
{
    return agent->declared == type ? agent->self : NULL;
}

static const char *const none[] = {NULL};

const char *const *ppl_agent_trace_names(const ppl_agent *agent)
{
    return agent->type.trace_names && agent->type.trace ? agent->type.trace_names(agent->self)
                                                        : none;
}

void ppl_agent_trace(const ppl_agent *agent, double *values)
{
    if (agent->type.trace_names && agent->type.trace)
        agent->type.trace(agent->self, values);
}

const char *const *ppl_agent_measure_names(const ppl_agent *agent)
{
    return agent->type.measure_names && agent->type.measure ? agent->type.measure_names(agent->self)
                                                            : none;
}

void ppl_agent_measure(const ppl_agent *agent, double *values)
{
    if (agent->type.measure_names && agent->type.measure)
        agent->type.measure(agent->self, values);
}

const ppl_model *ppl_agent_model(const ppl_agent *agent)
{
    return agent->type.model ? agent->type.model(agent->self) : NULL;
}

ppl_status ppl_agent_reveal(ppl_agent *agent, ppl_body *body, ppl_error *error)
{
    return agent->type.reveal ? agent->type.reveal(agent->self, body, error) : PPL_OK;
}
