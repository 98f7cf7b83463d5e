/* The places where episodes have ended, each with a margin as wide as its edge is unsure. */
#ifndef PPL_SENSORS_EXITS_H
#define PPL_SENSORS_EXITS_H

#include "models/sensors/dynamics.h"

/* An end that pays less than going on would, or any other. */
enum ppl_exit_kind { PPL_PITS, PPL_PRIZES, PPL_EXIT_KINDS };

/* A plan must miss every pit, but needs only one prize. */
enum { PPL_MOST_EXITS = 128, PPL_MOST_PRIZES = 16 };

/* An axis is a sensor that is not noise, in units of its range and weighed by how much ends depend
 * on it. */
struct ppl_exits {
    uint32_t count, axes;
    struct ppl_exit_axis {
        uint32_t column;
        double low, scale;
        float places[PPL_MOST_EXITS];
        float precisions[PPL_MOST_EXITS];
    } axis[PPL_MAX_SENSORS];
    double rewards[PPL_MOST_EXITS];
};

/*
 * Finds the latest ends of a kind, at a discount, for a plan that takes so many steps blindly.
 * Cost: O(steps x exits x sensors).
 */
void ppl_exits_find(struct ppl_exits *exits, const struct ppl_dynamics *dynamics,
                    enum ppl_exit_kind kind, double discount, uint32_t blind_steps);

/* The chance that an imagined step which seems to go on takes an exit, and what that would pay. */
double ppl_exits_chance(const struct ppl_exits *exits, const double *row, double *reward);

#endif
