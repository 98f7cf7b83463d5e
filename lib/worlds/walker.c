/* A map as a body with four moves, whose state is its cell. */
#include "worlds/floor.h"

struct walker {
    ppl_world world;
    ppl_floor floor;
    double slip; /* the chance of going to one side or the other instead */
    ppl_few_outcomes few;
};

static ppl_status act(void *self, uint32_t heading, ppl_observation *seen, ppl_error *error)
{
    (void)error;
    struct walker *const walker = self;
    const ppl_tile *const tiles = walker->floor.tiles;
    if (walker->slip > 0) {
        /* No turn, a quarter turn, or three of them, without a branch to mispredict. */
        const double draw = ppl_draw_uniform(&walker->world.noise);
        heading = (heading + (draw < walker->slip) + 2U * (2 * draw < walker->slip)) % PPL_HEADINGS;
    }
    seen->state = walker->world.state = tiles[walker->world.state].next[heading];
    seen->reward = tiles[seen->state].is_goal;
    return PPL_OK;
}

static void outcomes(void *self, uint32_t state, uint32_t heading, ppl_outcomes *found)
{
    struct walker *const walker = self;
    const uint32_t *const next = walker->floor.tiles[state].next;
    walker->few.count = 0;
    *found = ppl_few_outcomes_add(&walker->few, next[heading], 1 - walker->slip);
    for (uint32_t turn = 1; turn < PPL_HEADINGS; turn += 2)
        *found = ppl_few_outcomes_add(&walker->few, next[(heading + turn) % PPL_HEADINGS],
                                      walker->slip / 2);
}

static const char *state_name(void *self, uint32_t state)
{
    struct walker *const walker = self;
    return ppl_world_name_cell(self, ppl_tile_cell(&walker->floor.tiles[state]), PPL_NONE);
}

static void locate(void *self, ppl_place *place)
{
    const struct walker *const walker = self;
    const ppl_tile *const tile = &walker->floor.tiles[walker->world.state];
    *place = (ppl_place){.x = tile->x, .y = tile->y};
}

static ppl_status scene(void *self, ppl_scene *drawn, ppl_error *error)
{
    struct walker *const walker = self;
    PPL_TRY(ppl_world_draw_map(&walker->world, walker->floor.map, error));
    *drawn = ppl_world_map_scene(&walker->world, walker->floor.map);
    return PPL_OK;
}

static void destroy(void *self)
{
    struct walker *const walker = self;
    ppl_floor_release(&walker->floor);
    ppl_world_destroy(walker);
}

static const ppl_body_type walker_type = {
    .size = sizeof walker_type,
    .reset = ppl_world_reset,
    .act = act,
    .destroy = destroy,
    .state_name = state_name,
    .action_name = ppl_heading_name,
    .transfer = ppl_world_transfer,
    .outcomes = outcomes,
    .jump = ppl_world_jump,
    .locate = locate,
    .scene = scene,
};

ppl_status ppl_open_walker(ppl_map *map, const ppl_map_config *config, ppl_seed seed,
                           ppl_body **body, ppl_error *error)
{
    struct walker *const walker = ppl_world_new(sizeof *walker, seed);
    if (!walker) {
        ppl_map_free(map);
        return PPL_OUT_OF_MEMORY(error);
    }
    ppl_floor *const floor = &walker->floor;
    floor->map = map;
    const ppl_status status = ppl_floor_lay(floor, config->start, error);
    walker->slip = config->slip;
    walker->world.states = floor->count;
    walker->world.start = floor->start;
    walker->world.fingerprint = ppl_hash_real(floor->fingerprint, config->slip);

    ppl_body_info info = {.states = floor->count, .actions = PPL_HEADINGS};
    for (uint32_t tile = 0; status == PPL_OK && tile < floor->count; tile++)
        if (floor->tiles[tile].is_goal)
            info.traits = PPL_BODY_REWARD;
    return ppl_world_finish(status, &walker_type, info, walker, body, error);
}
