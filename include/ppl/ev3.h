/**
 * ppl/ev3.h - a LEGO Mindstorms EV3 as a grid robot, and an emulated brick
 *
 * This is the optional library ppl-ev3. Pass ppl_ev3_kinds in a ppl_host, and ppl_body_open knows
 * the specs ev3:usb, ev3:bt:ADDRESS, ev3:serial:DEVICE, ev3:wifi, ev3:tcp:HOST[:PORT] and
 * ev3dev[:ROOT]. The body moves by ppl_move, reports its pose, obstacles and light, and ends an
 * episode at the lit lamp. Each reset asks a person, through the host's prompt, to carry it back.
 *
 * Every move is bounded and every wait has a deadline. The library handles no signals: have the
 * host's interrupted callback report them, and the motors are stopped.
 */
#ifndef PPL_EV3_H
#define PPL_EV3_H

#include <ppl/catalog.h>

/** A brick has four sensor ports, 1 to 4, and four motor ports, A to D. */
#define PPL_EV3_PORTS 8

/** One port. The strings are constants. */
typedef struct ppl_ev3_port {
    const char *name;   /* "1" to "4", then "A" to "D" */
    const char *device; /* such as "large motor"; NULL if the port is empty */
    const char *role;   /* such as "left wheel"; NULL if the robot does not use it */
} ppl_ev3_port;

/** What is plugged into a brick, and what it senses. */
typedef struct ppl_ev3_report {
    size_t size; /* set this to sizeof(ppl_ev3_report), so that fields can be added */
    ppl_ev3_port ports[PPL_EV3_PORTS];
    double battery_volts;
    double distance_cm; /* infinity if there is no echo */
    double light_percent;
} ppl_ev3_report;

/** Returns the kinds ev3 and ev3dev, a constant list that ends with NULL. Cost: O(1). */
PPL_API const ppl_body_kind *const *ppl_ev3_kinds(void);

/**
 * Reads the ports, sensors and battery of an open body without moving it. A body that is no EV3
 * gives PPL_E_UNSUPPORTED. Cost: a few round trips.
 */
PPL_API ppl_status ppl_ev3_inspect(ppl_body *body, ppl_ev3_report *report, ppl_error *error);

#endif
