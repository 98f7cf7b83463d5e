/* The inside of a map, for the readers that fill one and the worlds that run on one. */
#ifndef PPL_FORMATS_MAP_INSIDE_H
#define PPL_FORMATS_MAP_INSIDE_H

#include "base/bfs.h"
#include "formats/text.h"

#include <ppl/map.h>

enum { PPL_HEADINGS = 4 };

/* Bits of a cell. Bit h, for a ppl_heading h, is set where that side is open. */
enum { PPL_CELL_FREE = 16, PPL_CELL_GOAL = 32 };

/* Cells are numbered row by row. An open side leads to a free cell, and is open from there too. */
struct ppl_map {
    uint32_t width, height;
    uint32_t start;  /* PPL_NONE until it is settled */
    uint8_t cells[]; /* [height * width] */
};

static inline uint32_t ppl_map_size(const ppl_map *map)
{
    return map->width * map->height;
}

static inline ppl_cell ppl_map_cell(const ppl_map *map, uint32_t number)
{
    return (ppl_cell){number % map->width, number / map->width};
}

static inline uint32_t ppl_map_number(const ppl_map *map, ppl_cell cell)
{
    return cell.y * map->width + cell.x;
}

static inline uint32_t ppl_opposite(uint32_t heading)
{
    return heading ^ 2;
}

static inline bool ppl_map_is_open(const ppl_map *map, uint32_t number, uint32_t heading)
{
    return map->cells[number] >> heading & 1;
}

static inline const char *ppl_heading_word(uint32_t heading)
{
    static const char *const words[PPL_HEADINGS] = {"north", "east", "south", "west"};
    return words[heading];
}

/* Tells whether one side of a cell has another cell beyond it. */
static inline bool ppl_map_is_inner(const ppl_map *map, ppl_cell cell, uint32_t heading)
{
    const bool inner[PPL_HEADINGS] = {cell.y > 0, cell.x + 1 < map->width, cell.y + 1 < map->height,
                                      cell.x > 0};
    return inner[heading];
}

/* The cell across an inner side. */
static inline uint32_t ppl_map_beyond(const ppl_map *map, uint32_t number, uint32_t heading)
{
    const uint32_t stride = heading & 1 ? 1 : map->width;
    return heading == PPL_EAST || heading == PPL_SOUTH ? number + stride : number - stride;
}

/* Opens a closed side, or closes an open one, for both of the cells that share it. */
static inline void ppl_map_toggle(ppl_map *map, uint32_t number, uint32_t heading)
{
    map->cells[number] ^= (uint8_t)(1U << heading);
    map->cells[ppl_map_beyond(map, number, heading)] ^= (uint8_t)(1U << ppl_opposite(heading));
}

/* What a sensor reads of a lamp in plain view, that many cells away. */
static inline uint32_t ppl_light_level(uint32_t categories, uint32_t distance)
{
    return (categories - 1 + distance) / (1 + distance);
}

/* Makes a map of solid cells. */
ppl_status ppl_map_new(uint64_t width, uint64_t height, ppl_map **map, ppl_error *error);

/* Tells a Cassandra file, even a faulty one, from a map. */
bool ppl_is_cassandra(const ppl_text *text);

/* Reads text in whichever format it is. */
ppl_status ppl_map_parse(const ppl_text *text, ppl_map **map, ppl_error *error);

/* Adds a cell to a search as a root, and searches on through all that can be reached. */
ppl_status ppl_map_flood(const ppl_map *map, uint32_t from, ppl_bfs *search, ppl_error *error);

/* Frees a cell and applies its mark, if that is S or G. */
ppl_status ppl_map_mark(ppl_map *map, uint32_t number, char mark, ppl_error *error);

/*
 * A reader starts on the format's first line, and stops on any that is at fault. It may then leave
 * a map, for the caller to free.
 */
typedef ppl_status ppl_map_reader(ppl_line *line, ppl_map **map, ppl_error *error);
ppl_map_reader ppl_read_moving_ai, ppl_read_text_grid, ppl_read_micromouse, ppl_read_mms;

bool ppl_is_micromouse_line(const ppl_line *line);
bool ppl_is_mms_line(const ppl_line *line);

#endif
