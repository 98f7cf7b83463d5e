/* The motion and senses of a square robot with two wheels, among an arena's walls. */
#ifndef PPL_WORLDS_ARENA_ROBOT_H
#define PPL_WORLDS_ARENA_ROBOT_H

#include "worlds/arena/outline.h"

#include <math.h>

/* In metres. The wheels are at its sides, and every sensor is as far out as its corners. */
#define PPL_ROBOT_SIDE 0.1
#define PPL_ROBOT_RADIUS (PPL_ROBOT_SIDE * M_SQRT1_2)
#define PPL_FLOOR_SENSORS 8

typedef struct ppl_robot {
    ppl_outline outline;
    double tape;      /* its width */
    ppl_point centre; /* never outside the outline */
    double heading;   /* radians clockwise from north, from 0 to a whole turn */

    /* Found afresh by each move, so that its many tests look only at the walls that matter. */
    ppl_point ahead; /* the heading as a unit vector */
    uint32_t near_count;
    ppl_segment near[PPL_MAX_CORNERS];
} ppl_robot;

/*
 * Rolls each wheel that many metres, backwards if negative. If it watches for a line, the robot
 * stops once a front corner has reached one.
 */
void ppl_robot_drive(ppl_robot *robot, double left, double right, bool watches);

/* Tells whether a sensor is over the tape after the latest drive. */
bool ppl_robot_sees_tape(const ppl_robot *robot, uint32_t sensor);

#endif
