/*
 * The cells of a CSV row. Each call writes one cell and the comma after it, and returns the new
 * end. printf takes ten times as long as a learner's whole step, so numbers are formatted here.
 */
#ifndef PPL_IO_CELLS_H
#define PPL_IO_CELLS_H

#include <ppl/labels.h>

/* The room that a call may use. Longer text is cut to a label's length. */
enum { PPL_NUMBER_CELL = 32, PPL_TEXT_CELL = 2 * PPL_MAX_LABEL + 8 };

char *ppl_put_digits(char *end, uint64_t number);

static inline char *ppl_put_whole(char *end, uint64_t number)
{
    if (number >= 10)
        return ppl_put_digits(end, number);
    end[0] = (char)('0' + number);
    end[1] = ',';
    return end + 2;
}

/* As %.12g, give or take the last digit, with nothing for NaN. */
char *ppl_put_real(char *end, double number);

/* Text, or nothing for NULL, such that a spreadsheet keeps it as it is. */
char *ppl_put_text(char *end, const char *text);

#endif
