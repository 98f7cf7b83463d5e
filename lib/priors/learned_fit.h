/*
 * The constants of the learned prior, fitted as observations come.
 *
 * The pseudo-count of an outcome depends on its kind, which is what the rest of the model knows
 * of it, and on the row's level, which grows with the tries of the state's other actions.
 */
#ifndef PPL_PRIORS_LEARNED_FIT_H
#define PPL_PRIORS_LEARNED_FIT_H

#include "models/counts/forecast.h"

/* A kind is a place, plus PPL_PLACES for each other action that has led there, up to two. */
enum {
    PPL_FAR,  /* none of the following */
    PPL_BACK, /* a state that has led here */
    PPL_STAY, /* the state itself */
    PPL_HUB,  /* the state that the most rows lead to */
    PPL_PLACES,
    PPL_NOVEL = 3 * PPL_PLACES, /* the states that an unbounded model has yet to meet */
    PPL_KINDS
};

enum { PPL_LEVELS = 16, PPL_PLAIN_PRIORS = 6 };

/* What the rows of one level have shown. Far states are counted as a share of all states. */
struct ppl_evidence {
    double chosen[PPL_KINDS];  /* new outcomes of each kind */
    double offered[PPL_KINDS]; /* how many each kind would have had, at a ratio of 1 */
    double spurned[PPL_KINDS]; /* the unseen outcomes on offer when a seen one came, weighted */
    double escaped;            /* the seen outcomes on offer when a new one came, likewise */
};

/* The constants of one level, for each kind. */
struct ppl_level {
    double pseudo_count[PPL_KINDS]; /* in use, for each state of the kind */
    double u[PPL_KINDS];            /* of that */
    double fitted[PPL_KINDS];       /* before the plain priors are blended in */
    double ratio[PPL_KINDS];        /* in which new outcomes fall among the kinds */
};

struct ppl_fit {
    struct ppl_level level[PPL_LEVELS];
    struct ppl_evidence evidence[PPL_LEVELS];
    double belief[PPL_PLAIN_PRIORS + 1]; /* in each plain prior, and last in the fitted one */
    uint32_t levels;                     /* that have evidence */
};

void ppl_fit_start(struct ppl_fit *fit, uint32_t outcomes);

/* Takes in an outcome of some kind, with the count that it had, and the forecast before it. */
void ppl_fit_observe(struct ppl_fit *fit, const struct ppl_forecast *before, uint32_t level,
                     uint32_t kind, uint32_t count);

/* Sets the pseudo-counts from all the evidence so far. */
void ppl_fit_update(struct ppl_fit *fit, uint32_t outcomes);

void ppl_fit_transfer(struct ppl_fit *fit, ppl_archive *archive);

#endif
