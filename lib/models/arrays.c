#include <ppl/arrays.h>

#include "base/check.h"
#include "base/grow.h"
#include "models/ledger.h"

#include <math.h>
#include <stdlib.h>

struct copier {
    ppl_knowledge known;
    ppl_view view;
    ppl_arrays *out;
    struct ppl_listing list;
    size_t entries, capacity[3];
};

static ppl_status make_room(struct copier *copier, ppl_error *error)
{
    const ppl_model *const model = copier->known.model;
    const uint32_t states = ppl_model_row_states(model);
    const uint32_t observations = ppl_model_observations(model);
    const uint64_t emissions = ppl_model_is_hidden(model) ? (uint64_t)states * observations : 0;
    if ((uint64_t)states * model->info.actions > PPL_MAX_ARRAY_ROWS ||
        emissions > PPL_MAX_ARRAY_ROWS)
        return PPL_FAIL(error, PPL_E_LIMIT,
                        "arrays of %u states would be over the limit of %d rows", states,
                        PPL_MAX_ARRAY_ROWS);
    ppl_arrays *const out = copier->out = malloc(sizeof *out);
    if (!out)
        return PPL_OUT_OF_MEMORY(error);

    /* One more of each, so that none is empty. */
    const size_t rows = (size_t)states * model->info.actions + 1;
    *out = (ppl_arrays){.states = states,
                        .actions = model->info.actions,
                        .observations = observations,
                        .first = calloc(rows, sizeof *out->first),
                        .other = calloc(rows, sizeof *out->other),
                        .pig_bits = calloc(rows, sizeof *out->pig_bits),
                        .rewards = calloc(rows, sizeof *out->rewards),
                        .ends = calloc(rows, sizeof *out->ends),
                        .starts = calloc(states + 1, sizeof *out->starts),
                        .belief = calloc(states + 1, sizeof *out->belief),
                        .is_end = calloc(states + 1, sizeof *out->is_end),
                        .emissions =
                            emissions ? calloc((size_t)emissions, sizeof *out->emissions) : NULL};
    return out->first && out->other && out->pig_bits && out->rewards && out->ends && out->starts &&
                   out->belief && out->is_end && (out->emissions || !emissions)
               ? PPL_OK
               : PPL_OUT_OF_MEMORY(error);
}

static ppl_status add_entry(struct copier *copier, ppl_model_outcome outcome, ppl_error *error)
{
    ppl_arrays *const out = copier->out;
    const size_t at = copier->entries++;
    PPL_TRY(PPL_GROW(out->next, copier->capacity[0], at + 1, error));
    PPL_TRY(PPL_GROW(out->counts, copier->capacity[1], at + 1, error));
    PPL_TRY(PPL_GROW(out->probabilities, copier->capacity[2], at + 1, error));
    out->next[at] = outcome.state;
    out->counts[at] = outcome.count;
    out->probabilities[at] = outcome.probability;
    return PPL_OK;
}

static ppl_status copy_row(struct copier *copier, uint32_t state, uint32_t action, ppl_error *error)
{
    ppl_arrays *const out = copier->out;
    const ppl_knowledge *const known = &copier->known;
    const size_t row = (size_t)action * out->states + state;
    out->first[row] = copier->entries;
    const uint32_t slot = ppl_view_slot(&copier->view, state);
    out->ends[row] = out->is_end[state] ? 1 : ppl_knowledge_cuts_short(known, slot, action);
    if (out->is_end[state])
        return add_entry(copier, (ppl_model_outcome){state, 0, 1}, error);

    const ppl_mean paid = known->rewards && slot != PPL_NONE
                              ? known->rewards[(size_t)slot * out->actions + action]
                              : (ppl_mean){0};
    out->rewards[row] = paid.count ? paid.value : NAN;
    out->pig_bits[row] = ppl_model_read(known->model, state, action, 0, NULL).pig_bits;
    PPL_TRY(ppl_model_list(known->model, state, action, &copier->list, error));
    ppl_listing_close_world(&copier->list, out->states);
    out->other[row] = copier->list.row.other;
    for (uint32_t i = 0; i < copier->list.row.listed; i++)
        PPL_TRY(add_entry(copier, copier->list.outcomes[i], error));
    return PPL_OK;
}

static void copy_states(const struct copier *copier)
{
    ppl_arrays *const out = copier->out;
    const ppl_knowledge *const known = &copier->known;
    const ppl_view *const view = &copier->view;
    for (uint32_t slot = 0; slot < view->slots; slot++) {
        const uint32_t state = ppl_model_state_at(known->model, slot);
        out->starts[state] = known->starts ? known->starts[slot] : 0;
        out->belief[state] = view->believed == 0 && slot == view->here;
        out->is_end[state] = ppl_knowledge_ends(known, slot);
        for (uint32_t seen = 0; out->emissions && seen < out->observations; seen++)
            out->emissions[(size_t)state * out->observations + seen] =
                ppl_model_emission(known->model, state, seen);
    }
    for (uint32_t i = 0; i < view->believed; i++)
        out->belief[ppl_model_state_at(known->model, view->belief[i].slot)] +=
            view->belief[i].probability;
}

static ppl_status copy(struct copier *copier, ppl_error *error)
{
    PPL_TRY(ppl_model_check_view(copier->known.model, error));
    ppl_model_fill_view(copier->known.model, &copier->view);
    PPL_TRY(make_room(copier, error));
    ppl_arrays *const out = copier->out;
    copy_states(copier);
    for (uint32_t action = 0; action < out->actions; action++)
        for (uint32_t state = 0; state < out->states; state++)
            PPL_TRY(copy_row(copier, state, action, error));
    out->first[(size_t)out->actions * out->states] = copier->entries;
    return PPL_OK;
}

ppl_status ppl_arrays_new(const ppl_knowledge *known, const ppl_model *part, ppl_arrays **arrays,
                          ppl_error *error)
{
    const ppl_sensor *const real = known->model ? ppl_model_real_sensor(known->model) : NULL;
    if (real)
        return PPL_FAIL(error, PPL_E_UNSUPPORTED,
                        "there is no list of states, since the sensor \"%s\" is real-valued",
                        real->name);
    struct copier copier = {0};
    struct ppl_ledger ledger;
    ppl_status status = ppl_ledger_open(known, part, &ledger, &copier.known, error);
    if (status == PPL_OK)
        status = copy(&copier, error);
    ppl_ledger_close(&ledger);
    free(copier.list.outcomes);
    if (status == PPL_OK)
        *arrays = copier.out;
    else
        ppl_arrays_free(copier.out);
    return status;
}

void ppl_arrays_free(ppl_arrays *arrays)
{
    if (!arrays)
        return;
    free(arrays->first);
    free(arrays->next);
    free(arrays->counts);
    free(arrays->probabilities);
    free(arrays->other);
    free(arrays->pig_bits);
    free(arrays->rewards);
    free(arrays->ends);
    free(arrays->starts);
    free(arrays->belief);
    free(arrays->is_end);
    free(arrays->emissions);
    free(arrays);
}
