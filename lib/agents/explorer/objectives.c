/* The objectives of the second stage. */
#include "agents/explorer/stage.h"

static double reward_value(const void *context, const struct ppl_situation *now,
                           const double *values, uint32_t slot, uint32_t action)
{
    const struct ppl_mean *const rewards = context;
    return rewards[ppl_row_index(now, slot, action)].value +
           PPL_PURSUIT_DISCOUNT * ppl_expected_value(now, values, slot, action);
}

/* The discounted chance of getting there. */
static double goal_value(const void *context, const struct ppl_situation *now, const double *values,
                         uint32_t slot, uint32_t action)
{
    const uint32_t goal = *(const uint32_t *)context;
    const struct ppl_row *const row = &ppl_rows_of(now->rows, slot)[action];
    double sum = 0;
    for (uint32_t i = 0; i < row->seen; i++) {
        const uint32_t next = ppl_row_slot(now->rows, row, i);
        sum += ppl_row_count(now->rows, row, i) * (next == goal ? 1 : values[next]);
    }
    return row->tries ? PPL_PURSUIT_DISCOUNT * sum / row->tries : 0;
}

/* The discounted number of steps that a guess of the likeliest outcomes stays right for. */
static double foresight_value(const void *context, const struct ppl_situation *now,
                              const double *values, uint32_t slot, uint32_t action)
{
    (void)context;
    const struct ppl_row *const row = &ppl_rows_of(now->rows, slot)[action];
    double best = 0;
    for (uint32_t i = 0; i < row->seen; i++) {
        const double value = ppl_row_probability(now->rows, row, i) *
                             (1 + PPL_PURSUIT_DISCOUNT * values[ppl_row_slot(now->rows, row, i)]);
        best = value > best ? value : best;
    }
    return best;
}

static double user_value(const void *context, const struct ppl_situation *now, const double *values,
                         uint32_t slot, uint32_t action)
{
    const struct ppl_stage *const stage = context;
    const uint32_t state = ppl_model_state_at(now->model, slot);
    return stage->objective.worth(stage->user, now->model, state, action) +
           PPL_PURSUIT_DISCOUNT * ppl_expected_value(now, values, slot, action);
}

static ppl_status pursue(struct ppl_stage *stage, struct ppl_aim aim, struct ppl_situation *now,
                         uint32_t *action, ppl_error *error)
{
    stage->pursuit.is_solved &= stage->solved_for == stage->then;
    stage->solved_for = stage->then;
    PPL_TRY(ppl_pursuit_score(&stage->pursuit, &aim, now, error));
    *action = ppl_pick_best(now);
    return PPL_OK;
}

static ppl_status seek_goal(struct ppl_stage *stage, struct ppl_situation *now, uint32_t *action,
                            bool *keeps_exploring, ppl_error *error)
{
    const uint32_t goal = ppl_stage_goal_slot(stage, now);
    if (stage->has_arrived || now->here == goal)
        return PPL_OK;
    if (goal != PPL_NONE)
        PPL_TRY(pursue(stage, (struct ppl_aim){goal_value, &goal, true}, now, action, error));
    *keeps_exploring = goal == PPL_NONE || now->scores[*action] <= 0;
    return PPL_OK;
}

static ppl_status ask_user(struct ppl_stage *stage, struct ppl_situation *now, uint32_t *action,
                           ppl_error *error)
{
    if (stage->objective.worth)
        return pursue(stage, (struct ppl_aim){user_value, stage, false}, now, action, error);

    const uint32_t state = ppl_model_state_at(now->model, now->here);
    PPL_TRY(stage->objective.choose(stage->user, now->model, state, action, error));
    if (*action != PPL_NONE && *action >= now->rows->actions)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the objective chose action %u, of %u", *action,
                        now->rows->actions);
    return PPL_OK;
}

ppl_status ppl_stage_choose(struct ppl_stage *stage, struct ppl_situation *now, uint32_t *action,
                            bool *keeps_exploring, ppl_error *error)
{
    *action = PPL_NONE;
    *keeps_exploring = stage->then == PPL_NONE;
    switch (stage->then) {
    case PPL_THEN_REWARD:
        return pursue(stage, (struct ppl_aim){reward_value, stage->rewards, false}, now, action,
                      error);
    case PPL_THEN_STATE:
        return seek_goal(stage, now, action, keeps_exploring, error);
    case PPL_THEN_PREDICTABLE:
        return pursue(stage, (struct ppl_aim){foresight_value, NULL, false}, now, action, error);
    case PPL_THEN_USER:
        return ask_user(stage, now, action, error);
    default:
        return PPL_OK;
    }
}
