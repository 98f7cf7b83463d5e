/*
 * Drawing by a softmax's probabilities without working them out, by the Gumbel-max trick: the item
 * with the highest value + temperature x Gumbel noise has exactly those probabilities.
 *
 * One random byte puts an item's noise between two tabled edges, which nearly always decides the
 * winner; only in a close call is the noise drawn in full. With an exp for each item instead, a
 * step of dirichlet-q takes 1.6 times as long, and one of Q-learning 2.5 times.
 */
#ifndef PPL_MATH_DRAW_H
#define PPL_MATH_DRAW_H

#include "base/hash.h"
#include "math/array.h"

#define PPL_GUMBEL_BINS 256

extern const double ppl_gumbel_edges[PPL_GUMBEL_BINS + 1] __attribute__((visibility("hidden")));

static inline bool ppl_is_temperature(double temperature)
{
    return temperature > 0 && temperature <= DBL_MAX;
}

/* An item's byte: the key holds the first eight, and seeds a SplitMix64 stream for the rest. */
static inline unsigned ppl_gumbel_bin(uint64_t key, size_t item)
{
    const uint64_t word = item < 8 ? key : ppl_scramble(key + item / 8 * PPL_HASH_GOLDEN);
    return (word >> item % 8 * 8) & 0xFF;
}

/* Decides a close call among the items whose score may reach to_beat. */
size_t ppl_settle_draw(ppl_random *random, size_t n, const double *values, const bool *valid,
                       double temperature, uint64_t key, double to_beat);

/* The temperature is above 0, and may be infinite. The rules of math/array.h hold. */
__attribute__((always_inline)) static inline size_t ppl_draw_softmax(ppl_random *random, size_t n,
                                                                     const double *values,
                                                                     const bool *valid,
                                                                     double temperature)
{
    const uint64_t key = ppl_draw_bits(random);
    /* Outside this range the scaled edges would overflow or lose digits. */
    if (!ppl_is_within(temperature, 1e-290, 1e290))
        return ppl_settle_draw(random, n, values, valid, temperature, key, -INFINITY);

    size_t leader = 0;
    double first = -INFINITY;
    double second = -INFINITY;
#pragma GCC unroll 4
    for (size_t i = 0; i < n; i++) {
        const double value = !valid || valid[i] ? values[i] : -INFINITY;
        const double most = value + temperature * ppl_gumbel_edges[ppl_gumbel_bin(key, i) + 1];
        leader += (i - leader) * (most > first); /* a branch would often be mispredicted */
        const double beaten = first < most ? first : most;
        second = second > beaten ? second : beaten;
        first = first > most ? first : most;
    }
    const double least =
        values[leader] + temperature * ppl_gumbel_edges[ppl_gumbel_bin(key, leader)];
    return least > second ? leader
                          : ppl_settle_draw(random, n, values, valid, temperature, key, least);
}

#endif
