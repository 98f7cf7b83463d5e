#include "models.h"

#include <math.h>
#include <stdlib.h>

struct mixture {
    ppl_model *part[2];
    double weight; /* of the second */
};

static void destroy(void *self)
{
    struct mixture *const mixture = self;
    ppl_model_free(mixture->part[0]);
    ppl_model_free(mixture->part[1]);
    free(mixture);
}

static ppl_status create(const ppl_model_setup *setup, const char *argument, void **self,
                         ppl_error *error)
{
    (void)argument;
    struct mixture *const mixture = *self = calloc(1, sizeof *mixture);
    if (!mixture)
        return ppl_fail(error, PPL_E_MEMORY, "out of memory");
    mixture->weight = 0.4;
    ppl_status status = PPL_OK;
    for (int i = 0; i < 2 && status == PPL_OK; i++) {
        ppl_model_setup of_part = *setup;
        of_part.spec = i ? "steps" : "history";
        status = ppl_model_open(&of_part, &mixture->part[i], error);
    }
    if (status != PPL_OK)
        destroy(mixture);
    return status;
}

/* Only the first part can fail, so a failure changes neither. */
static ppl_status begin(void *self, const ppl_observation *seen, ppl_error *error)
{
    const struct mixture *const mixture = self;
    const ppl_status status = ppl_model_begin(mixture->part[0], seen, error);
    return status ? status : ppl_model_begin(mixture->part[1], seen, error);
}

static double predict(const void *self, uint32_t action, const ppl_observation *seen)
{
    const struct mixture *const mixture = self;
    double p[2] = {0, 0};
    for (int i = 0; i < 2; i++)
        if (ppl_model_predict(mixture->part[i], action, seen, &p[i], NULL) != PPL_OK)
            return 0;
    return (1 - mixture->weight) * p[0] + mixture->weight * p[1];
}

static ppl_status observe(void *self, uint32_t action, const ppl_observation *seen,
                          double *probability, ppl_error *error)
{
    struct mixture *const mixture = self;
    double p[2] = {0, 0};
    for (int i = 0; i < 2; i++) {
        const ppl_status status = ppl_model_learn(mixture->part[i], action, seen, &p[i], error);
        if (status != PPL_OK)
            return status;
    }
    *probability = (1 - mixture->weight) * p[0] + mixture->weight * p[1];
    mixture->weight = fmin(fmax(mixture->weight * p[1] / *probability, 0.3), 0.7);
    return PPL_OK;
}

static const ppl_model *part(const void *self, uint32_t index)
{
    const struct mixture *const mixture = self;
    return index < 2 ? mixture->part[index ^ (mixture->weight > 0.5)] : NULL;
}

static void transfer(void *self, ppl_archive *archive)
{
    struct mixture *const mixture = self;
    ppl_model_transfer(mixture->part[0], archive);
    ppl_model_transfer(mixture->part[1], archive);
    ppl_archive_real(archive, &mixture->weight, 0, 1);
}

const ppl_model_type mixture_model = {
    .size = sizeof mixture_model,
    .name = "mixture",
    .create = create,
    .destroy = destroy,
    .begin = begin,
    .observe = observe,
    .predict = predict,
    .part = part,
    .transfer = transfer,
};
