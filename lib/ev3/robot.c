#include "ev3/robot.h"

#include "ev3/devices.h"
#include "ev3/wait.h"

#include <stdlib.h>
#include <string.h>

/* The firmware never notices a stall, so a move may stand still only this long. */
#define STALL_SECONDS 1.5
/* Half of what a large motor does, so a move is given twice the time that it should need. */
#define SLOWEST_DEGREES_PER_SECOND_PER_PERCENT 5.0
/* How far short of its target a wheel may end. */
#define SLACK_DEGREES 15

static const int32_t east_of[] = {0, 1, 0, -1};
static const int32_t south_of[] = {-1, 0, 1, 0};

/* The ground covered by one degree of a motor. */
static double mm_per_degree(const ppl_ev3_config *config)
{
    return (config->reversed ? -1 : 1) * config->wheel_mm * M_PI / 360;
}

/* An odometer may wrap round. */
static double degrees_between(int32_t before, int32_t after)
{
    return (int32_t)((uint32_t)after - (uint32_t)before);
}

static void reckon(ppl_ev3_robot *robot, const int32_t *odometers)
{
    const ppl_ev3_config *config = &robot->rig.config;
    double mm[EV3_WHEELS];
    for (int wheel = 0; wheel < EV3_WHEELS; wheel++) {
        mm[wheel] =
            degrees_between(robot->odometers[wheel], odometers[wheel]) * mm_per_degree(config);
        robot->odometers[wheel] = odometers[wheel];
    }
    const double ahead = (mm[EV3_LEFT] + mm[EV3_RIGHT]) / 2;
    const double turn = (mm[EV3_LEFT] - mm[EV3_RIGHT]) / config->track_mm;
    robot->east_mm += ahead * sin(robot->radians + turn / 2);
    robot->south_mm -= ahead * cos(robot->radians + turn / 2);
    robot->radians += turn;
}

static double mm_ahead_to(const ppl_ev3_robot *robot, ppl_pose pose)
{
    const double cell = robot->rig.config.cell_mm;
    return (pose.x * cell - robot->east_mm) * sin(robot->radians) -
           (pose.y * cell - robot->south_mm) * cos(robot->radians);
}

static double radians_to(const ppl_ev3_robot *robot, ppl_pose pose)
{
    return remainder(pose.heading * M_PI_2 - robot->radians, 2 * M_PI);
}

