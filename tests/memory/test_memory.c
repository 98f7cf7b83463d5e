#include "support/faults.h"
#include "support/testing.h"

#include "base/generator.h"

#include <math.h>
#include <ppl/memory.h>
#include <stdio.h>
#include <string.h>

/* A memory in a world that shows again what it showed lag steps ago, but for some noise. */
struct echo {
    ppl_model *model;
    ppl_memory *memory;
    ppl_random random;
    uint32_t symbols, lag;
    double noise;
    uint32_t shown[8]; /* newest first */
    double loss_bits, predicted_bits, actual_bits;
};

static ppl_status start(struct echo *echo, uint32_t states, uint32_t depth, uint64_t max_bytes)
{
    *echo = (struct echo){.random = ppl_random_start((ppl_seed){5, 0}, PPL_RANDOM_USER),
                          .symbols = states ? states : 3,
                          .lag = 3,
                          .noise = 0.2};
    const ppl_status status = ppl_model_new(states, 2, NULL, &echo->model, &why);
    return status ? status : ppl_memory_new(echo->model, depth, max_bytes, &echo->memory, &why);
}

static void end(struct echo *echo)
{
    ppl_memory_free(echo->memory);
    ppl_model_free(echo->model);
}

static ppl_status begin(struct echo *echo)
{
    return ppl_memory_begin(echo->memory, &(ppl_observation){.label = "0"}, &why);
}

/* A step that fails leaves the world as it was. */
static ppl_status step(struct echo *echo)
{
    ppl_random random = echo->random;
    const uint32_t action = ppl_draw_below(&random, 2);
    const uint32_t next = ppl_draw_uniform(&random) < echo->noise
                              ? ppl_draw_below(&random, echo->symbols)
                              : echo->shown[echo->lag - 1];
    char label[16];
    snprintf(label, sizeof label, "%u", next);
    double probability = 0;
    const ppl_observation seen = {.state = next, .label = label};
    const ppl_status status = ppl_memory_observe(echo->memory, action, &seen, &probability, &why);
    if (status != PPL_OK)
        return status;

    double predicted = 0;
    double actual = 0;
    ppl_memory_latest_gain(echo->memory, &predicted, &actual);
    echo->loss_bits -= log2(probability);
    echo->predicted_bits += predicted;
    echo->actual_bits += actual;
    echo->random = random;
    memmove(echo->shown + 1, echo->shown, sizeof echo->shown - sizeof *echo->shown);
    echo->shown[0] = next;
    return PPL_OK;
}

/* The mean loss over so many more steps. */
static double walk(struct echo *echo, unsigned steps)
{
    echo->loss_bits = 0;
    for (unsigned i = 0; i < steps; i++)
        assert_ok(step(echo));
    return echo->loss_bits / steps;
}

static void prepare(struct echo *echo, uint32_t states, uint32_t depth, unsigned steps)
{
    assert_ok(start(echo, states, depth, PPL_MEMORY_BYTES));
    assert_ok(begin(echo));
    walk(echo, steps);
}

static ppl_memory_usage usage_of(const struct echo *echo)
{
    ppl_memory_usage usage;
    ppl_memory_measure(echo->memory, &usage);
    return usage;
}

TEST(a_fixed_depth_sees_exactly_that_far_back)
{
    const double entropy = -0.9 * log2(0.9) - 0.1 * log2(0.1);
    struct echo echo;
    prepare(&echo, 2, 1, 5000);
    assert_close(walk(&echo, 10000), 1, 0.02);
    assert_int_equal(usage_of(&echo).contexts, 2 + 2 * 4);
    end(&echo);
    prepare(&echo, 2, 2, 5000);
    assert_close(walk(&echo, 10000), entropy, 0.05);
    assert_close(usage_of(&echo).depth, 2, 0.01);
    end(&echo);
}

TEST(auto_finds_a_cue_behind_steps_that_say_nothing)
{
    for (uint32_t lag = 2; lag <= 4; lag++) {
        struct echo echo;
        prepare(&echo, 2, PPL_MEMORY_AUTO, 0);
        echo.lag = lag;
        walk(&echo, 40000);
        assert_between(walk(&echo, 10000), 0.44, 0.54);
        assert_between(echo.actual_bits / echo.predicted_bits, 0.75, 1.33);
        end(&echo);
    }
}

TEST(auto_leaves_a_world_without_hidden_state_to_the_model)
{
    struct echo echo;
    prepare(&echo, 4, PPL_MEMORY_AUTO, 0);
    echo.lag = 1;
    walk(&echo, 20000);
    assert_between(usage_of(&echo).depth, 0, 0.1);
    for (uint32_t next = 0; next < 4; next++) {
        double with = 0;
        double without = 0;
        assert_ok(ppl_memory_probability(echo.memory, 1, next, &with, &why));
        assert_ok(ppl_model_probability(echo.model, echo.shown[0], 1, next, &without, &why));
        assert_close(with, without, 0.02);
    }
    end(&echo);
}

