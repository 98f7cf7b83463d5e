/*
 * A long run on a small world: no count overflows, no running sum drifts from a fresh
 * computation, and nothing is allocated once the world is known. `make soak` passes a billion
 * steps.
 */
#include "support/faults.h"
#include "support/testing.h"

#include <math.h>
#include <ppl/model_type.h>
#include <stdlib.h>

enum { USUAL_STEPS = 400000 };

static uint64_t steps = USUAL_STEPS;
static ppl_body *body;
static ppl_agent *agent;

static void run(uint64_t count)
{
    assert_ok(
        ppl_run(agent, body, &(ppl_run_options){sizeof(ppl_run_options), .steps = count}, &why));
}

static void soak(const char *spec, const char *type, const ppl_setting *settings)
{
    const ppl_seed seed = {1, 0};
    ppl_agent_free(agent);
    ppl_body_free(body);
    assert_ok(ppl_body_open(spec, NULL, seed, NULL, &body, &why));
    assert_ok(ppl_agent_new(ppl_agent_type_named(type), ppl_body_describe(body), settings, seed,
                            &agent, &why));
    run(steps / 2);
    const uint64_t allocations = calls_made(FAULT_ALLOCATION);
    run(steps - steps / 2);
    assert_int_equal(calls_made(FAULT_ALLOCATION), allocations);
    assert_true(ppl_agent_progress(agent)->steps == steps);
}

enum { STATES = 3, ACTIONS = 2 };

/* Each row's PIG, kept up step by step, against that of its parameters worked out afresh. */
static void check_rows(double prior_count)
{
    const ppl_model *model = ppl_explorer_model(agent);
    uint64_t tries = 0;
    for (uint32_t index = 0; index < STATES * ACTIONS; index++) {
        ppl_model_row row;
        double alpha[STATES], total = 0, fresh = 0;
        assert_ok(ppl_model_describe(model, index / ACTIONS, index % ACTIONS, &row, &why));
        for (uint32_t next = 0; next < STATES; next++) {
            assert_ok(ppl_model_probability(model, index / ACTIONS, index % ACTIONS, next,
                                            &alpha[next], &why));
            total += alpha[next];
            alpha[next] *= row.tries + prior_count;
        }
        assert_ok(ppl_pig_bits(STATES, alpha, &fresh));
        assert_close(total, 1, 1e-9);
        assert_close(row.pig_bits, fresh, prior_count > 0 ? 1e-6 : 1e-3);
        tries += row.tries;
    }
    assert_true(tries == steps);
    double missing = 0;
    assert_ok(ppl_model_missing_bits(model, body, &missing, &why));
    assert_between(missing * (double)steps, 0, 1000);
}

TEST(a_dirichlet_explorer_stays_exact)
{
    soak("dense:3x2", "explorer", (ppl_setting[]){{"prior", "dirichlet:1"}, {NULL, NULL}});
    check_rows(STATES);
}

TEST(the_default_explorer_stays_exact)
{
    soak("dense:3x2", "explorer", NULL);
    check_rows(0);
}

/* Its steps cost a hundred times more, so past the usual length they are that much fewer. */
TEST(hidden_states_stay_learned)
{
    const uint64_t all = steps;
    steps = USUAL_STEPS + (all > USUAL_STEPS ? all - USUAL_STEPS : 0) / 100;
    soak("room:4x3", "explorer", NULL);
    steps = all;
    assert_between(ppl_explorer_loss_bits(agent), 0, 0.001);
    assert_in_range(ppl_model_states_seen(ppl_model_hidden_part(ppl_agent_model(agent))), 11, 13);
}

TEST(the_seekers_still_take_the_shortest_way)
{
    for (int i = 0; i < 2; i++) {
        soak("corridors", i ? "context" : "dirichlet-q", NULL);
        assert_between((double)steps / (double)ppl_agent_progress(agent)->episodes, 2.99, 3.05);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_dirichlet_explorer_stays_exact),
                                       cmocka_unit_test(the_default_explorer_stays_exact),
                                       cmocka_unit_test(hidden_states_stay_learned),
                                       cmocka_unit_test(the_seekers_still_take_the_shortest_way)};
    if (argc > 1)
        steps = strtoull(argv[1], NULL, 10);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
