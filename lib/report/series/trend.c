#include "report/series/trend.h"

#include "base/grow.h"

#include <math.h>

/* A mean of fewer steps is mostly noise. */
enum { LEAST_COARSE_BIN = 10 };

static size_t bin_of(const struct trend *trend, uint64_t x)
{
    const int kept_bits = trend->is_coarse ? 3 : 8;
    if (trend->is_coarse && x > 0)
        x = (x - 1) / LEAST_COARSE_BIN;
    const int length = 64 - __builtin_clzll(x | 1);
    const int dropped = length > kept_bits ? length - kept_bits : 0;
    return ((size_t)dropped << (kept_bits - 1)) + (size_t)(x >> dropped);
}

static ppl_status reach(struct trend *trend, size_t bin, ppl_error *error)
{
    PPL_TRY(PPL_GROW(trend->points, trend->capacity, bin + 1, error));
    for (; trend->count <= bin; trend->count++)
        trend->points[trend->count] = (struct trend_point){0};
    return PPL_OK;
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
    if (!(fabs(y) < LARGEST_DRAWN))
        return PPL_OK;
    const size_t bin = bin_of(trend, x);
    if (bin != trend->bin)
        ppl_trend_end_run(trend);
    PPL_TRY(reach(trend, bin, error));
    trend->bin = bin;
    trend->x_sum += (double)x;
    trend->y_sum += y;
    trend->values++;
    return PPL_OK;
}

ppl_status ppl_trend_put(struct trend *trend, uint64_t x, ppl_tally y, ppl_error *error)
{
    const size_t bin = bin_of(trend, x);
    PPL_TRY(reach(trend, bin, error));
    trend->points[bin] = (struct trend_point){{y.count, (double)x, 0}, y};
    return PPL_OK;
}
