/*
 * Choosing a move: which lamp to check first, or whether to search for a new one. The ways to each
 * lamp are kept until the map changes, so in a known world a step is a few look-ups.
 */
#include "agents/context/finder.h"

#include "base/check.h"

#include <math.h>

/*
 * A lamp is worth setting out for if it has this share of the likeliest one's belief. One that was
 * set out for may deserve another look at much less, since coming back costs far more.
 */
#define WORTH_STARTING 0.7
#define WORTH_FINISHING 0.001

const uint32_t *ppl_finder_steps_to(ppl_finder *finder, uint32_t lamp)
{
    ppl_lamp *to = &finder->lamps[lamp];
    if (to->version != finder->sketch.version) {
        ppl_flood(&finder->sketch, ppl_sketch_number(&finder->sketch, to->cell), 0xF,
                  PPL_EDGE_UNKNOWN, finder->route.queue, to->steps);
        to->version = finder->sketch.version;
    }
    return to->steps;
}

bool ppl_finder_steer(ppl_finder *finder, ppl_pose_test *test, uint32_t shunned)
{
    ppl_route *route = &finder->route;
    if (test(finder, finder->here)) {
        route->length = 0;
    } else if (route->length == 0 ||
               !test(finder, ppl_sketch_number(&finder->sketch, route->goal))) {
        const uint32_t first_turn = PPL_LEFT + ppl_draw_below(&finder->random, 2);
        if (!ppl_route_find(route, &finder->sketch, finder->here, shunned, first_turn, test,
                            finder))
            return false;
    }
    finder->choice.move = route->length > 0 ? route->moves[route->length - 1] : PPL_FORWARD;
    finder->choice.to_look = route->length > 0 ? route->length : 1;
    return true;
}

/* Walks towards a lamp, one step at least, until only a straight line is left. */
static uint32_t first_view(const ppl_finder *finder, const uint32_t *steps)
{
    uint32_t view = PPL_NONE;
    for (uint32_t at = finder->here; steps[at] > 0;) {
        const uint32_t move = ppl_downhill(&finder->sketch, steps, at);
        at = ppl_sketch_moved(&finder->sketch, at, move);
        if (move != PPL_FORWARD || view == PPL_NONE)
            view = at;
    }
    return view;
}

/* The steps that are expected to remain after a look from view has shown which lamp is lit. */
static double steps_after(ppl_finder *finder, uint32_t view, double least_belief)
{
    double expected = 0;
    for (uint32_t lamp = 0; lamp < finder->lamp_count; lamp++) {
        const double belief = ppl_situations_belief(finder->memory, lamp);
        if (belief >= least_belief && ppl_finder_steps_to(finder, lamp)[view] < PPL_NO_WAY)
            expected += belief * finder->lamps[lamp].steps[view];
    }
    return expected;
}

/* The likeliest lamp above least_belief that can be reached, or that a survey may yet reach. */
static uint32_t likeliest_lamp(ppl_finder *finder, double least_belief)
{
    uint32_t likeliest = PPL_NONE;
    for (uint32_t lamp = 0; lamp < finder->lamp_count; lamp++) {
        const double belief = ppl_situations_belief(finder->memory, lamp);
        if (belief <= least_belief)
            continue;
        const uint32_t steps = ppl_finder_steps_to(finder, lamp)[finder->here];
        if (steps > 0 && (steps < PPL_NO_WAY || finder->lamps[lamp].leg == 0)) {
            likeliest = lamp;
            least_belief = belief;
        }
    }
    return likeliest;
}

/* Picks the lamp that is cheapest to look at first, counting what the look leaves to do. */
static uint32_t pick_target(ppl_finder *finder)
{
    /* A look is worth a step for each of these in its lamp's belief; else searching comes first. */
    const double search_steps =
        2 + 2.0 * finder->sketch.visited / (1 + ppl_finder_lead_odds(finder));
    const double step_worth = ppl_situations_belief(finder->memory, PPL_NONE) / search_steps;
    const uint32_t likeliest = likeliest_lamp(finder, step_worth);
    if (likeliest == PPL_NONE || finder->lamps[likeliest].steps[finder->here] >= PPL_NO_WAY)
        return likeliest;

    const double most = ppl_situations_belief(finder->memory, likeliest);
    uint32_t best = PPL_NONE;
    double least_cost = INFINITY;
    for (uint32_t lamp = 0; lamp < finder->lamp_count; lamp++) {
        const double belief = ppl_situations_belief(finder->memory, lamp);
        if (belief < most * (lamp == finder->target ? WORTH_FINISHING : WORTH_STARTING))
            continue;
        const uint32_t *steps = ppl_finder_steps_to(finder, lamp);
        if (steps[finder->here] == 0 || steps[finder->here] >= PPL_NO_WAY)
            continue;
        const uint32_t view = first_view(finder, steps);
        const double to_look = steps[finder->here] - steps[view];
        const double cost = to_look + steps_after(finder, view, most * WORTH_FINISHING);
        if (belief >= step_worth * to_look && cost < least_cost) {
            best = lamp;
            least_cost = cost;
            finder->in_view = steps[view];
        }
    }
    return best;
}

static void decide(ppl_finder *finder)
{
    const uint32_t target = pick_target(finder);
    if (target != finder->target) {
        finder->target = target;
        finder->route.length = 0;
        finder->marked = 0;
    }
    finder->undecided = false;
}

/* Chooses a move for the sake of the target, unless no way to it can be found. */
static bool pursue(ppl_finder *finder)
{
    const uint32_t target = finder->target;
    ppl_choice *choice = &finder->choice;
    const double belief = ppl_situations_belief(finder->memory, target);

    /* A trial that has already gone wrong is not made longer for the sake of later ones. */
    if (finder->lamps[target].leg != PPL_NONE &&
        (target == finder->expected || finder->marked ||
         ppl_finder_steps_to(finder, target)[finder->here] >= PPL_NO_WAY) &&
        ppl_finder_survey(finder)) {
        *choice = (ppl_choice){choice->move, PPL_CONTEXT_SURVEY, 0, choice->to_look, 0, belief};
        return true;
    }
    const uint32_t *steps = ppl_finder_steps_to(finder, target);
    const uint32_t left = steps[finder->here];
    if (left == 0 || left >= PPL_NO_WAY)
        return false;
    *choice = (ppl_choice){.move = ppl_downhill(&finder->sketch, steps, finder->here),
                           .aim = PPL_CONTEXT_APPROACH,
                           .to_lamp = left,
                           .to_look = left > finder->in_view ? left - finder->in_view : 1,
                           .lit = belief,
                           .in_play = 1 - belief};
    return true;
}

ppl_status ppl_finder_choose(ppl_finder *finder, ppl_error *error)
{
    if (ppl_sketch_area(&finder->sketch) == 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "no trial has begun");
    if (finder->undecided)
        decide(finder);
    /* A pursuit that fails has finished its lamp's survey, which rules that lamp out. */
    for (; finder->target != PPL_NONE; decide(finder))
        if (pursue(finder))
            return PPL_OK;
    if (ppl_finder_search(finder))
        return PPL_OK;
    return PPL_FAIL(error, PPL_E_UNREACHABLE,
                    "the lit lamp is unreachable: the robot has entered every cell that it can "
                    "get to, and tried every wall around them again");
}
