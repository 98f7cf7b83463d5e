/**
 * ppl/statistics.h - means over runs, confidence intervals and learning curves
 *
 * Add the runs' results in the order of their numbers, and the figures are the same to the last
 * bit however the runs were shared among threads or machines.
 */
#ifndef PPL_STATISTICS_H
#define PPL_STATISTICS_H

#include <ppl/status.h>

/** A running mean. Start it as zeros. */
typedef struct ppl_tally {
    uint64_t count;
    double mean;
    double squares; /* the sum of squared distances from the mean */
} ppl_tally;

/** Adds one result. Cost: O(1). */
PPL_API void ppl_tally_add(ppl_tally *tally, double value);

/**
 * Returns half the width of the mean's 95% confidence interval, by Student's t, or NaN with
 * fewer than two results. Cost: O(1).
 */
PPL_API double ppl_tally_margin(const ppl_tally *tally);

/**
 * Returns the next step after step at which to score a learner for its curve. The steps are round
 * numbers, 18 for each power of ten, and far enough apart that scoring a world of so many states
 * costs less than learning it. Cost: O(log step).
 */
PPL_API uint64_t ppl_curve_next_step(uint64_t step, uint32_t states);

/** Returns the area under the curve through n points, by the trapezoid rule. Cost: O(n). */
PPL_API double ppl_curve_area(size_t n, const double *steps, const double *values);

/**
 * Returns how much having a body costs in a world: by what fraction the area under the curve of
 * missing information of the strategy vi-oracle exceeds that of unembodied. Cost: O(1).
 */
PPL_API double ppl_embodiment_index(double oracle_area, double unembodied_area);

#endif
