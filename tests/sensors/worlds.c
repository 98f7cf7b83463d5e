#include "worlds.h"

#include <math.h>
#include <stdlib.h>

const double TAXI_STANDS[4][2] = {{0, 0}, {0, 4}, {4, 0}, {4, 3}};

static double clip(double value, double bound)
{
    return fmax(-bound, fmin(value, bound));
}

/* Moore 1990, as in Sutton and Barto. */
static bool step_car(double *s, uint32_t action)
{
    s[1] = clip(s[1] + 0.001 * (action - 1.0) - 0.0025 * cos(3 * s[0]), 0.07);
    s[0] = fmax(-1.2, fmin(s[0] + s[1], 0.6));
    s[1] = s[0] == -1.2 && s[1] < 0 ? 0 : s[1];
    return s[0] >= 0.5 && s[1] >= 0;
}

static double step_pendulum(double *s, uint32_t action)
{
    const double torque = 2 * (action - 1.0);
    const double angle = remainder(s[0], 2 * M_PI);
    const double cost = angle * angle + 0.1 * s[1] * s[1] + 0.001 * torque * torque;
    s[1] = clip(s[1] + (15 * sin(s[0]) + 3 * torque) * 0.05, 8);
    s[0] += s[1] * 0.05;
    return -cost;
}

/* Sutton 1996, in the form of the book. */
static void acrobot_rates(const double *s, double torque, double *rates)
{
    const double d1 = 3.5 + cos(s[1]);
    const double d2 = 1.25 + 0.5 * cos(s[1]);
    const double phi2 = 4.9 * sin(s[0] + s[1]);
    const double phi1 = -(0.5 * s[3] + s[2]) * s[3] * sin(s[1]) + 14.7 * sin(s[0]) + phi2;
    rates[0] = s[2];
    rates[1] = s[3];
    rates[3] =
        (torque + d2 / d1 * phi1 - 0.5 * s[2] * s[2] * sin(s[1]) - phi2) / (1.25 - d2 * d2 / d1);
    rates[2] = -(d2 * rates[3] + phi1) / d1;
}

/* One Runge-Kutta step of 0.2 seconds. */
static bool step_acrobot(double *s, uint32_t action)
{
    static const double AHEAD[4] = {0, 0.1, 0.1, 0.2};
    double k[5][4] = {{0}};
    for (int stage = 0; stage < 4; stage++) {
        double at[4];
        for (int i = 0; i < 4; i++)
            at[i] = s[i] + AHEAD[stage] * k[stage][i];
        acrobot_rates(at, action - 1.0, k[stage + 1]);
    }
    for (int i = 0; i < 4; i++)
        s[i] += 0.2 / 6 * (k[1][i] + 2 * k[2][i] + 2 * k[3][i] + k[4][i]);
    s[2] = clip(s[2], 4 * M_PI);
    s[3] = clip(s[3], 9 * M_PI);
    return -cos(s[0]) - cos(s[0] + s[1]) > 1;
}

/* Dietterich 2000. The state is the row, column, passenger (4 is aboard) and destination. */
static double step_taxi(double *s, uint32_t action)
{
    static const char *const MAP[5] = {"|R: | : :G|", "| : | : : |", "| : : : : |", "| | : | : |",
                                       "|Y| : |B: |"};
    const char *const cell = MAP[(int)s[0]] + 2 * (ptrdiff_t)s[1] + 1;
    s[0] += (action == 0 && s[0] < 4) - (action == 1 && s[0] > 0);
    s[1] += (action == 2 && cell[1] == ':') - (action == 3 && cell[-1] == ':');
    for (int stand = 0; stand < 4 && action >= 4; stand++) {
        if (s[0] == TAXI_STANDS[stand][0] && s[1] == TAXI_STANDS[stand][1] &&
            s[2] == (action == 4 ? stand : 4)) {
            s[2] = action == 4 ? 4 : stand;
            return action == 5 && s[2] == s[3] ? 20 : -1;
        }
    }
    return action >= 4 ? -10 : -1;
}

/* Damped pendulums in a row, joined by springs. The action turns the first. */
static void step_chain(double *s, size_t links, uint32_t action)
{
    for (size_t i = 0; i < links; i++) {
        const double pull = (i ? s[2 * i - 2] - s[2 * i] : 3 * (action - 1.0)) +
                            (i + 1 < links ? s[2 * i + 2] - s[2 * i] : 0);
        s[2 * i + 1] += 0.1 * (pull - 2 * sin(s[2 * i]) - 0.1 * s[2 * i + 1]);
    }
    for (size_t i = 0; i < links; i++)
        s[2 * i] += 0.1 * s[2 * i + 1];
}

/*
 * A walker in a room of 2 by 1, where a fall costs 100. It pays 1 a step to get past a cliff or a
 * round pond, or else earns more the nearer it stands to a ledge.
 */
static bool step_walker(struct world *world, uint32_t action, double *reward)
{
    double *const s = world->state;
    s[action / 2] += action % 2 ? -0.1 : 0.1;
    for (int i = 0; i < 2; i++) {
        const double even = 2 * ppl_random_uniform(world->random) - 1;
        s[i] = fmax(0, fmin(s[i] + 0.1 * sqrt(3) * world->design.wobble * even, 2 - i));
    }
    const enum kind kind = world->design.kind;
    const bool falls = kind == CLIFF  ? fabs(s[0] - 1) < 0.5 && s[1] < 0.55
                       : kind == POND ? hypot(s[0] - 1, s[1] - 0.3) < 0.35
                                      : s[0] > 1.53;
    world->falls += falls;
    *reward = falls ? -100 : kind == LEDGE ? s[0] : -1;
    return falls || (s[0] > 1.7 && s[1] < 0.4);
}

