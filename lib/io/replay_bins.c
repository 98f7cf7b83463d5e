/* Cutting columns of numbers into levels that hold equally many rows. */
#include "base/grow.h"
#include "io/replay_inside.h"

#include <math.h>

/* The quantiles of a longer column come from an even sample of this many, good to about 0.2%. */
enum { SAMPLE_SIZE = 65536 };

ppl_status ppl_replay_sample(ppl_replay *replay, ppl_random *random, ppl_error *error)
{
    const double draw = ppl_random_uniform(random);
    for (uint32_t i = 0; i < replay->state_count; i++) {
        struct ppl_state_column *const part = replay->state + i;
        const bool is_full = part->numbers >= SAMPLE_SIZE;
        const uint64_t place =
            is_full ? (uint64_t)(draw * (double)(part->numbers + 1)) : part->numbers;
        if (place >= SAMPLE_SIZE) {
            part->numbers++;
            continue;
        }
        /* Text among numbers is refused later, if the column turns out to be cut. */
        double value = 0;
        if (ppl_csv_real(replay->csv, part->column, &value, NULL) != PPL_OK || isnan(value))
            continue;
        PPL_TRY(PPL_GROW(part->sample, part->sample_capacity, (size_t)place + 1, error));
        part->sample[place] = value;
        part->numbers++;
        part->has_fractions = part->has_fractions || value != floor(value);
    }
    return PPL_OK;
}

static int compare(const void *one, const void *other)
{
    const double a = *(const double *)one;
    const double b = *(const double *)other;
    return (a > b) - (a < b);
}

/* Equal values share a level, so each cut goes to the nearest change of value not yet used. */
static void cut(struct ppl_state_column *part, uint32_t bins)
{
    const double *const sample = part->sample;
    const size_t size = part->numbers < SAMPLE_SIZE ? (size_t)part->numbers : SAMPLE_SIZE;
    qsort(part->sample, size, sizeof *sample, compare);
    size_t start = 0;
    for (uint32_t left = bins; left > 1; left--) {
        const size_t ideal = start + (size - start) / left;
        size_t below = ideal;
        size_t above = ideal;
        while (below > start && sample[below - 1] == sample[ideal])
            below--;
        while (above < size && sample[above] == sample[ideal])
            above++;
        if (below == start && above == size)
            break;
        start = above == size || (below > start && ideal - below <= above - ideal) ? below : above;
        part->cuts[part->cut_count++] = sample[start];
    }
}

void ppl_replay_find_cuts(ppl_replay *replay, uint32_t bins)
{
    /* Beside real numbers, whole ones are taken for names. */
    bool has_reals = false;
    for (uint32_t i = 0; i < replay->state_count; i++)
        has_reals |= replay->state[i].has_fractions;
    for (uint32_t i = 0; i < replay->state_count; i++) {
        struct ppl_state_column *const part = replay->state + i;
        part->is_cut = has_reals ? part->has_fractions : part->numbers > 0;
        if (part->is_cut)
            cut(part, bins);
        free(part->sample);
        part->sample = NULL;
    }
}

uint32_t ppl_replay_level(const struct ppl_state_column *column, double value)
{
    uint32_t level = 0;
    for (uint32_t i = 0; i < column->cut_count; i++)
        level += value >= column->cuts[i];
    return level;
}
