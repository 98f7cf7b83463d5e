/**
 * ppl/memory.h - prediction from recent history, for worlds with hidden state
 *
 * A memory refines a ppl_model. Where the model predicts from the present observation, the memory
 * also conditions on the actions and observations before it in the same episode. It stores only
 * the histories, or contexts, that were met, and each one backs off to the next shorter, down to
 * the model itself.
 *
 *     ppl_memory_new(model, PPL_MEMORY_AUTO, PPL_MEMORY_BYTES, &memory, &error);
 *     ppl_memory_begin(memory, &seen, &error);
 *     ppl_memory_observe(memory, action, &seen, &probability, &error);
 *
 * A fixed depth always uses that many past steps. PPL_MEMORY_AUTO weighs every depth by how well
 * it has predicted, context by context. A gain is that of the row at each depth, averaged with
 * those weights. States are numbered as the model numbers them.
 */
#ifndef PPL_MEMORY_H
#define PPL_MEMORY_H

#include <ppl/model.h>

/** The most past steps that a memory conditions on. */
#define PPL_MAX_MEMORY_DEPTH 32

/** The depth that uses as much history as the evidence supports. */
#define PPL_MEMORY_AUTO UINT32_MAX

/** The usual cap on a memory's tables: 32 MiB. */
#define PPL_MEMORY_BYTES 33554432

/** How large a memory has grown. */
typedef struct ppl_memory_usage {
    uint64_t contexts; /* histories stored */
    uint64_t bytes;    /* of the tables that hold them */
    double depth;      /* past steps that the predictions so far have drawn on, as a mean */
    bool full;         /* the cap is reached: contexts go on learning, but none is added */
} ppl_memory_usage;

typedef struct ppl_memory ppl_memory;

/**
 * Makes an empty memory, which the caller frees, over a model that must outlive it. Depth is from
 * 1 to PPL_MAX_MEMORY_DEPTH, or PPL_MEMORY_AUTO. Its tables never take more than max_bytes.
 * Cost: O(actions).
 */
PPL_API ppl_status ppl_memory_new(ppl_model *model, uint32_t depth, uint64_t max_bytes,
                                  ppl_memory **memory, ppl_error *error);

/** Frees a memory, but not its model. Cost: O(1). */
PPL_API void ppl_memory_free(ppl_memory *memory);

/** Takes all of max_bytes now, so that the memory never allocates again. Cost: O(max_bytes). */
PPL_API ppl_status ppl_memory_reserve(ppl_memory *memory, ppl_error *error);

/** Starts an episode, with no history, from what the body reported. Cost: O(1), amortised. */
PPL_API ppl_status ppl_memory_begin(ppl_memory *memory, const ppl_observation *seen,
                                    ppl_error *error);

/**
 * Teaches the memory and its model what followed an action. Gives the probability that it had
 * beforehand, unless that pointer is NULL. Cost: O(depth x actions), amortised.
 */
PPL_API ppl_status ppl_memory_observe(ppl_memory *memory, uint32_t action,
                                      const ppl_observation *seen, double *probability,
                                      ppl_error *error);

/**
 * Gives what the latest observation was predicted to gain, and what it did gain. Both are NaN if
 * there was none since the memory was made or loaded. Cost: O(depth).
 */
PPL_API void ppl_memory_latest_gain(const ppl_memory *memory, double *predicted_bits,
                                    double *actual_bits);

/** Gives the probability that action leads to next, after the present history. Cost: O(depth). */
PPL_API ppl_status ppl_memory_probability(const ppl_memory *memory, uint32_t action, uint32_t next,
                                          double *probability, ppl_error *error);

/** Gives the predicted gain of each action after the present history. Cost: O(actions). */
PPL_API ppl_status ppl_memory_pig_bits(const ppl_memory *memory, double *bits, ppl_error *error);

/**
 * Gives each action's predicted gain, or the model's if that is higher, plus what the histories
 * that it leads to offer beyond the model's gains. A planner on the model uses this in place of
 * the model's PIG for the first step. Cost: O(actions).
 */
PPL_API ppl_status ppl_memory_value_bits(const ppl_memory *memory, double *bits, ppl_error *error);

/** Gives the memory's size and how much history it uses. Cost: O(1). */
PPL_API void ppl_memory_measure(const ppl_memory *memory, ppl_memory_usage *usage);

/**
 * Writes the memory, without its model, to archive. Or reads it into an empty memory of the same
 * depth and cap, whose model has been read first. A memory that failed to load must be freed.
 * Cost: O(contexts x actions).
 */
PPL_API void ppl_memory_transfer(ppl_memory *memory, ppl_archive *archive);

#endif
