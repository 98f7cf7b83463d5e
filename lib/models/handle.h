/* A model of any type. */
#ifndef PPL_MODELS_HANDLE_H
#define PPL_MODELS_HANDLE_H

#include <ppl/model.h>

struct ppl_model {
    void *self;
};

#endif
