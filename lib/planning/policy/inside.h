/* A solved policy. */
#ifndef PPL_PLANNING_POLICY_INSIDE_H
#define PPL_PLANNING_POLICY_INSIDE_H

#include "base/bfs.h"
#include "models/knowledge.h"

#include <ppl/policy.h>

/* What happens on the way to the goal from one slot. */
struct ppl_arrival {
    double probability;
    double steps; /* the expectation of those taken, counting 0 if it never arrives */
};

struct ppl_policy {
    ppl_knowledge known;
    ppl_view view;
    double least_reward;
    double *values;    /* [slots] */
    uint32_t *actions; /* [slots] */
    ppl_bfs order;     /* of a sweep: back from the goal, or from the rewards */

    /* For a goal only. */
    ppl_where goal;
    uint32_t goals;               /* the slots that are it, which come first in the order */
    struct ppl_arrival *arrivals; /* [slots] */
    uint32_t *route;              /* [2 x slots] the latest one's states, then its actions */
};

/* A successor's weight in its row. The counts of hidden states are rounded, and hold no prior. */
static inline double ppl_policy_weight(const ppl_view *view, ppl_successor next)
{
    return view->owner->type.emission ? next.probability : (double)next.count;
}

#endif
