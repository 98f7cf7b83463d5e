/* An emulator on a thread of its own, a host, and a body opened on the two. */
#ifndef TESTS_EV3_STAGE_H
#define TESTS_EV3_STAGE_H

#include "ev3/emulator/emulator.h"
#include "support/testing.h"

#include <pthread.h>
#include <stdatomic.h>

/* SETTINGS({"fault", "jam"}, {"speed", "1"}) */
#define SETTINGS(...) ((const ppl_setting[]){__VA_ARGS__, {NULL, NULL}})
#define STAGED(test) cmocka_unit_test_teardown(test, strike_stage)

extern struct stage {
    ppl_ev3_emulator *emulator;
    ppl_body *body;
    ppl_observation seen;
    ppl_host host;

    double interrupt_at; /* on ppl_clock_seconds; 0 is never */
    bool interrupt_once_moved;
    ppl_status answer; /* to each prompt */
    char prompts[64][256];
    int prompt_count;

    pthread_t thread;
    atomic_bool serving;
    atomic_bool moved; /* the thread has seen a move begin */
} stage;

/* Makes the emulator and the host. Nothing serves until serve_stage. */
void build_stage(const ppl_setting *settings);
void serve_stage(void);
/* Ends the thread, so that the test may touch the emulator. */
void hold_stage(void);
int strike_stage(void **state);

/* Opens stage.body; a NULL spec is the emulator's own. */
ppl_status open_robot(const char *spec, const ppl_setting *settings);
/* One that never turns to look at a wall, so that each action is one move. */
ppl_status open_reckoning_robot(const char *spec);
void close_robot(void);

/* Builds and serves a stage, and opens and resets a reckoning robot. */
void raise_stage(const ppl_setting *settings);

ppl_status reset(void);
ppl_status act(ppl_move move);
/* Makes moves, written as f, l and r, that must succeed. */
void drive(const char *moves);

/* These let the emulator catch up first. */
ppl_ev3_truth truth(void);
void set_fault(const char *name, bool on);

void assert_place(double x, double y, double heading_degrees);

/* Bytes written in hexadecimal, with spaces between. Returns how many there were. */
size_t from_hex(const char *text, uint8_t *bytes);

/* Gives the firmware a command, as its declaration of memory and its code. No time passes. */
void command(const char *hex);
/* Lets emulated time pass, a millisecond at a time. */
void pass_ms(int ms);
/* Takes what the firmware has sent, which must be these bytes. */
void assert_sent(const char *hex);

#endif
