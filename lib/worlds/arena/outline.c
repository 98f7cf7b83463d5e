#include "worlds/arena/outline.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

/* In the rectangle, triangle and circle, the longest straight path is one metre. */
static const struct shape {
    const char *name;
    uint32_t count;
    bool is_round;
    ppl_point corners[8];
} shapes[] = {
    {"rectangle", 4, false, {{0, 0}, {0.8, 0}, {0.8, 0.6}, {0, 0.6}}},
    {"triangle", 3, false, {{0.5, 0}, {1, 0.866025}, {0, 0.866025}}},
    {"circle", 64, true, {{0, 0}}}, /* within a millimetre of round */
    {"trap",
     8,
     false,
     {{0, 0}, {0.8, 0}, {0.8, 0.2}, {1, 0.2}, {1, 0.4}, {0.8, 0.4}, {0.8, 0.6}, {0, 0.6}}},
};

static void make_shape(const struct shape *shape, ppl_polygon *polygon)
{
    polygon->count = shape->count;
    for (uint32_t i = 0; i < shape->count; i++) {
        const double angle = 2 * M_PI * i / shape->count;
        /* Whole micrometres are the same whichever libm computed them. */
        const ppl_point rim = {round(5e5 * cos(angle)) / 1e6, round(5e5 * sin(angle)) / 1e6};
        polygon->corners[i] = shape->is_round ? rim : shape->corners[i];
    }
}

static ppl_status find_polygon(const char *name, ppl_polygon *polygon, ppl_error *error)
{
    for (size_t i = 0; i < PPL_COUNT_OF(shapes); i++)
        if (strcmp(name, shapes[i].name) == 0) {
            make_shape(&shapes[i], polygon);
            return PPL_OK;
        }
    if (access(name, F_OK) != 0 && errno == ENOENT)
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "arena:%s: no such file or shape; choose rectangle, triangle, circle, trap "
                        "or the path of a list of corners",
                        name);
    ppl_text text;
    ppl_status status = ppl_text_read(name, &text, error);
    if (status == PPL_OK)
        status = ppl_polygon_parse(&text, polygon, error);
    ppl_text_release(&text);
    return status;
}

static void move_to_origin(ppl_outline *outline)
{
    ppl_point *const corners = outline->polygon.corners;
    ppl_point least = corners[0];
    for (uint32_t i = 1; i < outline->polygon.count; i++)
        least = (ppl_point){fmin(least.x, corners[i].x), fmin(least.y, corners[i].y)};
    outline->width = outline->height = 0;
    for (uint32_t i = 0; i < outline->polygon.count; i++) {
        corners[i] = (ppl_point){corners[i].x - least.x, corners[i].y - least.y};
        outline->width = fmax(outline->width, corners[i].x);
        outline->height = fmax(outline->height, corners[i].y);
    }
}

static void box_walls(ppl_outline *outline)
{
    for (uint32_t i = 0; i < outline->polygon.count; i++) {
        const ppl_segment wall = ppl_polygon_side(&outline->polygon, i);
        outline->boxes[i] =
            (ppl_segment){{fmin(wall.from.x, wall.to.x), fmin(wall.from.y, wall.to.y)},
                          {fmax(wall.from.x, wall.to.x), fmax(wall.from.y, wall.to.y)}};
    }
}

double ppl_outline_clearance(const ppl_outline *outline, ppl_point point)
{
    const ppl_segment way_out = {point, {-1, point.y}};
    double nearest = INFINITY;
    bool inside = false;
    for (uint32_t i = 0; i < outline->polygon.count; i++) {
        const ppl_segment wall = ppl_polygon_side(&outline->polygon, i);
        const double distance = ppl_segment_distance_squared(&wall, point);
        nearest = distance < nearest ? distance : nearest;
        inside ^= ppl_segments_cross(&way_out, &wall);
    }
    return inside ? sqrt(nearest) : -sqrt(nearest);
}

static void try_start(ppl_outline *outline, ppl_point point, double *best)
{
    const double clearance = ppl_outline_clearance(outline, point);
    if (clearance > *best + 1e-9) {
        *best = clearance;
        outline->start = point;
    }
}

/* Tries the middle and a grid, and if they miss a narrow arena, points just off each wall. */
static bool find_start(ppl_outline *outline, double radius)
{
    enum { GRID = 12 };
    double best = radius;
    try_start(outline, (ppl_point){outline->width / 2, outline->height / 2}, &best);
    for (int row = 1; row < GRID; row++)
        for (int column = 1; column < GRID; column++)
            try_start(outline,
                      (ppl_point){outline->width * column / GRID, outline->height * row / GRID},
                      &best);
    for (uint32_t i = 0; i < 2 * outline->polygon.count && best == radius; i++) {
        const ppl_segment wall = ppl_polygon_side(&outline->polygon, i / 2);
        const ppl_point along = {wall.to.x - wall.from.x, wall.to.y - wall.from.y};
        const double off = (i % 2 ? 1.05 : -1.05) * radius / hypot(along.x, along.y);
        try_start(outline,
                  (ppl_point){wall.from.x + along.x / 2 - along.y * off,
                              wall.from.y + along.y / 2 + along.x * off},
                  &best);
    }
    return best > radius;
}

ppl_status ppl_outline_open(ppl_outline *outline, const char *name, double radius, ppl_error *error)
{
    PPL_TRY(find_polygon(name, &outline->polygon, error));
    move_to_origin(outline);
    box_walls(outline);
    if (!find_start(outline, radius))
        return PPL_FAIL(error, PPL_E_FORMAT,
                        "%s: found no room for the robot, which needs %ld mm to turn in", name,
                        lround(2000 * radius));
    return PPL_OK;
}
