/*
 * Bodies whose places look alike, so that their true state is hidden: the coloured room of George
 * et al. 2021 (Nature Communications 12:2392), and a robot that senses only the walls beside it.
 */
#include "worlds/floor.h"

enum { MAX_COLOURS = 256, PLAIN_COLOURS = 9, WALL_SENSORS = 3 };

struct aliased {
    ppl_world world;
    double slip, noise;
    uint32_t observations;
    uint8_t *looks; /* [states] the true observations */
    bool is_plain;
};

/* A false colour is any other, evenly. Each wall sensor errs on its own. */
static uint32_t observe(struct aliased *self)
{
    ppl_random *const random = &self->world.noise;
    uint32_t look = self->looks[self->world.state];
    if (self->noise == 0)
        return look;
    if (self->world.turns) {
        for (uint32_t sensor = 0; sensor < WALL_SENSORS; sensor++)
            look ^= (uint32_t)(ppl_draw_uniform(random) < self->noise) << sensor;
    } else if (ppl_draw_uniform(random) < self->noise) {
        look = (look + 1 + ppl_draw_below(random, self->observations - 1)) % self->observations;
    }
    return look;
}

static ppl_status reset(void *world, ppl_observation *seen, ppl_error *error)
{
    (void)error;
    struct aliased *const self = world;
    self->world.state = self->world.start;
    seen->state = observe(self);
    return PPL_OK;
}

/* In the room a slip goes sideways. The robot's wheels spin instead, and it stays as it was. */
static ppl_status act(void *body, uint32_t action, ppl_observation *seen, ppl_error *error)
{
    (void)error;
    struct aliased *const self = body;
    ppl_world *const world = &self->world;
    if (!world->turns)
        world->state = ppl_floor_walk(world, action, self->slip);
    else if (self->slip == 0 || ppl_draw_uniform(&world->noise) >= self->slip)
        world->state = ppl_floor_drive(world, world->state, action);
    seen->state = observe(self);
    return PPL_OK;
}

static const char *observation_name(void *world, uint32_t look)
{
    static const char *const walls[1 << WALL_SENSORS] = {"000", "001", "010", "011",
                                                         "100", "101", "110", "111"};
    static const char *const parts[PLAIN_COLOURS] = {
        "north-west", "north",      "north-east", "west",       "inside",
        "east",       "south-west", "south",      "south-east",
    };
    const struct aliased *const self = world;
    return self->world.turns ? walls[look] : self->is_plain ? parts[look] : NULL;
}

static void destroy(void *world)
{
    struct aliased *const self = world;
    free(self->looks);
    ppl_world_destroy(self);
}

static ppl_status finish(ppl_status status, struct aliased *self, ppl_body **body, ppl_error *error)
{
    ppl_world *const world = &self->world;
    for (uint32_t state = 0; status == PPL_OK && state < world->states; state++)
        world->fingerprint = ppl_hash_add(world->fingerprint, self->looks[state]);
    world->fingerprint = ppl_hash_add(world->fingerprint, self->observations);
    world->fingerprint = ppl_hash_real(ppl_hash_real(world->fingerprint, self->slip), self->noise);

    const ppl_body_type type = {
        .size = sizeof type,
        .reset = reset,
        .act = act,
        .destroy = destroy,
        .state_name = observation_name,
        .action_name = world->turns ? ppl_move_name : ppl_heading_name,
        .transfer = ppl_world_transfer,
        .locate = ppl_world_locate,
        .scene = ppl_world_scene,
    };
    const ppl_body_info info = {
        .states = self->observations,
        .actions = world->turns ? PPL_MOVES : PPL_HEADINGS,
        .traits = PPL_BODY_HIDDEN_STATE,
    };
    return ppl_world_finish(status, &type, info, self, body, error);
}

/* An observation's binary digits are the walls to the left, ahead and to the right. */
static ppl_status feel_walls(struct aliased *self, const char *start, ppl_error *error)
{
    ppl_world *const world = &self->world;
    PPL_TRY(ppl_floor_lay(world, start, error));
    PPL_TRY(ppl_floor_add_headings(world, error));
    self->looks = malloc(world->states);
    if (!self->looks)
        return PPL_OUT_OF_MEMORY(error);
    for (uint32_t state = 0; state < world->states; state++) {
        const uint32_t tile = state / PPL_HEADINGS;
        uint32_t look = 0;
        for (uint32_t turns = PPL_HEADINGS - 1; turns <= PPL_HEADINGS + 1; turns++)
            look = look << 1 | (world->tiles[tile].next[(state + turns) % PPL_HEADINGS] == tile);
        self->looks[state] = (uint8_t)look;
    }
    return PPL_OK;
}

