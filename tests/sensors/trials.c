#include "trials.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static ppl_error cause;

static void need(ppl_status status)
{
    if (status != PPL_OK) {
        fprintf(stderr, "%s\n", cause.message);
        abort();
    }
}

struct trial start_trial(struct design design, uint64_t seed, const ppl_setting *settings)
{
    struct trial trial = {0};
    trial.body = open_world(design, (ppl_seed){seed, 0}, &trial.world);
    need(ppl_agent_new(ppl_explorer_type(), ppl_body_describe(trial.body), settings,
                       (ppl_seed){seed, 0}, &trial.agent, &cause));
    return trial;
}

void end_trial(struct trial *trial)
{
    ppl_agent_free(trial->agent);
    ppl_body_free(trial->body);
}

bool take_steps(struct trial *trial, uint32_t steps)
{
    for (; steps > 0; steps--) {
        ppl_observation seen;
        if (!ppl_body_latest(trial->body)) {
            need(ppl_body_reset(trial->body, &seen, &cause));
            need(ppl_agent_begin(trial->agent, &seen, &cause));
        }
        if (trial->hold == 0)
            need(ppl_agent_choose(trial->agent, &trial->action, &cause));
        else if (trial->steps % trial->hold == 0)
            trial->action =
                ppl_random_below(trial->world->random, ppl_body_describe(trial->body)->actions);
        if (trial->action == PPL_NONE)
            return false;
        need(ppl_body_act(trial->body, trial->action, &seen, &cause));
        need(ppl_agent_observe(trial->agent, trial->action, &seen, &cause));
        trial->steps++;
        trial->reward += seen.reward;
        if (trial->first_top == 0 && trial->world->goals > 0)
            trial->first_top = trial->steps;
    }
    return true;
}

void pursue_reward(struct trial *trial, uint32_t steps)
{
    need(ppl_explorer_redirect(trial->agent, (ppl_setting[]){{"then", "reward"}, {0}}, &cause));
    trial->reward = trial->world->goals = trial->world->falls = 0;
    take_steps(trial, steps);
}

static void place_anywhere(struct world *world)
{
    static const double BOUNDS[][4] = {
        [CAR] = {0.85, 0.07}, [PENDULUM] = {M_PI, 8}, [ACROBOT] = {M_PI, M_PI, 4 * M_PI, 9 * M_PI}};
    for (int i = 0; i < 4; i++)
        world->state[i] =
            BOUNDS[world->design.kind][i] * (2 * ppl_random_uniform(world->random) - 1);
    world->state[0] -= world->design.kind == CAR ? 0.35 : 0;
}

/* Episodes take turns at random actions, at held ones, and at pushing along with the swing. */
static void move_along(ppl_body *body, struct world *world, uint32_t i, uint32_t *held)
{
    const uint32_t way = i / 200 % 3;
    ppl_observation seen;
    if (!ppl_body_latest(body) || i % 200 == 0)
        need(ppl_body_reset(body, &seen, &cause));
    if (way == 2)
        *held = world->state[world->design.kind == ACROBOT ? 3 : 1] > 0 ? 2 : 0;
    else if (way == 0 || i % 10 == 0)
        *held = ppl_random_below(world->random, 3);
    need(ppl_body_act(body, *held, &seen, &cause));
}

struct errors held_out_errors(const struct trial *trial, enum spread spread)
{
    struct world *world = NULL;
    ppl_body *const body = open_world(trial->world->design, (ppl_seed){999, 999}, &world);
    double misses[PPL_MAX_SENSORS] = {0};
    double changes[PPL_MAX_SENSORS] = {0};
    for (uint32_t i = 0, held = 0; i < 3000; i++) {
        if (spread == WHOLE_SPACE)
            place_anywhere(world);
        else
            move_along(body, world, i, &held);
        world_read(world);
        struct world after = *world;
        double next[PPL_MAX_SENSORS];
        world_step(&after, i % 3, next);
        world_read(&after);
        if (world->design.kind == CAR && (after.state[0] == -1.2 || fabs(after.state[1]) == 0.07))
            continue;
        need(ppl_sensors_expect(ppl_agent_model(trial->agent), world->values, i % 3, next, &cause));
        for (uint32_t s = 0; s < world->own; s++) {
            misses[s] += pow(next[s] - after.values[s], 2);
            changes[s] += pow(after.values[s] - world->values[s], 2);
        }
    }
    struct errors errors = {0};
    for (uint32_t s = 0; s < world->own; s++) {
        errors.worst = fmax(errors.worst, sqrt(misses[s] / changes[s]));
        errors.mean += sqrt(misses[s] / changes[s]) / world->own;
    }
    ppl_body_free(body);
    return errors;
}

