/* The counts behind the table of all models, and the public calls that only they can answer. */
#include "models/counts/type.h"

#include "base/check.h"
#include "models/counts/inside.h"

static ppl_status create(const ppl_model_setup *setup, const char *argument, void **self,
                         ppl_error *error)
{
    if (argument)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the model counts takes no argument");
    struct ppl_counts *counts = NULL;
    PPL_TRY(
        ppl_counts_new(setup->info->states, setup->info->actions, setup->prior, &counts, error));
    counts->rows.here = PPL_NONE;
    const ppl_status status = setup->adapts ? ppl_counts_adapt(counts, error) : PPL_OK;
    if (status == PPL_OK)
        *self = counts;
    else
        ppl_counts_free(counts);
    return status;
}

static void destroy(void *self)
{
    ppl_counts_free(self);
}

void ppl_counts_place(struct ppl_counts *counts, uint32_t slot)
{
    counts->rows.here = slot;
}

static ppl_status begin(void *self, const ppl_observation *seen, ppl_error *error)
{
    struct ppl_counts *const counts = self;
    return ppl_counts_enter(counts, seen, &counts->rows.here, error);
}

static ppl_status observe(void *self, uint32_t action, const ppl_observation *seen,
                          double *probability, ppl_error *error)
{
    struct ppl_counts *const counts = self;
    uint32_t *const here = &counts->rows.here;
    return ppl_counts_learn(counts, *here, action, seen, here, probability, error);
}

static void view(const void *self, ppl_view *view)
{
    const struct ppl_counts *const counts = self;
    view->rows = counts->rows.row;
    view->edges = counts->rows.edges;
    view->slots = counts->rows.slots;
    view->unmet = ppl_counts_outcome_count(counts) - counts->rows.slots;
    view->transitions = counts->rows.transitions;
    view->here = counts->rows.here;
}

static const ppl_labels *labels(const void *self)
{
    return ((const struct ppl_counts *)self)->labels;
}

static uint32_t state_at(const void *self, uint32_t slot)
{
    return ppl_counts_state_of(self, slot);
}

static uint32_t slot_of(const void *self, uint32_t state)
{
    return ppl_counts_slot(self, state);
}

static void describe(const void *self, uint32_t state, uint32_t action, ppl_model_row *row,
                     size_t capacity, ppl_model_outcome *outcomes)
{
    const struct ppl_counts *const counts = self;
    struct ppl_forecast forecast;
    ppl_forecast_state(counts, state, action, &forecast);
    const uint32_t listed = ppl_forecast_listed(&forecast);
    *row = (ppl_model_row){
        .tries = forecast.row->tries,
        .seen = forecast.row->seen,
        .listed = listed,
        .other = listed < forecast.outcomes ? forecast.unseen / forecast.total : 0,
        .pig_bits = counts->prior->pig_nats(counts, &forecast) * PPL_BITS_PER_NAT,
    };
    uint32_t cursor = 0;
    for (size_t i = 0; i < capacity && i < listed; i++)
        ppl_forecast_next(counts, &forecast, &cursor, &outcomes[i]);
}

static ppl_model_outcome find(const void *self, uint32_t state, uint32_t action, uint32_t next)
{
    struct ppl_forecast forecast;
    ppl_model_outcome outcome;
    ppl_forecast_state(self, state, action, &forecast);
    ppl_forecast_find(self, &forecast, next, &outcome);
    return outcome;
}

static double predict(const void *self, uint32_t action, const ppl_observation *seen)
{
    const struct ppl_counts *const counts = self;
    const uint32_t next =
        counts->labels ? ppl_labels_find(counts->labels, seen->label) : seen->state;
    return find(counts, state_at(counts, counts->rows.here), action, next).probability;
}

static void latest_gain(const void *self, double *predicted_bits, double *actual_bits)
{
    ppl_counts_latest_gain(self, predicted_bits, actual_bits);
}

static ppl_status reserve(void *self, uint32_t states, uint32_t transitions, ppl_error *error)
{
    return ppl_counts_reserve(self, states, transitions, error);
}

static ppl_status reveal(void *self, ppl_body *body, ppl_error *error)
{
    return ppl_counts_reveal(self, body, error);
}

static void transfer(void *self, ppl_archive *archive)
{
    ppl_counts_transfer(self, archive);
}

const ppl_model_type ppl_counts_type = {
    .size = sizeof ppl_counts_type,
    .name = "counts",
    .summary = "counts of what followed each observation and action, under a prior",
    .create = create,
    .destroy = destroy,
    .begin = begin,
    .observe = observe,
    .predict = predict,
    .view = view,
    .labels = labels,
    .state_at = state_at,
    .slot_of = slot_of,
    .describe = describe,
    .find = find,
    .latest_gain = latest_gain,
    .reserve = reserve,
    .reveal = reveal,
    .transfer = transfer,
};

ppl_status ppl_model_new_with(const ppl_registry *registry, uint32_t states, uint32_t actions,
                              const char *prior, ppl_model **model, ppl_error *error)
{
    const ppl_body_info info = {sizeof info, states, actions, 0, 0};
    const ppl_model_setup setup = {sizeof setup, &info, ppl_counts_type.name, prior,
                                   .registry = registry};
    return ppl_model_create(&ppl_counts_type, &setup, model, error);
}

ppl_status ppl_model_new(uint32_t states, uint32_t actions, const char *prior, ppl_model **model,
                         ppl_error *error)
{
    return ppl_model_new_with(NULL, states, actions, prior, model, error);
}

const ppl_prior_info *ppl_model_prior(const ppl_model *model)
{
    model = ppl_model_part(model, ppl_counts_type.name);
    return model && model->declared == &ppl_counts_type ? ppl_counts_prior(model->self) : NULL;
}

ppl_status ppl_counts_check_type(const ppl_model *model, ppl_error *error)
{
    if (model->declared == &ppl_counts_type)
        return PPL_OK;
    return PPL_FAIL(error, PPL_E_UNSUPPORTED, "this needs the model counts, not %s",
                    model->type.name);
}

ppl_status ppl_model_adapt(ppl_model *model, ppl_error *error)
{
    PPL_TRY(ppl_counts_check_type(model, error));
    return ppl_counts_adapt(model->self, error);
}

ppl_status ppl_model_meet(ppl_model *model, const char *label, uint32_t *state, ppl_error *error)
{
    PPL_TRY(ppl_counts_check_type(model, error));
    return ppl_counts_meet(model->self, label, state, error);
}

ppl_status ppl_model_observe(ppl_model *model, uint32_t state, uint32_t action, uint32_t next,
                             double *probability, ppl_error *error)
{
    PPL_TRY(ppl_counts_check_type(model, error));
    return ppl_counts_observe(model->self, state, action, next, probability, error);
}

ppl_status ppl_model_observe_label(ppl_model *model, uint32_t state, uint32_t action,
                                   const char *label, uint32_t *next, double *probability,
                                   ppl_error *error)
{
    PPL_TRY(ppl_counts_check_type(model, error));
    return ppl_counts_observe_label(model->self, state, action, label, next, probability, error);
}
