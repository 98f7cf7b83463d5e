/* Where the robot is, how its build differs from its config, and how sure it is of both. */
#ifndef PPL_EV3_COURSE_H
#define PPL_EV3_COURSE_H

#include "ev3/brick.h"
#include "ev3/config.h"

/* What is estimated. The last five are 0 for a robot that is just as its config says. */
typedef enum ppl_ev3_unknown {
    EV3_EAST_MM,
    EV3_SOUTH_MM,
    EV3_RADIANS,      /* clockwise from north */
    EV3_GYRO_RADIANS, /* what the gyro reads, less the heading */
    EV3_STRETCH,      /* the share by which it rolls further than its odometers say */
    EV3_OVERTURN,     /* likewise for turns */
    EV3_VEER,         /* radians to the right, for each millimetre rolled */
    EV3_SENSOR_MM,    /* how much further ahead of the axle the ultrasonic sensor is */
    EV3_GYRO_GAIN,    /* the share by which the gyro overstates a turn */
    EV3_UNKNOWNS
} ppl_ev3_unknown;

typedef struct ppl_ev3_course {
    double mean[EV3_UNKNOWNS];
    double covariance[EV3_UNKNOWNS][EV3_UNKNOWNS];
    int32_t odometers[EV3_WHEELS]; /* up to which it has been reckoned */
} ppl_ev3_course;

/* Starts from the config, with more doubt if its sizes come from a ruler than from calibration. */
void ppl_ev3_course_begin(ppl_ev3_course *course, bool measured);

/* A person has put the robot at 0,0 facing north. What is known of its build is kept. */
void ppl_ev3_course_place(ppl_ev3_course *course, const ppl_ev3_config *config);

void ppl_ev3_reckon(ppl_ev3_course *course, const ppl_ev3_config *config, const int32_t *odometers);

/* Takes an echo for that of a wall between two cells. Returns false if it cannot be. */
bool ppl_ev3_fix_by_wall(ppl_ev3_course *course, const ppl_ev3_config *config, double echo_mm);

void ppl_ev3_fix_by_gyro(ppl_ev3_course *course, double degrees);

/* Doubles the doubt in its place and heading, as after a slip that the odometers did not show. */
void ppl_ev3_course_doubt(ppl_ev3_course *course);

/* The standard deviation of its place to the side, after rolling so far towards a heading. */
double ppl_ev3_side_doubt_mm(const ppl_ev3_course *course, uint32_t heading, double mm);

static inline double ppl_ev3_doubt(const ppl_ev3_course *course, ppl_ev3_unknown unknown)
{
    return sqrt(course->covariance[unknown][unknown]);
}

/* Puts the sizes that it has found into the config, which it no longer matches after that. */
void ppl_ev3_course_measure(const ppl_ev3_course *course, ppl_ev3_config *config);

/* The ground covered by one degree of a motor, going by the config. */
static inline double ppl_ev3_mm_per_degree(const ppl_ev3_config *config)
{
    return (config->reversed ? -1 : 1) * config->wheel_mm * M_PI / 360;
}

/* An odometer may wrap round. */
static inline double ppl_ev3_degrees_between(int32_t before, int32_t after)
{
    return (int32_t)((uint32_t)after - (uint32_t)before);
}

#endif
