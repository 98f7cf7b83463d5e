/*
 * The histories that were met, under a cap on their size.
 *
 * A context is its parent, which is one step shorter, and the step before that. A root is the
 * present observation alone. Each context has a row for each action. A row counts outcomes by
 * lane, which is their position in the model's row for the same observation and action.
 */
#ifndef PPL_HISTORY_CONTEXTS_H
#define PPL_HISTORY_CONTEXTS_H

#include "base/hash.h"
#include "base/index.h"

#include <ppl/memory.h>

/* Later outcomes of a model's row have no lane: they are predicted as the model predicts them. */
enum { PPL_CONTEXT_LANES = 32 };

/* An observation, by its slot in the model, and the action taken on it. */
struct ppl_past {
    uint32_t slot;
    uint32_t action;
};

struct ppl_context {
    uint32_t parent;      /* PPL_NONE for a root */
    struct ppl_past past; /* in a root, the action is the number of its tree */
    float credit;         /* the evidence that longer histories are worth storing */
};

struct ppl_context_row {
    uint32_t first; /* of its counts; a root has none, since the model has them */
    uint16_t width;
    uint16_t laneless; /* tries whose outcome had no lane */
    uint32_t tries;
    float split; /* the weight of longer histories against this one */
    union {
        float scaled_pig; /* the numerator of its PIG, in bits, which changes slowly */
        float share;      /* in the root of the first tree, that tree's weight against the second */
    };
    float gain_bits;
    float child_scaled_pig; /* of an untried row one step longer */
    float later_bits;       /* what history has added to the best value one step later */
};

struct ppl_contexts {
    struct ppl_context *context;  /* [count] */
    struct ppl_context_row *rows; /* [count][actions] */
    ppl_index index;
    uint16_t *counts; /* [counts_used] */
    uint32_t actions;
    uint32_t count, capacity, limit;
    uint32_t counts_used, counts_capacity, counts_limit;
    uint32_t most_counts; /* a quarter of the cap: the limit, if the index leaves room for it */
};

/* Shares out max_bytes. It allocates nothing. */
void ppl_contexts_start(struct ppl_contexts *table, uint32_t actions, uint64_t max_bytes);
void ppl_contexts_release(struct ppl_contexts *table);
uint64_t ppl_contexts_bytes(const struct ppl_contexts *table);

/* Makes room for more contexts and counts, or as many as the cap allows. */
ppl_status ppl_contexts_make_room(struct ppl_contexts *table, uint64_t contexts, uint64_t counts,
                                  ppl_error *error);

/* Adds a context whose rows are untried, in room already made. At the cap it gives PPL_NONE. */
uint32_t ppl_contexts_add(struct ppl_contexts *table, uint32_t parent, struct ppl_past past);

/* Counts an outcome, in room already made. Returns its count, or 0 if it has no lane. */
uint32_t ppl_contexts_count(struct ppl_contexts *table, struct ppl_context_row *row, uint32_t lane);

void ppl_contexts_transfer(struct ppl_contexts *table, ppl_archive *archive);

static inline uint32_t ppl_context_hash(uint32_t parent, struct ppl_past past)
{
    return ppl_hash_key(((uint64_t)past.slot << 10 ^ past.action) << 26 ^ parent);
}

static inline uint32_t ppl_context_find(const struct ppl_contexts *table, uint32_t parent,
                                        struct ppl_past past)
{
    for (ppl_probe probe = ppl_index_probe(&table->index, ppl_context_hash(parent, past));
         ppl_probe_next(&probe);) {
        const struct ppl_context *const context = table->context + probe.item;
        if (context->parent == parent && context->past.slot == past.slot &&
            context->past.action == past.action)
            return probe.item;
    }
    return PPL_NONE;
}

static inline struct ppl_context_row *ppl_context_row(const struct ppl_contexts *table,
                                                      uint32_t context, uint32_t action)
{
    return table->rows + (size_t)context * table->actions + action;
}

static inline uint32_t ppl_context_count(const struct ppl_contexts *table,
                                         const struct ppl_context_row *row, uint32_t lane)
{
    return lane < row->width ? table->counts[row->first + lane] : 0;
}

#endif
