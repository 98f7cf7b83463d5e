#include "worlds/schedule.h"

#include "base/grow.h"

#include <stdio.h>

static ppl_status add_lamp(ppl_schedule *schedule, ppl_cell cell, ppl_error *error)
{
    PPL_TRY(PPL_GROW(schedule->lamps, schedule->lamp_capacity, schedule->lamp_count + 1, error));
    schedule->lamps[schedule->lamp_count++] = cell;
    return PPL_OK;
}

static ppl_status parse_away_from_start(const ppl_map *map, const char *what, const char *text,
                                        ppl_cell *cell, ppl_error *error)
{
    PPL_TRY(ppl_map_parse_cell(map, what, text, cell, error));
    if (ppl_map_number(map, *cell) == map->start)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "%s: %s is the start; choose another cell", what,
                        text);
    return PPL_OK;
}

static ppl_status read_lamps(ppl_schedule *schedule, const ppl_map *map,
                             const ppl_setting *settings, ppl_error *error)
{
    for (; settings->name; settings++) {
        ppl_cell cell;
        if (strcmp(settings->name, "lamp") != 0)
            continue;
        PPL_TRY(parse_away_from_start(map, "lamp", settings->value, &cell, error));
        PPL_TRY(add_lamp(schedule, cell, error));
    }
    return PPL_OK;
}

static bool joins_goal(const ppl_map *map, uint32_t cell, uint32_t heading)
{
    return ppl_map_is_open(map, cell, heading) &&
           map->cells[ppl_map_beyond(map, cell, heading)] & PPL_CELL_GOAL;
}

/*
 * One lamp for each reachable area of goals. So that there is something to switch between, any
 * lacking from two go on the cell that is furthest from the start and from the other lamp.
 */
static ppl_status choose_lamps(ppl_schedule *schedule, const ppl_map *map, ppl_bfs *search,
                               ppl_error *error)
{
    PPL_TRY(ppl_map_flood(map, map->start, search, error));
    for (uint32_t cell = 0; cell < ppl_map_size(map); cell++)
        if (map->cells[cell] & PPL_CELL_GOAL && ppl_bfs_find(search, cell) && cell != map->start &&
            !joins_goal(map, cell, PPL_NORTH) && !joins_goal(map, cell, PPL_WEST))
            PPL_TRY(add_lamp(schedule, ppl_map_cell(map, cell), error));

    while (schedule->lamp_count < 2) {
        ppl_bfs_restart(search);
        if (schedule->lamp_count == 1)
            ppl_bfs_reach(search, ppl_map_number(map, schedule->lamps[0]), NULL);
        PPL_TRY(ppl_map_flood(map, map->start, search, error));
        ppl_visit furthest = search->visits[search->count - 1];
        if (furthest.depth == 0)
            break;
        for (uint32_t i = search->count - 1; search->visits[i].depth == furthest.depth; i--)
            furthest = search->visits[i].node < furthest.node ? search->visits[i] : furthest;
        PPL_TRY(add_lamp(schedule, ppl_map_cell(map, furthest.node), error));
    }
    if (schedule->lamp_count == 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the start is walled in: no cell can hold a lamp");
    return PPL_OK;
}

static ppl_status read_wall(ppl_schedule *schedule, const ppl_map *map, const char *text,
                            ppl_error *error)
{
    char cell[32];
    const size_t length = strcspn(text, "@");
    if (!text[length] || length >= sizeof cell)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "wall: '%s' is not X,Y@TRIAL, such as 3,0@20", text);
    snprintf(cell, sizeof cell, "%.*s", (int)length, text);
    uint64_t trial = 0;
    PPL_TRY(ppl_parse_whole("wall's trial", text + length + 1, 1, UINT32_MAX, &trial, error));
    schedule->wall_trial = (uint32_t)trial;
    return parse_away_from_start(map, "wall", cell, &schedule->wall, error);
}

ppl_status ppl_schedule_read(ppl_schedule *schedule, const ppl_map *map,
                             const ppl_map_config *config, const ppl_setting *default_lamps,
                             ppl_error *error)
{
    const ppl_setting *const lamps = config->lamp ? config->all : default_lamps;
    ppl_bfs search = {0};
    const ppl_status status = lamps ? read_lamps(schedule, map, lamps, error)
                                    : choose_lamps(schedule, map, &search, error);
    ppl_bfs_release(&search);
    PPL_TRY(status);
    PPL_TRY(ppl_flips_read(&schedule->flips, config->flip, error));
    return config->wall ? read_wall(schedule, map, config->wall, error) : PPL_OK;
}

void ppl_schedule_release(ppl_schedule *schedule)
{
    free(schedule->lamps);
    free(schedule->flips.trials);
}

uint32_t ppl_schedule_lamp(const ppl_schedule *schedule, uint64_t trial)
{
    return (uint32_t)(ppl_flips_passed(&schedule->flips, trial) % schedule->lamp_count);
}

uint64_t ppl_schedule_hash(const ppl_schedule *schedule, uint64_t hash)
{
    for (uint32_t i = 0; i < schedule->lamp_count; i++)
        hash = ppl_hash_add(hash, (uint64_t)schedule->lamps[i].x << 32 | schedule->lamps[i].y);
    for (size_t i = 0; i < schedule->flips.count; i++)
        hash = ppl_hash_add(hash, schedule->flips.trials[i]);
    hash = ppl_hash_add(hash, (uint64_t)schedule->wall.x << 32 | schedule->wall.y);
    return ppl_hash_add(hash, schedule->wall_trial);
}
