/* Drawing a world as shapes. */
#include "base/grow.h"
#include "worlds/world.h"

ppl_status ppl_world_draw(ppl_world *world, ppl_scene *drawn, ppl_shape shape, ppl_error *error)
{
    PPL_TRY(PPL_GROW(world->shapes, world->shape_capacity, drawn->count + 1, error));
    world->shapes[drawn->count++] = shape;
    drawn->shapes = world->shapes;
    return PPL_OK;
}

/* A mark is in the middle of its cell. Walls and blocks run between the cells' top left corners. */
ppl_status ppl_world_draw_cells(ppl_world *world, ppl_scene *drawn, ppl_shape_kind kind,
                                ppl_cell from, ppl_cell to, ppl_error *error)
{
    const float shift = kind < PPL_SHAPE_START ? 0.5F : 0;
    const ppl_shape shape = {kind, (float)from.x - shift, (float)from.y - shift,
                             (float)to.x - shift, (float)to.y - shift};
    return ppl_world_draw(world, drawn, shape, error);
}

static bool has_thin_wall(const ppl_map *map, uint32_t cell, uint32_t heading)
{
    return !ppl_map_is_open(map, cell, heading) &&
           map->cells[cell] & map->cells[ppl_map_beyond(map, cell, heading)] & PPL_CELL_FREE;
}

static ppl_status draw_row(ppl_world *world, ppl_scene *drawn, uint32_t y, ppl_error *error)
{
    const ppl_map *const map = world->map;
    for (uint32_t x = 0; x < map->width; x++) {
        const uint32_t cell = y * map->width + x;
        const ppl_cell corner = {x, y};
        if (x > 0 && has_thin_wall(map, cell, PPL_WEST))
            PPL_TRY(ppl_world_draw_cells(world, drawn, PPL_SHAPE_WALL, corner, (ppl_cell){x, y + 1},
                                         error));
        if (y > 0 && has_thin_wall(map, cell, PPL_NORTH))
            PPL_TRY(ppl_world_draw_cells(world, drawn, PPL_SHAPE_WALL, corner, (ppl_cell){x + 1, y},
                                         error));
        if (ppl_map_is_free(map, corner))
            continue;
        while (x + 1 < map->width && !ppl_map_is_free(map, (ppl_cell){x + 1, y}))
            x++;
        PPL_TRY(ppl_world_draw_cells(world, drawn, PPL_SHAPE_BLOCK, corner,
                                     (ppl_cell){x + 1, y + 1}, error));
    }
    return PPL_OK;
}

ppl_status ppl_world_scene(void *self, ppl_scene *drawn, ppl_error *error)
{
    ppl_world *const world = self;
    const ppl_map *const map = world->map;
    const ppl_cell start = ppl_map_start(map);
    const ppl_cell border[] = {
        {0, 0}, {map->width, 0}, {map->width, map->height}, {0, map->height}, {0, 0}};
    *drawn = (ppl_scene){.width = map->width, .height = map->height, .is_map = true};
    for (size_t i = 1; i < PPL_COUNT_OF(border); i++)
        PPL_TRY(
            ppl_world_draw_cells(world, drawn, PPL_SHAPE_WALL, border[i - 1], border[i], error));
    for (uint32_t y = 0; y < map->height; y++)
        PPL_TRY(draw_row(world, drawn, y, error));
    return ppl_world_draw_cells(world, drawn, PPL_SHAPE_START, start, start, error);
}
