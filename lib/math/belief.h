/*
 * A Dirichlet as a bare array of n parameters, so that an agent can keep many side by side.
 * ppl/dirichlet.h says what these mean, and adds the checks.
 */
#ifndef PPL_MATH_BELIEF_H
#define PPL_MATH_BELIEF_H

#include <math.h>
#include <stddef.h>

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
    double sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += i == left_out ? 0 : x[i];
    return sum;
}

/* The sum of p (1 - p) is twice that of all products of two chances, which does not cancel. */
static inline double ppl_belief_sigma(size_t n, const double *alpha, double total, double scale)
{
    /* Moderate counts are used as they are, so that the one division waits for nothing. */
    double share = 1;
    if (__builtin_expect(total < 1e-50 || total > 1e50, 0))
        share = 1 / total;
    const double whole = total * share;
    double earlier = 0;
    double products = 0;
#pragma GCC unroll 3
    for (size_t i = 0; i < n; i++) {
        const double p = alpha[i] * share;
        products += p * earlier;
        earlier += p;
    }
    return 1 + products * (scale / (whole * whole * (total + 1)) * 2);
}

static inline double ppl_belief_weighted_probability(size_t n, const double *alpha, double total)
{
    double weighted = 0;
    double rank = 0;
    const double per_rank = 1 / ((double)n * (double)n);
#pragma GCC unroll 3
    for (size_t i = 0; i < n; i++) {
        rank += per_rank;
        weighted += alpha[i] * rank;
    }
    return weighted / total;
}

static inline void ppl_belief_soften(size_t n, double *alpha, double divisor)
{
    /* The quotient can underflow to 0, which must still round up to 1. */
    for (size_t i = 0; i < n; i++)
        alpha[i] = alpha[i] > divisor ? ceil(alpha[i] / divisor) : 1;
}

static inline void ppl_belief_redistribute(size_t n, double *alpha, size_t category, double share)
{
    for (size_t i = 0; i < n; i++) {
        if (i == category || alpha[i] <= 1)
            continue;
        alpha[category] += share * (alpha[i] - 1);
        alpha[i] = 1 + (1 - share) * (alpha[i] - 1);
    }
}

#endif
