/* Measuring the light on the way to each lamp, and the robot's sizes on those drives. */
#include "base/check.h"
#include "base/sized.h"
#include "ev3/lamp.h"

#include <stdio.h>
#include <string.h>

/* How far the ultrasonic sensor and the wheels may disagree on the length of a cell. */
#define TRAVEL_TOLERANCE 0.1
/* Turns are measured once they are known to this share: about a degree in a quarter turn. */
#define TURN_DOUBT 0.012

enum { MOST_LAPS = 3 };

/* What the lamps add to the room's light, by the cells from them. */
typedef struct lighting {
    double sums[EV3_MAX_THRESHOLDS];
    uint32_t lamps[EV3_MAX_THRESHOLDS]; /* that were seen from so far */
    double faintest;                    /* of all that was added */
    double room;                        /* at the latest lamp */
} lighting;

/* The readings on the way to one lamp. */
typedef struct approach {
    double cells[EV3_MAX_THRESHOLDS]; /* [count] from the start to the lamp */
    uint32_t count;
} approach;

/* Turns are not yet measured, so it never winds further than half a turn from north. */
static ppl_status turn_to(ppl_ev3_robot *robot, int *quarters, int wanted, ppl_error *error)
{
    for (; *quarters != wanted; *quarters += *quarters < wanted ? 1 : -1)
        PPL_TRY(ppl_ev3_robot_move(robot, *quarters < wanted ? PPL_RIGHT : PPL_LEFT, error));
    return PPL_OK;
}

static ppl_status face_lamp(ppl_ev3_robot *robot, uint32_t lamp, double *room, ppl_error *error)
{
    int quarters = 0;
    int brightest = 0;
    double most = 0;
    double second = 0;
    double sum = 0;
    for (int way = -1; way <= 2; way++) {
        PPL_TRY(turn_to(robot, &quarters, way, error));
        const double percent = robot->reading.light_percent;
        brightest = percent > most ? way : brightest;
        second = fmax(second, fmin(percent, most));
        most = fmax(most, percent);
        sum += percent;
    }
    *room = (sum - most) / 3;
    if (most < (second + *room) / 2 + ppl_ev3_least_contrast(*room) / 2)
        return PPL_FAIL(error, PPL_E_UNREACHABLE,
                        "no lamp stands out from the start: the two brightest ways read %d%% and "
                        "%d%%. Light lamp %lu of %lu alone, nearer and in a straight line from the "
                        "robot, and dim the room",
                        (int)most, (int)second, (unsigned long)lamp + 1,
                        (unsigned long)robot->rig.config.lamps);
    return turn_to(robot, &quarters, brightest, error);
}

/* Compares the wheels with the echoes, over a move forward from where before was read. */
static ppl_status check_travel(const ppl_ev3_robot *robot, const ppl_ev3_reading *before,
                               ppl_error *error)
{
    const ppl_ev3_config *config = &robot->rig.config;
    double rolled = 0;
    for (int wheel = 0; wheel < EV3_WHEELS; wheel++)
        rolled +=
            ppl_ev3_degrees_between(before->odometers[wheel], robot->reading.odometers[wheel]) *
            ppl_ev3_mm_per_degree(config) / 2;
    const double mm = before->distance_mm - robot->reading.distance_mm;
    /* Without an echo at both ends there is nothing to compare. */
    if (!isfinite(mm) || fabs(mm / rolled - 1) <= TRAVEL_TOLERANCE)
        return PPL_OK;
    if (mm < 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the robot drove backwards: set reversed to %s",
                        config->reversed ? "no" : "yes");
    return PPL_FAIL(
        error, PPL_E_ARGUMENT,
        "the robot drove %ld mm where its wheels said %ld: wheel-mm should be about %ld",
        lround(mm), lround(rolled), lround(config->wheel_mm * mm / rolled));
}

static ppl_status go_on(ppl_ev3_robot *robot, ppl_error *error)
{
    const ppl_pose from = robot->pose;
    PPL_TRY(ppl_ev3_robot_move(robot, PPL_FORWARD, error));
    if (robot->pose.x == from.x && robot->pose.y == from.y)
        return PPL_FAIL(error, PPL_E_UNREACHABLE,
                        "the robot had to stop short of a cell: clear its way, and check "
                        "wheel-mm and cell-mm");
    return PPL_OK;
}

