/* Serving the clients that come over TCP. However one's visit ends, the next is welcome. */
#ifndef CLI_BODY_CLIENTS_H
#define CLI_BODY_CLIENTS_H

#include "body/subject.h"

#include <ppl/link.h>

/* Waits for a client, and serves it until it leaves. */
ppl_status serve_next_client(ppl_listener *listener, ppl_body *body, ppl_error *error);

/*
 * Serves each client a simulation of its own, side by side, so that no run waits for another or
 * finds the lamps as another left them. It returns only with a failure or an interruption.
 */
ppl_status serve_copies(ppl_listener *listener, const struct subject *subject, ppl_error *error);

#endif
