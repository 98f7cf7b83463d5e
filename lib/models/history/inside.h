/*
 * The inside of a memory: two trees of contexts over one model.
 *
 * The first tree looks back step by step. The second looks back only over the steps on which the
 * observation changed, so that bumping into a wall does not push the last landmark out of reach.
 * A fixed depth uses the first alone.
 */
#ifndef PPL_MEMORY_INSIDE_H
#define PPL_MEMORY_INSIDE_H

#include "base/check.h"
#include "models/counts/type.h"
#include "models/history/contexts.h"

enum { PPL_TREE_STEPS, PPL_TREE_CHANGES, PPL_TREES };
enum { PPL_LEVELS = PPL_MAX_MEMORY_DEPTH + 1 };

#define PPL_MIN_CONCENTRATION 0.01
#define PPL_MAX_CONCENTRATION 1000.0

/* No weight gets nearer to 0 or 1 than this, so that each can come back. */
#define PPL_WEIGHT_FLOOR 1e-4

/* The credit at which a context starts to store longer ones. */
#define PPL_CREDIT_TO_GROW 2.0F

/* What the context at one depth made of an outcome. */
struct ppl_level {
    struct ppl_context_row *row; /* until the tables next grow */
    double own;                  /* its probability */
    double mixed;                /* that with the longer contexts weighed in */
    double mass;                 /* the total of its Dirichlet's parameters */
    double weight;               /* its part in the tree's prediction */
};

/* The contexts that predict one action: those tried, and the first one that is not. */
struct ppl_blend {
    uint32_t levels; /* at least 1: level 0 is the model, and has no row if the cap denied it */
    double share;    /* the tree's part in the whole prediction */
    struct ppl_level level[PPL_LEVELS];
};

struct ppl_tree {
    struct ppl_past history[PPL_MAX_MEMORY_DEPTH]; /* a ring, read forwards from newest */
    uint32_t newest;
    uint32_t known;
    uint32_t path[PPL_LEVELS]; /* the contexts that match the history, shortest first */
    uint32_t length;
    double concentration[PPL_LEVELS]; /* the tries that a parent's prediction is worth */
    struct ppl_blend latest;
};

struct ppl_memory {
    ppl_model *model;
    const struct ppl_rows *plain;
    struct ppl_contexts table;
    uint32_t depth; /* the most that is used */
    uint32_t trees;
    bool weighs_depths;
    uint32_t slot; /* of the present observation; PPL_NONE between episodes */
    struct ppl_tree tree[PPL_TREES];
    double trust; /* the weight of the trees against the model alone, over all contexts */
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

/* Fills one tree's forecast of an outcome, and returns its part of the trees' probability. */
double ppl_memory_forecast(const ppl_memory *memory, uint32_t tree, uint32_t action, uint32_t lane,
                           double plain_probability, struct ppl_blend *forecast);

/* Brings the gains of a tree's latest rows up to date. Each bit of due is a level to redo. */
void ppl_memory_update_gains(ppl_memory *memory, uint32_t tree, uint32_t action, uint64_t due);

/* Fills gains and values. Returns what history adds to the best value. */
double ppl_memory_appraise(ppl_memory *memory);

/* An outcome's probability, from those that the model and the trees give it. */
static inline double ppl_memory_mix(const ppl_memory *memory, double plain, double trees)
{
    const double probability = (1 - memory->trust) * plain + memory->trust * trees;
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
