/*
 * The far sight of plan: frontier search (Yamauchi 1997). Discounted values fade within some tens
 * of steps, so an explorer that has finished one end of a map would go on repeating what it knows.
 * This searches the learned transitions, breadth first, for the nearest state with an untried
 * action, and marks a route to it. A search is spread over as many steps as it needs.
 */
#ifndef PPL_PLANNING_FRONTIER_H
#define PPL_PLANNING_FRONTIER_H

#include "base/bfs.h"
#include "planning/decision.h"

/* Of a row with more, plan reads only the first seen, which tend to be the likeliest. */
enum { PPL_MOST_SUCCESSORS_READ = 16 };

struct ppl_waypoint {
    uint32_t route; /* it counts only while this is the present route */
    uint32_t next;  /* the slot to go to */
};

struct ppl_frontier {
    bool *is_open; /* [slots]: has an untried action */
    uint32_t open_states;
    float fresh_bits; /* the best PIG of the latest state to be met, when it was */

    struct ppl_waypoint *waypoints; /* [slots] */
    uint32_t route;
    uint32_t patience; /* steps until the route is given up; 0 without one */

    ppl_bfs search;  /* has no visits unless one is under way */
    uint32_t credit; /* to spend on searching */
};

void ppl_frontier_meet(struct ppl_frontier *frontier, const ppl_decision *now, uint32_t slot);

/* Notes that an action may have had its first try in a state. */
void ppl_frontier_review(struct ppl_frontier *frontier, const ppl_decision *now, uint32_t slot);

/* Gives up the route and the search, and reviews every state. */
void ppl_frontier_renumber(struct ppl_frontier *frontier, const ppl_decision *now);

/* An untried action, or one that leads on to it, or PPL_NONE if no journey is called for. */
uint32_t ppl_frontier_advise(struct ppl_frontier *frontier, ppl_decision *now);

void ppl_frontier_transfer(struct ppl_frontier *frontier, uint32_t slots, ppl_archive *archive);

#endif
