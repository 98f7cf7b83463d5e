/* The RoMADS robot in an arena of tape, with its faults. Its state is its sensors' readings. */
#include "worlds/arena/robot.h"
#include "worlds/world.h"

#include <stdio.h>

enum { FORWARD, RIGHT, LEFT, ABOUT_FACE, EXTRA_RIGHT, EXTRA_LEFT, MOST_ACTIONS };

struct config {
    double forward, turn, extra_turn, tape;
    double mismatch, warm_up, wheel_noise, false_readings;
    uint32_t sensors, position_grid;
};

#define FIELD(name) offsetof(struct config, name)
static const ppl_setting_info arena_settings[] = {
    {"forward", "METRES", "0.15", "How far a forward move goes if it meets no line", FIELD(forward),
     PPL_SETTING_REAL, 0.001, 10},
    {"turn", "DEGREES", "90", "The angle of a right or left turn", FIELD(turn), PPL_SETTING_REAL, 1,
     180},
    {"extra-turn", "DEGREES", NULL, "Add two actions, which turn right and left by this angle",
     FIELD(extra_turn), PPL_SETTING_REAL, 1, 180},
    {"tape", "METRES", "0.048", "The width of the dark tape", FIELD(tape), PPL_SETTING_REAL, 0.001,
     1},
    {"mismatch", "RATIO", "0.1", "How much faster the left motor is than the right while cold",
     FIELD(mismatch), PPL_SETTING_REAL, -1, 1},
    {"warm-up", "STEPS", "300", "Steps in which the mismatch falls to 37%; with 0 it never falls",
     FIELD(warm_up), PPL_SETTING_REAL, 0, 1e12},
    {"wheel-noise", "RATIO", "0.02", "The standard deviation of a wheel's travel in one action",
     FIELD(wheel_noise), PPL_SETTING_REAL, 0, 0.4},
    {"false-readings", "P", "0.01", "The probability that a floor sensor reads wrongly",
     FIELD(false_readings), PPL_SETTING_REAL, 0, 1},
    {"sensors", "N", "4", "Floor sensors: the four corners, then front, rear, left and right",
     FIELD(sensors), PPL_SETTING_U32, 4, PPL_FLOOR_SENSORS},
    {"position-grid", "N", "1", "Also sense which of N by N parts of the arena the robot is in",
     FIELD(position_grid), PPL_SETTING_U32, 1, 64},
    {0},
};

struct arena {
    ppl_world world;
    struct config config;
    double travel[MOST_ACTIONS]; /* of the left wheel, in metres */
    double cold;                 /* the part of the mismatch that is left */
    double cooling;              /* what one step leaves of it */
    double values[PPL_FLOOR_SENSORS + 2];
    ppl_robot robot;
};

static uint32_t part_of(double position, double extent, uint32_t parts)
{
    const double part = position / extent * parts;
    return part >= parts ? parts - 1 : part > 0 ? (uint32_t)part : 0;
}

/* The part of the grid is the high bits. Below it the first sensor is highest, and 1 is dark. */
static void sense(struct arena *arena, ppl_observation *seen)
{
    const ppl_robot *const robot = &arena->robot;
    const uint32_t parts = arena->config.position_grid;
    const uint32_t sensors = arena->config.sensors;
    const uint32_t column = part_of(robot->centre.x, robot->outline.width, parts);
    const uint32_t row = part_of(robot->centre.y, robot->outline.height, parts);
    uint32_t state = row * parts + column;
    for (uint32_t sensor = 0; sensor < sensors; sensor++) {
        const bool wrong = ppl_draw_uniform(&arena->world.noise) < arena->config.false_readings;
        state = state << 1 | (ppl_robot_sees_tape(robot, sensor) != wrong);
        arena->values[sensor] = state & 1;
    }
    arena->values[sensors] = column;
    arena->values[sensors + 1] = row;
    seen->state = state;
    seen->values = arena->values;
    seen->value_count = parts > 1 ? sensors + 2 : sensors;
}

