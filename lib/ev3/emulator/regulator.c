/*
 * Every 2 ms the firmware (d_pwm.c, dRegulateSpeed) adds to a power that starts each move at zero,
 * out of 10000 and in whole numbers, where e is the speed asked for less that measured:
 *
 *     i = 9 i / 10 + e / 4        power += 2 e + i + 80 (e - the last e)
 *
 * Its brake is a power of -400 for each degree astray. The motor follows its power, less friction,
 * with one time constant.
 */
#include "ev3/emulator/regulator.h"

#include <math.h>
#include <stdlib.h>

#define TICK_MS 2.0
/* An estimate, for a motor that carries half a robot. */
#define INERTIA_MS 60.0
#define DEGREES_PER_TICK_PER_PERCENT 0.02

enum { FULL_POWER = 10000, BRAKE_POWER_PER_DEGREE = 400 };

static int32_t clamp(int32_t value, int32_t least, int32_t most)
{
    return value < least ? least : value > most ? most : value;
}

static double turn(ppl_ev3_regulator *motor, int32_t power)
{
    const double pull = motor->strength * power / 100;
    const double drag = motor->strength * motor->friction;
    const double loose = motor->speed + (pull - motor->speed) * (TICK_MS / INERTIA_MS);
    const double left = fabs(loose) - drag * (TICK_MS / INERTIA_MS);
    motor->speed = left > 0 ? copysign(left, loose) : 0;
    motor->owed_ms -= TICK_MS;
    return motor->speed * DEGREES_PER_TICK_PER_PERCENT;
}

double ppl_ev3_regulate(ppl_ev3_regulator *motor, int32_t percent, double ms)
{
    double degrees = 0;
    motor->astray = 0;
    for (motor->owed_ms += ms; motor->owed_ms >= TICK_MS;) {
        const int32_t error =
            percent - (int32_t)(motor->speed + copysign(motor->rounding, motor->speed));
        motor->integral = motor->integral * 9 / 10 + error / 4;
        motor->power += 2 * error + motor->integral + 80 * (error - motor->last_error);
        motor->power =
            clamp(motor->power, percent > 0 ? 0 : -FULL_POWER, percent < 0 ? 0 : FULL_POWER);
        motor->last_error = error;
        degrees += turn(motor, motor->power);
    }
    return degrees;
}

double ppl_ev3_hold(ppl_ev3_regulator *motor, double ms)
{
    const double before = motor->astray;
    motor->power = motor->integral = motor->last_error = 0;
    for (motor->owed_ms += ms; motor->owed_ms >= TICK_MS;)
        motor->astray += turn(motor, clamp(-BRAKE_POWER_PER_DEGREE * (int32_t)motor->astray,
                                           -FULL_POWER, FULL_POWER));
    return motor->astray - before;
}

bool ppl_ev3_at_rest(const ppl_ev3_regulator *motor)
{
    return motor->speed == 0 && motor->power == 0 &&
           BRAKE_POWER_PER_DEGREE * abs((int32_t)motor->astray) <= 100 * motor->friction;
}
