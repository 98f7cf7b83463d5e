/* Whole lines over a stream, for both ends of the protocol. */
#ifndef PPL_LINK_LINES_H
#define PPL_LINK_LINES_H

#include "../../firmware/romads/wire.h"

#include <ppl/link.h>

/* A line being written. What does not fit is dropped. */
struct draft {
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

/* Starts a line with its number. */
void ppl_draft_begin(struct draft *draft, uint32_t number);

/* Returns how many more bytes fit. */
size_t ppl_draft_room(const struct draft *draft);

/* Adds text as it is, but for control characters, which become question marks. */
void ppl_draft_add(struct draft *draft, const char *text);

void ppl_draft_add_number(struct draft *draft, uint32_t number);

#endif
