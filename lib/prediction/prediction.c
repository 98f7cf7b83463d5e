/* The exact distribution after a sequence of actions. */
#include "base/check.h"
#include "prediction/spread.h"

#include <inttypes.h>
#include <stdlib.h>

ppl_status ppl_prediction_after(const ppl_model *model, uint32_t state, size_t length,
                                const uint32_t *actions, size_t outcomes, double *probabilities,
                                ppl_error *error)
{
    if (outcomes != ppl_prediction_outcomes(model))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the model has %" PRIu32 " outcomes, not %zu",
                        ppl_prediction_outcomes(model), outcomes);
    ppl_model_row row;
    PPL_TRY(ppl_model_describe(model, state, 0, &row, error));
    for (size_t i = 0; i < length; i++)
        PPL_TRY(ppl_model_describe(model, state, actions[i], &row, error));

    struct ppl_spread spread = {.points = calloc(outcomes, sizeof *spread.points), .count = 1};
    if (!spread.points)
        return PPL_OUT_OF_MEMORY(error);
    struct ppl_spreader spreader;
    const ppl_status status = ppl_spreader_start(&spreader, model, 0, error);
    if (status == PPL_OK) {
        spread.points[0] = (struct ppl_mass){1, state};
        for (size_t i = 0; i < length; i++)
            ppl_spread_through(&spreader, actions[i], &spread);
        for (size_t i = 0; i < outcomes; i++)
            probabilities[i] = 0;
        for (uint32_t i = 0; i < spread.count; i++)
            probabilities[spread.points[i].state] = spread.points[i].probability;
    }
    ppl_spreader_release(&spreader);
    free(spread.points);
    return status;
}
