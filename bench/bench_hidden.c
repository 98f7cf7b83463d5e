/* Hidden states: a whole run against dense Baum-Welch, and what a step costs early and late. */
#include "harness.h"

#include <math.h>
#include <ppl/model_type.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define CSCG_ROOM "../shared/data/aliased/cscg-room.pomdp"

enum { MAPPING_STEPS = 1000, MAPPING_RUNS = 5 };

/* The baseline has the 5,000 random actions that it needs, and twice the states of the room. */
enum { STEPS = 5000, STATES = 96, ACTIONS = 4, COLOURS = 4, ITERATIONS = 100 };

struct tables {
    double moves[ACTIONS][STATES][STATES], shows[STATES][COLOURS];
};

static struct {
    uint32_t action[STEPS], seen[STEPS];
    double alpha[STEPS + 1][STATES], scale[STEPS];
    struct tables model, counts;
} dense;

static void normalise(const double *counts, size_t size, double *row)
{
    double total = 0;
    for (size_t i = 0; i < size; i++)
        total += counts[i] + 1e-6;
    for (size_t i = 0; i < size; i++)
        row[i] = (counts[i] + 1e-6) / total;
}

static void maximise(void)
{
    for (int i = 0; i < STATES; i++) {
        for (int action = 0; action < ACTIONS; action++)
            normalise(dense.counts.moves[action][i], STATES, dense.model.moves[action][i]);
        normalise(dense.counts.shows[i], COLOURS, dense.model.shows[i]);
        dense.alpha[0][i] = 1.0 / STATES;
    }
    memset(&dense.counts, 0, sizeof dense.counts);
}

/* Returns the loss in bits a step. */
static double forward(void)
{
    double bits = 0;
    for (int t = 0; t < STEPS; t++) {
        double *const next = memset(dense.alpha[t + 1], 0, sizeof dense.alpha[t]);
        for (int i = 0; i < STATES; i++)
            for (int j = 0; j < STATES; j++)
                next[j] += dense.alpha[t][i] * dense.model.moves[dense.action[t]][i][j];
        dense.scale[t] = 0;
        for (int j = 0; j < STATES; j++)
            dense.scale[t] += next[j] *= dense.model.shows[j][dense.seen[t]];
        for (int j = 0; j < STATES; j++)
            next[j] /= dense.scale[t];
        bits -= log2(dense.scale[t]);
    }
    return bits / STEPS;
}

static void backward(void)
{
    double beta[STATES];
    double onward[STATES];
    for (int j = 0; j < STATES; j++)
        beta[j] = 1;
    for (int t = STEPS - 1; t >= 0; t--) {
        for (int j = 0; j < STATES; j++) {
            dense.counts.shows[j][dense.seen[t]] += dense.alpha[t + 1][j] * beta[j];
            onward[j] = beta[j] * dense.model.shows[j][dense.seen[t]] / dense.scale[t];
        }
        for (int i = 0; i < STATES; i++) {
            double sum = 0;
            for (int j = 0; j < STATES; j++) {
                const double path = dense.model.moves[dense.action[t]][i][j] * onward[j];
                dense.counts.moves[dense.action[t]][i][j] += dense.alpha[t][i] * path;
                sum += path;
            }
            beta[i] = sum;
        }
    }
}

/* Each state starts near one colour. Returns the loss on the steps that it was fitted to. */
static double baum_welch(const char *spec)
{
    const ppl_seed seed = {1, 0};
    ppl_body *body = NULL;
    ppl_random *random = NULL;
    ppl_observation seen;
    must(ppl_body_open(spec, NULL, seed, NULL, &body, &why));
    must(ppl_random_new(seed, PPL_RANDOM_USER, &random, &why));
    must(ppl_body_reset(body, &seen, &why));
    for (int t = 0; t < STEPS; t++) {
        dense.action[t] = ppl_random_below(random, ACTIONS);
        must(ppl_body_act(body, dense.action[t], &seen, &why));
        dense.seen[t] = seen.state;
    }
    for (int i = 0; i < STATES; i++) {
        for (int k = 0; k < ACTIONS * STATES; k++)
            dense.counts.moves[k / STATES][i][k % STATES] = ppl_random_uniform(random);
        for (int colour = 0; colour < COLOURS; colour++)
            dense.counts.shows[i][colour] = colour == i % COLOURS ? 1 : 0.01;
    }
    double bits = 0;
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        maximise();
        bits = forward();
        backward();
    }
    ppl_random_free(random);
    ppl_body_free(body);
    return bits;
}

/* This thread's own time, so that a busy machine does not pass for a long step. */
static double cpu_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

struct run {
    struct trip trip;
    double latest_ns, longest_ns;
};

