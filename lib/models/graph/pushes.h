/*
 * An action that leaves the look as it was may be held up by a wall, or be going down a corridor.
 * No rival graph of any weight says which, and mixed actions get only about the root of their
 * number along. So such an action is pushed: repeated, for twice as long each time.
 */
#ifndef PPL_GRAPH_PUSHES_H
#define PPL_GRAPH_PUSHES_H

#include "models/graph/graph.h"

enum { PPL_GRAPH_LONGEST_PUSH = 256, PPL_GRAPH_PUSH_REST = 8, PPL_GRAPH_MOST_CREDIT = 2048 };

typedef struct ppl_graph_pushes {
    uint16_t spent[PPL_GRAPH_LOOKS][PPL_GRAPH_ACTIONS]; /* steps, in pushes under each look */
    uint32_t action, left;                              /* of the push under way */
    uint32_t rest;                                      /* steps to go before the next may start */
    double credit;                                      /* other steps earn it, and these use it */
} ppl_graph_pushes;

/* Counts a step that the graph is about to take. A new look, or another action, ends a push. */
void ppl_graph_pushes_count(ppl_graph_pushes *pushes, const ppl_graph *graph, ppl_graph_step step);

/* Starts a push along a loop at the graph's place, if there is one that the credit covers. */
void ppl_graph_pushes_start(ppl_graph_pushes *pushes, const ppl_graph *graph);

/* Whether few edges change the look, and some loop is worth pushing. It reads the whole graph. */
bool ppl_graph_may_hide_corridor(const ppl_graph *graph);

/* Whether it is long since there was anything to push. */
static inline bool ppl_graph_pushes_are_over(const ppl_graph_pushes *pushes)
{
    return pushes->credit >= PPL_GRAPH_MOST_CREDIT;
}

#endif
