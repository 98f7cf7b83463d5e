/* A body whose requests go down a stream. */
#ifndef PPL_LINK_REMOTE_H
#define PPL_LINK_REMOTE_H

#include "link/fields.h"

struct remote_config {
    double timeout_seconds;
    double retry_seconds;
    uint32_t baud;
    bool checked;
    bool physical; /* whatever the body says of itself */

    /* For a known robot: what it must be, and names to use instead of asking. Else NULL. */
    const ppl_body_info *expected;
    const char *const *state_names, *const *action_names;
};

/* Owns the stream from this call on. */
ppl_status ppl_remote_open(ppl_stream *stream, const struct remote_config *config, ppl_body **body,
                           ppl_error *error);

#endif
