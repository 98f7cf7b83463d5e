#include "base/generator.h"
#include "copying.h"
#include "support/faults.h"
#include "support/testing.h"

#include <float.h>
#include <math.h>
#include <ppl/q_table.h>

static const ppl_q_parts weights = {0.5, 0.75, 2};

static ppl_q_table *made_of(uint32_t states, uint32_t actions, double initial)
{
    ppl_q_table *table = NULL;
    assert_ok(ppl_q_table_new(states, actions, initial, &table, &why));
    return table;
}

TEST(the_three_parts_can_be_read)
{
    ppl_q_table *const table = made_of(2, 2, 4);
    assert_ok(ppl_q_table_set(table, 1, 0, 8, &why));
    ppl_q_parts parts;
    assert_ok(ppl_q_table_update(table, 0, 1, 1, NULL, 1, 0.125, &weights, &parts, &why));
    assert_true(parts.utility == 0.5 && parts.future == 6 && parts.epistemic == 0.25);
    assert_true(ppl_q_table_values(table, 0)[0] == 4 && ppl_q_table_values(table, 0)[1] == 6.75);

    const bool valid[] = {false, true};
    assert_ok(ppl_q_table_update(table, 0, 1, 1, valid, 0, 0, &weights, NULL, &why));
    assert_true(ppl_q_table_values(table, 0)[1] == 3);
    assert_ok(ppl_q_table_update(table, 0, 1, PPL_NONE, NULL, 1, 0, &weights, NULL, &why));
    assert_true(ppl_q_table_values(table, 0)[1] == 0.5);
    ppl_q_table_free(table);
}

TEST(q_learning_finds_the_values_of_a_corridor)
{
    enum { LENGTH = 5 };
    ppl_random random = ppl_random_start((ppl_seed){10, 0}, PPL_RANDOM_USER);
    ppl_q_table *const table = made_of(LENGTH, 2, 0);
    const uint64_t allocations = calls_made(FAULT_ALLOCATION);
    for (uint32_t step = 0, at = 0; step < 5000; step++) {
        uint32_t forward = 0;
        assert_ok(ppl_q_table_draw(table, &random, at, NULL, 1, &forward, &why));
        const uint32_t next = forward ? at + 1 : at - (at > 0);
        const bool done = next == LENGTH;
        assert_ok(
            ppl_q_table_learn(table, at, forward, done, done ? PPL_NONE : next, 0.5, 0.9, &why));
        at = done ? 0 : next;
    }
    assert_int_equal(calls_made(FAULT_ALLOCATION), allocations);
    for (uint32_t at = 0; at < LENGTH; at++)
        assert_close(ppl_q_table_values(table, at)[1], pow(0.9, LENGTH - 1 - at), 1e-9);

    uint32_t action = 0;
    assert_ok(ppl_q_table_draw(table, &random, 0, NULL, 1e-300, &action, &why));
    assert_int_equal(action, 1);
    assert_ok(ppl_q_table_draw(table, &random, 0, (const bool[]){true, false}, 1, &action, &why));
    assert_int_equal(action, 0);
    ppl_q_table_free(table);
}

TEST(bad_sizes_are_refused)
{
    ppl_q_table *table = NULL;
    assert_refused(ppl_q_table_new(1, 0, 0, &table, &why), PPL_E_ARGUMENT, "actions");
    assert_refused(ppl_q_table_new(1, 1025, 0, &table, &why), PPL_E_LIMIT, "1024");
    assert_refused(ppl_q_table_new(1 << 20, 1024, 0, &table, &why), PPL_E_LIMIT, "values");
    assert_refused(ppl_q_table_new(1, 1, NAN, &table, &why), PPL_E_DOMAIN, "finite");
    assert_null(table);
}

