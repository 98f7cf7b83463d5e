/* A body that can be described and asked for names, but cannot act. */
#ifndef PPL_BODY_IDLE_H
#define PPL_BODY_IDLE_H

#include "base/check.h"

#include <ppl/body.h>

static inline ppl_status ppl_cannot_reset(void *self, ppl_observation *seen, ppl_error *error)
{
    (void)self, (void)seen;
    return PPL_FAIL(error, PPL_E_UNSUPPORTED, "there is no body to act through");
}

static inline ppl_status ppl_cannot_act(void *self, uint32_t action, ppl_observation *seen,
                                        ppl_error *error)
{
    (void)action;
    return ppl_cannot_reset(self, seen, error);
}

/* As ppl_body_new, for a type that lacks its size, reset and act. */
static inline ppl_status ppl_body_new_idle(ppl_body_type type, ppl_body_info info, void *self,
                                           ppl_body **body, ppl_error *error)
{
    type.size = sizeof type;
    type.reset = ppl_cannot_reset;
    type.act = ppl_cannot_act;
    info.traits &= ~(uint32_t)PPL_BODY_PHYSICAL;
    return ppl_body_new(&type, &info, self, body, error);
}

#endif
