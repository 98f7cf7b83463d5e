/* The formats with one character to a cell: Moving AI maps and text grids. */
#include "formats/map_inside.h"

#include <limits.h>

struct legend {
    char meaning[UCHAR_MAX + 1]; /* '.', '#', 'S' or 'G'; 0 if the character is no cell */
    const char *choices;
};

/* S is swamp and G is ground. Water cannot be entered from land. */
static const struct legend moving_ai = {
    {['.'] = '.', ['G'] = '.', ['S'] = '.', ['@'] = '#', ['O'] = '#', ['T'] = '#', ['W'] = '#'},
    "a Moving AI map has . G S (free) and @ O T W (blocked)",
};

static const struct legend text_grid = {
    {['.'] = '.', ['F'] = '.', ['S'] = 'S', ['G'] = 'G', ['#'] = '#', ['H'] = '#'},
    "a text grid has . or F (free), # or H (blocked), S (start) and G (goal)",
};

static ppl_status check_cells(const ppl_line *line, const struct legend *legend, ppl_error *error)
{
    for (size_t x = 0; x < line->length; x++)
        if (!legend->meaning[(unsigned char)line->start[x]])
            return PPL_FAIL(error, PPL_E_FORMAT, "%s in column %zu is no cell: %s",
                            ppl_show_character(line->start[x]).text, x + 1, legend->choices);
    return PPL_OK;
}

static ppl_status read_row(const ppl_line *line, const struct legend *legend, uint32_t y,
                           ppl_map *map, ppl_error *error)
{
    PPL_TRY(check_cells(line, legend, error));
    if (line->length != map->width)
        return PPL_FAIL(error, PPL_E_FORMAT, "the row has %zu cells, but the map is %u wide",
                        line->length, map->width);
    for (uint32_t x = 0; x < map->width; x++) {
        const char meaning = legend->meaning[(unsigned char)line->start[x]];
        const uint32_t cell = y * map->width + x;
        if (meaning == '#')
            continue;
        PPL_TRY(ppl_map_mark(map, cell, meaning, error));
        if (x > 0 && map->cells[cell - 1])
            ppl_map_toggle(map, cell, PPL_WEST);
        if (y > 0 && map->cells[cell - map->width])
            ppl_map_toggle(map, cell, PPL_NORTH);
    }
    return PPL_OK;
}

/* Reads the header line "NAME N" into value, if that is what the line is. */
static bool read_side(const ppl_line *line, const char *name, uint32_t *value)
{
    if (*value > 0 || !ppl_line_starts_with(line, name))
        return false;
    const char *const end = ppl_scan_whole(line->start + strlen(name), value);
    return end && end >= line->start + line->length && *value > 0;
}

static ppl_status read_header(ppl_line *line, ppl_map **map, ppl_error *error)
{
    ppl_line type = *line;
    type.start += strlen("type");
    type.start += strspn(type.start, " \t");
    if (!ppl_line_starts_with(&type, "octile"))
        return PPL_FAIL(error, PPL_E_FORMAT, "'%.*s' is not known; only 'type octile' is",
                        ppl_quoted_length(line->length), line->start);

    uint32_t width = 0;
    uint32_t height = 0;
    for (int i = 0; i < 2; i++)
        if (!ppl_line_next(line) ||
            !(read_side(line, "height", &height) || read_side(line, "width", &width)))
            return PPL_FAIL(error, PPL_E_FORMAT, "expected 'height H' and 'width W', both above 0");
    PPL_TRY(ppl_map_new(width, height, map, error));
    if (!ppl_line_next(line) || !ppl_line_starts_with(line, "map"))
        return PPL_FAIL(error, PPL_E_FORMAT, "expected the line 'map' before the rows");
    return PPL_OK;
}

ppl_status ppl_read_moving_ai(ppl_line *line, ppl_map **map, ppl_error *error)
{
    PPL_TRY(read_header(line, map, error));
    const uint32_t height = (*map)->height;
    for (uint32_t y = 0; y < height; y++) {
        if (!ppl_line_next(line))
            return PPL_FAIL(error, PPL_E_FORMAT, "the file ends after %u of %u rows", y, height);
        PPL_TRY(read_row(line, &moving_ai, y, *map, error));
    }
    if (ppl_line_next(line))
        return PPL_FAIL(error, PPL_E_FORMAT, "more rows than the height of %u", height);
    return PPL_OK;
}

ppl_status ppl_read_text_grid(ppl_line *line, ppl_map **map, ppl_error *error)
{
    /* Any file of no known format comes here, so say what else it might have been. */
    if (check_cells(line, &text_grid, error) != PPL_OK)
        return PPL_FAIL(error, PPL_E_FORMAT,
                        "%s; nor is this a Moving AI map, a micromouse maze or a Cassandra file",
                        error ? error->message : "");
    uint32_t height = 1;
    for (ppl_line later = *line; height <= PPL_MAX_SIDE && ppl_line_next(&later);)
        height++;
    PPL_TRY(ppl_map_new(line->length, height, map, error));
    for (uint32_t y = 0; y < height; y++) {
        PPL_TRY(read_row(line, &text_grid, y, *map, error));
        ppl_line_next(line);
    }
    return PPL_OK;
}
