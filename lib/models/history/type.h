/* The context trees as a type of model, whose self is a ppl_memory. */
#ifndef PPL_MODELS_HISTORY_TYPE_H
#define PPL_MODELS_HISTORY_TYPE_H

#include <ppl/model_type.h>

extern const ppl_model_type ppl_history_type;

/* Whether there is no clear evidence that longer contexts predict better than the counts. */
bool ppl_history_is_idle(const void *self);

#endif
