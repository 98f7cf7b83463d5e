#include "sensors/trials.h"
#include "support/faults.h"
#include "support/saving.h"
#include "support/testing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const ppl_model *model_of(const struct trial *trial)
{
    return ppl_agent_model(trial->agent);
}

TEST(the_car_reaches_the_top_soon_and_is_learned_closely)
{
    uint32_t soon = 0;
    for (uint64_t seed = 100; seed < 105; seed++) {
        struct trial trial = start_trial((struct design){CAR, .noisy = seed % 2 * 2}, seed, NULL);
        take_steps(&trial, 200);
        soon += trial.first_top > 0;
        if (seed == 100) {
            take_steps(&trial, 800);
            assert_between(held_out_errors(&trial, WHOLE_SPACE).worst, 0, 0.05);
        }
        end_trial(&trial);
    }
    assert_in_range(soon, 3, 5);
}

static void find_what_matters(uint64_t seed)
{
    struct trial trial = start_trial((struct design){CAR, .noisy = 2}, seed, NULL);
    take_steps(&trial, 1000);
    const ppl_model *const model = model_of(&trial);
    assert_between(ppl_sensors_dependence(model, 0, 1), 0.5, 1);
    assert_between(ppl_sensors_dependence(model, 1, 0), 0.5, 1);
    assert_between(ppl_sensors_dependence(model, 1, 2), 0, 0.01);
    assert_true(isnan(ppl_sensors_dependence(model, 1, 4)));

    /* The noise is even from 0 to 1, so its sd is 0.29. */
    ppl_sensor_forecast after[4];
    assert_ok(ppl_sensors_forecast(model, (double[]){-1.19, -0.025, 0.9, 0.1}, 1, (uint32_t[]){0},
                                   after, &why));
    assert_close(after[0].value, -1.2, 1e-12);
    assert_between(after[1].value, -0.005, 0.005);
    for (uint32_t noisy = 2; noisy < 4; noisy++) {
        assert_between(after[noisy].value, 0.4, 0.6);
        assert_between(after[noisy].sd, 0.25, 0.33);
    }
    end_trial(&trial);
}

TEST(it_finds_what_matters_and_the_wall)
{
    for (uint64_t seed = 100; seed <= 104; seed++)
        find_what_matters(seed);
}

TEST(exploring_halves_the_pendulums_error)
{
    double errors[2];
    for (uint32_t hold = 0; hold < 2; hold++) {
        struct trial trial = start_trial((struct design){.kind = PENDULUM}, 100, NULL);
        trial.hold = hold;
        take_steps(&trial, 1000);
        errors[hold] = held_out_errors(&trial, WHOLE_SPACE).mean;
        end_trial(&trial);
    }
    assert_between(errors[0], 0, errors[1] / 2);
}

TEST(taxi_is_solved_with_and_without_noise)
{
    for (uint32_t noisy = 0; noisy <= 2; noisy += 2) {
        struct trial trial =
            start_trial((struct design){TAXI, .noisy = noisy, .noise_levels = 4}, 100, NULL);
        assert_in_range(solve_taxi(&trial, 1650), 1, 1600);
        assert_between(ppl_sensors_dependence(model_of(&trial), 1, 0), 0.9, 1);
        assert_between(ppl_sensors_dependence(model_of(&trial), 0, 3), 0, 0.1);
        end_trial(&trial);
    }
}

TEST(in_the_arena_it_beats_the_joint_table)
{
    const double own = arena_loss("sensors:history", "sensors", "8", 100);
    assert_between(own, 1, 0.9 * arena_loss("history", "sensors", "8", 100));
}