/* This also bounds the next move, whatever the odometers say. */
static ppl_status check_course(const ppl_ev3_robot *robot, ppl_error *error)
{
    const double cell = robot->rig.config.cell_mm;
    if (hypot(robot->pose.x * cell - robot->east_mm, robot->pose.y * cell - robot->south_mm) >
            cell / 2 ||
        fabs(radians_to(robot, robot->pose)) > M_PI_4)
        return PPL_FAIL(error, PPL_E_PROTOCOL,
                        "the EV3 has lost its place: it was pushed, or a motor was unplugged");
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

/* No echo is no proof of free space: only an echo from further off takes an obstacle away. */
static void note_echo(ppl_ev3_robot *robot, double distance_mm)
{
    const ppl_ev3_config *config = &robot->rig.config;
    const uint8_t ahead = (uint8_t)(1U << robot->pose.heading);
    if (distance_mm < config->cell_mm + config->clearance_mm)
        *walls_here(robot) |= ahead;
    else if (isfinite(distance_mm))
        *walls_here(robot) &= (uint8_t)~ahead;
}

/* Gives the degrees that the wheel which is further behind has still to turn, and that wheel. */
static double degrees_left(const ppl_ev3_robot *robot, const ppl_ev3_motion *motion,
                           const ppl_ev3_sample *sample, int *laggard)
{
    double left[EV3_WHEELS];
    for (int wheel = 0; wheel < EV3_WHEELS; wheel++) {
        const double done = degrees_between(robot->odometers[wheel], sample->odometers[wheel]);
        left[wheel] = copysign(1, motion->degrees[wheel]) * (motion->degrees[wheel] - done);
    }
    *laggard = left[EV3_RIGHT] > left[EV3_LEFT] ? EV3_RIGHT : EV3_LEFT;
    return left[*laggard];
}

/*
 * Polls a move to its end. If obstructed is not NULL the way ahead is watched, and the wait ends
 * early, with the wheels still turning, when two samples running put something in it.
 */
static ppl_status follow(ppl_ev3_robot *robot, const ppl_ev3_motion *motion, bool *obstructed,
                         ppl_error *error)
{
    ppl_ev3_rig *rig = &robot->rig;
    const double begun = ppl_clock_seconds();
    double least_left = abs(motion->degrees[EV3_LEFT]);
    const double deadline =
        begun + STALL_SECONDS +
        least_left / (SLOWEST_DEGREES_PER_SECOND_PER_PERCENT * motion->speed_percent);
    double progress_at = begun;
    double last_echo_cm = INFINITY;
    for (;;) {
        ppl_ev3_sample sample;
        int laggard = 0;
        PPL_TRY(ppl_ev3_back_off(&rig->host, begun, error));
        PPL_TRY(ppl_ev3_rig_sample(rig, &sample, error));
        const double left = degrees_left(robot, motion, &sample, &laggard);
        if (!sample.moving && left <= SLACK_DEGREES)
            return PPL_OK;

        if (obstructed && isnan(sample.distance_cm))
            return PPL_FAIL(error, PPL_E_DISCONNECTED,
                            "the EV3's ultrasonic sensor on port %s gives no reading",
                            ppl_ev3_port_name(rig->wiring.distance));
        const double needed_mm =
            left * fabs(mm_per_degree(&rig->config)) + rig->config.clearance_mm / 2;
        if (obstructed && 10 * fmax(last_echo_cm, sample.distance_cm) < needed_mm) {
            *obstructed = true;
            return PPL_OK;
        }
        if (isfinite(sample.distance_cm))
            last_echo_cm = sample.distance_cm;

        const double now = ppl_clock_seconds();
        if (left < least_left) {
            least_left = left;
            progress_at = now;
        }
        if (now > fmin(deadline, progress_at + STALL_SECONDS))
            return PPL_FAIL(error, PPL_E_TIMEOUT,
                            "the EV3's move did not finish: the wheel on port %s is jammed, or "
                            "the battery is flat",
                            ppl_ev3_port_name(EV3_SENSORS + rig->wiring.wheels[laggard].index));
    }
}

/* Rolls the left wheel by mm, and the right one the same way or, in a spin, the other way. */
static ppl_status roll(ppl_ev3_robot *robot, double mm, bool spin, bool *obstructed,
                       ppl_error *error)
{
    ppl_ev3_rig *rig = &robot->rig;
    const int32_t degrees = (int32_t)lround(mm / mm_per_degree(&rig->config));
    const ppl_ev3_motion motion = {{degrees, spin ? -degrees : degrees},
                                   (int32_t)rig->config.speed_percent};
    PPL_TRY(ppl_ev3_pause(&rig->host, 0, error));
    PPL_TRY(rig->brick.type->start(rig->brick.self, &rig->wiring, &motion, error));
    return follow(robot, &motion, obstructed, error);
}

static ppl_status read_at_rest(ppl_ev3_robot *robot, ppl_error *error)
{
    PPL_TRY(ppl_ev3_rig_read(&robot->rig, &robot->reading, error));
    reckon(robot, robot->reading.odometers);
    return PPL_OK;
}

static ppl_status go_forward(ppl_ev3_robot *robot, ppl_error *error)
{
    if (ppl_ev3_robot_blocked(robot))
        return PPL_OK;
    ppl_pose next = robot->pose;
    next.x += east_of[next.heading];
    next.y += south_of[next.heading];
    bool obstructed = false;
    PPL_TRY(roll(robot, mm_ahead_to(robot, next), false, &obstructed, error));
    if (!obstructed) {
        robot->pose = next;
        return PPL_OK;
    }
    /* Something has come into the way: back to the middle of the cell. */
    PPL_TRY(ppl_ev3_rig_stop(&robot->rig, error));
    note_echo(robot, 0);
    PPL_TRY(read_at_rest(robot, error));
    const double back = fmax(mm_ahead_to(robot, robot->pose), -1.5 * robot->rig.config.cell_mm);
    return roll(robot, fmin(back, 0), false, NULL, error);
}

static ppl_status turn(ppl_ev3_robot *robot, uint32_t quarters_clockwise, ppl_error *error)
{
    robot->pose.heading = (robot->pose.heading + quarters_clockwise) % 4;
    const double mm = radians_to(robot, robot->pose) * robot->rig.config.track_mm / 2;
    return roll(robot, mm, true, NULL, error);
}

ppl_status ppl_ev3_robot_move(ppl_ev3_robot *robot, ppl_move move, ppl_error *error)
{
    /* The world may have changed since the last reading; this look can only forbid a move. */
    ppl_ev3_sample sample;
    PPL_TRY(ppl_ev3_rig_sample(&robot->rig, &sample, error));
    reckon(robot, sample.odometers);
    if (isnan(sample.distance_cm)) {
        PPL_TRY(read_at_rest(robot, error));
        sample.distance_cm = robot->reading.distance_mm / 10;
    }
    if (!ppl_ev3_robot_blocked(robot))
        note_echo(robot, 10 * sample.distance_cm);
    PPL_TRY(check_course(robot, error));

    PPL_TRY(move == PPL_FORWARD ? go_forward(robot, error)
                                : turn(robot, move == PPL_RIGHT ? 1 : 3, error));
    PPL_TRY(read_at_rest(robot, error));
    note_echo(robot, robot->reading.distance_mm);
    return check_course(robot, error);
}

ppl_status ppl_ev3_robot_home(ppl_ev3_robot *robot, ppl_error *error)
{
    ppl_ev3_rig *rig = &robot->rig;
    PPL_TRY(rig->brick.type->call(rig->brick.self, &rig->wiring, EV3_CALL_ANSWERED, error));
    PPL_TRY(read_at_rest(robot, error));
    robot->pose = (ppl_pose){0};
    robot->east_mm = robot->south_mm = robot->radians = 0;
    memset(robot->walls, 0, sizeof robot->walls);
    note_echo(robot, robot->reading.distance_mm);
    return PPL_OK;
}

ppl_status ppl_ev3_robot_request(ppl_ev3_robot *robot, ppl_ev3_call call, const char *request,
                                 ppl_error *error)
{
    ppl_ev3_rig *rig = &robot->rig;
    /* Wheels that hold their place would fight the hands that carry the robot. */
    PPL_TRY(rig->brick.type->stop(rig->brick.self, false, error));
    PPL_TRY(rig->brick.type->call(rig->brick.self, &rig->wiring, call, error));
    return rig->host.prompt ? rig->host.prompt(rig->host.user, request, error) : PPL_OK;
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
