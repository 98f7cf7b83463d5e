/*
 * Hashing, for indexes and for telling contents apart. It resists no attacker. Checkpoints and
 * logs hold fingerprints made with these functions, so their results must not change.
 */
#ifndef PPL_BASE_HASH_H
#define PPL_BASE_HASH_H

#include "base/generator.h"

#include <string.h>

/* 2^64 over the golden ratio. The top bits of its multiples are spread as evenly as any can be. */
#define PPL_HASH_GOLDEN UINT64_C(0x9E3779B97F4A7C15)

/* Fibonacci hashing: one product, whose top bits are good. Those are what an index uses. */
static inline uint32_t ppl_hash_key(uint64_t key)
{
    return (uint32_t)(key * PPL_HASH_GOLDEN >> 32);
}

static inline uint64_t ppl_hash_add(uint64_t hash, uint64_t value)
{
    return ppl_scramble(hash + PPL_HASH_GOLDEN) ^ value;
}

static inline uint64_t ppl_hash_real(uint64_t hash, double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return ppl_hash_add(hash, bits);
}

/* Folds text, with its end, into hash: FNV-1a, and a final mix so that every bit counts. */
static inline uint64_t ppl_hash_text(uint64_t hash, const char *text)
{
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 0x100000001B3U;
    return ppl_scramble(hash + 1);
}

#endif
