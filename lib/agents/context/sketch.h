/*
 * The sketch is the map of the walls met so far, on a rectangle of cells that grows. A pose's
 * number is 4 x its cell's + its heading; numbers change when the rectangle grows. Only edges
 * between inner cells are ever learned, so no way leads off the rectangle.
 */
#ifndef PPL_AGENTS_CONTEXT_SKETCH_H
#define PPL_AGENTS_CONTEXT_SKETCH_H

#include <ppl/body.h>

/* The evidence on an edge. Below 0 it is taken to be open; above, a wall, the surer the higher. */
enum { PPL_EDGE_PASSED = -2, PPL_EDGE_LOOKS_OPEN, PPL_EDGE_UNKNOWN, PPL_EDGE_BUMPED = 4 };

/* The looks of a cell that was entered, and so cannot hold the lit lamp. */
enum { PPL_LOOKS_ENTERED = 255 };

typedef struct ppl_sketch_cell {
    int8_t edge[4]; /* by heading; the neighbour holds the same */
    uint8_t wanted; /* bits by heading: edges that the survey wants settled */
    bool visited;   /* ever */
    uint8_t tried;  /* bits by heading: walls bumped into during the sweep */
    uint8_t looks;  /* times seen dark during the sweep */
    uint32_t sweep; /* that tried and looks belong to, so that none need be cleared */
} ppl_sketch_cell;

typedef struct ppl_sketch {
    int32_t left, top;
    uint32_t width, height;
    uint32_t stride[4]; /* added to a cell's number, modulo 2^32, to reach each neighbour */
    uint32_t visited;   /* cells */
    uint32_t sweep;     /* the present hunt for the lit lamp */
    uint64_t version;   /* changes with the open edges and with the numbering */
    ppl_sketch_cell *cells;
    size_t capacity;
} ppl_sketch;

static inline uint32_t ppl_sketch_area(const ppl_sketch *sketch)
{
    return sketch->width * sketch->height;
}

/* Tells whether a pose lies on the sketch with at least margin cells on every side. */
static inline bool ppl_sketch_holds(const ppl_sketch *sketch, ppl_pose pose, int margin)
{
    const int64_t x = (int64_t)pose.x - sketch->left;
    const int64_t y = (int64_t)pose.y - sketch->top;
    return x >= margin && y >= margin && x + margin < sketch->width && y + margin < sketch->height;
}

static inline uint32_t ppl_sketch_number(const ppl_sketch *sketch, ppl_pose pose)
{
    const uint32_t row = (uint32_t)(pose.y - sketch->top);
    return 4 * (row * sketch->width + (uint32_t)(pose.x - sketch->left)) + pose.heading;
}

static inline ppl_pose ppl_sketch_pose(const ppl_sketch *sketch, uint32_t pose)
{
    return (ppl_pose){sketch->left + (int32_t)(pose / 4 % sketch->width),
                      sketch->top + (int32_t)(pose / 4 / sketch->width), pose % 4};
}

static inline ppl_sketch_cell *ppl_sketch_cell_of(const ppl_sketch *sketch, uint32_t pose)
{
    return &sketch->cells[pose / 4];
}

/* The evidence on the edge ahead. */
static inline int ppl_sketch_edge(const ppl_sketch *sketch, uint32_t pose)
{
    return sketch->cells[pose / 4].edge[pose % 4];
}

static inline uint32_t ppl_sketch_ahead(const ppl_sketch *sketch, uint32_t pose)
{
    return pose + 4 * sketch->stride[pose % 4];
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
static inline uint32_t ppl_sketch_moved(const ppl_sketch *sketch, uint32_t pose, uint32_t move)
{
    return move == PPL_FORWARD ? ppl_sketch_ahead(sketch, pose) : ppl_pose_turned(pose, move);
}

static inline unsigned ppl_sketch_looks(const ppl_sketch *sketch, uint32_t pose)
{
    const ppl_sketch_cell *cell = ppl_sketch_cell_of(sketch, pose);
    return cell->sweep == sketch->sweep ? cell->looks : 0;
}

/* Returns a pose's cell, ready to take marks for the present sweep. */
static inline ppl_sketch_cell *ppl_sketch_touch(ppl_sketch *sketch, uint32_t pose)
{
    ppl_sketch_cell *cell = ppl_sketch_cell_of(sketch, pose);
    if (cell->sweep != sketch->sweep) {
        cell->sweep = sketch->sweep;
        cell->tried = cell->looks = 0;
    }
    return cell;
}

/* Gives in wider the rectangle that holds pose too, with a margin of 2. It shares sketch's cells.
 */
ppl_status ppl_sketch_plan_growth(const ppl_sketch *sketch, ppl_pose pose, ppl_sketch *wider,
                                  ppl_error *error);
/* Takes on the rectangle of wider, for which sketch must have the capacity. */
void ppl_sketch_grow(ppl_sketch *sketch, const ppl_sketch *wider);
void ppl_sketch_set_edge(ppl_sketch *sketch, uint32_t pose, int evidence);
void ppl_sketch_enter(ppl_sketch *sketch, uint32_t pose);
/* Reads only into an empty sketch. */
void ppl_sketch_transfer(ppl_sketch *sketch, ppl_archive *archive);

#endif