/* Each sensor is a digit of a state that is drawn at random, so only the table can learn it. */
TEST(where_sensors_share_nothing_it_is_as_good_as_the_table)
{
    static const ppl_sensor SENSORS[] = {{"a", 2, 0, 0}, {"b", 2, 0, 0}, {"c", 2, 0, 0},
                                         {"d", 2, 0, 0}, {"e", 2, 0, 0}, {"f", 2, 0, 0}};
    const ppl_body_info info = {sizeof info, 64, 2, .sensor_count = 6, .sensors = SENSORS};
    double losses[2] = {0};
    for (int which = 0; which < 2; which++) {
        const ppl_model_setup setup = {sizeof setup, &info, .spec = which ? "sensors" : "counts"};
        ppl_model *model = NULL;
        ppl_random *random = NULL;
        assert_ok(ppl_model_open(&setup, &model, &why));
        assert_ok(ppl_random_new((ppl_seed){1, 0}, PPL_RANDOM_USER, &random, &why));
        uint32_t next[64][2];
        for (int i = 0; i < 128; i++)
            next[i / 2][i % 2] = ppl_random_below(random, 64);
        double values[6] = {0};
        ppl_observation seen = {.values = values, .value_count = 6};
        assert_ok(ppl_model_begin(model, &seen, &why));
        for (int step = 0; step < 1500; step++) {
            const uint32_t action = ppl_random_below(random, 2);
            seen.state = next[seen.state][action];
            for (int digit = 0; digit < 6; digit++)
                values[digit] = seen.state >> digit & 1;
            double expected = 0;
            double probability = 0;
            assert_ok(ppl_model_predict(model, action, &seen, &expected, &why));
            assert_ok(ppl_model_learn(model, action, &seen, &probability, &why));
            assert_close(probability, expected, 1e-12);
            losses[which] -= log2(probability);
        }
        ppl_random_free(random);
        ppl_model_free(model);
    }
    assert_between(losses[1], 0, 1.02 * losses[0]);
}

TEST(a_unit_or_an_offset_changes_nothing)
{
    struct trial plain = start_trial((struct design){.kind = CAR}, 102, NULL);
    struct trial scaled =
        start_trial((struct design){CAR, .unit = 3280.84, .offset = 1e6}, 102, NULL);
    for (int step = 0; step < 300; step++) {
        take_steps(&plain, 1);
        take_steps(&scaled, 1);
        assert_int_equal(plain.action, scaled.action);
    }
    end_trial(&plain);
    end_trial(&scaled);
}

TEST(missing_readings_do_little_harm)
{
    struct trial trial = start_trial((struct design){PENDULUM, .missing = 0.1}, 100, NULL);
    take_steps(&trial, 1500);
    assert_between(held_out_errors(&trial, ALONG_PATHS).mean, 0, 0.05);
    end_trial(&trial);
}

TEST(it_goes_to_a_goal_and_stops_there)
{
    const ppl_setting settings[] = {{"goal", "0.3,"}, {0}};
    struct trial trial = start_trial((struct design){.kind = CAR}, 103, settings);
    assert_false(take_steps(&trial, 3000));
    assert_between(trial.world->state[0], 0.26, 0.34);

    uint32_t route[200];
    size_t count = 0;
    struct world world = {.state = {-0.5, 0}};
    assert_ok(ppl_sensors_route(model_of(&trial), world.state, (double[]){-1, NAN}, 200, route,
                                &count, &why));
    for (size_t i = 0; i < count; i++)
        world_step(&world, route[i], &(double){0});
    assert_between(world.state[0], -1.04, -0.96);
    end_trial(&trial);
}

/* The best policy earns about 0.6 a step. */
TEST(then_it_earns_reward)
{
    const ppl_setting settings[] = {{"then", "reward"}, {0}};
    struct trial trial = start_trial((struct design){.kind = TAXI}, 104, settings);
    take_steps(&trial, 2400);
    trial.reward = 0;
    take_steps(&trial, 300);
    assert_between(trial.reward / 300, 0.4, 1);
    end_trial(&trial);
}

static void resume_alike(struct design design, const ppl_setting *settings, uint32_t steps)
{
    struct trial whole = start_trial(design, 105, settings);
    struct trial parted = start_trial(design, 105, settings);
    for (uint32_t part = 0; part < 3; part++) {
        take_steps(&whole, steps);
        take_steps(&parted, steps);
        reload_agent(&parted.agent);
    }
    assert_same_agents(whole.agent, parted.agent);
    end_trial(&whole);
    end_trial(&parted);
}

