/**
 * ppl/ev3.h - a LEGO Mindstorms EV3 as a grid robot, and an emulated brick
 *
 * This is the optional library ppl-ev3. Pass ppl_ev3_kinds in a ppl_host, and ppl_body_open knows
 * the specs ev3:usb, ev3:bt:ADDRESS, ev3:serial:DEVICE, ev3:wifi, ev3:tcp:HOST[:PORT] and
 * ev3dev[:ROOT]. The body moves by ppl_move, reports its pose, obstacles and light, and ends an
 * episode at the lit lamp. Each reset asks a person, through the host's prompt, to carry it back.
 * If it is lost, or a trial runs too long, an action prompts with the cause and then gives
 * PPL_E_RESTARTED; with no prompt, or at the third attempt, it gives PPL_E_UNREACHABLE.
 *
 * Every move is bounded and every wait has a deadline. The library handles no signals: have the
 * host's interrupted callback report them, and the motors are stopped.
 */
#ifndef PPL_EV3_H
#define PPL_EV3_H

#include <ppl/catalog.h>

/** A brick has four sensor ports, 1 to 4, and four motor ports, A to D. */
#define PPL_EV3_PORTS 8

/** Room for the text of a config file that ppl_ev3_calibrate gives. */
#define PPL_EV3_CONFIG_BYTES 4096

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

/** Returns the keys of the config file, a constant table. Cost: O(1). */
PPL_API const ppl_setting_info *ppl_ev3_config_keys(void);

/**
 * Calibrates the robot that spec names, and gives the text of its config file. It starts from the
 * file at old_path and then from keys; these and host may be NULL. After a prompt for each lamp
 * the robot turns to it and drives to it, measuring the light and its own sizes. Cost: a full turn
 * and that drive for each lamp, and up to three more there and back.
 */
PPL_API ppl_status ppl_ev3_calibrate(const char *spec, const char *old_path,
                                     const ppl_setting *keys, const ppl_host *host,
                                     char text[PPL_EV3_CONFIG_BYTES], ppl_error *error);

/**
 * A brick with wheels and sensors in a simulated light world. It serves loopback, a
 * pseudo-terminal or a folder. It answers the robot's beeps and lights as a person would, by
 * carrying it back and switching the lamps, so an experiment needs no one.
 */
typedef struct ppl_ev3_emulator ppl_ev3_emulator;

/** What has truly happened in an emulator. */
typedef struct ppl_ev3_truth {
    size_t size;         /* set this to sizeof(ppl_ev3_truth), so that fields can be added */
    ppl_place place;     /* in cells of the map */
    uint64_t commands;   /* received */
    uint64_t moves;      /* started */
    uint64_t collisions; /* with a wall or an obstacle */
    uint64_t hazards;    /* commands that were invalid, lost, endless or left the brick deaf */
    uint32_t lamp;       /* the one that is lit, from 0 */
    bool running;        /* a motor is trying to turn */
    uint64_t trials;     /* after which the robot was carried back; calibration has one a lamp */
} ppl_ev3_truth;

/** Where a trial truly ended. */
typedef struct ppl_ev3_ending {
    uint32_t x, y; /* the cell of the map */
    bool at_lamp;  /* it is the lit lamp's */
} ppl_ev3_ending;

/** Returns the settings of an emulator, a constant table. Cost: O(1). */
PPL_API const ppl_setting_info *ppl_ev3_emulator_settings(void);

/** Makes an emulator, which the caller frees. Settings may be NULL. Cost: O(cells of the map). */
PPL_API ppl_status ppl_ev3_emulator_new(const ppl_setting *settings, ppl_ev3_emulator **emulator,
                                        ppl_error *error);

/** Frees an emulator, and removes the files that it made. Cost: O(1). */
PPL_API void ppl_ev3_emulator_free(ppl_ev3_emulator *emulator);

/** Returns the spec that opens the emulated robot, borrowed for its life. Cost: O(1). */
PPL_API const char *ppl_ev3_emulator_spec(const ppl_ev3_emulator *emulator);

/**
 * Runs the brick for a while. Call this again and again, on another thread than the robot's or in
 * another program. Cost: about that many seconds.
 */
PPL_API ppl_status ppl_ev3_emulator_serve(ppl_ev3_emulator *emulator, double seconds,
                                          ppl_error *error);

/** Switches a fault on or off. An unknown name is refused with the valid ones. Cost: O(1). */
PPL_API ppl_status ppl_ev3_emulator_set_fault(ppl_ev3_emulator *emulator, const char *name, bool on,
                                              ppl_error *error);

/** Gives what has truly happened so far. Cost: O(1). */
PPL_API void ppl_ev3_emulator_truth(const ppl_ev3_emulator *emulator, ppl_ev3_truth *truth);

/**
 * Gives the ending of a trial, counted from 0, or for the one under way where the robot is now.
 * Returns false if the robot has not moved in that trial, or 1024 have ended since. Cost: O(1).
 */
PPL_API bool ppl_ev3_emulator_ending(const ppl_ev3_emulator *emulator, uint64_t trial,
                                     ppl_ev3_ending *ending);

#endif
