#ifndef PPL_SENSORS_LEARN_H
#define PPL_SENSORS_LEARN_H

#include "models/sensors/dynamics.h"

void ppl_dynamics_begin(struct ppl_dynamics *dynamics, const double *values);

/* Learns from a step, and returns what ppl_dynamics_predict would have. */
double ppl_dynamics_learn(struct ppl_dynamics *dynamics, uint32_t action,
                          const ppl_observation *seen);

/* The mean square of a real sensor's errors, of late; 0 for a discrete one. */
double ppl_recent_variance(const struct ppl_output *output);

#endif
