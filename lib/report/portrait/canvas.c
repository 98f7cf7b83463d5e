#include "report/portrait/canvas.h"

#include <stdarg.h>
#include <string.h>

void ppl_canvas_clear(canvas *frame, int columns, int rows)
{
    frame->columns = columns < CANVAS_MAX_COLUMNS ? columns : CANVAS_MAX_COLUMNS;
    frame->rows = rows < CANVAS_MAX_ROWS ? rows : CANVAS_MAX_ROWS;
    memset(frame->glyphs, ' ', sizeof frame->glyphs);
    memset(frame->inks, INK_PLAIN, sizeof frame->inks);
}

void ppl_canvas_put(canvas *frame, int column, int row, ink colour, char glyph)
{
    if (column < 0 || column >= frame->columns || row < 0 || row >= frame->rows)
        return;
    frame->glyphs[row][column] = glyph;
    frame->inks[row][column] = (unsigned char)colour;
}

void ppl_canvas_print(canvas *frame, int column, int row, ink colour, const char *format, ...)
{
    char text[CANVAS_MAX_COLUMNS];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (int i = 0; text[i]; i++)
        ppl_canvas_put(frame, column + i, row, colour, text[i]);
}

static int length_of(const canvas *frame, int row)
{
    int length = frame->columns;
    while (length > 0 && frame->glyphs[row][length - 1] == ' ')
        length--;
    return length;
}

int ppl_canvas_write(const canvas *frame, bool coloured, const char *line_end, FILE *out)
{
    static const char *const ESCAPES[] = {"\033[m", "\033[0;2m", "\033[0;1;33m", "\033[0;1;32m",
                                          "\033[0;36m"};
    int rows = frame->rows;
    while (rows > 0 && length_of(frame, rows - 1) == 0)
        rows--;
    for (int row = 0; row < rows; row++) {
        const int length = length_of(frame, row);
        unsigned char colour = INK_PLAIN;
        for (int column = 0; column < length; column++) {
            if (coloured && frame->inks[row][column] != colour) {
                colour = frame->inks[row][column];
                fputs(ESCAPES[colour], out);
            }
            fputc(frame->glyphs[row][column], out);
        }
        fprintf(out, "%s%s", colour == INK_PLAIN ? "" : ESCAPES[INK_PLAIN], line_end);
    }
    return rows;
}
