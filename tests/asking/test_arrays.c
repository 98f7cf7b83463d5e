/* A learner's arrays, against what its model says row by row. */
#include "support/faults.h"
#include "support/testing.h"

#include <math.h>

struct learner {
    ppl_body *body;
    ppl_agent *agent;
    ppl_knowledge known;
};

static struct learner explore(const char *spec, uint64_t steps)
{
    struct learner it = {.known.size = sizeof it.known};
    assert_ok(ppl_body_open(spec, NULL, (ppl_seed){3, 0}, NULL, &it.body, &why));
    assert_ok(ppl_agent_new(ppl_explorer_type(), ppl_body_describe(it.body), NULL, (ppl_seed){3, 0},
                            &it.agent, &why));
    assert_ok(ppl_run(it.agent, it.body,
                      &(ppl_run_options){sizeof(ppl_run_options), .steps = steps}, &why));
    assert_ok(ppl_agent_knowledge(it.agent, &it.known, &why));
    return it;
}

static void release(struct learner *it)
{
    ppl_agent_free(it->agent);
    ppl_body_free(it->body);
}

static double probability_in(const ppl_arrays *arrays, uint32_t action, uint32_t from, uint32_t to)
{
    const size_t row = (size_t)action * arrays->states + from;
    for (uint64_t i = arrays->first[row]; i < arrays->first[row + 1]; i++)
        if (arrays->next[i] == to)
            return arrays->probabilities[i];
    return arrays->other[row];
}

TEST(the_arrays_hold_every_prediction_and_count)
{
    struct learner it = explore("maze", 150);
    assert_true(ppl_model_states_seen(it.known.model) < 36);
    ppl_arrays *arrays = NULL;
    assert_ok(ppl_arrays_new(&it.known, it.known.model, &arrays, &why));
    for (uint32_t row = 0; row < 4 * 36; row++)
        for (uint32_t to = 0; to < 36; to++) {
            double p = 0;
            assert_ok(ppl_model_probability(it.known.model, row % 36, row / 36, to, &p, &why));
            assert_close(probability_in(arrays, row / 36, row % 36, to), p, 1e-9);
        }
    uint32_t steps = 0;
    for (uint64_t i = 0; i < arrays->first[(size_t)4 * 36]; i++)
        steps += arrays->counts[i];
    assert_int_equal(steps, 150);
    assert_true(arrays->belief[ppl_body_latest(it.body)->state] == 1);
    assert_true(isnan(arrays->rewards[0]) && !arrays->emissions);
    ppl_arrays_free(arrays);
    release(&it);
}

TEST(labels_make_a_closed_world_and_an_end_absorbs)
{
    ppl_model *model = NULL;
    uint32_t door = 0;
    uint32_t hall = 0;
    assert_ok(ppl_model_new(0, 1, "crp:1", &model, &why));
    assert_ok(ppl_model_meet(model, "hall", &hall, &why));
    assert_ok(ppl_model_observe_label(model, hall, 0, "door", &door, NULL, &why));
    const ppl_knowledge known = {sizeof known, model, .is_end = (const bool[]){false, true},
                                 .rewards = (const ppl_mean[]){{2.5, .count = 1}, {.count = 0}}};
    ppl_arrays *arrays = NULL;
    assert_ok(ppl_arrays_new(&known, model, &arrays, &why));
    assert_close(probability_in(arrays, 0, hall, hall) + probability_in(arrays, 0, hall, door), 1,
                 1e-12);
    assert_true(probability_in(arrays, 0, door, door) == 1 && arrays->other[door] == 0);
    assert_true(arrays->rewards[hall] == 2.5 && arrays->rewards[door] == 0);
    ppl_arrays_free(arrays);
    ppl_model_free(model);
}

TEST(too_many_rows_are_refused_at_once)
{
    ppl_model *model = NULL;
    assert_ok(ppl_model_new(1000000, 1000, NULL, &model, &why));
    const ppl_knowledge known = {sizeof known, .model = model};
    assert_refused(ppl_arrays_new(&known, model, &(ppl_arrays *){NULL}, &why), PPL_E_LIMIT,
                   "limit");
    ppl_model_free(model);
}

static ppl_status copy_both_parts(void *context)
{
    const ppl_knowledge *const known = context;
    ppl_arrays *hidden = NULL;
    ppl_arrays *seen = NULL;
    ppl_status status = ppl_arrays_new(known, ppl_model_hidden_part(known->model), &hidden, &why);
    if (status == PPL_OK)
        status = ppl_arrays_new(known, ppl_model_observed_part(known->model), &seen, &why);
    if (status == PPL_OK) {
        assert_true(hidden->emissions && hidden->states > hidden->observations);
        assert_true(!seen->emissions && seen->states == hidden->observations);
    }
    ppl_arrays_free(hidden);
    ppl_arrays_free(seen);
    return status;
}

TEST(either_part_is_copied_or_else_nothing_is_kept)
{
    struct learner it = explore("room:3x3", 300);
    sweep_faults(FAULT_ALLOCATION, copy_both_parts, &it.known);
    release(&it);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_arrays_hold_every_prediction_and_count),
        cmocka_unit_test(labels_make_a_closed_world_and_an_end_absorbs),
        cmocka_unit_test(too_many_rows_are_refused_at_once),
        cmocka_unit_test(either_part_is_copied_or_else_nothing_is_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
