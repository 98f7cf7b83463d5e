/* The cells of a map that can be reached from its start, and the robots that move on them. */
#ifndef PPL_WORLDS_FLOOR_H
#define PPL_WORLDS_FLOOR_H

#include "worlds/world.h"

/*
 * Lays tiles on the world's map, from start if that is not NULL. Each is a state, and the world's
 * start and fingerprint are theirs.
 */
ppl_status ppl_floor_lay(ppl_world *world, const char *start, ppl_error *error);

/* Makes each state a tile and a heading, tile * PPL_HEADINGS + heading, starting to the north. */
ppl_status ppl_floor_add_headings(ppl_world *world, ppl_error *error);

/* The tile on a cell, or PPL_NONE. */
uint32_t ppl_floor_find(const ppl_world *world, ppl_cell cell);

/* The tile that a step from the present one reaches. A slip goes to one side or the other. */
static inline uint32_t ppl_floor_walk(ppl_world *world, uint32_t heading, double slip)
{
    if (slip > 0) {
        /* No turn, a quarter turn, or three of them, without a branch to mispredict. */
        const double draw = ppl_draw_uniform(&world->noise);
        heading = (heading + (draw < slip) + 2U * (2 * draw < slip)) % PPL_HEADINGS;
    }
    return world->tiles[world->state].next[heading];
}

/* The state that a move of a robot with a heading leads to. */
static inline uint32_t ppl_floor_drive(const ppl_world *world, uint32_t state, uint32_t move)
{
    static const uint32_t turns[PPL_MOVES] = {[PPL_LEFT] = 3, [PPL_RIGHT] = 1};
    const uint32_t heading = state % PPL_HEADINGS;
    const uint32_t tile = state / PPL_HEADINGS;
    /* Arithmetic, since a branch on the move could not be predicted. */
    const uint32_t advance = (world->tiles[tile].next[heading] - tile) * (move == PPL_FORWARD);
    return (tile + advance) * PPL_HEADINGS + (heading + turns[move]) % PPL_HEADINGS;
}

enum { PPL_ROBOT_MOVES, PPL_ROBOT_LIGHT, PPL_ROBOT_WALLS };

/* The settings of a body on a map. */
typedef struct ppl_map_config {
    uint32_t robot;
    double slip;
    const char *start;
    const char *lamp; /* only the last; the rest are in all */
    const char *flip;
    const char *wall;
    uint32_t categories;
    double noise;
    double obstacle_noise;
    const ppl_setting *all;
} ppl_map_config;

/* Each body owns the map from the call on. The lamps, if not NULL, replace the default ones. */
ppl_status ppl_open_walker(ppl_map *map, const ppl_map_config *config, ppl_seed seed,
                           ppl_body **body, ppl_error *error);
ppl_status ppl_open_wall_robot(ppl_map *map, const ppl_map_config *config, ppl_seed seed,
                               ppl_body **body, ppl_error *error);
ppl_status ppl_open_light_world(ppl_map *map, const ppl_map_config *config,
                                const ppl_setting *lamps, ppl_seed seed, ppl_body **body,
                                ppl_error *error);

#endif
