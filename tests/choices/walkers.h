/* Simulated subjects whose motives are known, for the tests and the benchmark of the choice model.
 */
#ifndef TESTS_CHOICES_WALKERS_H
#define TESTS_CHOICES_WALKERS_H

#include <ppl/ppl.h>

/* A binary tree of 127 nodes, a grid of 8 by 8, and that grid where a third of the moves slip. */
enum ground { TREE, GRID, SLIPPERY, GROUNDS };

enum gait {
    EVEN,    /* takes each way alike */
    ONWARD,  /* seldom turns back */
    TASTES,  /* has a fixed liking for each way of each place */
    NOVELTY, /* a softmax over -log(1 + visits to where a way leads) */
    GREEDY,  /* a softmax over PIG */
    PLAN,    /* a softmax over discounted PIG, by value iteration to the end */
    GAITS
};

struct walk {
    enum ground ground;
    enum gait gait;
    bool shows_actions; /* else only its moves are recorded */
    uint32_t subjects, steps;
    uint64_t seed;
};

/* The term that a gait seeks, or NULL; and its weight. */
extern const char *const MOTIVES[GAITS];
extern const double WEIGHTS[GAITS];

/* Adds the walk's subjects to a record. */
ppl_status record_walk(struct walk walk, ppl_choices *choices, ppl_error *error);

/* How many walks, of those from a seed on, gave each result. */
struct score {
    uint32_t right;   /* sought just the gait's motive, or nothing if it has none */
    uint32_t named;   /* sought that motive, perhaps among others */
    uint32_t covered; /* had its weight inside the interval */
};

ppl_status score_walks(struct walk walk, uint32_t count, struct score *score, ppl_error *error);

#endif
