/* What the predictors expect of a step, and how likely they find what came. */
#ifndef PPL_SENSORS_EXPECT_H
#define PPL_SENSORS_EXPECT_H

#include "models/sensors/dynamics.h"

/*
 * Fills in a row's likeliest real readings, and adds their gain to bits unless that is NULL. If one
 * would pass its stop, all are predicted again in the light of that.
 */
void ppl_dynamics_expect_real(const struct ppl_dynamics *dynamics, double *row, double *bits);

/* What the trees and the nearby steps together make of a real sensor's next value. */
struct ppl_refinement {
    double of_tree, joint;
    double variance; /* of whichever has done better of late */
};

/* Improves the readings that ppl_dynamics_expect_real gave, and says how. */
void ppl_dynamics_refine(const struct ppl_dynamics *dynamics, double *row,
                         struct ppl_refinement *refinements);

/* A step as the real sensors were expected to take it, and as it was. */
struct ppl_sensed_step {
    double expected[PPL_MOST_COLUMNS], row[PPL_MOST_COLUMNS];
    struct ppl_refinement refinements[PPL_MAX_SENSORS];
    double taken[PPL_MAX_SENSORS]; /* the readings, with NaN for each glitch */
};

void ppl_sensed_step_fill(const struct ppl_dynamics *dynamics, uint32_t action,
                          const ppl_observation *seen, struct ppl_sensed_step *step);

/* A real sensor's reading less its prediction; NaN if the reading is missing. */
double ppl_sensed_step_miss(const struct ppl_sensed_step *step, uint32_t sensor,
                            const double *values);

/* The probability of the readings that are not missing, or their density if any is real. */
double ppl_sensed_step_probability(const struct ppl_dynamics *dynamics,
                                   const struct ppl_sensed_step *step, const double *values);

/* The same for a step from here. */
double ppl_dynamics_predict(const struct ppl_dynamics *dynamics, uint32_t action,
                            const ppl_observation *seen);

#endif