static void assert_coherent(struct echo *echo)
{
    const uint32_t bound = ppl_model_states(echo->model);
    double gains[2];
    double values[2];
    assert_ok(ppl_memory_pig_bits(echo->memory, gains, &why));
    assert_ok(ppl_memory_value_bits(echo->memory, values, &why));
    for (uint32_t action = 0; action < 2; action++) {
        double sum = 0;
        double p = 0;
        if (!bound)
            assert_ok(ppl_memory_probability(echo->memory, action, PPL_NONE, &sum, &why));
        for (uint32_t next = 0; next < (bound ? bound : ppl_model_states_seen(echo->model));
             next++) {
            assert_ok(ppl_memory_probability(echo->memory, action, next, &p, &why));
            sum += p;
        }
        assert_close(sum, 1, 1e-9);
        assert_between(gains[action], 0, values[action]);
    }
}

TEST(probabilities_add_up_with_few_many_or_unbounded_outcomes)
{
    static const uint32_t sizes[] = {3, 60, 0};
    for (size_t i = 0; i < 6; i++) {
        struct echo echo;
        prepare(&echo, sizes[i / 2], i % 2 ? 2 : PPL_MEMORY_AUTO, 0);
        for (unsigned steps = 0; steps < 20000; steps += steps / 3 + 1) {
            assert_coherent(&echo);
            walk(&echo, steps / 3 + 1);
        }
        end(&echo);
    }
}

TEST(the_probability_asked_for_is_the_one_scored)
{
    struct echo echo;
    prepare(&echo, 3, PPL_MEMORY_AUTO, 3000);
    double asked = 0;
    double scored = 0;
    assert_ok(ppl_memory_probability(echo.memory, 1, 2, &asked, &why));
    assert_ok(ppl_memory_observe(echo.memory, 1, &(ppl_observation){.state = 2}, &scored, &why));
    assert_close(scored, asked, 1e-12);
    end(&echo);
}

TEST(an_episode_starts_with_no_history)
{
    struct echo echo;
    prepare(&echo, 2, 2, 3000);
    assert_ok(begin(&echo));
    double with = 0;
    double without = 0;
    assert_ok(ppl_memory_probability(echo.memory, 0, 1, &with, &why));
    assert_ok(ppl_model_probability(echo.model, 0, 0, 1, &without, &why));
    assert_close(with, without, 0);
    end(&echo);
}

TEST(counts_outlast_their_width)
{
    struct echo echo;
    prepare(&echo, 2, 1, 0);
    echo.lag = 1;
    echo.noise = 0.02;
    walk(&echo, 800000);
    assert_coherent(&echo);
    assert_close(walk(&echo, 200000), -0.99 * log2(0.99) - 0.01 * log2(0.01), 0.06);
    end(&echo);
}

TEST(the_cap_holds_and_a_reserved_memory_never_allocates)
{
    static const uint64_t caps[] = {0, 300, 20000};
    for (size_t i = 0; i < 6; i++) {
        struct echo grown;
        struct echo reserved;
        assert_ok(start(&grown, 9, i % 2 ? 8 : PPL_MEMORY_AUTO, caps[i / 2]));
        assert_ok(start(&reserved, 9, i % 2 ? 8 : PPL_MEMORY_AUTO, caps[i / 2]));
        assert_ok(ppl_model_reserve(reserved.model, 9, 9 * 2 * 9, &why));
        assert_ok(ppl_memory_reserve(reserved.memory, &why));
        const uint64_t allocations = calls_made(FAULT_ALLOCATION);
        assert_ok(begin(&reserved));
        const double loss_bits = walk(&reserved, 5000);
        assert_int_equal(calls_made(FAULT_ALLOCATION), allocations);

        assert_ok(begin(&grown));
        assert_close(walk(&grown, 5000), loss_bits, 0);
        assert_true(usage_of(&grown).full && usage_of(&grown).bytes <= caps[i / 2]);
        assert_coherent(&grown);
        end(&grown);
        end(&reserved);
    }
}

static ppl_status load(struct echo *echo, size_t size, const void *bytes)
{
    ppl_archive *reader = NULL;
    assert_ok(ppl_archive_new_reader(size, bytes, &reader, &why));
    ppl_memory_transfer(echo->memory, reader);
    const ppl_status status = ppl_archive_status(reader, &why);
    ppl_archive_free(reader);
    return status;
}

