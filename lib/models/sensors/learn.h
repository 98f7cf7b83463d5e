#ifndef PPL_SENSORS_LEARN_H
#define PPL_SENSORS_LEARN_H

#include "models/sensors/dynamics.h"

/* Learns from a step, and returns what ppl_dynamics_predict would have. */
double ppl_dynamics_learn(struct ppl_dynamics *dynamics, uint32_t action,
                          const ppl_observation *seen);

#endif
