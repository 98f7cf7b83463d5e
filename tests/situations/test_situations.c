#include "support/faults.h"
#include "support/testing.h"

#include <math.h>
#include <ppl/situations.h>
#include <stdlib.h>
#include <string.h>

static ppl_situations *memory_of(uint32_t categories, uint32_t cues, uint32_t capacity)
{
    const ppl_situations_options options = {sizeof options, categories, cues, capacity, 0, 0};
    ppl_situations *memory = NULL;
    assert_ok(ppl_situations_new(&options, &memory, &why));
    return memory;
}

static void repeat(ppl_situations *memory, uint32_t category, unsigned times)
{
    while (times-- > 0)
        assert_ok(ppl_situations_observe(memory, 0, category, &why));
}

TEST(a_coin_that_turns_and_turns_back_is_two_situations)
{
    ppl_situations *memory = memory_of(2, 1, 0);
    assert_int_equal(ppl_situations_believed(memory), PPL_NONE);
    repeat(memory, 0, 50);
    repeat(memory, 1, 50);
    assert_int_equal(ppl_situations_believed(memory), 1);
    repeat(memory, 0, 2);
    assert_int_equal(ppl_situations_believed(memory), 0);
    repeat(memory, 0, 48);
    assert_int_equal(ppl_situations_count(memory), 2);
    /* Every toss went to the right coin. */
    assert_close(ppl_situations_seen(memory, 0, 0, 0), 100, 0);
    assert_close(ppl_situations_seen(memory, 0, 0, PPL_NONE), 100, 0);
    assert_close(ppl_situations_seen(memory, 1, 0, 1), 50, 0);
    assert_close(ppl_situations_seen(memory, 1, 0, PPL_NONE), 50, 0);
    double p[2];
    assert_ok(ppl_situations_predict(memory, 0, p, &why));
    assert_between(p[0], 0.98, 1);
    assert_close(p[0] + p[1], 1, 1e-12);
    ppl_situations_free(memory);
}

TEST(a_false_reading_neither_makes_nor_spoils_a_situation)
{
    for (uint32_t categories = 2; categories <= 256; categories *= 2) {
        ppl_situations *memory = memory_of(categories, 1, 0);
        for (int i = 0; i < 3; i++) {
            repeat(memory, 0, 2000);
            repeat(memory, 1, 1);
        }
        repeat(memory, 0, 5);
        assert_int_equal(ppl_situations_count(memory), 1);
        assert_int_equal(ppl_situations_believed(memory), 0);
        assert_close(ppl_situations_seen(memory, 0, 0, 0), 6005, 0);
        ppl_situations_free(memory);
    }
}

/* Four cues; in situation s, cue c shows (s + c) mod 3, but one reading in five is drawn evenly. */
static unsigned feed_noisy(ppl_situations *memory, ppl_random *random, uint32_t truth, unsigned n)
{
    unsigned right = 0;
    for (unsigned i = 0; i < n; i++) {
        const uint32_t cue = ppl_random_below(random, 4);
        const bool noisy = ppl_random_below(random, 5) == 0;
        const uint32_t category = noisy ? ppl_random_below(random, 3) : (truth + cue) % 3;
        assert_ok(ppl_situations_observe(memory, cue, category, &why));
        right += ppl_situations_believed(memory) == truth;
    }
    return right;
}

static ppl_random *stream(unsigned run)
{
    ppl_random *random = NULL;
    assert_ok(ppl_random_new((ppl_seed){1, run}, PPL_RANDOM_USER, &random, &why));
    return random;
}

TEST(noisy_situations_over_several_cues_are_told_apart)
{
    for (unsigned run = 0; run < 10; run++) {
        ppl_situations *memory = memory_of(3, 4, 0);
        ppl_random *random = stream(run);
        unsigned right = 0;
        for (uint32_t phase = 0; phase < 30; phase++)
            right += feed_noisy(memory, random, phase % 3, 200);
        assert_int_equal(ppl_situations_count(memory), 3);
        assert_between(right / 6000.0, 0.95, 1);
        ppl_random_free(random);
        ppl_situations_free(memory);
    }
}

