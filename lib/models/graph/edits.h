/*
 * Changes to a reading that a beam would not find, because the evidence for them comes long after
 * the choice. Each takes a scored reading.
 */
#ifndef PPL_GRAPH_EDITS_H
#define PPL_GRAPH_EDITS_H

#include "base/generator.h"
#include "models/graph/reading.h"

/* What edits work in. None of it lasts from one to the next, but for random and work. */
typedef struct ppl_graph_editor {
    ppl_random random;
    double work;       /* added to by each edit */
    uint32_t *scratch; /* [ppl_graph_editor_length] */
} ppl_graph_editor;

size_t ppl_graph_editor_length(const ppl_graph_shape *shape);

/* Finds an edge that led two ways, and copies the states before it. False if there is none. */
bool ppl_graph_split(ppl_graph_editor *editor, const ppl_reading *from, ppl_reading *to);

/* Merges two states that seem alike, in spite of some conflicts. False if it finds none. */
bool ppl_graph_merge(ppl_graph_editor *editor, const ppl_reading *from, ppl_reading *to);

/* Makes any merges that meet no conflict and save bits, and tells whether there were some. */
bool ppl_graph_simplify(ppl_graph_editor *editor, ppl_reading *reading, ppl_reading *spare);

/*
 * Fills an empty graph with the reading's, as a suggestion for reading the history again. If
 * partly, it leaves out a neighbourhood, or else what has been seldom used.
 */
void ppl_graph_suggest(ppl_graph_editor *editor, const ppl_reading *reading, bool partly,
                       ppl_graph *graph);

#endif
