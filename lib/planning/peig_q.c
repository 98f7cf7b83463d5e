/*
 * Q-learning with the information actually gained as its reward. Values start as high as a state's
 * PIG could make them: from zero, the first action taken would stay the best for ever.
 */
#include "planning/strategies.h"

#define LEARNING_RATE 0.5F

struct peig_q {
    float *q; /* [slots][actions] */
};

static float *q_of(const struct peig_q *learner, const ppl_decision *now, uint32_t slot)
{
    return learner->q + ppl_row_index(&now->view, slot, 0);
}

static uint32_t choose(void *self, ppl_decision *now)
{
    for (uint32_t action = 0; action < now->view.actions; action++)
        now->scores[action] = q_of(self, now, now->view.here)[action];
    return ppl_pick_best(now);
}

static void meet(void *self, const ppl_decision *now, uint32_t slot)
{
    const float highest = ppl_highest_pig_bits(&now->view, slot) / (1 - PPL_VI_DISCOUNT);
    for (uint32_t action = 0; action < now->view.actions; action++)
        q_of(self, now, slot)[action] = highest;
}

static void learn(void *self, const ppl_decision *now, uint32_t from, uint32_t action)
{
    const uint32_t here = now->view.here;
    const float *const next = q_of(self, now, now->is_end[here] ? now->start : here);
    float future = 0;
    for (uint32_t then = 0; then < now->view.actions; then++)
        future = next[then] > future ? next[then] : future;

    double predicted_bits = 0;
    double actual_bits = 0;
    ppl_model_latest_gain(now->model, &predicted_bits, &actual_bits);
    if (!(predicted_bits >= 0)) /* the model does not say */
        predicted_bits = ppl_view_row(&now->view, from, action)->pig_bits;
    /* An outcome that the prior rules out gains without bound. */
    const double reward = actual_bits >= 0 && actual_bits < 1e6 ? actual_bits : predicted_bits;
    float *const q = q_of(self, now, from) + action;
    *q += LEARNING_RATE * ((float)reward + PPL_VI_DISCOUNT * future - *q);
}

static void transfer(void *self, const ppl_decision *now, ppl_archive *archive)
{
    ppl_transfer_values(((struct peig_q *)self)->q, ppl_row_index(&now->view, now->view.slots, 0),
                        archive);
}

const ppl_strategy_type ppl_peig_q_strategy = {
    .size = sizeof(ppl_strategy_type),
    .name = "peig-q",
    .summary = "Q-learning, with the information actually gained as the reward",
    .self_size = sizeof(struct peig_q),
    .arrays = (const ppl_slot_array[]){PPL_SLOT_ARRAY(struct peig_q, q, true), {0}},
    .choose = choose,
    .meet = meet,
    .learn = learn,
    .transfer = transfer,
};
