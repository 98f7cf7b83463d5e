#include "prediction/spread.h"

#include "base/check.h"
#include "models/handle/handle.h"

#include <stdlib.h>

uint32_t ppl_prediction_outcomes(const ppl_model *model)
{
    return ppl_model_row_states(model) + !(model->info.states || ppl_model_is_hidden(model));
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
        .listed = calloc(outcomes, sizeof *spreader->listed),
    };
    if (!spreader->sums || !spreader->is_touched || !spreader->touched || !spreader->listed)
        return PPL_OUT_OF_MEMORY(error);
    return PPL_OK;
}

void ppl_spreader_release(struct ppl_spreader *spreader)
{
    free(spreader->sums);
    free(spreader->is_touched);
    free(spreader->touched);
    free(spreader->listed);
}

/* Sums what one state's row gives its listed outcomes beyond the rest; returns what all get. */
static double add_row(struct ppl_spreader *spreader, struct ppl_mass from, uint32_t action,
                      uint32_t *touched)
{
    if (from.state == spreader->unmet)
        return from.probability / spreader->outcomes;
    const ppl_model_row row =
        ppl_model_read(spreader->model, from.state, action, spreader->outcomes, spreader->listed);
    for (uint32_t i = 0; i < row.listed; i++) {
        const ppl_model_outcome *const outcome = spreader->listed + i;
        const uint32_t state = outcome->state == PPL_NONE ? spreader->unmet : outcome->state;
        if (!spreader->is_touched[state])
            spreader->touched[(*touched)++] = state;
        spreader->is_touched[state] = true;
        spreader->sums[state] += from.probability * (outcome->probability - row.other);
    }
    return from.probability * row.other;
}

void ppl_spread_through(struct ppl_spreader *spreader, uint32_t action, struct ppl_spread *spread)
{
    uint32_t touched = 0;
    double even = 0;
    for (uint32_t i = 0; i < spread->count; i++)
        even += add_row(spreader, spread->points[i], action, &touched);

    const bool follows_all = even > spreader->least;
    const uint32_t candidates = follows_all ? spreader->outcomes : touched;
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
