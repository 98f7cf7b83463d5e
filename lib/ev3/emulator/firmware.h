/* LEGO's firmware as a host meets it: bytes in and bytes out, one command at a time. */
#ifndef PPL_EV3_EMULATOR_FIRMWARE_H
#define PPL_EV3_EMULATOR_FIRMWARE_H

#include "ev3/emulator/program.h"

typedef struct ppl_ev3_bytes {
    size_t count;
    uint8_t at[4 * EV3_MAX_FRAME];
} ppl_ev3_bytes;

typedef struct ppl_ev3_firmware {
    ppl_ev3_program program;
    bool running; /* a command, during which nothing is read */
    bool moved;   /* that command has started a move */
    bool deaf;
    bool hang_up; /* asks the server to drop the connection */
    bool holding; /* the outbox, until the next command has run */
    ppl_ev3_bytes inbox, outbox, last_reply;
} ppl_ev3_firmware;

/* A new host is there. The motors and a running command go on regardless. */
void ppl_ev3_firmware_connect(ppl_ev3_firmware *firmware, const ppl_ev3_machine *machine);

/* Bytes from a stream. Those that do not fit are lost. */
void ppl_ev3_firmware_feed(ppl_ev3_firmware *firmware, size_t count, const uint8_t *bytes);

/* A USB report, which takes the place of one that has not been read yet. */
void ppl_ev3_firmware_feed_report(ppl_ev3_firmware *firmware, ppl_ev3_machine *machine,
                                  size_t count, const uint8_t *report);

/* Runs every command that can run now. */
void ppl_ev3_firmware_work(ppl_ev3_firmware *firmware, ppl_ev3_machine *machine);

/* Takes the next piece to send, of at most capacity bytes. Returns its size, which may be 0. */
size_t ppl_ev3_firmware_take(ppl_ev3_firmware *firmware, const ppl_ev3_machine *machine,
                             size_t capacity, uint8_t *bytes);

#endif
