/* A large motor with inertia and friction, under the speed regulator of LEGO's firmware. */
#ifndef PPL_EV3_EMULATOR_REGULATOR_H
#define PPL_EV3_EMULATOR_REGULATOR_H

#include <stdbool.h>
#include <stdint.h>

typedef struct ppl_ev3_regulator {
    double strength; /* the speed that 1% of power gives, in percent */
    double friction; /* the power that it takes to turn at all, in percent */
    double rounding; /* from 0 to 1: the regulator cannot see where within a percent it runs */
    double speed;    /* in percent */
    double astray;   /* degrees from where the last move ended */
    double owed_ms;  /* less than a tick */
    int32_t power, integral, last_error;
} ppl_ev3_regulator;

/* Runs towards a speed in percent, and returns the degrees turned. */
double ppl_ev3_regulate(ppl_ev3_regulator *motor, int32_t percent, double ms);

/* Holds the place at which the last move ended, and returns the degrees turned. */
double ppl_ev3_hold(ppl_ev3_regulator *motor, double ms);

/* Whether it stands still, and would stay so if it were held. */
bool ppl_ev3_at_rest(const ppl_ev3_regulator *motor);

#endif
