#include <ppl/statistics.h>

#include <gsl/gsl_cdf.h>
#include <math.h>

void ppl_tally_add(ppl_tally *tally, double value)
{
    tally->count++;
    if (!isfinite(value) || !isfinite(tally->mean)) {
        tally->mean += value;
        tally->squares = NAN;
        return;
    }
    /* Welford's update, which loses nothing when the spread is small beside the mean. */
    const double distance = value - tally->mean;
    tally->mean += distance / (double)tally->count;
    tally->squares += distance * (value - tally->mean);
}

double ppl_tally_margin(const ppl_tally *tally)
{
    if (tally->count < 2)
        return NAN;
    /* Past a million the quantile no longer moves, and GSL's search might fail and abort. */
    const double freedom = (double)(tally->count - 1);
    const double quantile = gsl_cdf_tdist_Pinv(0.975, fmin(freedom, 1e6));
    return quantile * sqrt(tally->squares / freedom / (double)tally->count);
}

uint64_t ppl_curve_next_step(uint64_t step, uint32_t states)
{
    uint64_t stride = 10;
    while (stride < states / 2)
        stride *= 10;
    /* Half of the step's own power of ten, once that is the wider. */
    for (uint64_t power = 100; power <= step && power <= UINT64_MAX / 10; power *= 10)
        if (power / 2 > stride)
            stride = power / 2;
    return step < UINT64_MAX - stride ? (step / stride + 1) * stride : UINT64_MAX;
}

double ppl_curve_area(size_t n, const double *steps, const double *values)
{
    double area = 0;
    for (size_t i = 1; i < n; i++)
        area += (steps[i] - steps[i - 1]) * (values[i] + values[i - 1]) / 2;
    return area;
}

double ppl_embodiment_index(double oracle_area, double unembodied_area)
{
    return (oracle_area - unembodied_area) / unembodied_area;
}
