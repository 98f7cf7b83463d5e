/* The emulated brick's motors, sensors and faults, whichever system is emulated on top. */
#ifndef PPL_EV3_EMULATOR_MACHINE_H
#define PPL_EV3_EMULATOR_MACHINE_H

#include "ev3/emulator/regulator.h"
#include "ev3/emulator/room.h"

/* In the order of EV3_FAULT_NAMES. Those from EV3_FAULT_OBSTACLE on strike one move, and end. */
typedef enum ppl_ev3_fault {
    EV3_FAULT_JAM,
    EV3_FAULT_OVERSHOOT,
    EV3_FAULT_SLUGGISH,
    EV3_FAULT_UNEVEN,
    EV3_FAULT_NO_DISTANCE,
    EV3_FAULT_NO_LIGHT,
    EV3_FAULT_DROPOUTS,
    EV3_FAULT_NO_ECHO,
    EV3_FAULT_GHOSTS,
    EV3_FAULT_SILENT,
    EV3_FAULT_LEFTOVER,
    EV3_FAULT_SPLIT,
    EV3_FAULT_MERGE,
    EV3_FAULT_OBSTACLE,
    EV3_FAULT_LATE,
    EV3_FAULT_CUT,
    EV3_FAULT_GARBLE,
    EV3_FAULT_REFUSE,
    EV3_FAULT_HANG_UP,
    EV3_FAULTS
} ppl_ev3_fault;

#define EV3_FAULT_NAMES                                                                            \
    "jam|overshoot|sluggish|uneven|no-distance|no-light|dropouts|no-echo|ghosts|silent|leftover|"  \
    "split|merge|obstacle|late|cut|garble|refuse|hang-up"

/* Where things are plugged in: large motors on B and C, and sensors on 3, 4 and perhaps 2. */
enum {
    EV3_LEFT_PORT = 1,
    EV3_RIGHT_PORT = 2,
    EV3_LIGHT_PORT = 2,
    EV3_DISTANCE_PORT = 3,
    EV3_GYRO_PORT = 1
};

#define EV3_BATTERY_VOLTS 7.5

typedef enum ppl_ev3_limit { EV3_IDLE, EV3_FREE, EV3_DEGREES, EV3_MS, EV3_LEADER } ppl_ev3_limit;

/* What a motor has been told to do. */
typedef struct ppl_ev3_order {
    ppl_ev3_limit limit; /* what ends it; only a stop ends EV3_FREE, which is not "busy" */
    double percent;
    double amount; /* of degrees or milliseconds, which may be infinity */
    int leader;    /* the port with which EV3_LEADER ends */
} ppl_ev3_order;

typedef struct ppl_ev3_output {
    ppl_ev3_order order;
    double setting;    /* the percent for a START */
    double running_ms; /* since it was last idle */
    double odometer;
    double counter;              /* moves are measured on this, and it keeps what they leave over */
    uint8_t mode;                /* when it is read as a sensor */
    ppl_ev3_regulator regulator; /* unless the motors are exact */
} ppl_ev3_output;

typedef struct ppl_ev3_input {
    uint8_t mode, old_mode;
    double ready_ms; /* when the last change of mode is complete */
} ppl_ev3_input;

typedef struct ppl_ev3_machine {
    ppl_ev3_room room;
    double speed;         /* emulated seconds in a real one */
    double clock_seconds; /* the real time up to which it has run */
    double now_ms;
    double mode_switch_ms;
    ppl_ev3_output outputs[EV3_MOTORS];
    ppl_ev3_input inputs[EV3_SENSORS];
    bool faults[EV3_FAULTS];
    uint64_t fault_moves[EV3_FAULTS]; /* the move that switches each on, or 0 */
    uint32_t echoes;                  /* measured so far */
    uint32_t glimpses;                /* of light, likewise */
    bool has_gyro;
    bool settling; /* a motor is still turning, or being pulled back, after its move */
    bool touching;
    ppl_ev3_truth truth; /* only its counts are kept up */
} ppl_ev3_machine;

void ppl_ev3_machine_advance(ppl_ev3_machine *machine, double ms);

/* Advances to the present, at its speed or at top_speed if that is less. */
void ppl_ev3_machine_catch_up(ppl_ev3_machine *machine, double top_speed);

void ppl_ev3_machine_set_fault(ppl_ev3_machine *machine, ppl_ev3_fault fault, bool on);

/* Tells whether a fault is on, and switches it off. */
bool ppl_ev3_machine_strike(ppl_ev3_machine *machine, ppl_ev3_fault fault);

/* Draws the strength and friction of each motor, for the next move. */
void ppl_ev3_machine_draw_loads(ppl_ev3_machine *machine);

/* Counts a move whose orders have been given, and switches on the faults that waited for it. */
void ppl_ev3_machine_note_move(ppl_ev3_machine *machine);

/* These take a mask of motors. */
void ppl_ev3_machine_stop(ppl_ev3_machine *machine, uint32_t motors);
bool ppl_ev3_machine_busy(const ppl_ev3_machine *machine, uint32_t motors);
bool ppl_ev3_machine_running(const ppl_ev3_machine *machine);

/* A device is a sensor port from 0, or a motor port from EV3_FIRST_MOTOR_DEVICE. */
uint8_t ppl_ev3_machine_type(const ppl_ev3_machine *machine, int32_t device);
void ppl_ev3_machine_set_mode(ppl_ev3_machine *machine, int32_t device, uint8_t mode);

/* A reading: raw / 10^decimals is in the mode's unit, and full is the top of its raw range. */
typedef struct ppl_ev3_value {
    bool present;
    int32_t raw, full, decimals;
} ppl_ev3_value;

ppl_ev3_value ppl_ev3_machine_measure(ppl_ev3_machine *machine, int32_t device);

/* An odometer's whole degrees, wrapping round as the brick's do. */
int32_t ppl_ev3_whole_degrees(double degrees);

#endif
