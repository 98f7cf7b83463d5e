/* The cells of a map that can be reached from its start, and the two robots that move on them. */
#ifndef PPL_WORLDS_FLOOR_H
#define PPL_WORLDS_FLOOR_H

#include "worlds/world.h"

/*
 * Lays tiles on the world's map, from start if that is not NULL. Each is a state, and the world's
 * start and fingerprint are theirs.
 */
ppl_status ppl_floor_lay(ppl_world *world, const char *start, ppl_error *error);

/* The tile on a cell, or PPL_NONE. */
uint32_t ppl_floor_find(const ppl_world *world, ppl_cell cell);

enum { PPL_ROBOT_MOVES, PPL_ROBOT_LIGHT };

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
ppl_status ppl_open_light_world(ppl_map *map, const ppl_map_config *config,
                                const ppl_setting *lamps, ppl_seed seed, ppl_body **body,
                                ppl_error *error);

#endif
