/*
 * The .num mazes of the mms simulator. Each cell has a line "X Y N E S W": its column, its row
 * from the bottom, and 1 for each side that has a wall.
 */
#include "formats/map_inside.h"

#include <sys/param.h>

enum { X, Y, WALLS, FIELDS = WALLS + PPL_HEADINGS };

static bool scan_cell(const ppl_line *line, uint32_t *fields)
{
    const char *at = line->start;
    for (int i = 0; i < FIELDS; i++) {
        at = ppl_scan_whole(at, &fields[i]);
        if (!at || (i >= WALLS && fields[i] > 1))
            return false;
        at += strspn(at, ",;");
    }
    return strchr("#\n", *at) != NULL;
}

bool ppl_is_mms_line(const ppl_line *line)
{
    uint32_t fields[FIELDS];
    return scan_cell(line, fields);
}

/* Adds a cell, whose sides must agree with the outer wall and with the cells before it. */
static ppl_status add_cell(const uint32_t *fields, ppl_map *map, ppl_error *error)
{
    const ppl_cell cell = {fields[X], map->height - 1 - fields[Y]};
    const uint32_t number = ppl_map_number(map, cell);
    if (map->cells[number])
        return PPL_FAIL(error, PPL_E_FORMAT, "cell %u %u is listed twice", fields[X], fields[Y]);
    map->cells[number] = PPL_CELL_FREE;
    for (uint32_t heading = 0; heading < PPL_HEADINGS; heading++) {
        const bool open = !fields[WALLS + heading];
        const uint32_t beyond = ppl_map_beyond(map, number, heading);
        const bool inner = ppl_map_is_inner(map, cell, heading);
        if (open && !inner)
            return PPL_FAIL(error, PPL_E_FORMAT, "the outer wall is open to the %s",
                            ppl_heading_word(heading));
        if (inner && map->cells[beyond] &&
            open != ppl_map_is_open(map, beyond, ppl_opposite(heading)))
            return PPL_FAIL(error, PPL_E_FORMAT, "the cell to the %s disagrees about their wall",
                            ppl_heading_word(heading));
        map->cells[number] |= (uint8_t)(open << heading);
    }
    return PPL_OK;
}

ppl_status ppl_read_mms(ppl_line *line, ppl_map **map, ppl_error *error)
{
    const ppl_line first = *line;
    uint32_t fields[FIELDS] = {0};
    ppl_cell last = {0};
    /* A line that starts with no digit is a note. If it was a cell, that is found missing. */
    do {
        if (scan_cell(line, fields))
            last = (ppl_cell){MAX(last.x, fields[X]), MAX(last.y, fields[Y])};
        else if (ppl_is_digit(*line->start))
            return PPL_FAIL(error, PPL_E_FORMAT, "expected X Y N E S W, with 0 or 1 for each wall");
    } while (ppl_line_next(line));
    PPL_TRY(ppl_map_new(last.x + UINT64_C(1), last.y + UINT64_C(1), map, error));

    *line = first;
    do
        PPL_TRY(scan_cell(line, fields) ? add_cell(fields, *map, error) : PPL_OK);
    while (ppl_line_next(line));
    for (uint32_t number = 0; number < ppl_map_size(*map); number++)
        if (!(*map)->cells[number])
            return PPL_FAIL(error, PPL_E_FORMAT, "cell %u %u is missing",
                            ppl_map_cell(*map, number).x, last.y - ppl_map_cell(*map, number).y);
    (*map)->start = last.y * (*map)->width;
    return PPL_OK;
}
