/* Little and Sommer's maze: rooms, doors and transporters, with noisy moves. */
#include "worlds/floor.h"
#include "worlds/maze_plan.h"

#define CERTAIN ((uint32_t)1 << 31)
#define NEVER UINT64_MAX
enum { CUTS = PPL_HEADINGS - 1, CACHE_LINE = 64, MAX_ROOMS = 9000000 };

/* All that a step reads, in one cache line. */
struct room {
    uint32_t destinations[PPL_HEADINGS];
    /* A draw below CERTAIN picks the destination whose number is that of the cuts it reaches. */
    uint32_t cuts[PPL_HEADINGS][CUTS]; /* [action] */
};
_Static_assert(sizeof(struct room) == CACHE_LINE, "a room must fill one cache line");

struct maze {
    ppl_world world;
    struct room *rooms; /* [states] */
    uint64_t steps;
    uint64_t move_door; /* the door moves once this many steps have been taken */
    ppl_maze_plan plan;

    /* The rooms on both sides of the moving door's two places, as they are not at present. */
    uint32_t changing_count;
    uint32_t changing[4];
    struct room spares[4];
};

/*
 * Draws shares from Dirichlet(1/4) by Johnk's method: the fourth powers of uniform draws, kept
 * if they sum to at most 1. It needs no logarithm, so it is fast and the same on every machine.
 * Returns the sum.
 */
static double draw_shares(uint32_t count, double *shares, ppl_random *random)
{
    for (;;) {
        double sum = 0;
        for (uint32_t i = 0; i < count; i++) {
            const double uniform = ppl_draw_uniform(random);
            sum += shares[i] = (uniform * uniform) * (uniform * uniform);
        }
        if (sum <= 1 && sum > 0)
            return sum;
    }
}

static void draw_cuts(uint32_t count, uint32_t intended, uint32_t *cuts, ppl_random *random)
{
    double shares[PPL_HEADINGS] = {0};
    const double scale = CERTAIN / draw_shares(count, shares, random);
    uint32_t largest = 0;
    for (uint32_t i = 1; i < PPL_HEADINGS; i++)
        largest = shares[i] > shares[largest] ? i : largest;
    const double share = shares[largest];
    shares[largest] = shares[intended];
    shares[intended] = share;

    double sum = 0;
    for (uint32_t i = 0; i < CUTS; i++) {
        sum += shares[i];
        cuts[i] = i + 1 < count ? (uint32_t)(sum * scale) : CERTAIN;
    }
}

static void draw_room(const ppl_maze_plan *plan, uint32_t number, ppl_random *random,
                      struct room *room)
{
    uint32_t intended[PPL_HEADINGS];
    uint32_t count = 0;
    memset(room->destinations, 0, sizeof room->destinations);
    for (uint32_t heading = 0; heading < PPL_HEADINGS; heading++) {
        room->destinations[count] = ppl_maze_plan_destination(plan, number, heading);
        uint32_t first = 0;
        while (room->destinations[first] != room->destinations[count])
            first++;
        intended[heading] = first;
        count += first == count;
    }
    for (uint32_t action = 0; action < PPL_HEADINGS; action++)
        draw_cuts(count, intended[action], room->cuts[action], random);
}

/* Moves the door, or moves it back. */
static void swap_door(struct maze *maze)
{
    for (size_t i = 0; i < PPL_COUNT_OF(maze->plan.moving); i++)
        ppl_map_toggle(maze->plan.map, maze->plan.moving[i] / PPL_HEADINGS,
                       maze->plan.moving[i] % PPL_HEADINGS);
    for (uint32_t i = 0; i < maze->changing_count; i++) {
        const struct room room = maze->rooms[maze->changing[i]];
        maze->rooms[maze->changing[i]] = maze->spares[i];
        maze->spares[i] = room;
    }
}

