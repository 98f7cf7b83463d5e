#include "support/faults.h"
#include "support/testing.h"
#include "walkers.h"

#include <math.h>
#include <string.h>

static struct score score_of(struct walk walk, uint32_t count)
{
    struct score score = {0};
    assert_ok(score_walks(walk, count, &score, &why));
    return score;
}

static const ppl_choice_fit *fit_of(struct walk walk, const ppl_registry *registry,
                                    ppl_choices **choices)
{
    const ppl_choice_fit *fit = NULL;
    assert_ok(ppl_choices_new(registry, choices, &why));
    assert_ok(record_walk(walk, *choices, &why));
    assert_ok(ppl_choices_fit(*choices, &fit, &why));
    return fit;
}

static ppl_term_fit term_called(const ppl_choice_fit *fit, const char *name)
{
    for (uint32_t i = 0; i < fit->term_count; i++)
        if (strcmp(fit->terms[i].name, name) == 0)
            return fit->terms[i];
    fail_msg("no term %s", name);
    return (ppl_term_fit){0};
}

TEST(walkers_without_curiosity_raise_no_alarm)
{
    uint32_t right = 0;
    for (enum gait gait = EVEN; gait <= TASTES; gait++)
        for (int kind = 0; kind < 4; kind++)
            right += score_of((struct walk){kind / 2, gait, kind % 2, 1, 3500, 5000}, 2).right;
    assert_between(right, 23, 24);
}

TEST(each_motive_is_found_with_its_weight)
{
    uint32_t covered = 0;
    for (enum gait gait = NOVELTY; gait <= PLAN; gait++)
        for (enum ground ground = TREE; ground <= GRID; ground++) {
            const struct score score =
                score_of((struct walk){ground, gait, true, 1, 3500, 5000}, 2);
            assert_int_equal(score.right, 2);
            covered += score.covered;
        }
    assert_between(covered, 10, 12);
    assert_int_equal(score_of((struct walk){TREE, NOVELTY, false, 1, 3500, 5000}, 2).right, 2);
}

TEST(a_group_has_a_weight_and_so_has_each_subject)
{
    ppl_choices *choices = NULL;
    const ppl_choice_fit *const fit =
        fit_of((struct walk){GRID, NOVELTY, false, 8, 800, 5000}, NULL, &choices);
    const ppl_term_fit novelty = term_called(fit, "novelty");
    assert_string_equal(fit->verdict, "seeks novelty");
    assert_between(WEIGHTS[NOVELTY], novelty.weight.low, novelty.weight.high);
    assert_int_equal(fit->subject_count, 8);
    for (uint32_t i = 0; i < fit->subject_count; i++) {
        const ppl_weight own = novelty.by_subject[i];
        assert_between(own.value, 0.3, 2);
        assert_true(own.value != novelty.weight.value);
        assert_true(own.high - own.low > novelty.weight.high - novelty.weight.low);
    }
    ppl_choices_free(choices);
}

static void add_bits(void *sums, const ppl_fitted_option *fitted)
{
    ((double *)sums)[0] += fitted->probability;
    ((double *)sums)[1] -= fitted->is_chosen ? log2(fitted->probability) : 0;
}

TEST(the_options_probabilities_are_those_that_were_scored)
{
    ppl_choices *choices = NULL;
    const ppl_choice_fit *const fit =
        fit_of((struct walk){GRID, EVEN, false, 1, 300, 5000}, NULL, &choices);
    double sums[2] = {0};
    ppl_choices_visit(choices, add_bits, sums);
    assert_close(sums[0], (double)fit->choices, 1e-9);
    assert_close(sums[1], fit->choice_bits * (double)fit->choices, 1e-9);
    /* On the choices that it was fitted to, a further term could never do harm. */
    assert_true(fmax(term_called(fit, "pig").bits, term_called(fit, "recency").bits) >
                fit->habit_bits);
    ppl_choices_free(choices);
}

static double twice_pig(const void *self, const ppl_option *option)
{
    (void)self;
    ppl_view view = {.size = sizeof view};
    ppl_model_view(option->model, &view);
    return 2 * ppl_view_gain_bits(&view, option->action);
}

static double no_number(const void *self, const ppl_option *option)
{
    (void)self;
    return option->step < 5 ? 0 : NAN;
}

#define REGISTRY_OF(term)                                                                          \
    (&(ppl_registry){sizeof(ppl_registry), .terms = (const ppl_choice_term *[]){&(term), NULL}})

/* Its terms are exactly collinear, which must not reach GSL's handler. */
TEST(a_copy_of_a_motive_cannot_be_told_from_it)
{
    const ppl_choice_term copy = {sizeof copy, "copy", .value = twice_pig};
    ppl_choices *choices = NULL;
    const ppl_choice_fit *const fit =
        fit_of((struct walk){GRID, GREEDY, true, 1, 3500, 5000}, REGISTRY_OF(copy), &choices);
    assert_true(term_called(fit, "pig").is_sought != term_called(fit, "copy").is_sought);
    assert_non_null(strstr(fit->verdict, "cannot be told apart"));
    ppl_choices_free(choices);
}

TEST(too_little_data_gives_no_verdict)
{
    for (uint32_t steps = 0; steps < 100; steps = 3 * steps + 1) {
        ppl_choices *choices = NULL;
        const struct walk walk = {GRID, GREEDY, steps % 2, 1, steps, 5000};
        assert_non_null(strstr(fit_of(walk, NULL, &choices)->verdict, "too little data"));
        ppl_choices_free(choices);
    }
}

TEST(mistakes_are_refused)
{
    const struct walk walk = {GRID, EVEN, true, 1, 10, 1};
    ppl_choice_term term = {sizeof term, "pig", .value = no_number};
    ppl_choices *choices = NULL;
    assert_refused(ppl_choices_new(REGISTRY_OF(term), &choices, &why), PPL_E_ARGUMENT, "already");
    term.name = NULL;
    assert_refused(ppl_choices_new(REGISTRY_OF(term), &choices, &why), PPL_E_ARGUMENT, "a name");
    term.name = "odd";
    assert_ok(ppl_choices_new(REGISTRY_OF(term), &choices, &why));
    assert_refused(record_walk(walk, choices, &why), PPL_E_ARGUMENT, "odd is nan at step 5");
    assert_refused(record_walk(walk, choices, &why), PPL_E_ARGUMENT, "given twice");
    ppl_choices_free(choices);
    fit_of(walk, NULL, &choices);
    assert_refused(record_walk(walk, choices, &why), PPL_E_ARGUMENT, "unfitted");
    ppl_choices_free(choices);
}

static ppl_status attempt(void *shows_actions)
{
    return score_walks((struct walk){GRID, EVEN, *(bool *)shows_actions, 2, 20, 1}, 1,
                       &(struct score){0}, &why);
}

TEST(a_shortage_of_memory_is_reported)
{
    sweep_faults(FAULT_ALLOCATION, attempt, &(bool){false});
    sweep_faults(FAULT_ALLOCATION, attempt, &(bool){true});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walkers_without_curiosity_raise_no_alarm),
        cmocka_unit_test(each_motive_is_found_with_its_weight),
        cmocka_unit_test(a_group_has_a_weight_and_so_has_each_subject),
        cmocka_unit_test(the_options_probabilities_are_those_that_were_scored),
        cmocka_unit_test(a_copy_of_a_motive_cannot_be_told_from_it),
        cmocka_unit_test(too_little_data_gives_no_verdict),
        cmocka_unit_test(mistakes_are_refused),
        cmocka_unit_test(a_shortage_of_memory_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
