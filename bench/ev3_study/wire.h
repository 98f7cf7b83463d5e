/* A link from ev3:usb straight to an emulator's firmware, with both on one simulated clock. */
#ifndef BENCH_EV3_STUDY_WIRE_H
#define BENCH_EV3_STUDY_WIRE_H

#include <ppl/ev3.h>

/* Each command will take so long. */
void plug_in(ppl_ev3_emulator *emulator, double round_trip_ms);

#endif
