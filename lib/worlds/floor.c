#include "worlds/floor.h"

#include <stdlib.h>

/* Turns the distance of each reachable cell into the number of its tile, and fills the tiles. */
static void fill_tiles(ppl_floor *floor, uint32_t *tile_of)
{
    const ppl_map *const map = floor->map;
    for (uint32_t cell = 0, count = 0; cell < ppl_map_size(map); cell++)
        if (tile_of[cell] != PPL_NONE)
            tile_of[cell] = count++;

    uint64_t hash = (uint64_t)map->width << 32 | map->start;
    for (uint32_t cell = 0; cell < ppl_map_size(map); cell++) {
        if (tile_of[cell] == PPL_NONE)
            continue;
        ppl_tile *const tile = &floor->tiles[tile_of[cell]];
        tile->x = (uint16_t)ppl_map_cell(map, cell).x;
        tile->y = (uint16_t)ppl_map_cell(map, cell).y;
        tile->is_goal = map->cells[cell] & PPL_CELL_GOAL;
        for (uint32_t heading = 0; heading < PPL_HEADINGS; heading++) {
            const bool open = ppl_map_is_open(map, cell, heading);
            tile->next[heading] = tile_of[open ? ppl_map_beyond(map, cell, heading) : cell];
        }
        hash = ppl_hash_add(hash, (uint64_t)cell << 8 | map->cells[cell]);
    }
    floor->start = tile_of[map->start];
    floor->fingerprint = hash;
}

ppl_status ppl_floor_lay(ppl_floor *floor, const char *start, ppl_error *error)
{
    ppl_map *const map = floor->map;
    if (start) {
        ppl_cell cell;
        PPL_TRY(ppl_map_parse_cell(map, "start", start, &cell, error));
        map->start = ppl_map_number(map, cell);
    }
    uint32_t *distance = NULL;
    uint32_t *queue = NULL;
    PPL_TRY(ppl_map_new_flood(map, &distance, &queue, error));
    floor->count = ppl_map_flood(map, map->start, distance, queue);
    floor->tiles = malloc(floor->count * sizeof *floor->tiles);
    if (floor->tiles)
        fill_tiles(floor, distance);
    free(distance);
    return floor->tiles ? PPL_OK : PPL_OUT_OF_MEMORY(error);
}

void ppl_floor_release(ppl_floor *floor)
{
    free(floor->tiles);
    ppl_map_free(floor->map);
}

static int compare_with_tile(const void *key, const void *item)
{
    const ppl_cell *const cell = key;
    const ppl_tile *const tile = item;
    return cell->y != tile->y ? (int)cell->y - tile->y : (int)cell->x - tile->x;
}

uint32_t ppl_floor_find(const ppl_floor *floor, ppl_cell cell)
{
    const ppl_tile *const tile =
        bsearch(&cell, floor->tiles, floor->count, sizeof *tile, compare_with_tile);
    return tile ? (uint32_t)(tile - floor->tiles) : PPL_NONE;
}
