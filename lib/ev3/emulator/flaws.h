/* How an emulated room and robot fall short of the ideal. With all at zero they are exact. */
#ifndef PPL_EV3_EMULATOR_FLAWS_H
#define PPL_EV3_EMULATOR_FLAWS_H

#include "base/generator.h"

#include <math.h>

/* The emulator's settings describe each field. */
typedef struct ppl_ev3_flaws {
    double size_percent, mismatch_percent, slip_percent, backlash_degrees, friction_percent;
    double placing_degrees, placing_mm;
    bool point_lamps;
    double lamp_percent, drift_percent, flicker_percent;
    double cone_degrees, echo_mm;
    uint64_t seed;
} ppl_ev3_flaws;

/* Each has draws of its own, so that how often a host polls one thing does not change another. */
typedef enum ppl_ev3_chance {
    EV3_CHANCE_BUILD,
    EV3_CHANCE_MOTOR,
    EV3_CHANCE_LOAD,
    EV3_CHANCE_SLIP,
    EV3_CHANCE_PLACING,
    EV3_CHANCE_LAMP,
    EV3_CHANCE_DAYLIGHT,
    EV3_CHANCE_FLICKER,
    EV3_CHANCE_WALL,
    EV3_CHANCE_ECHO,
    EV3_CHANCE_DROPOUT,
    EV3_CHANCE_GYRO,
    EV3_CHANCE_ROUNDING,
    EV3_CHANCES
} ppl_ev3_chance;

/* The nth draw of a kind, uniform between -1 and 1. */
static inline double ppl_ev3_uniform(const ppl_ev3_flaws *flaws, ppl_ev3_chance kind, uint64_t n)
{
    const uint64_t stream = ppl_scramble(flaws->seed * EV3_CHANCES + kind + 1);
    return (double)(ppl_scramble(stream + n * 0x9E3779B97F4A7C15U) >> 11) * 0x1p-52 - 1;
}

/* Likewise from the standard normal distribution, by Box and Muller's method. */
static inline double ppl_ev3_normal(const ppl_ev3_flaws *flaws, ppl_ev3_chance kind, uint64_t n)
{
    return sqrt(-2 * log((1 - ppl_ev3_uniform(flaws, kind, 2 * n)) / 2)) *
           cos(M_PI * ppl_ev3_uniform(flaws, kind, 2 * n + 1));
}

#endif
