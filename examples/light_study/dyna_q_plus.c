/*
 * Dyna-Q+ (Sutton 1990): Q-learning that also rehearses remembered steps, with a bonus for those
 * that have not been tried for a long time, in case the world has changed.
 */
#include "baselines.h"

#include <math.h>
#include <stdlib.h>

/* What a move did the last time that it was tried. */
typedef struct outcome {
    uint32_t next;     /* PPL_NONE if the trial ended */
    uint64_t tried_at; /* 0 if it never was */
} outcome;

typedef struct dyna {
    q_learner learner; /* first, so that its callbacks and settings serve this agent too */
    uint32_t rehearsals;
    double bonus;

    outcome *model;  /* [states][MOVES] */
    uint32_t *tried; /* the places in the model that are filled */
    uint32_t tried_count;
    uint64_t clock;
} dyna;

static const ppl_setting_info SETTINGS[] = {
    Q_LEARNER_SETTINGS("0"),
    {"rehearsals", "N", "20", "remembered steps to learn from after each real one",
     offsetof(dyna, rehearsals), PPL_SETTING_U32, 0, 10000},
    {"bonus", "K", "0.01", "the reward for a move, per root of the steps since it was tried",
     offsetof(dyna, bonus), PPL_SETTING_REAL, 0, 1},
    {0}};

static void destroy(void *self)
{
    dyna *agent = self;
    q_learner_release(&agent->learner);
    free(agent->model);
    free(agent->tried);
    free(agent);
}

static ppl_status create(const ppl_body_info *info, const ppl_setting *settings, ppl_seed seed,
                         void **self, ppl_error *error)
{
    dyna *agent = calloc(1, sizeof *agent);
    if (!agent)
        return ppl_fail(error, PPL_E_MEMORY, "out of memory");
    ppl_status status = ppl_settings_read(SETTINGS, settings, agent, error);
    if (status == PPL_OK)
        status = q_learner_equip(&agent->learner, info, seed, error);
    if (status == PPL_OK) {
        agent->model = calloc(agent->learner.states, MOVES * sizeof *agent->model);
        agent->tried = calloc(agent->learner.states, MOVES * sizeof *agent->tried);
        if (!agent->model || !agent->tried)
            status = ppl_fail(error, PPL_E_MEMORY, "out of memory");
    }
    if (status == PPL_OK)
        *self = agent;
    else
        destroy(agent);
    return status;
}

static ppl_status observe(void *self, uint32_t action, const ppl_observation *seen,
                          ppl_error *error)
{
    dyna *agent = self;
    q_learner *learner = &agent->learner;
    const uint32_t place = learner->state * MOVES + action;
    ppl_status status = q_learner_observe(learner, action, seen, error);
    if (agent->model[place].tried_at == 0)
        agent->tried[agent->tried_count++] = place;
    agent->model[place] = (outcome){seen->episode_end ? PPL_NONE : learner->state, ++agent->clock};

    for (uint32_t i = 0; i < agent->rehearsals && status == PPL_OK; i++) {
        const uint32_t drawn = agent->tried[ppl_random_below(learner->random, agent->tried_count)];
        const outcome *recalled = &agent->model[drawn];
        const double reward = -1 + agent->bonus * sqrt((double)(agent->clock - recalled->tried_at));
        status = ppl_q_table_learn(learner->values, drawn / MOVES, drawn % MOVES, reward,
                                   recalled->next, learner->rate, learner->discount, error);
    }
    return status;
}

const ppl_agent_type dyna_q_plus_type = {.size = sizeof(ppl_agent_type),
                                         .name = "dyna-q+",
                                         .summary = "Q-learning that rehearses, and tries again",
                                         .settings = SETTINGS,
                                         .create = create,
                                         .destroy = destroy,
                                         .begin = q_learner_begin,
                                         .choose = q_learner_choose,
                                         .observe = observe};
