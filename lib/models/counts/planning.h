/* A transition model by slot, for the library's agents. Arguments are not checked. */
#ifndef PPL_MODEL_PLANNING_H
#define PPL_MODEL_PLANNING_H

#include "models/counts/rows.h"

#include <ppl/model.h>

/* The model's rows. The pointer holds for the model's life; the arrays behind it move. */
const struct ppl_rows *ppl_model_rows(const ppl_model *model);

/* The slot of a state, or PPL_NONE if it has not been met. ppl_model_state_at is the inverse. */
uint32_t ppl_model_slot(const ppl_model *model, uint32_t state);

/* The PIG of an action in a state that has not been met. */
double ppl_model_unmet_pig_bits(const ppl_model *model, uint32_t state, uint32_t action);

/* Gives the slot of the state seen, by number or by label, meeting it if it is new. */
ppl_status ppl_model_enter(ppl_model *model, const ppl_observation *seen, uint32_t *slot,
                           ppl_error *error);

/*
 * Learns from a step. Gives the slot of the state seen, at most one past the last, and the
 * probability that it had beforehand. After a failure the model is as it was.
 */
ppl_status ppl_model_learn(ppl_model *model, uint32_t slot, uint32_t action,
                           const ppl_observation *seen, uint32_t *next_slot, double *probability,
                           ppl_error *error);

#endif
