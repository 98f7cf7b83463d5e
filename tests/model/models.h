/* What the tests of the transition model share. */
#ifndef TESTS_MODELS_H
#define TESTS_MODELS_H

#include "support/saving.h"
#include "support/testing.h"

#include <ppl/model.h>

enum { MOST_OUTCOMES = 128, WALK_ACTIONS = 3 };

/* A model to test. Its walk meets up to span states, by label if it has no bound. */
struct subject {
    const char *prior;
    uint32_t states;
    uint32_t span;
    bool adaptive;
};

/* The example plug-in, which has the prior sticky. */
extern const ppl_registry ppl_plugin;

/* Every prior, small and large, bounded and not. The list ends with a NULL prior. */
extern const struct subject SUBJECTS[];

/*
 * A walk through a made-up world in which action 0 is nearly certain, action 1 has a few outcomes
 * and action 2 can lead anywhere. The world changes every 400 steps.
 */
struct walk {
    const struct subject *subject;
    ppl_model *model;
    uint32_t steps;
    uint32_t place;  /* in the world */
    uint32_t state;  /* the same, as the model numbers it */
    uint32_t action; /* to be taken next */
    double probability;
};

ppl_status walk_start(struct walk *walk, const struct subject *subject);
ppl_status walk_step(struct walk *walk);

/* Starts a walk and takes some steps. The caller frees its model. */
struct walk walked(const struct subject *subject, uint32_t steps);

/* Gives the probability of each outcome, with the states yet to be met last, and their number. */
uint32_t full_row(const ppl_model *model, uint32_t state, uint32_t action, double *p);

/* The KL divergence by its definition. */
double kl_bits(uint32_t n, const double *p, const double *q);

ppl_body *open_body(const char *spec, const ppl_setting *settings, uint64_t run);

/* Makes a model for a body, and teaches it some random steps. */
ppl_model *taught(ppl_body *body, const char *prior, uint32_t steps);

#endif
