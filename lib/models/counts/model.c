/* Making a model, growing it and freeing it. */
#include "base/grow.h"
#include "base/pages.h"
#include "base/sized.h"
#include "models/counts/cache.h"
#include "models/counts/predictive.h"
#include "models/handle/handle.h"
#include "priors/priors.h"

#include <stdlib.h>
#include <string.h>

/* What a prior may read of the model, whose first member it is. */
static uint32_t state_at(const ppl_prior *prior, uint32_t index)
{
    return index < prior->met ? ((const struct ppl_counts *)prior)->slot[index].state : PPL_NONE;
}

static uint32_t index_of(const ppl_prior *prior, uint32_t state)
{
    return ppl_counts_slot_of((const struct ppl_counts *)prior, state);
}

static uint32_t outcome_at(const ppl_prior *prior, uint32_t index, uint32_t action,
                           uint32_t position, uint32_t *count)
{
    const struct ppl_rows *const rows = &((const struct ppl_counts *)prior)->rows;
    if (index >= rows->slots || action >= rows->actions)
        return PPL_NONE;
    const struct ppl_row *const row = ppl_rows_of(rows, index) + action;
    if (position >= row->seen)
        return PPL_NONE;
    if (count)
        *count = ppl_row_count(rows, row, position);
    return state_at(prior, ppl_row_slot(rows, row, position));
}

static ppl_status start(struct ppl_counts *model, const ppl_model_setup *setup, ppl_error *error)
{
    PPL_TRY(ppl_prior_parse(setup->registry, setup->prior, &model->declared,
                            &model->prior.parameter, error));
    ppl_copy_sized(&model->type, sizeof model->type, model->declared);
    if (model->type.needs_bound && model->states == 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the prior %s needs a known number of states",
                        model->type.name);
    if (!model->states)
        PPL_TRY(ppl_labels_new(&model->labels, error));
    else if (!(model->slot_after = calloc(model->states, sizeof *model->slot_after)))
        return PPL_OUT_OF_MEMORY(error);
    model->prior.data = calloc(1, model->type.data_size + 1);
    if (!model->prior.data)
        return PPL_OUT_OF_MEMORY(error);
    if (model->type.start)
        PPL_TRY(model->type.start(&model->prior, error));
    struct ppl_predictive first;
    ppl_predictive_of(model, PPL_NONE, 0, &first);
    if (!(first.total > 0 && first.total <= DBL_MAX && first.pseudo.unseen >= 0))
        return PPL_FAIL(error, PPL_E_DOMAIN,
                        "the pseudo-counts of the prior %s must be finite and above 0",
                        model->type.name);
    model->tabled_for = first.pseudo.seen;
    for (uint32_t n = 1; n < PPL_TABLED_COUNTS; n++)
        model->u[n] = ppl_gain_u(n + model->tabled_for);
    return PPL_OK;
}

ppl_status ppl_counts_create(const ppl_model_setup *setup, const char *argument, void **self,
                             ppl_error *error)
{
    if (argument)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the model counts takes no argument");
    struct ppl_counts *const made = calloc(1, sizeof *made);
    if (!made)
        return PPL_OUT_OF_MEMORY(error);
    made->prior = (ppl_prior){.state_at = state_at, .index_of = index_of, .outcome_at = outcome_at};
    made->states = made->prior.states = setup->info->states;
    made->rows.actions = made->prior.actions = setup->info->actions;
    made->rows.here = PPL_NONE;
    made->adaptive = setup->adapts;
    made->epoch = 1;
    const ppl_status status = start(made, setup, error);
    if (status == PPL_OK)
        *self = made;
    else
        ppl_counts_destroy(made);
    return status;
}

void ppl_counts_destroy(void *self)
{
    struct ppl_counts *const model = self;
    if (model->type.release && model->prior.data)
        model->type.release(&model->prior);
    ppl_rows_free_arrays(&model->rows);
    ppl_labels_free(model->labels);
    free(model->slot);
    free(model->slot_after);
    free(model->watch);
    free(model->prior.data);
    free(model->prior.state_data);
    free(model);
}

static uint32_t most_slots(const struct ppl_counts *model)
{
    return model->states ? model->states : PPL_MAX_STATES;
}

