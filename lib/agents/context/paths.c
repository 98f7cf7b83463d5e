#include "agents/context/paths.h"

#include <string.h>

/* Keeps a flood over unknown edges out of the outermost cells, by making them look reached. */
static void fence(const ppl_sketch *sketch, uint32_t *steps)
{
    for (uint32_t row = 0; row < sketch->height; row++) {
        const bool whole = row == 0 || row == sketch->height - 1;
        for (uint32_t column = 0; column < sketch->width; column += whole ? 1 : sketch->width - 1)
            for (uint32_t heading = 0; heading < 4; heading++)
                steps[4 * (row * sketch->width + column) + heading] = PPL_NO_WAY + 1;
    }
}

void ppl_flood(const ppl_sketch *sketch, uint32_t goal, unsigned headings, int limit,
               uint32_t *queue, uint32_t *steps)
{
    memset(steps, PPL_NO_WAY & 0xFF, 4 * sizeof *steps * ppl_sketch_area(sketch));
    if (limit > PPL_EDGE_UNKNOWN)
        fence(sketch, steps);

    uint32_t end = 0;
    for (uint32_t pose = goal & ~3U; pose <= (goal | 3); pose++) {
        if (headings & ppl_heading_bit(pose)) {
            steps[pose] = 0;
            queue[end++] = pose;
        }
    }
    for (uint32_t next = 0; next < end; next++) {
        const uint32_t pose = queue[next];
        const uint32_t back = ppl_pose_reversed(pose);
        const uint32_t behind = ppl_pose_reversed(ppl_sketch_ahead(sketch, back));
        const uint32_t before[] = {ppl_pose_turned(pose, PPL_LEFT),
                                   ppl_pose_turned(pose, PPL_RIGHT),
                                   ppl_sketch_edge(sketch, back) < limit ? behind : pose};
        for (int i = 0; i < 3; i++) {
            if (steps[before[i]] == PPL_NO_WAY) {
                steps[before[i]] = steps[pose] + 1;
                queue[end++] = before[i];
            }
        }
    }
}

static void trace_back(ppl_route *route, const ppl_sketch *sketch, uint32_t from, uint32_t pose)
{
    route->goal = ppl_sketch_pose(sketch, pose);
    while (pose != from) {
        const uint8_t move = (uint8_t)(route->came[pose] - 1);
        route->moves[route->length++] = move;
        pose = move == PPL_FORWARD
                   ? ppl_pose_reversed(ppl_sketch_ahead(sketch, ppl_pose_reversed(pose)))
                   : ppl_pose_turned(pose, PPL_LEFT + PPL_RIGHT - move);
    }
}

bool ppl_route_find(ppl_route *route, const ppl_sketch *sketch, uint32_t from, uint32_t shunned,
                    uint32_t first_turn, ppl_pose_test *test, const void *context)
{
    const uint32_t moves[] = {first_turn, PPL_LEFT + PPL_RIGHT - first_turn, PPL_FORWARD};
    uint32_t end = 0;
    route->queue[end++] = from;
    route->came[from] = UINT8_MAX;
    route->length = 0;

    for (uint32_t next = 0; next < end && route->length == 0; next++) {
        const uint32_t pose = route->queue[next];
        for (int i = 0; i < 3 && route->length == 0; i++) {
            const uint32_t to = ppl_sketch_moved(sketch, pose, moves[i]);
            const bool barred = moves[i] == PPL_FORWARD &&
                                (ppl_sketch_edge(sketch, pose) >= 0 || to / 4 == shunned);
            if (barred || route->came[to])
                continue;
            route->came[to] = (uint8_t)(1 + moves[i]);
            route->queue[end++] = to;
            if (test(context, to))
                trace_back(route, sketch, from, to);
        }
    }
    while (end > 0)
        route->came[route->queue[--end]] = 0;
    return route->length > 0;
}