ppl_status ppl_open_wall_robot(ppl_map *map, const ppl_map_config *config, ppl_seed seed,
                               ppl_body **body, ppl_error *error)
{
    struct aliased *const self = ppl_world_new(sizeof *self, map, seed);
    if (!self)
        return PPL_OUT_OF_MEMORY(error);
    self->slip = config->slip;
    self->noise = config->noise;
    self->observations = 1 << WALL_SENSORS;
    return finish(feel_walls(self, config->start, error), self, body, error);
}

/* 0 at the near end of a side, 2 at the far end, and 1 between. */
static uint32_t third_of(uint32_t position, uint32_t side)
{
    return position == 0 ? 0 : position + 1 < side ? 1 : 2;
}

static ppl_status paint_room(struct aliased *self, ppl_seed seed, ppl_error *error)
{
    ppl_map *const map = self->world.map;
    ppl_random random = ppl_random_start(seed, PPL_RANDOM_WORLD);
    self->looks = malloc(ppl_map_size(map));
    if (!self->looks)
        return PPL_OUT_OF_MEMORY(error);
    map->start = ppl_draw_below(&random, ppl_map_size(map));
    for (uint32_t number = 0; number < ppl_map_size(map); number++) {
        const ppl_cell cell = ppl_map_cell(map, number);
        map->cells[number] = PPL_CELL_FREE;
        for (uint32_t heading = 0; heading < PPL_HEADINGS; heading++)
            map->cells[number] |= (uint8_t)(ppl_map_is_inner(map, cell, heading) << heading);
        const uint32_t part = 3 * third_of(cell.y, map->height) + third_of(cell.x, map->width);
        self->looks[number] =
            (uint8_t)(self->is_plain ? part : ppl_draw_below(&random, self->observations));
    }
    return ppl_floor_lay(&self->world, NULL, error);
}

struct room_config {
    uint32_t colours;
    double slip, noise;
};

#define FIELD(name) offsetof(struct room_config, name)
static const ppl_setting_info room_settings[] = {
    {"colours", "K", "4", "Colours of cells; with 0, only edges and corners look different",
     FIELD(colours), PPL_SETTING_U32, 0, MAX_COLOURS},
    {"slip", "P", "0", "The probability that a move goes sideways", FIELD(slip), PPL_SETTING_REAL,
     0, 1},
    {"noise", "P", "0", "The probability of a false colour", FIELD(noise), PPL_SETTING_REAL, 0, 1},
    {0},
};

static ppl_status open_room(const char *argument, const ppl_setting *settings, ppl_seed seed,
                            const ppl_host *host, ppl_body **body, ppl_error *error)
{
    (void)host;
    uint32_t width = 8;
    uint32_t height = 6;
    struct room_config config = {0};
    PPL_TRY(ppl_parse_sizes("room:WxH", argument, &width, &height, error));
    PPL_TRY(ppl_settings_read(room_settings, settings, &config, error));
    if (config.colours == 1 && config.noise > 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "noise: with one colour, none can be false");

    ppl_map *map = NULL;
    PPL_TRY(ppl_map_new(width, height, &map, error));
    struct aliased *const self = ppl_world_new(sizeof *self, map, seed);
    if (!self)
        return PPL_OUT_OF_MEMORY(error);
    self->slip = config.slip;
    self->noise = config.noise;
    self->is_plain = config.colours == 0;
    self->observations = self->is_plain ? PLAIN_COLOURS : config.colours;
    return finish(paint_room(self, seed, error), self, body, error);
}

const ppl_body_kind ppl_room_kind = {
    .size = sizeof ppl_room_kind,
    .name = "room",
    .usage = "room[:WxH]",
    .summary = "A room of W by H cells (8x6), of which only the colour underfoot is seen",
    .settings = room_settings,
    .open = open_room,
};
