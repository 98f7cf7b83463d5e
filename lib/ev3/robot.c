#include "ev3/robot.h"

#include "base/check.h"

#include <string.h>

/* The most that it steers off a compass point: at more of a slant, a wall may return no echo. */
#define STEERING_RADIANS 0.15
/* How exactly it faces before it rolls, before a reading, and for a glance. Tighter takes longer.
 */
#define AIM_RADIANS 0.025
#define SQUARE_RADIANS 0.045
#define GLANCE_RADIANS 0.08

/*
 * Standard deviations of its place to the side, in cells, where a robot has about 0.2 to spare. It
 * stops to glance at a wall before it passes the first, and at the second it is lost. Raising the
 * first to 0.054 saves a glance in three, and costs a collision in some hundreds of experiments.
 */
#define GLANCE_CELLS 0.046
#define LOST_CELLS 0.25
/* Turning on the spot must not leave its heading in more doubt than this, or echoes will be lost.
 */
#define GIDDY_RADIANS 0.08
#define BACK_OFF_CELLS 0.08

/* It may stop at any of so many marks along a cell. A hop of fewer than two is not worth a stop. */
enum { MARKS = 6, LEAST_HOP = 2, MOST_MISFITS = 2 };

/* From the robot to a point so many cells ahead of its cell's middle. */
static double east_mm_to(const ppl_ev3_robot *robot, double cells)
{
    return (robot->pose.x + cells * ppl_ev3_east_of(robot->pose.heading)) *
               robot->rig.config.cell_mm -
           robot->course.mean[EV3_EAST_MM];
}

static double south_mm_to(const ppl_ev3_robot *robot, double cells)
{
    return (robot->pose.y + cells * ppl_ev3_south_of(robot->pose.heading)) *
               robot->rig.config.cell_mm -
           robot->course.mean[EV3_SOUTH_MM];
}

/* The same, along the heading of its pose. */
static double mm_to(const ppl_ev3_robot *robot, double cells)
{
    return east_mm_to(robot, cells) * ppl_ev3_east_of(robot->pose.heading) +
           south_mm_to(robot, cells) * ppl_ev3_south_of(robot->pose.heading);
}

/* Rolls until such a point is abeam. */
static ppl_status roll_to(ppl_ev3_robot *robot, double cells, ppl_ev3_way *way, ppl_error *error)
{
    const double most = 1.5 * robot->rig.config.cell_mm;
    const double radians = robot->course.mean[EV3_RADIANS];
    const double mm =
        east_mm_to(robot, cells) * sin(radians) - south_mm_to(robot, cells) * cos(radians);
    return ppl_ev3_roll(&robot->rig, &robot->course, fmin(fmax(mm, -most), most), way, error);
}

/* Faces the way of its pose, and so many radians to the right of that. */
static ppl_status face(ppl_ev3_robot *robot, double radians, double within, ppl_error *error)
{
    return ppl_ev3_face(&robot->rig, &robot->course, robot->pose.heading * M_PI_2 + radians, within,
                        error);
}

ppl_status ppl_ev3_robot_square_up(ppl_ev3_robot *robot, ppl_error *error)
{
    return face(robot, 0, SQUARE_RADIANS, error);
}

static double radians_off(const ppl_ev3_robot *robot, double radians)
{
    return remainder(radians - robot->pose.heading * M_PI_2, 2 * M_PI);
}

/* Heads for the middle of the next cell, which takes back any drift to the side. */
static ppl_status steer(ppl_ev3_robot *robot, ppl_error *error)
{
    const double off = radians_off(robot, atan2(east_mm_to(robot, 1), -south_mm_to(robot, 1)));
    return face(robot, fmin(fmax(off, -STEERING_RADIANS), STEERING_RADIANS), AIM_RADIANS, error);
}

static ppl_status check_course(const ppl_ev3_robot *robot, ppl_error *error)
{
    if (hypot(east_mm_to(robot, 0), south_mm_to(robot, 0)) > robot->rig.config.cell_mm / 2 ||
        fabs(radians_off(robot, robot->course.mean[EV3_RADIANS])) > M_PI_4)
        return PPL_FAIL(error, PPL_E_UNREACHABLE, EV3_PUSHED);
    return PPL_OK;
}

