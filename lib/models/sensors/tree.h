/* The predictor of one real output: a tree of cuts, with a regression in each leaf. */
#ifndef PPL_SENSORS_TREE_H
#define PPL_SENSORS_TREE_H

#include "base/generator.h"
#include "models/sensors/leaf.h"

enum { PPL_TREE_LEAVES = 24, PPL_TREE_NODES = 2 * PPL_TREE_LEAVES - 1, PPL_RUNGS = 14 };

struct ppl_tree_node {
    uint32_t below; /* the first of its two children, or 0 */
    uint32_t leaf;  /* if it has none */
    uint32_t column;
    double cut;
};

struct ppl_model_tree {
    uint32_t output;
    uint32_t news; /* since it was fitted: rows, with more for each outlier */
    double unit;   /* a usual change; 0 until there has been one, and until then it has no leaves */
    uint32_t leaf_count;
    struct ppl_tree_node nodes[PPL_TREE_NODES];
    struct ppl_leaf leaves[PPL_TREE_LEAVES];

    /* How often each size of error followed each other, or followed a missing reading. */
    uint32_t rung;
    double ladder[PPL_RUNGS + 1][PPL_RUNGS];
};

void ppl_tree_start(struct ppl_model_tree *tree, uint32_t output);

/* The usual change from a row. It adds the expected gain to bits, unless that is NULL. */
double ppl_tree_expect(const struct ppl_model_tree *tree, const struct ppl_steps *steps,
                       const double *row, double *bits);

/* The density of the change in a row. */
double ppl_tree_density(const struct ppl_model_tree *tree, const struct ppl_steps *steps,
                        const double *row);

/* The root of the mean squared error that it expects at a row, jumps included. */
double ppl_tree_sd(const struct ppl_model_tree *tree, const double *row);

/* Learns from a row with a reading, which may have started from a guess. Tells if a fit is due. */
bool ppl_tree_learn(struct ppl_model_tree *tree, const struct ppl_steps *steps, const double *row);

/* Notes that a reading is missing. */
static inline void ppl_tree_miss(struct ppl_model_tree *tree)
{
    tree->rung = PPL_RUNGS;
}

void ppl_tree_transfer(struct ppl_model_tree *tree, uint32_t width, ppl_archive *archive);

#endif
