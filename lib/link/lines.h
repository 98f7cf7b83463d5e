/* Whole lines over a stream, for both ends of the protocol. */
#ifndef PPL_LINK_LINES_H
#define PPL_LINK_LINES_H

#include "../../firmware/romads/wire.h"

#include <ppl/link.h>

/* A line being written. What does not fit is dropped. */
struct outgoing {
    size_t length;
    char text[PPL_MAX_LINK_LINE];
};

struct lines {
    ppl_stream *stream;
    bool checked;

    char received[PPL_MAX_LINK_LINE];
    size_t taken, count; /* of received */

    struct wire_line line;
    char text[PPL_MAX_LINK_LINE]; /* the latest line, without its checksum */
};

/*
 * Reads the next line that is neither empty nor a comment into text. It is not intact if it was
 * too long, held a NUL or failed its checksum.
 */
ppl_status ppl_lines_read(struct lines *lines, double deadline_seconds, bool *intact,
                          ppl_error *error);

/* Returns how many more bytes fit. */
static inline size_t ppl_outgoing_room(const struct outgoing *line)
{
    return sizeof line->text - WIRE_ENDING - line->length;
}

/* Prints in the C locale, with question marks for control characters. Returns the whole line. */
const char *ppl_outgoing_add(struct outgoing *line, const char *format, ...) PPL_PRINTF(2, 3);

#endif
