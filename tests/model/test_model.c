/* The model's calls, checked against their definitions under every prior. */
#include "models.h"

#include "models/counts/inside.h"
#include "models/handle/handle.h"

#include <math.h>
#include <ppl/information.h>
#include <string.h>

static void assert_near(double actual, double expected, double relative)
{
    const double slack = relative * fabs(expected) + 1e-12;
    assert_between(actual, expected - slack, expected + slack);
}

TEST(bad_arguments_are_refused)
{
    ppl_model *model = NULL;
    assert_refused(ppl_model_new(4, 0, NULL, &model, &why), PPL_E_ARGUMENT, "action");
    assert_refused(ppl_model_new(PPL_MAX_STATES + 1, 1, NULL, &model, &why), PPL_E_LIMIT, "most");
    assert_refused(ppl_model_new(4, PPL_MAX_ACTIONS + 1, NULL, &model, &why), PPL_E_LIMIT, "most");
    assert_refused(ppl_model_new(4, 2, "cr", &model, &why), PPL_E_ARGUMENT, "crp, eb-crp");
    assert_refused(ppl_model_new(4, 2, "learned:1", &model, &why), PPL_E_ARGUMENT, "no parameter");
    assert_refused(ppl_model_new(0, 3, "123", &model, &why), PPL_E_ARGUMENT, "number of states");
    const char *const bad[] = {"crp:", "crp:0", "crp:-1", "crp:nan", "dirichlet:inf", "crp:1x", ""};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        assert_int_not_equal(ppl_model_new(4, 2, bad[i], &model, NULL), PPL_OK);

    assert_ok(ppl_model_new(4, 2, NULL, &model, &why));
    assert_string_equal(ppl_model_prior(model)->name, "learned");
    double p = 0;
    uint32_t number = 0;
    assert_refused(ppl_model_observe(model, 4, 0, 0, &p, &why), PPL_E_ARGUMENT, "no state 4");
    assert_refused(ppl_model_observe(model, 0, 2, 0, &p, &why), PPL_E_ARGUMENT, "no action 2");
    assert_refused(ppl_model_observe(model, 0, 0, 5, &p, &why), PPL_E_ARGUMENT, "no state 5");
    assert_refused(ppl_model_probability(model, 0, 0, PPL_NONE, &p, &why), PPL_E_ARGUMENT, "state");
    assert_refused(ppl_model_meet(model, "a", &number, &why), PPL_E_ARGUMENT, "by number");
    assert_int_equal(ppl_model_states_seen(model), 0);
    ppl_model_latest_gain(model, &p, &p);
    assert_true(isnan(p));
    ppl_model_free(model);
    ppl_model_free(NULL);
}

TEST(every_listed_prior_opens)
{
    uint32_t count = 0;
    for (const ppl_prior_info *info; (info = ppl_prior_at(count)); count++) {
        ppl_model *model = NULL;
        assert_ok(ppl_model_new(PPL_MAX_STATES, 3, info->name, &model, &why));
        assert_ptr_equal(ppl_model_prior(model), info);
        ppl_model_free(model);
    }
    assert_int_equal(count, 6);
}

