#include "worlds/maze_plan.h"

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
            walls[count] = room * PPL_HEADINGS + PPL_WEST;
            count += x > 0 && !ppl_map_is_open(map, room, PPL_WEST);
            walls[count] = room * PPL_HEADINGS + PPL_NORTH;
            count += y > 0 && !ppl_map_is_open(map, room, PPL_NORTH);
        }
    return count;
}

/* Lists the headings that lead from a room to one not yet freed. */
static uint32_t list_ways_on(const ppl_map *map, uint32_t room, uint32_t *headings)
{
    const ppl_cell cell = ppl_map_cell(map, room);
    uint32_t count = 0;
    for (uint32_t heading = 0; heading < PPL_HEADINGS; heading++) {
        headings[count] = heading;
        count +=
            ppl_map_is_inner(map, cell, heading) && !map->cells[ppl_map_beyond(map, room, heading)];
    }
    return count;
}

/* Frees every room by a random walk that backs up at dead ends, leaving doors behind it. */
static void open_spanning_tree(ppl_map *map, uint32_t *path, ppl_random *random)
{
    path[0] = ppl_draw_below(random, ppl_map_size(map));
    for (uint32_t length = 1; length > 0;) {
        const uint32_t room = path[length - 1];
        map->cells[room] |= PPL_CELL_FREE;
        uint32_t headings[PPL_HEADINGS];
        const uint32_t count = list_ways_on(map, room, headings);
        if (count == 0) {
            length--;
            continue;
        }
        const uint32_t heading = headings[ppl_draw_below(random, count)];
        ppl_map_toggle(map, room, heading);
        path[length++] = ppl_map_beyond(map, room, heading);
    }
}

static void open_extra_doors(ppl_maze_plan *plan, uint32_t *walls, ppl_random *random)
{
    ppl_map *const map = plan->map;
    const uint32_t rooms = ppl_map_size(map);
    const uint32_t standing = list_inner_walls(map, walls);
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

ppl_status ppl_maze_plan_draw(ppl_maze_plan *plan, ppl_map *map, ppl_random *random,
                              ppl_error *error)
{
    plan->map = map;
    const uint32_t rooms = ppl_map_size(plan->map);
    uint32_t *const scratch = calloc((size_t)rooms * PPL_HEADINGS, sizeof *scratch);
    if (!scratch)
        return PPL_OUT_OF_MEMORY(error);
    open_spanning_tree(plan->map, scratch, random);
    open_extra_doors(plan, scratch, random);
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
