/* Numbers inside a longer text, as in "3,4" and "20x20". */
#ifndef PPL_FORMATS_NUMBERS_H
#define PPL_FORMATS_NUMBERS_H

#include <ppl/status.h>
#include <stdlib.h>
#include <string.h>

static inline bool ppl_is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/*
 * Reads digits and the spaces round them, and returns what follows; NULL if there are none.
 * A number too large for value becomes UINT32_MAX, which is past every limit.
 */
static inline const char *ppl_scan_whole(const char *text, uint32_t *value)
{
    text += strspn(text, " \t");
    if (!ppl_is_digit(*text))
        return NULL;
    uint64_t sum = 0;
    for (; ppl_is_digit(*text); text++)
        if (sum < UINT32_MAX)
            sum = sum * 10 + (uint64_t)(*text - '0');
    *value = sum < UINT32_MAX ? (uint32_t)sum : UINT32_MAX;
    return text + strspn(text, " \t");
}

/* Reads a number in decimals, in the thread's locale, and returns what follows; NULL if none. */
static inline const char *ppl_scan_real(const char *text, double *value)
{
    const size_t length = strspn(text, "+-.0123456789eE");
    char *end = NULL;
    if (length > 0)
        *value = strtod(text, &end);
    return end == text + length ? end : NULL;
}

/* Reads all of text as two numbers with one of the separators between them. */
static inline bool ppl_parse_pair(const char *text, const char *separators, uint32_t *first,
                                  uint32_t *second)
{
    text = ppl_scan_whole(text, first);
    if (!text || !*text || !strchr(separators, *text))
        return false;
    text = ppl_scan_whole(text + 1, second);
    return text && !*text;
}

#endif
