/*
 * A state is followed only while its probability is above some least. Since that probability is a
 * mean over rows, one of them must give it more than least. So a long row, such as a hub's, is not
 * read through: it is asked only about the states that a short row lists or a long one makes
 * likely.
 */
#include "prediction/spread.h"

#include "base/check.h"
#include "models/handle/handle.h"

#include <stdlib.h>

uint32_t ppl_prediction_outcomes(const ppl_model *model)
{
    return ppl_model_row_states(model) + !(model->info.states || ppl_model_is_hidden(model));
}

static bool is_long(const struct ppl_spreader *spreader, uint32_t state, uint32_t action)
{
    const ppl_view *const view = &spreader->view;
    const uint32_t slot = state == spreader->unmet ? PPL_NONE : ppl_view_slot(view, state);
    return slot != PPL_NONE && ppl_view_row(view, slot, action)->seen * spreader->least > 1;
}

static void touch(struct ppl_spreader *spreader, uint32_t state)
{
    if (!spreader->is_touched[state])
        spreader->touched[spreader->touched_count++] = state;
    spreader->is_touched[state] = true;
}

static ppl_model_row read_row(struct ppl_spreader *spreader, uint32_t state, uint32_t action)
{
    const ppl_model_row row =
        ppl_model_read(spreader->model, state, action, spreader->outcomes, spreader->listed);
    for (uint32_t i = 0; i < row.listed; i++)
        if (spreader->listed[i].state == PPL_NONE)
            spreader->listed[i].state = spreader->unmet;
    return row;
}

static void find_likely_states(struct ppl_spreader *spreader)
{
    for (uint32_t slot = 0; slot < spreader->view.slots; slot++) {
        const uint32_t state = ppl_model_state_at(spreader->model, slot);
        for (uint32_t action = 0; action < spreader->view.actions; action++) {
            if (!is_long(spreader, state, action))
                continue;
            for (uint32_t i = read_row(spreader, state, action).listed; i-- > 0;)
                if (spreader->listed[i].probability > spreader->least)
                    touch(spreader, spreader->listed[i].state);
        }
    }
    for (uint32_t i = 0; i < spreader->touched_count; i++) {
        spreader->likely[spreader->likely_count++] = spreader->touched[i];
        spreader->is_touched[spreader->touched[i]] = false;
    }
}

ppl_status ppl_spreader_start(struct ppl_spreader *spreader, const ppl_model *model, double least,
                              ppl_error *error)
{
    const uint32_t outcomes = ppl_prediction_outcomes(model);
    *spreader = (struct ppl_spreader){
        .model = model,
        .outcomes = outcomes,
        .unmet = ppl_model_row_states(model),
        .least = least,
        .sums = calloc(outcomes, sizeof *spreader->sums),
        .is_touched = calloc(outcomes, sizeof *spreader->is_touched),
        .touched = calloc(outcomes, sizeof *spreader->touched),
        .likely = calloc(outcomes, sizeof *spreader->likely),
        .listed = calloc(outcomes, sizeof *spreader->listed),
    };
    if (!spreader->sums || !spreader->is_touched || !spreader->touched || !spreader->likely ||
        !spreader->listed)
        return PPL_OUT_OF_MEMORY(error);
    ppl_model_fill_view(model, &spreader->view);
    find_likely_states(spreader);
    return PPL_OK;
}

void ppl_spreader_release(struct ppl_spreader *spreader)
{
    free(spreader->sums);
    free(spreader->is_touched);
    free(spreader->touched);
    free(spreader->likely);
    free(spreader->listed);
}

/* Sums what one state's row gives its listed outcomes beyond the rest; returns what all get. */
static double add_row(struct ppl_spreader *spreader, struct ppl_mass from, uint32_t action)
{
    if (from.state == spreader->unmet)
        return from.probability / spreader->outcomes;
    const ppl_model_row row = read_row(spreader, from.state, action);
    for (uint32_t i = 0; i < row.listed; i++) {
        const ppl_model_outcome *const outcome = spreader->listed + i;
        touch(spreader, outcome->state);
        spreader->sums[outcome->state] += from.probability * (outcome->probability - row.other);
    }
    return from.probability * row.other;
}

/* The same for the outcomes that may be followed. What the others get joins the remainder. */
static double add_long_row(struct ppl_spreader *spreader, struct ppl_mass from, uint32_t action,
                           double *remainder)
{
    const ppl_model *const owner = spreader->view.owner;
    const ppl_model_row row = ppl_model_read(owner, from.state, action, 1, spreader->listed);
    if (!owner->type.find || row.listed <= spreader->touched_count + spreader->likely_count)
        return add_row(spreader, from, action);
    for (uint32_t i = 0; i < spreader->likely_count; i++)
        touch(spreader, spreader->likely[i]);

    double left = 1 - row.other * spreader->outcomes;
    for (uint32_t i = 0; i < spreader->touched_count; i++) {
        const uint32_t state = spreader->touched[i];
        const uint32_t next = state == spreader->unmet ? PPL_NONE : state;
        const double more =
            owner->type.find(owner->self, from.state, action, next).probability - row.other;
        spreader->sums[state] += from.probability * more;
        left -= more;
    }
    *remainder += from.probability * left;
    return from.probability * row.other;
}

void ppl_spread_through(struct ppl_spreader *spreader, uint32_t action, struct ppl_spread *spread)
{
    double even = 0;
    uint32_t long_rows = 0;
    spreader->touched_count = 0;
    for (uint32_t i = 0; i < spread->count; i++) {
        if (is_long(spreader, spread->points[i].state, action))
            spread->points[long_rows++] = spread->points[i];
        else
            even += add_row(spreader, spread->points[i], action);
    }
    for (uint32_t i = 0; i < long_rows; i++)
        even += add_long_row(spreader, spread->points[i], action, &spread->remainder);

    const bool follows_all = even > spreader->least;
    const uint32_t candidates = follows_all ? spreader->outcomes : spreader->touched_count;
    spread->remainder += even * (spreader->outcomes - candidates);
    spread->count = 0;
    for (uint32_t i = 0; i < candidates; i++) {
        const uint32_t state = follows_all ? i : spreader->touched[i];
        const double probability = even + spreader->sums[state];
        spreader->sums[state] = 0;
        spreader->is_touched[state] = false;
        if (probability > spreader->least)
            spread->points[spread->count++] = (struct ppl_mass){probability, state};
        else if (probability > 0)
            spread->remainder += probability;
    }
}
