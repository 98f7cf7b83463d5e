/* Which small combinations of discrete readings each action has been tried in. */
#ifndef PPL_SENSORS_NOVELTY_H
#define PPL_SENSORS_NOVELTY_H

#include "models/sensors/steps.h"

enum { PPL_NOVELTY_SETS = 32, PPL_NOVELTY_BITS = 21 };

struct ppl_novelty {
    uint32_t set_count;
    uint64_t sets[PPL_NOVELTY_SETS]; /* each a mask of sensors */
    double priors[PPL_NOVELTY_SETS];
    uint32_t *tried; /* [actions][PPL_NOVELTY_SETS] combinations met */
    uint8_t *marks;  /* a bit for each hash of a set, its readings and an action */
};

ppl_status ppl_novelty_start(struct ppl_novelty *novelty, uint32_t actions, ppl_error *error);
void ppl_novelty_release(struct ppl_novelty *novelty);

/* Starts afresh from the steps, with sets of the sensors in a mask. */
void ppl_novelty_recount(struct ppl_novelty *novelty, const struct ppl_steps *steps, uint64_t mask);

void ppl_novelty_learn(struct ppl_novelty *novelty, const double *row);
double ppl_novelty_bits(const struct ppl_novelty *novelty, const double *row);

#endif
