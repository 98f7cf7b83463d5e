#include "agents/explorer/stage.h"

#include <float.h>

#define DEFAULT_THRESHOLD_BITS 0.01

static ppl_status read_goal(struct ppl_stage *stage, const char *goal, uint32_t states,
                            ppl_error *error)
{
    if (!goal)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "then: state needs a goal");
    if (states == 0) {
        stage->goal_label = goal;
        return PPL_OK;
    }
    uint64_t state = 0;
    PPL_TRY(ppl_parse_whole("goal", goal, 0, states - 1, &state, error));
    stage->goal_state = (uint32_t)state;
    return PPL_OK;
}

ppl_status ppl_stage_start(struct ppl_stage *stage, const struct ppl_stage_settings *settings,
                           const ppl_body_info *info, ppl_error *error)
{
    const bool has_threshold = settings->threshold_bits >= 0;
    stage->threshold_bits = has_threshold ? settings->threshold_bits : DEFAULT_THRESHOLD_BITS;
    stage->then = settings->then != PPL_NONE ? settings->then
                  : settings->goal           ? PPL_THEN_STATE
                  : has_threshold            ? PPL_THEN_STOP
                                             : PPL_NONE;
    stage->tracks_rewards = stage->then == PPL_THEN_REWARD;

    if (stage->tracks_rewards && !(info->traits & PPL_BODY_REWARD))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "then: this body reports no reward");
    if (stage->then == PPL_THEN_STATE)
        return read_goal(stage, settings->goal, info->states, error);
    if (settings->goal)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "goal: it is used only if then is state");
    return PPL_OK;
}

ppl_status ppl_stage_grow(struct ppl_stage *stage, const struct ppl_situation *now, size_t slots,
                          ppl_error *error)
{
    PPL_TRY(PPL_RESIZE(stage->pursuit.values, slots, error));
    return stage->tracks_rewards ? PPL_RESIZE_ROWS(stage->rewards, now, slots, error) : PPL_OK;
}

void ppl_stage_release(struct ppl_stage *stage)
{
    free(stage->pursuit.values);
    free(stage->rewards);
}

void ppl_stage_meet(struct ppl_stage *stage, const struct ppl_situation *now, uint32_t slot)
{
    if (stage->pursuit.is_solved)
        stage->pursuit.values[slot] = 0;
    for (uint32_t action = 0; stage->tracks_rewards && action < now->rows->actions; action++)
        stage->rewards[ppl_row_index(now, slot, action)] = (struct ppl_mean){0};
}

void ppl_stage_close_window(struct ppl_stage *stage, uint64_t steps)
{
    const bool is_spent = stage->window_bits < stage->threshold_bits * stage->window_steps;
    if (is_spent && stage->then != PPL_NONE && stage->steps_before == 0)
        stage->steps_before = steps;
    stage->earlier_bits += stage->window_bits;
    stage->window_bits = 0;
    stage->window_steps = 0;
}

uint32_t ppl_stage_goal_slot(const struct ppl_stage *stage, const struct ppl_situation *now)
{
    const uint32_t state = stage->goal_label
                               ? ppl_labels_find(ppl_model_labels(now->model), stage->goal_label)
                               : stage->goal_state;
    return state == PPL_NONE ? PPL_NONE : ppl_counts_slot(now->model->self, state);
}

void ppl_stage_learn(struct ppl_stage *stage, const struct ppl_situation *now, uint32_t from,
                     uint32_t action, const ppl_observation *seen)
{
    if (stage->tracks_rewards) {
        struct ppl_mean *const mean = &stage->rewards[ppl_row_index(now, from, action)];
        const double count = (double)++mean->count;
        mean->value += seen->reward / count - mean->value / count;
    }
    /* A goal that ends the episode is left again before the next choice. */
    if (stage->then == PPL_THEN_STATE && stage->steps_before > 0)
        stage->has_arrived |= now->here == ppl_stage_goal_slot(stage, now);
    if (stage->objective.observe)
        stage->objective.observe(stage->user, ppl_model_state_at(now->model, from), action,
                                 ppl_model_state_at(now->model, now->here), seen);
}

void ppl_stage_transfer(struct ppl_stage *stage, const struct ppl_situation *now,
                        ppl_archive *archive)
{
    ppl_archive_real(archive, &stage->earlier_bits, 0, DBL_MAX);
    ppl_archive_real(archive, &stage->window_bits, 0, DBL_MAX);
    ppl_archive_u32(archive, &stage->window_steps);
    ppl_archive_u64(archive, &stage->steps_before);
    ppl_archive_u32(archive, &stage->solved_for);
    ppl_archive_bool(archive, &stage->has_arrived);
    ppl_pursuit_transfer(&stage->pursuit, now->rows->slots, archive);

    const size_t rows = stage->tracks_rewards ? ppl_row_index(now, now->rows->slots, 0) : 0;
    for (size_t row = 0; row < rows; row++) {
        ppl_archive_real(archive, &stage->rewards[row].value, -DBL_MAX, DBL_MAX);
        ppl_archive_u64(archive, &stage->rewards[row].count);
    }
}
