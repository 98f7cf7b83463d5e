/*
 * Prints the tables of docs/hidden-states.md, with the explorer's default settings.
 *
 *     map-study RUNS SEED DATA [WORD]
 *
 * DATA is the folder of the published worlds, whose rows are left out where it lacks them. With a
 * word, only the rows whose title holds it are measured.
 */
#include "filter.h"
#include "worlds.h"

#include <math.h>
#include <ppl/model_type.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A walk is scored once the model has had this many steps to find its place. */
enum { SETTLING = 300, SHORT_RUN = 1400, LONG_RUN = 20000 };

#define EXACT 0.999
/* A random walk is so seldom at the end of a corridor that a map of the wrong length is EXACT. */
#define FLAWLESS 0.99998
#define GAP_CLOSED 0.9

struct world {
    const char *title;
    const char *spec, *file; /* a file is under DATA */
    world_fn *write;
    ppl_setting settings[2];
};

struct mapping {
    struct world world;
    const char *strategy;
    double least_right;        /* or 0, for a noisy world, which must close GAP_CLOSED instead */
    uint32_t every, most;      /* actions between tests, and before it is given up */
    uint32_t walk, fewer_runs; /* the test's steps; by how many times the runs are fewer */
};

// clang-format off
#define MAZE(name) {"`" name "`, `--robot walls`", .file = "micromouse/" name ".txt", .settings = {{"robot", "walls"}}}
#define POMDP(name) {"`" name "`", .file = "pomdp/" name}
#define NOISY_ROOM {"noisy room", .write = noisy_room}

static const struct mapping MAPPINGS[] = {
    {{"CSCG room", .file = "aliased/cscg-room.pomdp"}, "plan", EXACT, 10, 5000, 20000, 1},
    {{"`room`", .spec = "room"}, "plan", EXACT, 10, 5000, 20000, 1},
    {{"`room`", .spec = "room"}, "random", EXACT, 50, 20000, 20000, 2},
    {{"random graph", .write = random_graph}, "plan", EXACT, 50, 10000, 20000, 1},
    {{"`room --colours 0`", "room", .settings = {{"colours", "0"}}}, "plan", EXACT, 50, 10000, 20000, 2},
    {{"`room:20x20 --colours 6`", "room:20x20", .settings = {{"colours", "6"}}}, "plan", EXACT, 200, 16000, 200000, 2},
    {{"`room:100x1 --colours 0`", "room:100x1", .settings = {{"colours", "0"}}}, "plan", FLAWLESS, 100, 10000, 200000, 2},
    {MAZE("apec2019"), "plan", EXACT, 500, 50000, 200000, 4},
    {MAZE("alljapan-001-1980"), "plan", EXACT, 500, 50000, 200000, 4},
    {NOISY_ROOM, "plan", 0, 200, 20000, 5000, 2},
    {NOISY_ROOM, "random", 0, 200, 20000, 5000, 2},
};

static const struct world GAPS[] = {
    POMDP("4x3.pomdp"), POMDP("hallway.original.pomdp"), POMDP("hallway2.pomdp"), NOISY_ROOM};

static const struct world OTHERS[] = {
    POMDP("4x3.pomdp"), POMDP("cheese.pomdp"), POMDP("gridworld.mdp"),
    POMDP("hallway.original.pomdp"), POMDP("hallway2.pomdp"), POMDP("loadunload.pomdp"),
    POMDP("parr95.95.pomdp"), POMDP("shuttle.POMDP"), POMDP("test12.mdp"),
    POMDP("tiger.original.pomdp")};
// clang-format on

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static uint64_t runs, study_seed;
static const char *data, *word;

static bool is_wanted(const struct world *world)
{
    return strstr(world->title, word) &&
           (!world->file || access(named("%s/%s", data, world->file), R_OK) == 0);
}

static const char *spec_of(const struct world *world, ppl_seed seed)
{
    return world->write  ? world->write(seed)
           : world->file ? named("%s/%s", data, world->file)
                         : world->spec;
}