/* With adapt it remembers few steps, so these runs forget some too. */
TEST(it_resumes_exactly)
{
    const ppl_setting forgetful[] = {{"adapt", "yes"}, {"memory", "1"}, {0}};
    resume_alike((struct design){PENDULUM, .noisy = 1, .noise_levels = 3, .missing = 0.05}, NULL,
                 151);
    resume_alike((struct design){CAR, .glitches = 0.02, .spikes = 0.1, .spike = 255}, forgetful,
                 277);
    resume_alike((struct design){TAXI, .noisy = 1, .noise_levels = 20, .missing = 0.05}, forgetful,
                 277);
}

TEST(a_damaged_checkpoint_is_refused_or_harmless)
{
    struct trial trial =
        start_trial((struct design){CAR, .noisy = 1, .noise_levels = 3}, 106, NULL);
    take_steps(&trial, 30);
    ppl_archive *const archive = saved(trial.agent);
    size_t size = 0;
    const uint8_t *const bytes = ppl_archive_bytes(archive, &size);
    uint8_t *const copy = malloc(size);
    const ppl_observation seen = *ppl_body_latest(trial.body);
    uint32_t refused = 0;
    for (uint32_t i = 0; i < 300; i++) {
        memcpy(copy, bytes, size);
        copy[ppl_random_below(trial.world->random, size)] ^= 1 << i % 8;
        ppl_agent *agent = NULL;
        refused += load_agent(size, copy, &agent) != PPL_OK;
        for (uint32_t step = 0; agent && step < 8; step++)
            (void)ppl_agent_observe(agent, step % 3, &seen, NULL);
        ppl_agent_free(agent);
    }
    assert_in_range(refused, 10, 290);
    free(copy);
    ppl_archive_free(archive);
    end_trial(&trial);
}

static const ppl_sensor MIXED[] = {{"x", 0, 0, 0}, {"bump", 2, 0, 0}};
static const ppl_body_info OF_MIXED = {sizeof OF_MIXED, .actions = 2, .sensor_count = 2,
                                       .sensors = MIXED};
static const ppl_model_setup SETUP = {sizeof SETUP, &OF_MIXED, .spec = "sensors"};

static ppl_status learn_or_stay(void *context)
{
    (void)context;
    ppl_model *model = NULL;
    double values[2] = {0};
    const ppl_observation seen = {.values = values, .value_count = 2};
    ppl_status status = ppl_model_open(&SETUP, &model, &why);
    if (status == PPL_OK)
        status = ppl_model_begin(model, &seen, &why);
    for (uint32_t step = 0; step < 40 && status == PPL_OK; step++) {
        double before = 0;
        double after = 0;
        values[0] = sin(step);
        values[1] = step % 3 == 0;
        assert_ok(ppl_model_predict(model, step % 2, &seen, &before, &why));
        status = ppl_model_learn(model, step % 2, &seen, &after, &why);
        if (status != PPL_OK)
            assert_ok(ppl_model_predict(model, step % 2, &seen, &after, &why));
        assert_close(after, before, 0);
    }
    ppl_model_free(model);
    return status;
}

