/* Planning for real sensors, by trying sequences of held actions in the mind. */
#ifndef PPL_SENSORS_ROLLOUTS_H
#define PPL_SENSORS_ROLLOUTS_H

#include "models/sensors/imagine.h"

enum { PPL_PLAN_STEPS = 200 };

struct ppl_plan {
    uint32_t actions[PPL_PLAN_STEPS];
    uint32_t length; /* up to the end of the episode, or the goal, or as far as it looked */
    bool arrives;    /* at the goal */
};

/* Replaces a plan by the best of it and some others. It is to be followed blindly for some steps.
 */
void ppl_plan_improve(struct ppl_plan *plan, const struct ppl_dynamics *dynamics,
                      const double *start, const ppl_quest *quest, uint32_t tries,
                      uint32_t blind_steps, ppl_random *random);

/* Drops its first action, and holds its last for a step more. */
void ppl_plan_advance(struct ppl_plan *plan);

#endif
