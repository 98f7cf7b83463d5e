/* Steps of discrete sensors that a plan can count on: what has happened outranks what is inferred.
 */
#ifndef PPL_SENSORS_PRECEDENTS_H
#define PPL_SENSORS_PRECEDENTS_H

#include "models/sensors/imagine.h"

/* The remembered steps, by their readings and action. It is stale once another step is learned. */
struct ppl_precedents {
    const struct ppl_dynamics *dynamics;
    bool are_alone;  /* the pools are not believed, as the joint table has done far better */
    ppl_index index; /* of the latest row of each kind, in these buckets */
    ppl_bucket buckets[2 * PPL_MOST_STEPS];
    uint16_t alike[PPL_MOST_STEPS]; /* at those rows: how many there are of their kind */
    uint16_t next[PPL_MOST_STEPS];  /* the next row of the same kind */
    uint16_t proofs[]; /* [actions][sensors + 1] times that a change must be seen to be chance */
};

struct ppl_precedents *ppl_precedents_new(const struct ppl_dynamics *dynamics);

/* Cost: O(steps x sensors). */
void ppl_precedents_gather(struct ppl_precedents *precedents, bool are_alone);

/* The mask of the sensors that tell states apart. */
uint64_t ppl_precedents_mask(const struct ppl_precedents *precedents);

/*
 * Fills a row with a step that may be counted on: one drawn at random, or with no generator the
 * likeliest. Tells whether any is known.
 */
bool ppl_precedents_plan(const struct ppl_precedents *precedents, uint32_t action, double *row,
                         ppl_random *random);

/* Fills a row with a step drawn at random, all doubts included. */
void ppl_precedents_draw(const struct ppl_precedents *precedents, uint32_t action, double *row,
                         ppl_random *random);

#endif
