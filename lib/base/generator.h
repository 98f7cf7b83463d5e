/*
 * The generator, open to the core so that it can be embedded and inlined. It is Blackman and
 * Vigna's xoshiro256++. GSL's own generators will not do: their seeds collide or correlate, and
 * their state differs in size between machines.
 */
#ifndef PPL_BASE_GENERATOR_H
#define PPL_BASE_GENERATOR_H

#include <gsl/gsl_rng.h>
#include <ppl/random.h>

struct ppl_random {
    uint64_t word[4];
};

ppl_random ppl_random_start(ppl_seed seed, uint32_t purpose);

/* A view through which GSL's distributions draw from random. It needs no freeing. */
gsl_rng ppl_random_as_gsl(ppl_random *random);

static inline uint64_t ppl_rotate_left(uint64_t bits, unsigned by)
{
    return bits << by | bits >> (64 - by);
}

static inline uint64_t ppl_draw_bits(ppl_random *random)
{
    uint64_t *const word = random->word;
    const uint64_t drawn = ppl_rotate_left(word[0] + word[3], 23) + word[0];
    const uint64_t carried = word[1] << 17;
    word[2] ^= word[0];
    word[3] ^= word[1];
    word[1] ^= word[2];
    word[0] ^= word[3];
    word[2] ^= carried;
    word[3] = ppl_rotate_left(word[3], 45);
    return drawn;
}

static inline double ppl_draw_uniform(ppl_random *random)
{
    return (double)(int64_t)(ppl_draw_bits(random) >> 11) * 0x1p-53;
}

/* The top of a 96-bit product, which is biased by less than 2^-32 and needs no division. */
static inline uint32_t ppl_draw_below(ppl_random *random, uint32_t n)
{
    const uint64_t bits = ppl_draw_bits(random);
    return (uint32_t)(((bits >> 32) * n + ((bits & UINT32_MAX) * n >> 32)) >> 32);
}

/* SplitMix64's finaliser: a bijection in which every bit moves every other. Also a good hash. */
static inline uint64_t ppl_scramble(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

#endif
