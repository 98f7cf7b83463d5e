/* Reading CSV files and learning from them, against a plain loop of getline, strsep and strtod. */
#include "harness.h"

#include <ppl/csv.h>
#include <ppl/explorer.h>
#include <ppl/replay.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct input {
    const char *path;
    const ppl_setting *settings;
};

/* A robot's three distances, which drift, with its action and the room that it is in. */
static void write_sensors(FILE *file, int rows)
{
    static const char *const turns[] = {"forward", "left", "right"};
    ppl_random *random = NULL;
    must(ppl_random_new((ppl_seed){1, 0}, PPL_RANDOM_USER, &random, &why));
    fputs("bout,room,front,left,right,turn\n", file);
    double far[3] = {1, 1, 1};
    for (uint32_t i = 0, room = 0; i < (uint32_t)rows; i++) {
        const uint32_t turn = ppl_random_below(random, 3);
        fprintf(file, "%u,%u,%.3f,%.3f,%.3f,%s\n", i / 500, room, far[0], far[1], far[2],
                turns[turn]);
        far[turn] = 0.8 * far[turn] + 0.4 * ppl_random_uniform(random);
        room = (room + 99 + turn) % 100;
    }
    ppl_random_free(random);
}

static void read_plainly(void *context, uint64_t count)
{
    (void)count;
    FILE *const file = fopen(((const struct input *)context)->path, "r");
    must(file ? PPL_OK : PPL_E_SYSTEM);
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, file) > 0)
        for (char *rest = line, *field = NULL; (field = strsep(&rest, ","));)
            keep(strtod(field, NULL));
    free(line);
    fclose(file);
}

static void read_numbers(void *context, uint64_t count)
{
    (void)count;
    ppl_csv *csv = NULL;
    must(ppl_csv_open(((const struct input *)context)->path, NULL, &csv, &why));
    const char *const *fields = NULL;
    for (must(ppl_csv_next(csv, &fields, &why)); fields; must(ppl_csv_next(csv, &fields, &why))) {
        for (uint32_t column = 0; column < 5; column++) {
            double value = 0;
            must(ppl_csv_real(csv, column, &value, &why));
            keep(value);
        }
    }
    ppl_csv_free(csv);
}

static double replay_loss_bits(const struct input *input, uint64_t steps)
{
    ppl_replay *replay = NULL;
    ppl_agent *agent = NULL;
    must(ppl_replay_open(input->path, input->settings, NULL, NULL, &replay, &why));
    must(ppl_agent_new(ppl_explorer_type(), ppl_replay_describe(replay), NULL, (ppl_seed){1, 0},
                       &agent, &why));
    const ppl_run_options options = {.size = sizeof options, .steps = steps};
    must(ppl_replay_run(replay, agent, &options, &why));
    const double bits = ppl_explorer_loss_bits(agent);
    ppl_agent_free(agent);
    ppl_replay_free(replay);
    return bits;
}

static void replay_all(void *context, uint64_t count)
{
    (void)count;
    keep(replay_loss_bits(context, 0));
}

static void bench_replay(const char *what, struct input input, uint32_t rows, double plain_ns)
{
    const struct cost cost = run_alone(replay_all, &input, 1);
    row(what, cost.ns / rows, plain_ns, "%.1f million rows a second, %.0f MB, early loss %.3f bits",
        1e3 * rows / cost.ns, cost.peak_mb, replay_loss_bits(&input, 20000));
}

static void bench_rows(uint32_t rows)
{
    static const ppl_setting rooms[] = {{"state", "room"}, {"action", "turn"}, {NULL, NULL}};
    static const ppl_setting moves[] = {{"state", "room"}, {"episode", "bout"}, {NULL, NULL}};
    static const ppl_setting bins[] = {
        {"state", "front,left,right"}, {"action", "turn"}, {"bins", "4"}, {NULL, NULL}};
    char path[512];
    snprintf(path, sizeof path, "%s", written(write_sensors, (int)rows));
    struct input input = {path, NULL};

    heading(named("A row of a log of %u", rows), "reading it with getline, strsep and strtod");
    double plain_ns = run_alone(read_plainly, &input, 1).ns / rows;
    const struct cost reading = run_alone(read_numbers, &input, 1);
    row("ppl_csv", reading.ns / rows, plain_ns, "%.0f MB", reading.peak_mb);
    bench_replay("replay, states and actions", (struct input){path, rooms}, rows, plain_ns);
    bench_replay("replay, moves alone", (struct input){path, moves}, rows, plain_ns);
    bench_replay("replay, three columns in bins", (struct input){path, bins}, rows, plain_ns);

    run_command(1, "rm %s; ppl-pig --steps %u --log %s", path, rows, path);
    plain_ns = run_alone(read_plainly, &input, 1).ns / rows;
    bench_replay("replay, ppl-pig's own log", input, rows, plain_ns);
}

int main(void)
{
    bench_rows(50000);
    bench_rows(1000000);
    return 0;
}
