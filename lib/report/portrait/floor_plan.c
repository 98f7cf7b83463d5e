/*
 * A cell's first column holds its west wall, and the floor of its last row its south wall, so that
 * a maze needs only one row of text for each row of cells.
 */
#include "report/portrait/floor_plan.h"

#include <math.h>
#include <stdlib.h>

static int clamp(int value, int least, int most)
{
    return value < least ? least : value > most ? most : value;
}

/* Moves a span of shown cells along one axis, so that the robot stays off its ends. */
static void follow(int *first, int *last, int shown, int whole_first, int whole_last, int robot)
{
    shown = clamp(shown, 1, whole_last - whole_first + 1);
    const int margin = shown / 4;
    *first = clamp(*first, robot + margin - (shown - 1), robot - margin);
    *first = clamp(*first, whole_first, whole_last - (shown - 1));
    *last = *first + shown - 1;
}

void ppl_floor_plan_lay_out(map_view *view, canvas *frame, int top, int columns, map_box whole,
                            map_cell robot)
{
    const int width = whole.last.x - whole.first.x + 1;
    const int height = whole.last.y - whole.first.y + 1;
    const int rows = frame->rows - top;
    view->frame = frame;
    view->top = top;
    view->cell_rows = 2 * height < rows && 4 * width < columns ? 2 : 1;
    view->cell_columns = view->cell_rows == 2 ? 4 : 3 * width < columns ? 3 : 2;
    follow(&view->shown.first.x, &view->shown.last.x, (columns - 1) / view->cell_columns,
           whole.first.x, whole.last.x, robot.x);
    follow(&view->shown.first.y, &view->shown.last.y, (rows - 1) / view->cell_rows, whole.first.y,
           whole.last.y, robot.y);
}

int ppl_floor_plan_columns(const map_view *view)
{
    return (view->shown.last.x - view->shown.first.x + 1) * view->cell_columns + 1;
}

/* The column and the row of a line between cells. */
static int column_at(const map_view *view, double x)
{
    return ((int)lround(x + 0.5) - view->shown.first.x) * view->cell_columns;
}

static int row_at(const map_view *view, double y)
{
    return ((int)lround(y + 0.5) - view->shown.first.y) * view->cell_rows;
}

void ppl_floor_plan_draw(const map_view *view, ppl_shape shape)
{
    if (shape.kind != PPL_SHAPE_WALL && shape.kind != PPL_SHAPE_BLOCK)
        return;
    const int left = column_at(view, fminf(shape.x1, shape.x2));
    const int right = column_at(view, fmaxf(shape.x1, shape.x2));
    const int upper = row_at(view, fminf(shape.y1, shape.y2));
    const int lower = row_at(view, fmaxf(shape.y1, shape.y2));
    const bool solid = shape.kind == PPL_SHAPE_BLOCK;
    const bool level = upper == lower;
    const int first_row = level ? upper : upper + 1;
    const int last_row = row_at(view, view->shown.last.y + 0.5);
    const int last_column = ppl_floor_plan_columns(view) - 1;

    for (int row = first_row < 0 ? 0 : first_row; row <= lower && row <= last_row; row++) {
        for (int column = left < 0 ? 0 : left; column <= right - solid && column <= last_column;
             column++) {
            const bool taken = view->top + row >= view->frame->rows ||
                               view->frame->glyphs[view->top + row][column] != ' ';
            if (solid)
                ppl_canvas_put(view->frame, column, view->top + row, INK_FAINT, '#');
            else if (!level || !taken)
                ppl_canvas_put(view->frame, column, view->top + row, INK_PLAIN, level ? '_' : '|');
        }
    }
}

void ppl_floor_plan_mark(const map_view *view, map_cell cell, int aside, ink colour, char glyph)
{
    const map_box *shown = &view->shown;
    const int within = view->cell_columns / 2 + (view->cell_columns > 2 ? aside : 0);
    if (cell.x >= shown->first.x && cell.x <= shown->last.x && cell.y >= shown->first.y &&
        cell.y <= shown->last.y)
        ppl_canvas_put(view->frame, column_at(view, cell.x - 0.5) + within,
                       view->top + row_at(view, cell.y - 0.5) + 1, colour, glyph);
}

static ppl_shape wall_ahead(ppl_pose pose)
{
    const float x = (float)pose.x;
    const float y = (float)pose.y;
    const float side = pose.heading == PPL_NORTH || pose.heading == PPL_WEST ? -0.5F : 0.5F;
    if (pose.heading == PPL_NORTH || pose.heading == PPL_SOUTH)
        return (ppl_shape){PPL_SHAPE_WALL, x - 0.5F, y + side, x + 0.5F, y + side};
    return (ppl_shape){PPL_SHAPE_WALL, x + side, y - 0.5F, x + side, y + 0.5F};
}

static void stretch(int *first, int *last, int to)
{
    *first = to < *first ? to : *first;
    *last = to > *last ? to : *last;
}

ppl_status ppl_floor_plan_reveal(map_revealed *revealed, const ppl_observation *seen,
                                 ppl_error *error)
{
    stretch(&revealed->box.first.x, &revealed->box.last.x, seen->pose.x);
    stretch(&revealed->box.first.y, &revealed->box.last.y, seen->pose.y);

    /* The latest reading of an edge holds. */
    const ppl_shape wall = wall_ahead(seen->pose);
    for (size_t i = revealed->count; i-- > 0;) {
        const ppl_shape *known = &revealed->walls[i];
        if (known->x1 == wall.x1 && known->y1 == wall.y1 && known->x2 == wall.x2) {
            revealed->walls[i] = revealed->walls[--revealed->count];
            break;
        }
    }
    if (!seen->blocked)
        return PPL_OK;
    if (revealed->count == revealed->capacity) {
        const size_t capacity = 2 * revealed->capacity + 16;
        ppl_shape *walls = reallocarray(revealed->walls, capacity, sizeof *walls);
        if (!walls)
            return ppl_fail(error, PPL_E_MEMORY, "out of memory");
        revealed->walls = walls;
        revealed->capacity = capacity;
    }
    revealed->walls[revealed->count++] = wall;
    return PPL_OK;
}
