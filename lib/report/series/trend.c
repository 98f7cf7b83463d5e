#include "report/series/trend.h"

#include "base/grow.h"

#include <math.h>

static size_t bin_of(uint64_t x, int kept_bits)
{
    const int length = 64 - __builtin_clzll(x | 1);
    const int dropped = length > kept_bits ? length - kept_bits : 0;
    return ((size_t)dropped << (kept_bits - 1)) + (size_t)(x >> dropped);
}

void ppl_trend_end_run(struct trend *trend)
{
    if (trend->values == 0)
        return;
    ppl_tally_add(&trend->points[trend->bin].x, trend->x_sum / trend->values);
    ppl_tally_add(&trend->points[trend->bin].y, trend->y_sum / trend->values);
    trend->x_sum = trend->y_sum = trend->values = 0;
}

ppl_status ppl_trend_add(struct trend *trend, uint64_t x, double y, ppl_error *error)
{
    if (!isfinite(y))
        return PPL_OK;
    const size_t bin = bin_of(x, trend->is_coarse ? 3 : 8);
    if (bin != trend->bin)
        ppl_trend_end_run(trend);
    PPL_TRY(PPL_GROW(trend->points, trend->capacity, bin + 1, error));
    for (; trend->count <= bin; trend->count++)
        trend->points[trend->count] = (struct trend_point){0};
    trend->bin = bin;
    trend->x_sum += (double)x;
    trend->y_sum += y;
    trend->values++;
    return PPL_OK;
}
