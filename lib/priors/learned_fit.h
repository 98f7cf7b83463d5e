/*
 * The pseudo-counts of the learned prior, fitted as observations come. Each depends on the
 * outcome's kind, which is what the rest of the model knows of it, and on the row's level, which
 * grows with the tries of the state's other actions.
 */
#ifndef PPL_PRIORS_LEARNED_FIT_H
#define PPL_PRIORS_LEARNED_FIT_H

#include <ppl/prior.h>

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

/* The tag of a favourite: its kind if the row has not seen it, and in the next byte if it has. */
static inline uint32_t ppl_kind_tag(uint32_t place, uint32_t actions_led_there)
{
    static const uint16_t OTHERS[] = {0x000, 0x001, 0x102, 0x202};
    return place * 0x101 + PPL_PLACES * OTHERS[actions_led_there];
}

static inline uint32_t ppl_kind_of(const ppl_favourite *favourite)
{
    return (uint8_t)(favourite->tag >> (favourite->count > 0 ? 8 : 0));
}

enum { PPL_FIT_LEVELS = 16, PPL_SYMMETRIC_PRIORS = 6 };

/* The running sums of one level. The letters are those of the equations in learned_fit.c. */
struct ppl_fit_sums {
    double wins[PPL_KINDS];     /* W */
    double exposure[PPL_KINDS]; /* E */
    double repeats[PPL_KINDS];  /* D */
    double novelties;           /* C */
};

struct ppl_fit_level {
    double pseudo_count[PPL_KINDS]; /* in use, for each state of the kind */
    double u[PPL_KINDS];            /* of that, which saves a large maze 5% of a step */
    double fitted[PPL_KINDS];       /* s r, before the symmetric priors are blended in */
    double ratio[PPL_KINDS];        /* r */
};

struct ppl_fit {
    struct ppl_fit_level level[PPL_FIT_LEVELS];
    struct ppl_fit_sums sums[PPL_FIT_LEVELS];
    double belief[PPL_SYMMETRIC_PRIORS + 1]; /* in each symmetric prior, and last in the fit */
    uint32_t levels;                         /* that have evidence */
};

void ppl_fit_start(struct ppl_fit *fit, uint32_t outcomes);

/* Takes in an outcome of some kind, with the count that it had in its row. */
void ppl_fit_observe(struct ppl_fit *fit, const ppl_prior_row *before, uint32_t level,
                     uint32_t kind, uint32_t count);

/* Sets the pseudo-counts from all the evidence so far. */
void ppl_fit_update(struct ppl_fit *fit, uint32_t outcomes);

void ppl_fit_transfer(struct ppl_fit *fit, ppl_archive *archive);

#endif
