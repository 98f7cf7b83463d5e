#include "agents/explorer/stage.h"

#include "models/graph/type.h"
#include "models/mean.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define DEFAULT_THRESHOLD_BITS 0.01
/* A pursuit has stalled after waiting so many steps. The usual reward is a mean over the others. */
#define PATIENCE 20
#define USUAL_STEPS 256
/* After this wait, half the steps give up on the plan. Less would waste steps on long journeys. */
#define LONG_WAIT 400.0
/* A spell lasts at most this share of the wait, and so many steps. */
#define SPELL_SHARE 0.125
#define LONGEST_SPELL 64
/* Among so many first steps of an episode, exploring is half random. More would blunt it. */
#define OPENING_STEPS 3
/* The first states met, which are the best known, show whether an action is one that ends. */
#define STATES_COMPARED 64

static ppl_status read_goal(struct ppl_stage *stage, const char *goal, uint32_t states,
                            ppl_error *error)
{
    if (!goal)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "then: state needs a goal");
    uint64_t state = 0;
    if (states)
        PPL_TRY(ppl_parse_whole("goal", goal, 0, states - 1, &state, error));
    stage->goal = (ppl_observation){.state = (uint32_t)state, .label = goal};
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
    stage->tracks_rewards = info->traits & PPL_BODY_REWARD;

    if (stage->then == PPL_THEN_REWARD && !stage->tracks_rewards)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "then: this body reports no reward");
    if (stage->then == PPL_THEN_STATE)
        return read_goal(stage, settings->goal, info->states, error);
    if (settings->goal)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "goal: it is used only if then is state");
    return PPL_OK;
}

ppl_status ppl_stage_find_quest(struct ppl_stage *stage, const ppl_model *model, ppl_error *error)
{
    stage->has_quest = model->type.advise && stage->then == PPL_THEN_REWARD;
    if (!model->type.advise || stage->then != PPL_THEN_STATE || model->info.states)
        return PPL_OK;
    const bool has_states = ppl_model_check_view(model, NULL) == PPL_OK;
    const ppl_status status = ppl_values_parse(&model->info, stage->goal.label, stage->goal_values,
                                               has_states ? NULL : error);
    stage->has_quest = status == PPL_OK;
    return has_states ? PPL_OK : status;
}

static uint32_t ask_model(struct ppl_stage *stage, const ppl_model *model)
{
    const bool seeks_goal = stage->then == PPL_THEN_STATE;
    if (!stage->has_quest || (stage->then != PPL_THEN_REWARD && !seeks_goal))
        return PPL_NONE;
    if (seeks_goal && stage->has_arrived)
        return PPL_ARRIVED;
    const ppl_quest quest = {seeks_goal ? PPL_SEEKS_GOAL : PPL_SEEKS_REWARD, stage->goal_values};
    const uint32_t advice = model->type.advise(model->self, &quest);
    stage->has_arrived |= advice == PPL_ARRIVED;
    return advice;
}

void ppl_stage_close_window(struct ppl_stage *stage, const ppl_decision *now, uint64_t steps)
{
    /* A model that forgets goes on gaining for ever. Had it kept all, it would gain this share. */
    const uint32_t kept = now->view.gains.steps_kept;
    const double share = kept && kept < steps ? kept / (double)steps : 1;
    const bool is_spent = share * stage->window_bits < stage->threshold_bits * stage->window_steps;
    const bool is_generalising = now->model->type.advise && now->view.gains.bits;
    if (is_spent && stage->then != PPL_NONE && stage->steps_before == 0 &&
        (is_generalising || !ppl_can_reach_untried(&stage->search, now)) &&
        !ppl_graph_is_unfinished(now->model))
        stage->steps_before = steps;
    stage->earlier_bits += stage->window_bits;
    stage->window_bits = 0;
    stage->window_steps = 0;
}

uint32_t ppl_stage_state(const struct ppl_stage *stage)
{
    ppl_view view;
    ppl_model_fill_view(stage->observed, &view);
    return ppl_model_state_at(stage->observed, view.here);
}

/* Of an episode that has just ended: a time limit ends the longest ones. */
static bool may_be_time_limit(const struct ppl_stage *stage)
{
    return stage->episode_steps >= stage->longest_episode;
}

