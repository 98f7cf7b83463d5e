/*
 * Context trees over the counts, which are the base model; ppl_memory is their public name.
 *
 * A context of order k is the present observation and the k steps before it. Each one smooths its
 * counts n towards the next shorter, as in a hierarchical Dirichlet model (MacKay and Peto 1995):
 *
 *     p_k(x) = (n_k(x) + c_k p_(k-1)(x)) / (n_k + c_k),    p_0 = the base model
 *
 * Orders are mixed as in context-tree weighting (Willems et al. 1995). A context's split is the
 * posterior probability that the true tree goes on below it, so order k has the weight
 *
 *     w_k = (1 - split_k) in_tree_k,    in_tree_k = the product of split_j over j < k
 *
 * The first tree looks back step by step. The second looks back only over the steps on which the
 * observation changed, so that bumping into a wall does not push the last landmark out of sight.
 * A fixed depth uses the first alone.
 */
#ifndef PPL_HISTORY_INSIDE_H
#define PPL_HISTORY_INSIDE_H

#include "base/check.h"
#include "models/counts/inside.h"
#include "models/counts/type.h"
#include "models/history/contexts.h"

enum { PPL_TREE_STEPS, PPL_TREE_CHANGES, PPL_TREES };
enum { PPL_ORDERS = PPL_MAX_MEMORY_DEPTH + 1 };

#define PPL_MIN_CONCENTRATION 0.01
#define PPL_MAX_CONCENTRATION 1000.0

/* No weight gets nearer to 0 or 1 than this, so that each can come back. */
#define PPL_WEIGHT_FLOOR 1e-4

/* The credit at which a context starts to store longer ones. */
#define PPL_CREDIT_TO_GROW 2.0F

/* What the context at one depth made of an outcome. */
struct ppl_order {
    struct ppl_context_row *row; /* until the tables next grow */
    double own;                  /* its probability */
    double mixed;                /* that with the longer contexts weighed in */
    double mass;                 /* the total of its Dirichlet's parameters */
    double weight;               /* its part in the tree's prediction */
};

/* The contexts that predict one action: those tried, and the first one that is not. */
struct ppl_mixture {
    uint32_t orders; /* at least 1: order 0 is the model, and has no row if the cap denied it */
    double share;    /* the tree's part in the whole prediction */
    struct ppl_order order[PPL_ORDERS];
};

struct ppl_tree {
    struct ppl_past history[PPL_MAX_MEMORY_DEPTH]; /* a ring, read forwards from newest */
    uint32_t newest;
    uint32_t known;
    uint32_t path[PPL_ORDERS]; /* the contexts that match the history, shortest first */
    uint32_t length;
    double concentration[PPL_ORDERS]; /* the tries that a parent's prediction is worth */
    struct ppl_mixture latest;
};

struct ppl_memory {
    ppl_model *model;
    struct ppl_rows *base;
    struct ppl_contexts table;
    uint32_t depth; /* the most that is used */
    uint32_t trees;
    bool weighs_depths;
    uint32_t slot; /* of the present observation; PPL_NONE between episodes */
    struct ppl_tree tree[PPL_TREES];
    double posterior; /* of the trees against the base model alone, over all contexts */
    uint64_t steps;
    double mean_depth;
    double predicted_bits; /* of the latest step; NaN if there was none */
    double *values;        /* [actions], after the gains */
    double gains[];        /* [actions] */
};

static inline ppl_status ppl_memory_check_begun(const ppl_memory *memory, ppl_error *error)
{
    return memory->slot == PPL_NONE ? PPL_FAIL(error, PPL_E_ARGUMENT, "no episode has begun")
                                    : PPL_OK;
}

/* Finds the contexts of the present history, adding those that are due if grow is set. */
void ppl_memory_follow(ppl_memory *memory, bool grow);

/* The lane of an outcome of an action here, or PPL_NONE. */
uint32_t ppl_memory_lane(const ppl_memory *memory, uint32_t action, uint32_t next_slot);

/* Fills one tree's mixture for an outcome, and returns its part of the trees' probability. */
double ppl_memory_predict(const ppl_memory *memory, uint32_t tree, uint32_t action, uint32_t lane,
                          double base_probability, struct ppl_mixture *mixture);

/* Brings the gains of a tree's latest rows up to date. Each bit of due is an order to redo. */
void ppl_memory_update_gains(ppl_memory *memory, const struct ppl_tree *tree, uint32_t action,
                             uint64_t due);

/* Fills gains and values. Returns what history adds to the best value. */
double ppl_memory_rate_actions(ppl_memory *memory);

/* An outcome's probability, from those that the model and the trees give it. */
static inline double ppl_memory_mix(const ppl_memory *memory, double base, double trees)
{
    const double probability = (1 - memory->posterior) * base + memory->posterior * trees;
    return probability < 1 ? probability : 1;
}

/* The first tree's weight against the second. */
static inline double ppl_memory_share(const ppl_memory *memory, uint32_t action)
{
    const struct ppl_tree *const first = memory->tree;
    if (!memory->weighs_depths || first->length == 0)
        return 1;
    const struct ppl_context_row *const root =
        ppl_context_row(&memory->table, first->path[0], action);
    return root->tries ? root->share : 0.5;
}

#endif
