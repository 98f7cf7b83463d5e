/* The agent is the public modules: a twin built from them makes the same moves and numbers. */
#include "support/testing.h"

#include <math.h>
#include <ppl/ppl.h>
#include <stdio.h>

enum { Q, LIGHT, FUTURE, EPISTEMIC, SIGMA, P_FORWARD, ALPHA = P_FORWARD + 3 };
enum { SIDE = 8, POSES = 4 * SIDE * SIDE, MOST_CATEGORIES = 7, TRIALS = 150 };

typedef struct twin {
    uint32_t categories;
    double redistribute;
    ppl_random *random;
    ppl_q_table *q;
    ppl_dirichlet *light[POSES];
    unsigned softenings;
} twin;

static uint32_t state_of(const ppl_observation *seen)
{
    const int32_t cell = (seen->pose.y + SIDE / 2) * SIDE + seen->pose.x + SIDE / 2;
    assert_in_range(cell, 0, SIDE * SIDE - 1);
    return 4 * (uint32_t)cell + seen->pose.heading;
}

static void expect_choice(twin *t, const ppl_observation *before, uint32_t action,
                          const double *trace)
{
    const double *const values = ppl_q_table_values(t->q, state_of(before));
    const ppl_dirichlet *const light = t->light[state_of(before)];
    const bool valid[] = {!before->blocked, true, true};
    size_t choice = 0;
    assert_ok(ppl_softmax_draw_by_variance(t->random, 3, values, valid, light, 100, 100, &choice));
    assert_int_equal(action, choice);

    double sigma = 0;
    double p[3];
    assert_ok(ppl_dirichlet_scaled_variance(light, 100, &sigma, &why));
    assert_close(trace[SIGMA], sigma, 1e-14);
    assert_ok(ppl_softmax_among(3, values, valid, sigma / 100, p));
    for (size_t move = 0; move < 3; move++)
        assert_close(trace[P_FORWARD + move], p[move], 1e-11);
}

/* Counts the reading, and returns the information that it gave, in nats. */
static double expect_reading(twin *t, const ppl_observation *after, const double *trace)
{
    ppl_dirichlet *const light = t->light[state_of(after)];
    const double *const alpha = ppl_dirichlet_alpha(light);
    double surprise = 0;
    double gain = 0;
    assert_ok(ppl_dirichlet_surprise_bits(light, after->light, &surprise, &why));
    assert_ok(ppl_reverse_gain_bits(t->categories, alpha, after->light, &gain));
    assert_ok(ppl_dirichlet_observe(light, after->light, &why));
    if (surprise > log2(4.0 * t->categories / 3) + 1e-12) {
        assert_ok(ppl_dirichlet_soften(light, 2, &why));
        assert_ok(ppl_dirichlet_redistribute(light, after->light, t->redistribute, &why));
        t->softenings++;
    }
    assert_memory_equal(trace + ALPHA, alpha, t->categories * sizeof *alpha);
    assert_close(trace[ALPHA + t->categories], surprise, 1e-12);
    return gain * M_LN2;
}

static void expect_update(twin *t, const ppl_step *step, double gain_nats, const double *trace)
{
    const uint32_t from = state_of(step->before);
    const uint32_t to = state_of(step->after);
    if (step->after->episode_end) {
        assert_ok(ppl_q_table_set(t->q, from, step->action, 1, &why));
    } else {
        const ppl_q_parts weights = {0.2 * t->categories, 0.75, 0.7};
        const bool valid[] = {!step->after->blocked, true, true};
        const double utility = ppl_dirichlet_weighted_probability(t->light[to]);
        ppl_q_parts parts;
        assert_ok(ppl_q_table_update(t->q, from, step->action, to, valid, utility, gain_nats,
                                     &weights, &parts, &why));
        assert_close(trace[LIGHT], parts.utility, 1e-14);
        assert_close(trace[FUTURE], parts.future, 1e-13);
        assert_close(trace[EPISTEMIC], parts.epistemic, 1e-10);
    }
    assert_close(trace[Q], ppl_q_table_values(t->q, from)[step->action], 1e-13);
}

typedef struct pair {
    ppl_agent *agent;
    twin twin;
} pair;

static ppl_status compare(void *user, const ppl_step *step, ppl_error *error)
{
    (void)error;
    pair *const both = user;
    double trace[ALPHA + MOST_CATEGORIES + 2];
    ppl_agent_trace(both->agent, trace);
    expect_choice(&both->twin, step->before, step->action, trace);
    expect_update(&both->twin, step, expect_reading(&both->twin, step->after, trace), trace);
    return PPL_OK;
}

static void run_side_by_side(uint32_t categories, double redistribute)
{
    const ppl_seed seed = {1, categories};
    char levels[16];
    char share[32];
    snprintf(levels, sizeof levels, "%u", categories);
    snprintf(share, sizeof share, "%g", redistribute);
    const ppl_setting world[] = {{"noise", "0.1"}, {"categories", levels}, {NULL, NULL}};
    const ppl_setting settings[] = {{"redistribute", share}, {NULL, NULL}};
    ppl_body *body = NULL;
    pair both = {.twin = {.categories = categories, .redistribute = redistribute}};
    assert_ok(ppl_body_open("corridors", world, seed, NULL, &body, &why));
    assert_ok(ppl_agent_new(ppl_dirichlet_q_type(), ppl_body_describe(body), settings, seed,
                            &both.agent, &why));
    assert_ok(ppl_random_new(seed, PPL_RANDOM_AGENT, &both.twin.random, &why));
    assert_ok(ppl_q_table_new(POSES, 3, 0.5, &both.twin.q, &why));
    for (size_t i = 0; i < POSES; i++)
        assert_ok(ppl_dirichlet_new(categories, NULL, &both.twin.light[i], &why));

    const ppl_run_options options = {
        .size = sizeof options, .episodes = TRIALS, .on_step = compare, .user = &both};
    assert_ok(ppl_run(both.agent, body, &options, &why));
    assert_true(both.twin.softenings > 10);

    for (size_t i = 0; i < POSES; i++)
        ppl_dirichlet_free(both.twin.light[i]);
    ppl_q_table_free(both.twin.q);
    ppl_random_free(both.twin.random);
    ppl_agent_free(both.agent);
    ppl_body_free(body);
}

TEST(the_public_calls_give_the_agents_moves_and_trace)
{
    run_side_by_side(3, 0);
    run_side_by_side(MOST_CATEGORIES, 0);
    run_side_by_side(3, 0.5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_public_calls_give_the_agents_moves_and_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
