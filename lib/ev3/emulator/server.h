/* The firmware, served on loopback TCP or on a pseudo-terminal. */
#ifndef PPL_EV3_EMULATOR_SERVER_H
#define PPL_EV3_EMULATOR_SERVER_H

#include "ev3/emulator/firmware.h"

#include <ppl/stream.h>

typedef struct ppl_ev3_server {
    ppl_ev3_machine *machine; /* set before opening */
    ppl_ev3_firmware firmware;
    ppl_listener *listener; /* NULL for a pseudo-terminal */
    ppl_stream *stream;     /* NULL while no one is connected */
    bool locked;            /* the unlock text has not come yet */
    int beacon;             /* a UDP socket, or -1 */
    double beacon_due;
} ppl_ev3_server;

ppl_status ppl_ev3_server_open_tcp(ppl_ev3_server *server, uint32_t port, uint32_t beacon_port,
                                   ppl_error *error);
ppl_status ppl_ev3_server_open_pty(ppl_ev3_server *server, ppl_error *error);

/* Waits until the deadline at most, and does what came. */
ppl_status ppl_ev3_server_turn(ppl_ev3_server *server, double deadline, ppl_error *error);
void ppl_ev3_server_close(ppl_ev3_server *server);

#endif
