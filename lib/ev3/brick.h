/* What the robot needs of a brick, whichever system the brick runs. */
#ifndef PPL_EV3_BRICK_H
#define PPL_EV3_BRICK_H

#include "ev3/bytecode.h"

#include <math.h>
#include <ppl/ev3.h>

/* A motor port, A to D as 0 to 3. It is a struct so that it cannot pass for a mask of ports. */
typedef struct ppl_ev3_motor {
    uint8_t index;
} ppl_ev3_motor;

enum { EV3_LEFT, EV3_RIGHT, EV3_WHEELS };

#define EV3_RADIANS_PER_DEGREE (M_PI / 180)

/* One step towards a heading, in cells. */
static inline int32_t ppl_ev3_east_of(uint32_t heading)
{
    return (heading == PPL_EAST) - (heading == PPL_WEST);
}

static inline int32_t ppl_ev3_south_of(uint32_t heading)
{
    return (heading == PPL_SOUTH) - (heading == PPL_NORTH);
}

typedef struct ppl_ev3_wiring {
    ppl_ev3_motor wheels[EV3_WHEELS];
    uint8_t distance, light; /* sensor ports, 1 to 4 as 0 to 3 */
} ppl_ev3_wiring;

/* The sensor ports and then the motor ports, in the firmware's numbers. */
typedef struct ppl_ev3_survey {
    uint8_t types[PPL_EV3_PORTS];
    uint8_t modes[PPL_EV3_PORTS];
} ppl_ev3_survey;

typedef struct ppl_ev3_sample {
    double distance_cm;   /* NaN if there is no reading */
    double light_percent; /* likewise */
    int32_t odometers[EV3_WHEELS];
    bool moving;
} ppl_ev3_sample;

/* Both wheels turn equally fast for a time, the same way or opposite ways. */
typedef struct ppl_ev3_motion {
    int32_t percent;            /* the left wheel's speed, signed */
    int32_t degrees_per_second; /* the same speed */
    int32_t ms;
    bool spin; /* the right wheel turns the other way */
} ppl_ev3_motion;

/* Why the robot wants a person. Each call has a beep or a light of its own. */
typedef enum ppl_ev3_call {
    EV3_CALL_BEGIN,
    EV3_CALL_SWITCH,
    EV3_CALL_CARRY,
    EV3_CALL_ANSWERED /* ends the calls before it; the odometers may change */
} ppl_ev3_call;

static inline int32_t ppl_ev3_call_hertz(ppl_ev3_call call)
{
    return 440 + 220 * (int32_t)call;
}

/* Every callback ends within a few seconds. Only stop and close ignore an interruption. */
typedef struct ppl_ev3_brick_type {
    ppl_status (*survey)(void *self, ppl_ev3_survey *survey, ppl_error *error);
    ppl_status (*set_mode)(void *self, uint8_t sensor, uint8_t mode, ppl_error *error);
    ppl_status (*sample)(void *self, const ppl_ev3_wiring *wiring, ppl_ev3_sample *sample,
                         ppl_error *error);
    /* Reads a gyro's angle in degrees clockwise, or NaN. */
    ppl_status (*gyro)(void *self, uint8_t sensor, double *degrees, ppl_error *error);
    /* Starts a move that ends on time, even if jammed. It is sent once, whatever happens. */
    ppl_status (*start)(void *self, const ppl_ev3_wiring *wiring, const ppl_ev3_motion *motion,
                        ppl_error *error);
    /* Stops all four motors; they then hold their place or turn freely. */
    ppl_status (*stop)(void *self, bool hold, ppl_error *error);
    ppl_status (*battery)(void *self, double *volts, ppl_error *error);
    ppl_status (*call)(void *self, const ppl_ev3_wiring *wiring, ppl_ev3_call call,
                       ppl_error *error);
    void (*close)(void *self);
} ppl_ev3_brick_type;

typedef struct ppl_ev3_brick {
    const ppl_ev3_brick_type *type;
    void *self;
    bool confirms_moves; /* start returns only once the move has begun */
} ppl_ev3_brick;

/* LEGO's firmware. The address is a spec after "ev3:"; beacon is where ev3:wifi listens. */
ppl_status ppl_ev3_open_direct(const char *address, const char *beacon, const ppl_host *host,
                               ppl_ev3_brick *brick, ppl_error *error);

/* ev3dev. The root stands for /sys, and may be NULL. */
ppl_status ppl_ev3_open_sysfs(const char *root, const ppl_host *host, ppl_ev3_brick *brick,
                              ppl_error *error);

#endif
