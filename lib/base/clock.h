/* The time for deadlines and durations, which no change of the date moves. */
#ifndef PPL_BASE_CLOCK_H
#define PPL_BASE_CLOCK_H

#include <time.h>

static inline double ppl_monotonic_seconds(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
