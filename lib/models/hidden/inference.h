/*
 * Filtering and smoothing over the latest steps: the forward-backward algorithm (Rabiner 1989).
 * Beliefs are sparse and rows dense, so a step costs (states believed) x states, in vectors.
 */
#ifndef PPL_MODELS_HIDDEN_INFERENCE_H
#define PPL_MODELS_HIDDEN_INFERENCE_H

#include "models/hidden/hmm.h"

#define PPL_WINDOW_STEPS 32768 /* kept, to be read again under other models */
#define PPL_BATCH_STEPS 128    /* the most that are smoothed at once */

struct ppl_window {
    uint64_t steps; /* ever taken, starts of episodes too; step t lies at t % PPL_WINDOW_STEPS */
    uint16_t action[PPL_WINDOW_STEPS];
    uint8_t symbol[PPL_WINDOW_STEPS];
};

static inline uint64_t ppl_window_oldest(const struct ppl_window *window)
{
    return window->steps > PPL_WINDOW_STEPS ? window->steps - PPL_WINDOW_STEPS : 0;
}

/* The states that are likely enough to follow. */
struct ppl_state_belief {
    uint32_t count;
    uint8_t state[PPL_HMM_STATES];
    float probability[PPL_HMM_STATES];
};

/* What the forward pass over a batch leaves for a backward one. */
struct ppl_trellis {
    const struct ppl_window *window;
    const struct ppl_hmm *hmm;
    uint64_t first;
    uint32_t length;
    uint64_t work; /* grows by about one for each vector operation; the caller may clear it */
    struct ppl_state_belief belief[PPL_BATCH_STEPS + 1]; /* before each step, and after the last */
    float predicted[PPL_BATCH_STEPS][PPL_HMM_STATES]; /* where each action led, before its symbol */
};

/* Gives the probability of each state that an action may lead to. */
void ppl_hmm_predict(const struct ppl_hmm *hmm, const struct ppl_state_belief *belief,
                     uint32_t action, float *predicted);

/* Returns the probability of a symbol, and gives the belief after it, of states above least. */
float ppl_hmm_condition(const struct ppl_hmm *hmm, const float *predicted, uint32_t symbol,
                        float least, struct ppl_state_belief *belief);

/* Filters the batch of steps from first to before end. Returns its loss, -ln p. */
double ppl_trellis_forward(struct ppl_trellis *trellis, const struct ppl_hmm *hmm, uint64_t first,
                           uint64_t end);

/* Adds the batch's expected counts, times weight, to a table. */
void ppl_trellis_count(struct ppl_trellis *trellis, float weight, float *counts);

/* Adds to losses[i][j] + losses[j][i] the nats that the batch would lose if i and j were one. */
void ppl_trellis_merge_losses(struct ppl_trellis *trellis, float *losses);

#endif
