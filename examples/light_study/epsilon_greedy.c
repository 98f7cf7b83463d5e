/* Q-learning (Watkins 1989) that takes the best move, or now and then a random one. */
#include "baselines.h"

#include <stdlib.h>

/* Stands in for the value of driving into a wall, so that no other move looks worse. */
#define NEVER (-1e9)

static const ppl_setting_info SETTINGS[] = {Q_LEARNER_SETTINGS("0.01"), {0}};

ppl_status q_learner_equip(q_learner *learner, const ppl_body_info *info, ppl_seed seed,
                           ppl_error *error)
{
    learner->readings = learner->sees_light ? info->categories : 1;
    const uint64_t states = (uint64_t)info->states * learner->readings;
    if (info->actions != MOVES || states == 0 || states > PPL_MAX_STATES)
        return ppl_fail(error, PPL_E_UNSUPPORTED, "this agent needs a grid robot on a small map");
    learner->states = (uint32_t)states;
    const ppl_status status = ppl_q_table_new(learner->states, MOVES, 0, &learner->values, error);
    return status ? status : ppl_random_new(seed, PPL_RANDOM_AGENT, &learner->random, error);
}

void q_learner_release(q_learner *learner)
{
    ppl_q_table_free(learner->values);
    ppl_random_free(learner->random);
}

ppl_status q_learner_begin(void *self, const ppl_observation *seen, ppl_error *error)
{
    q_learner *learner = self;
    learner->state = seen->state * learner->readings + (learner->sees_light ? seen->light : 0);
    learner->blocked = seen->blocked;
    if (!seen->blocked)
        return PPL_OK;
    return ppl_q_table_set(learner->values, learner->state, PPL_FORWARD, NEVER, error);
}

ppl_status q_learner_choose(void *self, uint32_t *action, ppl_error *error)
{
    (void)error;
    q_learner *learner = self;
    const double *values = ppl_q_table_values(learner->values, learner->state);
    const bool explore = ppl_random_uniform(learner->random) < learner->epsilon;
    uint32_t best = learner->blocked ? PPL_LEFT : PPL_FORWARD;
    uint32_t ties = 1;
    for (uint32_t move = best + 1; move < MOVES; move++) {
        if (explore || values[move] == values[best]) {
            best = ppl_random_below(learner->random, ++ties) == 0 ? move : best;
        } else if (values[move] > values[best]) {
            best = move;
            ties = 1;
        }
    }
    *action = best;
    return PPL_OK;
}

ppl_status q_learner_observe(void *self, uint32_t action, const ppl_observation *seen,
                             ppl_error *error)
{
    q_learner *learner = self;
    const uint32_t left = learner->state;
    const ppl_status status = q_learner_begin(learner, seen, error);
    return status ? status
                  : ppl_q_table_learn(learner->values, left, action, -1,
                                      seen->episode_end ? PPL_NONE : learner->state, learner->rate,
                                      learner->discount, error);
}

static void destroy(void *self)
{
    q_learner_release(self);
    free(self);
}

static ppl_status create(const ppl_body_info *info, const ppl_setting *settings, ppl_seed seed,
                         void **self, ppl_error *error)
{
    q_learner *learner = calloc(1, sizeof *learner);
    if (!learner)
        return ppl_fail(error, PPL_E_MEMORY, "out of memory");
    ppl_status status = ppl_settings_read(SETTINGS, settings, learner, error);
    if (status == PPL_OK)
        status = q_learner_equip(learner, info, seed, error);
    if (status == PPL_OK)
        *self = learner;
    else
        destroy(learner);
    return status;
}

const ppl_agent_type epsilon_greedy_type = {.size = sizeof(ppl_agent_type),
                                            .name = "epsilon-greedy",
                                            .summary = "Q-learning with some random moves",
                                            .settings = SETTINGS,
                                            .create = create,
                                            .destroy = destroy,
                                            .begin = q_learner_begin,
                                            .choose = q_learner_choose,
                                            .observe = q_learner_observe};
