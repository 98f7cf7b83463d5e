/* Wild readings do little harm, and real ones that look wild are believed. */
#include "sensors/trials.h"
#include "support/testing.h"

#include <math.h>

/* They are as large as the track, so that some lie beyond its wall. */
TEST(glitches_do_little_harm_and_hide_no_wall)
{
    uint32_t close = 0;
    for (uint64_t seed = 110; seed < 113; seed++) {
        struct trial trial = start_trial((struct design){CAR, .glitches = 0.02}, seed, NULL);
        double next[2];
        take_steps(&trial, 1000);
        close += held_out_errors(&trial, WHOLE_SPACE).worst < 0.05;
        assert_ok(ppl_sensors_expect(ppl_agent_model(trial.agent), (double[]){-1.19, -0.025}, 0,
                                     next, &why));
        assert_close(next[0], -1.2, 1e-12);
        end_trial(&trial);
    }
    assert_in_range(close, 2, 3);
}

TEST(huge_readings_leave_the_car_closely_learned)
{
    for (uint64_t seed = 100; seed < 103; seed++) {
        struct trial trial =
            start_trial((struct design){CAR, .spikes = 0.02, .spike = 1e6}, seed, NULL);
        take_steps(&trial, 1000);
        assert_between(held_out_errors(&trial, ALONG_PATHS).worst, 0, 0.02);
        end_trial(&trial);
    }
}

TEST(a_car_with_huge_readings_reaches_its_goal)
{
    const ppl_setting settings[] = {{"goal", "0.3,,"}, {0}};
    for (uint64_t seed = 100; seed < 104; seed++) {
        const struct design design = {CAR, .noisy = 1, .spikes = 0.02,
                                      .spike = seed % 2 ? 255 : 1e6};
        struct trial trial = start_trial(design, seed, settings);
        assert_false(take_steps(&trial, 1000));
        assert_between(trial.world->state[0], 0.26, 0.34);
        end_trial(&trial);
    }
}

/* A cart that each action moves by 4 cm, between 20 and 100 cm from a wall. */
struct cart {
    ppl_model *model;
    ppl_random *random;
    double cm;
    uint32_t action;
};

static const ppl_sensor SONARS[] = {{"ahead", 0, 0, 0}, {"aside", 0, 0, 0}};
static const ppl_body_info OF_CART = {sizeof OF_CART, .actions = 2, .sensor_count = 2,
                                      .sensors = SONARS};

/* The second sonar sees a slanting wall. */
static double aside(const struct cart *cart)
{
    return 30 + cart->cm / 10;
}

static struct cart start_cart(double first_reading)
{
    const ppl_model_setup setup = {sizeof setup, &OF_CART, .spec = "sensors"};
    struct cart cart = {.cm = 60};
    const double values[] = {first_reading, aside(&cart)};
    assert_ok(ppl_model_open(&setup, &cart.model, &why));
    assert_ok(ppl_random_new((ppl_seed){1, 0}, PPL_RANDOM_USER, &cart.random, &why));
    assert_ok(
        ppl_model_begin(cart.model, &(ppl_observation){.values = values, .value_count = 2}, &why));
    return cart;
}

static void end_cart(struct cart *cart)
{
    ppl_random_free(cart->random);
    ppl_model_free(cart->model);
}

static void move(struct cart *cart)
{
    const bool turns = ppl_random_below(cart->random, 8) == 0;
    cart->action = cart->cm <= 20 || (cart->cm < 100 && cart->action != turns);
    cart->cm += cart->action ? 4 : -4;
}

static void report(const struct cart *cart, double ahead, double beside)
{
    const ppl_observation seen = {.values = (double[]){ahead, beside}, .value_count = 2};
    double probability = 0;
    assert_ok(ppl_model_learn(cart->model, cart->action, &seen, &probability, &why));
}

static void drive(struct cart *cart, uint32_t steps, double offset)
{
    for (; steps > 0; steps--) {
        move(cart);
        report(cart, cart->cm + offset, aside(cart));
    }
}

static double expected(const struct cart *cart, const double *values, uint32_t sensor)
{
    double next[2];
    assert_ok(ppl_sensors_expect(cart->model, values, 1, next, &why));
    return next[sensor];
}

/* A goal may be missed by 2% of the range, so a range up to 255 would let this stop a step short.
 */
