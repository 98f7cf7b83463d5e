/* Reading a model of any type. What its table leaves out is read from its view. */
#include "base/grow.h"
#include "body/checks.h"
#include "models/handle/handle.h"

static ppl_view view_of(const ppl_model *model)
{
    ppl_view view;
    ppl_model_fill_view(model, &view);
    return view;
}

void ppl_model_allow_for_parts(const ppl_model *model, ppl_view *view)
{
    const ppl_model *part = NULL;
    for (uint32_t i = 1; (part = model->type.part(model->self, i)); i++) {
        const ppl_model *const owner = ppl_model_owner(part);
        ppl_view other = {.size = sizeof other};
        if (owner->type.view)
            owner->type.view(owner->self, &other);
        const uint32_t most = other.slots + (other.growth ? other.growth : 1);
        if (most > view->slots + view->growth)
            view->growth = most - view->slots;
    }
}

void ppl_model_view(const ppl_model *model, ppl_view *view)
{
    ppl_view whole = view_of(model);
    whole.size = view->size < sizeof whole ? view->size : sizeof whole;
    memcpy(view, &whole, whole.size);
}

const ppl_model_type *ppl_model_type_of(const ppl_model *model)
{
    return model->declared;
}

/* NOLINTNEXTLINE(misc-no-recursion): parts nest only as deep as their authors wrote them. */
const ppl_model *ppl_model_part(const ppl_model *model, const char *name)
{
    const ppl_model *found = strcmp(model->type.name, name) == 0 ? model : NULL;
    const ppl_model *part = NULL;
    for (uint32_t i = 0; !found && model->type.part && (part = model->type.part(model->self, i));
         i++)
        found = ppl_model_part(part, name);
    return found;
}

/* Other parts may keep counts for their own use, but only those of the trees never sleep. */
const ppl_model *ppl_model_observed_part(const ppl_model *model)
{
    const ppl_model *const trees = ppl_model_part(model, "history");
    const ppl_model *const counts = ppl_model_part(trees ? trees : model, "counts");
    return counts ? counts : model;
}

/* NOLINTNEXTLINE(misc-no-recursion): as above. */
const ppl_model *ppl_model_hidden_part(const ppl_model *model)
{
    const ppl_model *found = model->type.emission ? model : NULL;
    const ppl_model *part = NULL;
    for (uint32_t i = 0; !found && model->type.part && (part = model->type.part(model->self, i));
         i++)
        found = ppl_model_hidden_part(part);
    return found;
}

uint32_t ppl_model_states(const ppl_model *model)
{
    return model->info.states;
}

uint32_t ppl_model_actions(const ppl_model *model)
{
    return model->info.actions;
}

uint32_t ppl_model_states_seen(const ppl_model *model)
{
    return view_of(model).slots;
}

uint64_t ppl_model_transitions_seen(const ppl_model *model)
{
    return view_of(model).transitions;
}

bool ppl_model_is_hidden(const ppl_model *model)
{
    return ppl_model_owner(model)->type.emission;
}

uint32_t ppl_model_state_at(const ppl_model *model, uint32_t index)
{
    const ppl_view view = view_of(model);
    if (index >= view.slots)
        return PPL_NONE;
    return view.owner->type.state_at ? view.owner->type.state_at(view.owner->self, index) : index;
}

uint32_t ppl_model_slot(const ppl_model *model, uint32_t state)
{
    const ppl_view view = view_of(model);
    return state < ppl_model_row_states(model) ? ppl_view_slot(&view, state) : PPL_NONE;
}

ppl_observation ppl_view_observation(const ppl_view *view, uint32_t slot)
{
    const uint32_t state = ppl_model_state_at(view->owner, slot);
    const ppl_labels *const labels = ppl_model_labels(view->owner);
    return labels ? (ppl_observation){.label = ppl_labels_text(labels, state)}
                  : (ppl_observation){.state = state};
}

