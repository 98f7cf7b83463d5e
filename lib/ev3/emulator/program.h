/* One direct command in the emulated firmware: checked as a whole, and then run. */
#ifndef PPL_EV3_EMULATOR_PROGRAM_H
#define PPL_EV3_EMULATOR_PROGRAM_H

#include "ev3/emulator/machine.h"

typedef struct ppl_ev3_program {
    uint8_t frame[EV3_MAX_FRAME];
    size_t size;
    size_t next;     /* the offset of the operation to run */
    double tried_ms; /* when that one was first tried */
    size_t global_count, local_count;
    uint8_t globals[EV3_MAX_FRAME]; /* never wiped, as on a brick */
    uint8_t locals[64];
} ppl_ev3_program;

/* Takes a frame that has at least a header. Returns false if the firmware would refuse it. */
bool ppl_ev3_program_load(ppl_ev3_program *program, size_t size, const uint8_t *frame,
                          double now_ms);

/* Runs as much as need not wait. Returns true once all has run. */
bool ppl_ev3_program_run(ppl_ev3_program *program, ppl_ev3_machine *machine);

#endif
