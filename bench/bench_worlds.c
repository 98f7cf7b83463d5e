/* Each body's step, and the time to build a world or read its file. */
#include "harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define SETTINGS(...) ((const ppl_setting[]){__VA_ARGS__, {NULL, NULL}})
enum { PLAIN_STATES = 36, PLAIN_ACTIONS = 4, SCRIPT = 65536 };

static const ppl_seed seed = {.study = 1};

/* Actions are drawn beforehand, so that only the body is timed. */
struct walk {
    ppl_body *body;
    uint16_t actions[SCRIPT];
    uint64_t taken;
};

static void walk_on(void *context, uint64_t count)
{
    struct walk *const walk = context;
    ppl_observation seen = {.episode_end = !ppl_body_latest(walk->body)};
    for (uint64_t i = 0; i < count; i++) {
        if (seen.episode_end)
            must(ppl_body_reset(walk->body, &seen, &why));
        if (ppl_body_act(walk->body, walk->actions[walk->taken++ % SCRIPT], &seen, &why))
            must(PPL_E_PROTOCOL);
    }
}

static ppl_body *open_body(const char *spec, const ppl_setting *settings)
{
    ppl_body *body = NULL;
    must(ppl_body_open(spec, settings, seed, NULL, &body, &why));
    return body;
}

/* Times a step, and frees the body. */
static double step_ns(ppl_body *body)
{
    static struct walk walk;
    ppl_random *random = NULL;
    must(ppl_random_new(seed, PPL_RANDOM_USER, &random, &why));
    walk.body = body;
    for (size_t i = 0; i < SCRIPT; i++)
        walk.actions[i] = (uint16_t)ppl_random_below(random, ppl_body_describe(body)->actions);
    const double ns = best_ns(walk_on, &walk);
    ppl_random_free(random);
    ppl_body_free(body);
    return ns;
}

/* The baseline: a full table of chances, searched from the start of the row. */
struct plain {
    double chances[PLAIN_STATES][PLAIN_ACTIONS][PLAIN_STATES];
    ppl_random *random;
    uint32_t state;
};

static ppl_status plain_reset(void *self, ppl_observation *seen, ppl_error *error)
{
    (void)error;
    seen->state = ((struct plain *)self)->state = 0;
    return PPL_OK;
}

static ppl_status plain_act(void *self, uint32_t action, ppl_observation *seen, ppl_error *error)
{
    (void)error;
    struct plain *const plain = self;
    const double *const chances = plain->chances[plain->state][action];
    uint32_t next = 0;
    for (double left = ppl_random_uniform(plain->random) - chances[0];
         left >= 0 && next < PLAIN_STATES - 1;)
        left -= chances[++next];
    seen->state = plain->state = next;
    return PPL_OK;
}

static double plain_step_ns(void)
{
    static struct plain plain;
    const ppl_body_type type = {.size = sizeof type, .reset = plain_reset, .act = plain_act};
    ppl_body *const maze = open_body("maze", NULL);
    for (uint32_t state = 0; state < PLAIN_STATES; state++)
        for (uint32_t action = 0; action < PLAIN_ACTIONS; action++) {
            ppl_outcomes outcomes;
            must(ppl_body_outcomes(maze, state, action, &outcomes, &why));
            for (uint32_t i = 0; i < outcomes.count; i++)
                plain.chances[state][action][outcomes.states[i]] = outcomes.probabilities[i];
        }
    ppl_body *body = NULL;
    must(ppl_random_new(seed, PPL_RANDOM_BODY, &plain.random, &why));
    must(ppl_body_new(&type, ppl_body_describe(maze), &plain, &body, &why));
    const double ns = step_ns(body);
    ppl_random_free(plain.random);
    ppl_body_free(maze);
    return ns;
}

static void write_grid(FILE *file, int size)
{
    const int side = (int)sqrt(size);
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++)
            fputs(x % 2 && y % 2 && (x * 7 + y * 3) % 5 ? "#" : ".", file);
        fputs("\n", file);
    }
}

