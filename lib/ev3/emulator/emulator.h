/* An emulator: a machine, a clock, and one server through which a robot program reaches it. */
#ifndef PPL_EV3_EMULATOR_EMULATOR_H
#define PPL_EV3_EMULATOR_EMULATOR_H

#include "ev3/attribute.h"
#include "ev3/emulator/firmware.h"

#include <ppl/stream.h>

/* The firmware on loopback TCP or on a pseudo-terminal. */
typedef struct ppl_ev3_server {
    ppl_listener *listener; /* NULL for a pseudo-terminal */
    ppl_stream *stream;     /* NULL while no one is connected */
    bool locked;            /* the unlock text has not come yet */
    int beacon;             /* a UDP socket, or -1 */
    double beacon_due;
} ppl_ev3_server;

enum { EV3_TREE_PIPES = EV3_WHEELS + EV3_CALL_ANSWERED };

/* ev3dev's files in a folder. */
typedef struct ppl_ev3_tree {
    char root[EV3_PATH_ROOM / 2]; /* "" unless this emulator made it */
    int pipes[EV3_TREE_PIPES];    /* each wheel's command, then each call's light; or -1 */
    double paused_until;          /* the machine waits for the second wheel's command until then */
    bool plugged[EV3_SENSORS];
    uint32_t numbers[EV3_SENSORS], plug_ins;     /* a sensor gets a new number each time */
    char shown[EV3_SENSORS + EV3_WHEELS][2][16]; /* the changing attributes, as last written */
} ppl_ev3_tree;

struct ppl_ev3_emulator {
    ppl_ev3_machine machine;
    ppl_ev3_firmware firmware;
    ppl_ev3_server server;
    ppl_ev3_tree tree;
    double speed;         /* emulated seconds in a real one */
    double clock_seconds; /* up to which the machine has run */
    char spec[EV3_PATH_ROOM];
};

/* Brings the machine up to the present. */
void ppl_ev3_emulator_catch_up(ppl_ev3_emulator *emulator);

/* Each open sets the spec. Each turn waits until the deadline at most, and does what came. */
ppl_status ppl_ev3_server_open_tcp(ppl_ev3_emulator *emulator, uint32_t port, uint32_t beacon_port,
                                   ppl_error *error);
ppl_status ppl_ev3_server_open_pty(ppl_ev3_emulator *emulator, ppl_error *error);
ppl_status ppl_ev3_server_turn(ppl_ev3_emulator *emulator, double deadline, ppl_error *error);
void ppl_ev3_server_close(ppl_ev3_server *server);

ppl_status ppl_ev3_tree_open(ppl_ev3_emulator *emulator, const char *root, ppl_error *error);
ppl_status ppl_ev3_tree_turn(ppl_ev3_emulator *emulator, double deadline, ppl_error *error);
void ppl_ev3_tree_close(ppl_ev3_tree *tree);

#endif
