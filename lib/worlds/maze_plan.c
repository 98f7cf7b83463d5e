#include "worlds/maze_plan.h"

#include <stdlib.h>
#include <string.h>

/* A cell bit of our own, so that few rooms need to search the list of transporters. */
enum { HAS_TRANSPORTER = 64 };

/* Moves a random choice of picks of the items to the front. */
static void shuffle(uint32_t count, uint32_t *items, uint32_t picks, ppl_random *random)
{
    for (uint32_t i = 0; i < picks; i++) {
        const uint32_t other = i + ppl_draw_below(random, count - i);
        const uint32_t item = items[other];
        items[other] = items[i];
        items[i] = item;
    }
}

static uint32_t list_inner_walls(const ppl_map *map, uint32_t *walls)
{
    uint32_t count = 0;
    for (uint32_t y = 0, room = 0; y < map->height; y++)
        for (uint32_t x = 0; x < map->width; x++, room++) {
            if (x > 0)
                walls[count++] = room * PPL_HEADINGS + PPL_WEST;
            if (y > 0)
                walls[count++] = room * PPL_HEADINGS + PPL_NORTH;
        }
    return count;
}

static uint32_t find_root(uint32_t *parent, uint32_t room)
{
    while (parent[room] != room)
        room = parent[room] = parent[parent[room]];
    return room;
}

/* Kruskal's algorithm. Returns the number of walls left standing, which are moved to the front. */
static uint32_t open_spanning_tree(ppl_map *map, uint32_t count, uint32_t *walls, uint32_t *parent)
{
    for (uint32_t room = 0; room < ppl_map_size(map); room++)
        parent[room] = room;
    uint32_t standing = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t room = walls[i] / PPL_HEADINGS;
        const uint32_t heading = walls[i] % PPL_HEADINGS;
        const uint32_t here = find_root(parent, room);
        const uint32_t there = find_root(parent, ppl_map_beyond(map, room, heading));
        if (here == there) {
            walls[standing++] = walls[i];
            continue;
        }
        /* A fixed random rank for each room keeps the trees shallow without storing sizes. */
        if (ppl_scramble(here) < ppl_scramble(there))
            parent[here] = there;
        else
            parent[there] = here;
        ppl_map_toggle(map, room, heading);
    }
    return standing;
}

static void open_doors(ppl_maze_plan *plan, uint32_t *scratch, ppl_random *random)
{
    ppl_map *const map = plan->map;
    const uint32_t rooms = ppl_map_size(map);
    uint32_t *const walls = scratch + rooms;
    const uint32_t count = list_inner_walls(map, walls);
    shuffle(count, walls, count, random);
    const uint32_t standing = open_spanning_tree(map, count, walls, scratch);

    const uint32_t extra = rooms / 4 < standing ? rooms / 4 : standing;
    plan->can_move = extra > 0 && extra < standing;
    shuffle(standing, walls, extra + plan->can_move, random);
    for (uint32_t i = 0; i < extra; i++)
        ppl_map_toggle(map, walls[i] / PPL_HEADINGS, walls[i] % PPL_HEADINGS);
    if (plan->can_move)
        memcpy(plan->moving, walls + extra - 1, sizeof plan->moving);
}

static void place_transporters(ppl_maze_plan *plan, uint32_t *sides, ppl_random *random)
{
    ppl_map *const map = plan->map;
    uint32_t count = 0;
    for (uint32_t side = 0; side < ppl_map_size(map) * PPL_HEADINGS; side++) {
        sides[count] = side;
        count += !ppl_map_is_open(map, side / PPL_HEADINGS, side % PPL_HEADINGS);
    }
    plan->transporter_count = count < PPL_TRANSPORTERS ? count : PPL_TRANSPORTERS;
    shuffle(count, sides, plan->transporter_count, random);
    for (uint32_t i = 0; i < plan->transporter_count; i++) {
        plan->transporters[i] = sides[i];
        map->cells[sides[i] / PPL_HEADINGS] |= HAS_TRANSPORTER;
    }
}

ppl_status ppl_maze_plan_draw(ppl_maze_plan *plan, uint32_t width, uint32_t height,
                              ppl_random *random, ppl_error *error)
{
    PPL_TRY(ppl_map_new(width, height, &plan->map, error));
    const uint32_t rooms = ppl_map_size(plan->map);
    uint32_t *const scratch = calloc((size_t)rooms * PPL_HEADINGS, sizeof *scratch);
    if (!scratch)
        return PPL_OUT_OF_MEMORY(error);
    memset(plan->map->cells, PPL_CELL_FREE, rooms);
    open_doors(plan, scratch, random);
    place_transporters(plan, scratch, random);
    free(scratch);
    plan->base = ppl_draw_below(random, rooms);
    plan->map->start = ppl_draw_below(random, rooms);
    return PPL_OK;
}

uint32_t ppl_maze_plan_destination(const ppl_maze_plan *plan, uint32_t room, uint32_t heading)
{
    if (ppl_map_is_open(plan->map, room, heading))
        return ppl_map_beyond(plan->map, room, heading);
    if (plan->map->cells[room] & HAS_TRANSPORTER)
        for (uint32_t i = 0; i < plan->transporter_count; i++)
            if (plan->transporters[i] == room * PPL_HEADINGS + heading)
                return plan->base;
    return room;
}