const ppl_labels *ppl_model_labels(const ppl_model *model)
{
    while (!model->type.labels && model->type.part && model->type.part(model->self, 0))
        model = model->type.part(model->self, 0);
    return model->type.labels ? model->type.labels(model->self) : NULL;
}

uint32_t ppl_model_observations(const ppl_model *model)
{
    const ppl_labels *const labels = ppl_model_labels(model);
    return labels ? ppl_labels_count(labels) : model->info.states;
}

uint32_t ppl_model_observation(const ppl_model *model, const ppl_observation *seen)
{
    if (model->info.states)
        return seen->state;
    const ppl_labels *const labels = ppl_model_labels(model);
    return labels ? ppl_labels_find(labels, seen->label) : PPL_NONE;
}

uint32_t ppl_model_row_states(const ppl_model *model)
{
    const bool is_bounded = model->info.states && !ppl_model_is_hidden(model);
    return is_bounded ? model->info.states : ppl_model_states_seen(model);
}

double ppl_model_emission(const ppl_model *model, uint32_t state, uint32_t observation)
{
    const ppl_model *const owner = ppl_model_owner(model);
    if (state >= ppl_model_row_states(owner) || observation >= ppl_model_observations(owner))
        return 0;
    return owner->type.emission ? owner->type.emission(owner->self, state, observation)
                                : state == observation;
}

uint32_t ppl_model_shows(const ppl_model *model, uint32_t state)
{
    if (!ppl_model_is_hidden(model))
        return state;
    uint32_t likeliest = 0;
    for (uint32_t i = 1; i < ppl_model_observations(ppl_model_owner(model)); i++)
        if (ppl_model_emission(model, state, i) > ppl_model_emission(model, state, likeliest))
            likeliest = i;
    return likeliest;
}

ppl_status ppl_model_check_view(const ppl_model *model, ppl_error *error)
{
    if (ppl_model_owner(model)->type.view)
        return PPL_OK;
    return PPL_FAIL(error, PPL_E_UNSUPPORTED, "the model %s lists no states", model->type.name);
}

/* The rest is shared evenly, and single precision is scaled to sum to 1. Also finds next. */
static ppl_model_row read_view(const ppl_model *model, uint32_t state, uint32_t action,
                               size_t capacity, ppl_model_outcome *outcomes,
                               ppl_model_outcome *next)
{
    static const ppl_row UNTRIED = {0};
    const ppl_view view = view_of(model);
    const uint32_t slot = ppl_model_slot(model, state);
    const ppl_row *const row = slot == PPL_NONE ? &UNTRIED : ppl_view_row(&view, slot, action);
    const bool is_open = !model->info.states && !ppl_model_is_hidden(model);
    const uint32_t unlisted = ppl_model_row_states(model) + is_open - row->seen;
    const double rest = unlisted == 0 ? 0 : row->seen ? row->rest : 1;
    double total = rest;
    for (uint32_t i = 0; i < row->seen; i++)
        total += ppl_view_successor(&view, row, i).probability;

    const double other = next->probability = unlisted ? rest / total / unlisted : 0;
    for (uint32_t i = 0; i < row->seen; i++) {
        const ppl_successor to = ppl_view_successor(&view, row, i);
        const ppl_model_outcome outcome = {ppl_model_state_at(model, to.slot), to.count,
                                           to.probability / total};
        if (i < capacity)
            outcomes[i] = outcome;
        if (outcome.state == next->state)
            *next = outcome;
    }
    return (ppl_model_row){row->tries, row->seen, row->seen, other, row->pig_bits};
}

ppl_model_row ppl_model_read(const ppl_model *model, uint32_t state, uint32_t action,
                             size_t capacity, ppl_model_outcome *outcomes)
{
    model = ppl_model_owner(model);
    if (!model->type.describe)
        return read_view(model, state, action, capacity, outcomes, &(ppl_model_outcome){0});
    ppl_model_row row;
    model->type.describe(model->self, state, action, &row, capacity, outcomes);
    return row;
}

