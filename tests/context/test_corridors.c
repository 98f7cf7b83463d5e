/* The paper's experiment, under every kind of flip schedule. */
#include "context/experiment.h"

#include <stdio.h>

enum { TRIALS = 45, RUNS = 1000 };

/* Bit t of schedule flips the lamps before trial t. */
static double excess_of(uint64_t schedule, const char *settings, unsigned run)
{
    char flips[4 * TRIALS] = ",none";
    for (int trial = 2, length = 0; trial <= TRIALS; trial++)
        if (schedule >> trial & 1)
            length += sprintf(flips + length, ",%d", trial);
    experiment e = start_experiment(open_world("corridors", run, "flip=%s %s", flips + 1, settings),
                                    NULL, run);
    assert_ok(run_trials(&e, TRIALS));
    end_experiment(&e);
    return e.excess;
}

static double mean_excess(uint64_t schedule, const char *settings)
{
    double sum = 0;
    for (unsigned run = 0; run < RUNS; run++)
        sum += excess_of(schedule, settings, run);
    return sum / RUNS;
}

static uint64_t every(unsigned period)
{
    uint64_t schedule = 0;
    for (unsigned trial = period + 1; trial <= TRIALS; trial += period)
        schedule |= UINT64_C(1) << trial;
    return schedule;
}

static uint64_t at_random(unsigned number)
{
    ppl_random *random = NULL;
    assert_ok(ppl_random_new((ppl_seed){2, number}, PPL_RANDOM_USER, &random, &why));
    uint64_t schedule = 0;
    for (unsigned trial = 2; trial <= TRIALS; trial++)
        schedule |= (uint64_t)(ppl_random_below(random, 4) <= number % 3) << trial;
    ppl_random_free(random);
    return schedule;
}

static const uint64_t PAPER = UINT64_C(1) << 15 | UINT64_C(1) << 32;

TEST(without_noise_no_run_of_any_schedule_wastes_over_10_steps)
{
    for (unsigned run = 0; run < RUNS; run++) {
        assert_between(excess_of(PAPER, "noise=0", run), 0, 10);
        assert_between(excess_of(every(1 + run % TRIALS), "noise=0", run), 0, 10);
        assert_between(excess_of(at_random(run), "noise=0", run), 0, 10);
    }
}

TEST(a_run_is_summed_up_by_the_lamps_found)
{
    experiment e = start_experiment(open_world("corridors", 0, "flip=3"), NULL, 0);
    assert_string_equal(ppl_agent_measure_names(e.agent)[0], "situations");
    assert_null(ppl_agent_measure_names(e.agent)[1]);
    for (unsigned lamps = 1; lamps <= 2; lamps++) {
        double situations = 0;
        assert_ok(run_trials(&e, 2));
        ppl_agent_measure(e.agent, &situations);
        assert_true(situations == lamps);
    }
    end_experiment(&e);
}

TEST(with_noise_regular_schedules_waste_at_most_30)
{
    assert_between(mean_excess(PAPER, "noise=0.1"), 0, 30);
    assert_between(mean_excess(0, "noise=0.1"), 0, 30);
    for (unsigned period = 1; period <= 10; period++)
        assert_between(mean_excess(every(period), "noise=0.1"), 0, 30);
}

TEST(with_noise_random_schedules_waste_at_most_30)
{
    double sum = 0;
    for (unsigned run = 0; run < RUNS; run++)
        sum += excess_of(at_random(3 * run + 1), "noise=0.1", run);
    assert_between(sum / RUNS, 0, 30);

    /* The hardest schedule that a search turned up. */
    const unsigned flips[] = {2, 3, 4, 7, 14, 16, 19, 20, 23, 24, 29, 30, 33, 34, 36, 40, 44, 45};
    uint64_t hardest = 0;
    for (size_t i = 0; i < sizeof flips / sizeof *flips; i++)
        hardest |= UINT64_C(1) << flips[i];
    assert_between(mean_excess(hardest, "noise=0.1"), 0, 30);
}

