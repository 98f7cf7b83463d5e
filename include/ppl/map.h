/**
 * ppl/map.h - grids of cells with walls, and what a robot on one can see
 *
 * A map is read from a Moving AI map, a micromouse maze or a text grid, which are told apart by
 * their content. In every format a cell is X,Y: its column and row from the top left, from 0.
 * To run an agent on a map, pass its path to ppl_body_open. These calls are for simulators of
 * your own.
 */
#ifndef PPL_MAP_H
#define PPL_MAP_H

#include <ppl/body.h>

/** The most cells in a map, and the most along one side. */
#define PPL_MAX_CELLS 16777216
#define PPL_MAX_SIDE 65535

/** A place on a map. */
typedef struct ppl_cell {
    uint32_t x; /* column, from the left */
    uint32_t y; /* row, from the top */
} ppl_cell;

typedef struct ppl_map ppl_map;

/** Reads a map, which the caller frees, from a file. Cost: O(cells). */
PPL_API ppl_status ppl_map_read(const char *path, ppl_map **map, ppl_error *error);

/**
 * Makes the map of the two-corridor experiment, which the caller frees. It is 3 cells wide and 4
 * high, the start is 0,3, and the lamps belong at 2,3 (lit first) and 0,0. Cost: O(1).
 */
PPL_API ppl_status ppl_map_new_corridors(ppl_map **map, ppl_error *error);

/** Frees a map. Cost: O(1). */
PPL_API void ppl_map_free(ppl_map *map);

/** Returns the number of columns. Cost: O(1). */
PPL_API uint32_t ppl_map_width(const ppl_map *map);

/** Returns the number of rows. Cost: O(1). */
PPL_API uint32_t ppl_map_height(const ppl_map *map);

/** Returns the file's own start, or else a cell of the largest region. Cost: O(1). */
PPL_API ppl_cell ppl_map_start(const ppl_map *map);

/** Tells whether a robot can stand on cell; off the map it cannot. Cost: O(1). */
PPL_API bool ppl_map_is_free(const ppl_map *map, ppl_cell cell);

/** Tells whether the file marks cell as a goal. Cost: O(1). */
PPL_API bool ppl_map_is_goal(const ppl_map *map, ppl_cell cell);

/**
 * Moves cell one step along heading and returns true, or returns false and leaves it if the way
 * is blocked. Cost: O(1).
 */
PPL_API bool ppl_map_move(const ppl_map *map, ppl_cell *cell, ppl_heading heading);

/**
 * Returns the reading of a light sensor with that many categories, at cell and facing heading.
 * A lamp is seen only along an open straight line: at d cells, or 0 in its own cell, it reads
 * (categories - 1) / (1 + d), rounded up. Otherwise the reading is 0. Cost: O(d).
 */
PPL_API uint32_t ppl_map_light(const ppl_map *map, ppl_cell cell, ppl_heading heading,
                               ppl_cell lamp, uint32_t categories);

/**
 * Reads text such as "3,4" as a free cell of the map. The message of a refusal starts with what.
 * Cost: O(length).
 */
PPL_API ppl_status ppl_map_parse_cell(const ppl_map *map, const char *what, const char *text,
                                      ppl_cell *cell, ppl_error *error);

#endif
