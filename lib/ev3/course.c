/*
 * An extended Kalman filter. Odometers that show a roll of a and a turn of t move the robot by
 *
 *     a (1 + stretch)   and turn it by   t (1 + overturn) + a veer.
 *
 * Every wall stands between two cells, so an echo d along an axis measures the place on that axis,
 * up to whole cells:
 *
 *     place + sensor x cos(slant) + d = (k + 1/2) cell,   for the k that fits best.
 *
 * An echo says nothing of the heading. That and the robot's build follow from how the place to the
 * side has changed since the last such echo, through the covariance.
 */
#include "ev3/course.h"

#include <string.h>

/*
 * Standard deviations. Larger ones make the robot look at the walls more often; smaller ones make
 * it refuse true echoes.
 */
#define TURN_NOISE 0.01     /* of a turn */
#define PLAY_RADIANS 0.006  /* in any move, from the gears */
#define WANDER_RADIANS 2e-5 /* for each millimetre rolled */
#define ROLL_NOISE 0.005    /* of a roll */
#define SHUFFLE_MM 1.0      /* for each radian turned */
#define ECHO_MM 4.0
#define ECHO_NOISE 0.008 /* of the range */
#define GYRO_RADIANS 0.006
#define GYRO_DRIFT_RADIANS 0.007 /* in any move */

/* A measurement this many standard deviations from what was expected is of something else. */
#define GATE 3.5
/* At more of a slant, an echo may be from anything. */
#define SQUARE_RADIANS 0.3

static double square(double x)
{
    return x * x;
}

static void add_doubt(ppl_ev3_course *course, ppl_ev3_unknown unknown, double deviation)
{
    course->covariance[unknown][unknown] += square(deviation);
}

/* Sets an unknown afresh, with no tie to any other. */
static void assume(ppl_ev3_course *course, ppl_ev3_unknown unknown, double mean, double deviation)
{
    for (int i = 0; i < EV3_UNKNOWNS; i++)
        course->covariance[unknown][i] = course->covariance[i][unknown] = 0;
    course->mean[unknown] = mean;
    add_doubt(course, unknown, deviation);
}

/* One term of the Jacobian: the error in to grows by factor times that in from. */
static void pass_on(ppl_ev3_course *course, ppl_ev3_unknown to, ppl_ev3_unknown from, double factor)
{
    for (int i = 0; i < EV3_UNKNOWNS; i++)
        course->covariance[to][i] += factor * course->covariance[from][i];
    for (int i = 0; i < EV3_UNKNOWNS; i++)
        course->covariance[i][to] += factor * course->covariance[i][from];
}

/* Takes in a measurement of weights . unknowns that is off by surprise, unless that is too much. */
static bool correct(ppl_ev3_course *course, const double *weights, double surprise, double noise)
{
    double shared[EV3_UNKNOWNS] = {0};
    double variance = square(noise);
    for (int i = 0; i < EV3_UNKNOWNS; i++) {
        for (int j = 0; j < EV3_UNKNOWNS; j++)
            shared[i] += course->covariance[i][j] * weights[j];
        variance += weights[i] * shared[i];
    }
    if (square(surprise) > square(GATE) * variance)
        return false;
    for (int i = 0; i < EV3_UNKNOWNS; i++) {
        course->mean[i] += shared[i] * surprise / variance;
        for (int j = 0; j < EV3_UNKNOWNS; j++)
            course->covariance[i][j] -= shared[i] * shared[j] / variance;
    }
    return true;
}

void ppl_ev3_course_begin(ppl_ev3_course *course, bool measured)
{
    assume(course, EV3_STRETCH, 0, measured ? 0.01 : 0.03);
    assume(course, EV3_OVERTURN, 0, measured ? 0.015 : 0.04);
    assume(course, EV3_VEER, 0, measured ? 3e-5 : 6e-5);
    assume(course, EV3_SENSOR_MM, 0, measured ? 4 : 25);
    assume(course, EV3_GYRO_GAIN, 0, 0.03);
}

void ppl_ev3_course_place(ppl_ev3_course *course, const ppl_ev3_config *config)
{
    assume(course, EV3_EAST_MM, 0, config->placing_mm);
    assume(course, EV3_SOUTH_MM, 0, config->placing_mm);
    assume(course, EV3_RADIANS, 0, config->placing_degrees * EV3_RADIANS_PER_DEGREE);
    assume(course, EV3_GYRO_RADIANS, 0, M_PI);
}

void ppl_ev3_course_doubt(ppl_ev3_course *course)
{
    for (ppl_ev3_unknown unknown = EV3_EAST_MM; unknown <= EV3_RADIANS; unknown++)
        pass_on(course, unknown, unknown, 1);
}

/* Half of a move's turn. Variances add, so each half has the noise over the root of 2. */
static void swing(ppl_ev3_course *course, const ppl_ev3_config *config, double mm, double radians)
{
    double *mean = course->mean;
    const double veer = mean[EV3_VEER] + config->veer_degrees * EV3_RADIANS_PER_DEGREE / 1000;
    const double turn = (radians * (1 + mean[EV3_OVERTURN]) + mm * veer) / 2;
    mean[EV3_RADIANS] += turn;
    mean[EV3_GYRO_RADIANS] += turn * mean[EV3_GYRO_GAIN];
    pass_on(course, EV3_RADIANS, EV3_OVERTURN, radians / 2);
    pass_on(course, EV3_RADIANS, EV3_VEER, mm / 2);
    pass_on(course, EV3_GYRO_RADIANS, EV3_GYRO_GAIN, turn);
    add_doubt(course, EV3_RADIANS,
              M_SQRT1_2 * hypot(PLAY_RADIANS, hypot(TURN_NOISE * radians, WANDER_RADIANS * mm)));
    add_doubt(course, EV3_GYRO_RADIANS, M_SQRT1_2 * GYRO_DRIFT_RADIANS);
}

