/* How the explorer chooses. A new strategy is one file here, and one row in table.c. */
#ifndef PPL_EXPLORER_STRATEGY_H
#define PPL_EXPLORER_STRATEGY_H

#include "agents/explorer/situation.h"

/* Self is size bytes that start as zeros. All callbacks but choose may be NULL. */
struct ppl_strategy {
    ppl_strategy_info info;
    size_t size;

    uint32_t (*choose)(void *self, struct ppl_situation *now);

    /* Makes room for this many states. No other callback but reveal allocates. */
    ppl_status (*grow)(void *self, const struct ppl_situation *now, size_t slots, ppl_error *error);
    /* Frees what self holds. */
    void (*release)(void *self);
    /* A state has its slot. Slots come in order, and again before transfer reads. */
    void (*meet)(void *self, const struct ppl_situation *now, uint32_t slot);
    /* The model has learned from a step, which led here. */
    void (*learn)(void *self, const struct ppl_situation *now, uint32_t from, uint32_t action);
    void (*transfer)(void *self, const struct ppl_situation *now, ppl_archive *archive);

    /* For controls: takes what it needs of the truth. */
    ppl_status (*reveal)(void *self, ppl_body *body, ppl_error *error);
    /* For controls: names the state that the body must be put in before the choice. */
    uint32_t (*destination)(struct ppl_situation *now);
};

/* Finds a strategy, or refuses the name with the valid ones. */
ppl_status ppl_strategy_named(const char *name, const struct ppl_strategy **strategy,
                              ppl_error *error);

/* The literature's figures for looking ahead. */
enum { PPL_VI_SWEEPS = 10 };
#define PPL_VI_DISCOUNT 0.95F

/* The choice of greedy. */
uint32_t ppl_choose_greedily(void *self, struct ppl_situation *now);

#endif
