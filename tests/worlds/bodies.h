/* Opening and driving bodies in tests. */
#ifndef TESTS_WORLDS_BODIES_H
#define TESTS_WORLDS_BODIES_H

#include "support/testing.h"

#include "base/check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SETTINGS(...) ((const ppl_setting[]){__VA_ARGS__, {NULL, NULL}})
#define SAMPLE(name) "examples/worlds/" name
#define CASE(name) "tests/worlds/cases/" name

ppl_body *open_run(const char *spec, const ppl_setting *settings, uint64_t run);
ppl_body *open_body(const char *spec, const ppl_setting *settings);

/* Opens a body and frees it again, leaving any cause in why. */
ppl_status try_open(const char *spec, const ppl_setting *settings);

/* The same for a file called bad.txt that holds text. */
ppl_status try_text(const char *text);

ppl_observation reset(ppl_body *body);
ppl_observation act(ppl_body *body, uint32_t action);

/* Performs actions given as digits, and returns the last observation. */
ppl_observation play(ppl_body *body, const char *actions);

ppl_outcomes outcomes_of(ppl_body *body, uint32_t state, uint32_t action);
double probability_in(ppl_outcomes outcomes, uint32_t state);

/* How many shapes of a kind the body's scene holds. */
size_t count_shapes(ppl_body *body, ppl_shape_kind kind);

/* Loads the state of one body into another, leaving any cause in why. */
ppl_status copy_state(ppl_body *from, ppl_body *to);

#endif
