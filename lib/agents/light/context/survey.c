/*
 * Looking for short cuts, under the free-space assumption: the optimistic way takes every doubtful
 * edge to be open. Until the known way is nearly as short, the robot goes to look at the doubtful
 * edges on optimistic ways. A lamp is surveyed in legs: first from the start, then on to each other
 * lamp, which is the way to take when it turns out dark. Only the first leg is ever repeated.
 */
#include "agents/light/context/paths.h"

/* How much longer than the optimistic one a known way may be, counted from the start. */
#define SLACK 0.04
/* However honest the sensor has been, a wall seen once is tried if it would save this share. */
#define RETRY_SAVING 0.25
/* Looking only along the very shortest way sends the robot to and fro, so near ones count too. */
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
    const int evidence = ppl_occupancy_edge(&finder->map, pose);
    return evidence >= PPL_EDGE_UNKNOWN && evidence < finder->survey_threshold;
}

/*
 * Marks the edges with less evidence than enough that would open a way of at most longest steps,
 * from one of these headings in the cell of from. A way walked backwards takes as many steps, so a
 * flood towards the reversed headings counts those from there.
 */
static void mark_edges(ppl_finder *finder, uint32_t from, unsigned headings, int32_t enough,
                       uint32_t longest)
{
    ppl_occupancy *map = &finder->map;
    finder->survey_threshold = enough;
    for (uint32_t cell = 0; cell < ppl_occupancy_area(map); cell++)
        map->cells[cell].wanted = 0;
    const unsigned reversed = (headings << 2 | headings >> 2) & PPL_ANY_HEADING;
    const uint32_t first = ppl_finder_flood(finder, from, reversed, finder->wall_threshold, NULL);
    for (uint32_t place = first; place < finder->search.count; place++) {
        const uint32_t pose = ppl_pose_reversed(finder->search.visits[place].node);
        const uint32_t before = finder->search.visits[place].depth;
        if (before >= longest)
            break;
        const uint32_t ahead = ppl_occupancy_ahead(map, pose);
        if (is_unsettled(finder, pose) && before + 1 + finder->optimistic[ahead] <= longest) {
            ppl_occupancy_at(map, pose)->wanted |= ppl_heading_bit(pose);
            ppl_occupancy_at(map, ahead)->wanted |= ppl_heading_bit(ppl_pose_reversed(ahead));
        }
    }
    finder->walls_since = 0;
}

/* Marks what the target's present leg needs looked at; returns false if nothing. */
static bool mark_leg(ppl_finder *finder)
{
    const ppl_occupancy *map = &finder->map;
    const ppl_known_lamp *target = &finder->lamps[finder->target];
    const bool first = target->leg == 0;
    const uint32_t lamp = first ? finder->target : target->leg - 1;
    if (!first && lamp == finder->target)
        return false;
    const uint32_t start = ppl_occupancy_number(map, finder->start);
    const uint32_t from = first ? start : ppl_occupancy_number(map, target->cell);
    const unsigned headings = first ? ppl_heading_bit(from) : PPL_ANY_HEADING;

    ppl_finder_flood(finder, ppl_occupancy_number(map, finder->lamps[lamp].cell), PPL_ANY_HEADING,
                     finder->wall_threshold, finder->optimistic);
    const uint32_t least = least_in_cell(finder->optimistic, from, headings);
    const uint32_t known = least_in_cell(ppl_finder_steps_to(finder, lamp), from, headings);
    const uint32_t before_leg = first ? 0 : ppl_finder_steps_to(finder, finder->target)[start];
    const double slack = SLACK * (before_leg + least);
    const bool good = known <= least + slack;
    if (good && (!first || finder->wall_threshold > 1))
        return false;

    const double gap = known < PPL_NO_WAY ? known - least - slack : 0;
    if (good)
        mark_edges(finder, from, headings, 2, (uint32_t)((1 - RETRY_SAVING) * known));
    else
        mark_edges(finder, from, headings, finder->wall_threshold,
                   least + (uint32_t)(GAP_SHARE * gap));
    return true;
}

static bool is_wanted(const ppl_finder *finder, uint32_t pose)
{
    return ppl_occupancy_at(&finder->map, pose)->wanted & ppl_heading_bit(pose) &&
           is_unsettled(finder, pose);
}

bool ppl_finder_survey(ppl_finder *finder)
{
    ppl_known_lamp *target = &finder->lamps[finder->target];
    /* Entering the lamp's cell would end the trial. */
    const uint32_t avoided = ppl_occupancy_number(&finder->map, target->cell) / 4;
    if (finder->survey_threshold &&
        finder->walls_since <= ppl_occupancy_area(&finder->map) / CELLS_PER_WALL &&
        ppl_finder_steer(finder, is_wanted, avoided))
        return true;

    for (; target->leg <= (target->linked ? 0 : finder->lamp_count); target->leg++) {
        if (mark_leg(finder) && ppl_finder_steer(finder, is_wanted, avoided))
            return true;
    }
    finder->survey_threshold = 0;
    target->leg = PPL_NONE;
    target->linked = true;
    return false;
}