TEST(states_and_counts_are_kept_in_the_order_met)
{
    ppl_model *model = NULL;
    assert_ok(ppl_model_new(10, 2, "crp:0.5", &model, &why));
    const uint32_t outcomes[] = {3, 7, 3, 3};
    for (size_t i = 0; i < 4; i++)
        assert_ok(ppl_model_observe(model, 7, 1, outcomes[i], NULL, &why));
    assert_int_equal(ppl_model_states_seen(model), 2);
    assert_int_equal(ppl_model_transitions_seen(model), 2);
    assert_int_equal(ppl_model_state_at(model, 0), 7);
    assert_int_equal(ppl_model_state_at(model, 1), 3);
    assert_int_equal(ppl_model_state_at(model, 2), PPL_NONE);
    assert_null(ppl_model_labels(model));

    uint32_t count = 0;
    assert_ok(ppl_model_count(model, 7, 1, 3, &count, &why));
    assert_int_equal(count, 3);
    ppl_model_row row;
    assert_ok(ppl_model_describe(model, 7, 1, &row, &why));
    assert_true(row.tries == 4 && row.seen == 2 && row.listed == 2);
    assert_close(row.other, 0.5 / 4.5 / 8, 1e-14);
    ppl_model_outcome listed[2] = {{0}};
    assert_ok(ppl_model_outcomes(model, 7, 1, 1, listed, &why));
    assert_true(listed[0].state == 3 && listed[1].count == 0);
    assert_close(listed[0].probability, 3 / 4.5, 1e-14);
    ppl_model_free(model);
}

TEST(labels_are_numbered_in_the_order_met)
{
    ppl_model *model = NULL;
    assert_ok(ppl_model_new(0, 1, "crp:1", &model, &why));
    uint32_t hall = 9;
    uint32_t next = 9;
    double p = 0;
    assert_refused(ppl_model_observe_label(model, 0, 0, "a", &next, &p, &why), PPL_E_ARGUMENT, "0");
    assert_ok(ppl_model_meet(model, "hall", &hall, &why));
    assert_ok(ppl_model_observe_label(model, hall, 0, "yard", &next, &p, &why));
    assert_true(hall == 0 && next == 1 && p == 0.5);
    assert_ok(ppl_model_observe(model, hall, 0, next, &p, &why));
    assert_close(p, 0.5, 1e-14);
    assert_string_equal(ppl_labels_text(ppl_model_labels(model), 1), "yard");
    assert_int_equal(ppl_model_states_seen(model), 2);
    ppl_model_free(model);
}

static void check_listing(const ppl_model *model, uint32_t from, uint32_t action)
{
    double p[MOST_OUTCOMES];
    const uint32_t n = full_row(model, from, action, p);
    ppl_model_row row;
    ppl_model_outcome listed[MOST_OUTCOMES];
    assert_ok(ppl_model_describe(model, from, action, &row, &why));
    assert_ok(ppl_model_outcomes(model, from, action, MOST_OUTCOMES, listed, &why));
    double sum = (n - row.listed) * row.other;
    uint32_t tries = 0;
    for (uint32_t i = 0; i < row.listed; i++) {
        double *const own = &p[listed[i].state == PPL_NONE ? n - 1 : listed[i].state];
        assert_true(*own > 0 && *own == listed[i].probability);
        assert_int_equal(listed[i].count > 0, i < row.seen);
        sum += *own;
        tries += listed[i].count;
        *own = -1;
    }
    for (uint32_t i = 0; i < n; i++)
        assert_true(p[i] == -1 || (p[i] > 0 && p[i] == row.other));
    assert_close(sum, 1, 1e-12);
    assert_int_equal(tries, row.tries);
}

/* The planner's cache of a row that has just been learned from. */
static void check_cache(const ppl_model *model, uint32_t from, uint32_t action)
{
    ppl_view view = {.size = sizeof view};
    ppl_model_view(model, &view);
    const ppl_row *const row = ppl_view_row(&view, ppl_model_slot(model, from), action);
    assert_int_equal((uintptr_t)row % PPL_CACHE_LINE, 0);
    /* Between these tries, the cache lacks what the learned prior has had from other rows. */
    if (strcmp(ppl_model_prior(model)->name, "learned") == 0 &&
        (row->tries & (row->tries - 1)) != 0)
        return;
    ppl_model_row exact;
    assert_ok(ppl_model_describe(model, from, action, &exact, &why));
    assert_near(row->pig_bits, exact.pig_bits, 1e-2);
    double sum = row->rest;
    for (uint32_t i = 0; i < row->seen; i++)
        sum += ppl_view_successor(&view, row, i).probability;
    assert_close(sum, 1, 1e-5);
    for (uint32_t i = 0; i < row->seen; i++) {
        double p = 0;
        const uint32_t next = ppl_model_state_at(model, ppl_view_successor(&view, row, i).slot);
        assert_ok(ppl_model_probability(model, from, action, next, &p, &why));
        assert_close(ppl_view_successor(&view, row, i).probability, p, 1e-5);
    }
}

