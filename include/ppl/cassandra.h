/**
 * ppl/cassandra.h - the true model in a Cassandra MDP or POMDP file
 *
 * To run an agent on such a file, pass its path to ppl_body_open. These calls give the model
 * itself, for instance to run its exact filter beside a learner. Each row is scaled to sum to 1.
 *
 * As a body, a POMDP reports its observations as states. The format defines no observation
 * before the first action, so a reset draws one as if action 0 had led to the start state.
 */
#ifndef PPL_CASSANDRA_H
#define PPL_CASSANDRA_H

#include <ppl/body.h>

/** What a file's preamble declares. */
typedef struct ppl_cassandra_info {
    uint32_t states;
    uint32_t actions;
    uint32_t observations; /* 0 in an MDP */
    double discount;
} ppl_cassandra_info;

typedef struct ppl_cassandra ppl_cassandra;

/** Reads a model, which the caller frees. Cost: O(file + states x actions). */
PPL_API ppl_status ppl_cassandra_read(const char *path, ppl_cassandra **model, ppl_error *error);

/** Frees a model. Cost: O(1). */
PPL_API void ppl_cassandra_free(ppl_cassandra *model);

/** Returns the model's sizes, borrowed for its life. Cost: O(1). */
PPL_API const ppl_cassandra_info *ppl_cassandra_describe(const ppl_cassandra *model);

/**
 * Returns the start states, which are all equally likely if the file gives none. The results of
 * this call and the next two are borrowed until the same call is made again. Cost: O(outcomes).
 */
PPL_API ppl_outcomes ppl_cassandra_start(ppl_cassandra *model);

/** Returns the states that action leads to; none if out of range. Cost: O(outcomes). */
PPL_API ppl_outcomes ppl_cassandra_transitions(ppl_cassandra *model, uint32_t state,
                                               uint32_t action);

/**
 * Returns the observations made when action has led to the state reached; none in an MDP or if
 * out of range. Cost: O(outcomes).
 */
PPL_API ppl_outcomes ppl_cassandra_observations(ppl_cassandra *model, uint32_t reached,
                                                uint32_t action);

#endif
