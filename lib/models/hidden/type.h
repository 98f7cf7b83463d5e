#ifndef PPL_MODELS_HIDDEN_TYPE_H
#define PPL_MODELS_HIDDEN_TYPE_H

#include <ppl/model_type.h>

extern const ppl_model_type ppl_hidden_type;

/* Offers another model's hidden states as the next challenger. A step must follow at once. */
void ppl_hidden_propose(void *self, const ppl_model *map);

#endif
