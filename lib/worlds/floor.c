#include "worlds/floor.h"

static void fill_tiles(ppl_world *world, const uint32_t *tile_of)
{
    const ppl_map *const map = world->map;
    uint64_t hash = (uint64_t)map->width << 32 | map->start;
    for (uint32_t cell = 0; cell < ppl_map_size(map); cell++) {
        if (tile_of[cell] == PPL_NONE)
            continue;
        ppl_tile *const tile = &world->tiles[tile_of[cell]];
        tile->x = (uint16_t)ppl_map_cell(map, cell).x;
        tile->y = (uint16_t)ppl_map_cell(map, cell).y;
        tile->is_goal = map->cells[cell] & PPL_CELL_GOAL;
        for (uint32_t heading = 0; heading < PPL_HEADINGS; heading++) {
            const bool open = ppl_map_is_open(map, cell, heading);
            tile->next[heading] = tile_of[open ? ppl_map_beyond(map, cell, heading) : cell];
        }
        hash = ppl_hash_add(hash, (uint64_t)cell << 8 | map->cells[cell]);
    }
    world->states = world->tile_count;
    world->start = tile_of[map->start];
    world->fingerprint = hash;
}

ppl_status ppl_floor_lay(ppl_world *world, const char *start, ppl_error *error)
{
    ppl_map *const map = world->map;
    if (start) {
        ppl_cell cell;
        PPL_TRY(ppl_map_parse_cell(map, "start", start, &cell, error));
        map->start = ppl_map_number(map, cell);
    }
    ppl_bfs search = {0};
    uint32_t *const tile_of = calloc(ppl_map_size(map), sizeof *tile_of);
    const bool flooded = tile_of && ppl_map_flood(map, map->start, &search, error) == PPL_OK;
    for (uint32_t cell = 0; flooded && cell < ppl_map_size(map); cell++)
        tile_of[cell] = ppl_bfs_find(&search, cell) ? world->tile_count++ : PPL_NONE;
    ppl_bfs_release(&search);

    if (flooded && world->tile_count > 0)
        world->tiles = malloc(world->tile_count * sizeof *world->tiles);
    if (flooded && world->tiles)
        fill_tiles(world, tile_of);
    free(tile_of);
    return world->tiles ? PPL_OK : PPL_OUT_OF_MEMORY(error);
}

ppl_status ppl_floor_add_headings(ppl_world *world, ppl_error *error)
{
    if (world->tile_count > PPL_MAX_STATES / PPL_HEADINGS)
        return PPL_FAIL(error, PPL_E_LIMIT,
                        "%u reachable cells are over the limit of %d for a robot that turns",
                        world->tile_count, PPL_MAX_STATES / PPL_HEADINGS);
    world->turns = true;
    world->states *= PPL_HEADINGS;
    world->start = world->start * PPL_HEADINGS + PPL_NORTH;
    return PPL_OK;
}

static int compare_with_tile(const void *key, const void *item)
{
    const ppl_cell *const cell = key;
    const ppl_tile *const tile = item;
    return cell->y != tile->y ? (int)cell->y - tile->y : (int)cell->x - tile->x;
}

uint32_t ppl_floor_find(const ppl_world *world, ppl_cell cell)
{
    const ppl_tile *const tile =
        bsearch(&cell, world->tiles, world->tile_count, sizeof *tile, compare_with_tile);
    return tile ? (uint32_t)(tile - world->tiles) : PPL_NONE;
}