TEST(a_fair_coin_stays_one_situation)
{
    ppl_situations *memory = memory_of(2, 1, 0);
    ppl_random *random = stream(0);
    for (int i = 0; i < 100000; i++)
        repeat(memory, ppl_random_below(random, 2), 1);
    assert_int_equal(ppl_situations_count(memory), 1);
    ppl_random_free(random);
    ppl_situations_free(memory);
}

static uint32_t settle(ppl_situations *memory, uint32_t situation)
{
    assert_ok(ppl_situations_settle(memory, &situation, &why));
    return situation;
}

TEST(situations_that_prove_the_same_merge)
{
    ppl_situations *memory = memory_of(2, 1, 0);
    repeat(memory, 0, 300);
    repeat(memory, 1, 100);
    assert_int_equal(settle(memory, PPL_NONE), 2);
    for (int i = 0; i < 100; i++)
        assert_ok(ppl_situations_learn(memory, 2, 0, 0, &why));
    repeat(memory, 0, 100);
    assert_int_equal(ppl_situations_count(memory), 2);
    assert_int_equal(ppl_situations_believed(memory), 0);
    assert_close(ppl_situations_seen(memory, 0, 0, 0), 500, 0);
    assert_close(ppl_situations_belief(memory, 2), 0, 0);
    assert_int_equal(settle(memory, PPL_NONE), 2);
    ppl_situations_free(memory);
}

TEST(at_the_cap_the_stalest_is_forgotten)
{
    ppl_situations *memory = memory_of(4, 1, 3);
    const uint32_t sides[] = {0, 1, 2, 0, 3};
    for (int i = 0; i < 5; i++)
        repeat(memory, sides[i], 40);
    assert_int_equal(ppl_situations_count(memory), 3);
    assert_int_equal(ppl_situations_believed(memory), 1);
    assert_close(ppl_situations_seen(memory, 1, 0, 1), 0, 0);
    assert_close(ppl_situations_seen(memory, 0, 0, 0), 80, 0);
    ppl_situations_free(memory);
}

TEST(episodes_teach_what_follows_and_when)
{
    ppl_situations *memory = memory_of(2, 1, 0);
    for (uint32_t episode = 0; episode < 60; episode++) {
        const uint32_t truth = episode / 2 % 3;
        ppl_situations_begin(memory);
        if (episode >= 30)
            assert_between(ppl_situations_belief(memory, truth), 0.7, 1);
        assert_int_equal(settle(memory, truth < ppl_situations_count(memory) ? truth : PPL_NONE),
                         truth);
    }
    ppl_situations_begin(memory);
    const double odds = ppl_situations_belief(memory, 1) / ppl_situations_belief(memory, 0);
    assert_ok(ppl_situations_weigh(memory, 2, (double[]){0.1, 0.5}, 0, &why));
    assert_close(ppl_situations_belief(memory, 1), 5 * odds / (1 + 5 * odds), 1e-12);
    assert_ok(ppl_situations_weigh(memory, 2, (double[]){0, 0}, 1, &why));
    assert_close(ppl_situations_belief(memory, PPL_NONE), 1, 0);
    ppl_situations_free(memory);
}

static ppl_status load(ppl_situations *memory, size_t size, const void *bytes)
{
    ppl_archive *reader = NULL;
    assert_ok(ppl_archive_new_reader(size, bytes, &reader, &why));
    ppl_situations_transfer(memory, reader);
    const ppl_status status = ppl_archive_status(reader, &why);
    ppl_archive_free(reader);
    return status;
}

