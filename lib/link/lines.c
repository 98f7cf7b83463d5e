#include "link/lines.h"

#include "base/c_locale.h"
#include "base/check.h"

#include <stdarg.h>
#include <stdio.h>

ppl_status ppl_lines_read(struct lines *lines, double deadline_seconds, bool *intact,
                          ppl_error *error)
{
    for (;;) {
        while (lines->taken < lines->count) {
            const char byte = lines->received[lines->taken++];
            if (!wire_gather(&lines->line, sizeof lines->text, lines->text, byte) ||
                !lines->line.length || lines->text[0] == '#')
                continue;
            *intact = lines->checked ? wire_verify(&lines->line, lines->text) : !lines->line.spoilt;
            return PPL_OK;
        }

        /* A stream gives what it has even when late, so a peer that babbles is cut off here. */
        if (ppl_clock_seconds() > deadline_seconds)
            return PPL_FAIL(error, PPL_E_TIMEOUT, "timed out");
        PPL_TRY(ppl_stream_read(lines->stream, sizeof lines->received, lines->received,
                                deadline_seconds, &lines->count, error));
        lines->taken = 0;
    }
}

const char *ppl_outgoing_add(struct outgoing *line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const locale_t previous = ppl_enter_c_locale();
    vsnprintf(line->text + line->length, ppl_outgoing_room(line) + 1, format, arguments);
    ppl_leave_c_locale(previous);
    va_end(arguments);
    for (; line->text[line->length]; line->length++)
        if ((unsigned char)line->text[line->length] < ' ')
            line->text[line->length] = '?';
    return line->text;
}