/* Memory is NULL for the default. */
static struct trip set_out(const struct world *world, uint64_t run, const char *strategy,
                           const char *memory)
{
    const ppl_seed seed = {study_seed, run};
    const ppl_setting settings[] = {
        {"strategy", strategy}, {memory ? "memory" : NULL, memory}, {0}};
    return start_trip(spec_of(world, seed), world->settings, settings, seed);
}

static ppl_status record_step(void *user, const ppl_step *step, ppl_error *error)
{
    (void)error;
    struct walk *const walk = user;
    walk->actions[walk->steps] = step->action;
    walk->seen[walk->steps++] = step->after->state;
    return PPL_OK;
}

static void travel(struct trip trip, uint32_t steps, struct walk *walk)
{
    const ppl_run_options options = {sizeof options, steps, .on_step = walk ? record_step : NULL,
                                     .user = walk};
    must(ppl_run(trip.agent, trip.body, &options, &why));
}

/* Random actions without memory. The walk comes after so many steps that no learner has met it. */
static struct walk walk_of(struct trip trip, uint32_t after, uint32_t steps)
{
    struct walk walk = {0, take(steps, sizeof *walk.actions), take(steps, sizeof *walk.seen)};
    if (after)
        travel(trip, after, NULL);
    travel(trip, steps, &walk);
    return walk;
}

static void end_walk(struct walk walk)
{
    free(walk.actions);
    free(walk.seen);
}

/* Of the map, which is what is exported. While the trees lead, the model's rows hold no memory. */
static struct score score_of(struct trip trip, const struct walk *walk, double least_right)
{
    const ppl_model *const model = ppl_agent_model(trip.agent);
    const ppl_model *const map = ppl_model_hidden_part(model);
    return follow_once(filter_of_model(map ? map : model), walk, SETTLING, least_right);
}

static struct filter *true_filter(const struct world *world, uint64_t run)
{
    return filter_of_file(spec_of(world, (ppl_seed){study_seed, run}));
}

struct outcome {
    double actions; /* infinite if it was given up */
    double states, right;
};

static struct outcome map_once(const struct mapping *task, uint64_t run)
{
    const struct trip plain = set_out(&task->world, run, "random", "0");
    const struct walk walk = walk_of(plain, task->most, task->walk);
    double most_bits = INFINITY;
    if (task->least_right == 0)
        most_bits =
            (1 - GAP_CLOSED) * score_of(plain, &walk, 0).loss_bits +
            GAP_CLOSED * follow_once(true_filter(&task->world, run), &walk, SETTLING, 0).loss_bits;
    end_trip(plain);

    const struct trip trip = set_out(&task->world, run, task->strategy, NULL);
    struct outcome outcome = {.actions = INFINITY};
    for (uint32_t taken = task->every; taken <= task->most && isinf(outcome.actions);
         taken += task->every) {
        travel(trip, task->every, NULL);
        const struct score score = score_of(trip, &walk, task->least_right);
        if (score.right > 0 && score.loss_bits <= most_bits)
            outcome.actions = taken;
    }
    outcome.states = ppl_model_states_seen(ppl_model_hidden_part(ppl_agent_model(trip.agent)));
    outcome.right = score_of(trip, &walk, 0).right;
    end_walk(walk);
    end_trip(trip);
    return outcome;
}

static int by_value(const void *one, const void *other)
{
    const double a = *(const double *)one;
    const double b = *(const double *)other;
    return (a > b) - (a < b);
}

static double quantile(double *values, size_t count, double share)
{
    qsort(values, count, sizeof *values, by_value);
    return values[(size_t)ceil(share * (double)count - 1e-9) - 1];
}

static uint64_t runs_of(uint32_t fewer)
{
    return (runs + fewer - 1) / fewer;
}