/* The same world and model, with an empty memory. */
static struct echo twin_of(const struct echo *echo, uint32_t depth)
{
    struct echo twin = *echo;
    assert_ok(ppl_model_copy(echo->model, &twin.model, &why));
    assert_ok(ppl_memory_new(twin.model, depth, PPL_MEMORY_BYTES, &twin.memory, &why));
    return twin;
}

TEST(a_loaded_memory_goes_on_bit_for_bit_and_damage_does_no_harm)
{
    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t depth = i ? 2 : PPL_MEMORY_AUTO;
        struct echo echo;
        prepare(&echo, 0, depth, 150);
        ppl_archive *writer = NULL;
        assert_ok(ppl_archive_new_writer(&writer, &why));
        ppl_memory_transfer(echo.memory, writer);
        size_t size = 0;
        const void *const saved = ppl_archive_bytes(writer, &size);
        uint8_t *const bytes = memcpy(test_malloc(size), saved, size);

        size_t refusals = 0;
        for (size_t at = 0; at < size; at += 1 + at / 400) {
            struct echo damaged = twin_of(&echo, depth);
            bytes[at] ^= 1U << at % 8;
            if (load(&damaged, size, bytes) == PPL_OK)
                assert_true(walk(&damaged, 20) >= 0);
            else
                refusals++;
            bytes[at] ^= 1U << at % 8;
            end(&damaged);
        }
        assert_true(refusals > 50);

        struct echo twin = twin_of(&echo, depth);
        assert_ok(load(&twin, size, bytes));
        assert_close(walk(&twin, 3000), walk(&echo, 3000), 0);
        assert_close(twin.predicted_bits, echo.predicted_bits, 0);
        assert_refused(load(&twin, size, bytes), PPL_E_ARGUMENT, "only an empty memory");
        end(&twin);
        twin = twin_of(&echo, 3);
        assert_refused(load(&twin, size, bytes), PPL_E_FORMAT, "depth");
        end(&twin);
        end(&echo);
        test_free(bytes);
        ppl_archive_free(writer);
    }
}

static ppl_status attempt(void *expected_bits)
{
    enum { STEPS = 600 };
    struct echo echo;
    ppl_status status = start(&echo, 0, PPL_MEMORY_AUTO, PPL_MEMORY_BYTES);
    if (status == PPL_OK && (status = begin(&echo)) == PPL_OK) {
        unsigned steps = 0;
        while (steps < STEPS && (status = step(&echo)) == PPL_OK)
            steps++;
        stop_faults();
        for (; steps < STEPS; steps++)
            assert_ok(step(&echo));
        assert_close(echo.loss_bits, *(double *)expected_bits, 0);
    }
    end(&echo);
    return status;
}

TEST(a_failed_allocation_changes_nothing)
{
    struct echo echo;
    prepare(&echo, 0, PPL_MEMORY_AUTO, 600);
    sweep_faults(FAULT_ALLOCATION, attempt, &echo.loss_bits);
    end(&echo);
}

TEST(mistakes_are_refused)
{
    struct echo echo;
    assert_refused(start(&echo, 2, 33, PPL_MEMORY_BYTES), PPL_E_ARGUMENT, "from 1 to 32");
    end(&echo);
    assert_ok(start(&echo, 2, 1, PPL_MEMORY_BYTES));
    assert_refused(step(&echo), PPL_E_ARGUMENT, "no episode");
    assert_refused(ppl_memory_begin(echo.memory, &(ppl_observation){.state = 2}, &why),
                   PPL_E_ARGUMENT, "not below 2");
    assert_ok(begin(&echo));
    assert_refused(ppl_memory_observe(echo.memory, 2, &(ppl_observation){0}, NULL, &why),
                   PPL_E_ARGUMENT, "action 2");
    ppl_memory_latest_gain(echo.memory, &echo.predicted_bits, &echo.actual_bits);
    assert_true(isnan(echo.predicted_bits) && isnan(echo.actual_bits));
    end(&echo);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fixed_depth_sees_exactly_that_far_back),
        cmocka_unit_test(auto_finds_a_cue_behind_steps_that_say_nothing),
        cmocka_unit_test(auto_leaves_a_world_without_hidden_state_to_the_model),
        cmocka_unit_test(probabilities_add_up_with_few_many_or_unbounded_outcomes),
        cmocka_unit_test(the_probability_asked_for_is_the_one_scored),
        cmocka_unit_test(an_episode_starts_with_no_history),
        cmocka_unit_test(counts_outlast_their_width),
        cmocka_unit_test(the_cap_holds_and_a_reserved_memory_never_allocates),
        cmocka_unit_test(a_loaded_memory_goes_on_bit_for_bit_and_damage_does_no_harm),
        cmocka_unit_test(a_failed_allocation_changes_nothing),
        cmocka_unit_test(mistakes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
