/*
 * Looking for short cuts. A way is good enough when it is nearly as short as the most hopeful one,
 * which takes every doubtful edge to be open. Until then the robot goes to look at the doubtful
 * edges on the hopeful ways. A lamp is surveyed in legs: first from the start, then on to each
 * other lamp, which is the way to take when it turns out dark. Only the first leg is ever repeated.
 */
#include "agents/context/finder.h"

/* How much longer than the hopeful one a known way may be, counted from the start. */
#define SLACK 0.04
/* However honest the sensor has been, a wall seen once is tried if it would save this share. */
#define WORTH_A_TRY 0.25
/* Looking only along the very best hope sends the robot to and fro, so near ones count too. */
#define GAP_SHARE (1.0 / 3)
/* Marking costs time in the area of the map, so it waits for a new wall for each so many cells. */
#define CELLS_PER_WALL 128

static uint32_t least_in_cell(const uint32_t *steps, uint32_t pose, unsigned headings)
{
    uint32_t least = PPL_NO_WAY;
    for (uint32_t at = pose & ~3U; at <= (pose | 3); at++)
        if (headings & ppl_heading_bit(at) && steps[at] < least)
            least = steps[at];
    return least;
}

static bool is_unsettled(const ppl_finder *finder, uint32_t pose)
{
    const int evidence = ppl_sketch_edge(&finder->sketch, pose);
    return evidence >= PPL_EDGE_UNKNOWN && evidence < finder->marked;
}

/* Marks the edges with less evidence than enough that would open a way of at most longest steps. */
static void mark_edges(ppl_finder *finder, int32_t enough, uint32_t longest)
{
    finder->marked = enough;
    ppl_sketch *sketch = &finder->sketch;
    for (uint32_t cell = 0; cell < ppl_sketch_area(sketch); cell++)
        sketch->cells[cell].wanted = 0;
    for (uint32_t pose = 0; pose < 4 * ppl_sketch_area(sketch); pose++) {
        /* A way that is walked backwards takes as many steps. */
        const uint32_t before = finder->hope_from[ppl_pose_reversed(pose)];
        if (before >= longest || !is_unsettled(finder, pose))
            continue;
        const uint32_t ahead = ppl_sketch_ahead(sketch, pose);
        if (before + 1 + finder->hope_to[ahead] <= longest) {
            ppl_sketch_cell_of(sketch, pose)->wanted |= ppl_heading_bit(pose);
            ppl_sketch_cell_of(sketch, ahead)->wanted |= ppl_heading_bit(ppl_pose_reversed(ahead));
        }
    }
    finder->walls_since = 0;
}

/* Marks what the target's present leg needs looked at; returns false if nothing. */
static bool mark_leg(ppl_finder *finder)
{
    const ppl_sketch *sketch = &finder->sketch;
    const ppl_lamp *target = &finder->lamps[finder->target];
    const bool first = target->leg == 0;
    const uint32_t lamp = first ? finder->target : target->leg - 1;
    if (!first && lamp == finder->target)
        return false;
    const uint32_t start = ppl_sketch_number(sketch, finder->start);
    const uint32_t from = first ? start : ppl_sketch_number(sketch, target->cell);
    const unsigned headings = first ? ppl_heading_bit(from) : 0xF;

    ppl_flood(sketch, ppl_sketch_number(sketch, finder->lamps[lamp].cell), 0xF, finder->sure,
              finder->route.queue, finder->hope_to);
    const uint32_t hoped = least_in_cell(finder->hope_to, from, headings);
    const uint32_t known = least_in_cell(ppl_finder_steps_to(finder, lamp), from, headings);
    const uint32_t lead_in = first ? 0 : ppl_finder_steps_to(finder, finder->target)[start];
    const double slack = SLACK * (lead_in + hoped);
    const bool good = known <= hoped + slack;
    if (good && (!first || finder->sure > 1))
        return false;

    ppl_flood(sketch, from, first ? ppl_heading_bit(ppl_pose_reversed(from)) : 0xF, finder->sure,
              finder->route.queue, finder->hope_from);
    const double gap = known < PPL_NO_WAY ? known - hoped - slack : 0;
    if (good)
        mark_edges(finder, 2, (uint32_t)((1 - WORTH_A_TRY) * known));
    else
        mark_edges(finder, finder->sure, hoped + (uint32_t)(GAP_SHARE * gap));
    return true;
}

static bool is_wanted(const void *context, uint32_t pose)
{
    const ppl_finder *finder = context;
    return ppl_sketch_cell_of(&finder->sketch, pose)->wanted & ppl_heading_bit(pose) &&
           is_unsettled(finder, pose);
}

bool ppl_finder_survey(ppl_finder *finder)
{
    ppl_lamp *target = &finder->lamps[finder->target];
    /* Entering the lamp's cell would end the trial. */
    const uint32_t shunned = ppl_sketch_number(&finder->sketch, target->cell) / 4;
    if (finder->marked &&
        finder->walls_since <= ppl_sketch_area(&finder->sketch) / CELLS_PER_WALL &&
        ppl_finder_steer(finder, is_wanted, shunned))
        return true;

    for (; target->leg <= (target->linked ? 0 : finder->lamp_count); target->leg++) {
        if (mark_leg(finder) && ppl_finder_steer(finder, is_wanted, shunned))
            return true;
    }
    finder->marked = 0;
    target->leg = PPL_NONE;
    target->linked = true;
    return false;
}
