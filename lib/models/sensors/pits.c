/*
 * The pools put an end's edge at some remembered step, for each action apart, and a plan for reward
 * would run along it. In truth the edge lies anywhere between a fall and the safe arrivals nearest
 * to it, at a distance g, and the body strays from a plan by a variance v a step. So an arrival at
 * a distance d from a fall, after n blind steps, is given the risk
 *
 *     1/2 exp(-1/2 sum over sensors d^2 / ((REACH g)^2 + n v)),
 *
 * which narrows as the edge is explored and the motion learned.
 */
#include "models/sensors/pits.h"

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

static float place_on(const struct ppl_pit_axis *axis, const double *row)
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

static void add_axes(struct ppl_pits *pits, const struct ppl_dynamics *dynamics)
{
    const struct ppl_steps *const steps = &dynamics->steps;
    const struct ppl_pool *const pools = dynamics->outputs[steps->sensors].pools;
    for (uint64_t rest = ppl_telling(dynamics); rest; rest &= rest - 1) {
        const uint32_t sensor = (uint32_t)__builtin_ctzll(rest);
        double weight = LEAST_WEIGHT;
        for (uint32_t action = 0; action < steps->actions; action++)
            weight = fmax(weight, ppl_pool_dependence(pools + action, sensor));
        struct ppl_pit_axis *const axis = pits->axis + pits->axes++;
        axis->column = ppl_field_of(sensor, PPL_NEXT);
        axis->low = steps->low[axis->column];
        const double range = steps->levels[sensor] ? 1 : ppl_steps_range(steps, axis->column);
        axis->scale = range > 1 / PPL_LARGEST_READING ? weight / range : 0;
    }
}

/* Gives the squared distance of a row's arrival from each pit, weighed by the precisions. */
static void measure(const struct ppl_pits *pits, const double *row, float *squares)
{
    const uint32_t count = pits->count;
    memset(squares, 0, count * sizeof *squares);
    for (const struct ppl_pit_axis *axis = pits->axis; axis < pits->axis + pits->axes; axis++) {
        const float place = place_on(axis, row);
#pragma omp simd
        for (uint32_t pit = 0; pit < count; pit++) {
            const float gap = place - axis->places[pit];
            squares[pit] += gap * gap * axis->precisions[pit];
        }
    }
}

/* The precisions are 1 until then, so the distances are plain. */
static void set_margins(struct ppl_pits *pits, const struct ppl_dynamics *dynamics,
                        uint32_t blind_steps)
{
    const struct ppl_steps *const steps = &dynamics->steps;
    float nearest[SAFE_ARRIVALS][PPL_MOST_PITS]; /* squared, the least first */
    for (int rank = 0; rank < SAFE_ARRIVALS; rank++)
        for (uint32_t pit = 0; pit < pits->count; pit++)
            nearest[rank][pit] = 1;
    for (uint32_t i = 0; i < steps->count; i++) {
        float squares[PPL_MOST_PITS];
        if (!is_safe(steps, ppl_steps_row(steps, i)))
            continue;
        measure(pits, ppl_steps_row(steps, i), squares);
        for (int rank = 0; rank < SAFE_ARRIVALS; rank++)
#pragma omp simd
            for (uint32_t pit = 0; pit < pits->count; pit++) {
                const float held = nearest[rank][pit];
                nearest[rank][pit] = squares[pit] < held ? squares[pit] : held;
                squares[pit] = squares[pit] > held ? squares[pit] : held;
            }
    }
    for (struct ppl_pit_axis *axis = pits->axis; axis < pits->axis + pits->axes; axis++) {
        const struct ppl_output *const output = dynamics->outputs + ppl_column_output(axis->column);
        const double strays = blind_steps * ppl_recent_variance(output) * axis->scale * axis->scale;
        for (uint32_t pit = 0; pit < pits->count; pit++)
            axis->precisions[pit] = (float)(1 / (REACH * REACH * nearest[SAFE_ARRIVALS - 1][pit] +
                                                 strays + LEAST_VARIANCE));
    }
}

void ppl_pits_find(struct ppl_pits *pits, const struct ppl_dynamics *dynamics, double discount,
                   uint32_t blind_steps)
{
    const struct ppl_steps *const steps = &dynamics->steps;
    const double going_on = usual_reward(steps) / (1 - discount);
    pits->count = pits->axes = 0;
    add_axes(pits, dynamics);
    for (uint32_t i = steps->count, tried = 0; i-- > 0 && tried < PPL_MOST_PITS;) {
        const double *const row = ppl_steps_row(steps, i);
        if (!ppl_row_ends(steps, row) || ppl_row_reward(steps, row) >= going_on)
            continue;
        tried++;
        if (!has_place(dynamics, row))
            continue;
        for (struct ppl_pit_axis *axis = pits->axis; axis < pits->axis + pits->axes; axis++) {
            axis->places[pits->count] = place_on(axis, row);
            axis->precisions[pits->count] = 1;
        }
        pits->rewards[pits->count++] = ppl_row_reward(steps, row);
    }
    if (pits->count > 0)
        set_margins(pits, dynamics, blind_steps);
}

double ppl_pits_risk(const struct ppl_pits *pits, const double *row, double *reward)
{
    float squares[PPL_MOST_PITS];
    measure(pits, row, squares);
    float least = FAR;
    for (uint32_t pit = 0; pit < pits->count; pit++) {
        if (squares[pit] < least) {
            least = squares[pit];
            *reward = pits->rewards[pit];
        }
    }
    return least < FAR ? expf(-least / 2) / 2 : 0;
}
