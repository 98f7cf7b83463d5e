/**
 * ppl/model.h - what each action leads to, learned from experience
 *
 * A model counts transitions, and predicts from the counts and a prior. Each state and action
 * has a row: a distribution over next states, with the information that one more try is
 * predicted to gain (PIG). Memory grows with the states and transitions seen, not with the world.
 *
 *     ppl_model_new(36, 4, "learned", &model, &error);
 *     ppl_model_observe(model, 0, 2, 1, NULL, &error);
 *     ppl_model_probability(model, 0, 2, 1, &probability, &error);
 *
 * A bounded model's states are 0 to states - 1. An unbounded model knows states by label and
 * numbers them from 0 in the order met. Its rows range over the states met so far and one more
 * outcome, PPL_NONE, which stands for all that are yet to be met.
 *
 * This header describes the counts, which is what ppl_model_new makes. ppl/model_type.h has the
 * other types of model, and says which of these calls they answer.
 */
#ifndef PPL_MODEL_H
#define PPL_MODEL_H

#include <ppl/body.h>
#include <ppl/registry.h>
#include <stdio.h>

/** Describes one of the priors, for help texts. */
typedef struct ppl_prior_info {
    const char *name;  /* its spec up to the colon */
    const char *usage; /* such as "crp[:THETA]" */
    const char *summary;
    bool told_layout; /* a control, which needs ppl_model_reveal */
} ppl_prior_info;

/** One row in brief. */
typedef struct ppl_model_row {
    uint32_t tries;  /* observations that it counts */
    uint32_t seen;   /* distinct outcomes among them */
    uint32_t listed; /* outcomes that ppl_model_outcomes gives */
    double other;    /* the probability of each outcome that is not listed */
    double pig_bits;
} ppl_model_row;

/** One outcome of a row. */
typedef struct ppl_model_outcome {
    uint32_t state;
    uint32_t count;
    double probability;
} ppl_model_outcome;

typedef struct ppl_model ppl_model;

/** Returns the prior at index, a constant, or NULL past the last. Cost: O(1). */
PPL_API const ppl_prior_info *ppl_prior_at(uint32_t index);

/**
 * Makes an empty model, which the caller frees. States is 0 if they have no bound. The prior is
 * a spec such as "crp:0.25", or NULL for "learned". A bounded model takes four bytes of address
 * space for each state, which it touches only as they are met. Cost: O(1).
 */
PPL_API ppl_status ppl_model_new(uint32_t states, uint32_t actions, const char *prior,
                                 ppl_model **model, ppl_error *error);

/** As ppl_model_new, with a prior that may be in registry, which outlives it. Cost: O(types). */
PPL_API ppl_status ppl_model_new_with(const ppl_registry *registry, uint32_t states,
                                      uint32_t actions, const char *prior, ppl_model **model,
                                      ppl_error *error);

/** Frees a model. Cost: O(1). */
PPL_API void ppl_model_free(ppl_model *model);

/** Makes a copy, which the caller frees, that goes on exactly alike. Cost: O(what was seen). */
PPL_API ppl_status ppl_model_copy(const ppl_model *model, ppl_model **copy, ppl_error *error);

/**
 * Takes memory now, so that nothing is allocated until the model holds more states, or more
 * distinct transitions, than these. Cost: O(states x actions + transitions).
 */
PPL_API ppl_status ppl_model_reserve(ppl_model *model, uint32_t states, uint32_t transitions,
                                     ppl_error *error);

/**
 * Prepares for a world that changes: from now on, when a row's outcomes turn surprising its
 * counts are softened, so that it is worth trying again. Cost: O(states seen x actions).
 */
PPL_API ppl_status ppl_model_adapt(ppl_model *model, ppl_error *error);

/**
 * Tells a prior that is a control which states truly neighbour each other; any other prior is
 * told nothing. The body is not kept. Cost: O(the body's true outcomes).
 */
PPL_API ppl_status ppl_model_reveal(ppl_model *model, ppl_body *body, ppl_error *error);

/** Returns the model's prior, a constant, or NULL if it has no counts. Cost: O(1). */
PPL_API const ppl_prior_info *ppl_model_prior(const ppl_model *model);

/** Returns the bound on states, or 0 if there is none. Cost: O(1). */
PPL_API uint32_t ppl_model_states(const ppl_model *model);

/** Returns the number of actions. Cost: O(1). */
PPL_API uint32_t ppl_model_actions(const ppl_model *model);

/** Returns how many distinct states have been met. Cost: O(1). */
PPL_API uint32_t ppl_model_states_seen(const ppl_model *model);

