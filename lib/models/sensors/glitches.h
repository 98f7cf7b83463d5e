/* Telling a glitch, such as a sonar's 255, from a reading that is merely new. */
#ifndef PPL_SENSORS_GLITCHES_H
#define PPL_SENSORS_GLITCHES_H

#include "models/sensors/dynamics.h"

/*
 * Copies readings to taken, with NaN for each glitch. Expected is the step to them as it was
 * foreseen, or NULL if they begin an episode.
 */
void ppl_glitches_screen(const struct ppl_dynamics *dynamics, const double *readings,
                         const double *expected, double *taken);

/* Whether a reading is wild, but its like has been believed too often for that to be chance. */
bool ppl_reading_is_proven(const struct ppl_dynamics *dynamics, uint32_t sensor, double reading);

/* Notes the readings that came, and what was taken of them. */
void ppl_glitches_note(struct ppl_dynamics *dynamics, const double *readings, const double *taken);

/*
 * Gives a scale to each sensor that has now moved enough, and takes the glitches that came before
 * out of the steps. Tells whether there were any, and so whether all must be fitted again.
 */
bool ppl_glitches_review(struct ppl_dynamics *dynamics);

#endif
