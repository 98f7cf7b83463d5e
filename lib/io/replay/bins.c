/* Cutting a column of numbers into levels that hold equally many rows. */
#include "base/grow.h"
#include "io/replay/inside.h"

/* The quantiles of a longer column come from an even sample of this many, good to about 0.2%. */
enum { SAMPLE_SIZE = 65536 };

ppl_status ppl_column_sample(struct ppl_column *column, double draw, ppl_error *error)
{
    const uint64_t place =
        column->fits <= SAMPLE_SIZE ? column->fits - 1 : (uint64_t)(draw * (double)column->fits);
    if (place >= SAMPLE_SIZE)
        return PPL_OK;
    PPL_TRY(PPL_GROW(column->sample, column->sample_capacity, (size_t)place + 1, error));
    column->sample[place] = column->value[PPL_BEFORE];
    return PPL_OK;
}

static int compare(const void *one, const void *other)
{
    const double a = *(const double *)one;
    const double b = *(const double *)other;
    return (a > b) - (a < b);
}

void ppl_sort_reals(size_t count, double *values)
{
    qsort(values, count, sizeof *values, compare);
}

/* Equal values share a level, so each cut goes to the nearest change of value not yet used. */
void ppl_column_cut(struct ppl_column *column, uint32_t bins)
{
    const double *const sample = column->sample;
    const size_t size = column->fits < SAMPLE_SIZE ? (size_t)column->fits : SAMPLE_SIZE;
    ppl_sort_reals(size, column->sample);
    size_t changes = 0;
    for (size_t i = 1; i < size; i++)
        changes += sample[i] != sample[i - 1];
    size_t start = 0;
    for (uint32_t left = bins; left > 1; left--) {
        /* Where there are levels enough, even a rare value has its own. */
        const size_t ideal = changes < bins ? start : start + (size - start) / left;
        size_t below = ideal;
        size_t above = ideal;
        while (below > start && sample[below - 1] == sample[ideal])
            below--;
        while (above < size && sample[above] == sample[ideal])
            above++;
        if (below == start && above == size)
            break;
        start = above == size || (below > start && ideal - below <= above - ideal) ? below : above;
        column->cuts[column->cut_count++] = sample[start];
    }
}
