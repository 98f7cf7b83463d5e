/*
 * What a hidden Markov model offers a planner. From a belief b, an action a is expected to teach
 *
 *     about the model:  sum_i b(i) [PIG(T(. | i, a)) + sum_j T(j | i, a) PIG(E(. | j))]
 *     about the place:  I(state; symbol) = H(sum_i b(i) P(. | i, a)) - sum_i b(i) H(P(. | i, a))
 *
 * where P(o | i, a) = sum_j T(j | i, a) E(o | j). PIG is that of a Dirichlet whose draws are seen,
 * which overstates it where states are hard to tell apart.
 *
 * Noise renews the gain about the place for ever, so an explorer that added the two would do little
 * but find itself. Its place matters while there is a model to learn: value = model (1 + place).
 */
#ifndef PPL_MODELS_HIDDEN_OUTLOOK_H
#define PPL_MODELS_HIDDEN_OUTLOOK_H

#include "models/hidden/inference.h"

#include <math.h>
#include <ppl/view.h>

struct ppl_outlook {
    ppl_row *rows;        /* [states][actions], each with its likeliest successors */
    uint64_t transitions; /* that they list */
    float *symbols;       /* [states][actions][symbols, padded] P(o | i, a) */
    float *entropy;       /* [states][actions] of those, in nats */
    float visits[PPL_HMM_STATES];

    ppl_successor belief[PPL_HMM_STATES];
    uint32_t believed, here;
    double *bits;       /* [actions] about the model */
    double *value_bits; /* [actions] about the model and the place */
};

static inline uint32_t ppl_whole_count(double expected)
{
    return (uint32_t)fmin(expected + 0.5, UINT32_MAX);
}

/* P(o | i, a) for each symbol o. */
float *ppl_outlook_symbols(const struct ppl_outlook *outlook, const struct ppl_hmm *hmm,
                           uint32_t state, uint32_t action);

/* Works out the rows from a model that has changed. */
void ppl_outlook_survey(struct ppl_outlook *outlook, const struct ppl_hmm *hmm);

/* Works out each action's gains from a belief. */
void ppl_outlook_locate(struct ppl_outlook *outlook, const struct ppl_hmm *hmm,
                        const struct ppl_state_belief *belief);

/*
 * Lowers the PIG of the rows just tried, so that a planner moves on before the model has counted
 * the step. Returns the bits that the step taught about the model, given the belief after it.
 */
double ppl_outlook_try(struct ppl_outlook *outlook, const struct ppl_hmm *hmm, uint32_t action,
                       uint32_t symbol, const struct ppl_state_belief *after);

#endif
