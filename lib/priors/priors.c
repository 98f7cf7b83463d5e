#include "priors/prior.h"

#include "base/check.h"

#include <string.h>

/* The first is the default. */
static const struct ppl_prior *const PRIORS[] = {
    &ppl_prior_learned, &ppl_prior_dirichlet, &ppl_prior_crp,
    &ppl_prior_eb_crp,  &ppl_prior_123,       &ppl_prior_neighbours,
};

static const double LEAST_PARAMETER = 1e-9;
static const double MOST_PARAMETER = 1e9;

const ppl_prior_info *ppl_prior_at(uint32_t index)
{
    return index < PPL_COUNT_OF(PRIORS) ? &PRIORS[index]->info : NULL;
}

static ppl_status refuse(const char *spec, ppl_error *error)
{
    ppl_fail(error, PPL_E_ARGUMENT, "unknown prior '%.100s'; choose from", spec);
    for (size_t i = 0; error && i < PPL_COUNT_OF(PRIORS); i++)
        ppl_fail(error, PPL_E_ARGUMENT, "%s%s %s", error->message, i ? "," : "",
                 PRIORS[i]->info.usage);
    return PPL_E_ARGUMENT;
}

ppl_status ppl_prior_parse(const char *spec, const struct ppl_prior **prior, double *parameter,
                           ppl_error *error)
{
    if (!spec)
        spec = PRIORS[0]->info.name;
    const size_t length = strcspn(spec, ":");
    for (size_t i = 0; i < PPL_COUNT_OF(PRIORS); i++) {
        const ppl_prior_info *const info = &PRIORS[i]->info;
        if (strlen(info->name) != length || strncmp(info->name, spec, length) != 0)
            continue;
        *prior = PRIORS[i];
        *parameter = PRIORS[i]->fallback;
        if (!spec[length])
            return PPL_OK;
        if (*parameter == 0)
            return PPL_FAIL(error, PPL_E_ARGUMENT, "the prior %s takes no parameter", info->name);
        return ppl_parse_real(info->usage, spec + length + 1, LEAST_PARAMETER, MOST_PARAMETER,
                              parameter, error);
    }
    return refuse(spec, error);
}
