/* Finds a world's regularities: actions that undo each other, and walks that close. */
#ifndef PPL_GRAPH_WALKS_H
#define PPL_GRAPH_WALKS_H

#include "models/graph/reading.h"

enum { PPL_GRAPH_WORDS = 9331 /* the walks of up to five letters out of six */ };

/* For one walk, a bit for each edge sampled: whether it ends anywhere, and where the edge does. */
typedef struct ppl_walk_record {
    uint64_t ends[2], agrees[2];
} ppl_walk_record;

/* Adds what is tried in every world: that an action goes back along some edge. */
void ppl_graph_add_plain_rules(ppl_graph_rules *rules, uint32_t actions);

/*
 * After a vote: replaces the reading's rules by those that it bears out, and spoils its graph.
 * Records is room for PPL_GRAPH_WORDS. Returns the work done.
 */
double ppl_graph_mine(ppl_reading *reading, ppl_walk_record *records);

#endif
