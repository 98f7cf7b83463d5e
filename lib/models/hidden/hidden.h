/*
 * The model named hidden: a hidden Markov model that finds its own states, online. It takes all
 * its memory when it is made, and touches only what it needs.
 */
#ifndef PPL_MODELS_HIDDEN_HIDDEN_H
#define PPL_MODELS_HIDDEN_HIDDEN_H

#include "models/hidden/endings.h"
#include "models/hidden/outlook.h"
#include "models/hidden/search.h"

#include <ppl/knowledge.h>
#include <ppl/labels.h>

/* Rewards beyond so many different ones count as the nearest of those. */
#define PPL_REWARD_LEVELS 8

/* What an action has paid after a symbol. While that is always the same, it tells nothing. */
struct ppl_wage {
    double reward; /* 0 once it has varied */
    bool is_met, varies;
};

/*
 * A symbol is an observation with a level of reward, since a state may show in nothing but what it
 * pays. They are numbered in the order met, and the last stands for all the others.
 */
struct ppl_alphabet {
    uint32_t observations; /* the body's bound, or 0 */
    ppl_labels *labels;    /* without a bound: of those that have symbols */
    uint32_t most_symbols;
    uint32_t observation[PPL_HMM_SYMBOLS]; /* of each symbol but the last */
    uint32_t level[PPL_HMM_SYMBOLS];       /* likewise */
    struct ppl_mean reward[PPL_HMM_SYMBOLS];
    uint32_t levels, most_levels;
    double level_reward[PPL_REWARD_LEVELS]; /* the first of each level */
    uint64_t overflows;                     /* times that one has found no symbol left */
};

struct ppl_hidden {
    struct ppl_wage *wages; /* [most_symbols][actions] */
    bool has_been_paid;     /* any reward but 0 */
    struct ppl_alphabet alphabet;
    struct ppl_search search;
    struct ppl_state_belief belief;
    struct ppl_outlook outlook;
    struct ppl_endings endings;
    bool is_renumbered; /* by the latest step */
    double predicted_bits, actual_bits;
    float *tables; /* the one block that holds those of the search and the outlook */
    struct ppl_window *window;
    struct ppl_trellis *trellis;
};

void ppl_hidden_transfer(void *self, ppl_archive *archive);

#endif
