#include "priors/priors.h"

#include "base/check.h"
#include "base/registry.h"
#include "priors/types.h"

#include <string.h>

/* The first is the default. */
static const ppl_prior_type *const PRIORS[] = {
    &ppl_prior_learned, &ppl_prior_dirichlet,  &ppl_prior_crp, &ppl_prior_eb_crp,
    &ppl_prior_123,     &ppl_prior_neighbours, NULL,
};
static const ppl_registry LIBRARY = {.size = sizeof LIBRARY, .priors = PRIORS};

static const double LEAST_PARAMETER = 1e-9;
static const double MOST_PARAMETER = 1e9;

const ppl_prior_type *ppl_registry_prior_at(const ppl_registry *registry, uint32_t index)
{
    return ppl_type_at(PPL_TYPE_LIST(registry, &LIBRARY, priors, "prior"), index);
}

_Static_assert(offsetof(ppl_prior_type, told_layout) - offsetof(ppl_prior_type, name) ==
                   offsetof(ppl_prior_info, told_layout),
               "from its name on, a type starts with the fields of its info");

const ppl_prior_info *ppl_prior_describe(const ppl_prior_type *type)
{
    return type ? (const void *)&type->name : NULL;
}

const ppl_prior_info *ppl_prior_at(uint32_t index)
{
    return ppl_prior_describe(ppl_registry_prior_at(NULL, index));
}

ppl_status ppl_prior_parse(const ppl_registry *registry, const char *spec,
                           const ppl_prior_type **type, double *parameter, ppl_error *error)
{
    const ppl_prior_type *const found =
        spec ? ppl_type_named(PPL_TYPE_LIST(registry, &LIBRARY, priors, "prior"), spec, error)
             : PRIORS[0];
    if (!found)
        return PPL_E_ARGUMENT;
    if (found->size < offsetof(ppl_prior_type, pig_nats) || !found->name || !found->pseudo_counts)
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "the prior %.64s needs a size, a name and pseudo_counts", spec);
    *type = found;
    *parameter = found->parameter;
    const char *const colon = spec ? strchr(spec, ':') : NULL;
    if (!colon)
        return PPL_OK;
    if (found->parameter == 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the prior %s takes no parameter", found->name);
    return ppl_parse_real(found->usage ? found->usage : found->name, colon + 1, LEAST_PARAMETER,
                          MOST_PARAMETER, parameter, error);
}
