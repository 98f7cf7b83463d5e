/* An action's transitions as arrows on the map, where states are cells. */
#ifndef PPL_REPORT_ARROWS_H
#define PPL_REPORT_ARROWS_H

#include "report/figures/scenery.h"

#define GRAPH_HEADER "state,next,probability,tries"

/* Adds a row to the table of a graph, whether it is on a map or not. */
void ppl_table_edge(struct figure *figure, uint32_t from, uint32_t to, double probability,
                    uint32_t tries);

/* Draws the states in a map's box where the action was tried at least so often. */
void ppl_draw_arrows(struct figure *figure, struct box box, uint32_t action, double least_tries);

#endif
