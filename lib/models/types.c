/* The library's types of model, and making one by name. */
#include "base/check.h"
#include "base/registry.h"
#include "base/sized.h"
#include "models/counts/type.h"
#include "models/graph/type.h"
#include "models/hidden/type.h"
#include "models/history/type.h"
#include "models/mixture/type.h"
#include "models/sensors/type.h"

static const ppl_model_type *const MODELS[] = {&ppl_counts_type,
                                               &ppl_history_type,
                                               &ppl_hidden_type,
                                               &ppl_graph_type,
                                               &ppl_mixture_type,
                                               &ppl_sensors_type,
                                               NULL};
static const ppl_registry LIBRARY = {.size = sizeof LIBRARY, .models = MODELS};

const ppl_model_type *ppl_registry_model_at(const ppl_registry *registry, uint32_t index)
{
    return ppl_type_at(PPL_TYPE_LIST(registry, &LIBRARY, models, "model"), index);
}

ppl_status ppl_model_open(const ppl_model_setup *setup, ppl_model **model, ppl_error *error)
{
    ppl_model_setup known;
    ppl_copy_sized(&known, sizeof known, setup);
    known.spec = known.spec ? known.spec : ppl_counts_type.name;
    const ppl_model_type *const type =
        ppl_type_named(PPL_TYPE_LIST(known.registry, &LIBRARY, models, "model"), known.spec, error);
    return type ? ppl_model_create(type, &known, model, error) : PPL_E_ARGUMENT;
}
