#include "body/checks.h"

#include <string.h>

ppl_status ppl_check_body_info(const ppl_body_info *info, ppl_error *error)
{
    if (info->actions == 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "a body's description needs its size and at least one action");
    if (info->states > PPL_MAX_STATES || info->actions > PPL_MAX_ACTIONS ||
        info->categories > PPL_MAX_CATEGORIES)
        return PPL_FAIL(error, PPL_E_LIMIT,
                        "the body has %u states, %u actions and %u categories; the limits are %d, "
                        "%d and %d",
                        info->states, info->actions, info->categories, PPL_MAX_STATES,
                        PPL_MAX_ACTIONS, PPL_MAX_CATEGORIES);
    if (info->traits & PPL_BODY_POSE && info->actions != PPL_RIGHT + 1)
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "a body with a pose has three actions: forward, left and right");
    return PPL_OK;
}

bool ppl_label_is_valid(const char *label)
{
    return label && strnlen(label, PPL_MAX_LABEL + 1) <= PPL_MAX_LABEL;
}

ppl_status ppl_refuse_observation(const ppl_body_info *info, const ppl_observation *seen,
                                  ppl_status status, ppl_error *error)
{
    if (info->states && seen->state >= info->states)
        return PPL_FAIL(error, status, "the body reported state %u, but its states are 0 to %u",
                        seen->state, info->states - 1);
    if (!info->states && !ppl_label_is_valid(seen->label))
        return PPL_FAIL(error, status,
                        "a body with no bound on its states must report a label of up to %d bytes",
                        PPL_MAX_LABEL);
    if (!isfinite(seen->reward))
        return PPL_FAIL(error, status, "the body reported a reward that is not finite");
    if (!ppl_pose_is_valid(&seen->pose))
        return PPL_FAIL(error, status, "the body reported the impossible pose %d,%d facing %u",
                        seen->pose.x, seen->pose.y, seen->pose.heading);
    return PPL_FAIL(error, status, "the body reported light %u, but it has %u categories",
                    seen->light, info->categories);
}
