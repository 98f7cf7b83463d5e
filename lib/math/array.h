/*
 * Sums and maxima of short arrays. Nothing here checks its arguments. A NULL valid marks every
 * item, and at least one must be marked.
 */
#ifndef PPL_MATH_ARRAY_H
#define PPL_MATH_ARRAY_H

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>

/* False for NaN. */
static inline bool ppl_is_within(double x, double least, double most)
{
    return x >= least && x <= most;
}

static inline double ppl_sum_of(size_t n, const double *x)
{
    double sum = 0;
#pragma GCC unroll 3
    for (size_t i = 0; i < n; i++)
        sum += x[i];
    return sum;
}

/* Added up afresh, since taking a large x[left_out] from the total would cancel. */
static inline double ppl_sum_without(size_t n, const double *x, size_t left_out)
{
    return ppl_sum_of(left_out, x) + ppl_sum_of(n - left_out - 1, x + left_out + 1);
}

/* Unlike the others, this may be given marks that are all false. */
static inline bool ppl_any_valid(size_t n, const bool *valid)
{
    for (size_t i = 0; i < n; i++)
        if (!valid || valid[i])
            return true;
    return false;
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

/* The item with the highest value; the first, if several tie. */
static inline size_t ppl_best_of(size_t n, const double *values)
{
    size_t best = 0;
    for (size_t i = 1; i < n; i++)
        best = values[i] > values[best] ? i : best;
    return best;
}

#endif