static void draw_spares(struct maze *maze, ppl_random *random)
{
    swap_door(maze);
    for (uint32_t i = 0; i < PPL_COUNT_OF(maze->spares); i++) {
        const uint32_t side = maze->plan.moving[i / 2];
        uint32_t room = side / PPL_HEADINGS;
        if (i % 2)
            room = ppl_map_beyond(maze->plan.map, room, side % PPL_HEADINGS);
        if (i >= 2 && (room == maze->changing[0] || room == maze->changing[1]))
            continue;
        maze->spares[maze->changing_count] = maze->rooms[room];
        maze->changing[maze->changing_count++] = room;
        draw_room(&maze->plan, room, random, &maze->rooms[room]);
    }
    swap_door(maze);
}

static ppl_status build(struct maze *maze, uint32_t width, uint32_t height, ppl_seed seed,
                        ppl_error *error)
{
    ppl_random random = ppl_random_start(seed, PPL_RANDOM_WORLD);
    PPL_TRY(ppl_map_new(width, height, &maze->world.map, error));
    PPL_TRY(ppl_maze_plan_draw(&maze->plan, maze->world.map, &random, error));
    if (maze->move_door != NEVER && !maze->plan.can_move)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "move-door: a %ux%u maze has no door to spare",
                        width, height);
    ppl_world *const world = &maze->world;
    world->states = width * height;
    world->start = maze->plan.map->start;
    maze->rooms = aligned_alloc(CACHE_LINE, world->states * sizeof *maze->rooms);
    if (!maze->rooms)
        return PPL_OUT_OF_MEMORY(error);
    for (uint32_t room = 0; room < world->states; room++)
        draw_room(&maze->plan, room, &random, &maze->rooms[room]);

    /* The stream's next draw stands for the seed, and so for everything drawn from it. */
    world->fingerprint = ppl_hash_add(ppl_draw_bits(&random), (uint64_t)width << 32 | height);
    world->fingerprint = ppl_hash_add(world->fingerprint, maze->move_door);
    /* Last, so that until the door moves the maze is the one that stands still. */
    if (maze->move_door != NEVER)
        draw_spares(maze, &random);
    return PPL_OK;
}

static ppl_status act(void *self, uint32_t action, ppl_observation *seen, ppl_error *error)
{
    (void)error;
    struct maze *const maze = self;
    if (__builtin_expect(maze->steps++ == maze->move_door, 0))
        swap_door(maze);
    const struct room *const room = &maze->rooms[maze->world.state];
    const uint32_t *const cuts = room->cuts[action];
    const uint32_t draw = (uint32_t)(ppl_draw_bits(&maze->world.noise) >> 33);
    const int reached = (draw >= cuts[0]) + (draw >= cuts[1]) + (draw >= cuts[2]);
    seen->state = maze->world.state = room->destinations[reached];
    return PPL_OK;
}

static void outcomes(void *self, uint32_t state, uint32_t action, ppl_outcomes *found)
{
    struct maze *const maze = self;
    const struct room *const room = &maze->rooms[state];
    *found = (ppl_outcomes){0};
    for (uint32_t i = 0, below = 0; i < PPL_HEADINGS; i++) {
        const uint32_t cut = i < CUTS ? room->cuts[action][i] : CERTAIN;
        ppl_world_add_outcome(self, found, room->destinations[i], (double)(cut - below) / CERTAIN);
        below = cut;
    }
}

static void transfer(void *self, ppl_archive *archive)
{
    struct maze *const maze = self;
    const bool had_moved = maze->steps > maze->move_door;
    uint64_t steps = maze->steps;
    ppl_world_transfer(maze, archive);
    ppl_archive_u64(archive, &steps);
    if (steps > INT64_MAX)
        ppl_archive_fail(archive, PPL_E_FORMAT, "the maze's count of steps is damaged");
    else
        maze->steps = steps;
    if (had_moved != (maze->steps > maze->move_door))
        swap_door(maze);
}

