/**
 * ppl/random.h - random streams that are the same on every machine
 *
 * A stream is named by a seed, a run and a purpose, and streams with different names are
 * independent. So run 7 of a study is the same whichever other runs are made, and two agents
 * can be compared on the very same worlds. The generator is xoshiro256++; it is not for secrets.
 */
#ifndef PPL_RANDOM_H
#define PPL_RANDOM_H

#include <ppl/archive.h>

/** Names one run of one study. */
typedef struct ppl_seed {
    uint64_t study;
    uint64_t run;
} ppl_seed;

/** The purposes that the library draws for. Number your own from PPL_RANDOM_USER. */
enum { PPL_RANDOM_WORLD, PPL_RANDOM_BODY, PPL_RANDOM_AGENT, PPL_RANDOM_USER = 256 };

typedef struct ppl_random ppl_random;

/** Makes a stream, which the caller frees. Cost: O(1). */
PPL_API ppl_status ppl_random_new(ppl_seed seed, uint32_t purpose, ppl_random **random,
                                  ppl_error *error);

/** Frees a stream. Cost: O(1). */
PPL_API void ppl_random_free(ppl_random *random);

/** Draws evenly from [0, 1). Cost: O(1). */
PPL_API double ppl_random_uniform(ppl_random *random);

/** Draws evenly from 0 to n - 1; returns 0 if n is 0. Cost: O(1). */
PPL_API uint32_t ppl_random_below(ppl_random *random, uint32_t n);

/** Writes the stream's position to archive, or reads it back. Cost: O(1). */
PPL_API void ppl_random_transfer(ppl_random *random, ppl_archive *archive);

#endif