TEST(bad_steps_are_refused_and_change_nothing)
{
    ppl_random random = ppl_random_start((ppl_seed){11, 0}, PPL_RANDOM_USER);
    ppl_q_table *const table = made_of(2, 1, DBL_MAX);
    const bool none[] = {false};
    uint32_t action = 0;
    assert_null(ppl_q_table_values(table, 2));
    assert_refused(ppl_q_table_set(table, 2, 0, 0, &why), PPL_E_ARGUMENT, "no state 2");
    assert_refused(ppl_q_table_set(table, 0, 1, 0, &why), PPL_E_ARGUMENT, "no action 1");
    assert_refused(ppl_q_table_set(table, 0, 0, NAN, &why), PPL_E_DOMAIN, "NaN");
    assert_refused(ppl_q_table_learn(table, 0, 0, 0, 3, 1, 1, &why), PPL_E_ARGUMENT, "no state 3");
    assert_refused(ppl_q_table_learn(table, 0, 0, 0, 1, -1, 1, &why), PPL_E_DOMAIN, "rate");
    assert_refused(ppl_q_table_learn(table, 0, 0, 0, 1, 1, NAN, &why), PPL_E_DOMAIN, "discount");
    assert_refused(ppl_q_table_learn(table, 0, 0, DBL_MAX, 1, 1, 1, &why), PPL_E_DOMAIN,
                   "infinite");
    assert_refused(ppl_q_table_update(table, 0, 0, 1, NULL, 0, -1, &weights, NULL, &why),
                   PPL_E_DOMAIN, "negative");
    assert_refused(ppl_q_table_update(table, 0, 0, 1, NULL, NAN, 0, &weights, NULL, &why),
                   PPL_E_DOMAIN, "NaN");
    assert_refused(ppl_q_table_update(table, 0, 0, 1, none, 0, 0, &weights, NULL, &why),
                   PPL_E_ARGUMENT, "valid");
    assert_refused(ppl_q_table_draw(table, &random, 2, NULL, 1, &action, &why), PPL_E_ARGUMENT,
                   "no state 2");
    assert_refused(ppl_q_table_draw(table, &random, 0, none, 1, &action, &why), PPL_E_ARGUMENT,
                   "valid");
    assert_refused(ppl_q_table_draw(table, &random, 0, NULL, 0, &action, &why), PPL_E_DOMAIN,
                   "temperature");
    assert_true(ppl_q_table_values(table, 0)[0] == DBL_MAX);
    ppl_q_table_free(table);
}

static void transfer(void *self, ppl_archive *archive)
{
    ppl_q_table_transfer(self, archive);
}

static ppl_status grow_and_copy(void *context)
{
    const uint32_t *const states_before_loading = context;
    ppl_q_table *saved = NULL;
    ppl_q_table *loaded = NULL;
    ppl_status status = ppl_q_table_new(1, 3, 7, &saved, &why);
    if (status == PPL_OK) {
        assert_ok(ppl_q_table_set(saved, 0, 2, -1, &why));
        status = ppl_q_table_grow(saved, 50, &why);
        assert_true(ppl_q_table_values(saved, 0)[2] == -1);
    }
    if (status == PPL_OK)
        status = ppl_q_table_new(*states_before_loading, 3, 0, &loaded, &why);
    if (status == PPL_OK)
        status = copy_through_archive(transfer, saved, loaded);
    if (status == PPL_OK)
        status = ppl_q_table_grow(loaded, 60, &why);
    if (status == PPL_OK) {
        assert_true(ppl_q_table_values(loaded, 0)[2] == -1);
        assert_true(ppl_q_table_values(loaded, 49)[0] == 7);
        assert_true(ppl_q_table_values(loaded, 59)[2] == 7);
    }
    ppl_q_table_free(saved);
    ppl_q_table_free(loaded);
    return status;
}

TEST(it_grows_saves_and_loads_through_failed_allocations)
{
    sweep_faults(FAULT_ALLOCATION, grow_and_copy, &(uint32_t){0});
    sweep_faults(FAULT_ALLOCATION, grow_and_copy, &(uint32_t){70});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_three_parts_can_be_read),
        cmocka_unit_test(q_learning_finds_the_values_of_a_corridor),
        cmocka_unit_test(bad_sizes_are_refused),
        cmocka_unit_test(bad_steps_are_refused_and_change_nothing),
        cmocka_unit_test(it_grows_saves_and_loads_through_failed_allocations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
