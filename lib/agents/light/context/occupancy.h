/*
 * An occupancy map of the edges between cells, on a rectangle of cells that grows. A pose's
 * number is 4 x its cell's + its heading; numbers change when the rectangle grows. Only edges
 * between inner cells are ever learned, so no way leads off the rectangle.
 */
#ifndef PPL_AGENTS_LIGHT_CONTEXT_OCCUPANCY_H
#define PPL_AGENTS_LIGHT_CONTEXT_OCCUPANCY_H

#include <ppl/body.h>

/* The evidence on an edge. Below 0 it is taken to be open; above, a wall, the surer the higher. */
enum { PPL_EDGE_PASSED = -2, PPL_EDGE_LOOKS_OPEN, PPL_EDGE_UNKNOWN, PPL_EDGE_BUMPED = 4 };

/* A set of headings has a bit for each. */
enum { PPL_ANY_HEADING = 0xF };

/* The looks of a cell that was entered, and so cannot hold the lit lamp. */
enum { PPL_LOOKS_ENTERED = 255 };

typedef struct ppl_occupancy_cell {
    int8_t edge[4]; /* by heading; the neighbour holds the same */
    uint8_t wanted; /* bits by heading: edges that the survey wants settled */
    bool visited;   /* ever */
    uint8_t tried;  /* bits by heading: walls bumped into during the sweep */
    uint8_t looks;  /* times seen dark during the sweep */
    uint32_t sweep; /* that tried and looks belong to, so that none need be cleared */
} ppl_occupancy_cell;

typedef struct ppl_occupancy {
    int32_t left, top;
    uint32_t width, height;
    uint32_t stride[4]; /* added to a cell's number, modulo 2^32, to reach each neighbour */
    uint32_t visited;   /* cells */
    uint32_t sweep;     /* the present hunt for the lit lamp */
    uint64_t version;   /* changes with the open edges and with the numbering */
    ppl_occupancy_cell *cells;
    size_t capacity;
} ppl_occupancy;

static inline uint32_t ppl_occupancy_area(const ppl_occupancy *map)
{
    return map->width * map->height;
}

/* Tells whether a pose lies on the map with at least margin cells on every side. */
static inline bool ppl_occupancy_holds(const ppl_occupancy *map, ppl_pose pose, int margin)
{
    const int64_t x = (int64_t)pose.x - map->left;
    const int64_t y = (int64_t)pose.y - map->top;
    return x >= margin && y >= margin && x + margin < map->width && y + margin < map->height;
}

static inline uint32_t ppl_occupancy_number(const ppl_occupancy *map, ppl_pose pose)
{
    const uint32_t row = (uint32_t)(pose.y - map->top);
    return 4 * (row * map->width + (uint32_t)(pose.x - map->left)) + pose.heading;
}

static inline ppl_pose ppl_occupancy_pose(const ppl_occupancy *map, uint32_t pose)
{
    return (ppl_pose){map->left + (int32_t)(pose / 4 % map->width),
                      map->top + (int32_t)(pose / 4 / map->width), pose % 4};
}

static inline ppl_occupancy_cell *ppl_occupancy_at(const ppl_occupancy *map, uint32_t pose)
{
    return &map->cells[pose / 4];
}

/* The evidence on the edge ahead. */
static inline int ppl_occupancy_edge(const ppl_occupancy *map, uint32_t pose)
{
    return map->cells[pose / 4].edge[pose % 4];
}

static inline uint32_t ppl_occupancy_ahead(const ppl_occupancy *map, uint32_t pose)
{
    return pose + 4 * map->stride[pose % 4];
}

static inline uint32_t ppl_pose_turned(uint32_t pose, uint32_t move)
{
    return (pose & ~3U) | ((pose + (move == PPL_LEFT ? 3 : 1)) & 3);
}

static inline uint32_t ppl_pose_reversed(uint32_t pose)
{
    return pose ^ 2;
}

static inline uint8_t ppl_heading_bit(uint32_t pose)
{
    return (uint8_t)(1U << pose % 4);
}

/* Where a move leads if nothing is in the way. */
static inline uint32_t ppl_occupancy_moved(const ppl_occupancy *map, uint32_t pose, uint32_t move)
{
    return move == PPL_FORWARD ? ppl_occupancy_ahead(map, pose) : ppl_pose_turned(pose, move);
}

static inline unsigned ppl_occupancy_looks(const ppl_occupancy *map, uint32_t pose)
{
    const ppl_occupancy_cell *cell = ppl_occupancy_at(map, pose);
    return cell->sweep == map->sweep ? cell->looks : 0;
}

/* Returns a pose's cell, ready to take marks for the present sweep. */
static inline ppl_occupancy_cell *ppl_occupancy_touch(ppl_occupancy *map, uint32_t pose)
{
    ppl_occupancy_cell *cell = ppl_occupancy_at(map, pose);
    if (cell->sweep != map->sweep) {
        cell->sweep = map->sweep;
        cell->tried = cell->looks = 0;
    }
    return cell;
}

/* Gives in wider the rectangle that holds pose too, with a margin of 2. It has no cells. */
ppl_status ppl_occupancy_plan_growth(const ppl_occupancy *map, ppl_pose pose, ppl_occupancy *wider,
                                     ppl_error *error);
/* Takes on the rectangle of wider, for which map must have the capacity. */
void ppl_occupancy_grow(ppl_occupancy *map, const ppl_occupancy *wider);
void ppl_occupancy_set_edge(ppl_occupancy *map, uint32_t pose, int evidence);
void ppl_occupancy_enter(ppl_occupancy *map, uint32_t pose);
/* Reads only into an empty map. */
void ppl_occupancy_transfer(ppl_occupancy *map, ppl_archive *archive);

#endif
