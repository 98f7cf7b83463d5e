/* Making a model, growing it and freeing it. */
#include "base/check.h"
#include "base/pages.h"
#include "models/counts/inside.h"

#include <stdlib.h>
#include <string.h>

ppl_status ppl_counts_create(uint32_t states, uint32_t actions, const struct ppl_prior *prior,
                             double parameter, struct ppl_counts **model, ppl_error *error)
{
    struct ppl_counts *const made = calloc(1, sizeof *made + prior->size);
    if (!made)
        return PPL_OUT_OF_MEMORY(error);
    made->rows.actions = actions;
    made->states = states;
    made->prior = prior;
    made->parameter = parameter;
    made->self = made + 1;
    made->count_u.shift = -1;
    made->epoch = 1;

    ppl_status status = PPL_OK;
    if (states) {
        made->slot_after = calloc(states, sizeof *made->slot_after);
        status = made->slot_after ? PPL_OK : PPL_OUT_OF_MEMORY(error);
    } else {
        status = ppl_labels_new(&made->labels, error);
    }
    if (status != PPL_OK) {
        free(made);
        return status;
    }
    if (prior->start)
        prior->start(made);
    *model = made;
    return PPL_OK;
}

ppl_status ppl_counts_new(uint32_t states, uint32_t actions, const char *prior,
                          struct ppl_counts **model, ppl_error *error)
{
    if (actions == 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "a model needs at least one action");
    if (states > PPL_MAX_STATES || actions > PPL_MAX_ACTIONS)
        return PPL_FAIL(error, PPL_E_LIMIT, "a model has at most %d states and %d actions",
                        PPL_MAX_STATES, PPL_MAX_ACTIONS);
    const struct ppl_prior *chosen = NULL;
    double parameter = 0;
    PPL_TRY(ppl_prior_parse(prior, &chosen, &parameter, error));
    if (chosen->needs_bound && states == 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the prior %s needs a known number of states",
                        chosen->info.name);
    return ppl_counts_create(states, actions, chosen, parameter, model, error);
}

void ppl_counts_free(struct ppl_counts *model)
{
    if (!model)
        return;
    if (model->prior->release)
        model->prior->release(model);
    ppl_rows_free_arrays(&model->rows);
    ppl_labels_free(model->labels);
    free(model->slot);
    free(model->slot_after);
    free(model->watch);
    free(model->per_slot);
    free(model);
}

static uint32_t most_slots(const struct ppl_counts *model)
{
    return model->states ? model->states : PPL_MAX_STATES;
}

/* The rows are grown first, and are the largest array, so the size cannot overflow. */
static ppl_status resize(void *address, size_t size, ppl_error *error)
{
    void *items = NULL;
    memcpy(&items, address, sizeof items);
    if (size && !(items = realloc(items, size)))
        return PPL_OUT_OF_MEMORY(error);
    memcpy(address, &items, sizeof items);
    return PPL_OK;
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
    PPL_TRY(resize(&model->slot, slots * sizeof *model->slot, error));
    PPL_TRY(resize(&model->per_slot, slots * model->prior->slot_size, error));
    PPL_TRY(resize(&model->watch, model->adaptive ? watch_size(model, slots) : 0, error));
    model->capacity = slots;
    return PPL_OK;
}

static void touch_reserves(struct ppl_counts *model)
{
    const size_t slots = model->capacity;
    PPL_TOUCH(model->rows.row, slots * model->rows.actions);
    PPL_TOUCH(model->rows.edges, model->rows.edge_capacity);
    PPL_TOUCH(model->slot, slots);
    ppl_touch_pages(model->per_slot, slots * model->prior->slot_size);
    ppl_touch_pages(model->watch, model->adaptive ? watch_size(model, slots) : 0);
    /* The index of all states, unless it dwarfs what was asked for. */
    if (model->states / PPL_CACHE_LINE <= slots)
        PPL_TOUCH(model->slot_after, model->states);
}

ppl_status ppl_counts_reserve(struct ppl_counts *model, uint32_t states, uint32_t transitions,
                              ppl_error *error)
{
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
    const uint32_t slot = model->rows.slots;
    const size_t own_size = model->prior->slot_size;
    ppl_rows_add_slot(&model->rows);
    model->slot[slot] = (struct ppl_slot){.state = model->states ? state : slot};
    if (own_size)
        memset((char *)model->per_slot + slot * own_size, 0, own_size);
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
    PPL_TRY(resize(&model->watch, watch_size(model, model->capacity), error));
    if (model->watch)
        memset(model->watch, 0, watch_size(model, model->rows.slots));
    model->adaptive = true;
    return PPL_OK;
}

ppl_status ppl_counts_reveal(struct ppl_counts *model, ppl_body *body, ppl_error *error)
{
    if (!model->prior->reveal)
        return PPL_OK;
    PPL_TRY(ppl_counts_check_body(model, body, error));
    PPL_TRY(model->prior->reveal(model, body, error));
    model->latest.valid = false;
    for (uint32_t slot = 0; slot < model->rows.slots; slot++)
        ppl_counts_cache_state(model, slot);
    return PPL_OK;
}
