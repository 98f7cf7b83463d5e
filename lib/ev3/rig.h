/* A brick with two wheels and two sensors on known ports. */
#ifndef PPL_EV3_RIG_H
#define PPL_EV3_RIG_H

#include "ev3/brick.h"
#include "ev3/config.h"

enum { EV3_SHORT_LEG, EV3_LONG_SPIN, EV3_LONG_ROLL, EV3_KINDS_OF_LEG };

typedef struct ppl_ev3_rig {
    ppl_ev3_brick brick;
    ppl_host host;
    ppl_ev3_config config; /* once the rig is open, every port is named */
    ppl_ev3_wiring wiring;
    double pace;  /* of the wheels, in degrees a second for each percent of speed */
    double tempo; /* real seconds in one of the brick's: 1, or less for an emulator in a hurry */
    double lags[EV3_KINDS_OF_LEG]; /* the degrees that a leg loses while the motors build power */
} ppl_ev3_rig;

/* Five samples, taken at rest. Neither distance nor light is missing. */
typedef struct ppl_ev3_reading {
    double distance_mm;   /* the median echo; infinity if there were fewer than two */
    double light_percent; /* the mean */
    double gyro_degrees;  /* NaN without a gyro */
    int32_t odometers[EV3_WHEELS];
} ppl_ev3_reading;

/* Takes a rig with its brick, host and config set. Stops the motors, and readies the sensors. */
ppl_status ppl_ev3_rig_open(ppl_ev3_rig *rig, ppl_error *error);

/* Releases the motors and closes the brick, if there is one. */
void ppl_ev3_rig_close(ppl_ev3_rig *rig);

ppl_status ppl_ev3_rig_stop(ppl_ev3_rig *rig, ppl_error *error);

/* Takes one sample, in which a value out of range is NaN and no echo is infinity. */
ppl_status ppl_ev3_rig_sample(ppl_ev3_rig *rig, ppl_ev3_sample *sample, ppl_error *error);

/* Waits a little for a sensor that has no value, and then fails. */
ppl_status ppl_ev3_rig_read(ppl_ev3_rig *rig, ppl_ev3_reading *reading, ppl_error *error);

ppl_status ppl_ev3_rig_report(ppl_ev3_rig *rig, ppl_ev3_report *report, ppl_error *error);

#endif
