/* How well the priors learn. */
#include "study.h"

#include "base/generator.h"

#include <math.h>

enum { MOST_STOPS = 6 };

/* Worlds, and the steps at which to score them; the list ends with 0. */
struct study {
    const char *world;
    const char *slip;
    uint32_t runs;
    uint64_t stops[MOST_STOPS + 1];
};

static void mean_missing(const struct study *study, const char *prior, const char *strategy,
                         double *bits)
{
    const ppl_setting slip[] = {{"slip", study->slip}, {NULL, NULL}};
    const ppl_setting settings[] = {{"prior", prior}, {"strategy", strategy}, {NULL, NULL}};
    for (size_t i = 0; i < MOST_STOPS; i++)
        bits[i] = 0;
    for (uint32_t run = 0; run < study->runs; run++) {
        const struct outing outing =
            set_out(study->world, study->slip ? slip : NULL, settings, run);
        for (size_t i = 0; study->stops[i]; i++)
            bits[i] += missing_after(outing, study->stops[i]) / study->runs;
        come_home(outing);
    }
}

static void assert_halves_crp(const struct study *study)
{
    double learned[MOST_STOPS];
    double published[MOST_STOPS];
    mean_missing(study, "learned", "plan", learned);
    mean_missing(study, "crp:0.25", "vi", published);
    print_message("%s: %.1f bits against %.1f\n", study->world, learned[0], published[0]);
    assert_between(learned[0] / published[0], 0, 0.5);
}

TEST(learned_leaves_half_as_much_of_a_maze_unknown)
{
    assert_halves_crp(&(struct study){"maze", NULL, 100, {3200}});
    assert_halves_crp(&(struct study){"maze:20x20", NULL, 1, {32000}});
}

static void assert_rivals_fixed_priors(const struct study *study)
{
    const char *const fixed[] = {"dirichlet:1", "dirichlet:0.01", "crp:0.25", "eb-crp"};
    double learned[MOST_STOPS];
    mean_missing(study, "learned", "plan", learned);
    for (size_t prior = 0; prior < 4; prior++) {
        double rival[MOST_STOPS];
        mean_missing(study, fixed[prior], "plan", rival);
        for (size_t i = 0; study->stops[i]; i++)
            if (learned[i] > 1.1 * rival[i])
                fail_msg("%s after %u steps: %g bits, but %g under %s", study->world,
                         (unsigned)study->stops[i], learned[i], rival[i], fixed[prior]);
    }
}

TEST(learned_rivals_the_best_fixed_prior_in_generated_worlds)
{
    assert_rivals_fixed_priors(&(struct study){"dense", NULL, 400, {10, 30, 100}});
    assert_rivals_fixed_priors(&(struct study){"dense", NULL, 40, {100, 400, 3200}});
    assert_rivals_fixed_priors(&(struct study){"dense:40x2", NULL, 2, {100, 2000, 30000}});
    assert_rivals_fixed_priors(&(struct study){"123", NULL, 40, {10, 30, 100, 400, 3200}});
    assert_rivals_fixed_priors(&(struct study){"123", NULL, 10, {30000}});
    assert_rivals_fixed_priors(&(struct study){"chain", NULL, 100, {10, 30, 100, 200, 1000}});
    assert_rivals_fixed_priors(&(struct study){"chain:24", NULL, 300, {30, 40, 50, 60, 70, 80}});
}

TEST(learned_rivals_the_best_fixed_prior_on_real_maps)
{
    const char *const slips[] = {"0", "0.2"};
    for (size_t i = 0; i < 2; i++) {
        const char *map = shared_path("data/movingai/random-32-32-20.map");
        assert_rivals_fixed_priors(&(struct study){map, slips[i], 1, {500, 4000, 16000, 150000}});
        map = shared_path("data/grid/four-rooms.txt");
        assert_rivals_fixed_priors(&(struct study){map, slips[i], 4, {100, 500, 3000, 30000}});
    }
}

TEST(the_published_priors_give_the_published_figures)
{
    const struct study mazes = {"maze", NULL, 40, {100, 3200}};
    const struct {
        const char *prior;
        double early, late;
    } figures[] = {{"eb-crp", 473, 41}, {"neighbours:0.25", 114, 15}};
    for (size_t i = 0; i < 2; i++) {
        double bits[MOST_STOPS];
        mean_missing(&mazes, figures[i].prior, "vi", bits);
        assert_close(bits[0], figures[i].early, 0.08);
        assert_close(bits[1], figures[i].late, 0.15);
    }
}

