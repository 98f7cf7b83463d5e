/* A text file held in memory, read line by line, with errors that give its name and line. */
#ifndef PPL_FORMATS_TEXT_H
#define PPL_FORMATS_TEXT_H

#include "base/check.h"
#include "formats/numbers.h"

/* As much as lets an endless pipe be refused in under 1 GB. */
#define PPL_MAX_FILE_BYTES ((size_t)900 << 20)

typedef struct ppl_text {
    const char *name; /* borrowed */
    char *bytes;      /* no byte-order mark, '\n' alone ends a line, and '\0' the whole */
    size_t size;      /* as read */
    size_t spent;     /* bytes at the start that are no longer there */
} ppl_text;

/* One line, without the blanks at either end. */
typedef struct ppl_line {
    const char *start;
    size_t length;
    uint32_t number;  /* from 1 */
    const char *rest; /* of the text */
} ppl_line;

/* Whether or not this succeeds, the text is then passed to ppl_text_release. */
ppl_status ppl_text_read(const char *path, ppl_text *text, ppl_error *error);
void ppl_text_release(ppl_text *text);

/* Gives back most of the memory before rest, so that a long text shrinks as its model grows. */
void ppl_text_spend(ppl_text *text, const char *rest);

/* A position before the first line. */
static inline ppl_line ppl_text_top(const ppl_text *text)
{
    return (ppl_line){.start = text->bytes, .rest = text->bytes};
}

/* Moves on to the next line that is not blank. Returns false, leaving line, if there is none. */
bool ppl_line_next(ppl_line *line);

/* Tells whether the line's first word is this one, in lower or upper case. */
bool ppl_line_starts_with(const ppl_line *line, const char *word);

/* How much of a word or line of this length to quote in a message, for "%.*s". */
static inline int ppl_quoted_length(size_t length)
{
    return length < 40 ? (int)length : 40;
}

/* A character as a message shows it: 'x', a space, or byte 0xC3. */
typedef struct ppl_shown {
    char text[16];
} ppl_shown;
ppl_shown ppl_show_character(char character);

/* Puts the file's name and a line number before the cause in error, and returns status. */
static inline ppl_status ppl_text_locate(const ppl_text *text, uint32_t line, ppl_status status,
                                         ppl_error *error)
{
    if (status != PPL_OK && error)
        ppl_fail(error, status, "%s:%u: %s", text->name, line, error->message);
    return status;
}

#define PPL_BAD_LINE(text, line, error, ...)                                                       \
    (ppl_text_locate(text, line, ppl_fail(error, PPL_E_FORMAT, __VA_ARGS__), error), PPL_E_FORMAT)

#endif
