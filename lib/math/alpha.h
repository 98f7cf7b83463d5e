/*
 * A Dirichlet as a bare array of n parameters and their total, so that an agent can keep many side
 * by side. The calls of ppl/dirichlet.h, which says what these mean, are these and their checks.
 */
#ifndef PPL_MATH_ALPHA_H
#define PPL_MATH_ALPHA_H

#include "math/array.h"

/* 1 + scale x sum of p_i (1 - p_i) / (total + 1). That sum is 2 sum of p_i p_j over j < i. */
static inline double ppl_alpha_sigma(size_t n, const double *alpha, double total, double scale)
{
    /* Moderate counts are used as they are, so that the one division waits for nothing. */
    const double share = __builtin_expect(ppl_is_within(total, 1e-50, 1e50), 1) ? 1 : 1 / total;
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

static inline double ppl_alpha_weighted_probability(size_t n, const double *alpha, double total)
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

static inline void ppl_alpha_soften(size_t n, double *alpha, double divisor)
{
    /* The quotient can underflow to 0, which must still round up to 1. */
    for (size_t i = 0; i < n; i++)
        alpha[i] = alpha[i] > divisor ? ceil(alpha[i] / divisor) : 1;
}

static inline void ppl_alpha_redistribute(size_t n, double *alpha, size_t category, double share)
{
    for (size_t i = 0; i < n; i++) {
        if (i == category || alpha[i] <= 1)
            continue;
        alpha[category] += share * (alpha[i] - 1);
        alpha[i] = 1 + (1 - share) * (alpha[i] - 1);
    }
}

#endif
