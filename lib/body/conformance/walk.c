/* A random walk that holds each step against what the body has claimed. */
#include "body/conformance/checks.h"

#include <inttypes.h>
#include <math.h>

enum { GROUPS = 32, STOP_EVERY = 16, RESET_EVERY = 1000 };

/* In fewer steps than this, a sound range finder may well have nothing to see. */
enum { FAIR_TRIAL = 100 };

/*
 * Lay a row's true probabilities end to end, and pick a point at random within the outcome that
 * came. If the probabilities are right, the point is uniform on 0 to 1. Its mean is tallied over
 * all rows, and in groups of rows, so that errors in different rows seldom cancel.
 */
struct tally {
    double count;
    double excess; /* the sum of the points, less a half each */
};

struct walk {
    ppl_body *body;
    const ppl_body_info *info;
    ppl_random *random;
    ppl_observation seen;
    uint64_t episode_steps;
    uint64_t readings[PPL_MAX_SENSORS], strays[PPL_MAX_SENSORS]; /* not missing; out of range */
    struct tally tallies[GROUPS + 1];
};

uint32_t ppl_check_draw_action(const ppl_body *body, ppl_random *random)
{
    const ppl_body_info *const info = ppl_body_describe(body);
    const uint32_t real_robot = PPL_BODY_PHYSICAL | PPL_BODY_POSE;
    if ((info->traits & real_robot) == real_robot && ppl_body_latest(body)->blocked)
        return PPL_LEFT + ppl_draw_below(random, 2);
    return ppl_draw_below(random, info->actions);
}

static bool is_pose(ppl_pose pose, int32_t x, int32_t y, uint32_t heading)
{
    return pose.x == x && pose.y == y && pose.heading == heading;
}

static ppl_status check_traits(const struct walk *walk, ppl_error *error)
{
    const ppl_observation *const seen = &walk->seen;
    const struct {
        bool reported;
        uint32_t trait;
        const char *name;
    } fields[] = {
        {!is_pose(seen->pose, 0, 0, PPL_NORTH), PPL_BODY_POSE, "a pose"},
        {seen->blocked, PPL_BODY_OBSTACLE, "an obstacle"},
        {seen->reward != 0, PPL_BODY_REWARD, "a reward"},
        {seen->episode_end, PPL_BODY_EPISODES, "the end of an episode"},
    };
    for (size_t i = 0; i < PPL_COUNT_OF(fields); i++)
        if (fields[i].reported && !(walk->info->traits & fields[i].trait))
            return PPL_BREACH(error, "the body reported %s, which its traits do not declare",
                              fields[i].name);
    return PPL_OK;
}

static bool follows_move(ppl_pose before, uint32_t move, ppl_pose after)
{
    if (move != PPL_FORWARD)
        return is_pose(after, before.x, before.y,
                       (before.heading + (move == PPL_RIGHT ? 1 : 3)) % 4);
    const int32_t east = (before.heading == PPL_EAST) - (before.heading == PPL_WEST);
    const int32_t south = (before.heading == PPL_SOUTH) - (before.heading == PPL_NORTH);
    return is_pose(after, before.x, before.y, before.heading) ||
           is_pose(after, before.x + east, before.y + south, before.heading);
}

/* Asks after the action, because a world that changes does so before it acts. */
static ppl_status check_truth(struct walk *walk, uint32_t state, uint32_t action, ppl_error *error)
{
    ppl_outcomes outcomes;
    if (ppl_body_outcomes(walk->body, state, action, &outcomes, NULL) != PPL_OK)
        return PPL_OK;
    PPL_TRY(ppl_check_outcomes(walk->body, state, action, outcomes, error));
    double point = 0;
    uint32_t i = 0;
    for (; i < outcomes.count && outcomes.states[i] != walk->seen.state; i++)
        point += outcomes.probabilities[i];
    if (i == outcomes.count)
        return PPL_BREACH(error, "state %u, action %u led to %u, which is not a true outcome of it",
                          state, action, walk->seen.state);
    point += ppl_draw_uniform(walk->random) * outcomes.probabilities[i];

    const uint32_t groups[] = {(state * walk->info->actions + action) % GROUPS, GROUPS};
    for (i = 0; i < PPL_COUNT_OF(groups); i++) {
        walk->tallies[groups[i]].count++;
        walk->tallies[groups[i]].excess += point - 0.5;
    }
    return PPL_OK;
}

