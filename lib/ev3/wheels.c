/*
 * A move of so many degrees would keep a jammed wheel under power for ever if the host went away.
 * So a trip is made of timed legs, each planned from what the odometers say is left. The later legs
 * are short and slow, and make up for ramps, load and overshoot. LEGO's regulator builds its power
 * from zero, so each leg is lengthened by what the last ones of its kind have lost.
 */
#include "ev3/wheels.h"

#include "ev3/devices.h"
#include "ev3/wait.h"

#include <string.h>

/* The firmware never notices a stall, so a move may stand still or run over only this long. */
#define STALL_SECONDS 1.5
/* A leg that would be shorter goes more slowly, so that the motors have time to reach its speed. */
#define LEG_SECONDS 0.25
/* A trip that would take longer has several legs. With the usual sizes, a cell takes one. */
#define FULL_LEG_SECONDS 2.3
/* A leg of which nothing was seen is over this long after it was due to be. */
#define UNSEEN_SECONDS 0.5

enum {
    SPIN_TOLERANCE_DEGREES = 3,
    MOST_LAG_DEGREES = 40,
    ROLL_TOLERANCE_DEGREES = 6,
    SLACK_DEGREES = 15, /* what may be left to the next trip when the legs run out */
    LONG_LEG_DEGREES = 30,
    SLOWEST_PERCENT = 5,
    STICTION_MS = 40,
    LONGEST_LEG_MS = 2500, /* for which the wheels may run on without the host */
    MOST_LEGS = 8,         /* besides two for each full one */
    MOST_ALARMS = 3
};

struct trip {
    ppl_ev3_rig *rig;
    ppl_ev3_course *course;
    bool spin;
    bool watchful;
    double degrees_left;           /* signed as the left wheel turns */
    int32_t odometers[EV3_WHEELS]; /* in the latest sample */
    double gained[EV3_WHEELS];     /* by the latest leg, the way that it went */
    bool alarm;                    /* echoes have cut the latest leg short */
};

/* Returns whether the wheels have all but stood still since the last sample. */
static bool note_odometers(struct trip *trip, const ppl_ev3_motion *motion,
                           const int32_t *odometers)
{
    bool steady = true;
    for (int wheel = 0; wheel < EV3_WHEELS; wheel++) {
        const double degrees = ppl_ev3_degrees_between(trip->odometers[wheel], odometers[wheel]) *
                               (trip->spin && wheel == EV3_RIGHT ? -1 : 1);
        trip->odometers[wheel] = odometers[wheel];
        trip->degrees_left -= degrees / 2;
        trip->gained[wheel] += motion->percent < 0 ? -degrees : degrees;
        steady &= fabs(degrees) <= 1;
    }
    return steady;
}

static int laggard(const struct trip *trip)
{
    return trip->gained[EV3_RIGHT] < trip->gained[EV3_LEFT] ? EV3_RIGHT : EV3_LEFT;
}

static ppl_status jammed(const struct trip *trip, ppl_error *error)
{
    return PPL_FAIL(error, PPL_E_TIMEOUT,
                    "the EV3's move did not finish: the wheel on port %s is jammed, the robot is "
                    "against something beside it, or the battery is flat",
                    ppl_ev3_port_name(EV3_SENSORS + trip->rig->wiring.wheels[laggard(trip)].index));
}

static bool in_the_way(const struct trip *trip, double echo_mm)
{
    const ppl_ev3_config *config = &trip->rig->config;
    return echo_mm < trip->degrees_left * ppl_ev3_mm_per_degree(config) + config->clearance_mm / 2;
}

/* Stops the wheels when two samples of the last three put something in the way. */
static ppl_status watch(struct trip *trip, double distance_cm, unsigned *recent, ppl_error *error)
{
    if (isnan(distance_cm))
        return PPL_FAIL(error, PPL_E_DISCONNECTED,
                        "the EV3's ultrasonic sensor on port %s gives no reading",
                        ppl_ev3_port_name(trip->rig->wiring.distance));
    const bool near = in_the_way(trip, 10 * distance_cm);
    trip->alarm = near && *recent & 3;
    *recent = *recent << 1 | near;
    return trip->alarm ? ppl_ev3_rig_stop(trip->rig, error) : PPL_OK;
}

/* Starts a leg, and polls it until the wheels are at rest. */
static ppl_status run_leg(struct trip *trip, const ppl_ev3_motion *motion, ppl_error *error)
{
    ppl_ev3_rig *rig = trip->rig;
    PPL_TRY(ppl_ev3_pause(&rig->host, 0, error));
    const double begun = ppl_clock_seconds();
    PPL_TRY(rig->brick.type->start(rig->brick.self, &rig->wiring, motion, error));
    const double due = ppl_clock_seconds() + motion->ms / 1000.0;

    trip->gained[EV3_LEFT] = trip->gained[EV3_RIGHT] = 0;
    trip->alarm = false;
    memcpy(trip->odometers, trip->course->odometers, sizeof trip->odometers);
    double most_gained = 0;
    double progress_at = ppl_clock_seconds();
    unsigned recent_echoes = 0;
    bool seen = rig->brick.confirms_moves;
    for (;;) {
        ppl_ev3_sample sample;
        PPL_TRY(ppl_ev3_back_off(&rig->host, begun, error));
        const double now = ppl_clock_seconds();
        PPL_TRY(ppl_ev3_rig_sample(rig, &sample, error));
        const bool steady = note_odometers(trip, motion, sample.odometers);
        seen |= sample.moving || trip->gained[laggard(trip)] > 0;
        if (!sample.moving && ((seen && steady) || now > due + UNSEEN_SECONDS))
            break;
        if (trip->watchful && sample.moving && !trip->alarm)
            PPL_TRY(watch(trip, sample.distance_cm, &recent_echoes, error));
        if (trip->gained[laggard(trip)] > most_gained) {
            most_gained = trip->gained[laggard(trip)];
            progress_at = now;
        }
        if (sample.moving && now > fmin(due, progress_at) + STALL_SECONDS)
            return jammed(trip, error);
    }
    /* Only at rest: the odometers of turning wheels are not read at the same instant. */
    ppl_ev3_reckon(trip->course, &rig->config, trip->odometers);
    if (seen && !trip->alarm)
        rig->tempo = fmin(1000 * (ppl_clock_seconds() - begun) / motion->ms, 1);
    return PPL_OK;
}

