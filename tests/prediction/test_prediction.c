#include "support/faults.h"
#include "support/testing.h"

#include <math.h>
#include <ppl/prediction.h>

/* A model that has gone some laps of a ring, on which action a moves a + 1 places on. */
static ppl_model *ring_model(uint32_t states, const char *prior, unsigned laps)
{
    ppl_model *model = NULL;
    assert_ok(ppl_model_new(states, 2, prior, &model, &why));
    for (uint32_t i = 0; i < laps * states; i++)
        for (uint32_t action = 0; action < 2; action++)
            assert_ok(ppl_model_observe(model, i % states, action, (i + action + 1) % states, NULL,
                                        &why));
    return model;
}

TEST(a_prediction_is_the_product_of_the_rows)
{
    enum { STATES = 7 };
    static const char *const priors[] = {"learned", "dirichlet:0.5", "crp:0.25"};
    static const uint32_t actions[] = {1, 0, 0, 1};
    for (size_t i = 0; i < sizeof priors / sizeof *priors; i++) {
        ppl_model *const model = ring_model(STATES, priors[i], 1);
        assert_ok(ppl_model_observe(model, 2, 1, 2, NULL, &why));
        double expected[5][STATES] = {{[2] = 1}};
        for (size_t length = 0; length <= 4; length++) {
            double given[STATES];
            assert_ok(ppl_prediction_after(model, 2, length, actions, STATES, given, &why));
            for (uint32_t from = 0; from < STATES; from++) {
                assert_close(given[from], expected[length][from], 1e-12);
                for (uint32_t to = 0; to < STATES && length < 4; to++) {
                    double p = 0;
                    assert_ok(ppl_model_probability(model, from, actions[length], to, &p, &why));
                    expected[length + 1][to] += expected[length][from] * p;
                }
            }
        }
        ppl_model_free(model);
    }
}

TEST(an_unbounded_model_has_one_outcome_for_all_new_states)
{
    ppl_model *model = NULL;
    uint32_t here = 0;
    assert_ok(ppl_model_new(0, 1, "crp:1", &model, &why));
    assert_ok(ppl_model_meet(model, "a", &here, &why));
    assert_ok(ppl_model_observe_label(model, here, 0, "b", &here, NULL, &why));
    assert_int_equal(ppl_prediction_outcomes(model), 3);

    double given[3];
    double unmet = 0;
    assert_ok(ppl_model_probability(model, 0, 0, PPL_NONE, &unmet, &why));
    assert_ok(ppl_prediction_after(model, 0, 1, (uint32_t[]){0}, 3, given, &why));
    assert_close(given[2], unmet, 1e-12);
    assert_ok(ppl_prediction_after(model, 0, 3, (uint32_t[]){0, 0, 0}, 3, given, &why));
    assert_close(given[0] + given[1] + given[2], 1, 1e-12);

    ppl_accuracy *accuracy = NULL;
    ppl_accuracy_score score;
    assert_ok(ppl_accuracy_new(model, 1, 1, &accuracy, &why));
    assert_ok(ppl_accuracy_begin(accuracy, &(ppl_observation){.label = "a"}, &why));
    assert_ok(ppl_accuracy_observe(accuracy, 0, &(ppl_observation){.label = "new"}, &why));
    assert_ok(ppl_accuracy_at(accuracy, 1, &score, &why));
    assert_close(score.probability, unmet, 1e-12);
    ppl_accuracy_free(accuracy);
    ppl_model_free(model);
}

/* Goes once round a ring in each of two episodes, with the model still learning nonsense. */
static ppl_accuracy_score score_ring(uint32_t states, unsigned laps, uint64_t spacing,
                                     uint32_t length)
{
    ppl_model *const model = ring_model(states, "crp:0.25", laps);
    ppl_accuracy *accuracy = NULL;
    assert_ok(ppl_accuracy_new(model, 5, spacing, &accuracy, &why));
    for (int episode = 0; episode < 2; episode++) {
        assert_ok(ppl_accuracy_begin(accuracy, &(ppl_observation){.state = 0}, &why));
        for (uint32_t step = 1; step <= states; step++) {
            assert_ok(ppl_model_observe(model, step - 1, 0, 0, NULL, &why));
            const uint64_t allocations = calls_made(FAULT_ALLOCATION);
            assert_ok(ppl_accuracy_observe(accuracy, 0, &(ppl_observation){.state = step % states},
                                           &why));
            assert_int_equal(calls_made(FAULT_ALLOCATION), allocations);
        }
    }
    ppl_accuracy_score score;
    assert_ok(ppl_accuracy_at(accuracy, length, &score, &why));
    ppl_accuracy_free(accuracy);
    ppl_model_free(model);
    return score;
}

TEST(predictions_are_scored_by_the_model_as_it_stood)
{
    const double right = 2 / 2.25;
    const ppl_accuracy_score one = score_ring(20, 2, 1, 1);
    assert_int_equal(one.predictions, 40);
    assert_close(one.accuracy, 1, 0);
    assert_close(one.probability, right, 1e-12);
    assert_close(one.loss_bits, -log2(right), 1e-12);

    assert_int_equal(score_ring(20, 2, 1, 5).predictions, 2 * 16);
    assert_int_equal(score_ring(20, 2, 4, 5).predictions, 2 * 4);
    assert_close(score_ring(1000, 2, 1, 5).probability, pow(right, 5), 0.01);
}