static void write_moving_ai(FILE *file, int size)
{
    const int side = (int)sqrt(size);
    fprintf(file, "type octile\nheight %d\nwidth %d\nmap\n", side, side);
    for (int cell = 0; cell < side * side; cell++)
        fprintf(file, "%c%s", cell % 7 ? '.' : '@', (cell + 1) % side ? "" : "\n");
}

static void write_micromouse(FILE *file, int size)
{
    const int side = (int)sqrt(size);
    for (int line = 0; line <= 2 * side; line++) {
        for (int x = 0; x < side; x++)
            if (line % 2)
                fputs(x == 0 || (x + line) % 3 == 0 ? "|   " : "    ", file);
            else
                fputs(line % (2 * side) == 0 || (x * line) % 5 == 1 ? "o---" : "o   ", file);
        fputs(line % 2 ? "|\n" : "o\n", file);
    }
}

static void write_pomdp(FILE *file, int size)
{
    fprintf(file, "discount: 0.95\nvalues: reward\nstates: %d\nactions: 2\nobservations: 8\n",
            size);
    for (int state = 0; state < size; state++) {
        fprintf(file, "T: * : %d : %d 0.25\n", state, state);
        fprintf(file, "T: 0 : %d : %d 0.75\n", state, (state + 1) % size);
        fprintf(file, "T: 1 : %d : %d 0.75\n", state, (state + 7) % size);
        fprintf(file, "O: * : %d : %d 1\n", state, state % 8);
    }
    fputs("R: 1 : * : 0 : * 1\n", file);
}

static void time_step(const char *what, const char *spec, const ppl_setting *settings,
                      double baseline)
{
    const double ns = step_ns(open_body(spec, settings));
    row(what, ns, baseline, "%.1f million a second", 1e3 / ns);
}

static void time_steps(void)
{
    static const char *const specs[] = {
        "maze",  "maze:1000x1000", "dense",           "dense:300x4",  "123",
        "chain", "corridors",      "arena:rectangle", "arena:circle", "arena:trap",
    };
    heading("A body's step, under random actions",
            "the 6x6 maze as a full table, searched in order");
    const double plain = plain_step_ns();
    for (size_t i = 0; i < sizeof specs / sizeof *specs; i++)
        time_step(specs[i], specs[i], NULL, plain);
    const char *const map = written(write_grid, 100000);
    time_step("a map of 100,000 cells", map, NULL, plain);
    time_step("the same, slipping", map, SETTINGS({"slip", "0.2"}), plain);
    time_step("the same, seeking a lamp", map, SETTINGS({"robot", "light"}), plain);
    time_step("a POMDP of 100 states", written(write_pomdp, 100), NULL, plain);
}

static void open_and_free(void *spec, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++)
        ppl_body_free(open_body(*(const char **)spec, NULL));
}

/* The baseline only looks at each byte, so a reader is slower than it. */
static void read_bytes(void *path, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++) {
        FILE *const file = fopen(*(const char **)path, "r");
        unsigned sum = 0;
        for (int byte; file && (byte = fgetc(file)) != EOF;)
            sum += (unsigned)byte;
        keep(sum);
        if (file)
            fclose(file);
    }
}

static void time_file(const char *what, write_fn *write, int size)
{
    for (int scaled = size; scaled <= 10 * size; scaled *= 10) {
        const char *path = written(write, scaled);
        const double ns = best_ns(open_and_free, &path);
        row(named("%s of %d", what, scaled), ns, best_ns(read_bytes, &path), "%.0f ns each",
            ns / scaled);
    }
}

static void time_opening(void)
{
    heading("Opening a world, by its cells or states", "for a file, reading it with fgetc");
    const char *specs[] = {"maze:316x316", "maze:1000x1000", "dense:300x4", "123:100000"};
    for (size_t i = 0; i < sizeof specs / sizeof *specs; i++) {
        const struct cost cost = run_alone(open_and_free, &specs[i], 1);
        row(specs[i], cost.ns, 0, "peak %.0f MB", cost.peak_mb);
    }
    time_file("text grid", write_grid, 100000);
    time_file("Moving AI map", write_moving_ai, 100000);
    time_file("micromouse maze", write_micromouse, 10000);
    time_file("POMDP", write_pomdp, 10000);
}

int main(void)
{
    time_opening();
    time_steps();
    return 0;
}
