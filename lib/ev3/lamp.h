/* Judging how far off the lit lamp is, against the light of the room as it is now. */
#ifndef PPL_EV3_LAMP_H
#define PPL_EV3_LAMP_H

#include "ev3/robot.h"

typedef struct ppl_ev3_lamp {
    double room_percent; /* what the sensor reads with no lamp in view */
    bool knows_room;     /* that has been seen, not just taken from the config */
    double percent;      /* the latest reading ahead */
    uint32_t cells; /* from the lamp by that reading: 0 in its cell, PPL_NONE if it is unseen */
} ppl_ev3_lamp;

/*
 * Judges the robot's latest reading; advanced tells that it came to it by a move forward. In doubt,
 * the robot looks about and then faces as before.
 */
ppl_status ppl_ev3_lamp_judge(ppl_ev3_lamp *lamp, ppl_ev3_robot *robot, bool advanced,
                              ppl_error *error);

/* Looks a little to each side, for a lamp too near to be in view. Raises percent to what it saw. */
ppl_status ppl_ev3_lamp_scan(ppl_ev3_robot *robot, double *percent, ppl_error *error);

/* The least that a lamp must add to so much light, to be told from noise and from a window. */
static inline double ppl_ev3_least_contrast(double room_percent)
{
    return 1.5 + room_percent / 10;
}

#endif
