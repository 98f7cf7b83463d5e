/* A guess at how a body moves on a square grid, and where that takes it. */
#ifndef PPL_GRAPH_GAIT_H
#define PPL_GRAPH_GAIT_H

#include "models/graph/graph.h"

enum { PPL_SIDES = 4, PPL_NO_WALL = UINT16_MAX };

/* What an action does. Each half counts quarter turns from the heading. */
typedef enum ppl_motion {
    PPL_MOVE_AHEAD,
    PPL_MOVE_RIGHT,
    PPL_MOVE_BACK,
    PPL_MOVE_LEFT,
    PPL_STAND,
    PPL_TURN_RIGHT,
    PPL_TURN_ABOUT,
    PPL_TURN_LEFT
} ppl_motion;

typedef struct ppl_gait {
    uint8_t motions[PPL_GRAPH_ACTIONS];
    uint64_t open[PPL_GRAPH_ACTIONS]; /* a bit for each look under which a move is not blocked */
    uint16_t walls[PPL_SIDES];        /* that no look shows, in cells from the start */
    uint16_t laps[2];                 /* the cells after which each axis wraps round, or 0 */
} ppl_gait;

/* Relative to the start. */
typedef struct ppl_grid_pose {
    int16_t cell[2];
    uint8_t heading;
    uint8_t look; /* that is seen there */
} ppl_grid_pose;

static inline bool ppl_motions_are_opposite(uint32_t motion, uint32_t other)
{
    return motion < PPL_STAND && other == (motion + 2) % PPL_SIDES;
}

/* The same for poses that differ at most in their looks. */
static inline uint64_t ppl_grid_pose_key(ppl_grid_pose pose)
{
    return (uint64_t)pose.heading << 32 | (uint64_t)(uint16_t)pose.cell[1] << 16 |
           (uint16_t)pose.cell[0];
}

/* How far a pose lies towards one side. */
static inline int ppl_grid_pose_along(ppl_grid_pose pose, uint32_t side)
{
    return side < 2 ? pose.cell[side] : -pose.cell[side - 2];
}

/* The pose after an action, with its look left as it was. */
static inline ppl_grid_pose ppl_gait_take(const ppl_gait *gait, ppl_grid_pose pose, uint32_t action)
{
    const uint32_t motion = gait->motions[action], side = (pose.heading + motion) % PPL_SIDES;
    if (motion >= PPL_STAND) {
        pose.heading = (uint8_t)side;
    } else if ((gait->open[action] >> pose.look & 1) &&
               ppl_grid_pose_along(pose, side) < gait->walls[side]) {
        const int cell = pose.cell[side % 2] + (side < 2 ? 1 : -1), lap = gait->laps[side % 2];
        pose.cell[side % 2] = (int16_t)(lap ? (cell + lap) % lap : cell);
    }
    return pose;
}

#endif
