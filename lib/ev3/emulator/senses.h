/* What the emulated robot's sensors meet in its room. The nth sample has the nth draw of noise. */
#ifndef PPL_EV3_EMULATOR_SENSES_H
#define PPL_EV3_EMULATOR_SENSES_H

#include "ev3/emulator/room.h"

/* In tenths of a centimetre; 2550 if there is no echo. */
int32_t ppl_ev3_sense_echo(const ppl_ev3_room *room, uint64_t n);

int32_t ppl_ev3_sense_light(const ppl_ev3_room *room, uint64_t n);

/* In degrees clockwise. */
int32_t ppl_ev3_sense_turning(const ppl_ev3_room *room);

#endif
