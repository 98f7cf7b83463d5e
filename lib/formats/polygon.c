#include "formats/polygon.h"

#include "base/c_locale.h"

#include <math.h>

#define SEPARATORS ",;\" \t"

/* A line of a table, split at any separator. */
struct row {
    uint32_t fields, numbers;
    ppl_point corner; /* its first two numbers */
    char text[2][64]; /* its first two fields, cut short */
    bool has_error;   /* a spreadsheet's, such as #N/A */
    bool has_unit;    /* other than the metre */
};

/* Error cells, as in #REF! and #NV, have capitals and end at once. Any other # opens a comment. */
static bool is_error_cell(const char *at)
{
    const size_t length = strspn(at, "#ABCDEFGHIJKLMNOPQRSTUVWXYZ/0!?");
    return length > 2 && at[1] != '0' &&
           (strcspn(at, "/!?") < length || strspn(at + length, ",;\"\t") > 0);
}

/* A comma between digits is a decimal comma if asked, and inside quotes. */
static const char *scan_field(const char *at, bool decimal_comma, char *field, size_t size)
{
    size_t length = 0;
    for (; !strchr(SEPARATORS "#\n", *at) ||
           (decimal_comma && *at == ',' && ppl_is_digit(at[-1]) && ppl_is_digit(at[1]));
         at++)
        if (length + 1 < size)
            field[length++] = (char)(*at == ',' ? '.' : *at);
    field[length] = '\0';
    return at;
}

static struct row split(const ppl_line *line, bool decimal_comma)
{
    struct row row = {0};
    const char *at = line->start;
    for (; !strchr("#\n", *(at += strspn(at, SEPARATORS))); row.fields++) {
        char spare[sizeof row.text[0]];
        char *const field = row.fields < 2 ? row.text[row.fields] : spare;
        const bool quoted = at > line->start && at[-1] == '"';
        at = scan_field(at, decimal_comma || quoted, field, sizeof spare);
        const char *const end = ppl_scan_real(field, row.numbers ? &row.corner.y : &row.corner.x);
        row.numbers += end && !*end;
        const char *const unit = field + strcspn(field, "_([");
        row.has_unit |= *unit && (!strncmp(unit + 1, "cm", 2) || !strncmp(unit + 1, "mm", 2));
    }
    row.has_error = *at == '#' && is_error_cell(at);
    return row;
}

/*
 * A title or header, as opposed to a damaged first corner. That has a number and at most one other
 * field, or else the same mark of a missing value twice.
 */
static bool is_heading(const struct row *row)
{
    if (row->numbers == 0)
        return row->fields != 2 || strcmp(row->text[0], row->text[1]) != 0;
    return row->fields > row->numbers + 1 && !strchr("+-.0123456789", row->text[0][0]);
}

/* Commas are decimal if some line is a corner only when they are. */
static bool has_decimal_commas(ppl_line line)
{
    for (uint32_t rows = 0; rows <= 2 * PPL_MAX_CORNERS && ppl_line_next(&line); rows++) {
        const struct row row = split(&line, true);
        if (row.fields == 2 && row.numbers == 2 && split(&line, false).fields > 2)
            return true;
    }
    return false;
}

static bool is_same(ppl_point a, ppl_point b)
{
    return hypot(a.x - b.x, a.y - b.y) < 1e-5;
}

/* Rounding can make walls that lie on one slanted line seem to cross. */
static bool are_in_line(const ppl_segment *a, const ppl_segment *b)
{
    return fabs(ppl_segment_orientation(a, b->from)) + fabs(ppl_segment_orientation(a, b->to)) <
           1e-10;
}

static ppl_status read_corners(ppl_line *line, bool decimal_comma, ppl_polygon *polygon,
                               uint32_t *lines, ppl_error *error)
{
    polygon->count = 0;
    while (ppl_line_next(line)) {
        const struct row row = split(line, decimal_comma);
        const ppl_point corner = row.corner;
        if (row.has_error)
            return PPL_FAIL(error, PPL_E_FORMAT, "'%.*s' holds a spreadsheet's error, not a corner",
                            ppl_quoted_length(line->length), line->start);
        if (row.has_unit || (strspn(row.text[0], "yY") == 1 && strchr("_([", row.text[0][1])))
            return PPL_FAIL(error, PPL_E_FORMAT, "the columns must be x and then y, in metres");
        if (row.fields == 0 || (polygon->count == 0 && is_heading(&row)))
            continue;
        if (row.fields != 2 || row.numbers != 2)
            return PPL_FAIL(error, PPL_E_FORMAT,
                            "expected a corner of two numbers, such as '0.8 0.6', or # before a "
                            "note, not '%.*s'",
                            ppl_quoted_length(line->length), line->start);
        if (!(fabs(corner.x) <= PPL_MAX_METRES && fabs(corner.y) <= PPL_MAX_METRES))
            return PPL_FAIL(error, PPL_E_LIMIT, "the corner is past the limit of %d metres",
                            PPL_MAX_METRES);
        if (polygon->count > 0 && is_same(corner, polygon->corners[polygon->count - 1]))
            continue;
        if (polygon->count == PPL_MAX_CORNERS)
            return PPL_FAIL(error, PPL_E_LIMIT, "over the limit of %d corners", PPL_MAX_CORNERS);
        lines[polygon->count] = line->number;
        polygon->corners[polygon->count++] = corner;
    }
    while (polygon->count > 1 && is_same(polygon->corners[0], polygon->corners[polygon->count - 1]))
        polygon->count--;
    return polygon->count >= 3 ? PPL_OK
                               : PPL_FAIL(error, PPL_E_FORMAT, "an arena needs three corners");
}

ppl_status ppl_polygon_parse(const ppl_text *text, ppl_polygon *polygon, ppl_error *error)
{
    uint32_t lines[PPL_MAX_CORNERS];
    ppl_line line = ppl_text_top(text);
    const locale_t locale = ppl_enter_c_locale();
    const ppl_status status = read_corners(&line, has_decimal_commas(line), polygon, lines, error);
    ppl_leave_c_locale(locale);
    if (status != PPL_OK)
        return ppl_text_locate(text, line.number ? line.number : 1, status, error);

    for (uint32_t i = 2; i < polygon->count; i++)
        for (uint32_t j = i + 1 == polygon->count; j + 1 < i; j++) {
            const ppl_segment later = ppl_polygon_side(polygon, i);
            const ppl_segment earlier = ppl_polygon_side(polygon, j);
            if (ppl_segments_cross(&later, &earlier) && !are_in_line(&later, &earlier))
                return PPL_BAD_LINE(text, lines[i], error,
                                    "the wall from this corner crosses the one from line %u; list "
                                    "the corners in order round the arena",
                                    lines[j]);
        }
    return PPL_OK;
}
