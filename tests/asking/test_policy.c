/* Routes, policies and predictions, against what can be worked out from the true world. */
#include "support/faults.h"
#include "support/testing.h"

#include <math.h>
#include <ppl/checkpoint.h>
#include <string.h>

#define STATE(number) ((ppl_where){number, false})

static void teach(ppl_model *model, uint32_t from, uint32_t action, uint32_t to, int times)
{
    while (times-- > 0)
        assert_ok(ppl_model_observe(model, from, action, to, NULL, &why));
}

static ppl_knowledge blank(uint32_t states, uint32_t actions, ppl_model **model)
{
    assert_ok(ppl_model_new(states, actions, "dirichlet:1", model, &why));
    return (ppl_knowledge){sizeof(ppl_knowledge), .model = *model};
}

TEST(a_sure_way_beats_a_short_one_and_a_quick_one_beats_both)
{
    ppl_model *model = NULL;
    const ppl_knowledge known = blank(9, 3, &model);
    teach(model, 0, 0, 3, 9); /* 8 is a trap */
    teach(model, 0, 0, 8, 1);
    for (uint32_t from = 0; from < 3; from++)
        teach(model, from, 1, from + 1, 1);

    ppl_policy *policy = NULL;
    ppl_route route;
    assert_ok(ppl_policy_for_goal(&known, STATE(3), &policy, &why));
    assert_ok(ppl_policy_route(policy, STATE(0), &route, &why));
    assert_memory_equal(route.states, ((uint32_t[]){0, 1, 2, 3}), 4 * sizeof(uint32_t));
    assert_true(route.length == 3 && route.expected_steps == 3 && route.probability == 1);
    assert_ok(ppl_policy_route(policy, STATE(3), &route, &why));
    assert_true(route.length == 0 && route.expected_steps == 0 && route.probability == 1);
    assert_refused(ppl_policy_route(policy, STATE(8), &route, &why), PPL_E_DOMAIN, "no way from 8");
    assert_refused(ppl_policy_route(policy, STATE(5), &route, &why), PPL_E_ARGUMENT, "never met");
    assert_true(isnan(ppl_policy_advise(policy, 8).value));
    ppl_policy_free(policy);

    teach(model, 0, 2, 0, 3);
    teach(model, 0, 2, 3, 2);
    assert_ok(ppl_policy_for_goal(&known, STATE(3), &policy, &why));
    assert_ok(ppl_policy_route(policy, STATE(0), &route, &why));
    assert_true(route.length == 1 && route.actions[0] == 2);
    assert_close(route.expected_steps, 2.5, 1e-9);
    ppl_policy_free(policy);
    ppl_model_free(model);
}

/* A fair walk from k arrives at n before 0 with chance k / n, and then in (n^2 - k^2) / 3 steps. */
TEST(a_gambler_is_ruined_as_theory_says)
{
    enum { N = 10 };
    ppl_model *model = NULL;
    ppl_knowledge known = blank(N + 1, 1, &model);
    for (uint32_t k = 1; k < N; k++) {
        teach(model, k, 0, k - 1, 1);
        teach(model, k, 0, k + 1, 1);
    }
    teach(model, 0, 0, N, 1); /* which its being an end must hide */
    bool is_end[N + 1] = {false};
    is_end[ppl_model_slot(model, 0)] = true;
    known.is_end = is_end;

    ppl_policy *policy = NULL;
    ppl_route route;
    assert_ok(ppl_policy_for_goal(&known, STATE(N), &policy, &why));
    for (uint32_t k = 1; k < N; k++) {
        assert_ok(ppl_policy_route(policy, STATE(k), &route, &why));
        assert_int_equal(route.length, N - k);
        assert_close(route.probability, (double)k / N, 1e-9);
        assert_close(route.expected_steps, (N * N - k * k) / 3.0, 1e-9);
    }
    assert_refused(ppl_policy_route(policy, STATE(0), &route, &why), PPL_E_DOMAIN, "episode ends");

    ppl_model_outcome outcomes[N + 1];
    uint32_t count = 0;
    assert_ok(ppl_knowledge_predict(&known, STATE(0), 3, (uint32_t[3]){0}, outcomes, &count, &why));
    assert_true(count == 1 && outcomes[0].state == 0 && outcomes[0].probability == 1);
    ppl_policy_free(policy);
    ppl_model_free(model);
}

TEST(reward_is_discounted_and_what_was_never_tried_is_not_advised)
{
    ppl_model *model = NULL;
    ppl_knowledge known = blank(3, 2, &model);
    teach(model, 0, 1, 1, 1);
    teach(model, 1, 0, 0, 1);
    teach(model, 1, 1, 2, 1);
    ppl_policy *policy = NULL;
    assert_refused(ppl_policy_for_reward(&known, &policy, &why), PPL_E_UNSUPPORTED, "no reward");

    known.rewards = (ppl_mean[6]){[1] = {-3, 1}, [2] = {1, 1}, [3] = {2, 1}};
    assert_ok(ppl_policy_for_reward(&known, &policy, &why));
    assert_true(ppl_policy_advise(policy, 0).action == 1 &&
                ppl_policy_advise(policy, 1).action == 0);
    assert_close(ppl_policy_advise(policy, 0).value, (-3 + 0.99) / (1 - 0.99 * 0.99), 1e-6);
    assert_int_equal(ppl_policy_advise(policy, 2).action, PPL_NONE);
    assert_refused(ppl_policy_route(policy, STATE(0), &(ppl_route){0}, &why), PPL_E_ARGUMENT,
                   "goal");
    ppl_policy_free(policy);

    known.is_end = (bool[]){false, false, true};
    assert_ok(ppl_policy_for_reward(&known, &policy, &why));
    assert_int_equal(ppl_policy_advise(policy, 1).action, 1);
    assert_close(ppl_policy_advise(policy, 0).value, -3 + 0.99 * 2, 1e-12);
    ppl_policy_free(policy);
    ppl_model_free(model);
}

