/* An explorer's life with each model that has states or sensors of its own, on a small body. */
#ifndef TESTS_LIVES_H
#define TESTS_LIVES_H

#include "sensors/worlds.h"
#include "support/saving.h"
#include "support/testing.h"

struct subject {
    const char *model;
    const char *spec; /* of the body, or NULL for the one that design gives */
    struct design design;
    uint32_t steps;   /* in which the model is to learn the body */
    double most_bits; /* its loss by then */
};

/* The list ends with a NULL model. */
extern const struct subject SUBJECTS[];

struct life {
    ppl_body *body;
    ppl_agent *agent;
};

/* The caller frees the body, and the explorer that is made for a life's body. */
ppl_body *open_subject(const struct subject *subject);
ppl_status new_explorer(const struct subject *subject, struct life *life);

struct life lived(const struct subject *subject, uint32_t steps);
void live(struct life life, uint32_t steps);
void end_life(struct life life);

#endif
