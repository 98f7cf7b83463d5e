/* What the figures on a map or in an arena share: where things are, the frame and the walls. */
#ifndef PPL_REPORT_SCENERY_H
#define PPL_REPORT_SCENERY_H

#include "report/figures/figure.h"

struct box {
    struct span x, y;
};

/* Widens a box to hold a square around a point. */
void ppl_box_include(struct box *box, double x, double y, double margin);

bool ppl_box_holds(struct box box, double x, double y);

/* The box around the walls of a series' body, which is empty without one. */
struct box ppl_scenery_box(struct figure *figure, const struct series *series);

/* Reads a state's name as X,Y or X,Y,HEADING. Returns false if it is neither. */
bool ppl_state_place(const struct series *series, uint32_t state, ppl_place *place);

/* Gives the box around an explorer's map. Returns false unless its states are cells of one. */
bool ppl_map_box(struct figure *figure, const struct series *series, struct box *box);

/* Sets up a plot of a box. Beside it is a colour bar if that has a meaning. */
void ppl_scenery_frame(struct figure *figure, struct box box, bool is_map, const char *meaning);

/* Adds the walls, start and lamps in a box as layers, and the macro @scenery that plots them. */
void ppl_scenery_add(struct figure *figure, struct box box);

#endif
