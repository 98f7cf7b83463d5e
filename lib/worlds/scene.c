/* Drawing a world as shapes. */
#include "base/grow.h"
#include "worlds/world.h"

ppl_status ppl_world_draw(ppl_world *world, ppl_shape shape, ppl_error *error)
{
    PPL_TRY(PPL_GROW(world->shapes, world->shape_capacity, world->shape_count + 1, error));
    world->shapes[world->shape_count++] = shape;
    return PPL_OK;
}

ppl_status ppl_world_draw_mark(ppl_world *world, ppl_shape_kind kind, ppl_cell cell,
                               ppl_error *error)
{
    const float x = (float)cell.x;
    const float y = (float)cell.y;
    return ppl_world_draw(world, (ppl_shape){kind, x, y, x, y}, error);
}

/* Draws between two corners of the grid; corner X,Y is the top left of that cell. */
static ppl_status draw_between(ppl_world *world, ppl_shape_kind kind, ppl_cell from, ppl_cell to,
                               ppl_error *error)
{
    const ppl_shape shape = {kind, (float)from.x - 0.5F, (float)from.y - 0.5F, (float)to.x - 0.5F,
                             (float)to.y - 0.5F};
    return ppl_world_draw(world, shape, error);
}

static bool has_thin_wall(const ppl_map *map, uint32_t cell, uint32_t heading)
{
    return !ppl_map_is_open(map, cell, heading) &&
           map->cells[cell] & map->cells[ppl_map_beyond(map, cell, heading)] & PPL_CELL_FREE;
}

static ppl_status draw_row(ppl_world *world, const ppl_map *map, uint32_t y, ppl_error *error)
{
    for (uint32_t x = 0; x < map->width; x++) {
        const uint32_t cell = y * map->width + x;
        const ppl_cell corner = {x, y};
        if (x > 0 && has_thin_wall(map, cell, PPL_WEST))
            PPL_TRY(draw_between(world, PPL_SHAPE_WALL, corner, (ppl_cell){x, y + 1}, error));
        if (y > 0 && has_thin_wall(map, cell, PPL_NORTH))
            PPL_TRY(draw_between(world, PPL_SHAPE_WALL, corner, (ppl_cell){x + 1, y}, error));
        if (ppl_map_is_free(map, corner))
            continue;
        while (x + 1 < map->width && !ppl_map_is_free(map, (ppl_cell){x + 1, y}))
            x++;
        PPL_TRY(draw_between(world, PPL_SHAPE_BLOCK, corner, (ppl_cell){x + 1, y + 1}, error));
    }
    return PPL_OK;
}

ppl_status ppl_world_draw_map(ppl_world *world, const ppl_map *map, ppl_error *error)
{
    const ppl_cell border[] = {
        {0, 0}, {map->width, 0}, {map->width, map->height}, {0, map->height}, {0, 0}};
    world->shape_count = 0;
    for (size_t i = 1; i < PPL_COUNT_OF(border); i++)
        PPL_TRY(draw_between(world, PPL_SHAPE_WALL, border[i - 1], border[i], error));
    for (uint32_t y = 0; y < map->height; y++)
        PPL_TRY(draw_row(world, map, y, error));
    return ppl_world_draw_mark(world, PPL_SHAPE_START, ppl_map_start(map), error);
}