enum { TAXI_STATES = 500, TAXI_ACTIONS = 6, LONGEST_ROUTE = 32 };

static void place_taxi(struct world *world, uint32_t number)
{
    const uint32_t parts[4] = {number / 100, number / 20 % 5, number / 4 % 5, number % 4};
    for (int i = 0; i < 4; i++)
        world->state[i] = parts[i];
    world_read(world);
}

/* The true fewest steps to a delivery, by value iteration. */
static void count_fewest(struct world world, double fewest[TAXI_STATES])
{
    for (uint32_t i = 0; i < LONGEST_ROUTE * TAXI_STATES; i++) {
        double least = LONGEST_ROUTE;
        for (uint32_t action = 0; action < TAXI_ACTIONS; action++) {
            double reward = 0;
            place_taxi(&world, i % TAXI_STATES);
            const bool ends = world_step(&world, action, &reward);
            const double *const s = world.state;
            const int next = (int)(100 * s[0] + 20 * s[1] + 4 * s[2] + s[3]);
            least = fmin(least, ends ? 1 : i < TAXI_STATES ? least : 1 + fewest[next]);
        }
        fewest[i % TAXI_STATES] = least;
    }
}

static bool is_optimal(const ppl_model *model, struct world world)
{
    double fewest[TAXI_STATES];
    count_fewest(world, fewest);
    for (uint32_t number = 0; number < TAXI_STATES; number++) {
        place_taxi(&world, number);
        if (world.state[2] == 4 || world.state[2] == world.state[3])
            continue;
        uint32_t route[LONGEST_ROUTE];
        size_t length = 0;
        double earned = 0;
        need(ppl_sensors_route(model, world.values, NULL, LONGEST_ROUTE, route, &length, &cause));
        for (size_t i = 0, ends = 0; i < length && !ends; i++) {
            double reward = 0;
            ends = world_step(&world, route[i], &reward);
            earned += reward;
        }
        if (earned != 21 - fewest[number])
            return false;
    }
    return true;
}

struct taxi_score score_taxi(const struct trial *trial)
{
    const ppl_model *const model = ppl_agent_model(trial->agent);
    struct world world = *trial->world;
    need(ppl_random_new((ppl_seed){999, 999}, PPL_RANDOM_BODY, &world.random, &cause));
    struct taxi_score score = {0};
    for (uint32_t i = 0; i < TAXI_STATES * TAXI_ACTIONS; i++) {
        place_taxi(&world, i / TAXI_ACTIONS);
        if (world.state[2] == world.state[3])
            continue;
        double next[PPL_MAX_SENSORS];
        double reward = 0;
        need(ppl_sensors_expect(model, world.values, i % TAXI_ACTIONS, next, &cause));
        world_step(&world, i % TAXI_ACTIONS, &reward);
        bool is_right = true;
        for (int s = 0; s < 4; s++)
            is_right &= next[s] == world.state[s];
        score.right += is_right / 2400.0;
        score.missed += !is_right && world.state[2] != world.values[2];
    }
    score.is_optimal = score.right >= 0.99 && score.missed == 0 && is_optimal(model, world);
    ppl_random_free(world.random);
    return score;
}

uint32_t solve_taxi(struct trial *trial, uint32_t most)
{
    while (trial->steps < most && !score_taxi(trial).is_optimal)
        take_steps(trial, 50);
    return trial->steps;
}

static ppl_status add_loss(void *user, const ppl_step *step, ppl_error *error)
{
    (void)error;
    struct trial *const trial = user;
    double trace[2 * PPL_MAX_SENSORS];
    ppl_agent_trace(trial->agent, trace);
    trial->reward -= step->progress->steps > 1400 ? log2(trace[0]) / 500 : 0;
    return PPL_OK;
}

double arena_loss(const char *model, const char *name, const char *value, uint64_t seed)
{
    struct trial trial = {0};
    const ppl_setting of_body[] = {{name, value}, {0}};
    const ppl_setting of_agent[] = {{"strategy", "random"}, {"model", model}, {0}};
    need(ppl_body_open("arena:trap", of_body, (ppl_seed){seed, 0}, NULL, &trial.body, &cause));
    need(ppl_agent_new(ppl_explorer_type(), ppl_body_describe(trial.body), of_agent,
                       (ppl_seed){seed, 0}, &trial.agent, &cause));
    const ppl_run_options options = {sizeof options, 1900, .on_step = add_loss, .user = &trial};
    need(ppl_run(trial.agent, trial.body, &options, &cause));
    end_trial(&trial);
    return trial.reward;
}
