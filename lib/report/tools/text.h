/* Writing users' text so that it stays text. */
#ifndef PPL_REPORT_TEXT_H
#define PPL_REPORT_TEXT_H

#include <stdio.h>

/* DOT is for labels in angle brackets. Text for gnuplot and CSV comes with its quotes. */
enum language { HTML, DOT, GNUPLOT, CSV };

/* Control characters, and bytes that are not UTF-8, become question marks. */
void ppl_write_text(FILE *file, enum language language, const char *text);

/* Writes text between two pieces of our own markup. */
void ppl_write_markup(FILE *file, const char *before, const char *text, const char *after);

#endif
