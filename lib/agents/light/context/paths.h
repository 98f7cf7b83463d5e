/* Shortest ways over the poses of an occupancy map, where a turn costs as much as a step. */
#ifndef PPL_AGENTS_LIGHT_CONTEXT_PATHS_H
#define PPL_AGENTS_LIGHT_CONTEXT_PATHS_H

#include "agents/light/context/finder.h"

/* The steps from a pose that has no way to the goal. Two of these still add up without overflow. */
#define PPL_NO_WAY 0x3F3F3F3FU

/*
 * Finds the fewest moves from each pose to the cell of goal, facing one of the headings whose bits
 * are set, over the edges whose evidence is below limit. Gives them in steps unless that is NULL,
 * and as the depths of the finder's search, whose visits count from the place returned.
 */
uint32_t ppl_finder_flood(ppl_finder *finder, uint32_t goal, unsigned headings, int limit,
                          uint32_t *steps);

/* The flood towards a lamp over open edges. It is kept until the map changes. */
static inline const uint32_t *ppl_finder_steps_to(ppl_finder *finder, uint32_t lamp)
{
    ppl_known_lamp *to = &finder->lamps[lamp];
    if (to->version != finder->map.version) {
        ppl_finder_flood(finder, ppl_occupancy_number(&finder->map, to->cell), PPL_ANY_HEADING,
                         PPL_EDGE_UNKNOWN, to->steps);
        to->version = finder->map.version;
        to->view_from = PPL_NONE;
    }
    return to->steps;
}

/* Follows the opening or closing of the edge ahead of pose, where that is quicker than a flood. */
void ppl_finder_mend_floods(ppl_finder *finder, uint32_t pose);

/* Tells whether a pose will do as a goal. */
typedef bool ppl_pose_test(const ppl_finder *finder, uint32_t pose);

/*
 * Chooses a move towards the nearest pose that passes test, over open edges and outside the cell
 * numbered avoided, or forward if this pose passes. Returns false if there is none.
 */
bool ppl_finder_steer(ppl_finder *finder, ppl_pose_test *test, uint32_t avoided);

#endif
