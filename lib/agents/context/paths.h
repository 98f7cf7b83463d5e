/* Shortest ways over the sketch's poses, where a turn costs as much as a step. */
#ifndef PPL_AGENTS_CONTEXT_PATHS_H
#define PPL_AGENTS_CONTEXT_PATHS_H

#include "agents/context/sketch.h"

/* The steps from a pose that has no way to the goal. Two of these still add up without overflow. */
#define PPL_NO_WAY 0x3F3F3F3FU

/* A way to a pose that is worth reaching, and the room to find one. */
typedef struct ppl_route {
    uint8_t *moves; /* [poses], the next one last */
    uint32_t length;
    ppl_pose goal;

    uint32_t *queue; /* [poses] */
    uint8_t *came;   /* [poses]: 1 + the move that first reached each; all 0 between searches */
} ppl_route;

/* Tells whether a pose is worth reaching. */
typedef bool ppl_pose_test(const void *context, uint32_t pose);

/*
 * Fills steps with the fewest moves from each pose to the cell of goal, facing one of the headings
 * whose bits are set, over the edges whose evidence is below limit. Queue is scratch.
 */
void ppl_flood(const ppl_sketch *sketch, uint32_t goal, unsigned headings, int limit,
               uint32_t *queue, uint32_t *steps);

/* The best move from a pose that is above 0 and below PPL_NO_WAY in a flood over open edges. */
static inline uint32_t ppl_downhill(const ppl_sketch *sketch, const uint32_t *steps, uint32_t pose)
{
    if (ppl_sketch_edge(sketch, pose) < 0 && steps[ppl_sketch_ahead(sketch, pose)] < steps[pose])
        return PPL_FORWARD;
    return steps[ppl_pose_turned(pose, PPL_LEFT)] < steps[pose] ? PPL_LEFT : PPL_RIGHT;
}

/*
 * Finds the way over open edges to the nearest other pose that passes test, keeping out of the
 * cell numbered shunned. Ties go to turning, and first_turn first. Returns false if there is none.
 */
bool ppl_route_find(ppl_route *route, const ppl_sketch *sketch, uint32_t from, uint32_t shunned,
                    uint32_t first_turn, ppl_pose_test *test, const void *context);

#endif
