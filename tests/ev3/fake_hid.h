/*
 * A stand-in for hidapi, which takes the real library's place in these tests. Behind it is the
 * stage's emulator, run on the caller's thread.
 */
#ifndef TESTS_EV3_FAKE_HID_H
#define TESTS_EV3_FAKE_HID_H

#include "ev3/frame.h"

extern struct fake_hid {
    bool absent, forbidden;
    int open_count;
    double ms_per_report; /* emulated time that each report takes, beside the real time */
    size_t report_size;
    void (*before_report)(void); /* may be NULL */
    uint8_t sent[1024][EV3_FRAME_ROOM];
    size_t sent_count;
} fake_hid;

/* Builds a stage with this stand-in before it. Skips the test in a build without hidapi. */
void build_usb_stage(const ppl_setting *settings);

/* The same, with its body opened and reset. */
void raise_usb_stage(const ppl_setting *settings);

/* How many of the frames sent begin with an operation. */
size_t frames_with(uint32_t code);

#endif
