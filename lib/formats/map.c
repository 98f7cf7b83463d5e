/* A map's geometry. */
#include "formats/map_inside.h"

#include <inttypes.h>
#include <stdlib.h>

ppl_status ppl_map_new(uint64_t width, uint64_t height, ppl_map **map, ppl_error *error)
{
    if (width > PPL_MAX_SIDE || height > PPL_MAX_SIDE || width * height > PPL_MAX_CELLS)
        return PPL_FAIL(error, PPL_E_LIMIT,
                        "%" PRIu64 "x%" PRIu64 " cells are over the limit of %d, or %d to a side",
                        width, height, PPL_MAX_CELLS, PPL_MAX_SIDE);
    ppl_map *const made = calloc(1, sizeof *made + (size_t)(width * height));
    if (!made)
        return PPL_OUT_OF_MEMORY(error);
    made->width = (uint32_t)width;
    made->height = (uint32_t)height;
    made->start = PPL_NONE;
    *map = made;
    return PPL_OK;
}

void ppl_map_free(ppl_map *map)
{
    free(map);
}

ppl_status ppl_map_mark(ppl_map *map, uint32_t number, char mark, ppl_error *error)
{
    map->cells[number] |= mark == 'G' ? PPL_CELL_FREE | PPL_CELL_GOAL : PPL_CELL_FREE;
    if (mark != 'S')
        return PPL_OK;
    if (map->start != PPL_NONE)
        return PPL_FAIL(error, PPL_E_FORMAT, "a second start S; a map may have only one");
    map->start = number;
    return PPL_OK;
}

uint32_t ppl_map_width(const ppl_map *map)
{
    return map->width;
}

uint32_t ppl_map_height(const ppl_map *map)
{
    return map->height;
}

ppl_cell ppl_map_start(const ppl_map *map)
{
    return ppl_map_cell(map, map->start);
}

static unsigned bits_of(const ppl_map *map, ppl_cell cell)
{
    return cell.x < map->width && cell.y < map->height ? map->cells[ppl_map_number(map, cell)] : 0;
}

bool ppl_map_is_free(const ppl_map *map, ppl_cell cell)
{
    return bits_of(map, cell) & PPL_CELL_FREE;
}

bool ppl_map_is_goal(const ppl_map *map, ppl_cell cell)
{
    return bits_of(map, cell) & PPL_CELL_GOAL;
}

bool ppl_map_move(const ppl_map *map, ppl_cell *cell, ppl_heading heading)
{
    if ((unsigned)heading >= PPL_HEADINGS || !(bits_of(map, *cell) >> heading & 1))
        return false;
    *cell = ppl_map_cell(map, ppl_map_beyond(map, ppl_map_number(map, *cell), heading));
    return true;
}

uint32_t ppl_map_light(const ppl_map *map, ppl_cell cell, ppl_heading heading, ppl_cell lamp,
                       uint32_t categories)
{
    uint32_t distance = 0;
    for (; cell.x != lamp.x || cell.y != lamp.y; distance++)
        if (!ppl_map_move(map, &cell, heading))
            return 0;
    return categories > 0 ? ppl_light_level(categories, distance) : 0;
}

ppl_status ppl_map_parse_cell(const ppl_map *map, const char *what, const char *text,
                              ppl_cell *cell, ppl_error *error)
{
    ppl_cell read = {0};
    if (!ppl_parse_pair(text, ",", &read.x, &read.y))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "%s: '%s' is not a cell X,Y, such as 3,0", what,
                        text);
    if (read.x >= map->width || read.y >= map->height)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "%s: %s is off the map, which spans 0,0 to %u,%u",
                        what, text, map->width - 1, map->height - 1);
    if (!ppl_map_is_free(map, read))
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "%s: %s is a wall (a cell is column,row from the top left, from 0)", what,
                        text);
    *cell = read;
    return PPL_OK;
}

ppl_status ppl_map_flood(const ppl_map *map, uint32_t from, ppl_bfs *search, ppl_error *error)
{
    PPL_TRY(ppl_bfs_reserve(search, ppl_map_size(map), error));
    ppl_bfs_reach(search, from, NULL);
    for (const ppl_visit *visit; (visit = ppl_bfs_next(search));)
        for (uint32_t heading = 0; heading < PPL_HEADINGS; heading++)
            if (ppl_map_is_open(map, visit->node, heading))
                ppl_bfs_reach(search, ppl_map_beyond(map, visit->node, heading), visit);
    return PPL_OK;
}
