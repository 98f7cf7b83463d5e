/*
 * The pools put an end's edge at some remembered step, for each action apart, and a plan for reward
 * would run along it. In truth the edge lies anywhere between a fall and the safe arrivals nearest
 * to it, at a distance g, and the body strays from a plan by a variance v a step. So an arrival at
 * a distance d from a fall, after n blind steps, is given the risk
 *
 *     1/2 exp(-1/2 sum over sensors d^2 / ((REACH g)^2 + n v)),
 *
 * which narrows as the edge is explored and the motion learned. A prize is given the same chance,
 * and so draws plans to where it was won, even if the pools have misplaced it.
 */
#include "models/sensors/exits.h"

#include "models/sensors/learn.h"

#include <math.h>

/* Wider also covers the edge between falls that lie far apart, and gives up more reward. */
#define REACH 0.55
/* The weight of a sensor that no end is known to depend on. A margin reaches far along it. */
#define LEAST_WEIGHT 0.15
/* At this squared distance, in margins, the risk is taken to be nil. */
#define FAR 30
/* A margin has some width even where a fall and safe arrivals coincide. */
#define LEAST_VARIANCE 1e-8

/* g is the distance of the third safe arrival, as the nearest says little of the edge beside it. */
enum { SAFE_ARRIVALS = 3 };
/* After so many ends by one action, its pool can tell whether they go with a place. */
enum { TELLING_ENDS = 8 };

static float place_on(const struct ppl_exit_axis *axis, const double *row)
{
    return (float)ppl_clip((row[axis->column] - axis->low) * axis->scale, -1e6, 1e6);
}

static bool is_safe(const struct ppl_steps *steps, const double *row)
{
    return !ppl_row_ends(steps, row) && ppl_row_knows(row, steps->sensors);
}

static double usual_reward(const struct ppl_steps *steps)
{
    double sum = 0;
    for (uint32_t i = 0; i < steps->count; i++) {
        const double *const row = ppl_steps_row(steps, i);
        sum += ppl_row_ends(steps, row) ? 0 : ppl_row_reward(steps, row);
    }
    return sum / steps->count;
}

/* An end that its action brings about anywhere, always or by chance, has no edge to keep from. */
static bool has_place(const struct ppl_dynamics *dynamics, const double *row)
{
    const struct ppl_pool *const pool =
        dynamics->outputs[dynamics->steps.sensors].pools + (size_t)row[PPL_ACTION];
    const uint32_t ends = ppl_pool_times(pool, row);
    return ends < TELLING_ENDS || ppl_pool_probability(pool, row) * pool->rows > 2 * ends;
}

static void add_axes(struct ppl_exits *exits, const struct ppl_dynamics *dynamics)
{
    const struct ppl_steps *const steps = &dynamics->steps;
    const struct ppl_pool *const pools = dynamics->outputs[steps->sensors].pools;
    for (uint64_t rest = ppl_telling(dynamics); rest; rest &= rest - 1) {
        const uint32_t sensor = (uint32_t)__builtin_ctzll(rest);
        double weight = LEAST_WEIGHT;
        for (uint32_t action = 0; action < steps->actions; action++)
            weight = fmax(weight, ppl_pool_dependence(pools + action, sensor));
        struct ppl_exit_axis *const axis = exits->axis + exits->axes++;
        axis->column = ppl_field_of(sensor, PPL_NEXT);
        axis->low = steps->low[axis->column];
        const double range = steps->levels[sensor] ? 1 : ppl_steps_range(steps, axis->column);
        axis->scale = range > 1 / PPL_LARGEST_READING ? weight / range : 0;
    }
}

/* Gives the squared distance of a row's arrival from each exit, weighed by the precisions. */
static void measure(const struct ppl_exits *exits, const double *row, float *squares)
{
    const uint32_t count = exits->count;
    memset(squares, 0, count * sizeof *squares);
    for (const struct ppl_exit_axis *axis = exits->axis; axis < exits->axis + exits->axes; axis++) {
        const float place = place_on(axis, row);
#pragma omp simd
        for (uint32_t at = 0; at < count; at++) {
            const float gap = place - axis->places[at];
            squares[at] += gap * gap * axis->precisions[at];
        }
    }
}

/* The precisions are 1 until then, so the distances are plain. */
static void set_margins(struct ppl_exits *exits, const struct ppl_dynamics *dynamics,
                        uint32_t blind_steps)
{
    const struct ppl_steps *const steps = &dynamics->steps;
    float nearest[SAFE_ARRIVALS][PPL_MOST_EXITS]; /* squared, the least first */
    for (int rank = 0; rank < SAFE_ARRIVALS; rank++)
        for (uint32_t at = 0; at < exits->count; at++)
            nearest[rank][at] = 1;
    for (uint32_t i = 0; i < steps->count; i++) {
        float squares[PPL_MOST_EXITS];
        if (!is_safe(steps, ppl_steps_row(steps, i)))
            continue;
        measure(exits, ppl_steps_row(steps, i), squares);
        for (int rank = 0; rank < SAFE_ARRIVALS; rank++)
#pragma omp simd
            for (uint32_t at = 0; at < exits->count; at++) {
                const float held = nearest[rank][at];
                nearest[rank][at] = squares[at] < held ? squares[at] : held;
                squares[at] = squares[at] > held ? squares[at] : held;
            }
    }
    for (struct ppl_exit_axis *axis = exits->axis; axis < exits->axis + exits->axes; axis++) {
        const struct ppl_output *const output = dynamics->outputs + ppl_column_output(axis->column);
        const double strays = blind_steps * ppl_recent_variance(output) * axis->scale * axis->scale;
        for (uint32_t at = 0; at < exits->count; at++)
            axis->precisions[at] = (float)(1 / (REACH * REACH * nearest[SAFE_ARRIVALS - 1][at] +
                                                strays + LEAST_VARIANCE));
    }
}

void ppl_exits_find(struct ppl_exits *exits, const struct ppl_dynamics *dynamics,
                    enum ppl_exit_kind kind, double discount, uint32_t blind_steps)
{
    const struct ppl_steps *const steps = &dynamics->steps;
    const double going_on = usual_reward(steps) / (1 - discount);
    exits->count = exits->axes = 0;
    add_axes(exits, dynamics);
    const uint32_t most = kind == PPL_PITS ? PPL_MOST_EXITS : PPL_MOST_PRIZES;
    for (uint32_t i = steps->count, tried = 0; i-- > 0 && tried < most;) {
        const double *const row = ppl_steps_row(steps, i);
        if (!ppl_row_ends(steps, row) ||
            (ppl_row_reward(steps, row) < going_on) != (kind == PPL_PITS))
            continue;
        tried++;
        if (!has_place(dynamics, row))
            continue;
        for (struct ppl_exit_axis *axis = exits->axis; axis < exits->axis + exits->axes; axis++) {
            axis->places[exits->count] = place_on(axis, row);
            axis->precisions[exits->count] = 1;
        }
        exits->rewards[exits->count++] = ppl_row_reward(steps, row);
    }
    if (exits->count > 0)
        set_margins(exits, dynamics, blind_steps);
}

double ppl_exits_chance(const struct ppl_exits *exits, const double *row, double *reward)
{
    float squares[PPL_MOST_EXITS];
    measure(exits, row, squares);
    float least = FAR;
    for (uint32_t at = 0; at < exits->count; at++) {
        if (squares[at] < least) {
            least = squares[at];
            *reward = exits->rewards[at];
        }
    }
    return least < FAR ? expf(-least / 2) / 2 : 0;
}
