/* The costly ends that were met, each with a margin as wide as its edge is unsure. */
#ifndef PPL_SENSORS_PITS_H
#define PPL_SENSORS_PITS_H

#include "models/sensors/dynamics.h"

enum { PPL_MOST_PITS = 128 };

/* An axis is a sensor that is not noise, in units of its range and weighed by how much ends depend
 * on it. */
struct ppl_pits {
    uint32_t count, axes;
    struct ppl_pit_axis {
        uint32_t column;
        double low, scale;
        float places[PPL_MOST_PITS];
        float precisions[PPL_MOST_PITS];
    } axis[PPL_MAX_SENSORS];
    double rewards[PPL_MOST_PITS];
};

/*
 * Finds the latest ends that paid less than going on would, at a discount, for a plan that takes so
 * many steps blindly. Cost: O(steps x pits x sensors).
 */
void ppl_pits_find(struct ppl_pits *pits, const struct ppl_dynamics *dynamics, double discount,
                   uint32_t blind_steps);

/* The chance that an imagined step which seems safe ends in a pit, and what that would pay. */
double ppl_pits_risk(const struct ppl_pits *pits, const double *row, double *reward);

#endif