/* Notes how long the pursuit has gone without gain, and how well the reward was foreseen. */
static void keep_watch(struct ppl_stage *stage, const ppl_decision *now, uint32_t from,
                       uint32_t action, const ppl_observation *seen)
{
    const double reward = seen->reward;
    stage->waited += stage->steps_before > 0 && stage->waited < UINT32_MAX;
    if (stage->then != PPL_THEN_REWARD)
        return;
    /* Where every step costs the same, all that can be gained is to finish. */
    if (reward > stage->usual_reward || (seen->episode_end && !may_be_time_limit(stage)))
        stage->waited = 0;
    stage->usual_reward += reward / USUAL_STEPS - stage->usual_reward / USUAL_STEPS;
    if (stage->venture.part && from != PPL_NONE)
        ppl_venture_learn(&stage->venture, stage->usual_reward,
                          stage->rewards[ppl_row_index(&now->view, from, action)].value, reward);
}

static bool has_gone_on(const struct ppl_stage *stage, const ppl_view *view, uint32_t action)
{
    for (uint32_t slot = 0; slot < view->slots && slot < STATES_COMPARED; slot++) {
        const ppl_mean *const mean = &stage->rewards[ppl_row_index(view, slot, action)];
        if (mean->live > mean->endings)
            return true;
    }
    return false;
}

/* An action that has never been followed by another is believed at once to end episodes. */
static void count_ending(struct ppl_stage *stage, const ppl_view *view, ppl_mean *mean,
                         uint32_t action, bool ends)
{
    const bool always_ends =
        ends && mean->live == mean->endings && !has_gone_on(stage, view, action);
    if (ends && !always_ends && may_be_time_limit(stage))
        return;
    if (always_ends && mean->live == 0)
        ppl_mean_count_try(mean, true);
    ppl_mean_count_try(mean, ends);
    stage->has_endings |= ppl_mean_ends(mean) > 0;
}

void ppl_stage_learn(struct ppl_stage *stage, const ppl_decision *now, uint32_t from,
                     uint32_t action, const ppl_observation *seen)
{
    const ppl_model *const model = now->model;
    stage->episode_steps++;
    if (stage->then == PPL_THEN_REWARD || stage->then == PPL_THEN_STATE)
        keep_watch(stage, now, from, action, seen);
    if (stage->tracks_rewards && from < now->view.slots) {
        struct ppl_mean *const mean = &stage->rewards[ppl_row_index(&now->view, from, action)];
        const double count = (double)++mean->count;
        mean->value += seen->reward / count - mean->value / count;
        if (!now->is_end[now->view.here])
            count_ending(stage, &now->view, mean, action, seen->episode_end);
    }
    if (seen->episode_end && may_be_time_limit(stage))
        stage->longest_episode = stage->episode_steps;
    /* A goal that ends the episode is left again before the next choice. */
    if (stage->then == PPL_THEN_STATE && stage->steps_before > 0)
        stage->has_arrived |= model->info.states ? seen->state == stage->goal.state
                                                 : strcmp(seen->label, stage->goal.label) == 0;
    if (stage->then == PPL_THEN_STATE && stage->steps_before > 0 && seen->episode_end)
        ask_model(stage, model);
    if (stage->objective.observe)
        stage->objective.observe(stage->user, stage->left, action, ppl_stage_state(stage), seen);
}

static double mean_reward(const void *context, const ppl_view *view, uint32_t slot, uint32_t action)
{
    return ((const struct ppl_stage *)context)->rewards[ppl_row_index(view, slot, action)].value;
}

/* A hidden state is worth the mean of the observations that it shows. */
static double users_reward(const void *context, const ppl_view *view, uint32_t slot,
                           uint32_t action)
{
    const struct ppl_stage *const stage = context;
    const ppl_model *const observed = stage->observed;
    if (!view->owner->type.emission || ppl_model_is_hidden(observed))
        return stage->objective.worth(stage->user, observed, ppl_model_state_at(view->owner, slot),
                                      action);
    double sum = 0;
    for (uint32_t i = ppl_model_states_seen(observed); i-- > 0;) {
        const uint32_t state = ppl_model_state_at(observed, i);
        const double share = ppl_model_emission(view->owner, slot, state);
        if (share > 0)
            sum += share * stage->objective.worth(stage->user, observed, state, action);
    }
    return sum;
}

