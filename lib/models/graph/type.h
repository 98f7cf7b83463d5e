/* The model of hidden states for worlds that are deterministic, or nearly. */
#ifndef PPL_GRAPH_TYPE_H
#define PPL_GRAPH_TYPE_H

#include <ppl/model_type.h>

extern const ppl_model_type ppl_graph_type;

#endif
