/* Reading the counts by slot. */
#include "models/counts/predictive.h"

const struct ppl_rows *ppl_counts_rows(const struct ppl_counts *model)
{
    return &model->rows;
}

uint32_t ppl_counts_slot(const struct ppl_counts *model, uint32_t state)
{
    return ppl_counts_slot_of(model, state);
}

double ppl_counts_unmet_pig_bits(const struct ppl_counts *model, uint32_t state, uint32_t action)
{
    struct ppl_predictive p;
    ppl_predictive_of(model, state, action, &p);
    return ppl_predictive_pig_bits(model, &p);
}
