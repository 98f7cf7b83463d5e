#include "common/idle_body.h"

static ppl_status cannot_reset(void *self, ppl_observation *seen, ppl_error *error)
{
    (void)self, (void)seen;
    return ppl_fail(error, PPL_E_UNSUPPORTED, "there is no body to act through");
}

static ppl_status cannot_act(void *self, uint32_t action, ppl_observation *seen, ppl_error *error)
{
    (void)action;
    return cannot_reset(self, seen, error);
}

ppl_status make_idle_body(const ppl_body_info *info,
                          const char *(*action_name)(void *self, uint32_t action), void *self,
                          ppl_body **body, ppl_error *error)
{
    const ppl_body_type type = {
        .size = sizeof type, .reset = cannot_reset, .act = cannot_act, .action_name = action_name};
    ppl_body_info idle = *info;
    idle.traits &= ~(uint32_t)PPL_BODY_PHYSICAL;
    return ppl_body_new(&type, &idle, self, body, error);
}
