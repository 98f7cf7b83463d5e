/*
 * The far sight of plan: frontier search (Yamauchi 1997). Discounted values fade within some tens
 * of steps, so an explorer that has finished one end of a map would go on repeating what it knows.
 * This searches the learned transitions, breadth first, for the nearest state with an untried
 * action, and marks a route to it. A search is spread over as many steps as it needs.
 *
 * Where moves can slip, one try may miss a passage. So if many states are missing from a large
 * world of chance, an action stays open for some retries, or until it has a successor of its own.
 */
#ifndef PPL_PLANNING_FRONTIER_H
#define PPL_PLANNING_FRONTIER_H

#include "base/bfs.h"
#include "planning/decision.h"

/* Of a row with more, plan reads only the first seen, which tend to be the likeliest. */
enum { PPL_MOST_SUCCESSORS_READ = 16 };

/* In a world of up to this many states, the rotation keeps plan's values fresh enough to go by. */
enum { PPL_SMALL_WORLD = 64 };

struct ppl_waypoint {
    uint32_t route; /* it counts only while this is the present route */
    uint32_t next;  /* the slot to go to */
};

struct ppl_frontier {
    bool *is_open; /* [slots]: has an open action */
    uint32_t open_states;
    uint32_t retries;
    bool is_stochastic; /* some action has had two outcomes */
    float fresh_bits;   /* the best PIG of the latest state to be met, when it was */

    struct ppl_waypoint *waypoints; /* [slots] */
    uint32_t route;
    uint32_t patience; /* steps until the route is given up; 0 without one */

    ppl_bfs search;  /* has no visits unless one is under way */
    uint32_t credit; /* to spend on searching */
};

void ppl_frontier_meet(struct ppl_frontier *frontier, const ppl_decision *now, uint32_t slot);

void ppl_frontier_review(struct ppl_frontier *frontier, const ppl_decision *now, uint32_t slot);

/* Raises the retries once all have been made in vain, or drops them once no state is missing. */
void ppl_frontier_set_retries(struct ppl_frontier *frontier, const ppl_decision *now);

/* Notes a try of an action in a slot. */
static inline void ppl_frontier_learn(struct ppl_frontier *frontier, const ppl_decision *now,
                                      uint32_t slot, uint32_t action)
{
    const ppl_view *const view = &now->view;
    const ppl_row *const row = ppl_view_row(view, slot, action);
    frontier->is_stochastic |= row->seen > 1;
    if (frontier->is_open[slot] || row->tries <= frontier->retries + 1)
        ppl_frontier_review(frontier, now, slot);
    /* They begin when the frontier has all but closed, with a fifth of the states still missing. */
    if (frontier->retries ? frontier->open_states == 0 || view->unmet == 0
                          : view->unmet >= view->slots / 4 && view->slots > PPL_SMALL_WORLD &&
                                frontier->open_states <= view->slots / 16 && row->seen > 1)
        ppl_frontier_set_retries(frontier, now);
}

/* Gives up the route and the search, and reviews every state. */
void ppl_frontier_renumber(struct ppl_frontier *frontier, const ppl_decision *now);

/*
 * An open action, or one that leads on to it, or PPL_NONE if no journey is called for. Value_bits
 * is what plan expects from here.
 */
uint32_t ppl_frontier_advise(struct ppl_frontier *frontier, ppl_decision *now, float value_bits);

/* Whether the transitions seen lead from here to an untried action. Cost: O(transitions). */
bool ppl_can_reach_untried(ppl_bfs *search, const ppl_decision *now);

void ppl_frontier_transfer(struct ppl_frontier *frontier, uint32_t slots, ppl_archive *archive);

#endif
