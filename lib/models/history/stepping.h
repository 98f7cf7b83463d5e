/*
 * A memory by slot, for an agent that teaches the model itself. Arguments are not checked.
 *
 *     ppl_memory_make_room, ppl_model_enter, ppl_memory_enter     to begin an episode
 *     ppl_memory_make_room, ppl_model_learn, ppl_memory_learn     for a step
 */
#ifndef PPL_MEMORY_STEPPING_H
#define PPL_MEMORY_STEPPING_H

#include <ppl/memory.h>

/* Allocates what the next call below may need. It changes nothing that can be observed. */
ppl_status ppl_memory_make_room(ppl_memory *memory, ppl_error *error);

void ppl_memory_enter(ppl_memory *memory, uint32_t slot);

/* Takes the results of ppl_model_learn, and returns the probability that the memory gave. */
double ppl_memory_learn(ppl_memory *memory, uint32_t action, uint32_t next_slot,
                        double plain_probability);

/* What ppl_memory_pig_bits and ppl_memory_value_bits give: [actions], borrowed for its life. */
const double *ppl_memory_gains(const ppl_memory *memory);
const double *ppl_memory_values(const ppl_memory *memory);

#endif
