/* How a graph grows: the moves by which it can explain a step, and their probabilities. */
#ifndef PPL_GRAPH_PRIOR_H
#define PPL_GRAPH_PRIOR_H

#include "models/graph/graph.h"

enum { PPL_GRAPH_WALK = 5, PPL_GRAPH_WALKS = PPL_GRAPH_MINED + PPL_GRAPH_ACTIONS };

/* Letters for ppl_graph_follow. */
typedef struct ppl_graph_walk {
    uint8_t length, letters[PPL_GRAPH_WALK];
} ppl_graph_walk;

/* The world's regularities: for each action, walks that tend to end where it does, best first. */
typedef struct ppl_graph_rules {
    uint8_t inverse[PPL_GRAPH_ACTIONS];
    uint8_t count[PPL_GRAPH_ACTIONS];
    ppl_graph_walk walks[PPL_GRAPH_ACTIONS][PPL_GRAPH_WALKS];
    double bits; /* that it takes to state them */
} ppl_graph_rules;

typedef struct ppl_graph_prior {
    ppl_graph_rules rules;
    ppl_graph_tally lent; /* from an earlier reading, and added to each graph's own */
    double noise;         /* the rate of slips and of false looks; 0 leaves them to the tally */
} ppl_graph_prior;

/* The noise of a world taken to have none. It lets a wrong graph limp on until it is mended. */
#define PPL_GRAPH_EXACT 1e-5
/* The least while a suggested graph is mended. */
#define PPL_GRAPH_MENDING 1e-3

static inline bool ppl_graph_is_noisy(double noise)
{
    return noise > PPL_GRAPH_MENDING;
}

typedef struct ppl_graph_move {
    double weight;
    uint16_t parent; /* the graph's place in its beam */
    uint16_t state;  /* arrived in; one past the last is a new one */
    bool slips;      /* the action's edge is left as it is */
    bool repaints;   /* the state takes the look just seen */
} ppl_graph_move;

/* The moves found so far that are worth keeping. */
typedef struct ppl_graph_moves {
    ppl_graph_move *list;
    uint32_t count;
    double best, cutoff; /* weights; the cutoff rises to best * span */
    double span;
} ppl_graph_moves;

/* The most moves that one graph can add. */
size_t ppl_graph_most_moves(const ppl_graph_shape *shape);
ppl_graph_shape ppl_graph_shape_for(uint32_t actions, uint32_t looks, uint32_t capacity);

/* Adds the moves that explain a step, each with the graph's weight times its probability. */
void ppl_graph_branch(const ppl_graph *graph, uint32_t place, const ppl_graph_prior *prior,
                      ppl_graph_step step, ppl_graph_moves *moves);

/* Makes a move and tallies it. Returns the probability that it had, with the look. */
double ppl_graph_advance(ppl_graph *graph, const ppl_graph_prior *prior, ppl_graph_step step,
                         ppl_graph_move move);

/* Adds the graph's weight times the probability of each look after an action. */
void ppl_graph_predict(const ppl_graph *graph, const ppl_graph_prior *prior, uint32_t action,
                       double *looks);

/* The probability that an edge of no known target leads from one look to another. */
double ppl_graph_look_probability(const ppl_graph *graph, const ppl_graph_prior *prior,
                                  uint32_t from, ppl_graph_step step);

/* The rate of slips and false looks that a graph has met, or PPL_GRAPH_EXACT if they are rare. */
double ppl_graph_noise(const ppl_graph *graph);

/* Bits to add for faults too rare to be noise, since a world is seldom only nearly exact. */
double ppl_graph_rare_fault_bits(const ppl_graph *graph);

/* The most hits that one of a tally's odds can have. */
double ppl_graph_most_hits(uint32_t odds, double tries);

/* Two ways to stop a poor reading from misleading the next through the tally that it lends. */
void ppl_graph_trust_walks(const ppl_graph_shape *shape, ppl_graph_prior *prior);
void ppl_graph_forget_all_but_walks(const ppl_graph_shape *shape, ppl_graph_prior *prior);

#endif
