/**
 * ppl/registry.h - your own types, known by name beside the library's
 *
 * A registry lists priors, strategies, models, agents, kinds of body and terms. Hand it to a
 * study, a checkpoint or a report, and their names work wherever the library's own do.
 *
 *     static const ppl_prior_type *const priors[] = {&my_prior, NULL};
 *     const ppl_registry ppl_plugin = {.size = sizeof ppl_plugin, .priors = priors};
 *
 * A shared object that defines ppl_plugin is a plug-in, which the programs load with --plugin.
 * A name is sought in the registry, then in those that follow it, and last among the library's
 * types. A NULL registry stands for the library's alone. A registry and its types must outlive
 * all that is made from them.
 */
#ifndef PPL_REGISTRY_H
#define PPL_REGISTRY_H

#include <ppl/status.h>

typedef struct ppl_prior_type ppl_prior_type;
typedef struct ppl_strategy_type ppl_strategy_type;
typedef struct ppl_model_type ppl_model_type;
typedef struct ppl_agent_type ppl_agent_type;
typedef struct ppl_body_kind ppl_body_kind;
typedef struct ppl_choice_term ppl_choice_term;
typedef struct ppl_registry ppl_registry;

/** Lists of types. Each ends with NULL, or is NULL. */
struct ppl_registry {
    size_t size;              /* sizeof(ppl_registry), so that lists can be added */
    const ppl_registry *next; /* more types, or NULL */
    const ppl_prior_type *const *priors;
    const ppl_strategy_type *const *strategies;
    const ppl_model_type *const *models;
    const ppl_agent_type *const *agents;
    const ppl_body_kind *const *bodies;
    const ppl_choice_term *const *terms; /* of the choice model */
};

#endif
