/* Hashing, for indexes and for telling contents apart. It resists no attacker. */
#ifndef PPL_BASE_HASH_H
#define PPL_BASE_HASH_H

#include "base/generator.h"

/* Folds text, with its end, into hash: FNV-1a, and a final mix so that every bit counts. */
static inline uint64_t ppl_hash_text(uint64_t hash, const char *text)
{
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 0x100000001B3U;
    return ppl_scramble(hash + 1);
}

#endif
