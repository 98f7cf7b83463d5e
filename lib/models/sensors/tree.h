/* The predictor of one real output: a tree of cuts, with a regression in each leaf. */
#ifndef PPL_SENSORS_TREE_H
#define PPL_SENSORS_TREE_H

#include "base/generator.h"
#include "models/sensors/leaf.h"

/* An error of this many usual changes is a jump. */
#define PPL_JUMP 4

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

/* What is to be fitted again. */
enum ppl_due { PPL_DUE_NOTHING, PPL_DUE_LEAF, PPL_DUE_ALL };

static inline uint32_t ppl_tree_leaf(const struct ppl_model_tree *tree, const double *row)
{
    const struct ppl_tree_node *node = tree->nodes;
    while (node->below)
        node = tree->nodes + node->below + (row[node->column] > node->cut);
    return node->leaf;
}

void ppl_tree_start(struct ppl_model_tree *tree, uint32_t output);

/* The usual change from a row. It adds the expected gain to bits, unless that is NULL. */
double ppl_tree_expect(const struct ppl_model_tree *tree, const struct ppl_steps *steps,
                       const double *row, double *bits);

/* The squared error that it expects at a row. */
double ppl_tree_variance(const struct ppl_model_tree *tree, const double *row, bool with_jumps);

/* The density of a reading that missed its prediction by this much. */
double ppl_tree_density(const struct ppl_model_tree *tree, double miss, double variance);

/* Learns the sizes of its errors from the same. A miss is NaN if the reading is missing. */
void ppl_tree_calibrate(struct ppl_model_tree *tree, double miss, double variance);

/* Whether a row fell short of a prediction only because it met a stop, and so says nothing of it.
 */
static inline bool ppl_tree_is_stopped(const struct ppl_model_tree *tree, const double *row,
                                       double error)
{
    return row[ppl_field_of(tree->output, PPL_STOP)] * error < 0;
}

/* Whether a row's change is an outlier for going too far, and not for falling short. */
bool ppl_tree_is_leap(const struct ppl_model_tree *tree, const double *row);

enum ppl_due ppl_tree_learn(struct ppl_model_tree *tree, const struct ppl_steps *steps,
                            const double *row);

void ppl_tree_transfer(struct ppl_model_tree *tree, uint32_t width, ppl_archive *archive);

#endif
