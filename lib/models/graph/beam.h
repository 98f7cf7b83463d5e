/* The likeliest graphs after some steps of the history, with the path that each took. */
#ifndef PPL_GRAPH_BEAM_H
#define PPL_GRAPH_BEAM_H

#include "models/graph/prior.h"

enum {
    PPL_GRAPH_WIDTH = 400,      /* the most graphs in a beam */
    PPL_GRAPH_HISTORY = 1 << 16 /* the most steps that are kept to be read again */
};

/* Where a graph was after a step. */
typedef struct ppl_graph_visit {
    uint16_t state;
    bool slipped;
} ppl_graph_visit;

/* Paths share their beginnings, so they are kept as a tree. Link 0 is its root. */
typedef struct ppl_graph_link_back {
    uint32_t earlier; /* always below its own number */
    ppl_graph_visit visit;
} ppl_graph_link_back;

typedef struct ppl_beam {
    ppl_graph_prior prior;
    uint32_t width;
    double span; /* a graph less likely than the best by this factor is dropped */

    uint32_t steps; /* read, up to PPL_GRAPH_HISTORY; later ones leave no trail */
    uint32_t count;
    ppl_graph *graphs[PPL_GRAPH_WIDTH]; /* the first count in use, best first; then the spare */
    bool steady;                        /* the best graph grew from the best of the step before */

    ppl_graph_link_back *trail;
    uint32_t links, sweep_at;

    ppl_graph *block;
    ppl_graph *spare[PPL_GRAPH_WIDTH]; /* during a step */
    ppl_graph_move *moves;
    uint32_t *renumbered; /* as long as the trail */
} ppl_beam;

/* How many graphs of a shape a beam holds: fewer as they grow, which bounds memory and a step. */
uint32_t ppl_beam_room(const ppl_graph_shape *shape);
/* The most links that a trail has after so many steps. */
uint32_t ppl_beam_most_links(uint32_t steps);

/* Makes room in the trail for so many steps, and for the moves of graphs of a shape. */
ppl_status ppl_beam_reserve(ppl_beam *beam, const ppl_graph_shape *shape, uint32_t steps,
                            ppl_error *error);
/* Moves into a block of ppl_beam_bytes, and returns the old one. The worst graphs may not fit. */
size_t ppl_beam_bytes(const ppl_graph_shape *shape);
ppl_graph *ppl_beam_move(ppl_beam *beam, const ppl_graph_shape *shape, ppl_graph *block);
void ppl_beam_release(ppl_beam *beam);

/* Goes back to one empty graph, under the beam's prior, and returns it. */
ppl_graph *ppl_beam_restart(ppl_beam *beam);

/* Makes the only graph take a given move. */
void ppl_beam_force(ppl_beam *beam, ppl_graph_step step, ppl_graph_move move);

/* Reads a step. Returns the work done, of which a unit is about one move made. */
double ppl_beam_read(ppl_beam *beam, ppl_graph_step step);

/* Writes the path of the best graph: a visit for each step read. */
void ppl_beam_trace(const ppl_beam *beam, ppl_graph_visit *path);

#endif
