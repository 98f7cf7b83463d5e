/* The columns that every light seeker's trace starts with, so that logs and figures are alike. */
#ifndef PPL_AGENTS_LIGHT_TRACE_H
#define PPL_AGENTS_LIGHT_TRACE_H

#include <stdint.h>

/* After the alphas come surprise_bits, situation, and an agent's own columns. */
enum {
    PPL_TRACE_Q,
    PPL_TRACE_Q_LIGHT,
    PPL_TRACE_Q_FUTURE,
    PPL_TRACE_Q_EPISTEMIC,
    PPL_TRACE_SIGMA,
    PPL_TRACE_PROBABILITIES,
    PPL_TRACE_ALPHA = PPL_TRACE_PROBABILITIES + 3
};

/*
 * Returns the names, ending with those in own and then NULL, as one block that the caller frees;
 * or NULL if memory ran out. Own ends with NULL, and its strings must outlive the block.
 */
const char **ppl_light_trace_names(uint32_t categories, const char *const *own);

#endif
