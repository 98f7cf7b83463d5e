/**
 * ppl/agent.h - a learner that chooses actions and observes what follows
 *
 * Choosing and observing are separate calls, so a robot's program can own its loop:
 *
 *     ppl_agent_begin(agent, &seen, &error);
 *     for (;;) {
 *         ppl_agent_choose(agent, &action, &error);
 *         seen = move_the_robot(action);
 *         ppl_agent_observe(agent, action, &seen, &error);
 *     }
 *
 * An agent is told a body's sizes and its observations, never the body itself. Your own agent is
 * a ppl_agent_type, and is then run, logged and saved like the library's.
 */
#ifndef PPL_AGENT_H
#define PPL_AGENT_H

#include <ppl/body.h>
#include <ppl/model.h>
#include <ppl/random.h>
#include <ppl/registry.h>

/**
 * The callbacks of an agent; those from reserve on may be NULL. Actions and observations have
 * been checked against the body's sizes. A callback that fails leaves the agent as it was.
 */
struct ppl_agent_type {
    size_t size; /* sizeof(ppl_agent_type), so that callbacks can be added */
    const char *name;
    const char *summary;
    const ppl_setting_info *settings;

    /* The info and the settings outlive the agent. */
    ppl_status (*create)(const ppl_body_info *info, const ppl_setting *settings, ppl_seed seed,
                         void **self, ppl_error *error);
    void (*destroy)(void *self);
    /* An episode starts, whether or not the last one reached its end. */
    ppl_status (*begin)(void *self, const ppl_observation *seen, ppl_error *error);
    /* Gives PPL_NONE when nothing is left to do. */
    ppl_status (*choose)(void *self, uint32_t *action, ppl_error *error);
    /*
     * The action need not be the one chosen, and there need not have been a choice. A truncated
     * episode comes here with episode_end false, since it says nothing about the world.
     */
    ppl_status (*observe)(void *self, uint32_t action, const ppl_observation *seen,
                          ppl_error *error);

    ppl_status (*reserve)(void *self, uint32_t states, uint32_t transitions, ppl_error *error);
    /* Saves all that changes, or loads it into an agent just created with the same arguments. */
    void (*transfer)(void *self, ppl_archive *archive);
    /* Names the numbers that explain a step; the list ends with NULL and never changes. */
    const char *const *(*trace_names)(const void *self);
    /* Gives those numbers for the latest step; NaN where there is none. */
    void (*trace)(const void *self, double *values);

    /* As the two above, for the numbers that sum up a whole run. A study gives their means. */
    const char *const *(*measure_names)(const void *self);
    void (*measure)(const void *self, double *values);
    /* Lends what it has learned of its actions, to be scored, exported and drawn. */
    const ppl_model *(*model)(const void *self);
    /* For an experimental control, which is shown the true world. The body outlives it. */
    ppl_status (*reveal)(void *self, ppl_body *body, ppl_error *error);
    /* In place of create, for an agent whose settings name other types. Registry may be NULL. */
    ppl_status (*create_with)(const ppl_registry *registry, const ppl_body_info *info,
                              const ppl_setting *settings, ppl_seed seed, void **self,
                              ppl_error *error);
};

/** How far an agent has come, resumed steps included. */
typedef struct ppl_progress {
    uint64_t steps;         /* observed in all */
    uint64_t episodes;      /* begun */
    uint64_t episode_steps; /* observed in the latest episode */
    bool in_episode;        /* begun and not ended */
} ppl_progress;

typedef struct ppl_agent ppl_agent;

/** Returns the library's agent at index, a constant, or NULL past the last. Cost: O(1). */
PPL_API const ppl_agent_type *ppl_agent_type_at(uint32_t index);

/** Returns the library's agent called name, or NULL. Cost: O(types). */
PPL_API const ppl_agent_type *ppl_agent_type_named(const char *name);

/** As ppl_agent_type_at, over the agents of registry and then the library's. Cost: O(types). */
PPL_API const ppl_agent_type *ppl_registry_agent_at(const ppl_registry *registry, uint32_t index);

/** Gives the agent called name, or refuses the name with the choices. Cost: O(types). */
PPL_API ppl_status ppl_registry_agent(const ppl_registry *registry, const char *name,
                                      const ppl_agent_type **type, ppl_error *error);

/**
 * Makes an agent, which the caller frees, for a body that info describes. The type must outlive
 * it; info and settings are copied, and settings may be NULL. Cost: does not grow with the body.
 */
PPL_API ppl_status ppl_agent_new(const ppl_agent_type *type, const ppl_body_info *info,
                                 const ppl_setting *settings, ppl_seed seed, ppl_agent **agent,
                                 ppl_error *error);