static void assert_scale_is_true(const struct cart *cart)
{
    uint32_t actions[8];
    size_t count = 0;
    assert_ok(ppl_sensors_route(cart->model, (double[]){40, 34}, (double[]){52, NAN}, 8, actions,
                                &count, &why));
    assert_int_equal(count, 3);
}

TEST(predictions_go_on_through_a_burst_of_glitches)
{
    struct cart cart = start_cart(60);
    drive(&cart, 200, 0);
    for (uint32_t step = 0; step < 5; step++) {
        move(&cart);
        report(&cart, 255, aside(&cart));
        assert_close(expected(&cart, NULL, 0), cart.cm + 4, 0.1);
    }
    drive(&cart, 5, 0);
    assert_scale_is_true(&cart);
    end_cart(&cart);
}

TEST(a_glitch_among_the_first_readings_spoils_no_scale)
{
    for (uint32_t at = 0; at < 4; at++) {
        struct cart cart = start_cart(at == 0 ? 255 : 60);
        for (uint32_t step = 1; step < 200; step++) {
            move(&cart);
            report(&cart, step == at ? 255 : cart.cm, aside(&cart));
        }
        assert_scale_is_true(&cart);
        end_cart(&cart);
    }
}

TEST(a_jump_that_lasts_is_believed)
{
    struct cart cart = start_cart(60);
    drive(&cart, 200, 0);
    drive(&cart, 2, 1000);
    assert_close(expected(&cart, NULL, 0), cart.cm + 1004, 1);
    for (uint32_t step = 0; step < 9; step++) {
        move(&cart);
        report(&cart, cart.cm + 1000, 255);
    }
    assert_close(expected(&cart, NULL, 1), 255, 1);
    end_cart(&cart);
}

/* The second sonar passes a door at one place in twenty. */
TEST(a_huge_reading_that_recurs_in_one_place_is_learned)
{
    struct cart cart = start_cart(60);
    drive(&cart, 32, 0);
    for (uint32_t step = 0; step < 1500; step++) {
        move(&cart);
        report(&cart, cart.cm, cart.cm == 100 ? 255 : aside(&cart));
    }
    assert_close(expected(&cart, (double[]){96, 39.6}, 1), 255, 5);
    assert_close(expected(&cart, (double[]){60, 36}, 1), 36.4, 0.1);
    end_cart(&cart);
}

/* Else it must be proven anew at each pass. The range shows in how far a goal may be missed. */
TEST(a_huge_reading_that_keeps_recurring_joins_the_range)
{
    struct cart cart = start_cart(60);
    drive(&cart, 32, 0);
    for (uint32_t passes = 0; passes < 8 || cart.cm == 100;) {
        move(&cart);
        passes += cart.cm == 100;
        report(&cart, cart.cm, cart.cm == 100 ? 255 : aside(&cart));
    }
    uint32_t actions[16];
    size_t count = 0;
    assert_ok(ppl_sensors_route(cart.model, (double[]){40, 34}, (double[]){NAN, 36}, 16, actions,
                                &count, &why));
    assert_int_equal(count, 0);
    end_cart(&cart);
}

TEST(a_glitch_that_reads_like_the_goal_ends_no_run)
{
    const ppl_setting settings[] = {{"goal", "0.3,"}, {0}};
    const struct design design = {CAR, .spikes = 0.02, .spike = 0.3};
    for (uint64_t seed = 100; seed < 103; seed++) {
        struct trial trial = start_trial(design, seed, settings);
        assert_false(take_steps(&trial, 2000));
        assert_between(trial.world->state[0], 0.15, 0.45);
        end_trial(&trial);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(glitches_do_little_harm_and_hide_no_wall),
        cmocka_unit_test(huge_readings_leave_the_car_closely_learned),
        cmocka_unit_test(a_car_with_huge_readings_reaches_its_goal),
        cmocka_unit_test(predictions_go_on_through_a_burst_of_glitches),
        cmocka_unit_test(a_glitch_among_the_first_readings_spoils_no_scale),
        cmocka_unit_test(a_jump_that_lasts_is_believed),
        cmocka_unit_test(a_huge_reading_that_recurs_in_one_place_is_learned),
        cmocka_unit_test(a_huge_reading_that_keeps_recurring_joins_the_range),
        cmocka_unit_test(a_glitch_that_reads_like_the_goal_ends_no_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