static ppl_status pursue(struct ppl_stage *stage, struct ppl_aim aim, ppl_decision *now,
                         uint32_t *action, ppl_error *error)
{
    stage->pursuit.is_solved &= stage->solved_for == stage->then;
    stage->solved_for = stage->then;
    aim.is_stalled = stage->waited > PATIENCE;
    PPL_TRY(ppl_pursuit_score(&stage->pursuit, aim, now, error));
    *action = ppl_pick_best(now);
    return PPL_OK;
}

/* Where states are hidden, a long wait suggests a wrong model, which only other actions can mend.
 */
static bool doubts(const struct ppl_stage *stage, const ppl_decision *now)
{
    return now->model->info.traits & PPL_BODY_HIDDEN_STATE && stage->waited > PATIENCE &&
           ppl_random_uniform(now->random) < stage->waited / (stage->waited + LONG_WAIT);
}

/*
 * Single random steps get only about the root of their number along a road, and spoil the plan's
 * own journeys. So doubt comes in spells of one action, whose lengths are even on a log scale.
 */
static bool follows_whim(struct ppl_stage *stage, const ppl_decision *now)
{
    if (stage->waited <= PATIENCE || !(now->model->info.traits & PPL_BODY_HIDDEN_STATE)) {
        stage->spell = 0;
        return false;
    }
    if (stage->spell == 0) {
        const double longest = fmin(SPELL_SHARE * stage->waited, LONGEST_SPELL);
        stage->whim = doubts(stage, now) ? 1 + ppl_draw_below(now->random, now->view.actions) : 0;
        stage->spell = (uint32_t)pow(longest + 1, ppl_random_uniform(now->random));
    }
    stage->spell--;
    return stage->whim > 0;
}

static ppl_status seek_reward(struct ppl_stage *stage, ppl_decision *now, uint64_t steps,
                              uint32_t *action, bool *keeps_exploring, ppl_error *error)
{
    if (follows_whim(stage, now)) {
        *action = stage->whim - 1;
        return PPL_OK;
    }
    const struct ppl_aim aim = {mean_reward, stage, PPL_NONE, .means = stage->rewards};
    if (!ppl_venture_is_better(&stage->venture, now))
        return pursue(stage, aim, now, action, error);
    PPL_TRY(
        ppl_venture_choose(&stage->venture, now, steps, stage->waited > PATIENCE, action, error));
    /* A strategy can be drawn to a near end for ever, and then sees no episode run its course. */
    const bool is_opening = stage->longest_episode > 0 && stage->episode_steps < OPENING_STEPS;
    if (*action == PPL_NONE && is_opening && ppl_draw_below(now->random, 2))
        *action = ppl_draw_below(now->random, now->view.actions);
    *keeps_exploring = *action == PPL_NONE;
    return PPL_OK;
}

static ppl_status seek_goal(struct ppl_stage *stage, ppl_decision *now, uint32_t *action,
                            bool *keeps_exploring, ppl_error *error)
{
    const ppl_model *const model = now->model;
    const uint32_t goal = ppl_model_observation(model, &stage->goal);
    stage->has_arrived |= ppl_model_emission(stage->observed, ppl_stage_state(stage), goal) > 0.5;
    if (stage->has_arrived)
        return PPL_OK;

    const ppl_model *const part = stage->venture.part;
    const bool uses_part = part && ppl_sees_deeper(part, model);
    const struct ppl_aim aim = {.goal =
                                    uses_part ? ppl_model_observation(part, &stage->goal) : goal,
                                .is_stalled = stage->waited > PATIENCE,
                                .means = uses_part ? NULL : now->endings};
    const bool is_met = ppl_model_is_hidden(stage->observed) ||
                        (goal != PPL_NONE && ppl_model_slot(stage->observed, goal) != PPL_NONE);
    *keeps_exploring = aim.goal == PPL_NONE || !is_met || doubts(stage, now);
    if (*keeps_exploring)
        return PPL_OK;
    PPL_TRY(uses_part ? ppl_venture_score(&stage->venture, aim, now, error)
                      : pursue(stage, aim, now, action, error));
    if (uses_part)
        *action = ppl_pick_best(now);
    *keeps_exploring = now->scores[*action] <= 0;
    return PPL_OK;
}

