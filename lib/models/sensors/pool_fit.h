/* Choosing a pool's contexts. */
#ifndef PPL_SENSORS_POOL_FIT_H
#define PPL_SENSORS_POOL_FIT_H

#include "models/sensors/pool.h"

/* Room for a fit, which keeps nothing in it. */
struct ppl_pool_room {
    const double *rows[PPL_MOST_STEPS];
    uint8_t symbols[PPL_MOST_STEPS];
    ppl_bucket buckets[2 * PPL_MOST_STEPS];
    struct ppl_pool_cell cells[PPL_MOST_STEPS];
};

void ppl_pool_fit(struct ppl_pool *pool, const struct ppl_steps *steps, struct ppl_pool_room *room,
                  ppl_random *random);

#endif
