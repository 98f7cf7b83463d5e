/* The public calls of a model. */
#include "base/check.h"
#include "models/counts/counts.h"
#include "models/handle.h"

#include <stdlib.h>

static ppl_status wrap(struct ppl_counts *counts, ppl_model **model, ppl_error *error)
{
    ppl_model *const made = malloc(sizeof *made);
    if (!made) {
        ppl_counts_free(counts);
        return PPL_OUT_OF_MEMORY(error);
    }
    made->self = counts;
    *model = made;
    return PPL_OK;
}

ppl_status ppl_model_new(uint32_t states, uint32_t actions, const char *prior, ppl_model **model,
                         ppl_error *error)
{
    struct ppl_counts *counts = NULL;
    PPL_TRY(ppl_counts_new(states, actions, prior, &counts, error));
    return wrap(counts, model, error);
}

ppl_status ppl_model_copy(const ppl_model *model, ppl_model **copy, ppl_error *error)
{
    struct ppl_counts *counts = NULL;
    PPL_TRY(ppl_counts_copy(model->self, &counts, error));
    return wrap(counts, copy, error);
}

void ppl_model_free(ppl_model *model)
{
    if (model)
        ppl_counts_free(model->self);
    free(model);
}

ppl_status ppl_model_reserve(ppl_model *model, uint32_t states, uint32_t transitions,
                             ppl_error *error)
{
    return ppl_counts_reserve(model->self, states, transitions, error);
}

ppl_status ppl_model_adapt(ppl_model *model, ppl_error *error)
{
    return ppl_counts_adapt(model->self, error);
}

ppl_status ppl_model_reveal(ppl_model *model, ppl_body *body, ppl_error *error)
{
    return ppl_counts_reveal(model->self, body, error);
}

const ppl_prior_info *ppl_model_prior(const ppl_model *model)
{
    return ppl_counts_prior(model->self);
}

uint32_t ppl_model_states(const ppl_model *model)
{
    return ppl_counts_states(model->self);
}

uint32_t ppl_model_actions(const ppl_model *model)
{
    return ppl_counts_actions(model->self);
}

uint32_t ppl_model_states_seen(const ppl_model *model)
{
    return ppl_counts_states_seen(model->self);
}

uint64_t ppl_model_transitions_seen(const ppl_model *model)
{
    return ppl_counts_transitions_seen(model->self);
}

uint32_t ppl_model_state_at(const ppl_model *model, uint32_t index)
{
    return ppl_counts_state_at(model->self, index);
}

const ppl_labels *ppl_model_labels(const ppl_model *model)
{
    return ppl_counts_labels(model->self);
}

ppl_status ppl_model_meet(ppl_model *model, const char *label, uint32_t *state, ppl_error *error)
{
    return ppl_counts_meet(model->self, label, state, error);
}

ppl_status ppl_model_observe(ppl_model *model, uint32_t state, uint32_t action, uint32_t next,
                             double *probability, ppl_error *error)
{
    return ppl_counts_observe(model->self, state, action, next, probability, error);
}

ppl_status ppl_model_observe_label(ppl_model *model, uint32_t state, uint32_t action,
                                   const char *label, uint32_t *next, double *probability,
                                   ppl_error *error)
{
    return ppl_counts_observe_label(model->self, state, action, label, next, probability, error);
}

void ppl_model_latest_gain(const ppl_model *model, double *predicted_bits, double *actual_bits)
{
    ppl_counts_latest_gain(model->self, predicted_bits, actual_bits);
}

ppl_status ppl_model_probability(const ppl_model *model, uint32_t state, uint32_t action,
                                 uint32_t next, double *probability, ppl_error *error)
{
    return ppl_counts_probability(model->self, state, action, next, probability, error);
}

ppl_status ppl_model_count(const ppl_model *model, uint32_t state, uint32_t action, uint32_t next,
                           uint32_t *count, ppl_error *error)
{
    return ppl_counts_count(model->self, state, action, next, count, error);
}

ppl_status ppl_model_describe(const ppl_model *model, uint32_t state, uint32_t action,
                              ppl_model_row *row, ppl_error *error)
{
    return ppl_counts_describe(model->self, state, action, row, error);
}

ppl_status ppl_model_outcomes(const ppl_model *model, uint32_t state, uint32_t action,
                              size_t capacity, ppl_model_outcome *outcomes, ppl_error *error)
{
    return ppl_counts_outcomes(model->self, state, action, capacity, outcomes, error);
}

ppl_status ppl_model_missing_bits(const ppl_model *model, ppl_body *body, double *bits,
                                  ppl_error *error)
{
    return ppl_counts_missing_bits(model->self, body, bits, error);
}

ppl_status ppl_model_missing_bits_from(const ppl_model *model, const ppl_model *truth, double *bits,
                                       ppl_error *error)
{
    return ppl_counts_missing_bits_from(model->self, truth->self, bits, error);
}

ppl_status ppl_model_export(const ppl_model *model, FILE *file, ppl_error *error)
{
    return ppl_counts_export(model->self, file, error);
}

void ppl_model_transfer(ppl_model *model, ppl_archive *archive)
{
    ppl_counts_transfer(model->self, archive);
}
