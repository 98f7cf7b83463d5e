/* Priors from outside the library. models.c also puts the example through every model's tests. */
#include "models.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

enum { STATES = 8, ACTIONS = 2 };

/* What steps were predicted to gain, what they gained, and the missing information that went. */
struct gains {
    double predicted, actual, fall;
};

static double missing_bits(const ppl_model *model, double world[STATES * ACTIONS][STATES])
{
    double bits = 0;
    for (uint32_t row = 0; row < STATES * ACTIONS; row++) {
        double p[MOST_OUTCOMES];
        bits += kl_bits(full_row(model, row % STATES, row / STATES, p), world[row], p);
    }
    return bits;
}

/* Tries every row ten times, in worlds drawn from sticky:2. */
static struct gains gains_in_sticky_worlds(const char *prior)
{
    struct gains gains = {0};
    gsl_rng *const random = gsl_rng_alloc(gsl_rng_mt19937);
    for (uint32_t run = 0; run < 1000; run++) {
        double world[STATES * ACTIONS][STATES];
        for (uint32_t row = 0; row < STATES * ACTIONS; row++) {
            double alpha[STATES];
            for (uint32_t next = 0; next < STATES; next++)
                alpha[next] = next == row % STATES ? 2.1 : 0.1;
            gsl_ran_dirichlet(random, STATES, alpha, world[row]);
        }
        ppl_model *model = NULL;
        assert_ok(ppl_model_new_with(&ppl_plugin, STATES, ACTIONS, prior, &model, &why));
        gains.fall += missing_bits(model, world);
        for (uint32_t step = 0; step < 10 * STATES * ACTIONS; step++) {
            const uint32_t row = step % (STATES * ACTIONS);
            uint32_t next = 0;
            for (double x = gsl_rng_uniform(random); next + 1 < STATES && x >= world[row][next];)
                x -= world[row][next++];
            assert_ok(ppl_model_observe(model, row % STATES, row / STATES, next, NULL, &why));
            double predicted = 0;
            double actual = 0;
            ppl_model_latest_gain(model, &predicted, &actual);
            gains.predicted += predicted;
            gains.actual += actual;
        }
        gains.fall -= missing_bits(model, world);
        ppl_model_free(model);
    }
    gsl_rng_free(random);
    return gains;
}

TEST(the_example_predicts_its_gains_in_worlds_drawn_from_it)
{
    const struct gains right = gains_in_sticky_worlds("sticky:2");
    print_message("predicted %.0f, actual %.0f, fall %.0f\n", right.predicted, right.actual,
                  right.fall);
    assert_close(right.actual, right.predicted, 0.02);
    assert_close(right.fall, right.predicted, 0.03);
    const struct gains wrong = gains_in_sticky_worlds("sticky:20");
    assert_true(wrong.actual > 2 * wrong.predicted);
}

/* A prior with data: it favours where the latest step led, by how often that has been reached. */
struct recent {
    uint32_t index_after; /* of that state, plus one */
};

static uint32_t recent_favourites(const ppl_prior *prior, const ppl_prior_row *row,
                                  ppl_favourite *to)
{
    (void)row;
    const struct recent *const self = prior->data;
    to[0].tag = self->index_after - 1;
    to[0].state = prior->state_at(prior, to[0].tag);
    return to[0].state != PPL_NONE;
}

static void recent_counts(const ppl_prior *prior, const ppl_prior_row *row, ppl_pseudo_counts *to)
{
    const uint32_t *const arrivals = prior->state_data;
    to->seen = -0.5; /* a discount, as in Pitman and Yor's process */
    to->unseen = 1;
    if (row->favourites)
        to->favourite[0] = 1 + arrivals[row->favourite[0].tag];
}

static bool recent_learn(ppl_prior *prior, const ppl_prior_step *step)
{
    const uint32_t index = prior->index_of(prior, step->next);
    ((struct recent *)prior->data)->index_after = index + 1;
    ((uint32_t *)prior->state_data)[index]++;

    /* The row that the model lends has counted the step. */
    uint32_t count = 0;
    uint32_t position = 0;
    const ppl_prior_row *const row = step->before;
    while (prior->outcome_at(prior, row->index, row->action, position, &count) != step->next)
        assert_true(position++ < row->seen);
    assert_int_equal(count, step->count + 1);
    assert_int_equal(prior->outcome_at(prior, row->index, row->action, row->seen + 1, NULL),
                     PPL_NONE);
    return true;
}

static void recent_transfer(ppl_prior *prior, ppl_archive *archive)
{
    ppl_archive_index(archive, &((struct recent *)prior->data)->index_after, prior->met + 1);
    for (uint32_t index = 0; index < prior->met; index++)
        ppl_archive_u32(archive, (uint32_t *)prior->state_data + index);
}

