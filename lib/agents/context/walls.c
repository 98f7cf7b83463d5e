/* Learning the map from moves, which seldom mislead, and the obstacle sensor, which may. */
#include "agents/context/scout.h"

/* The ways that were thought good enough may no longer be. */
static void reopen_surveys(ppl_scout *scout)
{
    for (uint32_t i = 0; i < scout->lamp_count; i++)
        scout->lamps[i].leg = 0;
    scout->marked = false;
    scout->undecided = true;
}

static void revise_edge(ppl_scout *scout, uint32_t pose, int evidence)
{
    const int before = ppl_sketch_edge(&scout->sketch, pose);
    if (evidence == before)
        return;
    ppl_sketch_set_edge(&scout->sketch, pose, evidence);
    if ((before < 0) != (evidence < 0) || before == PPL_EDGE_UNKNOWN)
        scout->route.length = 0;
    if (before < scout->sure && evidence >= scout->sure && scout->walls_since < UINT32_MAX)
        scout->walls_since++;
    if (before < 0 && evidence > 0)
        reopen_surveys(scout);
}

/* Once the sensor is caught lying more than now and then, a wall needs more than one reading. */
static void count_lie(ppl_scout *scout)
{
    const double rate = (double)++scout->lies / (double)scout->forwards;
    const int32_t sure = rate > 0.03 ? PPL_MOST_SURE : rate > 0.001 ? 2 : 1;
    if (scout->lies >= 3 && sure > scout->sure) {
        scout->sure = sure;
        reopen_surveys(scout);
    }
}

static void learn_from_forward(ppl_scout *scout, uint32_t from, bool bumped)
{
    scout->forwards++;
    if (bumped != scout->blocked)
        count_lie(scout);
    if (!bumped) {
        revise_edge(scout, from, PPL_EDGE_PASSED);
        return;
    }
    /* A real robot may refuse a move on a false reading, so a known way gets a second try. */
    const bool was_passed = ppl_sketch_edge(&scout->sketch, from) == PPL_EDGE_PASSED;
    revise_edge(scout, from, was_passed ? PPL_EDGE_LOOKS_OPEN : PPL_EDGE_BUMPED);
    ppl_sketch_touch(&scout->sketch, from)->tried |= ppl_heading_bit(from);
}

static int after_reading(int evidence, bool blocked)
{
    if (evidence == PPL_EDGE_PASSED)
        return evidence;
    if (!blocked)
        return evidence > 1 ? evidence - 1 : PPL_EDGE_LOOKS_OPEN;
    return evidence < 1 ? 1 : evidence + (evidence < PPL_EDGE_BUMPED);
}

void ppl_scout_sense_walls(ppl_scout *scout, uint32_t move, const ppl_observation *seen)
{
    ppl_sketch *sketch = &scout->sketch;
    ppl_route *route = &scout->route;
    const uint32_t from = scout->here;
    const uint32_t here = ppl_sketch_number(sketch, seen->pose);
    const bool as_meant = move != PPL_NONE && here == ppl_sketch_moved(sketch, from, move);
    const bool bumped = move == PPL_FORWARD && here == from;

    const bool on_route = as_meant && route->length > 0 && route->moves[route->length - 1] == move;
    route->length = on_route ? route->length - 1 : 0;
    scout->undecided |= !as_meant || move != scout->choice.move;
    if (move == PPL_FORWARD && (as_meant || bumped))
        learn_from_forward(scout, from, bumped);
    if (!bumped)
        revise_edge(scout, here, after_reading(ppl_sketch_edge(sketch, here), seen->blocked));

    ppl_sketch_enter(sketch, here);
    scout->previous = scout->pose;
    scout->pose = seen->pose;
    scout->here = here;
    scout->blocked = seen->blocked;
}