/* The lamp's cell is the last that the robot can enter, and the light must rise all the way. */
static ppl_status drive_to_lamp(ppl_ev3_robot *robot, double room, approach *way, ppl_error *error)
{
    *way = (approach){{robot->reading.light_percent}, 1};
    while (!ppl_ev3_robot_blocked(robot)) {
        if (way->count == EV3_MAX_THRESHOLDS)
            return PPL_FAIL(error, PPL_E_LIMIT, "start within %d cells of the lamp",
                            EV3_MAX_THRESHOLDS - 1);
        const ppl_ev3_reading before = robot->reading;
        PPL_TRY(go_on(robot, error));
        if (way->count == 1)
            PPL_TRY(check_travel(robot, &before, error));
        double percent = robot->reading.light_percent;
        const double last = way->cells[way->count - 1];
        if (ppl_ev3_robot_blocked(robot) && percent < 2 * last - room)
            PPL_TRY(ppl_ev3_lamp_scan(robot, &percent, error));
        if (percent < last - ppl_ev3_least_contrast(last))
            return PPL_FAIL(
                error, PPL_E_UNREACHABLE,
                "the light fell from %d%% to %d%% on the way to the lamp: stand the lamp against "
                "a wall or a board at the far side of its cell, at the height of the sensor",
                (int)last, (int)percent);
        way->cells[way->count++] = percent;
    }
    if (way->count < 2 ||
        way->cells[way->count - 1] < way->cells[way->count - 2] + ppl_ev3_least_contrast(room))
        return PPL_FAIL(
            error, PPL_E_UNREACHABLE,
            "the lamp's cell is no brighter than the one before: start at least a "
            "cell away, put the lamp at the height of the sensor, and dim it if it reads 100%%");
    return PPL_OK;
}

/* Back to the start and to the lamp again. The drift after each half turn shows how far it turned.
 */
static ppl_status lap(ppl_ev3_robot *robot, uint32_t cells, ppl_error *error)
{
    for (int leg = 0; leg < 2; leg++) {
        PPL_TRY(turn_to(robot, &(int){0}, 2, error));
        for (uint32_t cell = 0; cell < cells; cell++)
            PPL_TRY(go_on(robot, error));
    }
    return PPL_OK;
}

static ppl_status measure_turns(ppl_ev3_robot *robot, uint32_t cells, ppl_error *error)
{
    for (int laps = 0; laps == 0 || ppl_ev3_doubt(&robot->course, EV3_OVERTURN) > TURN_DOUBT;
         laps++) {
        if (laps == MOST_LAPS)
            return PPL_FAIL(error, PPL_E_UNREACHABLE,
                            "the robot could not measure its turns: it needs a hard wall beside "
                            "the way to the lamp, or keep-to-walls set to no");
        PPL_TRY(lap(robot, cells, error));
    }
    return PPL_OK;
}

static ppl_status measure_lamp(ppl_ev3_robot *robot, uint32_t lamp, lighting *light,
                               ppl_error *error)
{
    char request[192];
    snprintf(request, sizeof request,
             "Light lamp %lu of %lu alone, and put the robot in the middle of a cell in a straight "
             "line from it, facing north. It will turn round and drive there.",
             (unsigned long)lamp + 1, (unsigned long)robot->rig.config.lamps);
    if (lamp > 0)
        PPL_TRY(ppl_ev3_robot_request(robot, EV3_CALL_CARRY, NULL, error));
    PPL_TRY(ppl_ev3_robot_request(robot, lamp ? EV3_CALL_SWITCH : EV3_CALL_BEGIN, request, error));
    PPL_TRY(ppl_ev3_robot_home(robot, error));
    PPL_TRY(face_lamp(robot, lamp, &light->room, error));
    approach way;
    PPL_TRY(drive_to_lamp(robot, light->room, &way, error));
    for (uint32_t cells = 0; cells < way.count; cells++) {
        const double added = way.cells[way.count - 1 - cells] - light->room;
        light->sums[cells] += added;
        light->lamps[cells]++;
        light->faintest = fmin(light->faintest, added);
    }
    return lamp == 0 && robot->rig.config.keeps_to_walls
               ? measure_turns(robot, way.count - 1, error)
               : PPL_OK;
}

