#include "agents/light/context/paths.h"

#include <string.h>

/* Keeps a search over unknown edges out of the outermost cells, by making them look done. */
static void fence(const ppl_occupancy *map, ppl_bfs *search)
{
    for (uint32_t row = 0; row < map->height; row++) {
        const bool whole = row == 0 || row == map->height - 1;
        for (uint32_t column = 0; column < map->width; column += whole ? 1 : map->width - 1)
            for (uint32_t heading = 0; heading < 4; heading++)
                ppl_bfs_reach(search, 4 * (row * map->width + column) + heading, NULL);
    }
    search->done = search->count;
}

uint32_t ppl_finder_flood(ppl_finder *finder, uint32_t goal, unsigned headings, int limit,
                          uint32_t *steps)
{
    const ppl_occupancy *map = &finder->map;
    if (steps)
        memset(steps, PPL_NO_WAY & 0xFF, 4 * sizeof *steps * ppl_occupancy_area(map));
    ppl_bfs_restart(&finder->search);
    if (limit > PPL_EDGE_UNKNOWN)
        fence(map, &finder->search);

    const uint32_t first = finder->search.count;
    ppl_bfs search = finder->search; /* a copy, which the compiler can keep in registers */
    for (uint32_t pose = goal & ~3U; pose <= (goal | 3); pose++)
        if (headings & ppl_heading_bit(pose))
            ppl_bfs_reach(&search, pose, NULL);
    for (const ppl_visit *visit; (visit = ppl_bfs_next(&search));) {
        const uint32_t pose = visit->node;
        const uint32_t back = ppl_pose_reversed(pose);
        if (steps)
            steps[pose] = visit->depth;
        ppl_bfs_reach(&search, ppl_pose_turned(pose, PPL_LEFT), visit);
        ppl_bfs_reach(&search, ppl_pose_turned(pose, PPL_RIGHT), visit);
        if (ppl_occupancy_edge(map, back) < limit)
            ppl_bfs_reach(&search, ppl_pose_reversed(ppl_occupancy_ahead(map, back)), visit);
    }
    finder->search = search;
    return first;
}

/* Spreads what the way forward from a pose saves, as far as it saves anything. */
static void shorten(ppl_finder *finder, uint32_t *steps, uint32_t opened)
{
    const ppl_occupancy *map = &finder->map;
    const uint32_t fewest = steps[ppl_occupancy_ahead(map, opened)] + 1;
    if (fewest >= steps[opened])
        return;
    ppl_bfs_restart(&finder->search);
    ppl_bfs_reach(&finder->search, opened, NULL);
    for (const ppl_visit *visit; (visit = ppl_bfs_next(&finder->search));) {
        const uint32_t pose = visit->node;
        const uint32_t back = ppl_pose_reversed(pose);
        const uint32_t behind = ppl_pose_reversed(ppl_occupancy_ahead(map, back));
        const uint32_t before[] = {ppl_pose_turned(pose, PPL_LEFT),
                                   ppl_pose_turned(pose, PPL_RIGHT),
                                   ppl_occupancy_edge(map, back) < 0 ? behind : pose};
        steps[pose] = fewest + visit->depth;
        for (int i = 0; i < 3; i++)
            if (steps[before[i]] > steps[pose] + 1)
                ppl_bfs_reach(&finder->search, before[i], visit);
    }
}

void ppl_finder_mend_floods(ppl_finder *finder, uint32_t pose)
{
    const ppl_occupancy *map = &finder->map;
    const uint32_t ahead = ppl_occupancy_ahead(map, pose);
    const uint32_t back = ppl_pose_reversed(ahead);
    for (ppl_known_lamp *lamp = finder->lamps; lamp < finder->lamps + finder->lamp_count; lamp++) {
        uint32_t *const steps = lamp->steps;
        if (lamp->version + 1 != map->version)
            continue;
        if (ppl_occupancy_edge(map, pose) < 0) {
            shorten(finder, steps, pose);
            shorten(finder, steps, back);
        } else if (steps[pose] == steps[ahead] + 1 ||
                   steps[back] == steps[ppl_pose_reversed(pose)] + 1) {
            continue; /* a shortest way has closed */
        }
        lamp->version = map->version;
        lamp->view_from = PPL_NONE;
    }
}

static void trace_back(ppl_finder *finder, const ppl_visit *visit)
{
    ppl_pose_route *route = &finder->route;
    route->goal = ppl_occupancy_pose(&finder->map, visit->node);
    while (visit->depth > 0) {
        const uint32_t to = visit->node;
        visit = &finder->search.visits[visit->parent];
        const uint8_t turn = to == ppl_pose_turned(visit->node, PPL_LEFT) ? PPL_LEFT : PPL_RIGHT;
        route->moves[route->length++] = to / 4 == visit->node / 4 ? turn : PPL_FORWARD;
    }
}

/* Ties go to turning, since a turn shows a whole line, and left or right at random. */
static bool find_route(ppl_finder *finder, ppl_pose_test *test, uint32_t avoided)
{
    const uint32_t turn = PPL_LEFT + ppl_draw_below(&finder->random, 2);
    ppl_bfs *search = &finder->search;
    finder->route.length = 0;
    ppl_bfs_restart(search);
    ppl_bfs_reach(search, finder->here, NULL);
    for (const ppl_visit *visit; (visit = ppl_bfs_next(search));) {
        const uint32_t pose = visit->node;
        const uint32_t ahead = ppl_occupancy_ahead(&finder->map, pose);
        const bool open = ppl_occupancy_edge(&finder->map, pose) < 0 && ahead / 4 != avoided;
        const uint32_t next[] = {ppl_pose_turned(pose, turn),
                                 ppl_pose_turned(pose, PPL_LEFT + PPL_RIGHT - turn),
                                 open ? ahead : pose};
        for (int i = 0; i < 3; i++) {
            if (ppl_bfs_reach(search, next[i], visit) && test(finder, next[i])) {
                trace_back(finder, ppl_bfs_find(search, next[i]));
                return true;
            }
        }
    }
    return false;
}

bool ppl_finder_steer(ppl_finder *finder, ppl_pose_test *test, uint32_t avoided)
{
    ppl_pose_route *route = &finder->route;
    if (test(finder, finder->here))
        route->length = 0;
    else if ((route->length == 0 ||
              !test(finder, ppl_occupancy_number(&finder->map, route->goal))) &&
             !find_route(finder, test, avoided))
        return false;
    finder->choice.move = route->length > 0 ? route->moves[route->length - 1] : PPL_FORWARD;
    finder->choice.to_look = route->length > 0 ? route->length : 1;
    return true;
}