static void destroy(void *self)
{
    struct maze *const maze = self;
    free(maze->rooms);
    ppl_world_destroy(maze);
}

static const ppl_body_type maze_type = {
    .size = sizeof maze_type,
    .reset = ppl_world_reset,
    .act = act,
    .destroy = destroy,
    .state_name = ppl_world_state_name,
    .action_name = ppl_heading_name,
    .transfer = transfer,
    .outcomes = outcomes,
    .jump = ppl_world_jump,
    .locate = ppl_world_locate,
    .scene = ppl_world_scene,
};

struct maze_config {
    uint64_t move_door;
    uint32_t has_robot;
    ppl_map_config robot;
};

#define FIELD(name) offsetof(struct maze_config, name)
static const ppl_setting_info maze_settings[] = {
    {"move-door", "STEP", NULL, "Move one door to another wall after this many steps",
     FIELD(move_door), PPL_SETTING_U64, 0, 1e18},
    {"robot", "moves|walls", NULL, "With walls, a robot that turns and senses only the walls",
     FIELD(has_robot), PPL_SETTING_CHOICE, 0, 0},
    {"slip", "P", NULL, "The probability that its move fails", FIELD(robot.slip), PPL_SETTING_REAL,
     0, 1},
    {"noise", "P", NULL, "The probability that it misreads each wall", FIELD(robot.noise),
     PPL_SETTING_REAL, 0, 1},
    {0},
};

/* The robot has the maze's doors and start, but neither its transporters nor its noisy moves. */
static ppl_status open_for_robot(uint32_t width, uint32_t height, const struct maze_config *config,
                                 ppl_seed seed, ppl_body **body, ppl_error *error)
{
    if (config->move_door != NEVER)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "move-door: this needs robot set to moves");
    ppl_random random = ppl_random_start(seed, PPL_RANDOM_WORLD);
    ppl_map *map = NULL;
    PPL_TRY(ppl_map_new(width, height, &map, error));
    const ppl_status status = ppl_maze_plan_draw(&(ppl_maze_plan){0}, map, &random, error);
    if (status == PPL_OK)
        return ppl_open_wall_robot(map, &config->robot, seed, body, error);
    ppl_map_free(map);
    return status;
}

static ppl_status open_maze(const char *argument, const ppl_setting *settings, ppl_seed seed,
                            const ppl_host *host, ppl_body **body, ppl_error *error)
{
    (void)host;
    uint32_t width = 6;
    uint32_t height = 6;
    struct maze_config config = {.move_door = NEVER};
    PPL_TRY(ppl_parse_sizes("maze:WxH", argument, &width, &height, error));
    PPL_TRY(ppl_settings_read(maze_settings, settings, &config, error));
    if ((uint64_t)width * height > MAX_ROOMS)
        return PPL_FAIL(error, PPL_E_LIMIT, "maze:%s is over the limit of %d rooms", argument,
                        MAX_ROOMS);
    if (config.has_robot)
        return open_for_robot(width, height, &config, seed, body, error);
    if (config.robot.slip > 0 || config.robot.noise > 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "the setting \"%s\" does not apply to a maze unless robot is walls",
                        ppl_settings_value(settings, "slip") ? "slip" : "noise");

    struct maze *const maze = ppl_world_new(sizeof *maze, NULL, seed);
    if (!maze)
        return PPL_OUT_OF_MEMORY(error);
    maze->move_door = config.move_door;
    const ppl_body_info info = {.states = width * height, .actions = PPL_HEADINGS};
    return ppl_world_finish(build(maze, width, height, seed, error), &maze_type, info, maze, body,
                            error);
}

const ppl_body_kind ppl_maze_kind = {
    .size = sizeof ppl_maze_kind,
    .name = "maze",
    .usage = "maze[:WxH]",
    .summary = "A maze of W by H rooms (6x6), with transporters and noisy moves",
    .settings = maze_settings,
    .open = open_maze,
};
