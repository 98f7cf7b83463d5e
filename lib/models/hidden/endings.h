/*
 * Where episodes end. With e(o, a) the share of arrivals at symbol o by action a that ended one,
 * and n(j, o) the times that state j has emitted o, an arrival in j does so with the probability
 *
 *     sum_o n(j, o) e(o, a) / sum_o n(j, o)
 *
 * Symbols outlast the states, so nothing is lost when those are split or merged.
 */
#ifndef PPL_MODELS_HIDDEN_ENDINGS_H
#define PPL_MODELS_HIDDEN_ENDINGS_H

#include "models/hidden/hmm.h"

#include <ppl/archive.h>
#include <ppl/knowledge.h>

/* Each table has a column for each action, and a last for arriving in any way, starts included. */
struct ppl_endings {
    ppl_mean *arrivals; /* [symbols][actions + 1] of which only live and endings are kept */
    float *shares;      /* [states][actions + 1] as of the latest survey */
    uint64_t episode_steps;
    uint64_t longest_episode; /* 0 until one has ended */
};

/* Counts a step. The action hmm->actions starts an episode. */
void ppl_endings_count(struct ppl_endings *endings, const struct ppl_hmm *hmm, uint32_t action,
                       uint32_t symbol, bool ends);

/* Works out the shares from a model that has changed. */
void ppl_endings_survey(struct ppl_endings *endings, const struct ppl_hmm *hmm);

void ppl_endings_transfer(struct ppl_endings *endings, const struct ppl_hmm *hmm,
                          ppl_archive *archive);

#endif
