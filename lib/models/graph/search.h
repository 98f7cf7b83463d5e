/*
 * The search for the graph. One beam follows the robot. Meanwhile a second reads the history
 * again in one of several ways, a little at each step, and replaces the first if it does better.
 * While dead reckoning gives the best reading, the first beam holds that graph alone.
 */
#ifndef PPL_GRAPH_SEARCH_H
#define PPL_GRAPH_SEARCH_H

#include "models/graph/edits.h"
#include "models/graph/reckoning.h"
#include "models/graph/walks.h"

typedef enum ppl_revision {
    PPL_REVISE_ALL,    /* from nothing */
    PPL_REVISE_END,    /* from some step on */
    PPL_REVISE_PART,   /* with most of the graph suggested */
    PPL_REVISE_SPLIT,  /* with all of it suggested, after a split */
    PPL_REVISE_MERGE,  /* or after a merge */
    PPL_REVISE_NOTHING /* before the first */
} ppl_revision;

typedef struct ppl_graph_search {
    ppl_graph_shape shape;
    uint32_t most_states;    /* that the shape's capacity may grow to */
    uint32_t horizon;        /* the steps at which the trails are next lengthened */
    ppl_graph_step *history; /* [live.steps] */
    ppl_beam live, second;
    ppl_graph *vacant; /* once all is reserved: a third block, for the beams to move through */

    uint32_t revision; /* that the second beam is making */
    uint32_t mined_at; /* the steps there were when the rules were last mined */
    double credit;     /* work that may still be done */
    double spent[PPL_REVISE_NOTHING];
    ppl_graph_editor editor;

    ppl_reckoner reckoner;
    bool reckons;         /* the live beam follows the reckoner */
    uint32_t reckoned_at; /* the steps there were when its gait was last fitted */
    uint32_t wanted;      /* the states of a fit that is waiting for room, or 0 */

    ppl_reading held, rival, spare; /* only the rules of held last from step to step */
    ppl_walk_record *records;
} ppl_graph_search;

/* Starts a zeroed search, up to the shape's capacity. Release it even if this fails. */
ppl_status ppl_graph_search_create(ppl_graph_search *search, ppl_graph_shape shape,
                                   ppl_random random, ppl_error *error);
void ppl_graph_search_release(ppl_graph_search *search);

/* Raises the capacity to so many states, and the horizon to so many steps, or changes nothing. */
ppl_status ppl_graph_search_reserve(ppl_graph_search *search, uint32_t states, uint32_t steps,
                                    ppl_error *error);

/* The same for the next two steps. Only a search that may grow is given room for more states. */
ppl_status ppl_graph_search_make_room(ppl_graph_search *search, bool may_grow, ppl_error *error);

/* Takes all that it could ever need, with no effect on what it does. */
ppl_status ppl_graph_search_reserve_all(ppl_graph_search *search, ppl_error *error);

/* Takes in a step, with an effort from 0 to 1. Returns whether it found a better reading. */
bool ppl_graph_search_step(ppl_graph_search *search, ppl_graph_step step, double effort);

#endif
