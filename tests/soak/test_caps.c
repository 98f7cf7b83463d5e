/*
 * Each model with a memory cap, on a body that drives it there. Its heap stays within the cap that
 * the manual states, and its predictions stay proper. `make soak` passes a factor for the steps,
 * and then the cost of a step is judged too: it must not grow once the model is full.
 */
#include "sensors/worlds.h"
#include "support/testing.h"

#include <malloc.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

enum { PIECES = 40, GRAPH_MB = 35, HIDDEN_MB = 12, TREES_MB = 34, SENSORS_MB = 30, POOLS_MB = 4 };

struct subject {
    const char *title, *model;
    uint32_t piece; /* steps between checks */
    double cap_mb;
    const char *spec; /* of the body, or NULL for the one that design gives */
    ppl_setting settings[3];
    struct design design;
};

static struct subject SUBJECTS[] = {
    {"a room too large", "graph", 10, GRAPH_MB, .spec = "room:60x60"},
    {"a noisy room", "hidden", 20, HIDDEN_MB, "room:20x20", .settings = {{"noise", "0.05"}}},
    {"a maze by its walls", "mixture", 10, GRAPH_MB + HIDDEN_MB + TREES_MB, "maze:16x16",
     .settings = {{"robot", "walls"}, {"noise", "0.01"}}},
    {"a glitching car", "sensors", 4, SENSORS_MB,
     .design = {CAR, .noisy = 1, .missing = 0.01, .glitches = 0.02}},
    {"64 real sensors", "sensors", 1, SENSORS_MB, .design = {CHAIN, .links = 32}},
    {"Taxi and noise", "sensors", 4, SENSORS_MB + 5 * POOLS_MB,
     .design = {TAXI, .noisy = 1, .noise_levels = 4}},
};

static uint64_t factor = 1;

static double heap_mb(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd) / 1e6;
}

static double probability(const ppl_model *model, const ppl_observation *seen)
{
    double p = NAN;
    assert_ok(ppl_model_predict(model, 0, seen, &p, &why));
    assert_true(p > 0 && isfinite(p));
    return p;
}

/* Over all that the first sensor may read next, if the others read nothing. */
static double total_of_readings(const ppl_model *model, const ppl_body_info *info)
{
    double expected[PPL_MAX_SENSORS], values[PPL_MAX_SENSORS], total = 0;
    const ppl_observation seen = {.label = "", .values = values, .value_count = info->sensor_count};
    assert_ok(ppl_sensors_expect(model, NULL, 0, expected, &why));
    for (uint32_t sensor = 0; sensor < info->sensor_count; sensor++)
        values[sensor] = NAN;
    for (uint32_t level = 0; level < info->sensors[0].levels; level++) {
        values[0] = level;
        total += probability(model, &seen);
    }
    /* A density is even about what is expected, and smooth in the logarithm of the miss. */
    for (int power = -50; power < 20 && info->sensors[0].levels == 0; power++) {
        values[0] = expected[0] + exp(power / 2.0);
        total += probability(model, &seen) * exp(power / 2.0);
    }
    return total;
}

static void check_predictions(const ppl_agent *agent)
{
    const ppl_body_info *const info = ppl_agent_body_info(agent);
    double total = 0;
    if (info->sensor_count > 0)
        total = total_of_readings(ppl_agent_model(agent), info);
    for (uint32_t state = 0; state < info->states; state++)
        total += probability(ppl_agent_model(agent), &(ppl_observation){.state = state});
    assert_close(total, 1, info->sensor_count > 0 ? 1e-2 : 1e-4);
    assert_true(isfinite(ppl_explorer_loss_bits(agent)));
}

static void soak(const struct subject *subject, ppl_body *body)
{
    const ppl_setting settings[] = {{"model", subject->model}, {NULL, NULL}};
    const ppl_run_options options = {.size = sizeof options, .steps = subject->piece * factor};
    const double heap_before = heap_mb();
    double peak_mb = 0, quarters_us[4] = {0};
    ppl_agent *agent = NULL;
    assert_ok(ppl_agent_new(ppl_explorer_type(), ppl_body_describe(body), settings,
                            (ppl_seed){1, 0}, &agent, &why));
    for (int piece = 0; piece < PIECES; piece++) {
        const clock_t start = clock();
        assert_ok(ppl_run(agent, body, &options, &why));
        quarters_us[4 * piece / PIECES] += 1e6 * (double)(clock() - start) / CLOCKS_PER_SEC /
                                           (double)options.steps / (PIECES / 4.0);
        peak_mb = fmax(peak_mb, heap_mb() - heap_before);
        check_predictions(agent);
    }
    print_message(
        "%s in %s: %.0f steps, %.1f MB of %.0f, us a step by quarters %.0f %.0f %.0f %.0f\n",
        subject->model, subject->title, (double)ppl_agent_progress(agent)->steps, peak_mb,
        subject->cap_mb, quarters_us[0], quarters_us[1], quarters_us[2], quarters_us[3]);
    assert_between(peak_mb, 0, subject->cap_mb);
    if (factor > 1)
        assert_between(quarters_us[3], 0, 1.5 * fmax(quarters_us[0], quarters_us[1]));
    ppl_agent_free(agent);
}

static void stays_within_its_cap(void **state)
{
    const struct subject *const subject = *state;
    const ppl_seed seed = {1, 0};
    ppl_body *body = NULL;
    if (subject->spec)
        assert_ok(ppl_body_open(subject->spec, subject->settings, seed, NULL, &body, &why));
    else
        body = open_world(subject->design, seed, &(struct world *){NULL});
    soak(subject, body);
    ppl_body_free(body);
}

int main(int argc, char **argv)
{
    enum { COUNT = sizeof SUBJECTS / sizeof *SUBJECTS };
    struct CMUnitTest tests[COUNT];
    if (argc > 1)
        factor = strtoull(argv[1], NULL, 10);
    for (size_t i = 0; i < COUNT; i++)
        tests[i] = (struct CMUnitTest){SUBJECTS[i].title, stays_within_its_cap,
                                       .initial_state = SUBJECTS + i};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
