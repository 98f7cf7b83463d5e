/* The reward earned over the second half of a run, by totals at the steps that the loss marks. */
#ifndef PPL_EXPLORER_EARNINGS_H
#define PPL_EXPLORER_EARNINGS_H

#include "agents/explorer/loss.h"

#include <ppl/body.h>

struct ppl_earned {
    double reward;
    double returns; /* of the episodes that have ended */
    uint64_t episodes;
};

/* Zeros are a run that has not begun. */
struct ppl_earnings {
    struct ppl_earned total;
    double episode_reward; /* whoever begins an episode clears it */
    uint64_t uncounted;    /* the steps taken before format 2, which kept no totals */
    uint64_t next_mark;
    struct ppl_earned marks[PPL_LOSS_MARKS];
};

/* Adds the latest of steps. */
void ppl_earnings_add(struct ppl_earnings *earnings, const ppl_observation *seen, uint64_t steps);

/* Gives the mean reward of a step, and the mean return of the episodes that ended; NaN for none. */
void ppl_earnings_second_half(const struct ppl_earnings *earnings, uint64_t steps, double *per_step,
                              double *per_episode);

void ppl_earnings_transfer(struct ppl_earnings *earnings, uint64_t steps, ppl_archive *archive);

#endif