/* Describes the values that sense gives, and returns their number. */
static uint32_t list_sensors(const struct config *config, ppl_sensor *sensors)
{
    static const char *const names[PPL_FLOOR_SENSORS] = {
        "front-left", "front-right", "rear-left", "rear-right", "front", "rear", "left", "right"};
    uint32_t count = 0;
    for (; count < config->sensors; count++)
        sensors[count] = (ppl_sensor){.name = names[count], .levels = 2};
    if (config->position_grid > 1) {
        sensors[count++] = (ppl_sensor){.name = "column", .levels = config->position_grid};
        sensors[count++] = (ppl_sensor){.name = "row", .levels = config->position_grid};
    }
    return count;
}

static ppl_status reset(void *self, ppl_observation *seen, ppl_error *error)
{
    (void)error;
    struct arena *const arena = self;
    arena->robot.centre = arena->robot.outline.start;
    arena->robot.heading = 2 * M_PI * ppl_draw_uniform(&arena->world.noise);
    ppl_robot_drive(&arena->robot, 0, 0, false);
    sense(arena, seen);
    return PPL_OK;
}

/* One plus noise that is triangular, so bounded: a wheel never runs backwards by chance. */
static double draw_grip(struct arena *arena)
{
    const double first = ppl_draw_uniform(&arena->world.noise);
    const double second = ppl_draw_uniform(&arena->world.noise);
    return 1 + arena->config.wheel_noise * sqrt(6) * (first - second);
}

static ppl_status act(void *self, uint32_t action, ppl_observation *seen, ppl_error *error)
{
    (void)error;
    struct arena *const arena = self;
    const double lead = arena->config.mismatch * arena->cold / 2;
    const double left = arena->travel[action] * (1 + lead) * draw_grip(arena);
    const double right = arena->travel[action] * (1 - lead) * draw_grip(arena);
    ppl_robot_drive(&arena->robot, left, action == FORWARD ? right : -right, action == FORWARD);
    arena->cold = arena->cold > 1e-9 ? arena->cold * arena->cooling : 0;
    sense(arena, seen);
    return PPL_OK;
}

static const char *state_name(void *self, uint32_t state)
{
    struct arena *const arena = self;
    const uint32_t sensors = arena->config.sensors;
    const uint32_t parts = arena->config.position_grid;
    char *const name = arena->world.name;
    for (uint32_t sensor = 0; sensor < sensors; sensor++)
        name[sensor] = state >> (sensors - 1 - sensor) & 1 ? '1' : '0';
    name[sensors] = '\0';
    if (parts > 1)
        snprintf(name + sensors, sizeof arena->world.name - sensors, "@%u,%u",
                 (state >> sensors) % parts, (state >> sensors) / parts);
    return name;
}

static const char *action_name(void *self, uint32_t action)
{
    (void)self;
    static const char *const names[MOST_ACTIONS] = {"forward",    "right",       "left",
                                                    "about-face", "extra-right", "extra-left"};
    return names[action];
}

static void transfer(void *self, ppl_archive *archive)
{
    struct arena *const arena = self;
    ppl_robot *const robot = &arena->robot;
    ppl_world_transfer(arena, archive);
    ppl_archive_real(archive, &arena->cold, 0, 1);
    ppl_archive_real(archive, &robot->heading, 0, 2 * M_PI);
    ppl_archive_real(archive, &robot->centre.x, 0, robot->outline.width);
    ppl_archive_real(archive, &robot->centre.y, 0, robot->outline.height);
    if (ppl_outline_clearance(&robot->outline, robot->centre) < 0)
        ppl_archive_fail(archive, PPL_E_FORMAT, "the saved robot is outside its arena");
}

static void locate(void *self, ppl_place *place)
{
    const ppl_robot *const robot = &((const struct arena *)self)->robot;
    *place = (ppl_place){robot->centre.x, robot->centre.y, robot->heading * (180 / M_PI)};
}

static ppl_status draw(struct arena *arena, ppl_scene *drawn, ppl_shape_kind kind, ppl_segment edge,
                       ppl_error *error)
{
    const ppl_shape shape = {kind, (float)edge.from.x, (float)edge.from.y, (float)edge.to.x,
                             (float)edge.to.y};
    return ppl_world_draw(&arena->world, drawn, shape, error);
}

