/* Writing direct commands, and reading the values in their replies. */
#ifndef PPL_EV3_FRAME_H
#define PPL_EV3_FRAME_H

#include "ev3/brick.h"

/* One USB report at full speed. The longest command that the driver builds has 55 bytes. */
enum { EV3_FRAME_ROOM = 64 };

/* Start with zeros and add operations. Each that has results returns where the first will be. */
typedef struct ppl_ev3_frame {
    uint8_t bytes[EV3_FRAME_ROOM];
    size_t code_size;
    size_t globals;
    int blocking_reads;
} ppl_ev3_frame;

/* A set of motor ports. */
typedef struct ppl_ev3_mask {
    uint8_t bits;
} ppl_ev3_mask;

ppl_ev3_mask ppl_ev3_mask_of(const ppl_ev3_wiring *wiring);

void ppl_ev3_add_nop(ppl_ev3_frame *frame);
void ppl_ev3_add_stop(ppl_ev3_frame *frame, ppl_ev3_mask motors, bool brake);
void ppl_ev3_add_motion(ppl_ev3_frame *frame, const ppl_ev3_wiring *wiring,
                        const ppl_ev3_motion *motion);
void ppl_ev3_add_tone(ppl_ev3_frame *frame, int32_t volume, int32_t hertz, int32_t ms);
size_t ppl_ev3_add_test(ppl_ev3_frame *frame, ppl_ev3_mask motors);
size_t ppl_ev3_add_get_count(ppl_ev3_frame *frame, ppl_ev3_motor motor);
size_t ppl_ev3_add_read(ppl_ev3_frame *frame, uint8_t sensor, uint8_t mode);
size_t ppl_ev3_add_typemode(ppl_ev3_frame *frame, uint8_t device);
size_t ppl_ev3_add_battery(ppl_ev3_frame *frame);

/* The whole of a sample in one round trip. The frame must be empty. */
void ppl_ev3_add_sample(ppl_ev3_frame *frame, const ppl_ev3_wiring *wiring);
ppl_ev3_sample ppl_ev3_decode_sample(const uint8_t *globals);

/* Writes the header. Returns the frame's size, or 0 if it is empty or did not fit. */
size_t ppl_ev3_seal(ppl_ev3_frame *frame, uint16_t counter);

double ppl_ev3_decode_float(const uint8_t *bytes);

#endif
