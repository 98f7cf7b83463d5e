/**
 * ppl/statistics.h - the mean of several runs, and how far to trust it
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

#endif
