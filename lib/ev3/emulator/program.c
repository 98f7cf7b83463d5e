#include "ev3/emulator/program.h"

#include "ev3/emulator/operations.h"

#include <string.h>

/* The bits of an operand's first byte. */
enum { LONG_FORM = 0x80, VARIABLE = 0x40, GLOBAL = 0x20, FORM = 0x1F, STRING = 0x84 };

typedef struct decoder {
    ppl_ev3_program *program;
    size_t at;
    bool failed;
} decoder;

static uint32_t take(decoder *code, size_t size)
{
    code->failed |= code->at + size > code->program->size;
    if (code->failed)
        return 0;
    code->at += size;
    return ppl_ev3_load(code->program->frame + code->at - size, size);
}

static int32_t extend_sign(uint32_t value, size_t bits)
{
    const uint32_t sign = 1U << (bits - 1);
    return (int32_t)((value ^ sign) - sign);
}

/* How many bytes follow the first in a long form. */
static size_t width_of(decoder *code, uint32_t first)
{
    const uint32_t form = first & FORM;
    code->failed |= form < 1 || form > 3;
    return form == 3 ? 4 : form == 2 ? 2 : 1;
}

static uint8_t *take_variable(decoder *code, uint32_t first, size_t size, size_t alignment)
{
    ppl_ev3_program *program = code->program;
    const size_t offset = first & LONG_FORM ? take(code, width_of(code, first)) : first & FORM;
    const size_t room = first & GLOBAL ? program->global_count : program->local_count;
    code->failed |=
        !(first & VARIABLE) || offset % alignment != 0 || size > room || offset > room - size;
    if (code->failed)
        return program->globals;
    return (first & GLOBAL ? program->globals : program->locals) + offset;
}

static int32_t take_input(decoder *code, size_t size)
{
    const uint32_t first = take(code, 1);
    if (first & VARIABLE)
        return extend_sign(ppl_ev3_load(take_variable(code, first, size, size), size), 8 * size);
    if (!(first & LONG_FORM))
        return extend_sign(first, 6);
    const size_t width = width_of(code, first);
    const int32_t value = extend_sign(take(code, width), 8 * width);
    const int32_t most = INT32_MAX >> (32 - 8 * size);
    code->failed |= value > most || value < -most;
    return value;
}

static void take_string(decoder *code)
{
    const uint32_t first = take(code, 1);
    if (first != STRING && first != LONG_FORM)
        take_variable(code, first, 1, 1);
    else
        while (take(code, 1) != 0)
            continue;
}

static void take_results(decoder *code, ppl_ev3_instruction *decoded, int32_t count, size_t size,
                         size_t alignment)
{
    code->failed |= count < 0 || count > EV3_MAX_RESULTS;
    for (; count > 0 && !code->failed; count--)
        decoded->out[decoded->out_count++] = take_variable(code, take(code, 1), size, alignment);
}

static void take_operands(decoder *code, const char *letter, ppl_ev3_instruction *decoded)
{
    for (int32_t *input = decoded->in; *letter && !code->failed; letter++) {
        if (*letter == 'n') {
            const int32_t count = take_input(code, 1);
            take_results(code, decoded, count, *++letter == 'W' ? 4 : 1, 1);
        } else if (*letter == 'L') {
            take_results(code, decoded, 1, decoded->in[0] > 0 ? (size_t)decoded->in[0] : 1, 1);
        } else if (*letter == 'B' || *letter == 'W') {
            const size_t size = *letter == 'W' ? 4 : 1;
            take_results(code, decoded, 1, size, size);
        } else if (*letter == 's') {
            take_string(code);
        } else {
            *input++ = take_input(code, *letter == 'w' ? 4 : *letter == 'h' ? 2 : 1);
        }
    }
}

/* Returns NULL if the bytes are no valid operation. */
static const ppl_ev3_operation *decode(decoder *code, ppl_ev3_instruction *decoded)
{
    decoded->code = take(code, 1);
    decoded->out_count = 0;
    const ppl_ev3_operation *operation = ppl_ev3_find_operation(decoded->code);
    if (!operation && decoded->code != 0) {
        decoded->code = decoded->code << 8 | (uint8_t)take_input(code, 1);
        operation = ppl_ev3_find_operation(decoded->code);
    }
    if (operation)
        take_operands(code, operation->operands, decoded);
    return code->failed ? NULL : operation;
}

bool ppl_ev3_program_load(ppl_ev3_program *program, size_t size, const uint8_t *frame,
                          double now_ms)
{
    const uint32_t memory = ppl_ev3_load(frame + EV3_MEMORY_AT, 2);
    memcpy(program->frame, frame, size);
    program->size = size;
    program->next = EV3_REQUEST_HEADER;
    program->tried_ms = now_ms;
    program->global_count = memory % 1024;
    program->local_count = memory / 1024;

    ppl_ev3_instruction decoded = {0};
    for (decoder code = {program, program->next, false}; code.at < size;)
        if (!decode(&code, &decoded))
            return false;
    return true;
}

bool ppl_ev3_program_run(ppl_ev3_program *program, ppl_ev3_machine *machine)
{
    ppl_ev3_instruction decoded = {0};
    while (program->next < program->size) {
        decoder code = {program, program->next, false};
        const ppl_ev3_operation *operation = decode(&code, &decoded);
        /* A count that is a variable may have changed since the check. */
        if (!operation)
            return true;
        decoded.waited_ms = machine->now_ms - program->tried_ms;
        if (operation->run && !operation->run(machine, &decoded))
            return false;
        program->next = code.at;
        program->tried_ms = machine->now_ms;
    }
    return true;
}