static ppl_status scene(void *self, ppl_scene *drawn, ppl_error *error)
{
    struct arena *const arena = self;
    const ppl_outline *const outline = &arena->robot.outline;
    *drawn = (ppl_scene){.width = outline->width, .height = outline->height};
    for (uint32_t i = 0; i < outline->polygon.count; i++)
        PPL_TRY(draw(arena, drawn, PPL_SHAPE_WALL, ppl_polygon_side(&outline->polygon, i), error));
    return draw(arena, drawn, PPL_SHAPE_START, (ppl_segment){outline->start, outline->start},
                error);
}

static const ppl_body_type arena_type = {
    .size = sizeof arena_type,
    .reset = reset,
    .act = act,
    .destroy = ppl_world_destroy,
    .state_name = state_name,
    .action_name = action_name,
    .transfer = transfer,
    .locate = locate,
    .scene = scene,
};

static uint64_t fingerprint(const struct config *config, const ppl_polygon *polygon)
{
    const double settings[] = {config->forward,      config->turn,           config->extra_turn,
                               config->tape,         config->mismatch,       config->warm_up,
                               config->wheel_noise,  config->false_readings, config->sensors,
                               config->position_grid};
    uint64_t hash = 0;
    for (size_t i = 0; i < PPL_COUNT_OF(settings); i++)
        hash = ppl_hash_real(hash, settings[i]);
    for (uint32_t i = 0; i < polygon->count; i++)
        hash = ppl_hash_real(ppl_hash_real(hash, polygon->corners[i].x), polygon->corners[i].y);
    return hash;
}

static ppl_status build(struct arena *arena, const char *shape, ppl_error *error)
{
    const struct config *const config = &arena->config;
    PPL_TRY(ppl_outline_open(&arena->robot.outline, shape, PPL_ROBOT_RADIUS, error));
    arena->robot.centre = arena->robot.outline.start;
    arena->robot.tape = config->tape;
    arena->world.states = 1; /* its true state is the robot's */
    arena->world.fingerprint = fingerprint(config, &arena->robot.outline.polygon);
    arena->cold = 1;
    arena->cooling = config->warm_up > 0 ? exp(-1 / config->warm_up) : 1;

    const double per_degree = M_PI * PPL_ROBOT_SIDE / 360;
    arena->travel[FORWARD] = config->forward;
    arena->travel[RIGHT] = config->turn * per_degree;
    arena->travel[LEFT] = -arena->travel[RIGHT];
    arena->travel[ABOUT_FACE] = 180 * per_degree;
    arena->travel[EXTRA_RIGHT] = config->extra_turn * per_degree;
    arena->travel[EXTRA_LEFT] = -arena->travel[EXTRA_RIGHT];
    return PPL_OK;
}

static ppl_status open_arena(const char *argument, const ppl_setting *settings, ppl_seed seed,
                             const ppl_host *host, ppl_body **body, ppl_error *error)
{
    (void)host;
    struct config config = {0};
    PPL_TRY(ppl_settings_read(arena_settings, settings, &config, error));
    struct arena *const arena = ppl_world_new(sizeof *arena, NULL, seed);
    if (!arena)
        return PPL_OUT_OF_MEMORY(error);
    arena->config = config;
    ppl_sensor sensors[PPL_COUNT_OF(arena->values)];
    const ppl_body_info info = {
        .states = config.position_grid * config.position_grid << config.sensors,
        .actions = config.extra_turn > 0 ? MOST_ACTIONS : ABOUT_FACE + 1,
        .traits = PPL_BODY_HIDDEN_STATE,
        .sensor_count = list_sensors(&config, sensors),
        .sensors = sensors,
    };
    return ppl_world_finish(build(arena, argument ? argument : "rectangle", error), &arena_type,
                            info, arena, body, error);
}

const ppl_body_kind ppl_arena_kind = {
    .size = sizeof ppl_arena_kind,
    .name = "arena",
    .usage = "arena:rectangle|triangle|circle|trap|FILE",
    .summary = "A simulated RoMADS robot inside an outline of dark tape",
    .settings = arena_settings,
    .open = open_arena,
};
