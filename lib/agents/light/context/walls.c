/* Learning the map from moves, which seldom mislead, and the obstacle sensor, which may. */
#include "agents/light/context/paths.h"

/* The ways that were thought good enough may no longer be. */
static void reopen_surveys(ppl_finder *finder)
{
    for (uint32_t i = 0; i < finder->lamp_count; i++)
        finder->lamps[i].leg = 0;
    finder->survey_threshold = 0;
    finder->undecided = true;
}

static void revise_edge(ppl_finder *finder, uint32_t pose, int evidence)
{
    const int before = ppl_occupancy_edge(&finder->map, pose);
    if (evidence == before)
        return;
    ppl_occupancy_set_edge(&finder->map, pose, evidence);
    /* A search reads no floods, so it lets them lapse. */
    if ((before < 0) != (evidence < 0) && finder->target != PPL_NONE)
        ppl_finder_mend_floods(finder, pose);
    if ((before < 0) != (evidence < 0) || before == PPL_EDGE_UNKNOWN)
        finder->route.length = 0;
    if (before < finder->wall_threshold && evidence >= finder->wall_threshold &&
        finder->walls_since < UINT32_MAX)
        finder->walls_since++;
    if (before < 0 && evidence > 0)
        reopen_surveys(finder);
}

/* Once the sensor is caught out more than now and then, a wall needs more than one reading. */
static void count_false_reading(ppl_finder *finder)
{
    const double rate = (double)++finder->false_obstacle_readings / (double)finder->forwards;
    const int32_t threshold = rate > 0.03 ? PPL_TOP_WALL_THRESHOLD : rate > 0.001 ? 2 : 1;
    if (finder->false_obstacle_readings >= 3 && threshold > finder->wall_threshold) {
        finder->wall_threshold = threshold;
        reopen_surveys(finder);
    }
}

static void learn_from_forward(ppl_finder *finder, uint32_t from, bool bumped)
{
    finder->forwards++;
    if (bumped != finder->blocked)
        count_false_reading(finder);
    if (!bumped) {
        revise_edge(finder, from, PPL_EDGE_PASSED);
        return;
    }
    /* A real robot may refuse a move on a false reading, so a known way gets a second try. */
    const bool was_passed = ppl_occupancy_edge(&finder->map, from) == PPL_EDGE_PASSED;
    revise_edge(finder, from, was_passed ? PPL_EDGE_LOOKS_OPEN : PPL_EDGE_BUMPED);
    ppl_occupancy_touch(&finder->map, from)->tried |= ppl_heading_bit(from);
}

static int after_reading(int evidence, bool blocked)
{
    if (evidence == PPL_EDGE_PASSED)
        return evidence;
    if (!blocked)
        return evidence > 1 ? evidence - 1 : PPL_EDGE_LOOKS_OPEN;
    return evidence < 1 ? 1 : evidence + (evidence < PPL_EDGE_BUMPED);
}

void ppl_finder_sense_walls(ppl_finder *finder, uint32_t move, const ppl_observation *seen)
{
    ppl_occupancy *map = &finder->map;
    ppl_pose_route *route = &finder->route;
    const uint32_t from = finder->here;
    const uint32_t here = ppl_occupancy_number(map, seen->pose);
    const bool as_meant = move != PPL_NONE && here == ppl_occupancy_moved(map, from, move);
    const bool bumped = move == PPL_FORWARD && here == from;

    const bool on_route = as_meant && route->length > 0 && route->moves[route->length - 1] == move;
    route->length = on_route ? route->length - 1 : 0;
    finder->undecided |= !as_meant || move != finder->choice.move;
    if (move == PPL_FORWARD && (as_meant || bumped))
        learn_from_forward(finder, from, bumped);
    if (!bumped)
        revise_edge(finder, here, after_reading(ppl_occupancy_edge(map, here), seen->blocked));

    ppl_occupancy_enter(map, here);
    finder->previous = finder->pose;
    finder->pose = seen->pose;
    finder->here = here;
    finder->blocked = seen->blocked;
}
