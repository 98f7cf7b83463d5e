/*
 * Choosing a move: which lamp to check first, or whether to search for a new one. Among the likely
 * lamps, the target is the one with the least expected cost of looking at it,
 *
 *     cost(i) = steps to view(i) + sum over lamps j of belief(j) x steps from view(i) to j,
 *
 * provided that belief(i) / steps to view(i) >= belief(new) / steps that a search would take.
 */
#include "agents/light/context/paths.h"

#include "base/check.h"

#include <math.h>

/*
 * A lamp is set out for if it has the first share of the likeliest one's belief. Once the target,
 * it is kept down to the second, since coming back costs far more than another look.
 */
#define START_SHARE 0.7
#define FINISH_SHARE 0.001

/* The best move from a pose whose steps are above 0 and below PPL_NO_WAY. */
static uint32_t downhill(const ppl_occupancy *map, const uint32_t *steps, uint32_t pose)
{
    if (ppl_occupancy_edge(map, pose) < 0 && steps[ppl_occupancy_ahead(map, pose)] < steps[pose])
        return PPL_FORWARD;
    return steps[ppl_pose_turned(pose, PPL_LEFT)] < steps[pose] ? PPL_LEFT : PPL_RIGHT;
}

/*
 * The first pose on the way to a lamp, a step away at least, from which only a straight line is
 * left. It stays the same while the robot goes that way, so a long way is walked only once.
 */
static uint32_t first_view(const ppl_finder *finder, ppl_known_lamp *lamp)
{
    const ppl_occupancy *map = &finder->map;
    const uint32_t *steps = lamp->steps;
    const uint32_t next =
        ppl_occupancy_moved(map, finder->here, downhill(map, steps, finder->here));
    if (steps[finder->here] == ppl_cells_ahead(finder->pose, lamp->cell))
        return next;
    if (lamp->view_from != finder->here) {
        lamp->view = next;
        for (uint32_t at = next; steps[at] > 0;) {
            const uint32_t move = downhill(map, steps, at);
            at = ppl_occupancy_moved(map, at, move);
            if (move != PPL_FORWARD)
                lamp->view = at;
        }
    }
    lamp->view_from = next;
    return lamp->view;
}

/* The steps that are expected to remain after a look from view has shown which lamp is lit. */
static double steps_after(ppl_finder *finder, uint32_t view, double least_belief)
{
    double expected = 0;
    for (uint32_t lamp = 0; lamp < finder->lamp_count; lamp++) {
        const double belief = ppl_situations_belief(finder->situations, lamp);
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
        const double belief = ppl_situations_belief(finder->situations, lamp);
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
    /* A search takes about two steps a cell, and fewer the better a sighting points the way. */
    const double search_steps =
        2 + 2.0 * finder->map.visited / (1 + ppl_finder_sighting_odds(finder));
    const double belief_per_step =
        ppl_situations_belief(finder->situations, PPL_NONE) / search_steps;
    const uint32_t likeliest = likeliest_lamp(finder, belief_per_step);
    if (likeliest == PPL_NONE || finder->lamps[likeliest].steps[finder->here] >= PPL_NO_WAY)
        return likeliest;

    const double most = ppl_situations_belief(finder->situations, likeliest);
    uint32_t best = PPL_NONE;
    double least_cost = INFINITY;
    for (uint32_t lamp = 0; lamp < finder->lamp_count; lamp++) {
        const double belief = ppl_situations_belief(finder->situations, lamp);
        if (belief < most * (lamp == finder->target ? FINISH_SHARE : START_SHARE))
            continue;
        const uint32_t *steps = ppl_finder_steps_to(finder, lamp);
        if (steps[finder->here] == 0 || steps[finder->here] >= PPL_NO_WAY)
            continue;
        const uint32_t view = first_view(finder, &finder->lamps[lamp]);
        const double to_look = steps[finder->here] - steps[view];
        const double cost = to_look + steps_after(finder, view, most * FINISH_SHARE);
        if (belief >= belief_per_step * to_look && cost < least_cost) {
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
        finder->survey_threshold = 0;
    }
    finder->undecided = false;
}

/* Chooses a move for the sake of the target, unless no way to it can be found. */
static bool pursue(ppl_finder *finder)
{
    const uint32_t target = finder->target;
    ppl_finder_choice *choice = &finder->choice;
    const double belief = ppl_situations_belief(finder->situations, target);

    /* A trial that has already gone wrong is not made longer for the sake of later ones. */
    if (finder->lamps[target].leg != PPL_NONE &&
        (target == finder->expected || finder->survey_threshold ||
         ppl_finder_steps_to(finder, target)[finder->here] >= PPL_NO_WAY) &&
        ppl_finder_survey(finder)) {
        *choice =
            (ppl_finder_choice){choice->move, PPL_CONTEXT_SURVEY, 0, choice->to_look, 0, belief};
        return true;
    }
    const uint32_t *steps = ppl_finder_steps_to(finder, target);
    const uint32_t left = steps[finder->here];
    if (left == 0 || left >= PPL_NO_WAY)
        return false;
    *choice = (ppl_finder_choice){.move = downhill(&finder->map, steps, finder->here),
                                  .aim = PPL_CONTEXT_APPROACH,
                                  .to_lamp = left,
                                  .to_look = left > finder->in_view ? left - finder->in_view : 1,
                                  .lit = belief,
                                  .at_stake = 1 - belief};
    return true;
}

ppl_status ppl_finder_choose(ppl_finder *finder, ppl_error *error)
{
    if (ppl_occupancy_area(&finder->map) == 0)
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
