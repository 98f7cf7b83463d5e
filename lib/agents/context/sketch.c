#include "agents/context/sketch.h"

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

ppl_status ppl_sketch_plan_growth(const ppl_sketch *sketch, ppl_pose pose, ppl_sketch *wider,
                                  ppl_error *error)
{
    const int64_t most = PPL_MAX_CONTEXT_CELLS;
    int64_t left = sketch->left;
    int64_t top = sketch->top;
    int64_t width = sketch->width;
    int64_t height = sketch->height;
    stretch(&left, &width, pose.x);
    stretch(&top, &height, pose.y);
    if (llabs(left) > most || llabs(top) > most || width > most || height > most ||
        width * height > most)
        return PPL_FAIL(error, PPL_E_LIMIT,
                        "the map would need more than %d cells to reach %ld,%ld from the start",
                        PPL_MAX_CONTEXT_CELLS, (long)pose.x, (long)pose.y);
    *wider = (ppl_sketch){.left = (int32_t)left,
                          .top = (int32_t)top,
                          .width = (uint32_t)width,
                          .height = (uint32_t)height};
    return PPL_OK;
}

void ppl_sketch_grow(ppl_sketch *sketch, const ppl_sketch *wider)
{
    /* Every row moves up in memory, so the last goes first, and the gaps are cleared behind it. */
    size_t done = ppl_sketch_area(wider);
    for (uint32_t row = sketch->height; row-- > 0;) {
        const ppl_pose first = {sketch->left, sketch->top + (int32_t)row, PPL_NORTH};
        const size_t to = ppl_sketch_number(wider, first) / 4;
        memmove(sketch->cells + to, sketch->cells + (size_t)row * sketch->width,
                sketch->width * sizeof *sketch->cells);
        memset(sketch->cells + to + sketch->width, 0,
               (done - to - sketch->width) * sizeof *sketch->cells);
        done = to;
    }
    memset(sketch->cells, 0, done * sizeof *sketch->cells);

    sketch->left = wider->left;
    sketch->top = wider->top;
    sketch->width = wider->width;
    sketch->height = wider->height;
    sketch->stride[PPL_NORTH] = -sketch->width;
    sketch->stride[PPL_EAST] = 1;
    sketch->stride[PPL_SOUTH] = sketch->width;
    sketch->stride[PPL_WEST] = UINT32_MAX;
    sketch->version++;
}

void ppl_sketch_set_edge(ppl_sketch *sketch, uint32_t pose, int evidence)
{
    const uint32_t back = ppl_pose_reversed(ppl_sketch_ahead(sketch, pose));
    sketch->version += (evidence < 0) != (ppl_sketch_edge(sketch, pose) < 0);
    ppl_sketch_cell_of(sketch, pose)->edge[pose % 4] = (int8_t)evidence;
    ppl_sketch_cell_of(sketch, back)->edge[back % 4] = (int8_t)evidence;
}

void ppl_sketch_enter(ppl_sketch *sketch, uint32_t pose)
{
    ppl_sketch_cell *cell = ppl_sketch_touch(sketch, pose);
    cell->looks = PPL_LOOKS_ENTERED;
    sketch->visited += !cell->visited;
    cell->visited = true;
}

static uint8_t transfer_byte(ppl_archive *archive, uint32_t value, uint32_t bound)
{
    ppl_archive_index(archive, &value, bound);
    return (uint8_t)value;
}

static void transfer_cell(ppl_sketch *sketch, uint32_t first_pose, ppl_archive *archive)
{
    const bool reading = ppl_archive_is_reading(archive);
    ppl_sketch_cell *cell = ppl_sketch_cell_of(sketch, first_pose);
    ppl_sketch_cell copy =
        cell->sweep == sketch->sweep
            ? *cell
            : (ppl_sketch_cell){.wanted = cell->wanted, .visited = cell->visited};
    ppl_archive_bool(archive, &copy.visited);
    copy.wanted = transfer_byte(archive, copy.wanted, 16);
    copy.tried = transfer_byte(archive, copy.tried, 16);
    copy.looks = transfer_byte(archive, copy.looks, 256);
    if (reading) {
        memcpy(copy.edge, cell->edge, sizeof copy.edge);
        *cell = copy;
        sketch->visited += copy.visited;
    }

    for (uint32_t pose = first_pose + PPL_EAST; pose <= first_pose + PPL_SOUTH; pose++) {
        if (!ppl_sketch_holds(sketch, ppl_sketch_pose(sketch, pose), 1) ||
            !ppl_sketch_holds(sketch, ppl_sketch_pose(sketch, ppl_sketch_ahead(sketch, pose)), 1))
            continue;
        int32_t evidence = ppl_sketch_edge(sketch, pose);
        ppl_archive_i32(archive, &evidence, PPL_EDGE_PASSED, PPL_EDGE_BUMPED);
        if (reading)
            ppl_sketch_set_edge(sketch, pose, evidence);
    }
}

void ppl_sketch_transfer(ppl_sketch *sketch, ppl_archive *archive)
{
    ppl_sketch shape = *sketch;
    uint32_t area = ppl_sketch_area(sketch);
    ppl_archive_i32(archive, &shape.left, -PPL_MAX_CONTEXT_CELLS, PPL_MAX_CONTEXT_CELLS);
    ppl_archive_i32(archive, &shape.top, -PPL_MAX_CONTEXT_CELLS, PPL_MAX_CONTEXT_CELLS);
    ppl_archive_count(archive, &area, PPL_MAX_CONTEXT_CELLS);
    ppl_archive_index(archive, &shape.width, area + 1);

    if (ppl_archive_is_reading(archive) && shape.width > 0) {
        shape.height = area / shape.width;
        if (PPL_GROW(sketch->cells, sketch->capacity, area, NULL) == PPL_OK)
            ppl_sketch_grow(sketch, &shape);
        else
            ppl_archive_fail(archive, PPL_E_MEMORY, "out of memory");
    }
    for (uint32_t cell = 0; cell < ppl_sketch_area(sketch); cell++)
        transfer_cell(sketch, 4 * cell, archive);
}