struct explored {
    ppl_body *body;
    ppl_agent *agent;
    ppl_knowledge known;
};

static struct explored explore(const char *spec, const ppl_setting *settings, uint64_t steps)
{
    struct explored run = {.known.size = sizeof run.known};
    const ppl_seed seed = {7, 0};
    assert_ok(ppl_body_open(spec, settings, seed, NULL, &run.body, &why));
    assert_ok(ppl_agent_new(ppl_explorer_type(), ppl_body_describe(run.body), NULL, seed,
                            &run.agent, &why));
    assert_ok(ppl_run(run.agent, run.body,
                      &(ppl_run_options){sizeof(ppl_run_options), .steps = steps}, &why));
    assert_ok(ppl_agent_knowledge(run.agent, &run.known, &why));
    return run;
}

static void end(struct explored run)
{
    ppl_agent_free(run.agent);
    ppl_body_free(run.body);
}

/* The expected steps to state 0 in the true world: under a policy, or else the fewest. */
static void true_steps(ppl_body *body, const ppl_policy *policy, double *steps)
{
    const uint32_t states = ppl_body_describe(body)->states;
    memset(steps, 0, states * sizeof *steps);
    for (int sweep = 0; sweep < 500; sweep++)
        for (uint32_t from = 1; from < states; from++) {
            double least = INFINITY;
            for (uint32_t action = 0; action < 4; action++) {
                ppl_outcomes next;
                assert_ok(ppl_body_outcomes(body, from, action, &next, &why));
                double sum = 1;
                for (uint32_t i = 0; i < next.count; i++)
                    sum += next.probabilities[i] * steps[next.states[i]];
                if (!policy || ppl_policy_advise(policy, from).action == action)
                    least = fmin(least, sum);
            }
            steps[from] = least;
        }
}

static void check_against_the_truth(const char *slip, uint64_t steps, double margin)
{
    const struct explored run =
        explore("examples/worlds/rooms.txt", (ppl_setting[]){{"slip", slip}, {0}}, steps);
    ppl_policy *policy = NULL;
    double fewest[64], taken[64];
    assert_ok(ppl_policy_for_goal(&run.known, STATE(0), &policy, &why));
    true_steps(run.body, NULL, fewest);
    true_steps(run.body, policy, taken);
    for (uint32_t from = 1; from < ppl_body_describe(run.body)->states; from++) {
        ppl_route route;
        ppl_observation seen;
        assert_ok(ppl_policy_route(policy, STATE(from), &route, &why));
        assert_close(taken[from], fewest[from], margin);
        assert_close(route.expected_steps, fewest[from], 5 * margin);
        assert_close(route.probability, 1, 1e-12);
        assert_ok(ppl_body_jump(run.body, from, &seen, &why));
        for (uint32_t i = 0; margin == 0 && i < route.length; i++) {
            assert_ok(ppl_body_act(run.body, route.actions[i], &seen, &why));
            assert_int_equal(seen.state, route.states[i + 1]);
        }
        assert_int_equal(route.states[route.length], 0);
    }
    ppl_policy_free(policy);
    end(run);
}

TEST(a_route_on_an_explored_map_is_a_shortest_one)
{
    check_against_the_truth("0", 400, 0);
}

TEST(with_slip_it_has_the_fewest_expected_steps)
{
    check_against_the_truth("0.2", 100000, 0.02);
}

static ppl_status ask_everything(void *context)
{
    const struct explored *const run = context;
    ppl_knowledge known = run->known;
    ppl_checkpoint *saved = NULL;
    ppl_policy *policies[2] = {NULL, NULL};
    ppl_model_outcome outcomes[64];
    ppl_where goal;
    ppl_status status = ppl_checkpoint_new(run->agent, run->body, NULL, &saved, &why);
    if (status == PPL_OK)
        status = ppl_checkpoint_open_names(saved, run->agent, &known.names, &why);
    if (status == PPL_OK)
        status = ppl_knowledge_find(&known, "9,1", &goal, &why);
    if (status == PPL_OK)
        status =
            ppl_knowledge_predict(&known, goal, 1, &(uint32_t){0}, outcomes, &(uint32_t){0}, &why);
    if (status == PPL_OK)
        status = ppl_policy_for_reward(&known, &policies[0], &why);
    if (status == PPL_OK)
        status = ppl_policy_for_goal(&known, goal, &policies[1], &why);
    if (status == PPL_OK)
        status = ppl_policy_route(policies[1], STATE(0), &(ppl_route){0}, &why);
    ppl_policy_free(policies[0]);
    ppl_policy_free(policies[1]);
    ppl_body_free(known.names);
    ppl_checkpoint_free(saved);
    return status;
}

TEST(a_shortage_of_memory_is_reported)
{
    struct explored run = explore("examples/worlds/rooms.txt", NULL, 400);
    sweep_faults(FAULT_ALLOCATION, ask_everything, &run);
    end(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sure_way_beats_a_short_one_and_a_quick_one_beats_both),
        cmocka_unit_test(a_gambler_is_ruined_as_theory_says),
        cmocka_unit_test(reward_is_discounted_and_what_was_never_tried_is_not_advised),
        cmocka_unit_test(a_route_on_an_explored_map_is_a_shortest_one),
        cmocka_unit_test(with_slip_it_has_the_fewest_expected_steps),
        cmocka_unit_test(a_shortage_of_memory_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
