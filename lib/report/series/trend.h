/* A measure against a count, such as steps: averaged within each run, then tallied over runs. */
#ifndef PPL_REPORT_TREND_H
#define PPL_REPORT_TREND_H

#include <ppl/statistics.h>

/* Some sensors give a huge number for no reading. Sums, squares and axes need room above this. */
#define LARGEST_DRAWN 1e100

struct trend_point {
    ppl_tally x, y; /* over the runs that reached this bin */
};

/*
 * Counts that agree in their leading bits share a bin, so its size grows with the logarithm
 * of the counts, and all runs are binned alike. Start it as zeros.
 */
struct trend {
    bool is_coarse; /* bins of at least 10 counts, and 4 for each doubling, not 128 */
    struct trend_point *points;
    size_t count, capacity;

    /* The bin that the present run is filling. */
    size_t bin;
    double x_sum, y_sum, values;
};

/* Adds a value, unless it is NaN or too large. Within a run, x must not fall. */
ppl_status ppl_trend_add(struct trend *trend, uint64_t x, double y, ppl_error *error);

void ppl_trend_end_run(struct trend *trend);

/* Puts a tally over the runs at x, in place of whatever is in its bin. */
ppl_status ppl_trend_put(struct trend *trend, uint64_t x, ppl_tally y, ppl_error *error);

#endif