static struct run start(const char *spec, const ppl_setting *world, const char *memory,
                        uint64_t number)
{
    const ppl_seed seed = {1, number};
    const ppl_setting settings[] = {{"memory", memory}, {NULL, NULL}};
    return (struct run){.trip = start_trip(spec, world, settings, seed)};
}

static ppl_status time_step(void *user, const ppl_step *step, ppl_error *error)
{
    (void)step, (void)error;
    struct run *const run = user;
    const double now = cpu_ns();
    run->longest_ns = fmax(run->longest_ns, now - run->latest_ns);
    run->latest_ns = now;
    return PPL_OK;
}

/* The mean time of the steps from the present one up to last. Timing each adds about 0.3 us. */
static double run_until(struct run *run, uint64_t last, bool times_each)
{
    const ppl_run_options options = {sizeof options,
                                     last - ppl_agent_progress(run->trip.agent)->steps,
                                     .on_step = times_each ? time_step : NULL, .user = run};
    const double begun = run->latest_ns = cpu_ns();
    run->longest_ns = 0;
    must(ppl_run(run->trip.agent, run->trip.body, &options, &why));
    return (cpu_ns() - begun) / (double)options.steps;
}

static uint32_t hidden_states(struct run run)
{
    return ppl_model_states_seen(ppl_model_hidden_part(ppl_agent_model(run.trip.agent)));
}

static void bench_whole_run(const char *spec)
{
    heading(named("Mapping %s", spec), "dense Baum-Welch");
    double begun = cpu_ns();
    const double bits = baum_welch(spec);
    const double baseline_ns = cpu_ns() - begun;
    row(named("Baum-Welch, %d states, %d random actions", STATES, STEPS), baseline_ns, 0,
        "%d iterations, loss %.3f bits", ITERATIONS, bits);

    double loss_bits = 0;
    double states = 0;
    begun = cpu_ns();
    for (uint64_t number = 0; number < MAPPING_RUNS; number++) {
        struct run run = start(spec, NULL, "auto", number);
        run_until(&run, MAPPING_STEPS, false);
        loss_bits += ppl_explorer_loss_bits(run.trip.agent) / MAPPING_RUNS;
        states += (double)hidden_states(run) / MAPPING_RUNS;
        end_trip(run.trip);
    }
    row(named("the explorer, %d actions", MAPPING_STEPS), (cpu_ns() - begun) / MAPPING_RUNS,
        baseline_ns, "%.1f states, loss %.3f bits", states, loss_bits);
}

static const uint64_t LENGTHS[] = {2000, 20000, 200000};
#define STRETCHES (sizeof LENGTHS / sizeof *LENGTHS)

static void bench_steps(const char *title, const char *spec, const ppl_setting *world,
                        size_t stretches)
{
    heading(named("Hidden states in %s", title), "the first steps");
    struct run run = start(spec, world, "auto", 0);
    double first_ns = 0;
    for (size_t i = 0; i < stretches; i++) {
        const double ns = run_until(&run, LENGTHS[i], true);
        first_ns = i ? first_ns : ns;
        row(named("to step %.0f", (double)LENGTHS[i]), ns, first_ns,
            "%u states, longest step %.1f ms", hidden_states(run), run.longest_ns / 1e6);
    }
    end_trip(run.trip);
}

static void bench_nothing_hidden(const char *spec)
{
    heading(named("Memory auto in %s, which hides nothing", spec), "memory history");
    struct run trees = start(spec, NULL, "history", 0);
    struct run all = start(spec, NULL, "auto", 0);
    for (size_t i = 0; i <= STRETCHES; i++) {
        const uint64_t last = i < STRETCHES ? LENGTHS[i] : 10 * LENGTHS[i - 1];
        const double ns = run_until(&all, last, false);
        row(named("to step %.0f", (double)last), ns, run_until(&trees, last, false),
            "loss %.3f bits", ppl_explorer_loss_bits(all.trip.agent));
    }
    end_trip(trees.trip);
    end_trip(all.trip);
}

int main(void)
{
    bench_whole_run(access(CSCG_ROOM, R_OK) == 0 ? CSCG_ROOM : "room");
    bench_steps("a room", "room", NULL, STRETCHES);
    bench_steps("a noisy room", "room",
                (const ppl_setting[]){{"slip", "0.05"}, {"noise", "0.05"}, {NULL, NULL}},
                STRETCHES);
    bench_steps("a maze of 16 by 16, sensed by its walls", "maze:16x16",
                (const ppl_setting[]){{"robot", "walls"}, {NULL, NULL}}, STRETCHES - 1);
    bench_nothing_hidden("maze");
    return 0;
}
