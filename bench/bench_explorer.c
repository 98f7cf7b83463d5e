/* A whole step of the explorer (choose, act, learn), with what the steps have left to learn. */
#include "harness.h"

#include <gsl/gsl_sort_float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct job {
    const char *world;
    const char *strategy;
    const char *prior;
    uint64_t steps;
    unsigned runs;
    ppl_setting more[2];
};

struct result {
    double ns;
    double missing_bits;
};

static struct trip set_out(const struct job *job, unsigned run)
{
    const ppl_setting settings[] = {
        {"strategy", job->strategy}, {"prior", job->prior}, job->more[0], job->more[1], {0}};
    const struct trip trip = start_trip(job->world, NULL, settings, (ppl_seed){2, run});
    must(ppl_explorer_reveal(trip.agent, trip.body, &why));
    return trip;
}

/* The time is that of the median run, from a learner that knows nothing. */
static struct result measure(struct job job)
{
    enum { MOST_RUNS = 64 };
    const ppl_run_options options = {.size = sizeof options, .steps = job.steps};
    float ns[MOST_RUNS];
    struct result result = {0};
    for (unsigned run = 0; run < job.runs && run < MOST_RUNS; run++) {
        const struct trip trip = set_out(&job, run);
        const double start = now_ns();
        must(ppl_run(trip.agent, trip.body, &options, &why));
        ns[run] = (float)((now_ns() - start) / (double)ppl_agent_progress(trip.agent)->steps);
        double bits = 0;
        must(ppl_model_missing_bits(ppl_explorer_model(trip.agent), trip.body, &bits, &why));
        result.missing_bits += bits / job.runs;
        end_trip(trip);
    }
    gsl_sort_float(ns, 1, job.runs);
    result.ns = ns[job.runs / 2];
    return result;
}

static void show(const char *what, struct result result, double baseline_ns)
{
    row(what, result.ns, baseline_ns, "%.1f bits missing", result.missing_bits);
}

static void each_strategy(void)
{
    heading("A step of each strategy: 6x6 mazes, crp:0.25, 3,200 steps", "vi");
    struct job job = {"maze", "vi", "crp:0.25", 3200, 40, {{0}}};
    const struct result vi = measure(job);
    for (uint32_t i = 0; ppl_strategy_at(i); i++) {
        job.strategy = ppl_strategy_at(i)->name;
        show(job.strategy, strcmp(job.strategy, "vi") == 0 ? vi : measure(job), vi.ns);
    }
}

static void each_prior_and_option(void)
{
    heading("A step of plan with each prior and option: 6x6 mazes, 3,200 steps", "crp:0.25");
    const struct job plain = {"maze", "plan", "crp:0.25", 3200, 40, {{0}}};
    const struct result crp = measure(plain);
    const char *const priors[] = {"crp:0.25", "eb-crp", "dirichlet:1", "neighbours:0.25",
                                  "learned"};
    for (size_t i = 0; i < sizeof priors / sizeof *priors; i++) {
        struct job job = plain;
        job.prior = priors[i];
        show(job.prior, i == 0 ? crp : measure(job), crp.ns);
    }
    show("123, in 1-2-3 worlds, 400 steps",
         measure((struct job){"123", "plan", "123", 400, 40, {{0}}}), crp.ns);

    const ppl_setting options[][2] = {{{"adapt", "yes"}},
                                      {{"memory", "1"}},
                                      {{"memory", "auto"}},
                                      {{"then", "predictable"}, {"gain-threshold", "0.1"}}};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        struct job job = plain;
        job.more[0] = options[i][0];
        job.more[1] = options[i][1];
        show(named("crp:0.25, %s %s", job.more[0].name, job.more[0].value), measure(job), crp.ns);
    }
}