static uint8_t *walls_here(ppl_ev3_robot *robot)
{
    return &robot->walls[(uint32_t)robot->pose.y % EV3_WALL_SPAN]
                        [(uint32_t)robot->pose.x % EV3_WALL_SPAN];
}

bool ppl_ev3_robot_blocked(ppl_ev3_robot *robot)
{
    return *walls_here(robot) >> robot->pose.heading & 1;
}

static bool too_near(const ppl_ev3_robot *robot, double distance_mm)
{
    return distance_mm < mm_to(robot, 1) + robot->rig.config.clearance_mm;
}

/* No echo is no proof of free space: only an echo from further off takes an obstacle away. */
static void note_echo(ppl_ev3_robot *robot, double distance_mm)
{
    const uint8_t ahead = (uint8_t)(1U << robot->pose.heading);
    if (too_near(robot, distance_mm))
        *walls_here(robot) |= ahead;
    else if (isfinite(distance_mm))
        *walls_here(robot) &= (uint8_t)~ahead;
}

/* Corrects the course by a reading, and tells whether its echo was a wall's. */
static bool take_bearings(ppl_ev3_robot *robot, const ppl_ev3_reading *reading)
{
    const ppl_ev3_config *config = &robot->rig.config;
    ppl_ev3_reckon(&robot->course, config, reading->odometers);
    ppl_ev3_fix_by_gyro(&robot->course, reading->gyro_degrees);
    return config->keeps_to_walls &&
           ppl_ev3_fix_by_wall(&robot->course, config, reading->distance_mm);
}

/* A wall is likelier than anything else, so the robot may be further astray than it thought. */
static bool think_again(ppl_ev3_robot *robot, double echo_mm)
{
    ppl_ev3_course_doubt(&robot->course);
    return ppl_ev3_fix_by_wall(&robot->course, &robot->rig.config, echo_mm);
}

/* Reads the sensors. An obstacle is remembered, so a new one must show in two readings. */
static ppl_status look(ppl_ev3_robot *robot, ppl_error *error)
{
    PPL_TRY(ppl_ev3_rig_read(&robot->rig, &robot->reading, error));
    if (too_near(robot, robot->reading.distance_mm) && !ppl_ev3_robot_blocked(robot))
        PPL_TRY(ppl_ev3_rig_read(&robot->rig, &robot->reading, error));
    note_echo(robot, robot->reading.distance_mm);
    return PPL_OK;
}

static ppl_status peek(ppl_ev3_robot *robot, double radians, ppl_ev3_reading *reading,
                       ppl_error *error)
{
    PPL_TRY(face(robot, radians, GLANCE_RADIANS, error));
    return ppl_ev3_rig_read(&robot->rig, reading, error);
}

ppl_status ppl_ev3_robot_glance(ppl_ev3_robot *robot, double radians, double *percent,
                                ppl_error *error)
{
    ppl_ev3_reading reading;
    PPL_TRY(peek(robot, radians, &reading, error));
    take_bearings(robot, &reading);
    *percent = reading.light_percent;
    return PPL_OK;
}

/* The doubt in its place to the side, in cells, once it has rolled to a mark. */
static double side_doubt(const ppl_ev3_robot *robot, int mark)
{
    if (!robot->rig.config.keeps_to_walls)
        return 0;
    return ppl_ev3_side_doubt_mm(&robot->course, robot->pose.heading,
                                 mm_to(robot, (double)mark / MARKS)) /
           robot->rig.config.cell_mm;
}

