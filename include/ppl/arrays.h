/**
 * ppl/arrays.h - a copy of what a learner knows, as plain arrays
 *
 * The arrays are for a solver, a plot or another language. They hold what an export does: states
 * are numbered as the model numbers them, each row is given that no new label is met, and a state
 * absorbs if every arrival there has ended an episode.
 *
 *     ppl_agent_knowledge(agent, &known, &error);
 *     ppl_arrays_new(&known, ppl_model_observed_part(known.model), &arrays, &error);
 *     const size_t row = (size_t)action * arrays->states + state;
 *     for (uint64_t i = arrays->first[row]; i < arrays->first[row + 1]; i++)
 *         sum += arrays->probabilities[i] * value[arrays->next[i]];
 *     ppl_arrays_free(arrays);
 */
#ifndef PPL_ARRAYS_H
#define PPL_ARRAYS_H

#include <ppl/knowledge.h>

/** The most that actions x states may come to, and hidden states x observations. */
#define PPL_MAX_ARRAY_ROWS 134217728

/** The transitions as compressed sparse rows, and all that goes with them. */
typedef struct ppl_arrays {
    uint32_t states, actions, observations;

    uint64_t *first;  /* [actions][states] where each row's entries start, and then their end */
    uint32_t *next;   /* [entries] the state reached */
    uint32_t *counts; /* [entries] how often it was */
    double *probabilities; /* [entries] */
    double *other;         /* [actions][states] the probability of each state without an entry */
    double *pig_bits;      /* [actions][states] */
    double *rewards;       /* [actions][states] the mean; NaN if none was paid, and 0 at an end */
    double *ends; /* [actions][states] the chance that nothing follows, beside is_end; 1 there */

    double *starts;    /* [states] episodes begun there */
    double *belief;    /* [states] the probability of being there now */
    bool *is_end;      /* [states] */
    double *emissions; /* [states][observations] on arriving; NULL unless states are hidden */
} ppl_arrays;

/**
 * Makes the arrays, which the caller frees, of known's model or any part of it. Real-valued sensors
 * have no list of states, and give PPL_E_UNSUPPORTED. Cost: O(actions x states + entries).
 */
PPL_API ppl_status ppl_arrays_new(const ppl_knowledge *known, const ppl_model *part,
                                  ppl_arrays **arrays, ppl_error *error);

/** Frees arrays. Cost: O(1). */
PPL_API void ppl_arrays_free(ppl_arrays *arrays);

#endif
