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
