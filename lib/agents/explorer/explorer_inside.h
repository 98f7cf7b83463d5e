/* The explorer's parts. */
#ifndef PPL_EXPLORER_EXPLORER_INSIDE_H
#define PPL_EXPLORER_EXPLORER_INSIDE_H

#include "agents/explorer/loss.h"
#include "agents/explorer/stage.h"
#include "agents/explorer/strategies/strategy.h"

struct ppl_explorer {
    struct ppl_situation now;
    const struct ppl_strategy *strategy;
    void *strategy_self;
    ppl_body *body;     /* only a control is given it */
    bool is_model_told; /* of the layout, which it then keeps, even when saved */

    size_t capacity;    /* states that every array has room for */
    uint32_t known;     /* states that every part has been told of */
    double probability; /* of the latest outcome; NaN if there is none */

    struct ppl_stage stage;
    struct ppl_loss loss;
};

extern const ppl_setting_info ppl_explorer_settings[];

/* Builds the parts of an explorer of zeros that its settings call for. */
ppl_status ppl_explorer_set_up(struct ppl_explorer *explorer, const ppl_body_info *info,
                               const ppl_setting *settings, ppl_error *error);

#endif
