#include "agents/light/context/occupancy.h"

#include "base/grow.h"

#include <ppl/context_agent.h>

enum { MARGIN = 2 };

/* Stretches a span of cells to hold at, and by a quarter more so that it seldom happens. */
static void stretch(int64_t *first, int64_t *length, int64_t at)
{
    if (*length == 0)
        *first = at;
    const int64_t spare = *length / 4 + 1;
    int64_t end = *first + *length;
    if (at - MARGIN < *first)
        *first = at - MARGIN - spare;
    if (at + MARGIN >= end)
        end = at + MARGIN + 1 + spare;
    *length = end - *first;
}

ppl_status ppl_occupancy_plan_growth(const ppl_occupancy *map, ppl_pose pose, ppl_occupancy *wider,
                                     ppl_error *error)
{
    const int64_t most = PPL_MAX_CONTEXT_CELLS;
    int64_t left = map->left;
    int64_t top = map->top;
    int64_t width = map->width;
    int64_t height = map->height;
    stretch(&left, &width, pose.x);
    stretch(&top, &height, pose.y);
    if (llabs(left) > most || llabs(top) > most || width > most || height > most ||
        width * height > most)
        return PPL_FAIL(error, PPL_E_LIMIT,
                        "the map would need more than %d cells to reach %ld,%ld from the start",
                        PPL_MAX_CONTEXT_CELLS, (long)pose.x, (long)pose.y);
    *wider = (ppl_occupancy){.left = (int32_t)left,
                             .top = (int32_t)top,
                             .width = (uint32_t)width,
                             .height = (uint32_t)height};
    return PPL_OK;
}

void ppl_occupancy_grow(ppl_occupancy *map, const ppl_occupancy *wider)
{
    /* Every row moves up in memory, so the last goes first, and the gaps are cleared behind it. */
    size_t done = ppl_occupancy_area(wider);
    for (uint32_t row = map->height; row-- > 0;) {
        const ppl_pose first = {map->left, map->top + (int32_t)row, PPL_NORTH};
        const size_t to = ppl_occupancy_number(wider, first) / 4;
        memmove(map->cells + to, map->cells + (size_t)row * map->width,
                map->width * sizeof *map->cells);
        memset(map->cells + to + map->width, 0, (done - to - map->width) * sizeof *map->cells);
        done = to;
    }
    memset(map->cells, 0, done * sizeof *map->cells);

    map->left = wider->left;
    map->top = wider->top;
    map->width = wider->width;
    map->height = wider->height;
    map->stride[PPL_NORTH] = -map->width;
    map->stride[PPL_EAST] = 1;
    map->stride[PPL_SOUTH] = map->width;
    map->stride[PPL_WEST] = UINT32_MAX;
    map->version++;
}

void ppl_occupancy_set_edge(ppl_occupancy *map, uint32_t pose, int evidence)
{
    const uint32_t back = ppl_pose_reversed(ppl_occupancy_ahead(map, pose));
    map->version += (evidence < 0) != (ppl_occupancy_edge(map, pose) < 0);
    ppl_occupancy_at(map, pose)->edge[pose % 4] = (int8_t)evidence;
    ppl_occupancy_at(map, back)->edge[back % 4] = (int8_t)evidence;
}

void ppl_occupancy_enter(ppl_occupancy *map, uint32_t pose)
{
    ppl_occupancy_cell *cell = ppl_occupancy_touch(map, pose);
    cell->looks = PPL_LOOKS_ENTERED;
    map->visited += !cell->visited;
    cell->visited = true;
}

static uint8_t transfer_byte(ppl_archive *archive, uint32_t value, uint32_t bound)
{
    ppl_archive_index(archive, &value, bound);
    return (uint8_t)value;
}

static void transfer_cell(ppl_occupancy *map, uint32_t first_pose, ppl_archive *archive)
{
    const bool reading = ppl_archive_is_reading(archive);
    ppl_occupancy_cell *cell = ppl_occupancy_at(map, first_pose);
    ppl_occupancy_cell copy =
        cell->sweep == map->sweep
            ? *cell
            : (ppl_occupancy_cell){.wanted = cell->wanted, .visited = cell->visited};
    ppl_archive_bool(archive, &copy.visited);
    copy.wanted = transfer_byte(archive, copy.wanted, 16);
    copy.tried = transfer_byte(archive, copy.tried, 16);
    copy.looks = transfer_byte(archive, copy.looks, 256);
    if (reading) {
        memcpy(copy.edge, cell->edge, sizeof copy.edge);
        *cell = copy;
        map->visited += copy.visited;
    }

    for (uint32_t pose = first_pose + PPL_EAST; pose <= first_pose + PPL_SOUTH; pose++) {
        if (!ppl_occupancy_holds(map, ppl_occupancy_pose(map, pose), 1) ||
            !ppl_occupancy_holds(map, ppl_occupancy_pose(map, ppl_occupancy_ahead(map, pose)), 1))
            continue;
        int32_t evidence = ppl_occupancy_edge(map, pose);
        ppl_archive_i32(archive, &evidence, PPL_EDGE_PASSED, PPL_EDGE_BUMPED);
        if (reading)
            ppl_occupancy_set_edge(map, pose, evidence);
    }
}

void ppl_occupancy_transfer(ppl_occupancy *map, ppl_archive *archive)
{
    ppl_occupancy shape = *map;
    uint32_t area = ppl_occupancy_area(map);
    ppl_archive_i32(archive, &shape.left, -PPL_MAX_CONTEXT_CELLS, PPL_MAX_CONTEXT_CELLS);
    ppl_archive_i32(archive, &shape.top, -PPL_MAX_CONTEXT_CELLS, PPL_MAX_CONTEXT_CELLS);
    ppl_archive_count(archive, &area, PPL_MAX_CONTEXT_CELLS);
    ppl_archive_index(archive, &shape.width, area + 1);

    if (ppl_archive_is_reading(archive) && shape.width > 0) {
        shape.height = area / shape.width;
        if (PPL_GROW(map->cells, map->capacity, area, NULL) == PPL_OK)
            ppl_occupancy_grow(map, &shape);
        else
            ppl_archive_fail(archive, PPL_E_MEMORY, "out of memory");
    }
    for (uint32_t cell = 0; cell < ppl_occupancy_area(map); cell++)
        transfer_cell(map, 4 * cell, archive);
}
