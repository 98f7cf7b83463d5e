/* Drawing a map in text: as large as fits, and scrolling with the robot if nothing does. */
#ifndef PPL_REPORT_PORTRAIT_FLOOR_PLAN_H
#define PPL_REPORT_PORTRAIT_FLOOR_PLAN_H

#include "report/portrait/canvas.h"

#include <ppl/body.h>

typedef struct map_cell {
    int x, y;
} map_cell;

/* The cells from first to last, both included. */
typedef struct map_box {
    map_cell first, last;
} map_box;

/* The part of a map that is on show, and where. */
typedef struct map_view {
    canvas *frame;
    int top; /* the canvas row of its upper edge */
    int cell_columns, cell_rows;
    map_box shown;
} map_view;

/*
 * Lays out the map whole within columns and the canvas's rows from top. The view keeps the part
 * that it showed before, until the robot comes near its edge.
 */
void ppl_floor_plan_lay_out(map_view *view, canvas *frame, int top, int columns, map_box whole,
                            map_cell robot);
int ppl_floor_plan_columns(const map_view *view);

/* Draws a wall or a block; other shapes are left to ppl_floor_plan_mark. */
void ppl_floor_plan_draw(const map_view *view, ppl_shape shape);
/* Puts a glyph in the middle of a cell, or that many columns aside. */
void ppl_floor_plan_mark(const map_view *view, map_cell cell, int aside, ink colour, char glyph);

/* The walls that a robot with no scene has revealed, and the box around where it has been. */
typedef struct map_revealed {
    ppl_shape *walls;
    size_t count, capacity;
    map_box box;
} map_revealed;

ppl_status ppl_floor_plan_reveal(map_revealed *revealed, const ppl_observation *seen,
                                 ppl_error *error);

#endif
