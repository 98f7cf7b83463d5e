/* Saving, loading, reserving and running out of memory. */
#include "models.h"

#include "base/check.h"
#include "base/generator.h"
#include "support/faults.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static ppl_status load(const struct subject *subject, size_t size, const void *bytes,
                       ppl_model **model)
{
    assert_ok(ppl_model_new_with(&ppl_plugin, subject->states, WALK_ACTIONS, subject->prior, model,
                                 &why));
    return load_model(*model, size, bytes);
}

TEST(a_copy_goes_on_bit_for_bit)
{
    const uint32_t stops[] = {0, 1, 60, 1500};
    for (const struct subject *subject = SUBJECTS; subject->prior; subject++)
        for (size_t i = 0; i < 4; i++) {
            struct walk walk = walked(subject, stops[i]);
            struct walk resumed = walk;
            assert_ok(ppl_model_copy(walk.model, &resumed.model, &why));
            while (walk.steps < 2500) {
                assert_ok(walk_step(&walk));
                assert_ok(walk_step(&resumed));
                assert_true(walk.probability == resumed.probability);
            }
            assert_same_models(walk.model, resumed.model);
            ppl_model_free(walk.model);
            ppl_model_free(resumed.model);
        }
}

TEST(a_model_saved_otherwise_is_refused)
{
    ppl_model *model = walked(&(struct subject){"crp:1", 12, 12, false}, 20).model;
    ppl_archive *const archive = saved_model(model);
    size_t size = 0;
    const void *const bytes = ppl_archive_bytes(archive, &size);
    assert_refused(load_model(model, size, bytes), PPL_E_ARGUMENT, "empty");
    ppl_model_free(model);

    assert_refused(load(&(struct subject){"crp:2", 12, 12, false}, size, bytes, &model),
                   PPL_E_FORMAT, "another prior");
    ppl_model_free(model);
    assert_refused(load(&(struct subject){"crp:1", 13, 12, false}, size, bytes, &model),
                   PPL_E_FORMAT, "states");
    ppl_model_free(model);
    ppl_archive_free(archive);
}

/* Whatever loads must still be a model that can learn. */
static void check_usable(struct walk walk)
{
    for (uint32_t i = 0; i < 60; i++) {
        assert_ok(walk_step(&walk));
        double predicted = 0;
        double actual = 0;
        ppl_model_latest_gain(walk.model, &predicted, &actual);
        assert_true(walk.probability > 0 && walk.probability <= 1 + 1e-9 && isfinite(predicted));
    }
}

static void damage(const struct subject *subject, struct walk walk)
{
    ppl_archive *const archive = saved_model(walk.model);
    size_t size = 0;
    const void *const whole = ppl_archive_bytes(archive, &size);
    unsigned char *const bytes = malloc(size);
    assert_non_null(bytes);
    uint32_t refused = 0;
    for (uint64_t round = 1; round <= 300; round++) {
        const uint64_t bits = ppl_scramble(round);
        memcpy(bytes, whole, size);
        bytes[(bits >> 8) % size] ^= (unsigned char)(1U << bits % 8);
        if (load(subject, round % 30 ? size : bits % size, bytes, &walk.model) == PPL_OK)
            check_usable(walk);
        else
            refused++;
        ppl_model_free(walk.model);
    }
    assert_true(refused >= 10);
    free(bytes);
    ppl_archive_free(archive);
}

TEST(damaged_bytes_are_refused_or_harmless)
{
    ppl_body *const body = open_body("123:12", NULL, 0);
    for (const struct subject *subject = SUBJECTS; subject->prior; subject++) {
        const struct walk walk = walked(subject, 300);
        if (subject->states == 12)
            assert_ok(ppl_model_reveal(walk.model, body, &why));
        damage(subject, walk);
        ppl_model_free(walk.model);
    }
    ppl_body_free(body);
}

TEST(nothing_is_allocated_after_reserve)
{
    for (const struct subject *subject = SUBJECTS; subject->prior; subject++) {
        ppl_model *const whole = walked(subject, 4000).model;
        struct walk walk = walked(subject, 0);
        assert_ok(ppl_model_reserve(walk.model, ppl_model_states_seen(whole),
                                    (uint32_t)ppl_model_transitions_seen(whole), &why));
        const uint64_t allocations = calls_made(FAULT_ALLOCATION);
        while (walk.steps < 4000)
            assert_ok(walk_step(&walk));
        assert_int_equal(calls_made(FAULT_ALLOCATION), allocations);
        assert_same_models(walk.model, whole);
        ppl_model_free(walk.model);
        ppl_model_free(whole);
    }
}

struct trial {
    const struct subject *subject;
    ppl_body *body;
    ppl_model *expected;
};

enum { TRIAL_STEPS = 300 };

static ppl_status reveal_and_copy(const struct trial *trial, ppl_model *model)
{
    if (trial->subject->states == 12)
        PPL_TRY(ppl_model_reveal(model, trial->body, &why));
    ppl_model *copy = NULL;
    PPL_TRY(ppl_model_copy(model, &copy, &why));
    ppl_model_free(copy);
    return PPL_OK;
}

/* After a failed step, the walk must be able to go on to the same end. */
static ppl_status attempt(void *context)
{
    const struct trial *const trial = context;
    struct walk walk;
    ppl_status status = walk_start(&walk, trial->subject);
    const bool started = status == PPL_OK;
    while (status == PPL_OK && walk.steps < TRIAL_STEPS)
        status = walk_step(&walk);
    if (status == PPL_OK) {
        status = reveal_and_copy(trial, walk.model);
    } else if (started) {
        stop_faults();
        while (walk.steps < TRIAL_STEPS)
            assert_ok(walk_step(&walk));
        assert_same_models(walk.model, trial->expected);
    }
    ppl_model_free(walk.model);
    return status;
}

TEST(a_failed_allocation_leaves_the_model_whole)
{
    ppl_body *const body = open_body("123:12", NULL, 0);
    for (const struct subject *subject = SUBJECTS; subject->prior; subject++) {
        struct trial trial = {subject, body, walked(subject, TRIAL_STEPS).model};
        sweep_faults(FAULT_ALLOCATION, attempt, &trial);
        ppl_model_free(trial.expected);
    }
    ppl_body_free(body);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_copy_goes_on_bit_for_bit),
        cmocka_unit_test(a_model_saved_otherwise_is_refused),
        cmocka_unit_test(damaged_bytes_are_refused_or_harmless),
        cmocka_unit_test(nothing_is_allocated_after_reserve),
        cmocka_unit_test(a_failed_allocation_leaves_the_model_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
