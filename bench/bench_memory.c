/* A step with memory against one without, early and late in a run; and multi-step prediction. */
#include "harness.h"

#include <ppl/explorer.h>
#include <ppl/prediction.h>
#include <stdlib.h>
#include <string.h>

static struct trip start(const char *spec, const char *memory)
{
    const ppl_seed seed = {1, 0};
    const ppl_setting settings[] = {{strcmp(memory, "mixture") ? "memory" : "model", memory},
                                    {NULL, NULL}};
    return start_trip(spec, NULL, settings, seed);
}

/* The time for each of the steps from the present one up to last. */
static double run_until(struct trip run, uint64_t last)
{
    const ppl_run_options options = {.size = sizeof options,
                                     .steps = last - ppl_agent_progress(run.agent)->steps};
    const double begun = now_ns();
    must(ppl_run(run.agent, run.body, &options, &why));
    return (now_ns() - begun) / (double)options.steps;
}

static void bench_steps(const char *spec)
{
    static const uint64_t lengths[] = {50000, 1000000};
    static const char *const depths[] = {"0", "2", "history", "mixture"};
    double plain_ns[2] = {0};
    heading(named("Memory in %s", spec), "the same steps with memory 0");
    for (size_t depth = 0; depth < sizeof depths / sizeof *depths; depth++) {
        const struct trip run = start(spec, depths[depth]);
        for (size_t i = 0; i < 2; i++) {
            const double ns = run_until(run, lengths[i]);
            ppl_memory_usage usage = {0};
            if (depth == 0)
                plain_ns[i] = ns;
            else
                ppl_memory_measure(ppl_explorer_memory(run.agent), &usage);
            row(named("memory %s, to step %.0f", depths[depth], (double)lengths[i]), ns,
                plain_ns[i], "loss %.3f bits, %.0f contexts, %.1f MB",
                ppl_explorer_loss_bits(run.agent), (double)usage.contexts,
                (double)usage.bytes / 1e6);
        }
        end_trip(run);
    }
}

enum { LENGTH = 10, SCORED_STEPS = 2000 };

struct query {
    const ppl_model *model;
    double *probabilities;
};

static void predict(void *context, uint64_t count)
{
    static const uint32_t actions[LENGTH] = {0, 1, 1, 2, 1, 0, 3, 0, 1, 2};
    const struct query *const query = context;
    while (count--)
        must(ppl_prediction_after(query->model, 0, LENGTH, actions,
                                  ppl_prediction_outcomes(query->model), query->probabilities,
                                  &why));
}

static ppl_status score_step(void *accuracy, const ppl_step *step, ppl_error *error)
{
    return ppl_accuracy_observe(accuracy, step->action, step->after, error);
}

static void bench_prediction(const char *spec)
{
    const struct trip run = start(spec, "0");
    const uint32_t states = ppl_body_describe(run.body)->states;
    run_until(run, 100 * (uint64_t)states);
    struct query query = {ppl_explorer_model(run.agent), calloc(states, sizeof(double))};
    must(query.probabilities ? PPL_OK : PPL_E_MEMORY);
    const double exact_ns = best_ns(predict, &query);
    row(named("%s, exact", spec), exact_ns, exact_ns, "%u states", states);
    free(query.probabilities);

    ppl_accuracy *accuracy = NULL;
    must(ppl_accuracy_new(query.model, LENGTH, 1, &accuracy, &why));
    must(ppl_accuracy_begin(accuracy, ppl_body_latest(run.body), &why));
    const ppl_run_options options = {
        .size = sizeof options, .steps = SCORED_STEPS, .on_step = score_step, .user = accuracy};
    const double begun = now_ns();
    must(ppl_run(run.agent, run.body, &options, &why));
    const double ns = (now_ns() - begun) / SCORED_STEPS;
    ppl_accuracy_score score;
    must(ppl_accuracy_at(accuracy, LENGTH, &score, &why));
    row(named("%s, scored", spec), ns, exact_ns, "%.0f%% right", 100 * score.accuracy);
    ppl_accuracy_free(accuracy);
    end_trip(run);
}

int main(void)
{
    bench_steps("arena:rectangle");
    bench_steps("maze:20x20");
    heading("A prediction ten actions ahead", "the exact distribution");
    bench_prediction("maze");
    bench_prediction("maze:50x50");
    return 0;
}