/* A uniform draw has variance 1/12 and tails within a normal's: this is seven deviations. */
static ppl_status check_tallies(const struct walk *walk, ppl_error *error)
{
    for (size_t i = 0; i < PPL_COUNT_OF(walk->tallies); i++)
        if (fabs(walk->tallies[i].excess) > 7 * sqrt(walk->tallies[i].count / 12))
            return PPL_BREACH(error,
                              "outcomes do not come as often as their true probabilities say");
    return PPL_OK;
}

static void count_readings(struct walk *walk)
{
    for (uint32_t i = 0; i < walk->info->sensor_count; i++) {
        const ppl_sensor *const sensor = &walk->info->sensors[i];
        const double value = walk->seen.values[i];
        walk->readings[i] += isnan(value) ? 0 : 1;
        walk->strays[i] +=
            sensor->low < sensor->high && (value < sensor->low || value > sensor->high);
    }
}

/* A reading may be missing or stray, but a sensor that never does better is wired wrongly. */
static ppl_status check_sensors(const struct walk *walk, ppl_error *error)
{
    for (uint32_t i = 0; i < walk->info->sensor_count; i++) {
        const ppl_sensor *const sensor = &walk->info->sensors[i];
        if (walk->readings[i] == 0)
            return PPL_BREACH(error, "the sensor \"%s\" never gave a reading", sensor->name);
        if (walk->strays[i] == walk->readings[i])
            return PPL_BREACH(error,
                              "the sensor \"%s\" never read within its range; are the values in "
                              "the sensors' order, and in the range's unit?",
                              sensor->name);
    }
    return PPL_OK;
}

static ppl_status begin(struct walk *walk, ppl_error *error)
{
    walk->episode_steps = 0;
    PPL_TRY(ppl_body_reset(walk->body, &walk->seen, error));
    PPL_TRY(check_traits(walk, error));
    if (!is_pose(walk->seen.pose, 0, 0, PPL_NORTH))
        return PPL_BREACH(error, "the pose after a reset is not 0,0 facing north");
    return PPL_OK;
}

static ppl_status step(struct walk *walk, ppl_error *error)
{
    const ppl_observation before = walk->seen;
    const uint32_t action = ppl_check_draw_action(walk->body, walk->random);
    PPL_TRY(ppl_body_act(walk->body, action, &walk->seen, error));
    walk->episode_steps++;
    count_readings(walk);
    PPL_TRY(check_traits(walk, error));
    const ppl_pose pose = walk->seen.pose;
    if (walk->info->traits & PPL_BODY_POSE && !follows_move(before.pose, action, pose))
        return PPL_BREACH(error, "move %u cannot take the pose %d,%d facing %u to %d,%d facing %u",
                          action, before.pose.x, before.pose.y, before.pose.heading, pose.x, pose.y,
                          pose.heading);
    uint32_t fewest = 0;
    if (walk->seen.episode_end && ppl_body_fewest_steps(walk->body, &fewest) &&
        walk->episode_steps < fewest)
        return PPL_BREACH(error, "an episode ended in %" PRIu64 " steps, below its fewest",
                          walk->episode_steps);
    return check_truth(walk, before.state, action, error);
}

ppl_status ppl_check_walk(ppl_body *body, uint64_t steps, ppl_random *random, ppl_error *error)
{
    struct walk walk = {.body = body, .info = ppl_body_describe(body), .random = random};
    /* To reset a real robot, a person may have to carry it. */
    const bool resets_freely = !(walk.info->traits & PPL_BODY_PHYSICAL);
    PPL_TRY(begin(&walk, error));
    for (uint64_t taken = 0; taken < steps; taken++) {
        if (walk.seen.episode_end || (resets_freely && walk.episode_steps == RESET_EVERY))
            PPL_TRY(begin(&walk, error));
        for (int stops = 0; stops < 2 && taken % STOP_EVERY == 1; stops++)
            PPL_TRY(ppl_body_stop(body, error));
        PPL_TRY(step(&walk, error));
    }
    if (steps >= FAIR_TRIAL)
        PPL_TRY(check_sensors(&walk, error));
    return check_tallies(&walk, error);
}