/* Each threshold lies halfway between two cells. Far cells that look alike share the last. */
static void set_thresholds(ppl_ev3_config *config, const lighting *light)
{
    const double room = fmax(round(10 * light->room) / 10, 0.1);
    /* Low, because a lamp may be seen from further off than it was here. */
    const double last = fmax(light->faintest, 2) / 4;
    uint32_t count = 0;
    for (; count + 1 < EV3_MAX_THRESHOLDS && light->lamps[count + 1] > 0; count++) {
        const double nearer = light->sums[count] / light->lamps[count];
        const double further = light->sums[count + 1] / light->lamps[count + 1];
        if (count > 0 && (nearer < further + 2 || further < last))
            break;
        config->thresholds[count] = fmin(round(10 * (room + (nearer + further) / 2)) / 10, 100);
    }
    config->thresholds[count] = round(10 * (room + last)) / 10;
    config->threshold_count = count + 1;
    config->room_percent = room;
    config->lamps_at_walls = true;
}

static ppl_status measure(ppl_ev3_robot *robot, ppl_error *error)
{
    ppl_ev3_config *config = &robot->rig.config;
    lighting light = {.faintest = INFINITY};
    ppl_ev3_course_begin(&robot->course, false);
    for (uint32_t lamp = 0; lamp < config->lamps; lamp++)
        PPL_TRY(measure_lamp(robot, lamp, &light, error));
    set_thresholds(config, &light);
    if (config->keeps_to_walls)
        ppl_ev3_course_measure(&robot->course, config);
    config->measured = config->keeps_to_walls;
    return PPL_OK;
}

static ppl_status calibrate(ppl_ev3_robot *robot, const char *spec, const ppl_setting *keys,
                            const char *path, const ppl_host *host, ppl_error *error)
{
    ppl_ev3_config *config = &robot->rig.config;
    *config = ppl_ev3_default_config();
    if (path)
        PPL_TRY(ppl_ev3_config_read(config, path, error));
    if (strlen(config->comments) > EV3_MAX_COMMENT_BYTES)
        return PPL_FAIL(error, PPL_E_LIMIT, "%s: calibration can keep only %d bytes of comments",
                        path, EV3_MAX_COMMENT_BYTES);
    const bool thresholds_given = ppl_settings_value(keys, "light-thresholds");
    /* The old file's level of the room belongs to its thresholds. */
    if (thresholds_given)
        config->room_percent = 0;
    for (; keys && keys->name; keys++)
        PPL_TRY(ppl_ev3_config_set(config, keys->name, keys->value, error));

    const ppl_host drivers = {.size = sizeof drivers, .kinds = ppl_ev3_kinds()};
    const ppl_body_kind *kind = ppl_body_kind_of(spec, &drivers);
    if (kind != drivers.kinds[0] && kind != drivers.kinds[1])
        return PPL_FAIL(error, PPL_E_ARGUMENT, "only an EV3 can be calibrated, not '%s'", spec);
    const char *colon = strchr(spec, ':');
    PPL_TRY(ppl_ev3_robot_open(robot, kind == drivers.kinds[1], colon ? colon + 1 : NULL,
                               EV3_BEACON, host, error));
    return thresholds_given ? PPL_OK : measure(robot, error);
}

ppl_status ppl_ev3_calibrate(const char *spec, const char *old_path, const ppl_setting *keys,
                             const ppl_host *host, char text[PPL_EV3_CONFIG_BYTES],
                             ppl_error *error)
{
    if (!spec || !text)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "calibration needs a spec, and room for its text");
    ppl_host whole;
    ppl_copy_sized(&whole, sizeof whole, host);
    ppl_ev3_robot robot = {0};
    const ppl_status status = calibrate(&robot, spec, keys, old_path, &whole, error);
    ppl_ev3_rig_close(&robot.rig);
    PPL_TRY(status);
    return ppl_ev3_config_print(&robot.rig.config, text, error);
}
