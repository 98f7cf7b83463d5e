/*
 * One hypothesis about the world: states that each have a look, an edge for each action tried in
 * each, the robot's place, and the tallies from which the prior of the next edge is learned.
 * States are numbered from 1, so that 0 can stand for none.
 */
#ifndef PPL_GRAPH_GRAPH_H
#define PPL_GRAPH_GRAPH_H

#include <ppl/status.h>

enum {
    PPL_GRAPH_ACTIONS = 16, /* the most actions */
    PPL_GRAPH_LOOKS = 64,   /* the most observations told apart; all later ones share the last */
    PPL_GRAPH_MINED = 10,   /* the most walks mined for an action */
    PPL_GRAPH_CONTEXTS = 1024,
    PPL_GRAPH_BEGIN = PPL_GRAPH_ACTIONS /* in place of an action: an episode starts */
};

/* An action, and the look of what followed. */
typedef struct ppl_graph_step {
    uint8_t action, look;
} ppl_graph_step;

/* The sizes that all graphs of a model share. */
typedef struct ppl_graph_shape {
    uint32_t actions, capacity; /* the states that there is room for at present */
    uint32_t looks, met;        /* room for looks, and how many are in use */
    uint32_t odds, contexts;    /* the lengths of a tally's arrays */
} ppl_graph_shape;

typedef struct ppl_odds {
    float hits, tries;
} ppl_odds;

/* How earlier edges turned out. prior.c says which entry counts what. */
typedef struct ppl_graph_tally {
    ppl_odds *odds;
    uint16_t *contexts;
} ppl_graph_tally;

typedef struct ppl_graph_node {
    uint16_t look, visits;
} ppl_graph_node;

typedef struct ppl_graph_arc {
    uint16_t next;
    uint16_t back; /* the latest other state found to lead here by this action */
    uint16_t uses; /* 0 on an edge that is only suggested, and so is cheap to change */
} ppl_graph_arc;

typedef struct ppl_graph {
    const ppl_graph_shape *shape;
    ppl_graph_tally tally;
    uint16_t *census;      /* [looks][actions + 1] states that are taken by each action; all */
    ppl_graph_node *nodes; /* [states + 1] */
    ppl_graph_arc *arcs;   /* [states + 1][actions] */

    /* The fields from here on are copied as they are. */
    double weight;
    uint64_t hash; /* of the looks and edges */
    uint32_t states, edges;
    uint32_t here, origin;              /* the state now, and at the start of the episode */
    uint32_t worn;                      /* the uses of the edge just followed, or 0 */
    uint32_t trail;                     /* its latest link in a beam's trail */
    uint8_t inverse[PPL_GRAPH_ACTIONS]; /* 1 + the action that undoes each, or 0 */
} ppl_graph;

/* Lays out count graphs, yet to be cleared, in a block of ppl_graph_bytes for each. */
size_t ppl_graph_bytes(const ppl_graph_shape *shape);
void ppl_graphs_lay_out(ppl_graph *graphs, const ppl_graph_shape *shape, size_t count);

void ppl_graph_clear(ppl_graph *graph, const uint8_t *inverse);
void ppl_graph_copy(ppl_graph *to, const ppl_graph *from);
void ppl_graph_copy_tally(const ppl_graph_shape *shape, ppl_graph_tally to, ppl_graph_tally from);

/* Adds a state, for which there must be room, and returns it. */
uint32_t ppl_graph_add(ppl_graph *graph, uint32_t look);
void ppl_graph_repaint(ppl_graph *graph, uint32_t state, uint32_t look);
/* Sets an edge, or redirects it, as used once. */
void ppl_graph_link(ppl_graph *graph, uint32_t state, uint32_t action, uint32_t next);
/* Works out the census, hash and count of edges from the nodes and arcs. */
void ppl_graph_recount(ppl_graph *graph);

static inline ppl_graph_arc *ppl_graph_arc_at(const ppl_graph *graph, uint32_t state,
                                              uint32_t action)
{
    return &graph->arcs[state * graph->shape->actions + action];
}

static inline uint32_t ppl_graph_next(const ppl_graph *graph, uint32_t state, uint32_t action)
{
    return ppl_graph_arc_at(graph, state, action)->next;
}

/* Whether the way into a state by an action is accounted for already. */
static inline bool ppl_graph_is_taken(const ppl_graph *graph, uint32_t state, uint32_t action)
{
    if (action == PPL_GRAPH_BEGIN)
        return false;
    const uint32_t inverse = graph->inverse[action];
    return ppl_graph_arc_at(graph, state, action)->back ||
           (inverse && ppl_graph_next(graph, state, inverse - 1));
}

/*
 * Follows one letter of a walk: an action, or actions + an action to go against its edge. Where
 * that edge is not known, the one of the inverse action stands in. Returns 0 if neither is.
 */
static inline uint32_t ppl_graph_follow(const ppl_graph *graph, uint32_t state, uint32_t letter)
{
    const uint32_t actions = graph->shape->actions;
    const ppl_graph_arc *const arcs = ppl_graph_arc_at(graph, state, 0);
    const bool forward = letter < actions;
    const uint32_t action = forward ? letter : letter - actions, inverse = graph->inverse[action];
    const uint32_t known = forward ? arcs[action].next : arcs[action].back;
    if (known || !inverse)
        return known;
    const uint32_t implied = forward ? arcs[inverse - 1].back : arcs[inverse - 1].next;
    return implied == state ? 0 : implied;
}

#endif
