/* The transition model: the cost of each call, and how much each prior learns for it. */
#include "harness.h"

#include <ppl/information.h>
#include <ppl/model.h>
#include <stdlib.h>

enum { MOST_STEPS = 200000, SMALL = 400 };

static const char *const PRIORS[] = {"learned", "crp:0.25",   "dirichlet:1",
                                     "eb-crp",  "neighbours", "123"};
enum { PRIOR_COUNT = sizeof PRIORS / sizeof *PRIORS };

/* A random walk, recorded so that only the model is timed. */
struct walk {
    ppl_body *body;
    uint32_t states, actions, steps;
    uint32_t state[MOST_STEPS + 1];
    uint32_t action[MOST_STEPS];

    const char *prior;
    bool adaptive;
    bool with_gains;
    ppl_model *model; /* as the latest replay left it */
};

static void record(struct walk *walk, const char *world, uint32_t steps)
{
    const ppl_seed seed = {1, 0};
    ppl_random *random = NULL;
    ppl_observation seen;
    must(ppl_body_open(world, NULL, seed, NULL, &walk->body, &why));
    must(ppl_random_new(seed, PPL_RANDOM_USER, &random, &why));
    must(ppl_body_reset(walk->body, &seen, &why));
    walk->states = ppl_body_describe(walk->body)->states;
    walk->actions = ppl_body_describe(walk->body)->actions;
    walk->steps = steps;
    walk->state[0] = seen.state;
    for (uint32_t i = 0; i < steps; i++) {
        walk->action[i] = ppl_random_below(random, walk->actions);
        must(ppl_body_act(walk->body, walk->action[i], &seen, &why));
        walk->state[i + 1] = seen.state;
    }
    ppl_random_free(random);
}

static void replay(void *context, uint64_t count)
{
    struct walk *const walk = context;
    while (count--) {
        ppl_model_free(walk->model);
        must(ppl_model_new(walk->states, walk->actions, walk->prior, &walk->model, &why));
        must(ppl_model_reveal(walk->model, walk->body, &why));
        if (walk->adaptive)
            must(ppl_model_adapt(walk->model, &why));
        for (uint32_t i = 0; i < walk->steps; i++) {
            must(ppl_model_observe(walk->model, walk->state[i], walk->action[i], walk->state[i + 1],
                                   NULL, &why));
            double predicted = 0;
            double actual = 0;
            if (walk->with_gains)
                ppl_model_latest_gain(walk->model, &predicted, &actual);
        }
    }
}

/* The baseline: a full row of Dirichlet parameters, and its PIG worked out after each count. */
static void count_in_full_row(void *context, uint64_t count)
{
    const struct walk *const walk = context;
    double *const alpha = malloc(walk->states * sizeof *alpha);
    if (!alpha)
        abort();
    for (uint32_t i = 0; i < walk->states; i++)
        alpha[i] = 1;
    for (uint64_t i = 0; i < count; i++) {
        double bits = 0;
        alpha[walk->state[i % walk->steps]]++;
        must(ppl_pig_bits(walk->states, alpha, &bits));
        keep(bits);
    }
    free(alpha);
}

static double missing_bits(const ppl_model *model, ppl_body *body)
{
    double bits = 0;
    must(ppl_model_missing_bits(model, body, &bits, &why));
    return bits;
}

static void time_replay(struct walk *walk, const char *what, double baseline_ns)
{
    const double ns = best_ns(replay, walk) / walk->steps;
    row(what, ns, baseline_ns, "%.4g bits missing", missing_bits(walk->model, walk->body));
}

static void score(void *context, uint64_t count)
{
    const struct walk *const walk = context;
    while (count--)
        keep(missing_bits(walk->model, walk->body));
}

static void copy(void *context, uint64_t count)
{
    const struct walk *const walk = context;
    while (count--) {
        ppl_model *made = NULL;
        must(ppl_model_copy(walk->model, &made, &why));
        ppl_model_free(made);
    }
}

static void export(void *context, uint64_t count)
{
    const struct walk *const walk = context;
    FILE *const file = fopen("/dev/null", "w");
    while (file && count--)
        must(ppl_model_export(walk->model, file, &why));
    if (file)
        fclose(file);
}

static void time_world(struct walk *walk, const char *world, uint32_t steps, size_t priors)
{
    record(walk, world, steps);
    heading(named("Observing %u random steps of %s", steps, world),
            "ppl_pig_bits on a full row after each count");
    const double baseline_ns = best_ns(count_in_full_row, walk);
    for (size_t i = priors; i-- > 0;) {
        walk->prior = PRIORS[i];
        time_replay(walk, PRIORS[i], baseline_ns);
    }
    if (walk->states == SMALL) {
        walk->with_gains = true;
        time_replay(walk, "learned, asked for its gains", baseline_ns);
        walk->with_gains = false;
        walk->adaptive = true;
        time_replay(walk, "learned, adapting", baseline_ns);
        walk->adaptive = false;
    }
    const double rows = (double)ppl_model_states_seen(walk->model) * walk->actions;
    row("scoring, for each row", best_ns(score, walk) / walk->states / walk->actions, 0, "%s", "");
    row("copying, for each row seen", best_ns(copy, walk) / rows, 0, "%s", "");
    row("exporting, for each row seen", best_ns(export, walk) / rows, 0, "%s", "");
    ppl_body_free(walk->body);
}

int main(void)
{
    static struct walk walk;
    time_world(&walk, "maze", 3200, 2);
    time_world(&walk, "maze:20x20", MOST_STEPS, PRIOR_COUNT);
    time_world(&walk, "maze:300x300", MOST_STEPS, 2);
    time_world(&walk, "dense:500x1", MOST_STEPS / 4, 2);
    ppl_model_free(walk.model);
    return 0;
}
