/*
 * Vectors of LANES doubles, through the vector extension that gcc and clang share. The file that
 * includes this defines LANES, TARGET (an attribute) and the names of its log and exp.
 */
#ifndef PPL_MATH_LANES_H
#define PPL_MATH_LANES_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef double lanes __attribute__((vector_size(LANES * sizeof(double))));
typedef int64_t lane_mask __attribute__((vector_size(LANES * sizeof(double))));

#define LANE_INLINE static inline __attribute__((always_inline)) TARGET
#define EACH_LANE(k) _Pragma("GCC unroll 8") for (size_t k = 0; (k) < LANES; (k)++)

#if LANES > 1
#if __has_attribute(noplt)
#define LIBMVEC_CALL __attribute__((const, noplt))
#else
#define LIBMVEC_CALL __attribute__((const))
#endif
/* libmvec's functions, under the names that the x86-64 vector ABI gives them. */
TARGET lanes lanes_log2(lanes x) __asm__(LOG_SYMBOL) LIBMVEC_CALL;
TARGET lanes lanes_exp(lanes x) __asm__(EXP_SYMBOL) LIBMVEC_CALL;
#else
LANE_INLINE lanes lanes_log2(lanes x)
{
    return (lanes){log2(x[0])};
}

LANE_INLINE lanes lanes_exp(lanes x)
{
    return (lanes){exp(x[0])};
}
#endif

LANE_INLINE lanes lanes_of(double x)
{
    return x - (lanes){0};
}

/* Reads count numbers, at most LANES, and fills any lanes left over with padding. */
LANE_INLINE lanes lanes_load(const double *from, size_t count, double padding)
{
    lanes x = lanes_of(padding);
    if (count == LANES) {
        memcpy(&x, from, sizeof x);
        return x;
    }
    EACH_LANE(k)
    {
        if (k < count)
            x[k] = from[k];
    }
    return x;
}

LANE_INLINE void lanes_store(double *to, size_t count, lanes x)
{
    if (count == LANES) {
        memcpy(to, &x, sizeof x);
        return;
    }
    EACH_LANE(k)
    {
        if (k < count)
            to[k] = x[k];
    }
}

LANE_INLINE lanes lanes_pick(lane_mask where, lanes then, lanes otherwise)
{
    return (lanes)((where & (lane_mask)then) | (~where & (lane_mask)otherwise));
}

/* Gives least where x is lower, or NaN. By lanes_pick, some calls would take a quarter longer. */
LANE_INLINE lanes lanes_at_least(lanes x, lanes least)
{
#if LANES == 8
    return _mm512_max_pd(x, least);
#elif LANES == 4
    return __builtin_ia32_maxpd256(x, least);
#elif LANES == 2
    return __builtin_ia32_maxpd(x, least);
#else
    return x[0] > least[0] ? x : least;
#endif
}

/* Whether any lane has its top bit set: it is true, or has the sign of a negative number. */
LANE_INLINE bool lanes_any(lane_mask where)
{
    int64_t bits = 0;
    EACH_LANE(k) bits |= where[k];
    return bits < 0;
}

LANE_INLINE double lanes_sum(lanes x)
{
    double sum = x[0];
    for (size_t k = 1; k < LANES; k++)
        sum += x[k];
    return sum;
}

/* Runs statement for each group of n items, with a constant count for all but a last, short one. */
#define FOR_GROUPS(n, statement)                                                                   \
    do {                                                                                           \
        size_t at = 0;                                                                             \
        for (; (n)-at >= LANES; at += LANES) {                                                     \
            const size_t count = LANES;                                                            \
            statement;                                                                             \
        }                                                                                          \
        if (at < (n)) {                                                                            \
            const size_t count = ((n)-at) % LANES;                                                 \
            statement;                                                                             \
        }                                                                                          \
    } while (0)

#endif