bool world_step(struct world *world, uint32_t action, double *reward)
{
    *reward = -1;
    switch (world->design.kind) {
    case CAR:
        return step_car(world->state, action);
    case ACROBOT:
        return step_acrobot(world->state, action);
    case TAXI:
        return (*reward = step_taxi(world->state, action)) > 0;
    case CLIFF:
    case POND:
    case LEDGE:
        return step_walker(world, action, reward);
    case PENDULUM:
        *reward = step_pendulum(world->state, action);
        return false;
    default:
        step_chain(world->state, world->design.links, action);
        return false;
    }
}

void world_read(struct world *world)
{
    const struct design *const design = &world->design;
    const uint32_t angles = design->kind == PENDULUM ? 1 : design->kind == ACROBOT ? 2 : 0;
    for (uint32_t i = 0; i < world->own; i++)
        world->values[i] = i >= 2 * angles ? world->state[i - angles]
                           : i % 2         ? sin(world->state[i / 2])
                                           : cos(world->state[i / 2]);
    if (design->unit != 0)
        world->values[0] = world->values[0] * design->unit + design->offset;
    for (uint32_t i = world->own; i < world->own + design->noisy; i++)
        world->values[i] = design->noise_levels
                               ? ppl_random_below(world->random, design->noise_levels)
                               : ppl_random_uniform(world->random);
}

static ppl_status report(struct world *world, ppl_observation *seen)
{
    world_read(world);
    seen->values = world->values;
    seen->value_count = world->own + world->design.noisy;
    if (ppl_random_uniform(world->random) < world->design.glitches)
        world->values[0] += 2 * ppl_random_uniform(world->random) - 1;
    for (uint32_t i = 0; world->design.spikes > 0 && i < seen->value_count; i++)
        if (ppl_random_uniform(world->random) < world->design.spikes)
            world->values[i] = world->design.spike;
    for (uint32_t i = 0; i < seen->value_count; i++)
        if (ppl_random_uniform(world->random) < world->design.missing)
            world->values[i] = NAN;
    return PPL_OK;
}

static ppl_status reset(void *self, ppl_observation *seen, ppl_error *error)
{
    (void)error;
    struct world *const world = self;
    double *const s = world->state;
    for (uint32_t i = 0; i < world->own; i++)
        s[i] = 0.2 * ppl_random_uniform(world->random) - 0.1;
    if (world->design.kind == CAR) {
        s[0] -= 0.5;
        s[1] = 0;
    } else if (world->design.kind == PENDULUM) {
        s[0] *= 10 * M_PI;
        s[1] *= 10;
    } else if (world->design.kind >= CLIFF) {
        s[0] += 0.25;
        s[1] += 0.25;
    } else if (world->design.kind == TAXI) {
        for (uint32_t i = 0; i < 3; i++)
            s[i] = ppl_random_below(world->random, i < 2 ? 5 : 4);
        s[3] = fmod(s[2] + 1 + ppl_random_below(world->random, 3), 4);
    }
    world->steps = 0;
    return report(world, seen);
}

static ppl_status act(void *self, uint32_t action, ppl_observation *seen, ppl_error *error)
{
    (void)error;
    struct world *const world = self;
    const bool ends = world_step(world, action, &seen->reward);
    world->goals += ends;
    seen->episode_end = ++world->steps == (world->design.kind == ACROBOT ? 500 : 200) || ends;
    return report(world, seen);
}

static void destroy(void *self)
{
    ppl_random_free(((struct world *)self)->random);
    free(self);
}

ppl_body *open_world(struct design design, ppl_seed seed, struct world **world)
{
    static const ppl_body_type TYPE = {sizeof TYPE, reset, act, .destroy = destroy};
    static const uint32_t OWN[] = {[CAR] = 2,   [PENDULUM] = 3, [ACROBOT] = 6, [TAXI] = 4,
                                   [CHAIN] = 0, [CLIFF] = 2,    [POND] = 2,    [LEDGE] = 2};
    struct world *const made = *world = calloc(1, sizeof *made);
    if (!made || ppl_random_new(seed, PPL_RANDOM_BODY, &made->random, NULL) != PPL_OK)
        abort();
    made->design = design;
    made->own = OWN[design.kind] + 2 * design.links;

    char names[PPL_MAX_SENSORS][16];
    ppl_sensor sensors[PPL_MAX_SENSORS];
    const ppl_body_info info = {sizeof info,
                                .actions = design.kind == TAXI    ? 6
                                           : design.kind >= CLIFF ? 4
                                                                  : 3,
                                .traits = PPL_BODY_REWARD | PPL_BODY_EPISODES,
                                .sensor_count = made->own + design.noisy, .sensors = sensors};
    for (uint32_t i = 0; i < info.sensor_count; i++) {
        snprintf(names[i], sizeof names[i], "s%u", i);
        const uint32_t levels = design.kind != TAXI ? 0 : i < 3 ? 5 : 4;
        sensors[i] =
            (ppl_sensor){.name = names[i], .levels = i < made->own ? levels : design.noise_levels};
    }
    ppl_body *body = NULL;
    if (ppl_body_new(&TYPE, &info, made, &body, NULL) != PPL_OK)
        abort();
    return body;
}
