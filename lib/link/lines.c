#include "link/lines.h"

#include "base/check.h"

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

        /* A stream gives what it has even when late, so a peer that babbles must be cut off here.
         */
        if (ppl_clock_seconds() > deadline_seconds)
            return PPL_FAIL(error, PPL_E_TIMEOUT, "timed out");
        PPL_TRY(ppl_stream_read(lines->stream, sizeof lines->received, lines->received,
                                deadline_seconds, &lines->count, error));
        lines->taken = 0;
    }
}

void ppl_draft_begin(struct draft *draft, uint32_t number)
{
    draft->length = 0;
    ppl_draft_add_number(draft, number);
}

size_t ppl_draft_room(const struct draft *draft)
{
    return sizeof draft->text - WIRE_ENDING - draft->length;
}

void ppl_draft_add(struct draft *draft, const char *text)
{
    for (; *text && ppl_draft_room(draft); text++)
        draft->text[draft->length++] = (char)((unsigned char)*text < ' ' ? '?' : *text);
    draft->text[draft->length] = '\0';
}

void ppl_draft_add_number(struct draft *draft, uint32_t number)
{
    char digits[11];
    digits[wire_put_number(digits, number)] = '\0';
    ppl_draft_add(draft, digits);
}
