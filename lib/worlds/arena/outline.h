/* The white floor of an arena, with tape laid along the outside of its walls. */
#ifndef PPL_WORLDS_ARENA_OUTLINE_H
#define PPL_WORLDS_ARENA_OUTLINE_H

#include "formats/polygon.h"

typedef struct ppl_outline {
    ppl_polygon polygon;                /* moved so that it touches both axes */
    ppl_segment boxes[PPL_MAX_CORNERS]; /* round each wall, from its least corner to its greatest */
    double width, height;
    ppl_point start; /* well clear of the walls */
} ppl_outline;

/* Makes a named shape, or else reads that file. A disc of the radius must fit inside. */
ppl_status ppl_outline_open(ppl_outline *outline, const char *name, double radius,
                            ppl_error *error);

/* The distance to the nearest wall; negative outside. Cost: O(walls). */
double ppl_outline_clearance(const ppl_outline *outline, ppl_point point);

#endif
