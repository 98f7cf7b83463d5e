/*
 * Micromouse mazes. Lines of posts and lines of cells alternate, four columns to a cell:
 *
 *     o---o---o
 *     | S   G |
 *     o---o---o
 *
 * The other variant has + for a post, and a dot for a wall that is unknown, which counts as one.
 */
#include "formats/map_inside.h"

#include <string.h>

enum { PITCH = 4 };

static bool is_post(char character)
{
    return character == 'o' || character == '+';
}

/* Notes may follow a maze. They start with neither a post nor a wall. */
static bool is_in_maze(const ppl_line *line)
{
    return (is_post(line->start[0]) || line->start[0] == '|') &&
           (line->length == 1 || strchr("- .", line->start[1]));
}

static ppl_status unexpected(const ppl_line *line, size_t column, const char *wanted,
                             ppl_error *error)
{
    return PPL_FAIL(error, PPL_E_FORMAT, "expected %s in column %zu of the maze, not %s", wanted,
                    column + 1, ppl_show_character(line->start[column]).text);
}

/* Reads the posts and walls on the north side of row y. */
static ppl_status read_posts(const ppl_line *line, uint32_t y, ppl_map *map, ppl_error *error)
{
    for (size_t column = 0; column < line->length; column += PITCH)
        if (!is_post(line->start[column]))
            return unexpected(line, column, "a post, o or +,", error);
    for (uint32_t x = 0; x < map->width; x++) {
        const size_t column = (size_t)PITCH * x + 1;
        const char *const side = line->start + column;
        if (memcmp(side, "---", 3) == 0 || memcmp(side, " . ", 3) == 0)
            continue;
        if (y == 0 || y == map->height)
            return unexpected(line, column + strspn(side, "-"), "the outer wall, ---,", error);
        if (memcmp(side, "   ", 3) != 0)
            return unexpected(line, column, "--- or three spaces, starting", error);
        ppl_map_toggle(map, y * map->width + x, PPL_NORTH);
    }
    return PPL_OK;
}

/* Reads the marks of row y, and the walls between its cells. */
static ppl_status read_cells(const ppl_line *line, uint32_t y, ppl_map *map, ppl_error *error)
{
    for (size_t column = 0; column < line->length; column++) {
        const char character = line->start[column];
        const uint32_t cell = y * map->width + (uint32_t)(column / PITCH);
        if (column % PITCH != 0) {
            if (character != ' ' && character != 'S' && character != 'G')
                return unexpected(line, column, "S, G or a space", error);
            PPL_TRY(ppl_map_mark(map, cell, character, error));
        } else if (character != '|' && character != '.') {
            if (column == 0 || column == line->length - 1)
                return unexpected(line, column, "the outer wall, |,", error);
            if (character != ' ')
                return unexpected(line, column, "| or a space", error);
            ppl_map_toggle(map, cell, PPL_WEST);
        }
    }
    return PPL_OK;
}

static ppl_status read_maze(ppl_line *line, ppl_map **map, ppl_error *error)
{
    const size_t length = line->length;
    if (length <= PITCH || length % PITCH != 1)
        return PPL_FAIL(error, PPL_E_FORMAT, "a micromouse maze starts with a line like o---o---o");
    uint32_t lines = 1;
    for (ppl_line later = *line; ppl_line_next(&later) && is_in_maze(&later);)
        lines++;
    PPL_TRY(ppl_map_new(length / PITCH, lines / 2, map, error));

    /* With a line missing, the one after those counted is read too, to say what is wrong there. */
    for (uint32_t i = 0; i <= lines / 2 * 2; i++) {
        if (i > 0 && !ppl_line_next(line))
            return PPL_FAIL(error, PPL_E_FORMAT, "the maze ends without its south wall");
        if (line->length != length)
            return PPL_FAIL(error, PPL_E_FORMAT,
                            "the line has %zu characters from wall to wall, but the first has %zu",
                            line->length, length);
        PPL_TRY(i % 2 ? read_cells(line, i / 2, *map, error)
                      : read_posts(line, i / 2, *map, error));
    }
    /* More of the maze after a line that is not of it means that this line is damaged. */
    for (ppl_line later = *line; ppl_line_next(&later);)
        if (later.length == length && is_in_maze(&later) && ppl_line_next(line))
            return unexpected(line, 0, "a post or the outer wall", error);
    if (lines == 1)
        return PPL_FAIL(error, PPL_E_FORMAT, "the maze has no cells");
    /* By the contests' rules, the start is at the bottom left. */
    if ((*map)->start == PPL_NONE)
        (*map)->start = ((*map)->height - 1) * (*map)->width;
    return PPL_OK;
}

ppl_status ppl_parse_micromouse(const ppl_text *text, ppl_line line, ppl_map **map,
                                ppl_error *error)
{
    const ppl_status status = read_maze(&line, map, error);
    return ppl_text_locate(text, line.number, status, error);
}
