/*
 * An action that has always done the same may still have an exception, such as the one place where
 * a key fits, and no fitted context can know of it. Suppose that one hides in a set S of sensors,
 * with a prior that falls with the set's size. After K combinations of S without one, the next is
 * it with a chance near 1 / K, so trying it gains about
 *
 *     sum over the sets S whose combination is new: prior(S) log2(K + 2) / (K + 2) bits.
 */
#include "models/sensors/novelty.h"

#include "base/check.h"
#include "base/hash.h"

#include <math.h>
#include <stdlib.h>

/* The prior of a set, over that of one with a sensor less. Lower finishes small sets sooner. */
#define GROWTH_PRIOR 0.25
/* The exceptions that an action is expected to have. More seeks them before refining the known. */
#define EXCEPTIONS 3

enum { MARK_BYTES = 1 << (PPL_NOVELTY_BITS - 3), LARGEST_SET = 3 };

ppl_status ppl_novelty_start(struct ppl_novelty *novelty, uint32_t actions, ppl_error *error)
{
    novelty->tried = calloc((size_t)actions * PPL_NOVELTY_SETS, sizeof *novelty->tried);
    novelty->marks = calloc(MARK_BYTES, 1);
    return novelty->tried && novelty->marks ? PPL_OK : PPL_OUT_OF_MEMORY(error);
}

void ppl_novelty_release(struct ppl_novelty *novelty)
{
    free(novelty->tried);
    free(novelty->marks);
}

static uint32_t mark_of(uint64_t set, const double *row)
{
    uint64_t hash = set * PPL_HASH_GOLDEN + (uint32_t)row[PPL_ACTION];
    for (; set; set &= set - 1)
        hash = (hash ^ hash >> 29) * PPL_HASH_GOLDEN +
               (uint32_t)row[ppl_field_of((uint32_t)__builtin_ctzll(set), PPL_VALUE)];
    return (uint32_t)(ppl_scramble(hash) >> (64 - PPL_NOVELTY_BITS));
}

void ppl_novelty_learn(struct ppl_novelty *novelty, const double *row)
{
    uint32_t *const tried = novelty->tried + (size_t)row[PPL_ACTION] * PPL_NOVELTY_SETS;
    for (uint32_t s = 0; s < novelty->set_count; s++) {
        const uint32_t mark = mark_of(novelty->sets[s], row);
        tried[s] += !(novelty->marks[mark / 8] >> mark % 8 & 1);
        novelty->marks[mark / 8] |= (uint8_t)(1U << mark % 8);
    }
}

double ppl_novelty_bits(const struct ppl_novelty *novelty, const double *row)
{
    const uint32_t *const tried = novelty->tried + (size_t)row[PPL_ACTION] * PPL_NOVELTY_SETS;
    double bits = 0;
    /* The last set holds every sensor, so if its combination is not new, none is. */
    for (uint32_t s = novelty->set_count; s-- > 0;) {
        const uint32_t mark = mark_of(novelty->sets[s], row);
        if (!(novelty->marks[mark / 8] >> mark % 8 & 1))
            bits += novelty->priors[s] * log2(tried[s] + 2) / (tried[s] + 2);
        else if (bits == 0)
            break;
    }
    return bits;
}

/* The smallest sets that there is room for, and then the whole. */
static void choose_sets(struct ppl_novelty *novelty, uint64_t mask)
{
    uint64_t *const sets = novelty->sets;
    uint32_t count = 1;
    sets[0] = 0;
    for (uint32_t s = 0; s < count && __builtin_popcountll(sets[s]) < LARGEST_SET; s++)
        for (uint64_t rest = mask; rest && count + 1 < PPL_NOVELTY_SETS; rest &= rest - 1)
            if ((rest & -rest) > sets[s] && (sets[s] | (rest & -rest)) != mask)
                sets[count++] = sets[s] | (rest & -rest);
    if (mask)
        sets[count++] = mask;
    novelty->set_count = count;

    double total = 0;
    for (uint32_t s = 0; s < count; s++)
        total += novelty->priors[s] =
            pow(GROWTH_PRIOR, fmin(__builtin_popcountll(sets[s]), LARGEST_SET + 3));
    for (uint32_t s = 0; s < count; s++)
        novelty->priors[s] *= EXCEPTIONS / total;
}

void ppl_novelty_recount(struct ppl_novelty *novelty, const struct ppl_steps *steps, uint64_t mask)
{
    choose_sets(novelty, mask);
    memset(novelty->tried, 0, (size_t)steps->actions * PPL_NOVELTY_SETS * sizeof *novelty->tried);
    memset(novelty->marks, 0, MARK_BYTES);
    for (uint32_t i = 0; i < steps->count; i++)
        ppl_novelty_learn(novelty, ppl_steps_row(steps, i));
}