/* Measures from a wall on the left, or else from one on the right. */
static ppl_status find_side(ppl_ev3_robot *robot, int mark, ppl_error *error)
{
    for (int side = -1; side <= 1; side += 2) {
        ppl_ev3_reading reading;
        /* By way of straight ahead, so that its turns cancel. */
        if (side > 0)
            PPL_TRY(face(robot, 0, 2 * GLANCE_RADIANS, error));
        PPL_TRY(peek(robot, side * M_PI_2, &reading, error));
        robot->light_aside = fmin(robot->light_aside, reading.light_percent);
        if (take_bearings(robot, &reading)) {
            robot->misfits = 0;
            return PPL_OK;
        }
        if (isinf(reading.distance_mm))
            continue;
        if (++robot->misfits == MOST_MISFITS)
            return PPL_FAIL(error, PPL_E_UNREACHABLE,
                            EV3_LOST "the walls beside it are not where its cells end. It has "
                                     "slipped or been moved, or its sizes are wrong");
        if (think_again(robot, reading.distance_mm)) {
            robot->misfits = 0;
            return PPL_OK;
        }
    }
    if (side_doubt(robot, mark) > LOST_CELLS)
        return PPL_FAIL(error, PPL_E_UNREACHABLE,
                        EV3_LOST "it has gone too far with no echo from a wall beside it. If there "
                                 "are none, set keep-to-walls to no");
    return PPL_OK;
}

/* Rolls to a mark, each time as far as it is sure of. A late glance tells most of its heading. */
static ppl_status roll_with_care(ppl_ev3_robot *robot, int end, ppl_ev3_way *way, ppl_error *error)
{
    bool has_glanced = false;
    for (int at = 0; at < end && *way == EV3_WAY_CLEAR;) {
        int to = end;
        while (to > at && side_doubt(robot, to) > GLANCE_CELLS)
            to--;
        if (to < end && to < at + LEAST_HOP) {
            if (!has_glanced) {
                PPL_TRY(find_side(robot, at, error));
                has_glanced = true;
                continue;
            }
            /* With no wall to hear, more stops would not help. */
            const bool has_wall = side_doubt(robot, at) < GLANCE_CELLS || robot->misfits > 0;
            to = has_wall && at + LEAST_HOP < end ? at + LEAST_HOP : end;
        }
        PPL_TRY(steer(robot, error));
        PPL_TRY(roll_to(robot, (double)to / MARKS, way, error));
        at = to;
        has_glanced = false;
    }
    return PPL_OK;
}

static ppl_status go_forward(ppl_ev3_robot *robot, ppl_error *error)
{
    ppl_ev3_way way = EV3_WAY_CLEAR;
    PPL_TRY(roll_with_care(robot, MARKS, &way, error));
    if (way == EV3_WAY_BLOCKED)
        note_echo(robot, 0);
    if (way != EV3_WAY_CLEAR)
        return roll_to(robot, 0, NULL, error);
    robot->pose.x += ppl_ev3_east_of(robot->pose.heading);
    robot->pose.y += ppl_ev3_south_of(robot->pose.heading);
    return PPL_OK;
}

/* Only a roll shows the heading, so after many turns it goes out a little way and back. */
static ppl_status steady(ppl_ev3_robot *robot, ppl_error *error)
{
    ppl_ev3_way way = EV3_WAY_CLEAR;
    PPL_TRY(roll_with_care(robot, MARKS / 2, &way, error));
    PPL_TRY(find_side(robot, MARKS / 2, error));
    PPL_TRY(ppl_ev3_robot_square_up(robot, error));
    return roll_to(robot, 0, NULL, error);
}

/* A wall that is too near gives no echo, like one too far. Backing off a little tells which. */
static ppl_status look_from_further_back(ppl_ev3_robot *robot, ppl_error *error)
{
    PPL_TRY(roll_to(robot, -BACK_OFF_CELLS, NULL, error));
    PPL_TRY(look(robot, error));
    return isinf(robot->reading.distance_mm) ? roll_to(robot, 0, NULL, error) : PPL_OK;
}

static bool is_giddy(ppl_ev3_robot *robot)
{
    return robot->rig.config.keeps_to_walls && !ppl_ev3_robot_blocked(robot) &&
           isfinite(robot->reading.distance_mm) &&
           ppl_ev3_doubt(&robot->course, EV3_RADIANS) >
               fmax(GIDDY_RADIANS,
                    1.5 * robot->rig.config.placing_degrees * EV3_RADIANS_PER_DEGREE);
}

