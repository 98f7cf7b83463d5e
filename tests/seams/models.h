/* Models written against the public headers alone, as a user would write them. */
#ifndef TESTS_SEAMS_MODELS_H
#define TESTS_SEAMS_MODELS_H

#include <ppl/model_type.h>

/*
 * Its hidden states are steps: an observation, an action and the next observation. It keeps them
 * sorted, so a new one renumbers the others, and it forgets one every FORGETTING_PERIOD steps. An
 * episode starts with a belief over all that fit the first observation.
 */
extern const ppl_model_type steps_model;
enum { FORGETTING_PERIOD = 97 };

/* It lists no states, only counts each action, and with the argument "advise" advises action 1. */
extern const ppl_model_type stateless_model;

/* It weighs history and steps by their recent evidence, and shows the states of the better. */
extern const ppl_model_type mixture_model;

#endif
