/*
 * Choosing a move: which lamp to check first, or whether to search for a new one. The ways to each
 * lamp are kept until the map changes, so in a known world a step is a few look-ups.
 */
#include "agents/context/scout.h"

#include "base/check.h"

#include <math.h>

/*
 * A lamp is worth setting out for if it has this share of the likeliest one's belief. One that was
 * set out for may deserve another look at much less, since coming back costs far more.
 */
#define WORTH_STARTING 0.25
#define WORTH_FINISHING 0.001

const uint32_t *ppl_scout_steps_to(ppl_scout *scout, uint32_t lamp)
{
    ppl_lamp *to = &scout->lamps[lamp];
    if (to->version != scout->sketch.version) {
        ppl_flood(&scout->sketch, ppl_sketch_number(&scout->sketch, to->cell), 0xF,
                  PPL_EDGE_UNKNOWN, scout->route.queue, to->steps);
        to->version = scout->sketch.version;
    }
    return to->steps;
}

bool ppl_scout_steer(ppl_scout *scout, ppl_pose_test *test, uint32_t shunned)
{
    ppl_route *route = &scout->route;
    if (test(scout, scout->here)) {
        route->length = 0;
    } else if (route->length == 0 || !test(scout, ppl_sketch_number(&scout->sketch, route->goal))) {
        const uint32_t first_turn = PPL_LEFT + ppl_draw_below(&scout->random, 2);
        if (!ppl_route_find(route, &scout->sketch, scout->here, shunned, first_turn, test, scout))
            return false;
    }
    scout->choice.move = route->length > 0 ? route->moves[route->length - 1] : PPL_FORWARD;
    scout->choice.to_look = route->length > 0 ? route->length : 1;
    return true;
}

/* Walks towards a lamp, one step at least, until only a straight line is left. */
static uint32_t first_view(const ppl_scout *scout, const uint32_t *steps)
{
    uint32_t view = PPL_NONE;
    for (uint32_t at = scout->here; steps[at] > 0;) {
        const uint32_t move = ppl_downhill(&scout->sketch, steps, at);
        at = ppl_sketch_moved(&scout->sketch, at, move);
        if (move != PPL_FORWARD || view == PPL_NONE)
            view = at;
    }
    return view;
}

/* The steps that are expected to remain after a look from view has shown which lamp is lit. */
static double steps_after(ppl_scout *scout, uint32_t view, double least_belief)
{
    double expected = 0;
    for (uint32_t lamp = 0; lamp < scout->lamp_count; lamp++) {
        const double belief = ppl_situations_belief(scout->memory, lamp);
        if (belief >= least_belief && ppl_scout_steps_to(scout, lamp)[view] < PPL_NO_WAY)
            expected += belief * scout->lamps[lamp].steps[view];
    }
    return expected;
}

/* The likeliest lamp above least_belief that can be reached, or that a survey may yet reach. */
static uint32_t likeliest_lamp(ppl_scout *scout, double least_belief)
{
    uint32_t likeliest = PPL_NONE;
    for (uint32_t lamp = 0; lamp < scout->lamp_count; lamp++) {
        const double belief = ppl_situations_belief(scout->memory, lamp);
        if (belief <= least_belief)
            continue;
        const uint32_t steps = ppl_scout_steps_to(scout, lamp)[scout->here];
        if (steps > 0 && (steps < PPL_NO_WAY || scout->lamps[lamp].leg == 0)) {
            likeliest = lamp;
            least_belief = belief;
        }
    }
    return likeliest;
}

/* Picks the lamp that is cheapest to look at first, counting what the look leaves to do. */
static uint32_t pick_target(ppl_scout *scout)
{
    /* A look is worth a step for each of these in its lamp's belief; else searching comes first. */
    const double search_steps = 2 + 2.0 * scout->sketch.visited / (1 + ppl_scout_lead_odds(scout));
    const double step_worth = ppl_situations_belief(scout->memory, PPL_NONE) / search_steps;
    const uint32_t likeliest = likeliest_lamp(scout, step_worth);
    if (likeliest == PPL_NONE || scout->lamps[likeliest].steps[scout->here] >= PPL_NO_WAY)
        return likeliest;

    const double most = ppl_situations_belief(scout->memory, likeliest);
    uint32_t best = PPL_NONE;
    double least_cost = INFINITY;
    for (uint32_t lamp = 0; lamp < scout->lamp_count; lamp++) {
        const double belief = ppl_situations_belief(scout->memory, lamp);
        if (belief < most * (lamp == scout->target ? WORTH_FINISHING : WORTH_STARTING))
            continue;
        const uint32_t *steps = ppl_scout_steps_to(scout, lamp);
        if (steps[scout->here] == 0 || steps[scout->here] >= PPL_NO_WAY)
            continue;
        const uint32_t view = first_view(scout, steps);
        const double to_look = steps[scout->here] - steps[view];
        const double cost = to_look + steps_after(scout, view, most * WORTH_FINISHING);
        if (belief >= step_worth * to_look && cost < least_cost) {
            best = lamp;
            least_cost = cost;
            scout->in_view = steps[view];
        }
    }
    return best;
}

static void decide(ppl_scout *scout)
{
    const uint32_t target = pick_target(scout);
    if (target != scout->target) {
        scout->target = target;
        scout->route.length = 0;
        scout->marked = false;
    }
    scout->undecided = false;
}

/* Chooses a move for the sake of the target, unless no way to it can be found. */
static bool pursue(ppl_scout *scout)
{
    const uint32_t target = scout->target;
    ppl_choice *choice = &scout->choice;
    const double belief = ppl_situations_belief(scout->memory, target);

    /* A trial that has already gone wrong is not made longer for the sake of later ones. */
    if (scout->lamps[target].leg != PPL_NONE &&
        (target == scout->expected || scout->marked ||
         ppl_scout_steps_to(scout, target)[scout->here] >= PPL_NO_WAY) &&
        ppl_scout_survey(scout)) {
        *choice = (ppl_choice){choice->move, PPL_CONTEXT_SURVEY, 0, choice->to_look, 0, belief};
        return true;
    }
    const uint32_t *steps = ppl_scout_steps_to(scout, target);
    const uint32_t left = steps[scout->here];
    if (left == 0 || left >= PPL_NO_WAY)
        return false;
    *choice = (ppl_choice){.move = ppl_downhill(&scout->sketch, steps, scout->here),
                           .aim = PPL_CONTEXT_APPROACH,
                           .to_lamp = left,
                           .to_look = left > scout->in_view ? left - scout->in_view : 1,
                           .lit = belief,
                           .in_play = 1 - belief};
    return true;
}

ppl_status ppl_scout_choose(ppl_scout *scout, ppl_error *error)
{
    if (ppl_sketch_area(&scout->sketch) == 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "no trial has begun");
    if (scout->undecided)
        decide(scout);
    /* A pursuit that fails has finished its lamp's survey, which rules that lamp out. */
    for (; scout->target != PPL_NONE; decide(scout))
        if (pursue(scout))
            return PPL_OK;
    if (ppl_scout_search(scout))
        return PPL_OK;
    return PPL_FAIL(error, PPL_E_UNREACHABLE,
                    "the lit lamp is unreachable: the robot has entered every cell that it can "
                    "get to, and tried every wall around them again");
}