ppl_status ppl_ev3_robot_move(ppl_ev3_robot *robot, ppl_move move, ppl_error *error)
{
    /* The world may have changed since the last reading, or that reading may have been false. */
    ppl_ev3_sample sample;
    PPL_TRY(ppl_ev3_rig_sample(&robot->rig, &sample, error));
    ppl_ev3_reckon(&robot->course, &robot->rig.config, sample.odometers);
    PPL_TRY(check_course(robot, error));
    const bool in_doubt = ppl_ev3_robot_blocked(robot) || too_near(robot, 10 * sample.distance_cm);
    if (isnan(sample.distance_cm) || (move == PPL_FORWARD && in_doubt))
        PPL_TRY(look(robot, error));

    robot->light_aside = NAN;
    if (move == PPL_FORWARD && ppl_ev3_robot_blocked(robot))
        return PPL_OK;
    if (move == PPL_FORWARD) {
        PPL_TRY(go_forward(robot, error));
    } else {
        if (is_giddy(robot))
            PPL_TRY(steady(robot, error));
        robot->pose.heading = (robot->pose.heading + (move == PPL_RIGHT ? 1 : 3)) % 4;
    }
    PPL_TRY(ppl_ev3_robot_square_up(robot, error));
    PPL_TRY(look(robot, error));
    if (move != PPL_FORWARD && robot->rig.config.keeps_to_walls &&
        isinf(robot->reading.distance_mm))
        PPL_TRY(look_from_further_back(robot, error));
    /* The wall beyond the next cell seems to block the way if the robot has come too far. */
    const double echo_mm = robot->reading.distance_mm;
    if (!take_bearings(robot, &robot->reading) && robot->rig.config.keeps_to_walls &&
        too_near(robot, echo_mm))
        think_again(robot, echo_mm);
    note_echo(robot, echo_mm);
    return check_course(robot, error);
}

ppl_status ppl_ev3_robot_home(ppl_ev3_robot *robot, ppl_error *error)
{
    ppl_ev3_rig *rig = &robot->rig;
    PPL_TRY(rig->brick.type->call(rig->brick.self, &rig->wiring, EV3_CALL_ANSWERED, error));
    robot->pose = (ppl_pose){0};
    robot->misfits = 0;
    robot->light_aside = NAN;
    memset(robot->walls, 0, sizeof robot->walls);
    ppl_ev3_course_place(&robot->course, &rig->config);
    PPL_TRY(look(robot, error));
    memcpy(robot->course.odometers, robot->reading.odometers, sizeof robot->course.odometers);
    if (!take_bearings(robot, &robot->reading) && rig->config.keeps_to_walls &&
        isfinite(robot->reading.distance_mm))
        think_again(robot, robot->reading.distance_mm);
    return PPL_OK;
}

ppl_status ppl_ev3_robot_request(ppl_ev3_robot *robot, ppl_ev3_call call, const char *request,
                                 ppl_error *error)
{
    ppl_ev3_rig *rig = &robot->rig;
    /* Wheels that hold their place would fight the hands that carry the robot. */
    PPL_TRY(rig->brick.type->stop(rig->brick.self, false, error));
    PPL_TRY(rig->brick.type->call(rig->brick.self, &rig->wiring, call, error));
    return request && rig->host.prompt ? rig->host.prompt(rig->host.user, request, error) : PPL_OK;
}

ppl_status ppl_ev3_robot_open(ppl_ev3_robot *robot, bool ev3dev, const char *argument,
                              const char *beacon, const ppl_host *host, ppl_error *error)
{
    ppl_ev3_rig *rig = &robot->rig;
    rig->host = *host;
    ppl_ev3_course_begin(&robot->course, rig->config.measured);
    PPL_TRY(ev3dev ? ppl_ev3_open_sysfs(argument, host, &rig->brick, error)
                   : ppl_ev3_open_direct(argument, beacon, host, &rig->brick, error));
    return ppl_ev3_rig_open(rig, error);
}
