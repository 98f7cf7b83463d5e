#include "base/generator.h"

#include "base/check.h"

#include <stdlib.h>

ppl_random ppl_random_start(ppl_seed seed, uint32_t purpose)
{
    /* Each stage can be undone, so distinct names give distinct states, with every word mixed. */
    const uint64_t golden = 0x9E3779B97F4A7C15U;
    ppl_random random = {{seed.study, seed.run, purpose, golden}};
    for (unsigned stage = 0; stage < 12; stage++)
        random.word[stage % 4] += ppl_scramble(random.word[(stage + 3) % 4] + golden * stage);
    return random;
}

static unsigned long gsl_bits(void *random)
{
    return (unsigned long)(ppl_draw_bits(random) >> 32);
}

static double gsl_uniform(void *random)
{
    return ppl_draw_uniform(random);
}

gsl_rng ppl_random_as_gsl(ppl_random *random)
{
    static const gsl_rng_type type = {.name = "xoshiro256++",
                                      .max = UINT32_MAX,
                                      .size = sizeof(ppl_random),
                                      .get = gsl_bits,
                                      .get_double = gsl_uniform};
    return (gsl_rng){&type, random};
}

ppl_status ppl_random_new(ppl_seed seed, uint32_t purpose, ppl_random **random, ppl_error *error)
{
    ppl_random *const made = malloc(sizeof *made);
    if (!made)
        return PPL_OUT_OF_MEMORY(error);
    *made = ppl_random_start(seed, purpose);
    *random = made;
    return PPL_OK;
}

void ppl_random_free(ppl_random *random)
{
    free(random);
}

double ppl_random_uniform(ppl_random *random)
{
    return ppl_draw_uniform(random);
}

uint32_t ppl_random_below(ppl_random *random, uint32_t n)
{
    return ppl_draw_below(random, n);
}

void ppl_random_transfer(ppl_random *random, ppl_archive *archive)
{
    uint64_t any = 0;
    for (size_t i = 0; i < PPL_COUNT_OF(random->word); i++) {
        ppl_archive_u64(archive, &random->word[i]);
        any |= random->word[i];
    }
    if (!any)
        ppl_archive_fail(archive, PPL_E_FORMAT, "a random stream is all zeros");
}