TEST(the_123_prior_is_exact_at_home_and_finite_elsewhere)
{
    ppl_model *model = NULL;
    double p = 0;
    assert_ok(ppl_model_new(20, 3, "123", &model, &why));
    assert_ok(ppl_model_observe(model, 4, 1, 9, NULL, &why));
    assert_ok(ppl_model_probability(model, 4, 1, 0, &p, &why));
    assert_close(p, 0.14, 1e-12);
    ppl_model_free(model);

    double bits[MOST_STOPS];
    double learned[MOST_STOPS];
    const struct study home = {"123", NULL, 20, {100, 600}};
    mean_missing(&home, "123", "plan", bits);
    mean_missing(&home, "learned", "plan", learned);
    assert_true(bits[0] < 0.9 * learned[0] && bits[1] < 0.3 * learned[1]);
    mean_missing(&(struct study){"dense", NULL, 5, {100, 20000}}, "123", "plan", bits);
    assert_between(bits[0], 1, 1000);
    assert_between(bits[1], 0, 1);
    mean_missing(&(struct study){"chain", NULL, 5, {5000}}, "123", "plan", bits);
    assert_between(bits[0], 0, 5);
}

TEST(neighbours_survives_a_moved_door)
{
    const ppl_setting moving[] = {{"move-door", "500"}, {NULL, NULL}};
    ppl_body *const body = open_body("maze", moving, 0);
    ppl_model *const model = taught(body, "neighbours", 20000);
    for (uint32_t row = 0; row < 36 * 4; row++) {
        double p[MOST_OUTCOMES];
        double sum = 0;
        for (uint32_t i = full_row(model, row / 4, row % 4, p); i-- > 0;)
            sum += p[i];
        assert_close(sum, 1, 1e-12);
    }
    ppl_model *copy = NULL;
    double bits = 1;
    assert_ok(ppl_model_copy(model, &copy, &why));
    assert_ok(ppl_model_missing_bits_from(copy, model, &bits, &why));
    assert_true(bits == 0);
    ppl_model_free(copy);
    ppl_model_free(model);
    ppl_body_free(body);
}

/* Sums over steps, and over the fall in missing information that they brought. */
struct gains {
    double predicted, actual, fall;
    const ppl_model *model;
};

static ppl_status add_gains(void *user, const ppl_step *step, ppl_error *error)
{
    (void)step;
    (void)error;
    struct gains *const gains = user;
    double predicted = 0;
    double actual = 0;
    ppl_model_latest_gain(gains->model, &predicted, &actual);
    gains->predicted += predicted;
    gains->actual += actual;
    return PPL_OK;
}

static struct gains gains_in(const char *world, const char *prior, uint64_t from, uint64_t steps)
{
    struct gains gains = {0};
    const ppl_setting settings[] = {{"prior", prior}, {NULL, NULL}};
    for (uint64_t run = 0; run < 300; run++) {
        const struct outing outing = set_out(world, NULL, settings, run);
        gains.model = ppl_explorer_model(outing.agent);
        const ppl_run_options options = {sizeof options, steps, 0, 0, add_gains, &gains};
        gains.fall += missing_after(outing, from);
        assert_ok(ppl_run(outing.agent, outing.body, &options, &why));
        gains.fall -= missing_after(outing, from + steps + 1);
        come_home(outing);
    }
    return gains;
}

TEST(predicted_and_actual_gain_agree_in_worlds_drawn_from_the_prior)
{
    const struct gains cases[] = {
        gains_in("dense", "dirichlet:1", 1, 500),
        gains_in("123", "123", 1, 500),
    };
    for (size_t i = 0; i < 2; i++) {
        assert_close(cases[i].actual, cases[i].predicted, 0.02);
        assert_close(cases[i].fall, cases[i].predicted, 0.04);
    }
    const struct gains wrong = gains_in("dense", "dirichlet:0.01", 1, 500);
    assert_true(wrong.actual > 1.2 * wrong.predicted && wrong.fall < 0.5 * wrong.predicted);
}