/* The row after a step over the outcomes that it had before, when a label may have been new. */
static void row_after(const ppl_model *model, uint32_t from, uint32_t action, uint32_t n, double *p)
{
    if (full_row(model, from, action, p) > n)
        p[n - 1] += p[n];
}

static void check_step(struct walk *walk)
{
    const uint32_t from = walk->state;
    const uint32_t action = walk->action;
    double before[MOST_OUTCOMES];
    double after[MOST_OUTCOMES];
    const uint32_t n = full_row(walk->model, from, action, before);
    ppl_model_row row;
    assert_ok(ppl_model_describe(walk->model, from, action, &row, &why));

    assert_ok(walk_step(walk));
    double predicted = 0;
    double actual = 0;
    ppl_model_latest_gain(walk->model, &predicted, &actual);
    row_after(walk->model, from, action, n, after);
    assert_close(walk->probability, before[walk->state], 1e-12);
    assert_near(predicted, row.pig_bits, 1e-9);
    assert_near(actual, kl_bits(n, after, before), 1e-9);
    double alone = 0;
    ppl_model_latest_gain(walk->model, &alone, NULL);
    assert_close(alone, predicted, 0);
    check_listing(walk->model, from, action);
    check_cache(walk->model, from, action);
}

TEST(each_step_reports_what_the_rows_show)
{
    ppl_body *const layout = open_body("123:12", NULL, 0);
    for (const struct subject *subject = SUBJECTS; subject->prior; subject++) {
        struct walk walk = walked(subject, 0);
        while (walk.steps < 2500) {
            if (walk.steps == 10) /* The walk does not keep to this layout. */
                assert_ok(ppl_model_reveal(walk.model, layout, &why));
            check_step(&walk);
        }
        ppl_model_free(walk.model);
    }
    ppl_body_free(layout);
}

/* PIG by its definition: try each outcome on a copy of the model. */
static double defined_pig_bits(const ppl_model *model, uint32_t from, uint32_t action)
{
    double before[MOST_OUTCOMES];
    const uint32_t n = full_row(model, from, action, before);
    double bits = 0;
    for (uint32_t next = 0; next < n; next++) {
        ppl_model *copy = NULL;
        assert_ok(ppl_model_copy(model, &copy, &why));
        uint32_t met = 0;
        if (ppl_model_states(model) == 0 && next == n - 1)
            assert_ok(ppl_model_observe_label(copy, from, action, "new", &met, NULL, &why));
        else
            assert_ok(ppl_model_observe(copy, from, action, next, NULL, &why));
        double after[MOST_OUTCOMES];
        row_after(copy, from, action, n, after);
        bits += before[next] * kl_bits(n, after, before);
        ppl_model_free(copy);
    }
    return bits;
}

TEST(pig_is_the_expected_divergence_of_the_next_prediction)
{
    /* No step here is one after which the learned prior is fitted again. */
    const uint32_t stops[] = {35, 100, 720};
    for (const struct subject *subject = SUBJECTS; subject->prior; subject++)
        for (size_t i = 0; i < 3 && !subject->adaptive; i++) {
            const struct walk walk = walked(subject, stops[i]);
            for (uint32_t action = 0; action < WALK_ACTIONS; action++) {
                ppl_model_row row;
                assert_ok(ppl_model_describe(walk.model, walk.state, action, &row, &why));
                const double defined = defined_pig_bits(walk.model, walk.state, action);
                if (strcmp(subject->prior, "123") == 0) /* Its doubt is worth next to nothing. */
                    assert_between(row.pig_bits - defined, -1e-6, 1e-6);
                else
                    assert_near(row.pig_bits, defined, 1e-8);
            }
            ppl_model_free(walk.model);
        }
}

