#include "ev3/frame.h"

#include <stdlib.h>
#include <string.h>

enum { LAYER = 0, KEEP_TYPE = 0 };

static void add_bytes(ppl_ev3_frame *frame, size_t size, uint32_t value)
{
    const size_t at = EV3_REQUEST_HEADER + frame->code_size;
    if (at + size <= sizeof frame->bytes)
        ppl_ev3_store(frame->bytes + at, size, value);
    frame->code_size += size;
}

/* The brick extends the sign, and the lowest value of each width is not a number. */
static void add_constant(ppl_ev3_frame *frame, int32_t value)
{
    if (value >= -31 && value <= 31) {
        add_bytes(frame, 1, (uint32_t)value & 0x3F);
        return;
    }
    const uint32_t form = labs(value) <= INT8_MAX ? 1 : labs(value) <= INT16_MAX ? 2 : 3;
    add_bytes(frame, 1, 0x80 | form);
    add_bytes(frame, 1U << (form - 1), (uint32_t)value);
}

static void add_operation(ppl_ev3_frame *frame, uint32_t code, size_t count, const int32_t *inputs)
{
    if (code > UINT8_MAX)
        add_bytes(frame, 1, code >> 8);
    add_bytes(frame, 1, code);
    for (size_t i = 0; i < count; i++)
        add_constant(frame, inputs[i]);
}

#define ADD(frame, code, ...)                                                                      \
    add_operation(frame, code, sizeof((int32_t[]){__VA_ARGS__}) / sizeof(int32_t),                 \
                  (int32_t[]){__VA_ARGS__})

/* Takes an aligned global for a result. No frame of this size has results past offset 255. */
static size_t add_result(ppl_ev3_frame *frame, size_t size)
{
    const size_t offset = (frame->globals + size - 1) / size * size;
    frame->globals = offset + size;
    if (offset > 31)
        add_bytes(frame, 1, 0xE1);
    add_bytes(frame, 1, (uint32_t)(offset > 31 ? offset : 0x60 + offset));
    return offset;
}

ppl_ev3_mask ppl_ev3_mask_of(const ppl_ev3_wiring *wiring)
{
    const ppl_ev3_motor *wheels = wiring->wheels;
    return (ppl_ev3_mask){(uint8_t)(1U << wheels[EV3_LEFT].index | 1U << wheels[EV3_RIGHT].index)};
}

void ppl_ev3_add_nop(ppl_ev3_frame *frame)
{
    add_operation(frame, EV3_NOP, 0, NULL);
}

void ppl_ev3_add_stop(ppl_ev3_frame *frame, ppl_ev3_mask motors, bool brake)
{
    ADD(frame, EV3_STOP, LAYER, motors.bits, brake);
}

void ppl_ev3_add_motion(ppl_ev3_frame *frame, const ppl_ev3_wiring *wiring,
                        const ppl_ev3_motion *motion)
{
    /* The left wheel is to lead, and a turn above 0 gives the lead to the lower letter. */
    const bool left_is_lower = wiring->wheels[EV3_LEFT].index < wiring->wheels[EV3_RIGHT].index;
    const int32_t turn = motion->spin * (left_is_lower ? EV3_SPIN : -EV3_SPIN);
    const ppl_ev3_mask motors = ppl_ev3_mask_of(wiring);

    /* To the firmware, a time of 0 has no end. */
    if (motion->ms == 0)
        ppl_ev3_add_stop(frame, motors, true);
    else
        ADD(frame, EV3_TIME_SYNC, LAYER, motors.bits, motion->percent, turn, motion->ms, true);
}

void ppl_ev3_add_tone(ppl_ev3_frame *frame, int32_t volume, int32_t hertz, int32_t ms)
{
    ADD(frame, EV3_TONE, volume, hertz, ms);
}

size_t ppl_ev3_add_test(ppl_ev3_frame *frame, ppl_ev3_mask motors)
{
    ADD(frame, EV3_TEST, LAYER, motors.bits);
    return add_result(frame, 1);
}

size_t ppl_ev3_add_get_count(ppl_ev3_frame *frame, ppl_ev3_motor motor)
{
    ADD(frame, EV3_GET_COUNT, LAYER, motor.index);
    return add_result(frame, 4);
}

size_t ppl_ev3_add_read(ppl_ev3_frame *frame, uint8_t sensor, uint8_t mode)
{
    frame->blocking_reads++;
    ADD(frame, EV3_READY_SI, LAYER, sensor, KEEP_TYPE, mode, 1);
    return add_result(frame, 4);
}

size_t ppl_ev3_add_typemode(ppl_ev3_frame *frame, uint8_t device)
{
    ADD(frame, EV3_GET_TYPEMODE, LAYER, device);
    const size_t type = add_result(frame, 1);
    add_result(frame, 1);
    return type;
}

size_t ppl_ev3_add_battery(ppl_ev3_frame *frame)
{
    add_operation(frame, EV3_GET_VOLTS, 0, NULL);
    return add_result(frame, 4);
}

void ppl_ev3_add_sample(ppl_ev3_frame *frame, const ppl_ev3_wiring *wiring)
{
    ppl_ev3_add_read(frame, wiring->distance, EV3_MODE_CM);
    ppl_ev3_add_read(frame, wiring->light, EV3_MODE_AMBIENT);
    ppl_ev3_add_get_count(frame, wiring->wheels[EV3_LEFT]);
    ppl_ev3_add_get_count(frame, wiring->wheels[EV3_RIGHT]);
    ppl_ev3_add_test(frame, ppl_ev3_mask_of(wiring));
}

ppl_ev3_sample ppl_ev3_decode_sample(const uint8_t *globals)
{
    return (ppl_ev3_sample){
        .distance_cm = ppl_ev3_decode_float(globals),
        .light_percent = ppl_ev3_decode_float(globals + 4),
        .odometers = {(int32_t)ppl_ev3_load(globals + 8, 4),
                      (int32_t)ppl_ev3_load(globals + 12, 4)},
        .moving = globals[16] != 0,
    };
}

size_t ppl_ev3_seal(ppl_ev3_frame *frame, uint16_t counter)
{
    const size_t size = EV3_REQUEST_HEADER + frame->code_size;
    /* A frame without operations would leave the brick deaf. */
    if (frame->code_size == 0 || size > sizeof frame->bytes)
        return 0;
    ppl_ev3_store(frame->bytes, 2, (uint32_t)size - 2);
    ppl_ev3_store(frame->bytes + EV3_COUNTER_AT, 2, counter);
    frame->bytes[EV3_TYPE_AT] = EV3_REPLY_WANTED;
    ppl_ev3_store(frame->bytes + EV3_MEMORY_AT, 2, (uint32_t)frame->globals);
    return size;
}

double ppl_ev3_decode_float(const uint8_t *bytes)
{
    const uint32_t bits = ppl_ev3_load(bytes, 4);
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}