static ppl_ev3_motion plan_leg(const struct trip *trip, double degrees, int32_t extra_ms)
{
    const double pace = trip->rig->pace;
    const double percent = fmin(fmax(round(degrees / (pace * LEG_SECONDS)), SLOWEST_PERCENT),
                                trip->rig->config.speed_percent);
    const double speed = copysign(percent, trip->degrees_left);
    const double ms = 1000 * degrees / (percent * pace) + extra_ms;
    return (ppl_ev3_motion){.percent = (int32_t)speed,
                            .degrees_per_second = (int32_t)lround(speed * pace),
                            .ms = (int32_t)lround(fmin(ms, LONGEST_LEG_MS)),
                            .spin = trip->spin};
}

/* A reading at rest tells an obstacle from stray echoes. No echo settles nothing. */
static ppl_status judge_alarm(struct trip *trip, int alarms, ppl_ev3_way *way, ppl_error *error)
{
    ppl_ev3_reading reading;
    PPL_TRY(ppl_ev3_rig_read(trip->rig, &reading, error));
    if (in_the_way(trip, reading.distance_mm))
        *way = EV3_WAY_BLOCKED;
    else if (isinf(reading.distance_mm) || alarms == MOST_ALARMS)
        *way = EV3_WAY_DOUBTFUL;
    return PPL_OK;
}

static ppl_status travel(struct trip *trip, double tolerance, ppl_ev3_way *way, ppl_error *error)
{
    const double whole = fabs(trip->degrees_left);
    const double full_leg = FULL_LEG_SECONDS * trip->rig->pace * trip->rig->config.speed_percent;
    const int legs = MOST_LEGS + 2 * (int)(whole / full_leg);
    int32_t extra_ms = 0;
    int alarms = 0;
    for (int leg = 0; leg < legs && fabs(trip->degrees_left) > tolerance; leg++) {
        const double aim = fmin(fabs(trip->degrees_left), full_leg);
        double *lag = &trip->rig->lags[aim < 2 * LONG_LEG_DEGREES ? EV3_SHORT_LEG
                                       : trip->spin               ? EV3_LONG_SPIN
                                                                  : EV3_LONG_ROLL];
        const ppl_ev3_motion motion = plan_leg(trip, aim + *lag, extra_ms);
        PPL_TRY(run_leg(trip, &motion, error));
        /* This bounds the next leg, whatever the odometers say. */
        if (fabs(trip->degrees_left) > whole + LONG_LEG_DEGREES)
            return PPL_FAIL(error, PPL_E_UNREACHABLE, EV3_PUSHED);

        const double gained = trip->gained[laggard(trip)];
        if (trip->alarm)
            PPL_TRY(judge_alarm(trip, ++alarms, way, error));
        else if (aim >= LONG_LEG_DEGREES && gained < aim / 4)
            return jammed(trip, error);
        else if (gained < aim / 2)
            extra_ms += STICTION_MS;
        if (!trip->alarm) {
            const double lost = aim - (trip->gained[EV3_LEFT] + trip->gained[EV3_RIGHT]) / 2;
            *lag = fmin(fmax(*lag + lost / 2, 0), MOST_LAG_DEGREES);
        }
        if (*way != EV3_WAY_CLEAR)
            return PPL_OK;
    }
    return fabs(trip->degrees_left) <= fmax(tolerance, SLACK_DEGREES) ? PPL_OK
                                                                      : jammed(trip, error);
}

ppl_status ppl_ev3_face(ppl_ev3_rig *rig, ppl_ev3_course *course, double radians, double within,
                        ppl_error *error)
{
    const double degrees_per_radian = rig->config.track_mm / 2 / (1 + course->mean[EV3_OVERTURN]) /
                                      ppl_ev3_mm_per_degree(&rig->config);
    const double turn = remainder(radians - course->mean[EV3_RADIANS], 2 * M_PI);
    struct trip spin = {rig, course, .spin = true, .degrees_left = turn * degrees_per_radian};
    return travel(&spin, fmax(within * fabs(degrees_per_radian), SPIN_TOLERANCE_DEGREES),
                  &(ppl_ev3_way){EV3_WAY_CLEAR}, error);
}

ppl_status ppl_ev3_roll(ppl_ev3_rig *rig, ppl_ev3_course *course, double mm, ppl_ev3_way *way,
                        ppl_error *error)
{
    struct trip roll = {rig, course, .watchful = way != NULL,
                        .degrees_left = mm / (1 + course->mean[EV3_STRETCH]) /
                                        ppl_ev3_mm_per_degree(&rig->config)};
    ppl_ev3_way met = EV3_WAY_CLEAR;
    PPL_TRY(travel(&roll, ROLL_TOLERANCE_DEGREES, &met, error));
    if (way)
        *way = met;
    return PPL_OK;
}
