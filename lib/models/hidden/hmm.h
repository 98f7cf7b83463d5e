/*
 * A hidden Markov model with actions: T(j | i, a) leads from state to state, and E(o | j) emits a
 * symbol on arrival. Each is the mean of a Dirichlet, given expected counts n:
 *
 *     T(j | i, a) = (n(i, a, j) + m(j | i)) / (n(i, a) + 1)
 *     E(o | j)    = (n(j, o) + 1 / symbols) / (n(j) + 1)
 *
 * The prior m favours the states that any action has led to from i, since a slip tends to end
 * where another action would have.
 */
#ifndef PPL_MODELS_HIDDEN_HMM_H
#define PPL_MODELS_HIDDEN_HMM_H

#include <ppl/random.h>

#define PPL_HMM_STATES 256
#define PPL_HMM_SYMBOLS 256

/*
 * A table has a column for each state arrived in, padded with zeros. Its rows are one for each
 * state and action, one for the start of an episode, and one for each symbol.
 */
struct ppl_hmm {
    uint32_t actions, states, symbols;
    float *counts;        /* a table */
    float *probabilities; /* a table, which ppl_hmm_estimate keeps in step with the counts */
};

static inline size_t ppl_hmm_stride(const struct ppl_hmm *hmm)
{
    return ((size_t)hmm->states + 3) / 4 * 4;
}

/* Where a row starts. An episode starts by the action hmm->actions, alike from every state. */
static inline size_t ppl_hmm_transitions(const struct ppl_hmm *hmm, uint32_t state, uint32_t action)
{
    const size_t row = (size_t)action * hmm->states + (action < hmm->actions ? state : 0);
    return row * ppl_hmm_stride(hmm);
}

static inline size_t ppl_hmm_emissions(const struct ppl_hmm *hmm, uint32_t symbol)
{
    return ((size_t)hmm->actions * hmm->states + 1 + symbol) * ppl_hmm_stride(hmm);
}

/* The floats in a table. */
static inline size_t ppl_hmm_size(const struct ppl_hmm *hmm)
{
    return ppl_hmm_emissions(hmm, hmm->symbols);
}

/* Works out the probabilities from the counts. */
void ppl_hmm_estimate(struct ppl_hmm *hmm);

/* Adds a symbol that has never been seen. The tables must have room. */
void ppl_hmm_add_symbol(struct ppl_hmm *hmm);

/* Gives each state's expected visits, padded with zeros, and returns their sum. */
double ppl_hmm_visits(const struct ppl_hmm *hmm, float *visits);

/*
 * Returns the nats by which the likelihood flatters the model, because it was fitted to the same
 * steps. Gives the part that falls in each state's rows and column.
 */
double ppl_hmm_optimism(const struct ppl_hmm *hmm, float *of_state);

/*
 * Makes the counts of a model whose state i is a copy of parent[i], which shares its counts with
 * the other copies. They are scaled, and jittered so that copies can come apart. A first copy
 * leads to a second, and a second to a first, with the probability crossing.
 */
void ppl_hmm_split(struct ppl_hmm *hmm, const struct ppl_hmm *from, uint32_t states,
                   const uint32_t *parent, float scale, float crossing, ppl_random *random);

/* Replaces the counts by a table of the present shape, with each state i counted as into[i]. */
void ppl_hmm_merge(struct ppl_hmm *hmm, const float *counts, uint32_t states, const uint32_t *into);

#endif
