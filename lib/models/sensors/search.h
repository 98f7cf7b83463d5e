/* Planning for discrete sensors, on the graph of the likeliest steps. */
#ifndef PPL_SENSORS_SEARCH_H
#define PPL_SENSORS_SEARCH_H

#include "models/sensors/precedents.h"

/* The most steps that a search imagines. One for gain stops sooner, as it is made so often. */
enum { PPL_SEARCH_EDGES = 16384, PPL_GAIN_EDGES = 1536, PPL_SEARCH_NODES = 4096 };

struct ppl_search_node {
    uint64_t key;
    uint32_t parent, action; /* that first reached it */
    double discount, value;
};

struct ppl_search_edge {
    uint32_t to; /* PPL_NONE if the episode ends */
    double reward;
};

/* Room for a search, which keeps nothing in it. */
struct ppl_search_room {
    uint32_t count, expanded;
    const struct ppl_precedents *precedents;
    struct ppl_search_node nodes[PPL_SEARCH_NODES];
    struct ppl_search_edge edges[PPL_SEARCH_EDGES]; /* [expanded][actions] */
    ppl_bucket buckets[2 * PPL_SEARCH_NODES];
    double starts[]; /* [PPL_SEARCH_NODES][2 sensors] each value and its last change */
};

struct ppl_search_room *ppl_search_new(uint32_t sensors);

/*
 * Gives the first actions of the best route, and returns its length: 0 if it finds none, and for
 * reward at most capacity. Precedents are for a goal, and otherwise NULL.
 */
size_t ppl_search_route(struct ppl_search_room *search, const struct ppl_dynamics *dynamics,
                        const struct ppl_precedents *precedents, const double *start,
                        const ppl_quest *quest, size_t capacity, uint32_t *actions);

#endif
