/* A map as a body with four moves, whose state is its cell. */
#include "worlds/floor.h"

struct walker {
    ppl_world world;
    double slip; /* the probability of going to one side or the other instead */
};

static ppl_status act(void *self, uint32_t heading, ppl_observation *seen, ppl_error *error)
{
    (void)error;
    struct walker *const walker = self;
    seen->state = walker->world.state = ppl_floor_walk(self, heading, walker->slip);
    seen->reward = walker->world.tiles[seen->state].is_goal;
    return PPL_OK;
}

static void outcomes(void *self, uint32_t state, uint32_t heading, ppl_outcomes *found)
{
    struct walker *const walker = self;
    const uint32_t *const next = walker->world.tiles[state].next;
    *found = (ppl_outcomes){0};
    ppl_world_add_outcome(self, found, next[heading], 1 - walker->slip);
    for (uint32_t turn = 1; turn < PPL_HEADINGS; turn += 2)
        ppl_world_add_outcome(self, found, next[(heading + turn) % PPL_HEADINGS], walker->slip / 2);
}

static const ppl_body_type walker_type = {
    .size = sizeof walker_type,
    .reset = ppl_world_reset,
    .act = act,
    .destroy = ppl_world_destroy,
    .state_name = ppl_world_state_name,
    .action_name = ppl_heading_name,
    .transfer = ppl_world_transfer,
    .outcomes = outcomes,
    .jump = ppl_world_jump,
    .locate = ppl_world_locate,
    .scene = ppl_world_scene,
    .rewind = ppl_world_rewind,
};

ppl_status ppl_open_walker(ppl_map *map, const ppl_map_config *config, ppl_seed seed,
                           ppl_body **body, ppl_error *error)
{
    struct walker *const walker = ppl_world_new(sizeof *walker, map, seed);
    if (!walker)
        return PPL_OUT_OF_MEMORY(error);
    ppl_world *const world = &walker->world;
    const ppl_status status = ppl_floor_lay(world, config->start, error);
    walker->slip = config->slip;
    world->fingerprint = ppl_hash_real(world->fingerprint, config->slip);

    ppl_body_info info = {.states = world->states, .actions = PPL_HEADINGS};
    for (uint32_t tile = 0; tile < world->states; tile++)
        if (world->tiles[tile].is_goal)
            info.traits = PPL_BODY_REWARD;
    return ppl_world_finish(status, &walker_type, info, walker, body, error);
}
