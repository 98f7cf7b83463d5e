/* The firmware's operations: the operands that each takes, and what it does. */
#ifndef PPL_EV3_EMULATOR_OPERATIONS_H
#define PPL_EV3_EMULATOR_OPERATIONS_H

#include "ev3/emulator/machine.h"

enum { EV3_MAX_INPUTS = 7, EV3_MAX_RESULTS = 33 };

/* One operation of a command, decoded. */
typedef struct ppl_ev3_instruction {
    uint32_t code;
    int32_t in[EV3_MAX_INPUTS];
    uint8_t *out[EV3_MAX_RESULTS]; /* [out_count] */
    size_t out_count;
    double waited_ms; /* since it was first tried */
} ppl_ev3_instruction;

typedef struct ppl_ev3_operation {
    uint32_t code;
    /*
     * A letter for each operand. b, h and w are inputs of 8, 16 and 32 bits, and s is a string.
     * B and W are results of 8 and 32 bits. After n, an 8-bit count, the next result comes that
     * many times, unchecked for alignment. L is an array of as many bytes as the first input says.
     */
    const char *operands;
    /* Returns false if it must wait, and be tried again. NULL does nothing. */
    bool (*run)(ppl_ev3_machine *machine, const ppl_ev3_instruction *instruction);
} ppl_ev3_operation;

/* Returns NULL for a code that is not emulated. */
const ppl_ev3_operation *ppl_ev3_find_operation(uint32_t code);

#endif
