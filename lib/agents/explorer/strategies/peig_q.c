/*
 * Q-learning with the information actually gained as its reward. Values start as high as a state's
 * PIG could make them: from zero, the first action taken would stay the best for ever.
 */
#include "agents/explorer/strategies/strategy.h"

#define LEARNING_RATE 0.5F

struct peig_q {
    float *q; /* [slots][actions] */
};

static uint32_t choose(void *self, struct ppl_situation *now)
{
    const struct peig_q *const learner = self;
    for (uint32_t action = 0; action < now->rows->actions; action++)
        now->scores[action] = learner->q[ppl_row_index(now, now->here, action)];
    return ppl_pick_best(now);
}

static ppl_status grow(void *self, const struct ppl_situation *now, size_t slots, ppl_error *error)
{
    struct peig_q *const learner = self;
    return PPL_RESIZE_ROWS(learner->q, now, slots, error);
}

static void release(void *self)
{
    struct peig_q *const learner = self;
    free(learner->q);
}

static void meet(void *self, const struct ppl_situation *now, uint32_t slot)
{
    struct peig_q *const learner = self;
    const float hope = ppl_highest_pig_bits(now->rows, slot) / (1 - PPL_VI_DISCOUNT);
    for (uint32_t action = 0; action < now->rows->actions; action++)
        learner->q[ppl_row_index(now, slot, action)] = hope;
}

static void learn(void *self, const struct ppl_situation *now, uint32_t from, uint32_t action)
{
    struct peig_q *const learner = self;
    const uint32_t next = now->is_end[now->here] ? now->start : now->here;
    float future = 0;
    for (uint32_t then = 0; then < now->rows->actions; then++) {
        const float q = learner->q[ppl_row_index(now, next, then)];
        future = q > future ? q : future;
    }

    double predicted_bits = 0;
    double actual_bits = 0;
    ppl_situation_latest_gain(now, &predicted_bits, &actual_bits);
    /* An outcome that the prior rules out gains without bound. */
    const double reward = actual_bits >= 0 && actual_bits < 1e6 ? actual_bits : predicted_bits;
    float *const q = &learner->q[ppl_row_index(now, from, action)];
    *q += LEARNING_RATE * ((float)reward + PPL_VI_DISCOUNT * future - *q);
}

static void transfer(void *self, const struct ppl_situation *now, ppl_archive *archive)
{
    struct peig_q *const learner = self;
    ppl_transfer_values(learner->q, ppl_row_index(now, now->rows->slots, 0), archive);
}

const struct ppl_strategy ppl_peig_q_strategy = {
    .info = {"peig-q", "Q-learning, with the information actually gained as the reward", false},
    .size = sizeof(struct peig_q),
    .choose = choose,
    .grow = grow,
    .release = release,
    .meet = meet,
    .learn = learn,
    .transfer = transfer,
};
