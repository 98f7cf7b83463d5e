/* A grid robot seeking the lit lamp on a map. Its state is tile * PPL_HEADINGS + heading. */
#include "worlds/schedule.h"

enum { UNKNOWN = 0 };

struct light_world {
    ppl_world world;
    uint8_t *light; /* [states] the true readings */
    uint32_t goal;  /* the lit lamp's tile; PPL_NONE if it is walled off */
    uint32_t categories;
    double noise, obstacle_noise;
    bool is_noisy;
    ppl_tile origin; /* of poses: the start */

    ppl_schedule schedule;
    uint64_t trial; /* resets so far */
    uint32_t lit;
    bool walled;

    uint32_t *fewest; /* [lamps] steps, or UNKNOWN */
    ppl_bfs search;   /* for finding them */
};

/* Writes the readings along the four rays from the lit lamp. With one category it darkens them. */
static void shine(struct light_world *self, uint32_t categories)
{
    const ppl_tile *const tiles = self->world.tiles;
    for (uint32_t ray = 0; ray < PPL_HEADINGS && self->goal != PPL_NONE; ray++)
        for (uint32_t tile = self->goal, distance = 0;; tile = tiles[tile].next[ray]) {
            self->light[tile * PPL_HEADINGS + ppl_opposite(ray)] =
                (uint8_t)ppl_light_level(categories, distance++);
            if (tiles[tile].next[ray] == tile)
                break;
        }
}

/* Closes or reopens the ways into the wall's cell. */
static void set_wall(struct light_world *self, bool walled)
{
    ppl_tile *const tiles = self->world.tiles;
    const uint32_t wall = ppl_floor_find(&self->world, self->schedule.wall);
    for (uint32_t heading = 0; heading < PPL_HEADINGS && wall != PPL_NONE; heading++) {
        const uint32_t beside = tiles[wall].next[heading];
        if (beside != wall)
            tiles[beside].next[ppl_opposite(heading)] = walled ? beside : wall;
    }
    memset(self->fewest, UNKNOWN, self->schedule.lamp_count * sizeof *self->fewest);
    self->walled = walled;
}

/* Sets the lamps and the wall for the present trial; before any, for the first. */
static void set_stage(struct light_world *self)
{
    const ppl_schedule *const schedule = &self->schedule;
    const uint64_t trial = self->trial > 0 ? self->trial : 1;
    const uint32_t lit = ppl_schedule_lamp(schedule, trial);
    const bool walled = schedule->wall_trial > 0 && trial >= schedule->wall_trial;
    if (lit == self->lit && walled == self->walled)
        return;
    shine(self, 1);
    if (walled != self->walled)
        set_wall(self, walled);
    const ppl_cell lamp = schedule->lamps[lit];
    const bool buried = walled && lamp.x == schedule->wall.x && lamp.y == schedule->wall.y;
    self->lit = lit;
    self->goal = buried ? PPL_NONE : ppl_floor_find(&self->world, lamp);
    shine(self, self->categories);
}

static void add_noise(struct light_world *self, ppl_observation *seen)
{
    ppl_random *const random = &self->world.noise;
    if (self->noise > 0 && ppl_draw_uniform(random) < self->noise) {
        const uint32_t other = ppl_draw_below(random, self->categories - 1);
        seen->light = other + (other >= seen->light);
    }
    if (self->obstacle_noise > 0)
        seen->blocked ^= ppl_draw_uniform(random) < self->obstacle_noise;
}

static inline void arrive(struct light_world *self, uint32_t state, ppl_observation *seen)
{
    const uint32_t heading = state % PPL_HEADINGS;
    const ppl_tile *const tile = &self->world.tiles[state / PPL_HEADINGS];
    seen->state = self->world.state = state;
    seen->pose = (ppl_pose){tile->x - self->origin.x, tile->y - self->origin.y, heading};
    seen->light = self->light[state];
    seen->blocked = tile->next[heading] == state / PPL_HEADINGS;
    if (self->is_noisy)
        add_noise(self, seen);
}

static ppl_status reset(void *world, ppl_observation *seen, ppl_error *error)
{
    (void)error;
    struct light_world *const self = world;
    self->trial++;
    set_stage(self);
    arrive(self, self->world.start, seen);
    return PPL_OK;
}

static ppl_status act(void *world, uint32_t move, ppl_observation *seen, ppl_error *error)
{
    (void)error;
    struct light_world *const self = world;
    const uint32_t state = ppl_floor_drive(&self->world, self->world.state, move);
    seen->episode_end = state / PPL_HEADINGS == self->goal;
    arrive(self, state, seen);
    return PPL_OK;
}

static void jump(void *world, uint32_t state, ppl_observation *seen)
{
    arrive(world, state, seen);
}

static void outcomes(void *world, uint32_t state, uint32_t move, ppl_outcomes *found)
{
    *found = (ppl_outcomes){0};
    ppl_world_add_outcome(world, found, ppl_floor_drive(world, state, move), 1);
}

