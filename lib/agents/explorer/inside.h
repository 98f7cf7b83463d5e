/* The explorer's parts: a model, a strategy, and a second stage with its objective. */
#ifndef PPL_EXPLORER_INSIDE_H
#define PPL_EXPLORER_INSIDE_H

#include "agents/explorer/arrays.h"
#include "agents/explorer/loss.h"
#include "agents/explorer/stage.h"

enum { PPL_OWN_MEASURES = 5, PPL_MODEL_MEASURES = 16 };

struct ppl_explorer {
    ppl_decision now;
    ppl_model *model;
    ppl_random random;
    ppl_strategy_type strategy;
    void *strategy_self;
    ppl_body *body;     /* only a control is given it */
    bool is_model_told; /* of the layout, which it then keeps, even when saved */

    bool has_begun;
    uint32_t known;         /* slots that every part has been told of */
    const ppl_model *owner; /* of those slots */
    bool *is_end;           /* [slots] */
    double probability;     /* of the latest outcome; NaN if there is none */
    double predicted_bits;  /* likewise */

    struct ppl_stage stage;
    struct ppl_arrays arrays;
    const char *measure_names[PPL_OWN_MEASURES + PPL_MODEL_MEASURES + 1];
    struct ppl_loss loss;
};

extern const ppl_setting_info ppl_explorer_settings[];

/* Builds the parts of an explorer of zeros that its settings call for. */
ppl_status ppl_explorer_set_up(struct ppl_explorer *explorer, ppl_model_setup setup,
                               const ppl_setting *settings, ppl_error *error);

/* What was learned of each observation and action: the model's counts, if it has any. */
static inline const ppl_model *ppl_explorer_counts(const struct ppl_explorer *explorer)
{
    const ppl_model *const counts = ppl_model_part(explorer->model, "counts");
    return counts ? counts : explorer->model;
}

#endif
