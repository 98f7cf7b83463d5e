/* Learning the map from moves, which seldom mislead, and the obstacle sensor, which may. */
#include "agents/context/finder.h"

/* The ways that were thought good enough may no longer be. */
static void reopen_surveys(ppl_finder *finder)
{
    for (uint32_t i = 0; i < finder->lamp_count; i++)
        finder->lamps[i].leg = 0;
    finder->marked = 0;
    finder->undecided = true;
}

static void revise_edge(ppl_finder *finder, uint32_t pose, int evidence)
{
    const int before = ppl_sketch_edge(&finder->sketch, pose);
    if (evidence == before)
        return;
    ppl_sketch_set_edge(&finder->sketch, pose, evidence);
    if ((before < 0) != (evidence < 0) || before == PPL_EDGE_UNKNOWN)
        finder->route.length = 0;
    if (before < finder->sure && evidence >= finder->sure && finder->walls_since < UINT32_MAX)
        finder->walls_since++;
    if (before < 0 && evidence > 0)
        reopen_surveys(finder);
}

/* Once the sensor is caught lying more than now and then, a wall needs more than one reading. */
static void count_lie(ppl_finder *finder)
{
    const double rate = (double)++finder->lies / (double)finder->forwards;
    const int32_t sure = rate > 0.03 ? PPL_MOST_SURE : rate > 0.001 ? 2 : 1;
    if (finder->lies >= 3 && sure > finder->sure) {
        finder->sure = sure;
        reopen_surveys(finder);
    }
}

static void learn_from_forward(ppl_finder *finder, uint32_t from, bool bumped)
{
    finder->forwards++;
    if (bumped != finder->blocked)
        count_lie(finder);
    if (!bumped) {
        revise_edge(finder, from, PPL_EDGE_PASSED);
        return;
    }
    /* A real robot may refuse a move on a false reading, so a known way gets a second try. */
    const bool was_passed = ppl_sketch_edge(&finder->sketch, from) == PPL_EDGE_PASSED;
    revise_edge(finder, from, was_passed ? PPL_EDGE_LOOKS_OPEN : PPL_EDGE_BUMPED);
    ppl_sketch_touch(&finder->sketch, from)->tried |= ppl_heading_bit(from);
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
    ppl_sketch *sketch = &finder->sketch;
    ppl_route *route = &finder->route;
    const uint32_t from = finder->here;
    const uint32_t here = ppl_sketch_number(sketch, seen->pose);
    const bool as_meant = move != PPL_NONE && here == ppl_sketch_moved(sketch, from, move);
    const bool bumped = move == PPL_FORWARD && here == from;

    const bool on_route = as_meant && route->length > 0 && route->moves[route->length - 1] == move;
    route->length = on_route ? route->length - 1 : 0;
    finder->undecided |= !as_meant || move != finder->choice.move;
    if (move == PPL_FORWARD && (as_meant || bumped))
        learn_from_forward(finder, from, bumped);
    if (!bumped)
        revise_edge(finder, here, after_reading(ppl_sketch_edge(sketch, here), seen->blocked));

    ppl_sketch_enter(sketch, here);
    finder->previous = finder->pose;
    finder->pose = seen->pose;
    finder->here = here;
    finder->blocked = seen->blocked;
}
