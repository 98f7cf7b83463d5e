/* The context agent and the memory of situations, on small and large inputs. */
#include "harness.h"

#include <math.h>
#include <ppl/context_agent.h>
#include <ppl/dirichlet.h>
#include <ppl/dirichlet_q.h>
#include <stdio.h>
#include <stdlib.h>

enum { TRIALS = 45, STREAM = 4096, PHASE = 256 };

typedef struct study {
    const char *spec;
    const ppl_setting *settings;
    const ppl_agent_type *type;
    ppl_body *body;
    ppl_agent *agent;
    double steps, excess, runs;
} study;

static void open_run(study *s)
{
    const ppl_seed seed = {1, (uint64_t)s->runs++};
    ppl_agent_free(s->agent);
    ppl_body_free(s->body);
    must(ppl_body_open(s->spec, s->settings, seed, NULL, &s->body, &why));
    must(ppl_agent_new(s->type, ppl_body_describe(s->body), NULL, seed, &s->agent, &why));
}

/* Runs whole experiments for 0.2 s or one at least, and returns the time of a step. */
static double experiment_ns(study *s)
{
    const ppl_run_options trial = {.size = sizeof trial, .episodes = 1};
    double spent = 0;
    while (spent < 2e8) {
        open_run(s);
        for (int i = 0; i < TRIALS; i++) {
            const double start = now_ns();
            must(ppl_run(s->agent, s->body, &trial, &why));
            spent += now_ns() - start;
            uint32_t fewest = 0;
            ppl_body_fewest_steps(s->body, &fewest);
            s->steps += (double)ppl_agent_progress(s->agent)->episode_steps;
            s->excess += (double)ppl_agent_progress(s->agent)->episode_steps - fewest;
        }
    }
    return spent / s->steps;
}

static void go_on(void *context, uint64_t count)
{
    const study *s = context;
    must(ppl_run(s->agent, s->body, &(ppl_run_options){sizeof(ppl_run_options), .steps = count},
                 &why));
}

/* Returns the time of a step once all is learned. */
static double time_agent(const char *name, study s, double baseline_ns)
{
    const double learning = experiment_ns(&s);
    const double steady = best_ns(go_on, &s);
    row(named("%s, 45 trials", name), learning, baseline_ns, "%.0f excess steps",
        s.excess / s.runs);
    row(named("%s, later", name), steady, baseline_ns, "steady state");
    ppl_agent_free(s.agent);
    ppl_body_free(s.body);
    return steady;
}

/* A square floor with a pillar on one cell in seven, clear around its rim so that all is joined. */
static void write_floor(FILE *file, int side)
{
    ppl_random *random = NULL;
    must(ppl_random_new((ppl_seed){1, (uint64_t)side}, PPL_RANDOM_USER, &random, &why));
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            const bool rim = x == 0 || y == 0 || x == side - 1 || y == side - 1;
            const bool lane = x == side / 2;
            fputc(!rim && !lane && ppl_random_below(random, 7) == 0 ? '#' : '.', file);
        }
        fputc('\n', file);
    }
    ppl_random_free(random);
}

static void time_floor(int side, const char *noise, double baseline_ns)
{
    const ppl_setting settings[] = {{"robot", "light"},
                                    {noise, "0.05"},
                                    {"start", "0,0"},
                                    {"lamp", named("%d,%d", side / 2, side / 2)},
                                    {"lamp", named("%d,%d", side - 1, side / 3)},
                                    {NULL, NULL}};
    time_agent(named("context, %dx%d, %s", side, side, noise),
               (study){written(write_floor, side), settings, .type = ppl_context_agent_type()},
               baseline_ns);
}

static void write_corridor(FILE *file, int length)
{
    for (int x = 0; x <= length; x++)
        fputc(x < length ? '.' : '\n', file);
}

/* The lamp is in view all the way, so every step weighs the lamps again. */
static double time_corridor(int length, double baseline_ns)
{
    const ppl_setting settings[] = {
        {"robot", "light"}, {"start", "0,0"}, {"lamp", named("%d,0", length - 1)}, {NULL, NULL}};
    return time_agent(
        named("a corridor of %d", length),
        (study){written(write_corridor, length), settings, .type = ppl_context_agent_type()},
        baseline_ns);
}

typedef struct stream {
    ppl_situations *memory;
    ppl_dirichlet *single;
    uint32_t categories[STREAM];
    double *p;
    double bits;
    uint64_t count;
} stream;

static void feed(void *context, uint64_t count)
{
    stream *s = context;
    for (uint64_t i = 0; i < count; i++) {
        const uint32_t category = s->categories[s->count++ % STREAM];
        if (s->memory) {
            must(ppl_situations_predict(s->memory, 0, s->p, &why));
            must(ppl_situations_observe(s->memory, 0, category, &why));
        } else {
            ppl_dirichlet_mean(s->single, s->p);
            must(ppl_dirichlet_observe(s->single, category, &why));
        }
        s->bits -= log2(s->p[category]);
    }
}

/* Each situation favours one category, but one observation in ten is drawn evenly. */
static void time_stream(uint32_t situations)
{
    double p[16];
    stream s = {.p = p};
    ppl_random *random = NULL;
    must(ppl_random_new((ppl_seed){1, 0}, PPL_RANDOM_USER, &random, &why));
    for (uint32_t i = 0; i < STREAM; i++)
        s.categories[i] = ppl_random_below(random, 10) ? i / PHASE % situations
                                                       : ppl_random_below(random, situations);
    ppl_random_free(random);

    must(ppl_dirichlet_new(situations, NULL, &s.single, &why));
    const double single = best_ns(feed, &s);
    row(named("one Dirichlet, %u situations", situations), single, 0, "%.2f bits a step",
        s.bits / (double)s.count);
    s.bits = 0;
    s.count = 0;
    const ppl_situations_options options = {.size = sizeof options, .categories = situations};
    must(ppl_situations_new(&options, &s.memory, &why));
    const double ns = best_ns(feed, &s);
    row(named("the memory, %u situations", situations), ns, single, "%.2f bits a step",
        s.bits / (double)s.count);
    ppl_situations_free(s.memory);
    ppl_dirichlet_free(s.single);
}

int main(void)
{
    heading("A step of the context agent, world included", "a later step of dirichlet-q");
    const double paper = time_agent("dirichlet-q, corridors",
                                    (study){"corridors", .type = ppl_dirichlet_q_type()}, 0);
    time_agent("context, corridors", (study){"corridors", .type = ppl_context_agent_type()}, paper);
    for (int side = 16; side <= 256; side *= 4)
        time_floor(side, "noise", paper);
    for (int side = 32; side <= 128; side *= 4)
        time_floor(side, "obstacle-noise", paper);

    heading("A step of the context agent in a corridor", "a later step in the shorter one");
    time_corridor(10000, time_corridor(1000, 0));

    heading("Predicting and observing in a stream that changes", "one Dirichlet");
    time_stream(2);
    time_stream(16);
    return EXIT_SUCCESS;
}
