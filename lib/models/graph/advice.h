/* Which action to take, so as to learn most about the map and the robot's place in it. */
#ifndef PPL_GRAPH_ADVICE_H
#define PPL_GRAPH_ADVICE_H

#include "base/bfs.h"
#include "models/graph/beam.h"

enum { PPL_GRAPH_PAIRS = 1 << 14 }; /* no fewer than a graph's states */

typedef struct ppl_graph_adviser {
    ppl_bfs search;                     /* with room for PPL_GRAPH_PAIRS */
    uint16_t pairs[PPL_GRAPH_PAIRS][2]; /* by node: a state in each of two graphs */
} ppl_graph_adviser;

/* Gives the value of each action. Idle is the steps since the best graph last changed in size. */
void ppl_graph_advise(ppl_graph_adviser *adviser, const ppl_beam *beam, uint32_t idle,
                      double *values);

#endif
