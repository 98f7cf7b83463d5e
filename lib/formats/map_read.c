/* Telling the formats of maps apart, and settling the start where a file gives none. */
#include "formats/map_inside.h"

#include <stdlib.h>
#include <string.h>

static ppl_status start_in_largest_region(const ppl_text *text, ppl_map *map, ppl_error *error)
{
    uint32_t *distance = NULL;
    uint32_t *queue = NULL;
    PPL_TRY(ppl_map_new_flood(map, &distance, &queue, error));
    uint32_t largest = 0;
    for (uint32_t cell = 0; cell < ppl_map_size(map); cell++) {
        if (!(map->cells[cell] & PPL_CELL_FREE) || distance[cell] != PPL_NONE)
            continue;
        const uint32_t size = ppl_map_flood(map, cell, distance, queue);
        if (size > largest) {
            largest = size;
            map->start = cell;
        }
    }
    free(distance);
    return largest > 0 ? PPL_OK : PPL_BAD_LINE(text, 1, error, "the map has no free cell");
}

ppl_status ppl_map_parse(const ppl_text *text, ppl_map **map, ppl_error *error)
{
    ppl_line first = ppl_text_top(text);
    if (!ppl_line_next(&first))
        return PPL_BAD_LINE(text, 1, error, "the file is empty");

    ppl_map *made = NULL;
    ppl_status status = PPL_OK;
    if (ppl_line_starts_with(&first, "type"))
        status = ppl_parse_moving_ai(text, first, &made, error);
    else if (first.start[0] == 'o' || first.start[0] == '+')
        status = ppl_parse_micromouse(text, first, &made, error);
    else
        status = ppl_parse_text_grid(text, first, &made, error);
    if (status == PPL_OK && made->start == PPL_NONE)
        status = start_in_largest_region(text, made, error);

    if (status == PPL_OK)
        *map = made;
    else
        ppl_map_free(made);
    return status;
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