TEST(the_learned_prior_comes_to_predict_its_gains)
{
    const char *const worlds[] = {"dense", "maze", "123"};
    for (size_t i = 0; i < 3; i++) {
        const struct gains gains = gains_in(worlds[i], "learned", 200, 600);
        assert_close(gains.actual, gains.predicted, 0.2);
    }
}

TEST(learned_is_blind_to_how_states_are_numbered)
{
    enum { STATES = 400 };
    ppl_body *const body = open_body("maze:20x20", NULL, 0);
    ppl_model *plain = NULL;
    ppl_model *shuffled = NULL;
    assert_ok(ppl_model_new(STATES, 4, "learned", &plain, &why));
    assert_ok(ppl_model_new(STATES, 4, "learned", &shuffled, &why));
    uint32_t alias[STATES] = {0};
    ppl_random random = ppl_random_start((ppl_seed){1, 2}, PPL_RANDOM_USER);
    for (uint32_t i = 0; i < STATES; i++) {
        const uint32_t other = ppl_draw_below(&random, i + 1);
        alias[i] = alias[other];
        alias[other] = i;
    }

    ppl_observation seen;
    assert_ok(ppl_body_reset(body, &seen, &why));
    for (uint32_t step = 0; step < 20000; step++) {
        const uint32_t from = seen.state;
        const uint32_t action = ppl_draw_below(&random, 4);
        assert_ok(ppl_body_act(body, action, &seen, &why));
        double one[3];
        double other[3];
        assert_ok(ppl_model_observe(plain, from, action, seen.state, one, &why));
        assert_ok(ppl_model_observe(shuffled, alias[from], action, alias[seen.state], other, &why));
        ppl_model_latest_gain(plain, &one[1], &one[2]);
        ppl_model_latest_gain(shuffled, &other[1], &other[2]);
        assert_memory_equal(one, other, sizeof one);
    }
    ppl_model_free(plain);
    ppl_model_free(shuffled);
    ppl_body_free(body);
}

/* The mean loss of a random walk through a maze whose states are known only by label. */
static double unbounded_loss_bits(const char *prior)
{
    enum { STEPS = 6000 };
    ppl_body *const body = open_body("maze:20x20", NULL, 0);
    ppl_model *model = NULL;
    assert_ok(ppl_model_new(0, 4, prior, &model, &why));
    ppl_observation seen;
    uint32_t here = 0;
    assert_ok(ppl_body_reset(body, &seen, &why));
    assert_ok(ppl_model_meet(model, ppl_body_state_name(body, seen.state), &here, &why));
    double bits = 0;
    for (uint32_t step = 0; step < STEPS; step++) {
        const uint32_t action = ppl_scramble(step + 1) % 4;
        double p = 0;
        assert_ok(ppl_body_act(body, action, &seen, &why));
        assert_ok(ppl_model_observe_label(model, here, action,
                                          ppl_body_state_name(body, seen.state), &here, &p, &why));
        bits -= log2(p) / STEPS;
    }
    ppl_model_free(model);
    ppl_body_free(body);
    return bits;
}

TEST(learned_predicts_best_without_a_bound_too)
{
    const double learned = unbounded_loss_bits("learned");
    assert_between(learned, 0, 0.8 * unbounded_loss_bits("crp:0.25"));
    assert_between(learned, 0, 0.8 * unbounded_loss_bits("eb-crp"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(learned_leaves_half_as_much_of_a_maze_unknown),
        cmocka_unit_test(learned_rivals_the_best_fixed_prior_in_generated_worlds),
        cmocka_unit_test(learned_rivals_the_best_fixed_prior_on_real_maps),
        cmocka_unit_test(the_published_priors_give_the_published_figures),
        cmocka_unit_test(the_123_prior_is_exact_at_home_and_finite_elsewhere),
        cmocka_unit_test(neighbours_survives_a_moved_door),
        cmocka_unit_test(predicted_and_actual_gain_agree_in_worlds_drawn_from_the_prior),
        cmocka_unit_test(the_learned_prior_comes_to_predict_its_gains),
        cmocka_unit_test(learned_is_blind_to_how_states_are_numbered),
        cmocka_unit_test(learned_predicts_best_without_a_bound_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
