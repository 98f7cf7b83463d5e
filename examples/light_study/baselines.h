/*
 * Two textbook learners as agents, written against the public API alone. Both pay 1 for every step
 * until the lamp is reached and, like the library's agents, do not drive into a wall that they see.
 */
#ifndef EXAMPLES_BASELINES_H
#define EXAMPLES_BASELINES_H

#include <ppl/agent.h>
#include <ppl/q_table.h>

extern const ppl_agent_type epsilon_greedy_type;
extern const ppl_agent_type dyna_q_plus_type;

enum { MOVES = 3 };

/* Epsilon-greedy Q-learning, which Dyna-Q+ builds on. */
typedef struct q_learner {
    double epsilon, rate, discount;
    bool sees_light; /* a state is a pose and a reading, not the pose alone */

    uint32_t states, readings;
    ppl_q_table *values;
    ppl_random *random;
    uint32_t state;
    bool blocked;
} q_learner;

/* Rows for the settings table of an agent whose state starts with a q_learner. */
#define Q_LEARNER_SETTINGS(epsilon_default)                                                         \
    {"epsilon",                                                                                     \
     "P",                                                                                           \
     epsilon_default,                                                                               \
     "the chance of a random move",                                                                 \
     offsetof(q_learner, epsilon),                                                                  \
     PPL_SETTING_REAL,                                                                              \
     0,                                                                                             \
     1},                                                                                            \
        {"rate", "R", "1", "the learning rate", offsetof(q_learner, rate), PPL_SETTING_REAL, 0, 1}, \
        {"discount",       "G", "0.95", "the weight of the future", offsetof(q_learner, discount),  \
         PPL_SETTING_REAL, 0,   1},                                                                 \
    {                                                                                               \
        "sees-light", NULL, "no", "tell states apart by their reading too",                         \
            offsetof(q_learner, sees_light), PPL_SETTING_FLAG, 0, 0                                 \
    }

/* Completes a learner whose settings have been read. Whatever the result, release it. */
ppl_status q_learner_equip(q_learner *learner, const ppl_body_info *info, ppl_seed seed,
                           ppl_error *error);
void q_learner_release(q_learner *learner);
ppl_status q_learner_begin(void *self, const ppl_observation *seen, ppl_error *error);
ppl_status q_learner_choose(void *self, uint32_t *action, ppl_error *error);
ppl_status q_learner_observe(void *self, uint32_t action, const ppl_observation *seen,
                             ppl_error *error);

#endif
