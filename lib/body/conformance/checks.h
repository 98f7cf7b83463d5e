/* The parts of the conformance suite. They see a body only through its public calls. */
#ifndef PPL_BODY_CONFORMANCE_CHECKS_H
#define PPL_BODY_CONFORMANCE_CHECKS_H

#include "base/check.h"
#include "base/generator.h"

#include <ppl/body.h>

#define PPL_BREACH(error, ...) PPL_FAIL(error, PPL_E_PROTOCOL, __VA_ARGS__)

/* Draws an action, but never sends a real robot into an obstacle that it has seen. */
uint32_t ppl_check_draw_action(const ppl_body *body, ppl_random *random);

/* Takes steps, checking each one. */
ppl_status ppl_check_walk(ppl_body *body, uint64_t steps, ppl_random *random, ppl_error *error);

ppl_status ppl_check_names(ppl_body *body, ppl_error *error);
ppl_status ppl_check_scene(ppl_body *body, ppl_error *error);

/* Checks that true outcomes are a distribution. */
ppl_status ppl_check_outcomes(const ppl_body *body, uint32_t state, uint32_t action,
                              ppl_outcomes outcomes, ppl_error *error);

#endif
