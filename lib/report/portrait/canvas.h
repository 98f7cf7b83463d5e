/* One frame of a portrait, as a rectangle of coloured characters. */
#ifndef PPL_REPORT_PORTRAIT_CANVAS_H
#define PPL_REPORT_PORTRAIT_CANVAS_H

#include <ppl/status.h>
#include <stdio.h>

enum { CANVAS_MAX_COLUMNS = 400, CANVAS_MAX_ROWS = 200 };

typedef enum ink { INK_PLAIN, INK_FAINT, INK_LIGHT, INK_ROBOT, INK_BELIEF } ink;

typedef struct canvas {
    int columns, rows; /* what falls outside these is dropped */
    char glyphs[CANVAS_MAX_ROWS][CANVAS_MAX_COLUMNS];
    unsigned char inks[CANVAS_MAX_ROWS][CANVAS_MAX_COLUMNS];
} canvas;

void ppl_canvas_clear(canvas *frame, int columns, int rows);
void ppl_canvas_put(canvas *frame, int column, int row, ink colour, char glyph);
void ppl_canvas_print(canvas *frame, int column, int row, ink colour, const char *format, ...)
    PPL_PRINTF(5, 6);

/* Writes the rows that are in use, each followed by line_end, and returns their number. */
int ppl_canvas_write(const canvas *frame, bool coloured, const char *line_end, FILE *out);

#endif
