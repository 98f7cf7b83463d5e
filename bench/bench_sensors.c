/* The model of sensors: its time for a step and, given a number of runs, what it learns in them. */
#include "../tests/sensors/trials.h"
#include "harness.h"

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Seeds below the first were used to set the model's constants. */
enum { FIRST_SEED = 1000, MOST_RUNS = 100 };

static double step_ns(struct trial *trial, uint32_t steps)
{
    const clock_t start = clock();
    take_steps(trial, steps);
    return (double)(clock() - start) / CLOCKS_PER_SEC * 1e9 / steps;
}

static void run_chain(void *links, uint64_t steps)
{
    struct trial trial =
        start_trial((struct design){CHAIN, .links = *(uint32_t *)links}, FIRST_SEED, NULL);
    take_steps(&trial, (uint32_t)steps);
    end_trial(&trial);
}

static void time_steps(void)
{
    heading("The model of sensors: a mean step, planning included", "the first 2,000 steps of 8");
    struct trial trial = start_trial((struct design){CHAIN, .links = 4}, FIRST_SEED, NULL);
    const double first = step_ns(&trial, 2000);
    row("8 real sensors, steps 1 to 2,000", first, 0, "%s", "");
    row("8 real sensors, to 6,000", step_ns(&trial, 4000), first, "%s", "");
    row("8 real sensors, to 12,000", step_ns(&trial, 6000), first, "%s", "");
    end_trial(&trial);
    trial = start_trial((struct design){.kind = TAXI}, FIRST_SEED, NULL);
    row("Taxi, 4 discrete sensors", step_ns(&trial, 2000), first, "%s", "");
    end_trial(&trial);
    const struct cost most = run_alone(run_chain, &(uint32_t){32}, 1000);
    row("64 real sensors, to 1,000", most.ns / 1000, first, "%.0f MB", most.peak_mb);
}

static void print_runs(const char *what, double *values, uint32_t runs)
{
    gsl_sort(values, 1, runs);
    const double median = gsl_stats_median_from_sorted_data(values, 1, runs);
    printf("%-48s %8.4g  (%.4g to %.4g)\n", what, median, values[0], values[runs - 1]);
}

static void study_car(const char *name, struct design design, uint32_t runs)
{
    double tops[MOST_RUNS];
    double errors[MOST_RUNS];
    for (uint32_t run = 0; run < runs; run++) {
        struct trial trial = start_trial(design, FIRST_SEED + run, NULL);
        take_steps(&trial, 1000);
        tops[run] = trial.first_top ? trial.first_top : trial.steps;
        errors[run] = held_out_errors(&trial, WHOLE_SPACE).worst;
        end_trial(&trial);
    }
    print_runs(named("car, %s: actions to the top", name), tops, runs);
    print_runs(named("car, %s: error after 1,000", name), errors, runs);
}

static void study_swing(const char *name, enum kind kind, uint32_t hold, uint32_t runs)
{
    double errors[2][MOST_RUNS];
    for (uint32_t run = 0; run < runs; run++) {
        struct trial trial = start_trial((struct design){.kind = kind}, FIRST_SEED + run, NULL);
        trial.hold = hold;
        take_steps(&trial, 2000);
        errors[0][run] = held_out_errors(&trial, ALONG_PATHS).mean;
        errors[1][run] = held_out_errors(&trial, WHOLE_SPACE).mean;
        end_trial(&trial);
    }
    const char *const actions = hold == 0 ? "plan" : hold == 1 ? "random" : "held";
    print_runs(named("%s, %s: error along paths", name, actions), errors[0], runs);
    print_runs(named("%s, %s: error over all values", name, actions), errors[1], runs);
}

static void study_taxi(uint32_t noisy, uint32_t runs)
{
    double steps[MOST_RUNS];
    for (uint32_t run = 0; run < runs; run++) {
        struct trial trial = start_trial((struct design){TAXI, .noisy = noisy, .noise_levels = 4},
                                         FIRST_SEED + run, NULL);
        steps[run] = solve_taxi(&trial, 4000);
        end_trial(&trial);
    }
    print_runs(named("Taxi, %u noisy: actions to solve", noisy), steps, runs);
}

static void study_pit(const char *name, enum kind kind, uint32_t runs)
{
    double falls[MOST_RUNS];
    double rewards[MOST_RUNS];
    for (uint32_t run = 0; run < runs; run++) {
        struct trial trial =
            start_trial((struct design){kind, .wobble = 0.15}, FIRST_SEED + run, NULL);
        take_steps(&trial, 1500);
        pursue_reward(&trial, 1000);
        falls[run] = trial.world->falls;
        rewards[run] = trial.reward / 1000;
        end_trial(&trial);
    }
    print_runs(named("%s: falls in 1,000 actions for reward", name), falls, runs);
    print_runs(named("%s: reward a step", name), rewards, runs);
}

static void study_arena(const char *model, const char *name, const char *value, uint32_t runs)
{
    double bits[MOST_RUNS];
    for (uint32_t run = 0; run < runs; run++)
        bits[run] = arena_loss(model, name, value, FIRST_SEED + run);
    print_runs(named("arena, %s %s, %s: bits", name, value, model), bits, runs);
}

static void study(uint32_t runs, const char *world)
{
    static const uint32_t HOLDS[] = {0, 1, 10};
    printf("Median of %u runs, and their range\n", runs);
    if (strstr("car", world)) {
        study_car("0 noisy", (struct design){.kind = CAR}, runs);
        study_car("2 noisy", (struct design){CAR, .noisy = 2}, runs);
        study_car("2% read 1e6", (struct design){CAR, .spikes = 0.02, .spike = 1e6}, runs);
        study_car("2% off by up to 1", (struct design){CAR, .glitches = 0.02}, runs);
    }
    if (strstr("pits", world)) {
        study_pit("cliff", CLIFF, runs);
        study_pit("pond", POND, runs);
        study_pit("ledge", LEDGE, runs);
    }
    for (uint32_t noisy = 0; noisy <= 2 && strstr("taxi", world); noisy += 2)
        study_taxi(noisy, runs);
    for (size_t i = 0; i < 3 && strstr("pendulum", world); i++)
        study_swing("pendulum", PENDULUM, HOLDS[i], runs);
    for (size_t i = 0; i < 3 && strstr("acrobot", world); i++)
        study_swing("acrobot", ACROBOT, HOLDS[i], runs);
    for (size_t i = 0; i < 2 && strstr("arena", world); i++) {
        study_arena(i ? "history" : "sensors:mixture", "sensors", "8", runs);
        study_arena(i ? "history" : "sensors:mixture", "position-grid", "5", runs);
    }
}

/* Usage: bench_sensors [RUNS [WORLD]] */
int main(int count, char **words)
{
    uint64_t runs = 0;
    if (count > 1)
        must(ppl_parse_whole("runs", words[1], 1, MOST_RUNS, &runs, &why));
    if (runs)
        study((uint32_t)runs, count > 2 ? words[2] : "");
    else
        time_steps();
    return 0;
}
