/* The model of hidden states for worlds that are deterministic, or nearly. */
#ifndef PPL_GRAPH_TYPE_H
#define PPL_GRAPH_TYPE_H

#include <ppl/model_type.h>

extern const ppl_model_type ppl_graph_type;

/* Whether the model can follow such a body. */
bool ppl_graph_takes(const ppl_body_info *info);

/* Takes the memory that the next step and a begin after it could need, so that neither fails. */
ppl_status ppl_graph_make_room(void *self, ppl_error *error);

/* The action that begins its best experiment, or PPL_NONE while it shows no promise. */
uint32_t ppl_graph_advice(const void *self);

/* Whether its map is one by dead reckoning, which accounts for every step so far. */
bool ppl_graph_reckons(const void *self);

/* Whether it reckons, or may yet need to, so that it must not miss a step. */
bool ppl_graph_is_busy(const void *self);

/* The probability that an edge slips, or 0 if the world seems to have no noise. */
double ppl_graph_slip(const void *self);

/* Whether a model has a graph that is still looking for the end of what may be a corridor. */
bool ppl_graph_is_unfinished(const ppl_model *whole);

#endif
