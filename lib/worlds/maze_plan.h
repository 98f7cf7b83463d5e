/* Drawing the layout of a maze: its doors, its transporters, and the door that may move. */
#ifndef PPL_WORLDS_MAZE_PLAN_H
#define PPL_WORLDS_MAZE_PLAN_H

#include "worlds/world.h"

enum { PPL_TRANSPORTERS = 30 };

/* A side of a room is room * PPL_HEADINGS + heading. */
typedef struct ppl_maze_plan {
    ppl_map *map;  /* a door is an open side */
    uint32_t base; /* the room that transporters lead to */
    uint32_t transporter_count;
    uint32_t transporters[PPL_TRANSPORTERS]; /* sides */
    bool can_move;
    uint32_t moving[2]; /* a door that the maze stays connected without, and a wall to take it */
} ppl_maze_plan;

/* Fills a zeroed plan on a map of solid cells, which it borrows. */
ppl_status ppl_maze_plan_draw(ppl_maze_plan *plan, ppl_map *map, ppl_random *random,
                              ppl_error *error);

/* The room that walking into a side leads to. */
uint32_t ppl_maze_plan_destination(const ppl_maze_plan *plan, uint32_t room, uint32_t heading);

#endif
