/* The context trees, over counts of their own, behind the table of all models. */
#include "models/history/type.h"

#include "base/check.h"
#include "models/history/inside.h"

static ppl_status create(const ppl_model_setup *setup, const char *argument, void **self,
                         ppl_error *error)
{
    uint64_t depth = PPL_MEMORY_AUTO;
    if (argument)
        PPL_TRY(ppl_parse_whole("history", argument, 1, PPL_MAX_MEMORY_DEPTH, &depth, error));
    ppl_model_setup base = *setup;
    base.spec = ppl_counts_type.name;
    ppl_model *counts = NULL;
    ppl_memory *memory = NULL;
    PPL_TRY(ppl_model_create(&ppl_counts_type, &base, &counts, error));
    const ppl_status status =
        ppl_memory_new(counts, (uint32_t)depth, PPL_MEMORY_BYTES, &memory, error);
    if (status != PPL_OK)
        ppl_model_free(counts);
    *self = memory;
    return status;
}

static void destroy(void *self)
{
    ppl_model_free(((ppl_memory *)self)->model);
    ppl_memory_free(self);
}

static ppl_status begin(void *self, const ppl_observation *seen, ppl_error *error)
{
    return ppl_memory_begin(self, seen, error);
}

static ppl_status observe(void *self, uint32_t action, const ppl_observation *seen,
                          double *probability, ppl_error *error)
{
    return ppl_memory_observe(self, action, seen, probability, error);
}

static double predict(const void *self, uint32_t action, const ppl_observation *seen)
{
    const uint32_t next = ppl_model_observation(((const ppl_memory *)self)->model, seen);
    double probability = 0;
    return ppl_memory_probability(self, action, next, &probability, NULL) == PPL_OK ? probability
                                                                                    : 0;
}

static void gain(const void *self, ppl_gains *gains)
{
    const ppl_memory *const memory = self;
    gains->bits = memory->gains;
    gains->value_bits = memory->values;
}

bool ppl_history_is_idle(const void *self)
{
    return ((const ppl_memory *)self)->posterior < 0.99;
}

static const ppl_model *part(const void *self, uint32_t index)
{
    return index == 0 ? ((const ppl_memory *)self)->model : NULL;
}

static void latest_gain(const void *self, double *predicted_bits, double *actual_bits)
{
    if (actual_bits)
        ppl_memory_latest_gain(self, predicted_bits, actual_bits);
    else
        *predicted_bits = ((const ppl_memory *)self)->predicted_bits;
}

static ppl_status reserve(void *self, uint32_t states, uint32_t transitions, ppl_error *error)
{
    PPL_TRY(ppl_model_reserve(((ppl_memory *)self)->model, states, transitions, error));
    return ppl_memory_reserve(self, error);
}

static ppl_status reveal(void *self, ppl_body *body, ppl_error *error)
{
    return ppl_model_reveal(((ppl_memory *)self)->model, body, error);
}

static void transfer(void *self, ppl_archive *archive)
{
    ppl_model_transfer(((ppl_memory *)self)->model, archive);
    if (ppl_archive_status(archive, NULL) == PPL_OK)
        ppl_memory_transfer(self, archive);
}

const ppl_model_type ppl_history_type = {
    .size = sizeof ppl_history_type,
    .name = "history",
    .summary = "context trees over the counts, weighed by evidence; history:N fixes the depth",
    .create = create,
    .destroy = destroy,
    .begin = begin,
    .observe = observe,
    .predict = predict,
    .gain = gain,
    .part = part,
    .latest_gain = latest_gain,
    .reserve = reserve,
    .reveal = reveal,
    .transfer = transfer,
};
