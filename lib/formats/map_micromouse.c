/*
 * Micromouse mazes. Lines of posts and lines of cells alternate, at the pitch of the first posts:
 *
 *     o---o---o
 *     | S   G |
 *     o---o---o
 *
 * The other variant has + for a post, and a dot for a wall that is unknown, which counts as one.
 */
#include "formats/map_inside.h"

static bool is_post(char character)
{
    return character == 'o' || character == '+';
}

static bool is_wall(char character)
{
    return character == '|' || character == '.';
}

bool ppl_is_micromouse_line(const ppl_line *line)
{
    return *line->start == '|' ||
           (is_post(*line->start) && strspn(line->start, "o+-. ") >= line->length);
}

static ppl_status unexpected(const ppl_line *line, size_t column, const char *wanted,
                             ppl_error *error)
{
    return PPL_FAIL(error, PPL_E_FORMAT, "expected %s in column %zu of the maze, not %s", wanted,
                    column + 1, ppl_show_character(line->start[column]).text);
}

/* Reads the posts and walls on the north side of row y. */
static ppl_status read_posts(const ppl_line *line, size_t pitch, uint32_t y, ppl_map *map,
                             ppl_error *error)
{
    for (size_t column = 0; column < line->length; column += pitch)
        if (!is_post(line->start[column]))
            return unexpected(line, column, "a post, o or +,", error);
    for (uint32_t x = 0; x < map->width; x++) {
        const char *const side = line->start + pitch * x + 1;
        if (strspn(side, " ") < pitch - 1) {
            if (strspn(side, "-") < pitch - 1 && strspn(side, " .") < pitch - 1)
                return unexpected(line, pitch * x + 1, "all dashes or all spaces, starting", error);
        } else if (y == 0 || y == map->height) {
            return PPL_FAIL(error, PPL_E_FORMAT, "the outer wall is open in column %zu",
                            pitch * x + 2);
        } else {
            ppl_map_toggle(map, y * map->width + x, PPL_NORTH);
        }
    }
    return PPL_OK;
}

/* Reads the marks of row y, and the walls between its cells. */
static ppl_status read_cells(const ppl_line *line, size_t pitch, uint32_t y, ppl_map *map,
                             ppl_error *error)
{
    for (size_t column = 1; column + 1 < line->length; column++) {
        const char character = line->start[column];
        const uint32_t cell = y * map->width + (uint32_t)(column / pitch);
        if (column % pitch != 0) {
            if (character != ' ' && character != 'S' && character != 'G')
                return unexpected(line, column, "S, G or a space", error);
            PPL_TRY(ppl_map_mark(map, cell, character, error));
        } else if (character == ' ') {
            ppl_map_toggle(map, cell, PPL_WEST);
        } else if (!is_wall(character)) {
            return unexpected(line, column, "| or a space", error);
        }
    }
    return PPL_OK;
}

/* Lines are trimmed, so one with a gap at either end is short by whole cells, or gone. */
static ppl_status check_ends(const ppl_line *line, size_t pitch, size_t length, ppl_error *error)
{
    if (is_wall(*line->start) && is_wall(line->start[line->length - 1]) &&
        (line->length >= length || line->length % pitch != 1))
        return PPL_OK;
    return PPL_FAIL(error, PPL_E_FORMAT, "the outer wall is open%s",
                    is_post(*line->start) ? " above this line, or a row of cells is missing"
                                          : ": a row of cells needs a | at each end");
}

ppl_status ppl_read_micromouse(ppl_line *line, ppl_map **map, ppl_error *error)
{
    const size_t length = line->length;
    const size_t pitch = 1 + strcspn(line->start + 1, "o+\n");
    if (!is_post(*line->start) || pitch < 2 || length <= pitch || length % pitch != 1)
        return PPL_FAIL(error, PPL_E_FORMAT, "a micromouse maze starts with a line like o---o---o");
    /* Notes may follow the last line that looks like part of it. */
    uint32_t last = 0;
    ppl_line later = *line;
    for (uint32_t i = 1; ppl_line_next(&later); i++)
        last = ppl_is_micromouse_line(&later) ? i : last;
    if (last == 0)
        return PPL_FAIL(error, PPL_E_FORMAT, "the maze has no cells");
    PPL_TRY(ppl_map_new(length / pitch, (last + 1) / 2, map, error));

    for (uint32_t i = 0; i <= 2 * (*map)->height; i++) {
        if (i > 0 && !ppl_line_next(line))
            return PPL_FAIL(error, PPL_E_FORMAT, "the maze ends without its south wall");
        if (i % 2)
            PPL_TRY(check_ends(line, pitch, length, error));
        if (line->length != length)
            return PPL_FAIL(error, PPL_E_FORMAT,
                            "the line has %zu characters from wall to wall, but the first has %zu",
                            line->length, length);
        PPL_TRY((i % 2 ? read_cells : read_posts)(line, pitch, i / 2, *map, error));
    }
    /* By the contests' rules, the start is at the bottom left. */
    if ((*map)->start == PPL_NONE)
        (*map)->start = ((*map)->height - 1) * (*map)->width;
    return PPL_OK;
}