/* Each step along a track costs 1, but one off its near end costs 100. That is met only twice. */
TEST(a_route_keeps_out_of_a_pit_seldom_met)
{
    const ppl_body_info info = {sizeof info, .actions = 2,
                                .traits = PPL_BODY_REWARD | PPL_BODY_EPISODES, .sensor_count = 1,
                                .sensors = MIXED};
    const ppl_model_setup setup = {sizeof setup, &info, .spec = "sensors"};
    ppl_model *model = NULL;
    ppl_random *random = NULL;
    assert_ok(ppl_model_open(&setup, &model, &why));
    assert_ok(ppl_random_new((ppl_seed){3, 0}, PPL_RANDOM_USER, &random, &why));
    for (uint32_t episode = 0; episode < 12; episode++) {
        double x = 3 + ppl_random_uniform(random);
        double probability = 0;
        ppl_observation seen = {.values = &x, .value_count = 1};
        assert_ok(ppl_model_begin(model, &seen, &why));
        while (!seen.episode_end) {
            const uint32_t action = episode % 6 != 2 && (x < 3 || ppl_random_below(random, 4));
            x += action ? 1 : -1;
            seen.reward = x < 0 ? -100 : -1;
            seen.episode_end = x < 0 || x > 20;
            assert_ok(ppl_model_learn(model, action, &seen, &probability, &why));
        }
    }
    uint32_t actions[40];
    size_t count = 0;
    double x = 2.5;
    assert_ok(ppl_sensors_route(model, &x, NULL, 40, actions, &count, &why));
    for (size_t i = 0; i < count; i++)
        x += actions[i] ? 1 : -1;
    assert_between(x, 19, 22);
    ppl_random_free(random);
    ppl_model_free(model);
}

/* The reward is the place, up to a fall at 1.53, so to keep far away would earn little. */
TEST(plans_keep_a_margin_from_a_ledge_that_grows_with_their_wobble)
{
    double earned[2] = {0};
    uint32_t falls = 0;
    for (uint32_t run = 0; run < 6; run++) {
        struct trial trial =
            start_trial((struct design){LEDGE, .wobble = run % 2 * 0.15}, 100 + run / 2, NULL);
        take_steps(&trial, 800);
        pursue_reward(&trial, 300);
        falls += trial.world->falls;
        earned[run % 2] += (trial.reward + 100 * trial.world->falls) / 900;
        end_trial(&trial);
    }
    assert_in_range(falls, 0, 3);
    assert_between(earned[1], 1.1, earned[0]);
}

TEST(plans_go_round_a_pond)
{
    uint32_t falls = 0;
    uint32_t ends = 0;
    for (uint64_t seed = 100; seed < 102; seed++) {
        struct trial trial = start_trial((struct design){.kind = POND}, seed, NULL);
        take_steps(&trial, 1500);
        pursue_reward(&trial, 600);
        falls += trial.world->falls;
        ends += trial.world->goals;
        end_trial(&trial);
    }
    assert_in_range(falls, 0, 1);
    assert_in_range(ends - falls, 4, 60);
}

TEST(a_step_without_memory_changes_nothing)
{
    sweep_faults(FAULT_ALLOCATION, learn_or_stay, NULL);
}

TEST(wild_readings_leave_it_finite)
{
    static const double WILD[] = {0, 1e308, -1e308, 5e-324, 1e-200, 1, NAN, 1e100, 1e-100};
    ppl_model *model = NULL;
    ppl_random *random = NULL;
    double values[2] = {NAN, NAN};
    const ppl_observation seen = {.values = values, .value_count = 2};
    assert_ok(ppl_random_new((ppl_seed){2, 0}, PPL_RANDOM_USER, &random, &why));
    assert_ok(ppl_model_open(&SETUP, &model, &why));
    assert_ok(ppl_model_begin(model, &seen, &why));
    for (uint32_t step = 0; step < 600; step++) {
        double probability = 0;
        double next[2];
        values[0] = step % 200 < 150 ? 1e-90 * sin(step) : WILD[ppl_random_below(random, 9)];
        values[1] = ppl_random_below(random, 2);
        assert_ok(ppl_model_learn(model, step % 2, &seen, &probability, &why));
        assert_ok(ppl_sensors_expect(model, NULL, 0, next, &why));
        assert_true(probability > 0 && isfinite(probability) && isfinite(next[0]));
    }
    ppl_model *copy = NULL;
    assert_ok(ppl_model_copy(model, &copy, &why));
    ppl_model_free(copy);
    ppl_model_free(model);
    ppl_random_free(random);
}