TEST(the_pig_of_the_123_prior_is_exact_in_its_own_worlds)
{
    ppl_body *const body = open_body("123", NULL, 0);
    ppl_model *const model = taught(body, "123", 90);
    for (uint32_t i = 0; i < 20 * 3; i++) {
        ppl_model_row row;
        assert_ok(ppl_model_describe(model, i / 3, i % 3, &row, &why));
        assert_between(row.pig_bits - defined_pig_bits(model, i / 3, i % 3), -1e-6, 1e-6);
    }
    ppl_model_free(model);
    ppl_body_free(body);
}

TEST(missing_information_between_models_matches_its_definition)
{
    const struct subject truths[] = {{"learned", 12, 12, false}, {"123", 12, 12, false}};
    for (const struct subject *subject = SUBJECTS; subject->prior; subject++)
        for (size_t i = 0; i < 2 && subject->states == 12; i++) {
            ppl_model *const truth = walked(&truths[i], 200).model;
            ppl_model *const guess = walked(subject, 15).model;
            double expected = 0;
            for (uint32_t row = 0; row < 12 * WALK_ACTIONS; row++) {
                double p[MOST_OUTCOMES];
                double q[MOST_OUTCOMES];
                full_row(truth, row % 12, row / 12, p);
                expected += kl_bits(full_row(guess, row % 12, row / 12, q), p, q);
            }
            double bits = 0;
            assert_ok(ppl_model_missing_bits_from(guess, truth, &bits, &why));
            assert_close(bits, expected, 1e-9);
            assert_ok(ppl_model_missing_bits_from(truth, truth, &bits, &why));
            assert_true(bits == 0);
            ppl_model_free(truth);
            ppl_model_free(guess);
        }
}

static ppl_model *one_step_by_label(const char *from, const char *to, const char *also)
{
    ppl_model *model = NULL;
    uint32_t number = 0;
    assert_ok(ppl_model_new(0, 1, "dirichlet:1", &model, &why));
    assert_ok(ppl_model_meet(model, also, &number, &why));
    assert_ok(ppl_model_meet(model, from, &number, &why));
    assert_ok(ppl_model_observe_label(model, number, 0, to, &number, NULL, &why));
    return model;
}

TEST(unbounded_models_are_matched_by_label)
{
    ppl_model *const truth = one_step_by_label("a", "b", "a");
    ppl_model *const guess = one_step_by_label("a", "c", "b");
    /* The outcomes are a, b and all others. */
    const double from_a = kl_bits(3, (double[]){0.25, 0.5, 0.25}, (double[]){0.2, 0.2, 0.6});
    const double from_b =
        kl_bits(3, (double[]){1.0 / 3, 1.0 / 3, 1.0 / 3}, (double[]){0.25, 0.25, 0.5});
    double bits = 0;
    assert_ok(ppl_model_missing_bits_from(guess, truth, &bits, &why));
    assert_close(bits, from_a + from_b, 1e-12);

    ppl_model *const bounded = walked(SUBJECTS, 0).model;
    assert_refused(ppl_model_missing_bits_from(bounded, truth, &bits, &why), PPL_E_ARGUMENT,
                   "differ");
    ppl_model_free(bounded);
    ppl_model_free(truth);
    ppl_model_free(guess);
}

