/*
 * Information gain of a Dirichlet row in O(1), in nats. For parameters alpha with sum A,
 *
 *     PIG = (sum of u(alpha_j) - u(A)) / (A (A + 1)),    u(x) = x (x + 1) ln(1 + 1/x) - x.
 *
 * A row keeps the sum of u, and an observation changes one term of it. Nothing here checks its
 * arguments, which must be finite and not negative, or uses a vector path.
 */
#ifndef PPL_MATH_GAIN_H
#define PPL_MATH_GAIN_H

#include <float.h>
#include <math.h>

#define PPL_BITS_PER_NAT 1.4426950408889634074

/*
 * From here up the formula for u cancels, and its series in z = 1 / (2x + 1) is both exact to
 * rounding and faster. The series is a macro so that it serves numbers and vectors alike.
 */
#define PPL_U_SERIES_FROM 4.0
#define PPL_U_SERIES(z, z2, z4)                                                                    \
    (0.5 - (z) * ((1.0 / 3 + (z2) * (1.0 / 15)) +                                                  \
                  (z4) * ((1.0 / 35 + (z2) * (1.0 / 63)) +                                         \
                          (z4) * ((1.0 / 99 + (z2) * (1.0 / 143)) + (z4) * (1.0 / 195)))))

/* u(x), which rises from u(0) = 0 towards 1/2. */
static inline double ppl_gain_u(double x)
{
    if (x >= PPL_U_SERIES_FROM) {
        const double z = 0.5 / (x + 0.5);
        const double z2 = z * z;
        const double z4 = z2 * z2;
        return PPL_U_SERIES(z, z2, z4);
    }
    return x > 0 ? -x * ((x + 1) * log(x / (x + 1)) + 1) : 0;
}

/*
 * PIG from the sum of u over a row and u of its total, which is above 0. The subtraction costs
 * digits only if all parameters but one add up to almost nothing: the relative error is about
 * 1e-16 over that remainder.
 */
static inline double ppl_pig_nats_given(double sum_u, double total_u, double total)
{
    const double excess = sum_u - total_u;
    return (excess > 0 ? excess : 0) / (total * (total + 1));
}

/* The same, for a caller who does not keep u of the total. */
static inline double ppl_pig_nats(double sum_u, double total)
{
    return ppl_pig_nats_given(sum_u, ppl_gain_u(total), total);
}

/* ln(p / q), even where the quotient would leave the range of a double. */
static inline double ppl_log_ratio(double p, double q)
{
    const double ratio = p / q;
    return ratio >= DBL_MIN && ratio <= DBL_MAX ? log(ratio) : log(p) - log(q);
}

/*
 * p ln(p / q) + rise, where rise is q - p as exactly as the caller knows it. These terms add up
 * to a KL divergence, and since none is negative the sum does not cancel.
 */
static inline double ppl_deviance(double p, double q, double rise)
{
    if (p == 0)
        return rise;
    const double z = rise / (p + q);
    if (fabs(z) > 0.12)
        return p * ppl_log_ratio(p, q) + rise;
    const double z2 = z * z;
    const double z4 = z2 * z2;
    const double tail = (2.0 / 3 + z2 * (2.0 / 5)) +
                        z4 * ((2.0 / 7 + z2 * (2.0 / 9)) + z4 * (2.0 / 11 + z2 * (2.0 / 13)));
    return z * (rise - p * z2 * tail);
}

/*
 * The actual gain, KL(after || before), of counting an outcome whose parameter was alpha while
 * the others added up to rest. Its mean over outcomes is PIG. It is infinite if alpha is 0.
 */
static inline double ppl_gain_nats(double alpha, double rest)
{
    const double total = alpha + rest;
    const double moved = rest / total;
    const double outcome = ppl_deviance(alpha + 1, alpha + alpha / total, -moved);
    return (outcome + moved * ppl_deviance(total, total + 1, 1)) / (total + 1);
}

/* The same in the other direction, KL(before || after). */
static inline double ppl_reverse_gain_nats(double alpha, double rest)
{
    const double total = alpha + rest;
    const double moved = rest / (total + 1);
    const double outcome = ppl_deviance(alpha, alpha + moved, moved);
    return (outcome + moved * ppl_deviance(total + 1, total, -1)) / total;
}

/* x ln(1 + 1/x) - 1. For moderate counts, that gain is (term(total) - term(alpha)) / total. */
static inline double ppl_reverse_gain_term(double x)
{
    return (ppl_gain_u(x) - 1) / (x + 1);
}

#endif