TEST(a_model_that_knows_nothing_is_right_by_chance)
{
    assert_close(score_ring(20, 0, 1, 3).accuracy, 1.0 / 20, 1e-12);
    assert_close(score_ring(1000, 0, 1, 3).accuracy, 1.0 / 1000, 1e-12);
    assert_close(score_ring(1000, 0, 1, 3).loss_bits, log2(1000), 1e-12);
}

TEST(a_long_row_gives_the_states_that_are_followed_their_exact_share)
{
    /* State 0 leads to a hub or to a byway. Both lead to the end, the hub only rarely. */
    enum { STATES = 2000, HUB = 1, BYWAY = 2, END = 3, LIKELY = 4 };
    ppl_model *model = NULL;
    assert_ok(ppl_model_new(STATES, 1, "crp:0.25", &model, &why));
    for (uint32_t i = END; i < STATES; i++) {
        assert_ok(ppl_model_observe(model, 0, 0, i % 2 ? HUB : BYWAY, NULL, &why));
        assert_ok(ppl_model_observe(model, BYWAY, 0, END, NULL, &why));
        assert_ok(ppl_model_observe(model, HUB, 0, i, NULL, &why));
        assert_ok(ppl_model_observe(model, HUB, 0, LIKELY, NULL, &why));
    }
    static double exact[STATES];
    assert_ok(ppl_prediction_after(model, 0, 2, (uint32_t[]){0, 0}, STATES, exact, &why));
    /* What is not followed, a quarter of all, is shared evenly. */
    const double share = (1 - exact[END] - exact[LIKELY]) / STATES;

    for (uint32_t last = END; last <= LIKELY + 1; last++) {
        ppl_accuracy *accuracy = NULL;
        ppl_accuracy_score score;
        assert_ok(ppl_accuracy_new(model, 2, 1, &accuracy, &why));
        assert_ok(ppl_accuracy_begin(accuracy, &(ppl_observation){.state = 0}, &why));
        assert_ok(ppl_accuracy_observe(accuracy, 0, &(ppl_observation){.state = HUB}, &why));
        assert_ok(ppl_accuracy_observe(accuracy, 0, &(ppl_observation){.state = last}, &why));
        assert_ok(ppl_accuracy_at(accuracy, 2, &score, &why));
        assert_close(score.probability, share + (last <= LIKELY ? exact[last] : 0), 1e-6);
        ppl_accuracy_free(accuracy);
    }
    ppl_model_free(model);
}

static ppl_status attempt(void *model)
{
    double given[4];
    ppl_accuracy *accuracy = NULL;
    ppl_status status = ppl_prediction_after(model, 0, 1, (uint32_t[]){1}, 4, given, &why);
    if (status == PPL_OK)
        status = ppl_accuracy_new(model, 3, 1, &accuracy, &why);
    ppl_accuracy_free(accuracy);
    return status;
}

TEST(mistakes_and_faults_are_errors)
{
    ppl_model *const model = ring_model(4, NULL, 1);
    sweep_faults(FAULT_ALLOCATION, attempt, model);

    double given[4];
    assert_refused(ppl_prediction_after(model, 0, 0, NULL, 3, given, &why), PPL_E_ARGUMENT,
                   "4 out");
    assert_refused(ppl_prediction_after(model, 4, 0, NULL, 4, given, &why), PPL_E_ARGUMENT,
                   "state");
    assert_refused(ppl_prediction_after(model, 0, 1, (uint32_t[]){2}, 4, given, &why),
                   PPL_E_ARGUMENT, "action");

    ppl_accuracy *accuracy = NULL;
    ppl_accuracy_score score;
    const ppl_observation seen = {0};
    assert_refused(ppl_accuracy_new(model, 0, 1, &accuracy, &why), PPL_E_ARGUMENT, "length");
    assert_ok(ppl_accuracy_new(model, 2, 1, &accuracy, &why));
    assert_refused(ppl_accuracy_observe(accuracy, 0, &seen, &why), PPL_E_ARGUMENT, "no episode");
    assert_refused(ppl_accuracy_begin(accuracy, &(ppl_observation){.state = 4}, &why),
                   PPL_E_ARGUMENT, "not a state");
    assert_ok(ppl_accuracy_begin(accuracy, &seen, &why));
    assert_refused(ppl_accuracy_observe(accuracy, 2, &seen, &why), PPL_E_ARGUMENT, "no action 2");
    assert_refused(ppl_accuracy_at(accuracy, 3, &score, &why), PPL_E_ARGUMENT, "from 1 to 2");
    assert_ok(ppl_accuracy_at(accuracy, 2, &score, &why));
    assert_true(score.predictions == 0 && isnan(score.accuracy));
    ppl_accuracy_free(accuracy);
    ppl_model_free(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_prediction_is_the_product_of_the_rows),
        cmocka_unit_test(an_unbounded_model_has_one_outcome_for_all_new_states),
        cmocka_unit_test(predictions_are_scored_by_the_model_as_it_stood),
        cmocka_unit_test(a_model_that_knows_nothing_is_right_by_chance),
        cmocka_unit_test(a_long_row_gives_the_states_that_are_followed_their_exact_share),
        cmocka_unit_test(mistakes_and_faults_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
