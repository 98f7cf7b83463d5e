/*
 * The far sight of plan. Discounted values fade within some tens of steps, so an explorer that
 * has finished one end of a map would go on repeating what it knows. The scout searches the
 * learned transitions, breadth first, for the nearest state with an untried action, and puts up
 * signposts to it. A search is spread over as many steps as it needs, so no step is slow.
 */
#ifndef PPL_EXPLORER_SCOUT_H
#define PPL_EXPLORER_SCOUT_H

#include "agents/explorer/situation.h"

/* Of a row with more outcomes, plan reads only the first seen, which tend to be the likeliest. */
static inline uint32_t ppl_outcomes_read(const struct ppl_row *row)
{
    return row->seen < 16 ? row->seen : 16;
}

struct ppl_signpost {
    uint32_t route; /* it counts only while this is the scout's route */
    uint32_t next;  /* the slot to go to */
    uint32_t place; /* in the queue, if the entry there names this state */
};

/* A state that the search has reached. */
struct ppl_sighting {
    uint32_t slot;
    uint32_t parent; /* an earlier place in the queue */
    uint32_t depth;
};

struct ppl_scout {
    bool *is_open; /* [slots]: has an untried action */
    uint32_t open_states;
    float fresh_bits; /* the best PIG of the latest state to be met, when it was */

    struct ppl_signpost *posts; /* [slots] */
    uint32_t route;
    uint32_t patience; /* steps until the route is given up; 0 without one */

    struct ppl_sighting *queue; /* [slots] */
    uint32_t head;
    uint32_t tail;   /* 0 without a search */
    uint32_t credit; /* to spend on searching */
};

ppl_status ppl_scout_grow(struct ppl_scout *scout, size_t slots, ppl_error *error);
void ppl_scout_release(struct ppl_scout *scout);
void ppl_scout_meet(struct ppl_scout *scout, const struct ppl_situation *now, uint32_t slot);

/* Notes that an action may have had its first try in a state. */
void ppl_scout_review(struct ppl_scout *scout, const struct ppl_situation *now, uint32_t slot);

/* An untried action, or one that leads on to it, or PPL_NONE if no journey is called for. */
uint32_t ppl_scout_advise(struct ppl_scout *scout, struct ppl_situation *now);

void ppl_scout_transfer(struct ppl_scout *scout, uint32_t slots, ppl_archive *archive);

#endif