TEST(a_loaded_memory_goes_on_exactly_and_a_damaged_one_is_safe)
{
    ppl_situations *memories[] = {memory_of(3, 4, 0), memory_of(3, 4, 0)};
    ppl_random *random = stream(0);
    for (uint32_t phase = 0; phase < 3; phase++)
        feed_noisy(memories[0], random, phase, 90);
    feed_noisy(memories[1], random, 0, 30);
    ppl_archive *archive = NULL;
    assert_ok(ppl_archive_new_writer(&archive, &why));
    ppl_situations_transfer(memories[0], archive);
    size_t size = 0;
    const void *whole = ppl_archive_bytes(archive, &size);
    assert_ok(load(memories[1], size, whole));

    double p[2][2][3];
    for (int i = 0; i < 2; i++) {
        ppl_random *same = stream(1);
        assert_ok(ppl_situations_predict(memories[i], 1, p[i][0], &why));
        feed_noisy(memories[i], same, 0, 200);
        assert_ok(ppl_situations_predict(memories[i], 1, p[i][1], &why));
        ppl_random_free(same);
        ppl_situations_free(memories[i]);
    }
    assert_memory_equal(p[0], p[1], sizeof p[0]);

    uint8_t *bytes = malloc(size);
    for (size_t i = 0; i < size; i++) {
        memcpy(bytes, whole, size);
        bytes[i] ^= 1;
        ppl_situations *memory = memory_of(3, 4, 0);
        if (load(memory, size, bytes) == PPL_OK)
            feed_noisy(memory, random, 0, 40);
        ppl_situations_free(memory);
    }
    ppl_situations *other = memory_of(2, 4, 0);
    assert_refused(load(other, size, whole), PPL_E_FORMAT, "categories");
    ppl_situations_free(other);
    free(bytes);
    ppl_archive_free(archive);
    ppl_random_free(random);
}

static ppl_status make(ppl_situations_options options)
{
    ppl_situations *memory = NULL;
    options.size = sizeof options;
    const ppl_status status = ppl_situations_new(&options, &memory, &why);
    ppl_situations_free(memory);
    return status;
}

static ppl_status make_coin(void *context)
{
    (void)context;
    return make((ppl_situations_options){.categories = 2});
}

TEST(bad_arguments_are_refused_and_only_new_allocates)
{
    typedef ppl_situations_options options;
    assert_refused(make((options){0}), PPL_E_ARGUMENT, "category");
    assert_refused(make((options){.categories = 2, .window = 3}), PPL_E_ARGUMENT, "window");
    assert_refused(make((options){.categories = 2, .change = NAN}), PPL_E_DOMAIN, "change");
    assert_refused(make((options){.categories = 2, .capacity = 257}), PPL_E_LIMIT, "256");
    assert_refused(make((options){.categories = 65536, .cues = 65536}), PPL_E_LIMIT, "cues");
    sweep_faults(FAULT_ALLOCATION, make_coin, NULL);

    ppl_situations *memory = memory_of(2, 1, 0);
    double p[2] = {-1};
    assert_refused(ppl_situations_observe(memory, 1, 0, &why), PPL_E_ARGUMENT, "cue 1");
    assert_refused(ppl_situations_observe(memory, 0, 2, &why), PPL_E_ARGUMENT, "category 2");
    assert_refused(ppl_situations_learn(memory, 0, 0, 0, &why), PPL_E_ARGUMENT, "no situation");
    assert_refused(ppl_situations_settle(memory, &(uint32_t){3}, &why), PPL_E_ARGUMENT, "3");
    assert_refused(ppl_situations_weigh(memory, 1, p, 1, &why), PPL_E_DOMAIN, "likelihood");
    assert_close(ppl_situations_seen(memory, 0, 0, 0), 0, 0);
    const uint64_t before = calls_made(FAULT_ALLOCATION);
    repeat(memory, 0, 100);
    repeat(memory, 1, 100);
    assert_int_equal(calls_made(FAULT_ALLOCATION), before);
    ppl_situations_free(memory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_coin_that_turns_and_turns_back_is_two_situations),
        cmocka_unit_test(a_false_reading_neither_makes_nor_spoils_a_situation),
        cmocka_unit_test(noisy_situations_over_several_cues_are_told_apart),
        cmocka_unit_test(a_fair_coin_stays_one_situation),
        cmocka_unit_test(situations_that_prove_the_same_merge),
        cmocka_unit_test(at_the_cap_the_stalest_is_forgotten),
        cmocka_unit_test(episodes_teach_what_follows_and_when),
        cmocka_unit_test(a_loaded_memory_goes_on_exactly_and_a_damaged_one_is_safe),
        cmocka_unit_test(bad_arguments_are_refused_and_only_new_allocates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
