/*
 * The search for better states, by splitting and merging (after Petrov, Barrett, Thibaux and Klein
 * 2006). While the champion predicts, a challenger is made from it, a batch of steps at a time:
 *
 *     split   every state becomes two
 *     shake   stepwise EM (Liang and Klein 2009) with long strides, whose noise parts the copies
 *     settle  one pass over the window, with short strides
 *     prune   passes of plain EM, each of which merges the pairs that do not pay for themselves
 *     judge   the lower of loss + optimism over the window is the next champion
 *     rest    for longer after each round that gained nothing
 */
#ifndef PPL_MODELS_HIDDEN_SEARCH_H
#define PPL_MODELS_HIDDEN_SEARCH_H

#include "base/generator.h"
#include "models/hidden/inference.h"

enum ppl_search_stage { PPL_RESTING, PPL_SHAKING, PPL_SETTLING, PPL_PRUNING, PPL_JUDGING };

/* Rests stop growing after this many rounds in vain. */
#define PPL_MOST_IDLE_ROUNDS 12

struct ppl_search {
    struct ppl_hmm champion;
    uint64_t counted; /* the champion has counted the steps before this one */
    uint32_t most_states;

    uint32_t stage;
    uint32_t batches;     /* done in this stage, or in this pass of it */
    uint32_t idle_rounds; /* in a row */
    bool is_gentle;       /* this round's shaking */
    uint64_t next;        /* the step that a pass has reached, or at which a rest ends */
    uint64_t debt;        /* work done beyond the allowance of the steps so far */
    ppl_random random;

    struct ppl_hmm challenger;
    uint32_t parent[PPL_HMM_STATES]; /* the champion's state that each of its states came from */
    float *tally;                    /* a table of its expected counts in this pass */
    float *losses;                   /* [states][stride] of merging, over the steps sampled */
    double sampled;
    double lead; /* its log likelihood in this pass, less the champion's */
};

/* Adds a symbol to both models. */
void ppl_search_add_symbol(struct ppl_search *search);

/* Gives up the round under way, for a challenger whose sizes and counts the caller has set. */
void ppl_search_adopt(struct ppl_search *search);

/* Teaches the champion the steps that it has not counted, which are a batch at most. */
void ppl_search_count(struct ppl_search *search, struct ppl_trellis *trellis);

/*
 * Does one step's allowance of work. Returns whether there is a new champion, and then parent
 * holds until the next call. If it seeks memory, a split favours states that last for many steps.
 */
bool ppl_search_advance(struct ppl_search *search, struct ppl_trellis *trellis, bool seeks_memory);

#endif