static const ppl_prior_type RECENT = {
    .size = sizeof RECENT,
    .name = "recent",
    .data_size = sizeof(struct recent),
    .state_size = sizeof(uint32_t),
    .favourites = recent_favourites,
    .pseudo_counts = recent_counts,
    .learn = recent_learn,
    .transfer = recent_transfer,
};

#define REGISTRY_OF(type)                                                                          \
    {                                                                                              \
        .size = sizeof(ppl_registry), .priors = (const ppl_prior_type *[])                         \
        {                                                                                          \
            type, NULL                                                                             \
        }                                                                                          \
    }

TEST(a_prior_with_data_is_saved_and_goes_on)
{
    const ppl_registry registry = REGISTRY_OF(&RECENT);
    const struct subject subject = {"recent", 12, 12, false};
    struct walk walk = {.subject = &subject};
    assert_ok(ppl_model_new_with(&registry, 12, WALK_ACTIONS, "recent", &walk.model, &why));
    while (walk.steps < 300)
        assert_ok(walk_step(&walk));

    struct walk resumed = walk;
    ppl_archive *const saved = saved_model(walk.model);
    size_t size = 0;
    const void *const bytes = ppl_archive_bytes(saved, &size);
    assert_ok(ppl_model_new_with(&registry, 12, WALK_ACTIONS, "recent", &resumed.model, &why));
    assert_ok(load_model(resumed.model, size, bytes));
    while (walk.steps < 600) {
        assert_ok(walk_step(&walk));
        assert_ok(walk_step(&resumed));
        assert_true(walk.probability == resumed.probability);
    }
    assert_same_models(walk.model, resumed.model);
    ppl_archive_free(saved);
    ppl_model_free(walk.model);
    ppl_model_free(resumed.model);
}

TEST(a_registry_comes_before_the_library)
{
    ppl_prior_type mine = RECENT;
    mine.name = "crp";
    ppl_registry registry = REGISTRY_OF(&mine);
    registry.next = &ppl_plugin;
    assert_ptr_equal(ppl_registry_prior_at(&registry, 0), &mine);
    assert_string_equal(ppl_registry_prior_at(&registry, 1)->usage, "sticky[:KAPPA]");
    assert_string_equal(ppl_registry_prior_at(&registry, 2)->name, "learned");
    assert_null(ppl_registry_prior_at(&registry, 8));

    ppl_model *model = NULL;
    assert_refused(ppl_model_new_with(&registry, 4, 1, "crp:1", &model, &why), PPL_E_ARGUMENT,
                   "no parameter");
    assert_refused(ppl_model_new_with(&registry, 4, 1, "x", &model, &why), PPL_E_ARGUMENT,
                   "sticky, learned");
    assert_refused(ppl_model_new(4, 1, "sticky", &model, &why), PPL_E_ARGUMENT, "no \"sticky\"");
    assert_ok(ppl_model_new_with(&registry, 4, 1, "sticky", &model, &why));
    assert_string_equal(ppl_model_prior(model)->usage, "sticky[:KAPPA]");
    assert_false(ppl_model_prior(model)->told_layout);
    ppl_model_free(model);
}

static void give_nothing(const ppl_prior *prior, const ppl_prior_row *row, ppl_pseudo_counts *to)
{
    (void)prior, (void)row, (void)to;
}

static ppl_status fail_to_start(ppl_prior *prior, ppl_error *error)
{
    (void)prior;
    return ppl_fail(error, PPL_E_SYSTEM, "no table");
}

TEST(a_faulty_prior_is_refused)
{
    ppl_prior_type type = {.size = sizeof type, .name = "faulty"};
    const ppl_registry registry = REGISTRY_OF(&type);
    ppl_model *model = NULL;
    assert_refused(ppl_model_new_with(&registry, 4, 1, "faulty", &model, &why), PPL_E_ARGUMENT,
                   "pseudo_counts");
    type.pseudo_counts = give_nothing;
    assert_refused(ppl_model_new_with(&registry, 4, 1, "faulty", &model, &why), PPL_E_DOMAIN,
                   "above 0");
    type.start = fail_to_start;
    assert_refused(ppl_model_new_with(&registry, 4, 1, "faulty", &model, &why), PPL_E_SYSTEM,
                   "no table");

    /* A table from before start existed ends short of it. */
    type.size = offsetof(ppl_prior_type, start);
    type.pseudo_counts = recent_counts;
    assert_ok(ppl_model_new_with(&registry, 4, 1, "faulty", &model, &why));
    ppl_model_free(model);
    type.size = 0;
    assert_refused(ppl_model_new_with(&registry, 4, 1, "faulty", &model, &why), PPL_E_ARGUMENT,
                   "size");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_example_predicts_its_gains_in_worlds_drawn_from_it),
        cmocka_unit_test(a_prior_with_data_is_saved_and_goes_on),
        cmocka_unit_test(a_registry_comes_before_the_library),
        cmocka_unit_test(a_faulty_prior_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
