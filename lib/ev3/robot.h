/* A rig that moves from cell to cell, and knows where it is from its wheels and the walls. */
#ifndef PPL_EV3_ROBOT_H
#define PPL_EV3_ROBOT_H

#include "ev3/wheels.h"

enum { EV3_WALL_SPAN = 64 };

/* Where bricks send their beacons. */
#define EV3_BEACON "0.0.0.0:3015"

typedef struct ppl_ev3_robot {
    ppl_ev3_rig rig;
    ppl_ev3_reading reading; /* the latest */
    ppl_pose pose;           /* where it means to be */
    ppl_ev3_course course;   /* where it is; each move aims from here, so errors do not add up */
    uint32_t misfits;        /* glances in a row whose echo could not be a wall's */
    double light_aside;      /* the least seen by glances before the latest move, or NaN */

    /* A bit for each heading that is blocked. Cells that are a whole span apart share a byte. */
    uint8_t walls[EV3_WALL_SPAN][EV3_WALL_SPAN];
} ppl_ev3_robot;

/* Opens a robot of zeros, whose config has been set. Close its rig even if this fails. */
ppl_status ppl_ev3_robot_open(ppl_ev3_robot *robot, bool ev3dev, const char *argument,
                              const char *beacon, const ppl_host *host, ppl_error *error);

/* Calls a person, and waits until the request, if there is one, is done. */
ppl_status ppl_ev3_robot_request(ppl_ev3_robot *robot, ppl_ev3_call call, const char *request,
                                 ppl_error *error);

/* Takes the present place for 0,0 facing north, and reads the sensors. */
ppl_status ppl_ev3_robot_home(ppl_ev3_robot *robot, ppl_error *error);

/*
 * Makes a move, unless it is blocked, and reads the sensors. The caller stops it after a failure,
 * which is PPL_E_UNREACHABLE if it is lost.
 */
ppl_status ppl_ev3_robot_move(ppl_ev3_robot *robot, ppl_move move, ppl_error *error);

/* Reads the light while turned so far to the right of its pose, and stays turned. */
ppl_status ppl_ev3_robot_glance(ppl_ev3_robot *robot, double radians, double *percent,
                                ppl_error *error);

/* Faces the way of its pose again. */
ppl_status ppl_ev3_robot_square_up(ppl_ev3_robot *robot, ppl_error *error);

bool ppl_ev3_robot_blocked(ppl_ev3_robot *robot);

#endif
