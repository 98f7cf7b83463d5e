/*
 * A study of your own: the comparison that ppl-pig --strategy plan,random --runs 100 makes, with
 * your agent in it. The one argument, if any, is a page to draw. This agent holds each action for
 * a while, and lends the model that it learns, so it is scored and drawn as the explorer is.
 */
#include <ppl/ppl.h>
#include <ppl/study.h>
#include <stdlib.h>

struct holder {
    ppl_model *model;
    ppl_random *random;
    uint32_t state, action;
};

static void destroy(void *self)
{
    struct holder *const me = self;
    ppl_model_free(me->model);
    ppl_random_free(me->random);
    free(me);
}

static ppl_status create(const ppl_body_info *info, const ppl_setting *settings, ppl_seed seed,
                         void **self, ppl_error *error)
{
    (void)settings;
    struct holder *const me = calloc(1, sizeof *me);
    if (!me)
        return ppl_fail(error, PPL_E_MEMORY, "out of memory");
    ppl_status status = ppl_model_new(info->states, info->actions, NULL, &me->model, error);
    if (status == PPL_OK)
        status = ppl_random_new(seed, PPL_RANDOM_AGENT, &me->random, error);
    if (status == PPL_OK)
        *self = me;
    else
        destroy(me);
    return status;
}

static ppl_status begin(void *self, const ppl_observation *seen, ppl_error *error)
{
    (void)error;
    ((struct holder *)self)->state = seen->state;
    return PPL_OK;
}

static ppl_status choose(void *self, uint32_t *action, ppl_error *error)
{
    (void)error;
    struct holder *const me = self;
    if (ppl_random_uniform(me->random) < 0.5)
        me->action = ppl_random_below(me->random, ppl_model_actions(me->model));
    *action = me->action;
    return PPL_OK;
}

static ppl_status observe(void *self, uint32_t action, const ppl_observation *seen,
                          ppl_error *error)
{
    struct holder *const me = self;
    const ppl_status status =
        ppl_model_observe(me->model, me->state, action, seen->state, NULL, error);
    return status == PPL_OK ? begin(self, seen, error) : status;
}

static const ppl_model *model(const void *self)
{
    return ((const struct holder *)self)->model;
}

static const ppl_agent_type holder = {.size = sizeof holder,
                                      .name = "holder",
                                      .create = create,
                                      .destroy = destroy,
                                      .begin = begin,
                                      .choose = choose,
                                      .observe = observe,
                                      .model = model};

int main(int argc, char **argv)
{
    const ppl_agent_type *const agents[] = {&holder, NULL};
    const ppl_registry mine = {.size = sizeof mine, .agents = agents};
    const ppl_setting settings[] = {{"runs", "100"}, {argc > 1 ? "report" : NULL, argv[1]}, {0}};
    const ppl_setting strategies[] = {{"strategy", "plan,random"}, {0}};
    const ppl_variant variants[] = {{"explorer", strategies}, {"holder", NULL}};
    const ppl_study study = {sizeof study, settings, 2, variants, .registry = &mine};
    ppl_results *results = NULL;
    ppl_error error;
    if (ppl_study_run(&study, &results, &error) != PPL_OK) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    for (size_t i = 0; i < ppl_results_variants(results); i++) {
        const ppl_tally bits = ppl_results_tally(results, i, "missing_bits", 0);
        printf("%-16s %5.1f +/- %.1f bits missing\n", ppl_results_text(results, i, "variant"),
               bits.mean, ppl_tally_margin(&bits));
    }
    ppl_results_free(results);
    return EXIT_SUCCESS;
}
