/* What a body can tell people and scores, and no learner is shown. */
#include "body/handle.h"

const char *ppl_body_state_name(ppl_body *body, uint32_t state)
{
    const bool named = body->type.state_name && state < body->info.states;
    return named ? body->type.state_name(body->self, state) : NULL;
}

const char *ppl_body_action_name(ppl_body *body, uint32_t action)
{
    const bool named = body->type.action_name && action < body->info.actions;
    return named ? body->type.action_name(body->self, action) : NULL;
}

static ppl_status check_row(const ppl_body *body, uint32_t state, uint32_t action, ppl_error *error)
{
    if (!body->type.outcomes)
        return PPL_FAIL(error, PPL_E_UNSUPPORTED, "this body's true transitions are unknown");
    if (state >= body->info.states)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "there is no state %u", state);
    return ppl_check_action(&body->info, action, error);
}

ppl_status ppl_body_outcomes(ppl_body *body, uint32_t state, uint32_t action,
                             ppl_outcomes *outcomes, ppl_error *error)
{
    PPL_TRY(check_row(body, state, action, error));
    body->type.outcomes(body->self, state, action, outcomes);
    return PPL_OK;
}

ppl_status ppl_body_brief_outcomes(ppl_body *body, uint32_t state, uint32_t action,
                                   ppl_outcomes *outcomes, double *other, ppl_error *error)
{
    *other = 0;
    if (!body->type.brief_outcomes)
        return ppl_body_outcomes(body, state, action, outcomes, error);
    PPL_TRY(check_row(body, state, action, error));
    *other = body->type.brief_outcomes(body->self, state, action, outcomes);
    return PPL_OK;
}

bool ppl_body_locate(ppl_body *body, ppl_place *place)
{
    if (!body->type.locate)
        return false;
    *place = (ppl_place){0};
    body->type.locate(body->self, place);
    return true;
}

bool ppl_body_fewest_steps(ppl_body *body, uint32_t *steps)
{
    if (!body->type.fewest_steps)
        return false;
    *steps = body->type.fewest_steps(body->self);
    return true;
}

ppl_status ppl_body_scene(ppl_body *body, ppl_scene *scene, ppl_error *error)
{
    if (!body->type.scene)
        return PPL_FAIL(error, PPL_E_UNSUPPORTED, "this body has no picture of its surroundings");
    *scene = (ppl_scene){0};
    return body->type.scene(body->self, scene, error);
}
