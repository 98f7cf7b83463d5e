#ifndef PPL_MODELS_HIDDEN_TYPE_H
#define PPL_MODELS_HIDDEN_TYPE_H

#include <ppl/model_type.h>

extern const ppl_model_type ppl_hidden_type;

#endif