/** Returns how many distinct transitions have been seen. Cost: O(1). */
PPL_API uint64_t ppl_model_transitions_seen(const ppl_model *model);

/** Returns the state that was met after index others, or PPL_NONE. Cost: O(1). */
PPL_API uint32_t ppl_model_state_at(const ppl_model *model, uint32_t index);

/** Returns an unbounded model's labels, borrowed for its life; else NULL. Cost: O(1). */
PPL_API const ppl_labels *ppl_model_labels(const ppl_model *model);

/** Gives the state of a label in an unbounded model, meeting it if new. Cost: O(length). */
PPL_API ppl_status ppl_model_meet(ppl_model *model, const char *label, uint32_t *state,
                                  ppl_error *error);

/**
 * Learns that action led from state to next. Gives the probability that next had beforehand,
 * unless that pointer is NULL. Cost: O(1), amortised; O(actions) for a state not met before.
 */
PPL_API ppl_status ppl_model_observe(ppl_model *model, uint32_t state, uint32_t action,
                                     uint32_t next, double *probability, ppl_error *error);

/**
 * As ppl_model_observe, for an unbounded model and an outcome known by label, whose state it
 * gives in next. Cost: O(length) more.
 */
PPL_API ppl_status ppl_model_observe_label(ppl_model *model, uint32_t state, uint32_t action,
                                           const char *label, uint32_t *next, double *probability,
                                           ppl_error *error);

/**
 * Gives what the latest observation was predicted to gain, which is its row's PIG beforehand,
 * and what it did gain, the KL divergence of the row after from the row before. Both are NaN if
 * there was none since the model was made, loaded or copied. The second takes longer, so
 * actual_bits may be NULL. Cost: O(1), amortised.
 */
PPL_API void ppl_model_latest_gain(const ppl_model *model, double *predicted_bits,
                                   double *actual_bits);

/** Gives the probability that action leads from state to next. Cost: O(1). */
PPL_API ppl_status ppl_model_probability(const ppl_model *model, uint32_t state, uint32_t action,
                                         uint32_t next, double *probability, ppl_error *error);

/** Gives how often action is counted as leading from state to next. Cost: O(1). */
PPL_API ppl_status ppl_model_count(const ppl_model *model, uint32_t state, uint32_t action,
                                   uint32_t next, uint32_t *count, ppl_error *error);

/** Gives a row's tries, outcomes and PIG. Cost: O(1). */
PPL_API ppl_status ppl_model_describe(const ppl_model *model, uint32_t state, uint32_t action,
                                      ppl_model_row *row, ppl_error *error);

/**
 * Gives the outcomes of a row that stand out, as many as fit in capacity: first those seen, in
 * the order seen, then any others that the prior singles out. Their full number is the row's
 * listed. Cost: O(listed).
 */
PPL_API ppl_status ppl_model_outcomes(const ppl_model *model, uint32_t state, uint32_t action,
                                      size_t capacity, ppl_model_outcome *outcomes,
                                      ppl_error *error);

/**
 * Gives the missing information of model: the KL divergence of a body's true outcomes from its
 * predictions, summed over all rows. This is a score, and teaches the model nothing. It is
 * PPL_E_UNSUPPORTED if the body's truth is unknown. Cost: O(the body's true outcomes).
 */
PPL_API ppl_status ppl_model_missing_bits(const ppl_model *model, ppl_body *body, double *bits,
                                          ppl_error *error);

/**
 * As ppl_model_missing_bits, with another model of the same sizes as the truth. Unbounded models
 * are matched by label, over the rows of the states that truth has met, and the states that
 * either has not met count as one outcome. Cost: O(what both have seen + states x actions).
 */
PPL_API ppl_status ppl_model_missing_bits_from(const ppl_model *model, const ppl_model *truth,
                                               double *bits, ppl_error *error);

/**
 * Writes the predictions to file as a Cassandra MDP without rewards, and flushes it. The rows of
 * an unbounded model are given that no new state is met, and its labels are in comments. Hidden
 * states make a POMDP. ppl_knowledge_export writes rewards too. Cost: O(what was seen).
 */
PPL_API ppl_status ppl_model_export(const ppl_model *model, FILE *file, ppl_error *error);

/**
 * Writes the model to archive, or reads it into an empty model of the same sizes and prior. A
 * model that failed to load must be freed. Cost: O(what was seen).
 */
PPL_API void ppl_model_transfer(ppl_model *model, ppl_archive *archive);

#endif
