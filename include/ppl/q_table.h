/**
 * ppl/q_table.h - the value of each action in each state, and two rules that learn it
 *
 * One rule is ordinary Q-learning. The other is Verheijden's (2017), which replaces a value by the
 * sum of three weighted parts: the utility of the state reached, the best value there, and the
 * information gained on the way.
 *
 * Values are always finite: a call that would store anything else gives PPL_E_DOMAIN. Where a
 * call takes valid, it marks the actions that can be taken, at least one; NULL marks all.
 */
#ifndef PPL_Q_TABLE_H
#define PPL_Q_TABLE_H

#include <ppl/body.h>
#include <ppl/random.h>

/** One number for each part of the three-part rule: its weight, or what it came to. */
typedef struct ppl_q_parts {
    double utility;
    double future;
    double epistemic;
} ppl_q_parts;

typedef struct ppl_q_table ppl_q_table;

/**
 * Makes a table, which the caller frees, with every value at initial. The limits are
 * PPL_MAX_STATES and PPL_MAX_ACTIONS, and 2^27 values in all. Cost: O(states x actions).
 */
PPL_API ppl_status ppl_q_table_new(uint32_t states, uint32_t actions, double initial,
                                   ppl_q_table **table, ppl_error *error);

/** Frees a table. Cost: O(1). */
PPL_API void ppl_q_table_free(ppl_q_table *table);

/** Adds states, at the initial value, until there are this many. Cost: O(values added). */
PPL_API ppl_status ppl_q_table_grow(ppl_q_table *table, uint32_t states, ppl_error *error);

/**
 * Returns a state's values, one for each action, or NULL if there is no such state. They are
 * borrowed until the table grows or is loaded. Cost: O(1).
 */
PPL_API const double *ppl_q_table_values(const ppl_q_table *table, uint32_t state);

/** Sets one value, such as that of an action that reached the goal. Cost: O(1). */
PPL_API ppl_status ppl_q_table_set(ppl_q_table *table, uint32_t state, uint32_t action,
                                   double value, ppl_error *error);

/**
 * Q-learning: moves a value by rate towards reward + discount x the best value in next. Rate and
 * discount are from 0 to 1, and next is PPL_NONE if the episode ended. Cost: O(actions).
 */
PPL_API ppl_status ppl_q_table_learn(ppl_q_table *table, uint32_t state, uint32_t action,
                                     double reward, uint32_t next, double rate, double discount,
                                     ppl_error *error);

/**
 * The three-part rule: sets a value to the weighted sum of utility, the best valid value in next,
 * and gain_nats, and gives those three terms in parts, which may be NULL. Weights and gain are
 * not negative, and next is PPL_NONE if nothing follows. Cost: O(actions).
 */
PPL_API ppl_status ppl_q_table_update(ppl_q_table *table, uint32_t state, uint32_t action,
                                      uint32_t next, const bool *valid, double utility,
                                      double gain_nats, const ppl_q_parts *weights,
                                      ppl_q_parts *parts, ppl_error *error);

/** Draws a valid action by the softmax of a state's values. Cost: O(actions). */
PPL_API ppl_status ppl_q_table_draw(const ppl_q_table *table, ppl_random *random, uint32_t state,
                                    const bool *valid, double temperature, uint32_t *action,
                                    ppl_error *error);

/**
 * Writes the values to archive, or reads them into a table with as many actions, which grows if
 * it must. Cost: O(states x actions).
 */
PPL_API void ppl_q_table_transfer(ppl_q_table *table, ppl_archive *archive);

#endif