TEST(the_order_of_the_lamps_and_the_categories_do_not_matter)
{
    assert_between(mean_excess(PAPER, "lamp=0,0 lamp=2,3"), 0, 10);
    assert_between(mean_excess(PAPER, "lamp=0,0 lamp=2,3 noise=0.1"), 0, 30);
    assert_between(mean_excess(PAPER, "categories=2"), 0, 10);
    assert_between(mean_excess(PAPER, "categories=7 noise=0.1"), 0, 30);
    assert_between(excess_of(PAPER, "categories=256", 0), 0, 10);
}

TEST(false_readings_neither_make_nor_lose_a_situation)
{
    for (unsigned run = 0; run < 100; run++) {
        experiment e = start_experiment(open_world("corridors", run, "noise=0.3"), NULL, run);
        const ppl_situations *memory = ppl_context_agent_situations(e.agent);
        for (unsigned trial = 1; trial <= TRIALS; trial++) {
            assert_ok(run_trials(&e, 1));
            assert_int_equal(ppl_situations_count(memory), trial < 15 ? 1 : 2);
            assert_int_equal(ppl_situations_believed(memory), trial >= 15 && trial < 32);
        }
        end_experiment(&e);
    }
}

/* The mean excess steps if the sensor reads the room as well, or the room alone. */
static double excess_in_lit_room(uint32_t background, bool blind, const char *settings)
{
    unsigned steps = 0;
    for (unsigned run = 0; run < 100; run++) {
        experiment e = start_experiment(open_world("corridors", run, "%s", settings), NULL, run);
        for (int trial = 0; trial < TRIALS; trial++) {
            ppl_observation seen;
            assert_ok(ppl_body_reset(e.body, &seen, &why));
            seen.light = blind || seen.light == 0 ? background : seen.light;
            assert_ok(ppl_agent_begin(e.agent, &seen, &why));
            for (uint32_t move = 0; !seen.episode_end; steps++) {
                assert_ok(ppl_agent_choose(e.agent, &move, &why));
                assert_ok(ppl_body_act(e.body, move, &seen, &why));
                seen.light = blind || seen.light == 0 ? background : seen.light;
                assert_ok(ppl_agent_observe(e.agent, move, &seen, &why));
            }
        }
        end_experiment(&e);
    }
    return steps / 100.0 - 3 * TRIALS;
}

TEST(the_light_of_the_room_is_not_taken_for_a_lamp)
{
    assert_between(excess_in_lit_room(1, false, "categories=7"), 0, 2);
    assert_between(excess_in_lit_room(1, false, "categories=7 lamp=0,0 lamp=2,3"), 0, 10);
    assert_between(excess_in_lit_room(2, false, "categories=16"), 0, 2);
    assert_between(excess_in_lit_room(1, false, "categories=7 noise=0.1"), 0, 30);
}

TEST(with_a_blind_sensor_the_map_still_leads_to_the_lamp)
{
    assert_between(excess_in_lit_room(0, true, "categories=3"), 20, 50);
    assert_between(excess_in_lit_room(2, true, "categories=3"), 20, 50);
}

TEST(a_useless_light_sensor_still_leads_to_the_lamp)
{
    assert_between(excess_of(PAPER, "noise=0.667", 0), 0, 300);
    assert_between(excess_of(PAPER, "noise=1", 0), 0, 300);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_noise_no_run_of_any_schedule_wastes_over_10_steps),
        cmocka_unit_test(a_run_is_summed_up_by_the_lamps_found),
        cmocka_unit_test(with_noise_regular_schedules_waste_at_most_30),
        cmocka_unit_test(with_noise_random_schedules_waste_at_most_30),
        cmocka_unit_test(the_order_of_the_lamps_and_the_categories_do_not_matter),
        cmocka_unit_test(false_readings_neither_make_nor_lose_a_situation),
        cmocka_unit_test(the_light_of_the_room_is_not_taken_for_a_lamp),
        cmocka_unit_test(with_a_blind_sensor_the_map_still_leads_to_the_lamp),
        cmocka_unit_test(a_useless_light_sensor_still_leads_to_the_lamp),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
