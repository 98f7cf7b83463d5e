/*
 * Choosing among a few values, for the agents' hot paths. Nothing here checks its arguments or
 * uses a vector path. A NULL valid marks every item, and at least one must be marked.
 */
#ifndef PPL_MATH_CHOICE_H
#define PPL_MATH_CHOICE_H

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>

/* Below this, exp is no longer a normal number, and is slow. */
#define PPL_LEAST_EXPONENT (-708.0)

/*
 * Maps a value to (value - top) / temperature. Above a temperature of 1 all three are halved,
 * since the difference could overflow where the quotient does not.
 */
typedef struct ppl_cooling {
    double scale, top, temperature;
} ppl_cooling;

#define PPL_EXPONENT(cooling, value)                                                               \
    (((value) * (cooling).scale - (cooling).top) / (cooling).temperature)

static inline ppl_cooling ppl_cooling_of(double top, double temperature)
{
    const double scale = temperature > 1 ? 0.5 : 1;
    return (ppl_cooling){scale, top * scale, temperature * scale};
}

/* False for NaN. */
static inline bool ppl_is_within(double x, double least, double most)
{
    return x >= least && x <= most;
}

static inline bool ppl_is_temperature(double temperature)
{
    return temperature > 0 && temperature <= DBL_MAX;
}

/* Arithmetic, since a branch on a random outcome would often be mispredicted. */
static inline size_t ppl_pick_index(bool condition, size_t then, size_t otherwise)
{
    return otherwise + ((then - otherwise) & -(size_t)condition);
}

/* The first valid item, or n if there is none. */
static inline size_t ppl_first_valid(size_t n, const bool *valid)
{
    size_t first = 0;
    while (valid && first < n && !valid[first])
        first++;
    return first;
}

/* The highest valid value. */
static inline double ppl_top_of(size_t n, const double *values, const bool *valid)
{
    double top = -INFINITY;
#pragma GCC unroll 3
    for (size_t i = 0; i < n; i++)
        if (!valid || valid[i])
            top = values[i] > top ? values[i] : top;
    return top;
}

/* The valid item with the highest value; the first, if several tie. */
static inline size_t ppl_best_of(size_t n, const double *values, const bool *valid)
{
    size_t best = 0;
    double top = -INFINITY;
    for (size_t i = 0; i < n; i++) {
        const double value = !valid || valid[i] ? values[i] : -INFINITY;
        best = ppl_pick_index(value > top, i, best);
        top = top > value ? top : value;
    }
    return best;
}

static inline double ppl_softmax_weight(ppl_cooling cooling, double value)
{
    const double exponent = PPL_EXPONENT(cooling, value);
    return exponent > PPL_LEAST_EXPONENT ? exp(exponent) : 0;
}

/* The chances by which ppl_draw_softmax draws; p may be values. */
static inline void ppl_softmax_chances(size_t n, const double *values, const bool *valid,
                                       double temperature, double *p)
{
    const ppl_cooling cooling = ppl_cooling_of(ppl_top_of(n, values, valid), temperature);
    double total = 0;
    for (size_t i = 0; i < n; i++) {
        p[i] = !valid || valid[i] ? ppl_softmax_weight(cooling, values[i]) : 0;
        total += p[i];
    }
    for (size_t i = 0; i < n; i++)
        p[i] /= total;
}

#endif
