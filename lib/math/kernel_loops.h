/*
 * The array kernels, written once. Each kernels_*.c sets a width and includes this.
 *
 * A loop only notes negative numbers; NaN and infinity show in its sums. Lanes that hold 0 are
 * kept away from log, where libmvec would be slow.
 */
#ifndef PPL_MATH_KERNEL_LOOPS_H
#define PPL_MATH_KERNEL_LOOPS_H

#include "math/choice.h"
#include "math/gain.h"
#include "math/kernels.h"
#include "math/lanes.h"

/* A result this far below the terms that made it has lost too many digits. */
#define CANCELLED 1e-4

struct sums {
    lanes terms;
    lanes first;  /* of the first array */
    lanes second; /* of the other, if there is one */
    lane_mask negative;
};

static inline bool is_usable_sum(double sum)
{
    return sum > 0 && sum <= DBL_MAX;
}

/* ln(p / q) for sums, which are nearly always equal to within rounding. */
static inline double log_of_sums(double p, double q)
{
    return fabs(p - q) < 1e-9 * q ? (p - q) / q : ppl_log_ratio(p, q);
}

LANE_INLINE void add_entropy(struct sums *sums, lanes p)
{
    sums->terms += p * lanes_log(lanes_pick(p > 0.0, p, lanes_of(1)));
    sums->first += p;
    sums->negative |= p < 0.0;
}

static TARGET ppl_status entropy_bits(size_t n, const double *p, double *bits)
{
    struct sums sums = {0};
    FOR_GROUPS(n, add_entropy(&sums, lanes_load(p + at, count, 0)));
    const double total = lanes_sum(sums.first);
    if (lanes_any(sums.negative) || !is_usable_sum(total))
        return PPL_E_DOMAIN;

    const double shift = log_of_sums(total, 1);
    const double nats = shift - lanes_sum(sums.terms) / total;
    const bool sound = nats > CANCELLED * (1 + fabs(shift)) && nats <= DBL_MAX;
    *bits = PPL_BITS_PER_NAT * (sound ? nats : ppl_careful_entropy_nats(n, p));
    return PPL_OK;
}

LANE_INLINE void add_kl(struct sums *sums, lanes p, lanes q)
{
    sums->terms += p * lanes_log(lanes_pick(p > 0.0, p / q, lanes_of(1)));
    sums->first += p;
    sums->second += q;
    sums->negative |= (p < 0.0) | (q < 0.0);
}

static TARGET ppl_status kl_bits(size_t n, const double *p, const double *q, double *bits)
{
    struct sums sums = {0};
    FOR_GROUPS(n, add_kl(&sums, lanes_load(p + at, count, 0), lanes_load(q + at, count, 0)));
    const double p_sum = lanes_sum(sums.first);
    const double q_sum = lanes_sum(sums.second);
    if (lanes_any(sums.negative) || !is_usable_sum(p_sum) || !is_usable_sum(q_sum))
        return PPL_E_DOMAIN;

    const double shift = log_of_sums(q_sum, p_sum);
    const double nats = shift + lanes_sum(sums.terms) / p_sum;
    const bool sound = nats > CANCELLED * (1 + fabs(shift)) && nats <= DBL_MAX;
    *bits = PPL_BITS_PER_NAT * (sound ? nats : ppl_careful_kl_nats(n, p, p_sum, q, q_sum));
    return PPL_OK;
}

/* ppl_gain_u in each lane. One division serves both of its forms. */
LANE_INLINE lanes lanes_u(lanes x)
{
    const lane_mask small = (x < PPL_U_SERIES_FROM) & (x > 0.0);
    const lanes z =
        lanes_pick(small, x, lanes_of(0.5)) / (x + lanes_pick(small, lanes_of(1), lanes_of(0.5)));
    const lanes z2 = z * z;
    const lanes z4 = z2 * z2;
    const lanes u = lanes_pick(x > 0.0, PPL_U_SERIES(z, z2, z4), lanes_of(0));
    return lanes_any(small) ? lanes_pick(small, PPL_U_FORMULA(x, lanes_log(z)), u) : u;
}

LANE_INLINE void add_pig(struct sums *sums, lanes alpha)
{
    sums->terms += lanes_u(alpha);
    sums->first += alpha;
    sums->negative |= alpha < 0.0;
}

static TARGET ppl_status pig_bits(size_t n, const double *alpha, double *bits)
{
    struct sums sums = {0};
    FOR_GROUPS(n, add_pig(&sums, lanes_load(alpha + at, count, 0)));
    const double total = lanes_sum(sums.first);
    if (lanes_any(sums.negative) || !is_usable_sum(total))
        return PPL_E_DOMAIN;

    const double sum_u = lanes_sum(sums.terms);
    const double total_u = ppl_gain_u(total);
    const bool sound = sum_u - total_u > CANCELLED * sum_u;
    *bits = PPL_BITS_PER_NAT *
            (sound ? ppl_pig_nats_given(sum_u, total_u, total) : ppl_careful_pig_nats(n, alpha));
    return PPL_OK;
}

LANE_INLINE void note_values(lanes *top, lane_mask *unusable, lanes values)
{
    *top = lanes_pick(values > *top, values, *top);
    *unusable |= values * 0.0 != 0.0;
}

LANE_INLINE lanes weigh(ppl_cooling cooling, size_t count, const double *values, double *weights)
{
    const lanes x = PPL_EXPONENT(cooling, lanes_load(values, count, -INFINITY));
    const lane_mask counts = x > PPL_LEAST_EXPONENT;
    const lanes weight = lanes_exp(lanes_pick(counts, x, lanes_of(0)));
    const lanes kept = lanes_pick(counts, weight, lanes_of(0));
    lanes_store(weights, count, kept);
    return kept;
}

static TARGET ppl_status softmax(size_t n, const double *values, double temperature, double *p)
{
    lanes tops = lanes_of(values[0]);
    lane_mask unusable = {0};
    FOR_GROUPS(n, note_values(&tops, &unusable, lanes_load(values + at, count, values[0])));
    if (lanes_any(unusable))
        return PPL_E_DOMAIN;
    double top = tops[0];
    EACH_LANE(k)
    {
        top = tops[k] > top ? tops[k] : top;
    }

    const ppl_cooling cooling = ppl_cooling_of(top, temperature);
    lanes totals = {0};
    FOR_GROUPS(n, totals += weigh(cooling, count, values + at, p + at));
    const double share = 1 / lanes_sum(totals);
    FOR_GROUPS(n, lanes_store(p + at, count, share * lanes_load(p + at, count, 0)));
    return PPL_OK;
}

static const ppl_kernels kernels = {entropy_bits, kl_bits, pig_bits, softmax};

#endif
