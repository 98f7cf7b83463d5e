/* Telling the formats of maps apart, and settling the start where a file gives none. */
#include "formats/map_inside.h"

/*
 * The first line that belongs to a format settles it, and any before are a title. A text grid has
 * no line that only it could have, and so no title. Gives NULL for a Cassandra file.
 */
static ppl_map_reader *find_reader(ppl_line *line)
{
    ppl_line at = *line;
    ppl_map_reader *reader = NULL;
    do {
        if (ppl_line_starts_with(&at, "states") || ppl_line_starts_with(&at, "actions") ||
            ppl_line_starts_with(&at, "observations") || ppl_line_starts_with(&at, "values") ||
            ppl_line_starts_with(&at, "discount"))
            return NULL;
        if (ppl_line_starts_with(&at, "type"))
            reader = ppl_read_moving_ai;
        else if (ppl_is_micromouse_line(&at))
            reader = ppl_read_micromouse;
        else if (ppl_is_mms_line(&at))
            reader = ppl_read_mms;
    } while (!reader && ppl_line_next(&at));
    *line = reader ? at : *line;
    return reader ? reader : ppl_read_text_grid;
}

bool ppl_is_cassandra(const ppl_text *text)
{
    ppl_line line = ppl_text_top(text);
    return ppl_line_next(&line) && !find_reader(&line);
}

static ppl_status start_in_largest_region(ppl_map *map, ppl_error *error)
{
    ppl_bfs search = {0};
    ppl_status status = PPL_OK;
    for (uint32_t cell = 0, largest = 0; cell < ppl_map_size(map) && status == PPL_OK; cell++) {
        const uint32_t before = search.count;
        if (map->cells[cell] & PPL_CELL_FREE)
            status = ppl_map_flood(map, cell, &search, error);
        if (search.count - before > largest) {
            largest = search.count - before;
            map->start = cell;
        }
    }
    ppl_bfs_release(&search);
    PPL_TRY(status);
    return map->start != PPL_NONE ? PPL_OK
                                  : PPL_FAIL(error, PPL_E_FORMAT, "the map has no free cell");
}

ppl_status ppl_map_parse(const ppl_text *text, ppl_map **map, ppl_error *error)
{
    ppl_line line = ppl_text_top(text);
    if (!ppl_line_next(&line))
        return PPL_BAD_LINE(text, 1, error, "the file is empty");
    ppl_map_reader *const reader = find_reader(&line);
    if (!reader)
        return PPL_BAD_LINE(text, line.number, error, "this is a Cassandra file, not a map");

    ppl_map *made = NULL;
    ppl_status status = reader(&line, &made, error);
    if (status == PPL_OK && made->start == PPL_NONE)
        status = start_in_largest_region(made, error);
    if (status == PPL_OK)
        *map = made;
    else
        ppl_map_free(made);
    return ppl_text_locate(text, line.number, status, error);
}

ppl_status ppl_map_read(const char *path, ppl_map **map, ppl_error *error)
{
    ppl_text text;
    ppl_status status = ppl_text_read(path, &text, error);
    if (status == PPL_OK)
        status = ppl_map_parse(&text, map, error);
    ppl_text_release(&text);
    return status;
}

ppl_status ppl_map_new_corridors(ppl_map **map, ppl_error *error)
{
    char grid[] = "G##\n"
                  ".##\n"
                  ".##\n"
                  "S.G\n";
    return ppl_map_parse(&(ppl_text){.name = "corridors", .bytes = grid}, map, error);
}
