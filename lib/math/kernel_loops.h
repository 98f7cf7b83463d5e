/*
 * The array kernels, written once. Each kernels_*.c sets a width and includes this.
 *
 * A loop checks nothing but notes signs; NaN and infinity show in its sums. Whatever looks odd
 * afterwards goes to the careful forms, to be refused or worked out again. Lanes that hold 0 are
 * kept away from log2, where libmvec would be slow.
 */
#ifndef PPL_MATH_KERNEL_LOOPS_H
#define PPL_MATH_KERNEL_LOOPS_H

#include "math/array.h"
#include "math/gain.h"
#include "math/kernels.h"
#include "math/lanes.h"

/* A result this far below the terms that made it has lost too many digits. */
#define CANCELLED 1e-4

/* Below this, exp is no longer a normal number, and is slow. */
#define LEAST_EXPONENT (-708.0)

/* Groups in a block: few enough that its logarithms stay in the first-level cache. */
#define BLOCK_GROUPS ((size_t)64)

/* All three measures are sums of weight x log2(argument), beside sums that need no logarithm. */
struct term {
    lanes weight, argument;
};

struct sums {
    lanes terms;
    lanes first;  /* of the first array */
    lanes second; /* of the other array, or the part of u that has no logarithm */
    lane_mask signs;
};

typedef struct term (*term_maker)(struct sums *sums, lanes x, lanes y);

LANE_INLINE struct term make_term(term_maker make, struct sums *sums, size_t count, const double *x,
                                  const double *y)
{
    const lanes first = lanes_load(x, count, 0);
    sums->first += first;
    sums->signs |= (lane_mask)first;
    const struct term term = make(sums, first, lanes_load(y, count, 0));
    return (struct term){term.weight, lanes_at_least(term.argument, lanes_of(DBL_MIN))};
}

/* Vectors in use are saved around a call to libmvec, so a loop of calls alone saves a fifth. */
static TARGET __attribute__((noinline)) lanes sum_of_terms(size_t groups, struct term *block)
{
    for (size_t i = 0; i < groups; i++)
        block[i].argument = lanes_log2(block[i].argument);
    /* Two sums take turns, so that neither waits for its last addition. It saves a tenth. */
    lanes sum = {0};
    lanes other = {0};
#pragma GCC unroll 2
    for (size_t i = 0; i < groups; i++) {
        const lanes grown = other + block[i].weight * block[i].argument;
        other = sum;
        sum = grown;
    }
    return sum + other;
}

LANE_INLINE struct sums add_up(term_maker make, size_t n, const double *x, const double *y)
{
    struct sums sums = {0};
    while (n >= LANES) {
        const size_t groups = n / LANES < BLOCK_GROUPS ? n / LANES : BLOCK_GROUPS;
        struct term block[BLOCK_GROUPS];
        for (size_t i = 0; i < groups; i++, x += LANES, y += LANES, n -= LANES)
            block[i] = make_term(make, &sums, LANES, x, y);
        sums.terms += sum_of_terms(groups, block);
    }
    if (n > 0) {
        const struct term term = make_term(make, &sums, n, x, y);
        sums.terms += term.weight * lanes_log2(term.argument);
    }
    return sums;
}

/* A sum that is 1 to within rounding needs no log, which is a sixth of a short array's time. */
static inline bool is_one(double sum)
{
    return fabs(sum - 1) < 1e-9;
}

/* Within this range no term overflows, and one that underflows does not matter. */
static inline bool is_moderate(double sum)
{
    return ppl_is_within(sum, 1e-100, 1e100);
}

LANE_INLINE struct term entropy_term(struct sums *sums, lanes p, lanes unused)
{
    (void)sums;
    (void)unused;
    return (struct term){p, p};
}

static TARGET ppl_status entropy_bits(size_t n, const double *p, double *bits)
{
    const struct sums sums = add_up(entropy_term, n, p, p);
    const double total = lanes_sum(sums.first);
    const double terms = lanes_sum(sums.terms);
    const bool normalised = is_one(total);
    if (lanes_any(sums.signs) || !(normalised || is_moderate(total)))
        return ppl_careful_entropy_bits(n, p, bits);

    const double shift = normalised ? (total - 1) * PPL_BITS_PER_NAT : log2(total);
    const double result = shift - terms * (1 / total);
    if (result < CANCELLED * (1 + fabs(shift)))
        return ppl_careful_entropy_bits(n, p, bits);
    *bits = result;
    return PPL_OK;
}

