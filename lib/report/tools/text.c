#include "report/tools/text.h"

#include <stdbool.h>
#include <string.h>

/* The bytes in the printable character at text; 0 if there is none. */
static size_t character_size(const unsigned char *text)
{
    if (text[0] < 0x80)
        return text[0] >= ' ' && text[0] != 0x7F;
    static const unsigned long lowest[] = {0, 0, 0xA0, 0x800, 0x10000};
    const size_t size = text[0] >= 0xF0 ? 4 : text[0] >= 0xE0 ? 3 : 2;
    unsigned long code = text[0] & (0xFFU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3FU);
    }
    const bool is_reserved = (code >= 0xD800 && code <= 0xDFFF) || (code & 0xFFFE) == 0xFFFE;
    return text[0] >= 0xC0 && code >= lowest[size] && code <= 0x10FFFF && !is_reserved ? size : 0;
}

static bool is_markup(enum language language)
{
    return language == HTML || language == DOT;
}

static void write_byte(FILE *file, enum language language, unsigned char byte, unsigned char next)
{
    const bool is_letter = (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
    if (is_markup(language) && strchr("<>&\"'", byte))
        fprintf(file, "&#%d;", byte);
    else if (language == DOT && byte == '\\')
        fputs("&#92;&#92;", file); /* Graphviz halves them, and so expands no \N */
    else if (language == CSV && byte == '"')
        fputs("\"\"", file);
    else if (language == GNUPLOT && !is_letter && byte != ' ')
        fprintf(file, "\\%03o", byte); /* decoded only after commands and macros are expanded */
    else
        putc(byte, file);
    /* gnuplot would copy a character reference into SVG, so a space of no width breaks it. */
    if (language == GNUPLOT && byte == '&' && next == '#')
        fputs("\\342\\200\\213", file);
}

void ppl_write_text(FILE *file, enum language language, const char *text)
{
    const char *const quote = is_markup(language) ? "" : "\"";
    fputs(quote, file);
    /* As in logs: a spreadsheet must neither run it nor drop its leading zeros. */
    if (language == CSV && text[0] &&
        (strchr("=+-@' ", text[0]) || (text[0] == '0' && strspn(text, "0123456789") > 1)))
        putc('\'', file);
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        size_t size = character_size(at);
        if (size == 0)
            write_byte(file, language, '?', *at++);
        for (; size > 0; size--, at++)
            write_byte(file, language, at[0], at[1]);
    }
    fputs(quote, file);
}

void ppl_write_markup(FILE *file, const char *before, const char *text, const char *after)
{
    fputs(before, file);
    ppl_write_text(file, HTML, text);
    fputs(after, file);
}
