/* Steps taken in the mind, and what they are worth. */
#ifndef PPL_SENSORS_IMAGINE_H
#define PPL_SENSORS_IMAGINE_H

#include "models/sensors/dynamics.h"

/* Fills a row with the likeliest step from its start. Bits, unless NULL, is given the gain. */
void ppl_imagine(const struct ppl_dynamics *dynamics, uint32_t action, double *row, double *bits);

/* The same, more exactly and a hundred times as slowly. */
void ppl_imagine_closely(const struct ppl_dynamics *dynamics, uint32_t action, double *row);

/* The end of either of those: all but the real sensors, which the row has already. */
void ppl_imagine_rest(const struct ppl_dynamics *dynamics, uint32_t action, double *row,
                      double *bits);

/* The very end: the reward expected of a row that has all else. */
void ppl_imagine_reward(const struct ppl_dynamics *dynamics, double *row);

/* Fills a row with a step drawn at random, and the reward expected of that. */
void ppl_imagine_any(const struct ppl_dynamics *dynamics, uint32_t action, double *row,
                     ppl_random *random);

/* The reward of an imagined step, heeding the rare ends whose rewards its tree took for glitches.
 */
double ppl_imagined_reward(const struct ppl_dynamics *dynamics, const double *row);

/* The gain of ending an episode, which is to learn where the next one starts. */
double ppl_restart_bits(const struct ppl_dynamics *dynamics);

/* How far a row's start is from a goal, whose NaNs match anything. Up to 1 counts as there. */
double ppl_goal_distance(const struct ppl_steps *steps, const double *goal, const double *row);

#endif