LANE_INLINE struct term kl_term(struct sums *sums, lanes p, lanes q)
{
    sums->second += q;
    sums->signs |= (lane_mask)q;
    return (struct term){p, p / q};
}

static TARGET ppl_status kl_bits(size_t n, const double *p, const double *q, double *bits)
{
    const struct sums sums = add_up(kl_term, n, p, q);
    const double p_sum = lanes_sum(sums.first);
    const double q_sum = lanes_sum(sums.second);
    const double terms = lanes_sum(sums.terms);
    const bool normalised = is_one(p_sum) && is_one(q_sum);
    if (lanes_any(sums.signs) || !(normalised || (is_moderate(p_sum) && is_moderate(q_sum))))
        return ppl_careful_kl_bits(n, p, q, bits);

    const double shift = normalised ? (q_sum - p_sum) * PPL_BITS_PER_NAT : log2(q_sum / p_sum);
    const double result = shift + terms * (1 / p_sum);
    if (!ppl_is_within(result, CANCELLED * (1 + fabs(shift)), DBL_MAX))
        return ppl_careful_kl_bits(n, p, q, bits);
    *bits = result;
    return PPL_OK;
}

/* ppl_gain_u in each lane. One division serves both of its forms. */
LANE_INLINE struct term u_term(struct sums *sums, lanes x, lanes unused)
{
    (void)unused;
    const lane_mask small = x < PPL_U_SERIES_FROM;
    const lanes z =
        lanes_pick(small, x, lanes_of(0.5)) / (x + lanes_pick(small, lanes_of(1), lanes_of(0.5)));
    const lanes z2 = z * z;
    const lanes z4 = z2 * z2;
    sums->second += lanes_pick(small, -x, PPL_U_SERIES(z, z2, z4));
    return (struct term){(lanes)(small & (lane_mask)(x * (x + 1.0))), z};
}

static TARGET ppl_status pig_bits(size_t n, const double *alpha, double *bits)
{
    const struct sums sums = add_up(u_term, n, alpha, alpha);
    const double total = lanes_sum(sums.first);
    const double sum_u = lanes_sum(sums.second - sums.terms * M_LN2);
    if (lanes_any(sums.signs) || !is_moderate(total))
        return ppl_careful_pig_bits(n, alpha, bits);

    const double total_u = ppl_gain_u(total);
    if (sum_u - total_u < CANCELLED * sum_u)
        return ppl_careful_pig_bits(n, alpha, bits);
    *bits = PPL_BITS_PER_NAT * ppl_pig_nats_given(sum_u, total_u, total);
    return PPL_OK;
}

LANE_INLINE void note_values(lanes *top, lanes *zeros, lanes values)
{
    *top = lanes_at_least(values, *top);
    *zeros += values * 0.0;
}

LANE_INLINE lanes store_weights(double top, double temperature, size_t count, const double *values,
                                double *p)
{
    const lanes x = PPL_SOFTMAX_EXPONENT(lanes_load(values, count, -INFINITY), top, temperature);
    const lanes powers = lanes_exp(lanes_at_least(x, lanes_of(LEAST_EXPONENT)));
    const lanes weights = (lanes)((x > LEAST_EXPONENT) & (lane_mask)powers);
    lanes_store(p, count, weights);
    return weights;
}

/* p_i = exp((values_i - top) / temperature), over the sum of those. */
static TARGET ppl_status softmax(size_t n, const double *values, double temperature, double *p)
{
    lanes tops = lanes_of(values[0]);
    lanes zeros = {0}; /* NaN once a value is not finite */
    FOR_GROUPS(n, note_values(&tops, &zeros, lanes_load(values + at, count, values[0])));
    if (lanes_any(zeros != 0.0))
        return PPL_E_DOMAIN;
    double top = tops[0];
    EACH_LANE(k)
    {
        top = tops[k] > top ? tops[k] : top;
    }

    lanes totals = {0};
    FOR_GROUPS(n, totals += store_weights(top, temperature, count, values + at, p + at));
    const double share = 1 / lanes_sum(totals);
    FOR_GROUPS(n, lanes_store(p + at, count, share * lanes_load(p + at, count, 0)));
    return PPL_OK;
}

const ppl_kernels KERNELS = {entropy_bits, kl_bits, pig_bits, softmax};

#endif