static uint32_t search(struct light_world *self)
{
    ppl_bfs_restart(&self->search);
    ppl_bfs_reach(&self->search, self->world.start, NULL);
    for (const ppl_visit *visit; (visit = ppl_bfs_next(&self->search));) {
        if (visit->node / PPL_HEADINGS == self->goal)
            return visit->depth;
        for (uint32_t move = 0; move < PPL_MOVES; move++)
            ppl_bfs_reach(&self->search, ppl_floor_drive(&self->world, visit->node, move), visit);
    }
    return PPL_NONE;
}

static uint32_t fewest_steps(void *world)
{
    struct light_world *const self = world;
    if (self->fewest[self->lit] == UNKNOWN)
        self->fewest[self->lit] = search(self);
    return self->fewest[self->lit];
}

static void transfer(void *world, ppl_archive *archive)
{
    struct light_world *const self = world;
    ppl_world_transfer(self, archive);
    ppl_archive_u64(archive, &self->trial);
    set_stage(self);
}

static void rewind_trials(void *world, ppl_seed seed)
{
    struct light_world *const self = world;
    ppl_world_rewind(self, seed);
    self->trial = 0;
    set_stage(self);
}

static ppl_status scene(void *world, ppl_scene *drawn, ppl_error *error)
{
    const struct light_world *const self = world;
    const ppl_schedule *const schedule = &self->schedule;
    const ppl_cell wall = schedule->wall;
    PPL_TRY(ppl_world_scene(world, drawn, error));
    if (self->walled)
        PPL_TRY(ppl_world_draw_cells(world, drawn, PPL_SHAPE_BLOCK, wall,
                                     (ppl_cell){wall.x + 1, wall.y + 1}, error));
    for (uint32_t i = 0; i < schedule->lamp_count; i++)
        PPL_TRY(ppl_world_draw_cells(world, drawn,
                                     i == self->lit ? PPL_SHAPE_LIT_LAMP : PPL_SHAPE_LAMP,
                                     schedule->lamps[i], schedule->lamps[i], error));
    return PPL_OK;
}

static void destroy(void *world)
{
    struct light_world *const self = world;
    free(self->light);
    free(self->fewest);
    ppl_bfs_release(&self->search);
    ppl_schedule_release(&self->schedule);
    ppl_world_destroy(self);
}

static const ppl_body_type light_type = {
    .size = sizeof light_type,
    .reset = reset,
    .act = act,
    .destroy = destroy,
    .state_name = ppl_world_state_name,
    .action_name = ppl_move_name,
    .transfer = transfer,
    .outcomes = outcomes,
    .jump = jump,
    .locate = ppl_world_locate,
    .fewest_steps = fewest_steps,
    .scene = scene,
    .rewind = rewind_trials,
};

static ppl_status build(struct light_world *self, const ppl_map_config *config,
                        const ppl_setting *lamps, ppl_error *error)
{
    ppl_world *const world = &self->world;
    PPL_TRY(ppl_floor_lay(world, config->start, error));
    self->origin = world->tiles[world->start];
    PPL_TRY(ppl_floor_add_headings(world, error));
    PPL_TRY(ppl_schedule_read(&self->schedule, self->world.map, config, lamps, error));

    world->fingerprint = ppl_schedule_hash(&self->schedule, world->fingerprint);
    world->fingerprint = ppl_hash_real(world->fingerprint + config->categories, config->noise);
    world->fingerprint = ppl_hash_real(world->fingerprint, config->obstacle_noise);

    self->light = calloc(world->states, sizeof *self->light);
    self->fewest = calloc(self->schedule.lamp_count, sizeof *self->fewest);
    if (!self->light || !self->fewest)
        return PPL_OUT_OF_MEMORY(error);
    PPL_TRY(ppl_bfs_reserve(&self->search, world->states, error));
    self->categories = config->categories;
    self->noise = config->noise;
    self->obstacle_noise = config->obstacle_noise;
    self->is_noisy = config->noise > 0 || config->obstacle_noise > 0;
    self->goal = self->lit = PPL_NONE;
    set_stage(self);
    return PPL_OK;
}

ppl_status ppl_open_light_world(ppl_map *map, const ppl_map_config *config,
                                const ppl_setting *lamps, ppl_seed seed, ppl_body **body,
                                ppl_error *error)
{
    struct light_world *const self = ppl_world_new(sizeof *self, map, seed);
    if (!self)
        return PPL_OUT_OF_MEMORY(error);
    const ppl_status status = build(self, config, lamps, error);
    const ppl_body_info info = {
        .states = self->world.states,
        .actions = PPL_MOVES,
        .categories = config->categories,
        .traits = PPL_BODY_POSE | PPL_BODY_OBSTACLE | PPL_BODY_EPISODES,
    };
    return ppl_world_finish(status, &light_type, info, self, body, error);
}
