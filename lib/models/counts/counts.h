/* A transition model by slot, for the library's agents. Arguments are not checked. */
#ifndef PPL_MODELS_COUNTS_H
#define PPL_MODELS_COUNTS_H

#include "models/counts/rows.h"

#include <ppl/model.h>

struct ppl_counts;

/* Gives the slot of the state seen, by number or by label, meeting it if it is new. */
ppl_status ppl_counts_enter(struct ppl_counts *model, const ppl_observation *seen, uint32_t *slot,
                            ppl_error *error);

/*
 * Learns from a step. Gives the slot of the state seen, at most one past the last, and the
 * probability that it had beforehand. After a failure the model is as it was.
 */
ppl_status ppl_counts_learn(struct ppl_counts *model, uint32_t slot, uint32_t action,
                            const ppl_observation *seen, uint32_t *next_slot, double *probability,
                            ppl_error *error);

#endif
