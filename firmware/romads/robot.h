/*
 * The robot's side of romads:DEVICE, in C99 with no heap. Fill in the hardware's hooks, call
 * romads_start once, and call romads_poll for ever. No call waits for a move to end.
 */
#ifndef ROMADS_ROBOT_H
#define ROMADS_ROBOT_H

#include "wire.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A state is the sum of the sensors that see dark. */
enum { ROMADS_REAR_RIGHT = 1, ROMADS_REAR_LEFT = 2, ROMADS_FRONT_RIGHT = 4, ROMADS_FRONT_LEFT = 8 };

enum romads_action { ROMADS_FORWARD, ROMADS_RIGHT, ROMADS_LEFT, ROMADS_ABOUT_FACE, ROMADS_ACTIONS };

struct romads_hardware {
    int (*receive)(void *user); /* the next byte from the host, or -1 if there is none yet */
    void (*send)(void *user, size_t count, const char *bytes);
    uint32_t (*milliseconds)(void *user); /* may wrap round */
    uint8_t (*sense)(void *user);         /* the state */
    /* Sets each wheel going forward (1) or backward (-1), or stops it (0). */
    void (*drive)(void *user, int8_t left, int8_t right);
    void *user;

    uint16_t action_milliseconds[ROMADS_ACTIONS];
    uint16_t settle_milliseconds; /* from stopping the wheels to reading the sensors */
};

enum romads_phase { ROMADS_IDLE, ROMADS_MOVING, ROMADS_SETTLING };

struct romads {
    const struct romads_hardware *hardware;
    bool greeted; /* since the start */

    enum romads_phase phase;
    uint32_t phase_began;
    uint8_t action;

    struct wire_line line;
    char request[40];

    /* The latest request's number and, once its move is over, its answer. */
    uint32_t number;
    size_t reply_length;
    char reply[80];
};

/* Stops the wheels and forgets everything. The hardware must outlive the robot. */
void romads_start(struct romads *robot, const struct romads_hardware *hardware);

/* Tends the present move, and takes in at most one byte. */
void romads_poll(struct romads *robot);

#ifdef __cplusplus
}
#endif

#endif
