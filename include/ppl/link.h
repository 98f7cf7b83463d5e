/**
 * ppl/link.h - bodies at the far end of a pipe, a socket or a serial line
 *
 * This module is in the library ppl-link, and holds both ends of the line protocol. Pass
 * ppl_link_kinds in a ppl_host, and ppl_body_open knows the specs exec:COMMAND, tcp:HOST:PORT,
 * serial:DEVICE and romads:DEVICE.
 *
 * A body that dies gives PPL_E_DISCONNECTED, one that hangs PPL_E_TIMEOUT, and one that talks
 * nonsense or refuses a request PPL_E_PROTOCOL. One that has restarted gives PPL_E_RESTARTED for
 * the action whose outcome was lost, and goes on after ppl_body_reset, as ppl_run does.
 */
#ifndef PPL_LINK_H
#define PPL_LINK_H

#include <ppl/stream.h>

/** The most bytes in a line, with its ending. */
#define PPL_MAX_LINK_LINE 4096

/** The most states whose names are fetched; a body with more goes by numbers. */
#define PPL_MAX_LINK_NAMES 65536

/** How lines are sent. Both ends must agree. */
typedef enum ppl_framing {
    PPL_FRAMING_PLAIN,  /* for pipes and sockets, which lose nothing */
    PPL_FRAMING_CHECKED /* for serial lines: with checksums, and asked again until answered */
} ppl_framing;

/** Returns exec, tcp, serial and romads, a constant list that ends with NULL. Cost: O(1). */
PPL_API const ppl_body_kind *const *ppl_link_kinds(void);

/**
 * Greets the body at the far end of any stream; the caller frees the body. It owns the stream from
 * this call on, even if the call fails. The settings, which may be NULL, are timeout and
 * retry-interval, in seconds. Cost: a round trip, and O(states + actions) if they have names.
 */
PPL_API ppl_status ppl_link_open(ppl_stream *stream, ppl_framing framing,
                                 const ppl_setting *settings, ppl_body **body, ppl_error *error);

/**
 * Answers one client's requests with body until the stream fails, then stops the body. It returns
 * why it ended: PPL_E_DISCONNECTED if the client left. A failure of the body is passed to the
 * client, and serving goes on. Cost: the body's, and O(line) for each request, with no allocation.
 */
PPL_API ppl_status ppl_serve(ppl_body *body, ppl_stream *stream, ppl_framing framing,
                             ppl_error *error);

#endif