static size_t watch_size(const struct ppl_counts *model, size_t slots)
{
    return slots * (model->rows.actions + 1) * sizeof *model->watch;
}

static ppl_status reserve_slots(struct ppl_counts *model, uint32_t wanted, ppl_error *error)
{
    const uint32_t slots = wanted < most_slots(model) ? wanted : most_slots(model);
    if (slots <= model->capacity)
        return PPL_OK;
    PPL_TRY(ppl_rows_reserve_slots(&model->rows, slots, error));
    PPL_TRY(PPL_RESIZE(model->slot, slots, error));
    PPL_TRY(ppl_resize_array(&model->prior.state_data, model->type.state_size, slots, error));
    PPL_TRY(
        ppl_resize_array(&model->watch, watch_size(model, 1), model->adaptive ? slots : 0, error));
    model->capacity = slots;
    return PPL_OK;
}

static void touch_reserves(struct ppl_counts *model)
{
    const size_t slots = model->capacity;
    PPL_TOUCH(model->rows.row, slots * model->rows.actions);
    PPL_TOUCH(model->rows.edges, model->rows.edge_capacity);
    PPL_TOUCH(model->rows.buckets, model->rows.bucket_capacity);
    PPL_TOUCH(model->slot, slots);
    ppl_touch_pages(model->prior.state_data, slots * model->type.state_size);
    ppl_touch_pages(model->watch, model->adaptive ? watch_size(model, slots) : 0);
    /* The index of all states, unless it dwarfs what was asked for. */
    if (model->states / PPL_CACHE_LINE <= slots)
        PPL_TOUCH(model->slot_after, model->states);
}

ppl_status ppl_counts_reserve(void *self, uint32_t states, uint32_t transitions, ppl_error *error)
{
    struct ppl_counts *const model = self;
    PPL_TRY(reserve_slots(model, states, error));
    if (model->labels) {
        const size_t each = PPL_MAX_LABEL + 1;
        const size_t bytes = model->capacity < SIZE_MAX / each ? model->capacity * each : SIZE_MAX;
        PPL_TRY(ppl_labels_reserve(model->labels, model->capacity, bytes, error));
    }
    PPL_TRY(ppl_rows_reserve_edges(&model->rows, transitions, error));
    touch_reserves(model);
    return PPL_OK;
}

ppl_status ppl_counts_make_room(struct ppl_counts *model, ppl_error *error)
{
    if (model->rows.slots < model->capacity)
        return PPL_OK;
    if (model->capacity == most_slots(model))
        return PPL_FAIL(error, PPL_E_LIMIT, "a model has at most %u states", model->capacity);
    return reserve_slots(model, 2 * model->capacity + 8, error);
}

uint32_t ppl_counts_add_slot(struct ppl_counts *model, uint32_t state)
{
    const uint32_t slot = model->prior.met++;
    const size_t own_size = model->type.state_size;
    ppl_rows_add_slot(&model->rows);
    model->slot[slot] = (struct ppl_met_state){.state = model->states ? state : slot};
    if (own_size)
        memset((char *)model->prior.state_data + slot * own_size, 0, own_size);
    if (model->adaptive)
        memset(ppl_watches_of(model, slot), 0, watch_size(model, 1));
    if (model->states)
        model->slot_after[state] = slot + 1;
    else /* Every row has one more outcome. */
        ppl_counts_next_epoch(model);
    return slot;
}

ppl_status ppl_counts_adapt(struct ppl_counts *model, ppl_error *error)
{
    if (model->adaptive)
        return PPL_OK;
    PPL_TRY(ppl_resize_array(&model->watch, watch_size(model, 1), model->capacity, error));
    if (model->watch)
        memset(model->watch, 0, watch_size(model, model->rows.slots));
    model->adaptive = true;
    return PPL_OK;
}

ppl_status ppl_counts_reveal(void *self, ppl_body *body, ppl_error *error)
{
    struct ppl_counts *const model = self;
    if (!model->type.reveal)
        return PPL_OK;
    PPL_TRY(ppl_model_check_truth(body, model->states, model->rows.actions, error));
    PPL_TRY(model->type.reveal(&model->prior, body, error));
    model->latest.valid = false;
    for (uint32_t slot = 0; slot < model->rows.slots; slot++)
        ppl_cache_state(model, slot);
    return PPL_OK;
}
