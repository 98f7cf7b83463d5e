/* A whole step of the dirichlet-q agent, world included, with how well it learns. */
#include "harness.h"

#include <ppl/dirichlet_q.h>
#include <stdio.h>
#include <stdlib.h>

enum { TRIALS = 45, RUNS = 200, ROOM_SIDE = 64 };

struct study {
    const char *name;
    const char *spec;
    ppl_setting world[4];
    ppl_setting agent[2];
};

struct pair {
    ppl_body *body;
    ppl_agent *agent;
};

static struct pair open_pair(const struct study *study, uint64_t run)
{
    const ppl_seed seed = {1, run};
    struct pair pair = {0};
    must(ppl_body_open(study->spec, study->world, seed, NULL, &pair.body, &why));
    must(ppl_agent_new(ppl_dirichlet_q_type(), ppl_body_describe(pair.body), study->agent, seed,
                       &pair.agent, &why));
    return pair;
}

static void close_pair(struct pair pair)
{
    ppl_agent_free(pair.agent);
    ppl_body_free(pair.body);
}

/* Only the runs are timed, and the fastest a step is kept, as best_ns does. */
static void bench_experiment(const struct study *study)
{
    double excess = 0;
    double ns = 0;
    uint64_t steps = 0;
    double best = 0;
    for (uint64_t run = 0; run < RUNS; run++) {
        const struct pair pair = open_pair(study, run);
        const ppl_run_options options = {.size = sizeof options, .episodes = TRIALS};
        const double start = now_ns();
        must(ppl_run(pair.agent, pair.body, &options, &why));
        ns += now_ns() - start;
        const uint64_t taken = ppl_agent_progress(pair.agent)->steps;
        steps += taken;
        excess += (double)(taken - 3 * (uint64_t)TRIALS) / RUNS; /* each lamp is 3 moves away */
        close_pair(pair);
        if ((run + 1) % (RUNS / 5) == 0) {
            best = best == 0 || ns / (double)steps < best ? ns / (double)steps : best;
            ns = 0;
            steps = 0;
        }
    }
    row(study->name, best, 0, "%.0f excess steps in %d trials", excess, TRIALS);
}

static void take_steps(void *context, uint64_t count)
{
    const struct pair *const pair = context;
    const ppl_run_options options = {.size = sizeof options, .steps = count};
    must(ppl_run(pair->agent, pair->body, &options, &why));
}

static void bench_room(void)
{
    const char *const path = scratch_path("room.map");
    FILE *const file = fopen(path, "w");
    if (!file)
        exit(EXIT_FAILURE);
    fprintf(file, "type octile\nheight %d\nwidth %d\nmap\n", ROOM_SIDE, ROOM_SIDE);
    for (int cell = 1; cell <= ROOM_SIDE * ROOM_SIDE; cell++)
        fputs(cell % ROOM_SIDE ? "." : ".\n", file);
    fclose(file);

    const struct study study = {.spec = path,
                                .world = {{"robot", "light"}, {"start", "0,0"}, {"lamp", "40,50"}}};
    struct pair pair = open_pair(&study, 0);
    const double ns = best_ns(take_steps, &pair);
    const ppl_progress *const progress = ppl_agent_progress(pair.agent);
    row(named("an open room of %dx%d", ROOM_SIDE, ROOM_SIDE), ns, 0, "%.0f steps a trial",
        (double)progress->steps / (double)progress->episodes);
    close_pair(pair);
}

int main(void)
{
    static const struct study studies[] = {
        {.name = "corridors", .spec = "corridors"},
        {.name = "corridors, noise 0.1", .spec = "corridors", .world = {{"noise", "0.1"}}},
        {.name = "corridors, 7 categories", .spec = "corridors", .world = {{"categories", "7"}}},
        {.name = "corridors, gain 1", .spec = "corridors", .agent = {{"gain", "1"}}},
        {.name = "corridors, redistributing",
         .spec = "corridors",
         .agent = {{"redistribute", "0.5"}}},
        {.name = "corridors, discounted error",
         .spec = "corridors",
         .agent = {{"error-discount", "0.5"}}},
    };
    heading("A dirichlet-q step, world included", "nothing; compare the bare Q-learning step");
    for (size_t i = 0; i < sizeof studies / sizeof studies[0]; i++)
        bench_experiment(&studies[i]);
    bench_room();
    return 0;
}
