/* A simple polygon in metres, x east and y south: the white floor of an arena. */
#ifndef PPL_FORMATS_POLYGON_H
#define PPL_FORMATS_POLYGON_H

#include "formats/text.h"

#define PPL_MAX_CORNERS 1024
#define PPL_MAX_METRES 100

typedef struct ppl_point {
    double x, y;
} ppl_point;

typedef struct ppl_segment {
    ppl_point from, to;
} ppl_segment;

typedef struct ppl_polygon {
    uint32_t count;
    ppl_point corners[PPL_MAX_CORNERS];
} ppl_polygon;

/* Reads one corner to a line. */
ppl_status ppl_polygon_parse(const ppl_text *text, ppl_polygon *polygon, ppl_error *error);

static inline ppl_segment ppl_polygon_side(const ppl_polygon *polygon, uint32_t i)
{
    return (ppl_segment){polygon->corners[i], polygon->corners[i + 1 < polygon->count ? i + 1 : 0]};
}

/* Above 0 on one side of the line through an edge, and below 0 on the other. */
static inline double ppl_segment_orientation(const ppl_segment *edge, ppl_point point)
{
    return (edge->to.x - edge->from.x) * (point.y - edge->from.y) -
           (edge->to.y - edge->from.y) * (point.x - edge->from.x);
}

/* A point on a line counts as on one side, so a path through a corner crosses just once. */
static inline bool ppl_segments_cross(const ppl_segment *a, const ppl_segment *b)
{
    return (ppl_segment_orientation(a, b->from) > 0) != (ppl_segment_orientation(a, b->to) > 0) &&
           (ppl_segment_orientation(b, a->from) > 0) != (ppl_segment_orientation(b, a->to) > 0);
}

static inline double ppl_segment_distance_squared(const ppl_segment *edge, ppl_point point)
{
    const ppl_point along = {edge->to.x - edge->from.x, edge->to.y - edge->from.y};
    const ppl_point offset = {point.x - edge->from.x, point.y - edge->from.y};
    double part =
        (offset.x * along.x + offset.y * along.y) / (along.x * along.x + along.y * along.y);
    part = part > 0 ? part : 0;
    part = part < 1 ? part : 1;
    const ppl_point gap = {offset.x - part * along.x, offset.y - part * along.y};
    return gap.x * gap.x + gap.y * gap.y;
}

#endif
