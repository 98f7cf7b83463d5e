/* One request at a time, matched with its reply, over any transport. */
#ifndef PPL_EV3_SESSION_H
#define PPL_EV3_SESSION_H

#include "ev3/frame.h"
#include "ev3/transport.h"

/* The fields are private. A session must not move, since its link points into it. */
typedef struct ppl_ev3_session {
    const ppl_ev3_transport *transport;
    char address[EV3_ADDRESS_ROOM];
    void *link; /* NULL once it is lost, until the next request connects again */
    ppl_host host;
    ppl_host gate; /* what the link sees: the host, unless a stop is under way */
    bool stopping;
    bool stop_failed;
    uint16_t counter;
    size_t received;
    uint8_t inbox[2 * EV3_MAX_FRAME];
} ppl_ev3_session;

/* Connects, and checks that a brick answers. Close the session even if this fails. */
ppl_status ppl_ev3_session_open(ppl_ev3_session *session, const ppl_ev3_transport *transport,
                                const char *address, const ppl_host *host, ppl_error *error);

void ppl_ev3_session_close(ppl_ev3_session *session);

/* Sends a frame once. Results, which may be NULL if it has none, takes its globals. */
ppl_status ppl_ev3_ask(ppl_ev3_session *session, ppl_ev3_frame *frame, uint8_t *results,
                       ppl_error *error);

/* Stops every motor, over a new connection if need be. No interruption ends this. */
ppl_status ppl_ev3_halt(ppl_ev3_session *session, bool brake, ppl_error *error);

#endif
