#include "ev3/robot.h"

#include "base/check.h"

#include <math.h>
#include <string.h>

/* The most that it steers off a compass point: at more of a slant, a wall may return no echo. */
#define STEERING_RADIANS 0.15

static const int32_t east_of[] = {0, 1, 0, -1};
static const int32_t south_of[] = {-1, 0, 1, 0};

static double east_mm_to(const ppl_ev3_robot *robot, ppl_pose pose)
{
    return pose.x * robot->rig.config.cell_mm - robot->course.east_mm;
}

static double south_mm_to(const ppl_ev3_robot *robot, ppl_pose pose)
{
    return pose.y * robot->rig.config.cell_mm - robot->course.south_mm;
}

/* Rolls until the middle of a cell is abeam. */
static ppl_status roll_to(ppl_ev3_robot *robot, ppl_pose pose, ppl_ev3_way *way, ppl_error *error)
{
    const double most = 1.5 * robot->rig.config.cell_mm;
    const double mm = east_mm_to(robot, pose) * sin(robot->course.radians) -
                      south_mm_to(robot, pose) * cos(robot->course.radians);
    return ppl_ev3_roll(&robot->rig, &robot->course, fmin(fmax(mm, -most), most), way, error);
}

/* Faces the way of its pose, and so many radians to the right of that. */
static ppl_status face(ppl_ev3_robot *robot, double radians, ppl_error *error)
{
    return ppl_ev3_face(&robot->rig, &robot->course, robot->pose.heading * M_PI_2 + radians, error);
}

static double radians_off(const ppl_ev3_robot *robot, double radians)
{
    return remainder(radians - robot->pose.heading * M_PI_2, 2 * M_PI);
}

static ppl_status check_course(const ppl_ev3_robot *robot, ppl_error *error)
{
    if (hypot(east_mm_to(robot, robot->pose), south_mm_to(robot, robot->pose)) >
            robot->rig.config.cell_mm / 2 ||
        fabs(radians_off(robot, robot->course.radians)) > M_PI_4)
        return PPL_FAIL(error, PPL_E_PROTOCOL, EV3_LOST);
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
    return distance_mm < robot->rig.config.cell_mm + robot->rig.config.clearance_mm;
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

/* Reads the sensors. An obstacle is remembered, so a new one must show in two readings. */
static ppl_status look(ppl_ev3_robot *robot, ppl_error *error)
{
    PPL_TRY(ppl_ev3_rig_read(&robot->rig, &robot->reading, error));
    if (too_near(robot, robot->reading.distance_mm) && !ppl_ev3_robot_blocked(robot))
        PPL_TRY(ppl_ev3_rig_read(&robot->rig, &robot->reading, error));
    ppl_ev3_reckon(&robot->rig, &robot->course, robot->reading.odometers);
    note_echo(robot, robot->reading.distance_mm);
    return PPL_OK;
}

/* Heads for the middle of the next cell, which takes back any drift to the side. */
static ppl_status go_forward(ppl_ev3_robot *robot, ppl_error *error)
{
    ppl_pose next = robot->pose;
    next.x += east_of[next.heading];
    next.y += south_of[next.heading];
    const double off =
        radians_off(robot, atan2(east_mm_to(robot, next), -south_mm_to(robot, next)));
    PPL_TRY(face(robot, fmin(fmax(off, -STEERING_RADIANS), STEERING_RADIANS), error));

    ppl_ev3_way way = EV3_WAY_CLEAR;
    PPL_TRY(roll_to(robot, next, &way, error));
    if (way == EV3_WAY_BLOCKED)
        note_echo(robot, 0);
    if (way != EV3_WAY_CLEAR)
        return roll_to(robot, robot->pose, NULL, error);
    robot->pose = next;
    return PPL_OK;
}

ppl_status ppl_ev3_robot_move(ppl_ev3_robot *robot, ppl_move move, ppl_error *error)
{
    /* The world may have changed since the last reading, or that reading may have been false. */
    ppl_ev3_sample sample;
    PPL_TRY(ppl_ev3_rig_sample(&robot->rig, &sample, error));
    ppl_ev3_reckon(&robot->rig, &robot->course, sample.odometers);
    const bool in_doubt = ppl_ev3_robot_blocked(robot) || too_near(robot, 10 * sample.distance_cm);
    if (isnan(sample.distance_cm) || (move == PPL_FORWARD && in_doubt))
        PPL_TRY(look(robot, error));
    PPL_TRY(check_course(robot, error));

    if (move != PPL_FORWARD)
        robot->pose.heading = (robot->pose.heading + (move == PPL_RIGHT ? 1 : 3)) % 4;
    else if (ppl_ev3_robot_blocked(robot))
        return PPL_OK;
    else
        PPL_TRY(go_forward(robot, error));
    PPL_TRY(face(robot, 0, error));
    PPL_TRY(look(robot, error));
    return check_course(robot, error);
}

ppl_status ppl_ev3_robot_home(ppl_ev3_robot *robot, ppl_error *error)
{
    ppl_ev3_rig *rig = &robot->rig;
    PPL_TRY(rig->brick.type->call(rig->brick.self, &rig->wiring, EV3_CALL_ANSWERED, error));
    robot->pose = (ppl_pose){0};
    memset(robot->walls, 0, sizeof robot->walls);
    PPL_TRY(look(robot, error));
    robot->course.east_mm = robot->course.south_mm = robot->course.radians = 0;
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
    PPL_TRY(ev3dev ? ppl_ev3_open_sysfs(argument, host, &rig->brick, error)
                   : ppl_ev3_open_direct(argument, beacon, host, &rig->brick, error));
    return ppl_ev3_rig_open(rig, error);
}