/** As ppl_agent_new, with settings that may name the types in registry. Cost: as that. */
PPL_API ppl_status ppl_agent_new_with(const ppl_registry *registry, const ppl_agent_type *type,
                                      const ppl_body_info *info, const ppl_setting *settings,
                                      ppl_seed seed, ppl_agent **agent, ppl_error *error);

/** Frees an agent. Cost: O(1). */
PPL_API void ppl_agent_free(ppl_agent *agent);

/**
 * Takes memory now, so that no step allocates until the agent has met more states, or more
 * distinct transitions, than these. Cost: O(states x actions + transitions).
 */
PPL_API ppl_status ppl_agent_reserve(ppl_agent *agent, uint32_t states, uint32_t transitions,
                                     ppl_error *error);

/** Starts an episode from what the body reported on reset. Cost: the agent's. */
PPL_API ppl_status ppl_agent_begin(ppl_agent *agent, const ppl_observation *seen, ppl_error *error);

/** Chooses the next action, or PPL_NONE if the agent has finished. Cost: the agent's. */
PPL_API ppl_status ppl_agent_choose(ppl_agent *agent, uint32_t *action, ppl_error *error);

/** Learns from an action, chosen by the agent or not, and its result. Cost: the agent's. */
PPL_API ppl_status ppl_agent_observe(ppl_agent *agent, uint32_t action, const ppl_observation *seen,
                                     ppl_error *error);

/** Gives up the present episode: the next call must be ppl_agent_begin. Cost: O(1). */
PPL_API void ppl_agent_abandon(ppl_agent *agent);

/** Returns the agent's counters, borrowed for its life and always current. Cost: O(1). */
PPL_API const ppl_progress *ppl_agent_progress(const ppl_agent *agent);

/** Returns the type that the agent was made with. Cost: O(1). */
PPL_API const ppl_agent_type *ppl_agent_type_of(const ppl_agent *agent);

/** Returns the description of the body that the agent is for, borrowed. Cost: O(1). */
PPL_API const ppl_body_info *ppl_agent_body_info(const ppl_agent *agent);

/** Returns the settings that the agent was given, borrowed for its life. Cost: O(1). */
PPL_API const ppl_setting *ppl_agent_settings(const ppl_agent *agent);

/** Returns the seed that the agent was made with. Cost: O(1). */
PPL_API ppl_seed ppl_agent_seed(const ppl_agent *agent);

/** Checks that a body has the sizes that the agent was made for. Cost: O(1). */
PPL_API ppl_status ppl_agent_fits(const ppl_agent *agent, const ppl_body_info *info,
                                  ppl_error *error);

/** Returns what create made, borrowed, if the agent is of this type; else NULL. Cost: O(1). */
PPL_API void *ppl_agent_self(const ppl_agent *agent, const ppl_agent_type *type);

/** Returns the names of the traced numbers, borrowed, in a list ending with NULL. Cost: O(1). */
PPL_API const char *const *ppl_agent_trace_names(const ppl_agent *agent);

/** Gives the numbers that explain the latest step, one for each name. Cost: O(names). */
PPL_API void ppl_agent_trace(const ppl_agent *agent, double *values);

/** Returns the names of the agent's measures, borrowed, in a list ending with NULL. Cost: O(1). */
PPL_API const char *const *ppl_agent_measure_names(const ppl_agent *agent);

/** Gives the numbers that sum up the run so far, one for each name. Cost: O(names). */
PPL_API void ppl_agent_measure(const ppl_agent *agent, double *values);

/** Returns the agent's model, borrowed for its life, or NULL if it lends none. Cost: O(1). */
PPL_API const ppl_model *ppl_agent_model(const ppl_agent *agent);

/**
 * Shows the true world to an experimental control; any other agent ignores the call. Make it
 * after creating or loading the agent. Cost: O(1), or O(true transitions) for a control.
 */
PPL_API ppl_status ppl_agent_reveal(ppl_agent *agent, ppl_body *body, ppl_error *error);

/**
 * Writes the agent to archive: its type's name, its settings, what it has learned and its random
 * stream. The agent is not changed. Cost: O(what was learned).
 */
PPL_API ppl_status ppl_agent_save(const ppl_agent *agent, ppl_archive *archive, ppl_error *error);

/**
 * Reads an agent, which the caller frees, that goes on exactly as the saved one would. Its type
 * is sought among the library's and in own, a list that ends with NULL or is NULL.
 * Cost: O(what was learned).
 */
PPL_API ppl_status ppl_agent_load(ppl_archive *archive, const ppl_agent_type *const *own,
                                  ppl_agent **agent, ppl_error *error);

/** As ppl_agent_load, for an agent that may be of, or made from, registry's types. Cost: as that.
 */
PPL_API ppl_status ppl_agent_load_with(const ppl_registry *registry, ppl_archive *archive,
                                       ppl_agent **agent, ppl_error *error);

#endif