static void print_mapping(const struct mapping *task)
{
    const size_t count = (size_t)runs_of(task->fewer_runs);
    double *const actions = take(count, sizeof *actions);
    double *const states = take(count, sizeof *states);
    double least_right = 1;
    for (uint64_t run = 0; run < count; run++) {
        const struct outcome outcome = map_once(task, run);
        actions[run] = outcome.actions;
        states[run] = outcome.states;
        least_right = fmin(least_right, outcome.right);
    }
    printf("| %s | `%s` | %.0f |", task->world.title, task->strategy, (double)count);
    static const double SHARES[] = {0.5, 0.9, 0.95};
    for (size_t i = 0; i < COUNT_OF(SHARES); i++) {
        const double taken = quantile(actions, count, SHARES[i]);
        printf(isinf(taken) ? " over %.0f |" : " %.0f |", fmin(taken, task->most));
    }
    printf(" %.0f | %.1f%% |\n", quantile(states, count, 0.5), floor(1000 * least_right) / 10);
    free(actions);
    free(states);
}

/* The mean over the runs of the loss in the second half of so many random actions. */
static double loss_bits(const struct world *world, const char *memory, uint32_t steps,
                        uint64_t count)
{
    double bits = 0;
    for (uint64_t run = 0; run < count; run++) {
        const struct trip trip = set_out(world, run, "random", memory);
        travel(trip, steps, NULL);
        bits += ppl_explorer_loss_bits(trip.agent);
        end_trip(trip);
    }
    return bits / (double)count;
}

/* A seed gives the same random actions whatever the memory, so all columns are of the same steps.
 */
static void print_gap(const struct world *world)
{
    const uint64_t count = runs_of(4);
    double ideal = 0;
    for (uint64_t run = 0; run < count; run++) {
        const struct trip trip = set_out(world, run, "random", "0");
        const struct walk walk = walk_of(trip, 0, LONG_RUN);
        ideal +=
            follow_once(true_filter(world, run), &walk, LONG_RUN / 2, 0).loss_bits / (double)count;
        end_walk(walk);
        end_trip(trip);
    }
    const double without = loss_bits(world, "0", LONG_RUN, count);
    const double with = loss_bits(world, NULL, LONG_RUN, count);
    printf("| %s | %.3f | %.3f | %.3f | %.3f | %.1f%% |\n", world->title, without,
           loss_bits(world, "history", LONG_RUN, count), with, ideal,
           100 * (without - with) / (without - ideal));
}

static void print_other(const struct world *world)
{
    printf("| %s | %.3f | %.3f | %.3f | %.3f |\n", world->title,
           loss_bits(world, "history", SHORT_RUN, runs_of(4)),
           loss_bits(world, "auto", SHORT_RUN, runs_of(4)),
           loss_bits(world, "history", LONG_RUN, runs_of(10)),
           loss_bits(world, "auto", LONG_RUN, runs_of(10)));
}

int main(int argc, char **argv)
{
    must(argc > 3 ? PPL_OK : ppl_fail(&why, PPL_E_ARGUMENT, "give RUNS SEED DATA [WORD]"));
    must(ppl_parse_whole("runs", argv[1], 1, 100000, &runs, &why));
    must(ppl_parse_whole("seed", argv[2], 0, UINT64_MAX, &study_seed, &why));
    data = argv[3];
    word = argc > 4 ? argv[4] : "";
    setvbuf(stdout, NULL, _IOLBF, 0);

    puts("| World | Strategy | Runs | Median | 90% | 95% | States | Least right |\n"
         "|---|---|---|---|---|---|---|---|");
    for (size_t i = 0; i < COUNT_OF(MAPPINGS); i++)
        if (is_wanted(&MAPPINGS[i].world))
            print_mapping(MAPPINGS + i);
    puts("\n| World | No memory | `history` | `auto` | True filter | Gap closed |\n"
         "|---|---|---|---|---|---|");
    for (size_t i = 0; i < COUNT_OF(GAPS); i++)
        if (is_wanted(GAPS + i))
            print_gap(GAPS + i);
    puts("\n| World | `history`, 1,400 | `auto`, 1,400 | `history`, 20,000 | `auto`, 20,000 |\n"
         "|---|---|---|---|---|");
    for (size_t i = 0; i < COUNT_OF(OTHERS); i++)
        if (is_wanted(OTHERS + i))
            print_other(OTHERS + i);
    return 0;
}