TEST(sixty_four_sensors_are_learned)
{
    struct trial trial = start_trial((struct design){CHAIN, .links = 32}, 107, NULL);
    trial.hold = 7;
    take_steps(&trial, 250);
    assert_between(ppl_sensors_dependence(model_of(&trial), 62, 63), 0.5, 1);
    assert_between(ppl_sensors_dependence(model_of(&trial), 62, 5), 0, 0.05);
    end_trial(&trial);
}

TEST(bad_questions_are_refused)
{
    ppl_model *model = NULL;
    ppl_model *counts = NULL;
    double next[2];
    uint32_t action = 0;
    size_t count = 0;
    assert_ok(ppl_model_open(&SETUP, &model, &why));
    assert_ok(ppl_model_new(2, 2, NULL, &counts, &why));
    assert_refused(ppl_sensors_expect(counts, NULL, 0, next, &why), PPL_E_UNSUPPORTED, "sensors");
    assert_refused(ppl_sensors_expect(model, NULL, 2, next, &why), PPL_E_ARGUMENT, "action 2");
    assert_refused(ppl_sensors_expect(model, (double[]){INFINITY, 0}, 0, next, &why),
                   PPL_E_ARGUMENT, "infinity");
    assert_refused(ppl_sensors_route(model, NULL, NULL, 1, &action, &count, &why), PPL_E_ARGUMENT,
                   "no reward");
    assert_refused(ppl_sensors_route(model, NULL, (double[]){1, 1}, 1, &action, &count, &why),
                   PPL_E_UNSUPPORTED, "no route");
    ppl_model_free(counts);
    ppl_model_free(model);
    const ppl_model_setup other = {sizeof other, &OF_MIXED, .spec = "sensors:nothing"};
    assert_refused(ppl_model_open(&other, &model, &why), PPL_E_ARGUMENT, "is not counts");
}

TEST(no_step_allocates_once_reserved)
{
    ppl_body *body = NULL;
    ppl_agent *agent = NULL;
    assert_ok(ppl_body_open("arena:trap", NULL, (ppl_seed){1, 0}, NULL, &body, &why));
    assert_ok(ppl_agent_new(ppl_explorer_type(), ppl_body_describe(body), NULL, (ppl_seed){1, 0},
                            &agent, &why));
    assert_ok(ppl_agent_reserve(agent, 16, 16 * 16 * ppl_body_describe(body)->actions, &why));
    const uint64_t allocations = calls_made(FAULT_ALLOCATION);
    assert_ok(
        ppl_run(agent, body, &(ppl_run_options){sizeof(ppl_run_options), .steps = 5000}, &why));
    assert_int_equal(calls_made(FAULT_ALLOCATION), allocations);
    ppl_agent_free(agent);
    ppl_body_free(body);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_car_reaches_the_top_soon_and_is_learned_closely),
        cmocka_unit_test(it_finds_what_matters_and_the_wall),
        cmocka_unit_test(exploring_halves_the_pendulums_error),
        cmocka_unit_test(taxi_is_solved_with_and_without_noise),
        cmocka_unit_test(in_the_arena_it_beats_the_joint_table),
        cmocka_unit_test(where_sensors_share_nothing_it_is_as_good_as_the_table),
        cmocka_unit_test(a_unit_or_an_offset_changes_nothing),
        cmocka_unit_test(missing_readings_do_little_harm),
        cmocka_unit_test(it_goes_to_a_goal_and_stops_there),
        cmocka_unit_test(then_it_earns_reward),
        cmocka_unit_test(a_route_keeps_out_of_a_pit_seldom_met),
        cmocka_unit_test(plans_keep_a_margin_from_a_ledge_that_grows_with_their_wobble),
        cmocka_unit_test(plans_go_round_a_pond),
        cmocka_unit_test(it_resumes_exactly),
        cmocka_unit_test(a_damaged_checkpoint_is_refused_or_harmless),
        cmocka_unit_test(a_step_without_memory_changes_nothing),
        cmocka_unit_test(no_step_allocates_once_reserved),
        cmocka_unit_test(wild_readings_leave_it_finite),
        cmocka_unit_test(sixty_four_sensors_are_learned),
        cmocka_unit_test(bad_questions_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
