/* The one explorer, with its body, that a test is running. */
#ifndef TESTS_HIDDEN_OUTING_H
#define TESTS_HIDDEN_OUTING_H

#include <ppl/ppl.h>

extern ppl_body *body;
extern ppl_agent *agent;

/* Frees both. It has the form of a teardown. */
int go_home(void **state);

#endif
