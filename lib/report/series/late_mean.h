/* The mean over the second half of a run whose length is not known in advance. */
#ifndef PPL_REPORT_LATE_MEAN_H
#define PPL_REPORT_LATE_MEAN_H

#include <stdint.h>

enum { LATE_MEAN_MARKS = 4096 };

/* The sum is marked at even steps, half as often whenever the marks run out. Start it as zeros. */
struct late_mean {
    uint64_t count;
    uint32_t thinnings;
    double sum, marks[LATE_MEAN_MARKS];
};

static inline void ppl_late_mean_add(struct late_mean *self, double value)
{
    if (self->count >> self->thinnings == LATE_MEAN_MARKS) {
        for (uint64_t i = 0; i < LATE_MEAN_MARKS / 2; i++)
            self->marks[i] = self->marks[2 * i];
        self->thinnings++;
    }
    if (self->count >> self->thinnings << self->thinnings == self->count)
        self->marks[self->count >> self->thinnings] = self->sum;
    self->sum += value;
    self->count++;
}

/* Returns the mean of at least one value, and starts afresh. */
static inline double ppl_late_mean_take(struct late_mean *self)
{
    const uint64_t mark = self->count / 2 >> self->thinnings;
    const double mean =
        (self->sum - self->marks[mark]) / (double)(self->count - (mark << self->thinnings));
    self->sum = 0;
    self->count = self->thinnings = 0;
    return mean;
}

#endif
