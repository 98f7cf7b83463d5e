/* Measuring the light on the way to a lamp, and checking the robot's sizes on that drive. */
#include "base/check.h"
#include "base/sized.h"
#include "ev3/robot.h"

#include <math.h>
#include <string.h>

/* The sensor gives whole percents, so readings closer than this cannot be told apart. */
#define LEAST_CONTRAST 2.0
/* How far the ultrasonic sensor and the wheels may disagree on the length of a cell. */
#define TRAVEL_TOLERANCE 0.1

typedef struct lighting {
    double dark;                      /* the most that was read while facing away from the lamp */
    double cells[EV3_MAX_THRESHOLDS]; /* [count] from the start to the lamp */
    uint32_t count;
} lighting;

static ppl_status face_lamp(ppl_ev3_robot *robot, lighting *light, ppl_error *error)
{
    double around[4];
    uint32_t brightest = 0;
    for (uint32_t heading = 0; heading < 4; heading++) {
        if (heading > 0)
            PPL_TRY(ppl_ev3_robot_move(robot, PPL_RIGHT, error));
        around[heading] = robot->reading.light_percent;
        brightest = around[heading] > around[brightest] ? heading : brightest;
    }
    for (uint32_t heading = 0; heading < 4; heading++)
        if (heading != brightest)
            light->dark = fmax(light->dark, around[heading]);
    if (around[brightest] < light->dark + LEAST_CONTRAST)
        return PPL_FAIL(error, PPL_E_UNREACHABLE,
                        "no lamp stands out from the start: the two brightest ways read %d%% and "
                        "%d%%. Light one lamp, in a straight line from the robot, and dim the room",
                        (int)around[brightest], (int)light->dark);
    while (robot->pose.heading != brightest)
        PPL_TRY(ppl_ev3_robot_move(robot, PPL_LEFT, error));
    return PPL_OK;
}

static ppl_status check_travel(const ppl_ev3_config *config, double mm, ppl_error *error)
{
    /* Without an echo at both ends there is nothing to compare. */
    if (!isfinite(mm) || fabs(mm / config->cell_mm - 1) <= TRAVEL_TOLERANCE)
        return PPL_OK;
    if (mm < 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the robot drove backwards: set reversed to %s",
                        config->reversed ? "no" : "yes");
    return PPL_FAIL(error, PPL_E_ARGUMENT,
                    "the robot drove %ld mm for a cell of %ld mm: wheel-mm should be about %ld",
                    lround(mm), lround(config->cell_mm),
                    lround(config->wheel_mm * mm / config->cell_mm));
}

/* The lamp's cell is the last that the robot can enter, or the last before the light falls. */
static ppl_status drive_to_lamp(ppl_ev3_robot *robot, lighting *light, ppl_error *error)
{
    light->cells[light->count++] = robot->reading.light_percent;
    while (!ppl_ev3_robot_blocked(robot)) {
        if (light->count == EV3_MAX_THRESHOLDS)
            return PPL_FAIL(error, PPL_E_LIMIT, "start within %d cells of the lamp",
                            EV3_MAX_THRESHOLDS - 1);
        const ppl_pose from = robot->pose;
        const double before = robot->reading.distance_mm;
        PPL_TRY(ppl_ev3_robot_move(robot, PPL_FORWARD, error));
        if (robot->pose.x == from.x && robot->pose.y == from.y)
            return PPL_FAIL(error, PPL_E_UNREACHABLE,
                            "the robot had to stop short of a cell: clear its way, and check "
                            "wheel-mm and cell-mm");
        PPL_TRY(check_travel(&robot->rig.config, before - robot->reading.distance_mm, error));
        if (robot->reading.light_percent < light->cells[light->count - 1] - LEAST_CONTRAST)
            break;
        light->cells[light->count++] = robot->reading.light_percent;
    }
    return PPL_OK;
}

/* Each threshold lies halfway between two cells. Far cells that look alike share the last. */
static ppl_status set_thresholds(ppl_ev3_config *config, const lighting *light, ppl_error *error)
{
    uint32_t count = 0;
    uint32_t cell = light->count - 1;
    for (; cell > 0 && light->cells[cell] >= light->cells[cell - 1] + LEAST_CONTRAST; cell--)
        config->thresholds[count++] = (light->cells[cell] + light->cells[cell - 1]) / 2;
    if (count == 0)
        return PPL_FAIL(error, PPL_E_UNREACHABLE,
                        "the lamp's cell is no brighter than the one before: start at least a "
                        "cell away, and put the lamp at the height of the sensor");
    /* Low, because another lamp may stand further off than this one. */
    const double faintest = fmin(light->cells[0], light->cells[cell]);
    config->thresholds[count++] = light->dark + fmax(faintest - light->dark, LEAST_CONTRAST) / 4;
    config->threshold_count = count;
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
    bool thresholds_given = false;
    for (; keys && keys->name; keys++) {
        PPL_TRY(ppl_ev3_config_set(config, keys->name, keys->value, error));
        thresholds_given |= strcmp(keys->name, "light-thresholds") == 0;
    }

    const ppl_host drivers = {.size = sizeof drivers, .kinds = ppl_ev3_kinds()};
    const ppl_body_kind *kind = ppl_body_kind_of(spec, &drivers);
    if (kind != drivers.kinds[0] && kind != drivers.kinds[1])
        return PPL_FAIL(error, PPL_E_ARGUMENT, "only an EV3 can be calibrated, not '%s'", spec);
    const char *colon = strchr(spec, ':');
    PPL_TRY(ppl_ev3_robot_open(robot, kind == drivers.kinds[1], colon ? colon + 1 : NULL,
                               EV3_BEACON, host, error));
    if (!thresholds_given) {
        lighting light = {0};
        PPL_TRY(ppl_ev3_robot_request(robot, EV3_CALL_BEGIN,
                                      "Light the first lamp, and put the robot at the start, in a "
                                      "straight line from it. It will turn round and drive there.",
                                      error));
        PPL_TRY(ppl_ev3_robot_home(robot, error));
        PPL_TRY(face_lamp(robot, &light, error));
        PPL_TRY(drive_to_lamp(robot, &light, error));
        PPL_TRY(set_thresholds(config, &light, error));
    }
    return PPL_OK;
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
