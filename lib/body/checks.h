/* What makes a description, an action and an observation valid, for bodies and agents alike. */
#ifndef PPL_BODY_CHECKS_H
#define PPL_BODY_CHECKS_H

#include "base/check.h"

#include <math.h>
#include <ppl/body.h>

/* A pose this far from the start is a fault, and agents' sums of coordinates cannot overflow. */
#define PPL_FARTHEST_POSE 16777216

ppl_status ppl_check_body_info(const ppl_body_info *info, ppl_error *error);

/* Names what is wrong with an observation that failed ppl_observation_is_valid. */
ppl_status ppl_refuse_observation(const ppl_body_info *info, const ppl_observation *seen,
                                  ppl_status status, ppl_error *error);

bool ppl_label_is_valid(const char *label);

static inline bool ppl_pose_is_valid(const ppl_pose *pose)
{
    const uint32_t x = (uint32_t)pose->x + PPL_FARTHEST_POSE;
    const uint32_t y = (uint32_t)pose->y + PPL_FARTHEST_POSE;
    return (x | y) < 2 * PPL_FARTHEST_POSE && pose->heading <= PPL_WEST;
}

static inline bool ppl_observation_is_valid(const ppl_body_info *info, const ppl_observation *seen)
{
    return (info->states ? seen->state < info->states : ppl_label_is_valid(seen->label)) &&
           (seen->light == 0 || seen->light < info->categories) && ppl_pose_is_valid(&seen->pose) &&
           isfinite(seen->reward);
}

static inline ppl_status ppl_check_action(const ppl_body_info *info, uint32_t action,
                                          ppl_error *error)
{
    if (action < info->actions)
        return PPL_OK;
    return PPL_FAIL(error, PPL_E_ARGUMENT, "there is no action %u: they are 0 to %u", action,
                    info->actions - 1);
}

#endif