TEST(missing_information_against_a_body_matches_its_definition)
{
    ppl_body *const body = open_body("maze", NULL, 0);
    for (uint32_t i = 0; ppl_prior_at(i); i++) {
        ppl_model *const model = taught(body, ppl_prior_at(i)->name, 300);
        double expected = 0;
        for (uint32_t row = 0; row < 36 * 4; row++) {
            double p[MOST_OUTCOMES] = {0};
            double q[MOST_OUTCOMES];
            ppl_outcomes truth;
            assert_ok(ppl_body_outcomes(body, row / 4, row % 4, &truth, &why));
            for (uint32_t j = 0; j < truth.count; j++)
                p[truth.states[j]] = truth.probabilities[j];
            expected += kl_bits(full_row(model, row / 4, row % 4, q), p, q);
            check_listing(model, row / 4, row % 4);
        }
        double bits = 0;
        assert_ok(ppl_model_missing_bits(model, body, &bits, &why));
        assert_close(bits, expected, 1e-9);
        ppl_model_free(model);
    }
    ppl_model *const small = walked(SUBJECTS, 0).model;
    double bits = 0;
    assert_refused(ppl_model_missing_bits(small, body, &bits, &why), PPL_E_ARGUMENT, "36 states");
    ppl_model_free(small);
    ppl_body_free(body);
}

TEST(a_row_with_very_many_outcomes_keeps_exact_sums)
{
    enum { STATES = 50000 };
    static double alpha[STATES];
    ppl_model *model = NULL;
    assert_ok(ppl_model_new(STATES, 1, "dirichlet:0.1", &model, &why));
    for (uint32_t i = 0; i < STATES; i++)
        alpha[i] = 0.1;
    for (uint64_t step = 0; step < 400000; step++) {
        const uint32_t next = (uint32_t)(step * step % 49999);
        assert_ok(ppl_model_observe(model, 0, 0, next, NULL, &why));
        alpha[next]++;
    }
    ppl_model_row row;
    double bits = 0;
    assert_ok(ppl_model_describe(model, 0, 0, &row, &why));
    assert_ok(ppl_pig_bits(STATES, alpha, &bits));
    assert_int_equal(row.seen, 25000);
    assert_close(row.pig_bits, bits, 1e-10);
    ppl_model_free(model);
}

TEST(counts_are_halved_before_they_overflow)
{
    ppl_model *model = NULL;
    assert_ok(ppl_model_new(3, 1, "learned", &model, &why));
    assert_ok(ppl_model_observe(model, 0, 0, 1, NULL, &why));
    assert_ok(ppl_model_observe(model, 0, 0, 2, NULL, &why));
    struct ppl_row *const row = ((struct ppl_counts *)model->self)->rows.row;
    row->narrow.count[0] = 3000000000U;
    row->narrow.count[1] = UINT32_MAX - 3000000000U;
    ((struct ppl_counts *)model->self)->slot[0].tries = row->tries = UINT32_MAX;

    double before = 0;
    double after = 0;
    assert_ok(ppl_model_observe(model, 0, 0, 1, &before, &why));
    assert_ok(ppl_model_observe(model, 0, 0, 1, &after, &why));
    assert_int_equal(row->tries, UINT32_MAX / 2 + 3);
    assert_close(after, before, 1e-8);
    check_cache(model, 0, 0);
    ppl_model_free(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_arguments_are_refused),
        cmocka_unit_test(every_listed_prior_opens),
        cmocka_unit_test(states_and_counts_are_kept_in_the_order_met),
        cmocka_unit_test(labels_are_numbered_in_the_order_met),
        cmocka_unit_test(each_step_reports_what_the_rows_show),
        cmocka_unit_test(pig_is_the_expected_divergence_of_the_next_prediction),
        cmocka_unit_test(the_pig_of_the_123_prior_is_exact_in_its_own_worlds),
        cmocka_unit_test(missing_information_between_models_matches_its_definition),
        cmocka_unit_test(unbounded_models_are_matched_by_label),
        cmocka_unit_test(missing_information_against_a_body_matches_its_definition),
        cmocka_unit_test(a_row_with_very_many_outcomes_keeps_exact_sums),
        cmocka_unit_test(counts_are_halved_before_they_overflow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