ppl_status ppl_model_list(const ppl_model *model, uint32_t state, uint32_t action,
                          struct ppl_listing *listing, ppl_error *error)
{
    listing->row.listed = 1;
    do {
        PPL_TRY(PPL_GROW(listing->outcomes, listing->capacity, listing->row.listed, error));
        listing->row = ppl_model_read(model, state, action, listing->capacity, listing->outcomes);
    } while (listing->row.listed > listing->capacity);
    return PPL_OK;
}

void ppl_listing_close_world(struct ppl_listing *listing, uint32_t states)
{
    ppl_model_outcome *const outcomes = listing->outcomes;
    ppl_model_row *const row = &listing->row;
    uint32_t kept = 0;
    double mass = 0;
    for (uint32_t i = 0; i < row->listed; i++)
        if (outcomes[i].state != PPL_NONE) {
            mass += outcomes[i].probability;
            outcomes[kept++] = outcomes[i];
        }
    mass += (states - kept) * row->other;
    row->listed = kept;
    row->other = fmin(row->other / mass, 1);
    for (uint32_t i = 0; i < kept; i++)
        outcomes[i].probability /= mass;
}

ppl_status ppl_model_check_truth(const ppl_body *body, uint32_t states, uint32_t actions,
                                 ppl_error *error)
{
    const ppl_body_info *const info = ppl_body_describe(body);
    if (info->states == 0)
        return PPL_FAIL(error, PPL_E_UNSUPPORTED, "the body's true outcomes are unknown");
    if (info->states != states || info->actions != actions)
        return PPL_FAIL(
            error, PPL_E_ARGUMENT,
            "the model has %u states and %u actions, but the body has %u states and %u actions",
            states, actions, info->states, info->actions);
    return PPL_OK;
}

ppl_status ppl_model_check_row(const ppl_model *model, uint32_t states, uint32_t state,
                               uint32_t action, ppl_error *error)
{
    if (state >= states)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "no state %u: the model has %u", state, states);
    return ppl_check_action(&model->info, action, error);
}

static ppl_status check_row(const ppl_model *model, uint32_t state, uint32_t action,
                            ppl_error *error)
{
    PPL_TRY(ppl_model_check_view(model, error));
    return ppl_model_check_row(model, ppl_model_row_states(model), state, action, error);
}

ppl_status ppl_model_describe(const ppl_model *model, uint32_t state, uint32_t action,
                              ppl_model_row *row, ppl_error *error)
{
    PPL_TRY(check_row(model, state, action, error));
    *row = ppl_model_read(model, state, action, 0, NULL);
    return PPL_OK;
}

ppl_status ppl_model_outcomes(const ppl_model *model, uint32_t state, uint32_t action,
                              size_t capacity, ppl_model_outcome *outcomes, ppl_error *error)
{
    PPL_TRY(check_row(model, state, action, error));
    ppl_model_read(model, state, action, capacity, outcomes);
    return PPL_OK;
}

static ppl_status find(const ppl_model *model, uint32_t state, uint32_t action,
                       ppl_model_outcome *next, ppl_error *error)
{
    model = ppl_model_owner(model);
    PPL_TRY(check_row(model, state, action, error));
    if (model->info.states || model->type.emission || next->state != PPL_NONE)
        PPL_TRY(check_row(model, next->state, action, error));
    if (model->type.find)
        *next = model->type.find(model->self, state, action, next->state);
    else
        read_view(model, state, action, 0, NULL, next);
    return PPL_OK;
}

ppl_status ppl_model_probability(const ppl_model *model, uint32_t state, uint32_t action,
                                 uint32_t next, double *probability, ppl_error *error)
{
    ppl_model_outcome outcome = {.state = next};
    PPL_TRY(find(model, state, action, &outcome, error));
    *probability = outcome.probability;
    return PPL_OK;
}

ppl_status ppl_model_count(const ppl_model *model, uint32_t state, uint32_t action, uint32_t next,
                           uint32_t *count, ppl_error *error)
{
    ppl_model_outcome outcome = {.state = next};
    PPL_TRY(find(model, state, action, &outcome, error));
    *count = outcome.count;
    return PPL_OK;
}