/* The cost of vi grows with the states met, so it is timed on a model that has met them all. */
static double vi_step_ns(const char *world)
{
    enum { STEPS = 400 };
    const struct trip vi = set_out(&(struct job){world, "vi", "crp:0.25", 0, 1, {{0}}}, 0);
    const struct trip guide = set_out(&(struct job){world, "plan", "crp:0.25", 0, 1, {{0}}}, 0);
    ppl_observation seen;
    must(ppl_body_reset(guide.body, &seen, &why));
    must(ppl_agent_begin(vi.agent, &seen, &why));
    must(ppl_agent_begin(guide.agent, &seen, &why));
    for (uint32_t left = 80 * ppl_body_describe(guide.body)->states; left > 0; left--) {
        uint32_t action = 0;
        must(ppl_agent_choose(guide.agent, &action, &why));
        must(ppl_body_act(guide.body, action, &seen, &why));
        must(ppl_agent_observe(guide.agent, action, &seen, &why));
        must(ppl_agent_observe(vi.agent, action, &seen, &why));
    }

    const ppl_run_options options = {.size = sizeof options, .steps = STEPS};
    const double start = now_ns();
    must(ppl_run(vi.agent, guide.body, &options, &why));
    const double ns = (now_ns() - start) / STEPS;
    end_trip(guide);
    end_trip(vi);
    return ns;
}

static void each_size(void)
{
    heading("A step of plan as the maze grows, over 80 steps a room", "vi under crp:0.25");
    const unsigned sides[] = {6, 20, 50};
    for (size_t i = 0; i < sizeof sides / sizeof *sides; i++) {
        const char *const world = named("maze:%ux%u", sides[i], sides[i]);
        const double vi_ns = vi_step_ns(world);
        struct job job = {world,          "plan", "crp:0.25", 80ULL * sides[i] * sides[i],
                          150 / sides[i], {{0}}};
        row(named("%s, vi", world), vi_ns, vi_ns, "once the rooms have been met");
        show(named("%s, crp:0.25", world), measure(job), vi_ns);
        job.prior = "learned";
        show(named("%s, learned", world), measure(job), vi_ns);
    }
}

static void explore_a_million_rooms(void *context, uint64_t steps)
{
    const char *const prior = context;
    const struct result small = measure((struct job){"maze:20x20", "plan", prior, 32000, 7, {{0}}});
    show(named("maze:1000x1000, %s", prior),
         measure((struct job){"maze:1000x1000", "plan", prior, steps, 1, {{0}}}), small.ns);
    fflush(stdout);
}

static void at_a_million_rooms(void)
{
    heading("A step of plan over ten million steps", "the same at 400 rooms");
    char priors[][16] = {"crp:0.25", "learned"};
    for (size_t i = 0; i < sizeof priors / sizeof *priors; i++) {
        fflush(stdout);
        const struct cost cost = run_alone(explore_a_million_rooms, priors[i], 10000000);
        row("  the whole run", cost.ns, 0, "%.0f MB at the peak, world included", cost.peak_mb);
    }
}

struct stopwatch {
    float *ns;
    size_t count;
    double last;
};

static ppl_status lap(void *user, const ppl_step *step, ppl_error *error)
{
    (void)step;
    (void)error;
    struct stopwatch *const watch = user;
    const double now = now_ns();
    watch->ns[watch->count++] = (float)(now - watch->last);
    watch->last = now;
    return PPL_OK;
}

static void latency(const char *world, const char *prior)
{
    enum { STEPS = 200000 };
    static float ns[STEPS];
    const struct trip trip = set_out(&(struct job){world, "plan", prior, 0, 1, {{0}}}, 0);
    const uint32_t states = ppl_body_describe(trip.body)->states;
    must(ppl_agent_reserve(trip.agent, states, 16 * states, &why));

    struct stopwatch watch = {ns, 0, now_ns()};
    const ppl_run_options options = {sizeof options, STEPS, .on_step = lap, .user = &watch};
    must(ppl_run(trip.agent, trip.body, &options, &why));
    gsl_sort_float(ns, 1, STEPS);
    const double median = ns[STEPS / 2];
    row(named("%s, %s", world, prior), median, 0, "99%%: %.1fx, 99.9%%: %.1fx the median",
        ns[STEPS - STEPS / 100] / median, ns[STEPS - STEPS / 1000] / median);
    end_trip(trip);
}

int main(void)
{
    each_strategy();
    each_prior_and_option();
    each_size();
    heading("The median step of plan and the slowest, with memory reserved",
            "none; a clock reading is included");
    const char *const worlds[] = {"maze:6x6", "maze:50x50", "maze:300x300", "chain:20000"};
    for (size_t i = 0; i < sizeof worlds / sizeof *worlds; i++) {
        latency(worlds[i], "crp:0.25");
        latency(worlds[i], "learned");
    }
    at_a_million_rooms();
    return EXIT_SUCCESS;
}
