/* What the simulated bodies share. */
#ifndef PPL_WORLDS_WORLD_H
#define PPL_WORLDS_WORLD_H

#include "base/check.h"
#include "formats/alias.h"
#include "formats/map_inside.h"

#include <ppl/catalog.h>

/* The kinds, each in a file of its own and a row of the catalogue. */
extern const ppl_body_kind ppl_file_kind, ppl_corridors_kind, ppl_maze_kind, ppl_dense_kind,
    ppl_123_kind, ppl_chain_kind, ppl_room_kind, ppl_arena_kind;

/* Opens the text of a Cassandra file. */
ppl_status ppl_open_process(ppl_text *text, ppl_seed seed, ppl_body **body, ppl_error *error);

/* The table of a kind that has no settings. */
extern const ppl_setting_info ppl_no_settings[];

/* Of a robot that turns: forward, left and right. */
enum { PPL_MOVES = 3 };

/* One reachable cell of a map. */
typedef struct ppl_tile {
    uint32_t next[PPL_HEADINGS]; /* the tile that a move reaches: this one, if it is blocked */
    uint16_t x, y;
    bool is_goal;
} ppl_tile;

/* The first member of every simulation, so that the callbacks below serve them all. */
typedef struct ppl_world {
    ppl_random noise;
    uint32_t state; /* the true one */
    uint32_t states;
    uint32_t start;
    uint64_t fingerprint; /* of all that stays fixed as it runs */
    char name[48];        /* the latest state name handed out */

    /* On a map, a state is a tile or, without tiles, a cell; and its heading, if it turns. */
    ppl_map *map;
    ppl_tile *tiles; /* [tile_count] row by row */
    uint32_t tile_count;
    bool turns;

    /* The latest true outcomes handed out, where there is at most one for each heading. */
    uint32_t few_states[PPL_HEADINGS];
    double few_probabilities[PPL_HEADINGS];

    ppl_shape *shapes; /* of the latest scene */
    size_t shape_capacity;
} ppl_world;

/* Makes a zeroed simulation with its noise started, or returns NULL. It takes over any map. */
void *ppl_world_new(size_t size, ppl_map *map, ppl_seed seed);

/* Makes the body if status is PPL_OK, and otherwise destroys the simulation and returns status. */
ppl_status ppl_world_finish(ppl_status status, const ppl_body_type *type, ppl_body_info info,
                            void *self, ppl_body **body, ppl_error *error);

/* Callbacks. The first two are for a body that reports nothing but its true state. */
ppl_status ppl_world_reset(void *self, ppl_observation *seen, ppl_error *error);
void ppl_world_jump(void *self, uint32_t state, ppl_observation *seen);
void ppl_world_transfer(void *self, ppl_archive *archive);
void ppl_world_rewind(void *self, ppl_seed seed);
void ppl_world_destroy(void *self);
const char *ppl_heading_name(void *self, uint32_t heading);
const char *ppl_move_name(void *self, uint32_t move);

/* Callbacks for a world on a map. A name is "X,Y", and a scene has the walls and the start. */
const char *ppl_world_state_name(void *self, uint32_t state);
void ppl_world_locate(void *self, ppl_place *place);
ppl_status ppl_world_scene(void *self, ppl_scene *drawn, ppl_error *error);

/* Each adds a shape to the scene being drawn. */
ppl_status ppl_world_draw(ppl_world *world, ppl_scene *drawn, ppl_shape shape, ppl_error *error);
ppl_status ppl_world_draw_cells(ppl_world *world, ppl_scene *drawn, ppl_shape_kind kind,
                                ppl_cell from, ppl_cell to, ppl_error *error);

/* Reads the "AxB" of a spec, both at least 1. Without an argument the defaults are left. */
ppl_status ppl_parse_sizes(const char *usage, const char *argument, uint32_t *first,
                           uint32_t *second, ppl_error *error);

/* Adds to the probability of a state among the few outcomes found, which start zeroed. */
void ppl_world_add_outcome(ppl_world *world, ppl_outcomes *found, uint32_t state,
                           double probability);

#endif