static void advance(ppl_ev3_course *course, double mm, double radians)
{
    double *mean = course->mean;
    const double east = sin(mean[EV3_RADIANS]);
    const double south = -cos(mean[EV3_RADIANS]);
    mean[EV3_EAST_MM] += mm * (1 + mean[EV3_STRETCH]) * east;
    mean[EV3_SOUTH_MM] += mm * (1 + mean[EV3_STRETCH]) * south;
    pass_on(course, EV3_EAST_MM, EV3_STRETCH, mm * east);
    pass_on(course, EV3_SOUTH_MM, EV3_STRETCH, mm * south);
    pass_on(course, EV3_EAST_MM, EV3_RADIANS, -mm * south);
    pass_on(course, EV3_SOUTH_MM, EV3_RADIANS, mm * east);

    /* A turn within a roll is taken to come halfway, but may come at either end. */
    const double along = hypot(ROLL_NOISE * mm, SHUFFLE_MM * radians);
    const double aside = hypot(mm * radians / 3, SHUFFLE_MM * radians);
    add_doubt(course, EV3_EAST_MM, hypot(along * east, aside * south));
    add_doubt(course, EV3_SOUTH_MM, hypot(along * south, aside * east));
}

void ppl_ev3_reckon(ppl_ev3_course *course, const ppl_ev3_config *config, const int32_t *odometers)
{
    double mm[EV3_WHEELS];
    for (int wheel = 0; wheel < EV3_WHEELS; wheel++)
        mm[wheel] = ppl_ev3_degrees_between(course->odometers[wheel], odometers[wheel]) *
                    ppl_ev3_mm_per_degree(config);
    if (mm[EV3_LEFT] == 0 && mm[EV3_RIGHT] == 0)
        return;
    memcpy(course->odometers, odometers, sizeof course->odometers);
    const double ahead = (mm[EV3_LEFT] + mm[EV3_RIGHT]) / 2;
    const double turn = (mm[EV3_LEFT] - mm[EV3_RIGHT]) / config->track_mm;
    swing(course, config, ahead, turn);
    advance(course, ahead, turn);
    swing(course, config, ahead, turn);
}

bool ppl_ev3_fix_by_wall(ppl_ev3_course *course, const ppl_ev3_config *config, double echo_mm)
{
    const double *mean = course->mean;
    const double slant = remainder(mean[EV3_RADIANS], M_PI_2);
    if (!isfinite(echo_mm) || fabs(slant) > SQUARE_RADIANS)
        return false;
    const uint32_t heading = (uint32_t)lround(mean[EV3_RADIANS] / M_PI_2) & 3;
    const double weights[EV3_UNKNOWNS] = {[EV3_EAST_MM] = ppl_ev3_east_of(heading),
                                          [EV3_SOUTH_MM] = ppl_ev3_south_of(heading),
                                          [EV3_SENSOR_MM] = cos(slant)};
    double wall_mm = config->sensor_mm * cos(slant) + echo_mm;
    for (int i = 0; i < EV3_UNKNOWNS; i++)
        wall_mm += weights[i] * mean[i];
    return correct(course, weights, -remainder(wall_mm - config->cell_mm / 2, config->cell_mm),
                   hypot(ECHO_MM, ECHO_NOISE * echo_mm));
}

/* A gyro that has jumped, or is upside down, only ever starts afresh. */
void ppl_ev3_fix_by_gyro(ppl_ev3_course *course, double degrees)
{
    if (!isfinite(degrees))
        return;
    const double weights[EV3_UNKNOWNS] = {[EV3_RADIANS] = 1, [EV3_GYRO_RADIANS] = 1};
    const double offset = degrees * EV3_RADIANS_PER_DEGREE - course->mean[EV3_RADIANS];
    if (correct(course, weights, offset - course->mean[EV3_GYRO_RADIANS], GYRO_RADIANS))
        return;
    assume(course, EV3_GYRO_RADIANS, offset, M_PI);
    correct(course, weights, 0, GYRO_RADIANS);
}

double ppl_ev3_side_doubt_mm(const ppl_ev3_course *course, uint32_t heading, double mm)
{
    const uint32_t right = (heading + 1) % 4;
    const double weights[EV3_UNKNOWNS] = {[EV3_EAST_MM] = ppl_ev3_east_of(right),
                                          [EV3_SOUTH_MM] = ppl_ev3_south_of(right),
                                          [EV3_RADIANS] = mm,
                                          [EV3_VEER] = mm * mm / 2};
    double variance = 0;
    for (int i = 0; i < EV3_UNKNOWNS; i++)
        for (int j = 0; j < EV3_UNKNOWNS; j++)
            variance += weights[i] * course->covariance[i][j] * weights[j];
    return sqrt(variance);
}

static double to_tenths(double x)
{
    return round(10 * x) / 10;
}

void ppl_ev3_course_measure(const ppl_ev3_course *course, ppl_ev3_config *config)
{
    const double *mean = course->mean;
    const double stretch = 1 + mean[EV3_STRETCH];
    config->wheel_mm = to_tenths(config->wheel_mm * stretch);
    config->track_mm = to_tenths(config->track_mm * stretch / (1 + mean[EV3_OVERTURN]));
    config->veer_degrees =
        to_tenths(config->veer_degrees + 1000 * mean[EV3_VEER] / EV3_RADIANS_PER_DEGREE);
    config->sensor_mm = to_tenths(config->sensor_mm + mean[EV3_SENSOR_MM]);
}
