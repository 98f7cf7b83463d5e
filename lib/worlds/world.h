/* What the simulated bodies share. */
#ifndef PPL_WORLDS_WORLD_H
#define PPL_WORLDS_WORLD_H

#include "base/check.h"
#include "formats/chances.h"
#include "formats/map_inside.h"

#include <ppl/catalog.h>

/* The kinds, each in a file of its own and a row of the catalogue. */
extern const ppl_body_kind ppl_file_kind, ppl_corridors_kind, ppl_maze_kind, ppl_dense_kind,
    ppl_123_kind, ppl_chain_kind, ppl_arena_kind;

/* Opens the text of a Cassandra file. */
ppl_status ppl_open_process(ppl_text *text, ppl_seed seed, ppl_body **body, ppl_error *error);

/* The table of a kind that has no settings. */
extern const ppl_setting_info ppl_no_settings[];

/* The first member of every simulation, so that the callbacks below serve them all. */
typedef struct ppl_world {
    ppl_random noise;
    uint32_t state; /* the true one */
    uint32_t states;
    uint32_t start;
    uint64_t fingerprint; /* of all that stays fixed as it runs */
    char name[48];        /* the latest state name handed out */

    ppl_shape *shapes; /* [shape_count] the latest scene */
    size_t shape_count, shape_capacity;
} ppl_world;

/* Makes a zeroed simulation of that size, with its noise started. Returns NULL without memory. */
void *ppl_world_new(size_t size, ppl_seed seed);

/* Makes the body if status is PPL_OK, and otherwise destroys the simulation and returns status. */
ppl_status ppl_world_finish(ppl_status status, const ppl_body_type *type, ppl_body_info info,
                            void *self, ppl_body **body, ppl_error *error);

/* Callbacks. The first two are for a body that reports nothing but its true state. */
ppl_status ppl_world_reset(void *self, ppl_observation *seen, ppl_error *error);
void ppl_world_jump(void *self, uint32_t state, ppl_observation *seen);
void ppl_world_transfer(void *self, ppl_archive *archive);
void ppl_world_destroy(void *self);
const char *ppl_heading_name(void *self, uint32_t heading);

/* Returns "X,Y", followed by the heading unless that is PPL_NONE. */
const char *ppl_world_name_cell(ppl_world *world, ppl_cell cell, uint32_t heading);

/* Adds a shape to the scene. */
ppl_status ppl_world_draw(ppl_world *world, ppl_shape shape, ppl_error *error);
ppl_status ppl_world_draw_mark(ppl_world *world, ppl_shape_kind kind, ppl_cell cell,
                               ppl_error *error);

/* Starts the scene afresh with a map's walls and start. */
ppl_status ppl_world_draw_map(ppl_world *world, const ppl_map *map, ppl_error *error);

static inline ppl_scene ppl_world_map_scene(const ppl_world *world, const ppl_map *map)
{
    return (ppl_scene){map->width, map->height, true, world->shape_count, world->shapes};
}

/* Reads the "AxB" of a spec, both at least 1. Without an argument the defaults are left. */
ppl_status ppl_parse_sizes(const char *usage, const char *argument, uint32_t *first,
                           uint32_t *second, ppl_error *error);

/* Room for the true outcomes of a body that has at most one for each heading. */
typedef struct ppl_few_outcomes {
    uint32_t count;
    uint32_t states[PPL_HEADINGS];
    double probabilities[PPL_HEADINGS];
} ppl_few_outcomes;

/* Adds to the chance of a state, and returns the outcomes so far. */
ppl_outcomes ppl_few_outcomes_add(ppl_few_outcomes *few, uint32_t state, double probability);

#endif