static ppl_status ask_user(struct ppl_stage *stage, ppl_decision *now, uint32_t *action,
                           ppl_error *error)
{
    if (stage->objective.worth)
        return pursue(stage, (struct ppl_aim){users_reward, stage, .goal = PPL_NONE}, now, action,
                      error);

    PPL_TRY(stage->objective.choose(stage->user, stage->observed, ppl_stage_state(stage), action,
                                    error));
    if (*action != PPL_NONE && *action >= now->view.actions)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the objective chose action %u, of %u", *action,
                        now->view.actions);
    return PPL_OK;
}

ppl_status ppl_stage_choose(struct ppl_stage *stage, ppl_decision *now, uint64_t steps,
                            uint32_t *action, bool *keeps_exploring, ppl_error *error)
{
    *action = PPL_NONE;
    *keeps_exploring = stage->then == PPL_NONE;
    const uint32_t advice = ask_model(stage, now->model);
    if (advice != PPL_NONE) {
        *action = advice == PPL_ARRIVED ? PPL_NONE : advice;
        return PPL_OK;
    }
    if (stage->has_quest && now->view.slots == 0) {
        *keeps_exploring = true;
        return PPL_OK;
    }
    switch (stage->then) {
    case PPL_THEN_REWARD:
        return seek_reward(stage, now, steps, action, keeps_exploring, error);
    case PPL_THEN_STATE:
        return seek_goal(stage, now, action, keeps_exploring, error);
    case PPL_THEN_PREDICTABLE:
        return pursue(stage, (struct ppl_aim){.goal = PPL_NONE}, now, action, error);
    case PPL_THEN_USER:
        return ask_user(stage, now, action, error);
    default:
        return PPL_OK;
    }
}

/* Most rewards are the same as the row before's, and then take no room. */
static void transfer_rewards(struct ppl_mean *rewards, size_t rows, ppl_archive *archive)
{
    const bool is_packed = ppl_archive_version(archive) >= 2;
    double latest = 0;
    for (struct ppl_mean *mean = rewards; rows > 0; rows--, mean++) {
        bool differs = !is_packed || mean->value != latest;
        if (is_packed)
            ppl_archive_bool(archive, &differs);
        if (differs)
            ppl_archive_real(archive, &mean->value, -DBL_MAX, DBL_MAX);
        else if (ppl_archive_is_reading(archive))
            mean->value = latest;
        latest = mean->value;
        ppl_archive_u64(archive, &mean->count);
        if (is_packed && mean->count > 0)
            ppl_mean_transfer_endings(mean, archive);
    }
}

void ppl_stage_transfer(struct ppl_stage *stage, const ppl_view *view, ppl_archive *archive)
{
    ppl_archive_real(archive, &stage->earlier_bits, 0, DBL_MAX);
    ppl_archive_real(archive, &stage->window_bits, 0, DBL_MAX);
    ppl_archive_u32(archive, &stage->window_steps);
    ppl_archive_u64(archive, &stage->steps_before);
    ppl_archive_u32(archive, &stage->solved_for);
    ppl_archive_bool(archive, &stage->has_arrived);
    ppl_pursuit_transfer(&stage->pursuit, view->slots, archive);
    ppl_venture_transfer(&stage->venture, archive);
    if (ppl_archive_version(archive) >= 2) {
        ppl_archive_real(archive, &stage->usual_reward, -DBL_MAX, DBL_MAX);
        ppl_archive_u32(archive, &stage->waited);
        ppl_archive_index(archive, &stage->spell, LONGEST_SPELL + 1);
        ppl_archive_index(archive, &stage->whim, view->actions + 1);
        ppl_archive_u64(archive, &stage->episode_steps);
        ppl_archive_u64(archive, &stage->longest_episode);
        ppl_archive_bool(archive, &stage->has_endings);
    }

    /* Format 1 kept rewards only to pursue them. */
    if (ppl_archive_version(archive) < 2 ? stage->then == PPL_THEN_REWARD : stage->tracks_rewards)
        transfer_rewards(stage->rewards, ppl_row_index(view, view->slots, 0), archive);
}
