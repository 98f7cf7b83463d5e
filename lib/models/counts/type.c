/* The counts behind the table of all models, and the public calls that only they can answer. */
#include "models/counts/type.h"

#include "base/check.h"
#include "models/counts/predictive.h"
#include "priors/priors.h"

static ppl_status begin(void *self, const ppl_observation *seen, ppl_error *error)
{
    struct ppl_counts *const counts = self;
    return ppl_counts_enter(counts, seen, &counts->rows.here, error);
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
    return ((const struct ppl_counts *)self)->slot[slot].state;
}

static uint32_t slot_of(const void *self, uint32_t state)
{
    return ppl_counts_slot_of(self, state);
}

static void describe(const void *self, uint32_t state, uint32_t action, ppl_model_row *row,
                     size_t capacity, ppl_model_outcome *outcomes)
{
    struct ppl_predictive p;
    ppl_predictive_of(self, state, action, &p);
    *row = (ppl_model_row){
        .tries = p.row.tries,
        .seen = p.row.seen,
        .listed = p.listed,
        .other = p.listed < p.row.outcomes ? p.pseudo.unseen / p.total : 0,
        .pig_bits = capacity ? 0 : ppl_predictive_pig_bits(self, &p, (double[PPL_ROW_LANES]){0}),
    };
    uint32_t cursor = 0;
    for (size_t i = 0; i < capacity && i < p.listed; i++)
        ppl_predictive_next(self, &p, &cursor, &outcomes[i]);
}

static ppl_model_outcome find(const void *self, uint32_t state, uint32_t action, uint32_t next)
{
    struct ppl_predictive p;
    ppl_model_outcome outcome;
    ppl_predictive_of(self, state, action, &p);
    ppl_predictive_find(self, &p, next, &outcome);
    return outcome;
}

static double predict(const void *self, uint32_t action, const ppl_observation *seen)
{
    const struct ppl_counts *const counts = self;
    const uint32_t next =
        counts->labels ? ppl_labels_find(counts->labels, seen->label) : seen->state;
    return find(counts, state_at(counts, counts->rows.here), action, next).probability;
}

const ppl_model_type ppl_counts_type = {
    .size = sizeof ppl_counts_type,
    .name = "counts",
    .summary = "counts of what followed each observation and action, under a prior",
    .create = ppl_counts_create,
    .destroy = ppl_counts_destroy,
    .begin = begin,
    .observe = ppl_counts_observe,
    .predict = predict,
    .view = view,
    .labels = labels,
    .state_at = state_at,
    .slot_of = slot_of,
    .describe = describe,
    .find = find,
    .latest_gain = ppl_counts_latest_gain,
    .reserve = ppl_counts_reserve,
    .reveal = ppl_counts_reveal,
    .transfer = ppl_counts_transfer,
};

ppl_status ppl_model_new_with(const ppl_registry *registry, uint32_t states, uint32_t actions,
                              const char *prior, ppl_model **model, ppl_error *error)
{
    const ppl_body_info info = {.size = sizeof info, .states = states, .actions = actions};
    const ppl_model_setup setup = {sizeof setup, &info, ppl_counts_type.name, prior,
                                   .registry = registry};
    return ppl_model_create(&ppl_counts_type, &setup, model, error);
}

ppl_status ppl_model_new(uint32_t states, uint32_t actions, const char *prior, ppl_model **model,
                         ppl_error *error)
{
    return ppl_model_new_with(NULL, states, actions, prior, model, error);
}

const ppl_prior_type *ppl_counts_prior(const ppl_model *model)
{
    model = ppl_model_part(model, ppl_counts_type.name);
    if (!model || model->declared != &ppl_counts_type)
        return NULL;
    return ((const struct ppl_counts *)model->self)->declared;
}

const ppl_prior_info *ppl_model_prior(const ppl_model *model)
{
    return ppl_prior_describe(ppl_counts_prior(model));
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

static ppl_status check_labelled(const ppl_model *model, ppl_error *error)
{
    PPL_TRY(ppl_counts_check_type(model, error));
    if (model->info.states)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "a bounded model knows states by number, not label");
    return PPL_OK;
}

ppl_status ppl_model_meet(ppl_model *model, const char *label, uint32_t *state, ppl_error *error)
{
    PPL_TRY(check_labelled(model, error));
    return ppl_counts_enter(model->self, &(ppl_observation){.label = label}, state, error);
}

/* Learns from a step out of any slot, and leaves the model's own place as it was. */
static ppl_status observe_from(struct ppl_counts *counts, uint32_t slot, uint32_t action,
                               const ppl_observation *seen, uint32_t *next_slot,
                               double *probability, ppl_error *error)
{
    const uint32_t here = counts->rows.here;
    counts->rows.here = slot;
    const ppl_status status =
        ppl_counts_observe(counts, action, seen, probability ? probability : &(double){0}, error);
    if (status == PPL_OK)
        *next_slot = counts->rows.here;
    counts->rows.here = here;
    return status;
}

ppl_status ppl_model_observe(ppl_model *model, uint32_t state, uint32_t action, uint32_t next,
                             double *probability, ppl_error *error)
{
    PPL_TRY(ppl_counts_check_type(model, error));
    struct ppl_counts *const counts = model->self;
    const uint32_t states = counts->states ? counts->states : counts->rows.slots;
    PPL_TRY(ppl_model_check_row(model, states, state, action, error));
    PPL_TRY(ppl_model_check_row(model, states, next, action, error));
    ppl_observation seen = {.state = state};
    uint32_t slot = ppl_counts_slot_of(counts, state);
    if (slot == PPL_NONE)
        PPL_TRY(ppl_counts_enter(counts, &seen, &slot, error));

    seen.state = next;
    seen.label = counts->labels ? ppl_labels_text(counts->labels, next) : NULL;
    return observe_from(counts, slot, action, &seen, &slot, probability, error);
}

ppl_status ppl_model_observe_label(ppl_model *model, uint32_t state, uint32_t action,
                                   const char *label, uint32_t *next, double *probability,
                                   ppl_error *error)
{
    PPL_TRY(check_labelled(model, error));
    PPL_TRY(ppl_model_check_row(model, ppl_model_states_seen(model), state, action, error));
    return observe_from(model->self, state, action, &(ppl_observation){.label = label}, next,
                        probability, error);
}
