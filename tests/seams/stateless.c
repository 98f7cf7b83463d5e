#include "models.h"

#include <stdlib.h>

struct stateless {
    double gain[2];
    bool advises;
};

static ppl_status create(const ppl_model_setup *setup, const char *argument, void **self,
                         ppl_error *error)
{
    (void)setup;
    struct stateless *const model = *self = malloc(sizeof *model);
    if (!model)
        return ppl_fail(error, PPL_E_MEMORY, "out of memory");
    *model = (struct stateless){{1, 0.3}, argument};
    return PPL_OK;
}

static ppl_status begin(void *self, const ppl_observation *seen, ppl_error *error)
{
    (void)self, (void)seen, (void)error;
    return PPL_OK;
}

static double predict(const void *self, uint32_t action, const ppl_observation *seen)
{
    (void)self, (void)action, (void)seen;
    return 0.25;
}

static ppl_status observe(void *self, uint32_t action, const ppl_observation *seen,
                          double *probability, ppl_error *error)
{
    (void)error;
    *probability = predict(self, action, seen);
    ((struct stateless *)self)->gain[action] /= 2;
    return PPL_OK;
}

static void gain(const void *self, ppl_gains *gains)
{
    const struct stateless *const model = self;
    gains->bits = model->gain;
    gains->advice = model->advises ? 1 : PPL_NONE;
}

static void transfer(void *self, ppl_archive *archive)
{
    for (int action = 0; action < 2; action++)
        ppl_archive_real(archive, &((struct stateless *)self)->gain[action], 0, 1);
}

const ppl_model_type stateless_model = {
    .size = sizeof stateless_model,
    .name = "stateless",
    .create = create,
    .destroy = free,
    .begin = begin,
    .observe = observe,
    .predict = predict,
    .gain = gain,
    .transfer = transfer,
};
