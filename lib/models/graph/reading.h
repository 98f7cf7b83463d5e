/*
 * A reading of the history says which state each step ended in. Readings are compared by the bits
 * that it takes to state one, and with it every observation, to someone who learns as they go.
 */
#ifndef PPL_GRAPH_READING_H
#define PPL_GRAPH_READING_H

#include "models/graph/beam.h"

typedef struct ppl_reading {
    const ppl_graph_step *history;
    uint32_t steps;
    ppl_graph_visit *path; /* [steps] */
    ppl_graph_prior prior; /* its rules, with nothing lent and no noise given */

    /* From ppl_reading_vote: each state's commonest look and edges. */
    ppl_graph *majority;
    /* From ppl_reading_score. */
    ppl_graph *graph; /* as it stands after the last step */
    double bits;
    double look_bits;  /* the part of them that states the looks of new states */
    uint32_t troubled; /* the latest state whose edge failed, or 0 */

    ppl_graph *block;
    uint16_t *renumbered; /* [capacity + 1] */
} ppl_reading;

/* Takes all the memory that a zeroed reading will need. Release it even if this returns false. */
bool ppl_reading_create(ppl_reading *reading, const ppl_graph_shape *shape,
                        const ppl_graph_step *history);
void ppl_reading_release(ppl_reading *reading);

/* Copies the path and the rules. */
void ppl_reading_copy(ppl_reading *to, const ppl_reading *from);

/* After any change to the path: numbers its states in the order met, and finds the majority. */
void ppl_reading_vote(ppl_reading *reading);

/* After a vote: builds the graph step by step, and adds up the bits. Returns the work done. */
double ppl_reading_score(ppl_reading *reading);

/* After a vote: the move that the reading has a graph make at step t. */
ppl_graph_move ppl_reading_move(const ppl_reading *reading, const ppl_graph *graph, uint32_t t);

#endif
