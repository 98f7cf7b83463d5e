/*
 * Only one lamp is lit, and its light does not pass through walls. So the room's light is what the
 * sensor reads when it faces a wall, or the lesser of two readings at right angles. And a light
 * well above the room's that is seen with a wall straight ahead is in this very cell, however
 * strong or weak the lamp is. The thresholds only grade the distances short of that.
 */
#include "ev3/lamp.h"

#include "base/check.h"

/* In its own cell, a lamp gives at least this share of what the first threshold asks. */
#define NEAR_SHARE 0.25
/* The last step to a lamp multiplies its light by 2 or more, and in a corridor no other by 1.5. */
#define LAST_STEP_RATIO 1.7
/* Of what a lamp adds ahead, about this much is seen on the walls beside the next cell. */
#define SCATTER_SHARE 0.1
/* Most of the sensor's view to one side. */
#define SCAN_RADIANS 0.45

static double calibrated_room(const ppl_ev3_config *config)
{
    /* A config that does not say has its last threshold a little above the room. */
    const double last = config->thresholds[config->threshold_count - 1];
    return config->room_percent > 0 ? config->room_percent : fmax(0.8 * last, last - 3);
}

/* The least light that a lamp adds at so many cells. */
static double least_added(const ppl_ev3_config *config, uint32_t cells)
{
    return config->thresholds[cells] - calibrated_room(config);
}

static double near_percent(const ppl_ev3_lamp *lamp, const ppl_ev3_config *config)
{
    return fmax(NEAR_SHARE * least_added(config, 0),
                2 * ppl_ev3_least_contrast(lamp->room_percent));
}

static bool is_lit(const ppl_ev3_lamp *lamp, const ppl_ev3_config *config, double percent)
{
    return percent - lamp->room_percent >= fmax(least_added(config, config->threshold_count - 1),
                                                ppl_ev3_least_contrast(lamp->room_percent));
}

/* A way may be blocked by a wall that is only a little too near, beyond the next cell's lamp. */
static bool faces_wall(ppl_ev3_robot *robot)
{
    const double mm = robot->reading.distance_mm;
    return ppl_ev3_robot_blocked(robot) &&
           (isinf(mm) || mm + robot->rig.config.sensor_mm < robot->rig.config.cell_mm);
}

/* Before is the reading one cell back along this line, or infinity. */
static bool seems_here(const ppl_ev3_lamp *lamp, ppl_ev3_robot *robot, double before)
{
    const ppl_ev3_config *config = &robot->rig.config;
    const double added = lamp->percent - lamp->room_percent;
    if (faces_wall(robot))
        return added >= near_percent(lamp, config);
    return !config->lamps_at_walls && added >= least_added(config, 0) &&
           added >= LAST_STEP_RATIO * (before - lamp->room_percent);
}

static bool has_grown(const ppl_ev3_lamp *lamp, double before)
{
    return lamp->percent >= 100 || lamp->percent - before >= 2 * ppl_ev3_least_contrast(before);
}

static void note_room(ppl_ev3_lamp *lamp, double percent)
{
    lamp->room_percent = percent;
    lamp->knows_room = true;
}

/* A lamp ahead lights up the walls too: from near, so much that they tell only of a darker room. */
static void note_glance(ppl_ev3_lamp *lamp, const ppl_ev3_config *config, double aside)
{
    const double added = lamp->percent - aside;
    if (added >= near_percent(lamp, config))
        note_room(lamp, fmin(aside, lamp->room_percent));
    else if (added > -2 * ppl_ev3_least_contrast(aside))
        note_room(lamp, fmin(fmax(aside - SCATTER_SHARE * added, 0), lamp->percent));
}

static ppl_status measure_room(ppl_ev3_lamp *lamp, ppl_ev3_robot *robot, ppl_error *error)
{
    double aside = 0;
    PPL_TRY(ppl_ev3_robot_glance(robot, -M_PI_2, &aside, error));
    note_room(lamp, fmin(aside, lamp->percent));
    return ppl_ev3_robot_square_up(robot, error);
}

ppl_status ppl_ev3_lamp_scan(ppl_ev3_robot *robot, double *percent, ppl_error *error)
{
    for (int side = -1; side <= 1; side += 2) {
        double seen = 0;
        PPL_TRY(ppl_ev3_robot_glance(robot, side * SCAN_RADIANS, &seen, error));
        *percent = fmax(*percent, seen);
    }
    return ppl_ev3_robot_square_up(robot, error);
}

static uint32_t cells_off(const ppl_ev3_lamp *lamp, const ppl_ev3_config *config)
{
    uint32_t cells = 1;
    while (cells + 1 < config->threshold_count &&
           lamp->percent - lamp->room_percent < least_added(config, cells))
        cells++;
    return cells;
}

ppl_status ppl_ev3_lamp_judge(ppl_ev3_lamp *lamp, ppl_ev3_robot *robot, bool advanced,
                              ppl_error *error)
{
    const ppl_ev3_config *config = &robot->rig.config;
    if (!lamp->knows_room)
        lamp->room_percent = calibrated_room(config);
    if (!isnan(robot->light_aside))
        note_glance(lamp, config, robot->light_aside);
    const double before = advanced ? lamp->percent : INFINITY;
    const bool approached = advanced && is_lit(lamp, config, before);
    const bool blocked = faces_wall(robot);
    lamp->percent = robot->reading.light_percent;
    if (approached && blocked && !has_grown(lamp, before))
        PPL_TRY(ppl_ev3_lamp_scan(robot, &lamp->percent, error));

    /* A light that has grown on the way here is a lamp. Any other may be the room's. */
    if (seems_here(lamp, robot, before)
            ? !approached || !has_grown(lamp, before)
            : !blocked && !lamp->knows_room && is_lit(lamp, config, lamp->percent))
        PPL_TRY(measure_room(lamp, robot, error));

    if (seems_here(lamp, robot, before)) {
        lamp->cells = 0;
    } else if (!blocked && is_lit(lamp, config, lamp->percent)) {
        lamp->cells = cells_off(lamp, config);
    } else {
        lamp->cells = PPL_NONE;
        /* Down an open way it may be a faint lamp, so it counts for little. */
        note_room(lamp, blocked
                            ? lamp->percent
                            : fmin(lamp->percent, (lamp->percent + 3 * lamp->room_percent) / 4));
    }
    if (lamp->room_percent + near_percent(lamp, config) > 100)
        return PPL_FAIL(error, PPL_E_UNREACHABLE,
                        "the room's light, %d%%, is too bright for a lamp to stand out: dim it, "
                        "and check that the robot is not in the lamp's cell",
                        (int)lamp->room_percent);
    return PPL_OK;
}
