/* Waits that the host can cut short. */
#ifndef PPL_EV3_WAIT_H
#define PPL_EV3_WAIT_H

#include "base/check.h"

#include <math.h>
#include <ppl/stream.h>
#include <time.h>

/* The longest that a wait goes without asking the host. */
#define EV3_SLICE_SECONDS 0.02

/* Asks the host even if seconds is 0. */
static inline ppl_status ppl_ev3_pause(const ppl_host *host, double seconds, ppl_error *error)
{
    const double end = ppl_clock_seconds() + seconds;
    for (;;) {
        if (host->interrupted && host->interrupted(host->user))
            return PPL_FAIL(error, PPL_E_INTERRUPTED, "interrupted");
        const double left = fmin(end - ppl_clock_seconds(), EV3_SLICE_SECONDS);
        if (left <= 0)
            return PPL_OK;
        nanosleep(&(struct timespec){.tv_nsec = (long)(left * 1e9)}, NULL);
    }
}

/* Pauses between two polls of something begun at start: briefly at first, then for longer. */
static inline ppl_status ppl_ev3_back_off(const ppl_host *host, double start, ppl_error *error)
{
    return ppl_ev3_pause(host, fmin((ppl_clock_seconds() - start) / 2, EV3_SLICE_SECONDS), error);
}

#endif
