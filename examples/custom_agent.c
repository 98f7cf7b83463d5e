/*
 * An agent of your own, from the library's modules: Q-learning whose reward is its own surprise,
 * so it goes where it predicts badly. It runs on a chain, where a random walk gets nowhere.
 */
#include <ppl/dirichlet.h>
#include <ppl/ppl.h>
#include <ppl/q_table.h>
#include <stdio.h>
#include <stdlib.h>

enum { STATES = 50, ACTIONS = 2, STEPS = 600 };

struct wanderer {
    ppl_random *random;
    ppl_q_table *values;
    ppl_dirichlet *beliefs[STATES][ACTIONS]; /* about where each action leads */
    bool visited[STATES];
    uint32_t state;
};

static void destroy(void *self)
{
    struct wanderer *const me = self;
    for (size_t i = 0; i < (size_t)STATES * ACTIONS; i++)
        ppl_dirichlet_free(me->beliefs[i / ACTIONS][i % ACTIONS]);
    ppl_q_table_free(me->values);
    ppl_random_free(me->random);
    free(me);
}

static ppl_status create(const ppl_body_info *info, const ppl_setting *settings, ppl_seed seed,
                         void **self, ppl_error *error)
{
    (void)settings;
    if (info->states != STATES || info->actions != ACTIONS)
        return ppl_fail(error, PPL_E_UNSUPPORTED, "the wanderer needs 50 states and 2 actions");
    struct wanderer *const me = calloc(1, sizeof *me);
    if (!me)
        return ppl_fail(error, PPL_E_MEMORY, "out of memory");

    double prior[STATES];
    for (size_t i = 0; i < STATES; i++)
        prior[i] = 0.001;
    /* Values start high, so that what is untried looks worth trying. */
    ppl_status status = ppl_q_table_new(STATES, ACTIONS, 100, &me->values, error);
    if (status == PPL_OK)
        status = ppl_random_new(seed, PPL_RANDOM_AGENT, &me->random, error);
    for (size_t i = 0; i < (size_t)STATES * ACTIONS && status == PPL_OK; i++)
        status = ppl_dirichlet_new(STATES, prior, &me->beliefs[i / ACTIONS][i % ACTIONS], error);
    if (status == PPL_OK)
        *self = me;
    else
        destroy(me);
    return status;
}

static ppl_status begin(void *self, const ppl_observation *seen, ppl_error *error)
{
    (void)error;
    struct wanderer *const me = self;
    me->state = seen->state;
    me->visited[seen->state] = true;
    return PPL_OK;
}

static ppl_status choose(void *self, uint32_t *action, ppl_error *error)
{
    struct wanderer *const me = self;
    return ppl_q_table_draw(me->values, me->random, me->state, NULL, 0.1, action, error);
}

static ppl_status observe(void *self, uint32_t action, const ppl_observation *seen,
                          ppl_error *error)
{
    struct wanderer *const me = self;
    ppl_dirichlet *const belief = me->beliefs[me->state][action];
    double bits = 0;
    ppl_status status = ppl_dirichlet_surprise_bits(belief, seen->state, &bits, error);
    if (status == PPL_OK)
        status = ppl_dirichlet_observe(belief, seen->state, error);
    if (status == PPL_OK)
        status = ppl_q_table_learn(me->values, me->state, action, bits, seen->state, 1, 0.9, error);
    return status == PPL_OK ? begin(self, seen, error) : status;
}

static const ppl_agent_type wanderer_type = {
    .size = sizeof wanderer_type,
    .name = "wanderer",
    .summary = "Q-learning on its own surprise",
    .create = create,
    .destroy = destroy,
    .begin = begin,
    .choose = choose,
    .observe = observe,
};

int main(void)
{
    const ppl_seed seed = {1, 0};
    const ppl_run_options options = {.size = sizeof options, .steps = STEPS};
    ppl_body *body = NULL;
    ppl_agent *agent = NULL;
    ppl_error error;
    int visited = 0;
    if (ppl_body_open("chain:50", NULL, seed, NULL, &body, &error) != PPL_OK ||
        ppl_agent_new(&wanderer_type, ppl_body_describe(body), NULL, seed, &agent, &error) !=
            PPL_OK ||
        ppl_run(agent, body, &options, &error) != PPL_OK) {
        fprintf(stderr, "%s\n", error.message);
    } else {
        const struct wanderer *const me = ppl_agent_self(agent, &wanderer_type);
        for (size_t i = 0; i < STATES; i++)
            visited += me->visited[i];
        printf("visited %d of %d states in %d steps\n", visited, STATES, STEPS);
    }
    ppl_agent_free(agent);
    ppl_body_free(body);
    return visited == STATES ? EXIT_SUCCESS : EXIT_FAILURE;
}
