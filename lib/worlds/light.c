/* A grid robot seeking the lit lamp on a map. Its state is tile * PPL_HEADINGS + heading. */
#include "worlds/schedule.h"

#include <stdlib.h>
#include <string.h>

enum { MOVES = 3, UNKNOWN = 0 };

struct light_world {
    ppl_world world;
    ppl_floor floor;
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
    uint32_t *queue;  /* [states] for finding them */
    bool *queued;     /* [states] */
    ppl_few_outcomes few;
};

static uint32_t state_after(const struct light_world *self, uint32_t state, uint32_t move)
{
    static const uint32_t turns[MOVES] = {[PPL_LEFT] = 3, [PPL_RIGHT] = 1};
    const uint32_t heading = state % PPL_HEADINGS;
    const uint32_t tile = state / PPL_HEADINGS;
    /* Arithmetic, since a branch on the move could not be predicted. */
    const uint32_t advance = (self->floor.tiles[tile].next[heading] - tile) * (move == PPL_FORWARD);
    return (tile + advance) * PPL_HEADINGS + (heading + turns[move]) % PPL_HEADINGS;
}

/* Writes the readings along the four rays from the lit lamp. With one category it darkens them. */
static void shine(struct light_world *self, uint32_t categories)
{
    const ppl_tile *const tiles = self->floor.tiles;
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
    ppl_tile *const tiles = self->floor.tiles;
    const uint32_t wall = ppl_floor_find(&self->floor, self->schedule.wall);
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
    self->goal = buried ? PPL_NONE : ppl_floor_find(&self->floor, lamp);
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
    const ppl_tile *const tile = &self->floor.tiles[state / PPL_HEADINGS];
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
    const uint32_t state = state_after(self, self->world.state, move);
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
    struct light_world *const self = world;
    self->few.count = 0;
    *found = ppl_few_outcomes_add(&self->few, state_after(self, state, move), 1);
}

static uint32_t search(struct light_world *self)
{
    memset(self->queued, 0, self->world.states * sizeof *self->queued);
    uint32_t count = 0;
    self->queue[count++] = self->world.start;
    for (uint32_t steps = 1, done = 0; done < count; steps++)
        for (const uint32_t level_end = count; done < level_end; done++)
            for (uint32_t move = 0; move < MOVES; move++) {
                const uint32_t next = state_after(self, self->queue[done], move);
                if (next / PPL_HEADINGS == self->goal)
                    return steps;
                if (!self->queued[next] && next != self->world.start)
                    self->queue[count++] = next;
                self->queued[next] = true;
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

static const char *state_name(void *world, uint32_t state)
{
    const struct light_world *const self = world;
    const ppl_tile *const tile = &self->floor.tiles[state / PPL_HEADINGS];
    return ppl_world_name_cell(world, ppl_tile_cell(tile), state % PPL_HEADINGS);
}

static const char *action_name(void *world, uint32_t move)
{
    (void)world;
    static const char *const names[MOVES] = {"forward", "left", "right"};
    return names[move];
}

static void locate(void *world, ppl_place *place)
{
    const struct light_world *const self = world;
    const ppl_tile *const tile = &self->floor.tiles[self->world.state / PPL_HEADINGS];
    *place = (ppl_place){tile->x, tile->y, 90.0 * (self->world.state % PPL_HEADINGS)};
}

static ppl_status scene(void *world, ppl_scene *drawn, ppl_error *error)
{
    const struct light_world *const self = world;
    const ppl_schedule *const schedule = &self->schedule;
    PPL_TRY(ppl_world_draw_map(world, self->floor.map, error));
    if (self->walled) {
        const float x = (float)schedule->wall.x;
        const float y = (float)schedule->wall.y;
        const ppl_shape block = {PPL_SHAPE_BLOCK, x - 0.5F, y - 0.5F, x + 0.5F, y + 0.5F};
        PPL_TRY(ppl_world_draw(world, block, error));
    }
    for (uint32_t i = 0; i < schedule->lamp_count; i++)
        PPL_TRY(ppl_world_draw_mark(world, i == self->lit ? PPL_SHAPE_LIT_LAMP : PPL_SHAPE_LAMP,
                                    schedule->lamps[i], error));
    *drawn = ppl_world_map_scene(world, self->floor.map);
    return PPL_OK;
}

static void destroy(void *world)
{
    struct light_world *const self = world;
    free(self->light);
    free(self->fewest);
    free(self->queue);
    free(self->queued);
    ppl_schedule_release(&self->schedule);
    ppl_floor_release(&self->floor);
    ppl_world_destroy(self);
}

static const ppl_body_type light_type = {
    .size = sizeof light_type,
    .reset = reset,
    .act = act,
    .destroy = destroy,
    .state_name = state_name,
    .action_name = action_name,
    .transfer = transfer,
    .outcomes = outcomes,
    .jump = jump,
    .locate = locate,
    .fewest_steps = fewest_steps,
    .scene = scene,
};

static ppl_status build(struct light_world *self, const ppl_map_config *config,
                        const ppl_setting *lamps, ppl_error *error)
{
    PPL_TRY(ppl_floor_lay(&self->floor, config->start, error));
    if (self->floor.count > PPL_MAX_STATES / PPL_HEADINGS)
        return PPL_FAIL(error, PPL_E_LIMIT, "%u reachable cells are over the limit of %d for lamps",
                        self->floor.count, PPL_MAX_STATES / PPL_HEADINGS);
    PPL_TRY(ppl_schedule_read(&self->schedule, self->floor.map, config, lamps, error));

    ppl_world *const world = &self->world;
    world->states = self->floor.count * PPL_HEADINGS;
    world->start = self->floor.start * PPL_HEADINGS + PPL_NORTH;
    world->fingerprint = ppl_schedule_hash(&self->schedule, self->floor.fingerprint);
    world->fingerprint = ppl_hash_real(world->fingerprint + config->categories, config->noise);
    world->fingerprint = ppl_hash_real(world->fingerprint, config->obstacle_noise);

    self->light = calloc(world->states, sizeof *self->light);
    self->fewest = calloc(self->schedule.lamp_count, sizeof *self->fewest);
    self->queue = calloc(world->states, sizeof *self->queue);
    self->queued = calloc(world->states, sizeof *self->queued);
    if (!self->light || !self->fewest || !self->queue || !self->queued)
        return PPL_OUT_OF_MEMORY(error);
    self->categories = config->categories;
    self->noise = config->noise;
    self->obstacle_noise = config->obstacle_noise;
    self->is_noisy = config->noise > 0 || config->obstacle_noise > 0;
    self->origin = self->floor.tiles[self->floor.start];
    self->goal = self->lit = PPL_NONE;
    set_stage(self);
    return PPL_OK;
}

ppl_status ppl_open_light_world(ppl_map *map, const ppl_map_config *config,
                                const ppl_setting *lamps, ppl_seed seed, ppl_body **body,
                                ppl_error *error)
{
    struct light_world *const self = ppl_world_new(sizeof *self, seed);
    if (!self) {
        ppl_map_free(map);
        return PPL_OUT_OF_MEMORY(error);
    }
    self->floor.map = map;
    const ppl_status status = build(self, config, lamps, error);
    const ppl_body_info info = {
        .states = self->world.states,
        .actions = MOVES,
        .categories = config->categories,
        .traits = PPL_BODY_POSE | PPL_BODY_OBSTACLE | PPL_BODY_EPISODES,
    };
    return ppl_world_finish(status, &light_type, info, self, body, error);
}
