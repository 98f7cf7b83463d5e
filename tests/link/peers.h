/* Far ends for tests to talk to. */
#ifndef TESTS_LINK_PEERS_H
#define TESTS_LINK_PEERS_H

#include "support/testing.h"

#include <ppl/link.h>

/* Returns a stream whose far end has already said text. That end's descriptor is the caller's. */
ppl_stream *scripted_stream(const char *text, const ppl_host *host, int *far_end);

/* Returns what has been sent to a far end so far, valid until the next call. */
const char *heard_by(int far_end);

/* A host that is interrupted while the flag is set. */
ppl_host host_watching(_Atomic bool *flag);

int count_open_descriptors(void);

#endif
