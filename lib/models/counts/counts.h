/* A transition model by slot, for the library's agents. Arguments are not checked. */
#ifndef PPL_MODELS_COUNTS_H
#define PPL_MODELS_COUNTS_H

#include "models/counts/rows.h"

#include <ppl/model.h>

struct ppl_counts;

/* Each of these does what ppl/model.h says of the call that it is named after. */
ppl_status ppl_counts_new(uint32_t states, uint32_t actions, const char *prior,
                          struct ppl_counts **model, ppl_error *error);
void ppl_counts_free(struct ppl_counts *model);
ppl_status ppl_counts_reserve(struct ppl_counts *model, uint32_t states, uint32_t transitions,
                              ppl_error *error);
ppl_status ppl_counts_adapt(struct ppl_counts *model, ppl_error *error);
ppl_status ppl_counts_reveal(struct ppl_counts *model, ppl_body *body, ppl_error *error);
const ppl_prior_info *ppl_counts_prior(const struct ppl_counts *model);
ppl_status ppl_counts_meet(struct ppl_counts *model, const char *label, uint32_t *state,
                           ppl_error *error);
ppl_status ppl_counts_observe(struct ppl_counts *model, uint32_t state, uint32_t action,
                              uint32_t next, double *probability, ppl_error *error);
ppl_status ppl_counts_observe_label(struct ppl_counts *model, uint32_t state, uint32_t action,
                                    const char *label, uint32_t *next, double *probability,
                                    ppl_error *error);
void ppl_counts_latest_gain(const struct ppl_counts *model, double *predicted_bits,
                            double *actual_bits);
void ppl_counts_transfer(struct ppl_counts *model, ppl_archive *archive);

/* The model's rows. The pointer holds for the model's life; the arrays behind it move. */
const struct ppl_rows *ppl_counts_rows(const struct ppl_counts *model);

/* The slot of a state, or PPL_NONE if it has not been met. ppl_counts_state_at is the inverse. */
uint32_t ppl_counts_slot(const struct ppl_counts *model, uint32_t state);

/* The PIG of an action in a state that has not been met. */
double ppl_counts_unmet_pig_bits(const struct ppl_counts *model, uint32_t state, uint32_t action);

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
