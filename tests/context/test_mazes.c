/* Contest mazes and 32x32 maps, with lamps drawn at random. Prints the figures that it checks. */
#include "context/experiment.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { RUNS = 100, MOST_CELLS = 1024 };

typedef struct layout {
    const char *path;
    ppl_cell cells[MOST_CELLS];
    size_t count;
} layout;

static void load(layout *map, const char *name)
{
    map->path = shared_path(name);
    map->count = reachable_cells(map->path, map->cells, MOST_CELLS);
}

/* Draws n different cells, none of them the start, and writes them as settings. */
static const ppl_cell *draw_lamps(layout *map, unsigned run, size_t n, char *settings)
{
    ppl_random *random = NULL;
    assert_ok(ppl_random_new((ppl_seed){2, run}, PPL_RANDOM_USER, &random, &why));
    for (size_t i = 1; i <= n; i++) {
        ppl_cell *drawn = &map->cells[i + ppl_random_below(random, map->count - i)];
        const ppl_cell lamp = *drawn;
        *drawn = map->cells[i];
        map->cells[i] = lamp;
        settings += sprintf(settings, " lamp=%u,%u", lamp.x, lamp.y);
    }
    ppl_random_free(random);
    return &map->cells[1];
}

/* The fewest steps between two cells, setting out to the north. */
static uint32_t steps_between(const layout *map, ppl_cell from, ppl_cell to)
{
    ppl_body *body = open_world(map->path, 0, "robot=light start=%u,%u lamp=%u,%u flip=none",
                                from.x, from.y, to.x, to.y);
    ppl_observation seen;
    uint32_t steps = 0;
    assert_ok(ppl_body_reset(body, &seen, &why));
    assert_true(ppl_body_fewest_steps(body, &steps));
    ppl_body_free(body);
    return steps;
}

static double over_best(const experiment *e, unsigned trial)
{
    return (double)e->steps[trial] / e->fewest[trial];
}

enum { FIRST, SETTLED, RETURNED, NEXT, FIGURES };

/* Steps a cell in the first trial; then steps over the fewest, or over those by the old lamp. */
static void measure(layout *map, unsigned run, double *figures)
{
    char lamps[64];
    const ppl_cell *lamp = draw_lamps(map, run, 2, lamps);
    experiment e =
        start_experiment(open_world(map->path, run, "robot=light noise=0.05%s", lamps), NULL, run);
    assert_ok(run_trials(&e, 45));
    assert_int_equal(ppl_situations_count(ppl_context_agent_situations(e.agent)), 2);
    end_experiment(&e);
    figures[FIRST] = e.steps[1] / (double)map->count;
    figures[SETTLED] = fmax(over_best(&e, 14), fmax(over_best(&e, 31), over_best(&e, 45)));
    figures[RETURNED] = e.steps[32] / (double)(e.fewest[31] + steps_between(map, lamp[1], lamp[0]));
    figures[NEXT] = over_best(&e, 33);
}

/* A false reading can cost a few steps at any time, which on a short path breaks a bound. */
static void check_contest_maze(const char *name)
{
    const double bounds[FIGURES] = {6, 1.05, 1.1, 1.05};
    static layout map;
    load(&map, name);
    double means[FIGURES] = {0};
    double worst_first = 0;
    unsigned runs_within = 0;
    for (unsigned run = 0; run < RUNS; run++) {
        double figures[FIGURES];
        bool within = true;
        measure(&map, run, figures);
        for (int i = 0; i < FIGURES; i++) {
            means[i] += figures[i] / RUNS;
            within &= figures[i] <= bounds[i];
        }
        worst_first = fmax(worst_first, figures[FIRST]);
        runs_within += within;
    }
    printf("| `%s` | %zu | %.1f (%.1f) | %.3f | %.2f | %.3f | %u |\n", strrchr(name, '/') + 1,
           map.count, means[FIRST], worst_first, means[SETTLED], means[RETURNED], means[NEXT],
           runs_within);
    for (int i = 0; i < FIGURES; i++)
        assert_between(means[i], 0, bounds[i]);
    assert_between(worst_first, 0, bounds[FIRST]);
    assert_between(runs_within, 0.95 * RUNS, RUNS);
}

TEST(every_contest_maze_meets_the_bounds)
{
    check_contest_maze("data/micromouse/16MM2019CX.maze");
    check_contest_maze("data/micromouse/alljapan-001-1980.txt");
    check_contest_maze("data/micromouse/apec2019.txt");
    check_contest_maze("data/micromouse/br2025-robochallenge-day1.txt");
    check_contest_maze("data/micromouse/japan2016hef.txt");
}

static void check_four_lamps(const char *name)
{
    static layout map;
    load(&map, name);
    for (unsigned run = 0; run < 4; run++) {
        char lamps[128];
        const ppl_cell *lamp = draw_lamps(&map, run, 4, lamps);
        experiment e = start_experiment(
            open_world(map.path, run,
                       "robot=light noise=0.05 flip=7,13,19,25,31,37,43,49,55,61,67%s", lamps),
            NULL, run);
        assert_ok(run_trials(&e, 72));
        assert_int_equal(ppl_situations_count(ppl_context_agent_situations(e.agent)), 4);
        end_experiment(&e);

        for (unsigned phase = 0; phase < 12; phase++) {
            const unsigned flip = 6 * phase + 1;
            assert_between(over_best(&e, flip + 5), 1, 1.05);
            if (phase >= 4)
                assert_between(over_best(&e, flip + 1), 1, 1.05);
            /* By the third round it knows which lamp comes next. */
            if (phase >= 8)
                assert_between(e.steps[flip], 0,
                               1.1 * (e.fewest[flip - 1] +
                                      steps_between(&map, lamp[(phase + 3) % 4], lamp[phase % 4])));
        }
    }
}

TEST(four_lamps_in_rotation_are_told_apart)
{
    check_four_lamps("data/movingai/maze-32-32-2.map");
    check_four_lamps("data/movingai/random-32-32-20.map");
    check_four_lamps("data/micromouse/japan2016hef.txt");
}

TEST(a_lying_obstacle_sensor_hides_no_short_cut)
{
    static layout map;
    load(&map, "data/micromouse/apec2019.txt");
    for (unsigned run = 0; run < 20; run++) {
        char lamps[64];
        draw_lamps(&map, run, 2, lamps);
        experiment e = start_experiment(
            open_world(map.path, run, "robot=light obstacle-noise=0.05%s", lamps), NULL, run);
        assert_ok(run_trials(&e, 45));
        end_experiment(&e);
        assert_between(over_best(&e, 31), 1, 1.05);
        assert_between(over_best(&e, 45), 1, 1.05);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_contest_maze_meets_the_bounds),
        cmocka_unit_test(four_lamps_in_rotation_are_told_apart),
        cmocka_unit_test(a_lying_obstacle_sensor_hides_no_short_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
