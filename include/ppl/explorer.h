/**
 * ppl/explorer.h - the agent that learns a world by predicted information gain (PIG)
 *
 * The explorer keeps a ppl_model of what each action does in each state, and acts so as to learn
 * the most. It is made by ppl_agent_new, and these calls look inside it.
 *
 *     const ppl_setting settings[] = {{"strategy", "vi"}, {"prior", "crp:0.25"}, {NULL, NULL}};
 *     ppl_agent_new(ppl_explorer_type(), ppl_body_describe(body), settings, seed, &agent, &error);
 *     ppl_explorer_reveal(agent, body, &error);
 *     ppl_run(agent, body, &options, &error);
 *
 * Its settings are strategy, prior, model or memory, and adapt, and for the second stage then,
 * gain-threshold and goal. The first three may name the types in a registry. The second stage
 * starts once the gain per action has fallen below the threshold and no untried action can be
 * reached: the explorer stops, or goes on learning while it pursues another objective.
 *
 * A step is traced as probability (given to the outcome before it was seen), predicted_bits,
 * actual_bits and stage (1 or 2). With memory on, these and all gains come from the memory.
 *
 * Given an agent of another type, a call here returns NULL, NaN or PPL_E_ARGUMENT.
 */
#ifndef PPL_EXPLORER_H
#define PPL_EXPLORER_H

#include <ppl/agent.h>
#include <ppl/knowledge.h>
#include <ppl/memory.h>
#include <ppl/model.h>

/** Describes one value of the strategy setting. */
typedef struct ppl_strategy_info {
    const char *name;
    const char *summary;
    bool is_control; /* is shown the true world, so it needs a simulation */
} ppl_strategy_info;

/**
 * What to pursue in the second stage. Give worth, or else choose; the rest may be left zero.
 * The model and its states are those of ppl_explorer_model. While the explorer plans on hidden
 * states, each is worth the mean of the observations that it shows.
 */
typedef struct ppl_objective {
    size_t size; /* sizeof(ppl_objective), so that callbacks can be added */

    /* A finite reward for an action. The explorer plans on the model for the discounted sum. */
    double (*worth)(void *user, const ppl_model *model, uint32_t state, uint32_t action);
    /* Makes the choice itself. PPL_NONE ends the run. */
    ppl_status (*choose)(void *user, const ppl_model *model, uint32_t state, uint32_t *action,
                         ppl_error *error);
    /* Is told of every step of both stages, once the model has learned from it. */
    void (*observe)(void *user, uint32_t state, uint32_t action, uint32_t next,
                    const ppl_observation *seen);
} ppl_objective;

/** Returns the explorer's type, a constant. Cost: O(1). */
PPL_API const ppl_agent_type *ppl_explorer_type(void);

/** Returns the strategy at index, a constant, or NULL past the last. Cost: O(1). */
PPL_API const ppl_strategy_info *ppl_strategy_at(uint32_t index);

/**
 * Shows the true world to an experimental control: the strategies vi-oracle and unembodied, and
 * the prior neighbours. Any other explorer ignores the call. Make it after creating or loading
 * the agent; a control borrows body for its life, and unembodied makes it jump.
 * Cost: O(1), or O(true transitions) for a control.
 */
PPL_API ppl_status ppl_explorer_reveal(ppl_agent *agent, ppl_body *body, ppl_error *error);

/**
 * Makes a copy of objective the second stage, in place of the one in the settings. User is passed
 * to the callbacks and must outlive the agent. Neither is saved: set them again after loading.
 * Cost: O(1).
 */
PPL_API ppl_status ppl_explorer_set_objective(ppl_agent *agent, const ppl_objective *objective,
                                              void *user, ppl_error *error);

/**
 * Copies settings, with the number of any goal that names one of body's states, as "3,4" may. An
 * explorer knows states only by number. The caller frees the copy. Cost: O(states + settings).
 */
PPL_API ppl_status ppl_explorer_number_goal(ppl_body *body, const ppl_setting *settings,
                                            ppl_setting **numbered, ppl_error *error);

/**
 * Gives the explorer a new errand: settings holds then, goal or both, which replace those that it
 * has and are saved with it. Unless it has yet to take a step, the second stage starts at once.
 * Its former list of settings is freed. Cost: O(settings).
 */
PPL_API ppl_status ppl_explorer_redirect(ppl_agent *agent, const ppl_setting *settings,
                                         ppl_error *error);

/**
 * Returns what was learned of each state and action, borrowed for the agent's life: the counts, if
 * its model has any. ppl_agent_model lends the whole model. Cost: O(1).
 */
PPL_API const ppl_model *ppl_explorer_model(const ppl_agent *agent);

/**
 * Fills known, whose size is set, with what is borrowed until the next step. Its names are left as
 * they are. Another type of agent gives only its model, or PPL_E_UNSUPPORTED. Cost: O(1).
 */
PPL_API ppl_status ppl_agent_knowledge(const ppl_agent *agent, ppl_knowledge *known,
                                       ppl_error *error);

/**
 * As ppl_agent_knowledge, but of the part of its model that the agent would plan on, for reward or
 * else for a goal. That need not be the part that predicts best, so put questions to this. Known
 * may point into ledger, which the caller frees. Cost: O(1), or O(actions x hidden states^2).
 */
PPL_API ppl_status ppl_agent_plan_knowledge(const ppl_agent *agent, bool for_reward,
                                            ppl_knowledge *known, ppl_ledger **ledger,
                                            ppl_error *error);

/** Returns the memory, borrowed for the agent's life, or NULL if it is off. Cost: O(1). */
PPL_API const ppl_memory *ppl_explorer_memory(const ppl_agent *agent);

/**
 * Returns the mean of -log2 p(outcome) over the second half of all steps, or NaN before the
 * first. Past 2,000 steps the half starts at a step rounded down to three significant digits,
 * which is exact for round numbers of steps. Cost: O(1).
 */
PPL_API double ppl_explorer_loss_bits(const ppl_agent *agent);

/** Returns the sum of the gains that were predicted for the actions taken. Cost: O(1). */
PPL_API double ppl_explorer_total_gain_bits(const ppl_agent *agent);

/**
 * Gives the highest PIG of any action in the present state and, unless bits is NULL, that of each
 * of the body's actions. These are the figures that strategies go by, kept in single precision. An
 * episode must have begun. Cost: O(actions).
 */
PPL_API ppl_status ppl_explorer_pig_bits(const ppl_agent *agent, double *bits, double *best_bits,
                                         ppl_error *error);

/**
 * Tells whether the second stage has begun, and if so gives the steps taken before it, unless
 * steps is NULL. Cost: O(1).
 */
PPL_API bool ppl_explorer_has_switched(const ppl_agent *agent, uint64_t *steps);

#endif
