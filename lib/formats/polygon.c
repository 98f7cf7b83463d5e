#include "formats/polygon.h"

#include "base/c_locale.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Reads a number that may be in double quotes, and returns what follows it; NULL if none. */
static const char *scan_number(const char *text, double *value)
{
    const bool quoted = *text == '"';
    text += quoted;
    char *end = NULL;
    if (strspn(text, "+-.0123456789") == 0)
        return NULL;
    *value = strtod(text, &end);
    if (end == text || (quoted && *end++ != '"'))
        return NULL;
    return end + strspn(end, " \t");
}

static bool scan_corner(const ppl_line *line, ppl_point *corner)
{
    const char *at = scan_number(line->start, &corner->x);
    if (!at)
        return false;
    if (*at == ',' || *at == ';')
        at += 1 + strspn(at + 1, " \t");
    else if (at[-1] != ' ' && at[-1] != '\t')
        return false;
    at = scan_number(at, &corner->y);
    return at && strchr("#\n", at[strspn(at, ",; \t")]);
}

/* A comment, a spreadsheet's empty row, or its header "x,y". */
static bool holds_no_corner(const ppl_line *line)
{
    static const char filler[] = "\",; \t";
    const char *at = line->start + strspn(line->start, filler);
    if (*at == 'x' || *at == 'X')
        at += strspn(at, "xXyY\",; \t");
    return strchr("#\n", *at) != NULL;
}

static bool is_same(ppl_point a, ppl_point b)
{
    return hypot(a.x - b.x, a.y - b.y) < 1e-5;
}

/* Rounding can make walls that lie on one slanted line seem to cross. */
static bool are_in_line(const ppl_edge *a, const ppl_edge *b)
{
    return fabs(ppl_edge_side(a, b->from)) + fabs(ppl_edge_side(a, b->to)) < 1e-10;
}

static ppl_status read_corners(ppl_line *line, ppl_polygon *polygon, uint32_t *lines,
                               ppl_error *error)
{
    polygon->count = 0;
    while (ppl_line_next(line)) {
        ppl_point corner = {0};
        if (holds_no_corner(line))
            continue;
        if (!scan_corner(line, &corner))
            return PPL_FAIL(error, PPL_E_FORMAT,
                            "expected a corner in metres, such as '0.8 0.6', not '%.*s'",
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
    const ppl_status status = read_corners(&line, polygon, lines, error);
    ppl_leave_c_locale(locale);
    if (status != PPL_OK)
        return ppl_text_locate(text, line.number ? line.number : 1, status, error);

    for (uint32_t i = 2; i < polygon->count; i++)
        for (uint32_t j = i + 1 == polygon->count; j + 1 < i; j++) {
            const ppl_edge later = ppl_polygon_edge(polygon, i);
            const ppl_edge earlier = ppl_polygon_edge(polygon, j);
            if (ppl_edges_cross(&later, &earlier) && !are_in_line(&later, &earlier))
                return PPL_BAD_LINE(text, lines[i], error,
                                    "the wall from this corner crosses the one from line %u; list "
                                    "the corners in order round the arena",
                                    lines[j]);
        }
    return PPL_OK;
}
