/* A second opinion on the real sensors, from the remembered steps that are most like this one. */
#ifndef PPL_SENSORS_NEARBY_H
#define PPL_SENSORS_NEARBY_H

#include "models/sensors/steps.h"

struct ppl_estimate {
    double change, variance;
};

/*
 * Estimates the change of each real sensor in a mask, going by all in that mask, from a row whose
 * stops are set. The variance is infinite where it has nothing to say.
 */
void ppl_nearby_estimate(const struct ppl_steps *steps, uint64_t mask, const double *row,
                         struct ppl_estimate *estimates);

#endif
