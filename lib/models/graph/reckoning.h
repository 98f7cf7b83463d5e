/* Readings by dead reckoning, for a body that moves exactly on a square grid. */
#ifndef PPL_GRAPH_RECKONING_H
#define PPL_GRAPH_RECKONING_H

#include "models/graph/gait.h"
#include "models/graph/reading.h"

/* Only the gait lasts from one call to the next. */
typedef struct ppl_reckoner {
    ppl_gait gait;
    uint32_t most_states;
    ppl_grid_pose *poses; /* [most_states + 1] */
    uint16_t *tried;      /* [most_states + 1] a bit for each action */
    uint16_t *table;      /* [4 most_states] the states, hashed by pose; all 0 between calls */
} ppl_reckoner;

/* Takes all the memory that a zeroed reckoner will need. Release it even if this returns false. */
bool ppl_reckoner_create(ppl_reckoner *reckoner, uint32_t most_states);
void ppl_reckoner_release(ppl_reckoner *reckoner);

/*
 * Finds the gait that explains the reading's steps with the fewest states, and writes its path.
 * Returns that number. If there is no such gait, returns 0 and spoils the path and the gait.
 */
uint32_t ppl_reckoner_fit(ppl_reckoner *reckoner, ppl_reading *reading);

/*
 * Where a step leads in a graph that was reckoned: one past its last state is a new one. Returns 0
 * if the step contradicts the graph, or there is no room.
 */
uint32_t ppl_reckoner_follow(ppl_reckoner *reckoner, const ppl_graph *graph, ppl_graph_step step);

/* The bits of a scored reading that was reckoned, in which the gait implies every edge. */
double ppl_reckoned_bits(const ppl_reading *reading);

#endif
