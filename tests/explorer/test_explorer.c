/* The explorer's settings, traces and figures. */
#include "explorers.h"

#include "agents/explorer/loss.h"

#include <math.h>

static ppl_status try_settings(uint32_t states, const ppl_setting *settings)
{
    const ppl_body_info info = {sizeof info, .states = states, .actions = 2};
    ppl_agent *agent = NULL;
    const ppl_status status =
        ppl_agent_new(ppl_explorer_type(), &info, settings, (ppl_seed){0}, &agent, &why);
    ppl_agent_free(agent);
    return status;
}

TEST(bad_settings_are_refused_with_their_cause)
{
    assert_refused(try_settings(5, SETTINGS({"strategy", "gready"})), PPL_E_ARGUMENT, "vi, greedy");
    assert_refused(try_settings(5, SETTINGS({"prior", "flat"})), PPL_E_ARGUMENT, "crp");
    assert_refused(try_settings(5, SETTINGS({"memory", "33"})), PPL_E_ARGUMENT, "auto");
    assert_refused(try_settings(5, SETTINGS({"memory", "1"}, {"strategy", "unembodied"})),
                   PPL_E_ARGUMENT, "only without");
    assert_refused(try_settings(0, SETTINGS({"strategy", "vi-oracle"})), PPL_E_UNSUPPORTED,
                   "simulation");
    assert_refused(try_settings(5, SETTINGS({"then", "state"})), PPL_E_ARGUMENT, "needs a goal");
    assert_refused(try_settings(5, SETTINGS({"goal", "5"})), PPL_E_ARGUMENT, "goal");
    assert_refused(try_settings(5, SETTINGS({"goal", "1"}, {"then", "stop"})), PPL_E_ARGUMENT,
                   "only if");
    assert_refused(try_settings(5, SETTINGS({"then", "reward"})), PPL_E_ARGUMENT, "no reward");
}

TEST(every_listed_strategy_can_be_named)
{
    uint32_t count = 0;
    for (; ppl_strategy_at(count); count++)
        assert_ok(try_settings(5, SETTINGS({"strategy", ppl_strategy_at(count)->name})));
    assert_int_equal(count, 9);
}

TEST(memory_is_the_default_only_with_hidden_state)
{
    const struct {
        const ppl_setting *settings;
        uint32_t traits;
        bool has_memory;
    } cases[] = {{NULL, 0, false},
                 {NULL, PPL_BODY_HIDDEN_STATE, true},
                 {SETTINGS({"memory", "0"}), PPL_BODY_HIDDEN_STATE, false},
                 {SETTINGS({"memory", "2"}), 0, true}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const ppl_body_info info = {sizeof info, 5, 2, 0, .traits = cases[i].traits};
        ppl_agent *agent = NULL;
        assert_ok(ppl_agent_new(ppl_explorer_type(), &info, cases[i].settings, (ppl_seed){0},
                                &agent, &why));
        assert_int_equal(ppl_explorer_memory(agent) != NULL, cases[i].has_memory);
        ppl_agent_free(agent);
    }
}

TEST(a_step_is_traced_as_the_definitions_say)
{
    const ppl_body_info info = {sizeof info, .states = 3, .actions = 2};
    ppl_agent *agent = NULL;
    double best = 0;
    double bits[2];
    assert_ok(ppl_agent_new(ppl_explorer_type(), &info, SETTINGS({"prior", "dirichlet:1"}),
                            (ppl_seed){0}, &agent, &why));
    assert_true(isnan(ppl_explorer_loss_bits(agent)));
    assert_refused(ppl_explorer_pig_bits(agent, bits, &best, &why), PPL_E_ARGUMENT, "begun");
    assert_ok(ppl_agent_begin(agent, &(ppl_observation){.state = 2}, &why));
    assert_ok(ppl_agent_observe(agent, 1, &(ppl_observation){.state = 2}, &why));

    double flat = 0;
    double tried = 0;
    double traced[TRACED];
    assert_int_equal(ppl_pig_bits(3, (double[]){1, 1, 1}, &flat), PPL_OK);
    assert_int_equal(ppl_pig_bits(3, (double[]){1, 1, 2}, &tried), PPL_OK);
    ppl_agent_trace(agent, traced);
    assert_string_equal(ppl_agent_trace_names(agent)[ACTUAL_BITS], "actual_bits");
    assert_close(traced[PROBABILITY], 1.0 / 3, 1e-12);
    assert_close(traced[PREDICTED_BITS], flat, 1e-12);
    assert_close(traced[ACTUAL_BITS], 0.5 * log2(1.5) + 0.5 * log2(0.75), 1e-12);
    assert_close(traced[STAGE], 1, 0);

    assert_ok(ppl_explorer_pig_bits(agent, bits, &best, &why));
    assert_close(bits[0], flat, 1e-6);
    assert_close(bits[1], tried, 1e-6);
    assert_close(best, flat, 1e-6);
    assert_close(ppl_explorer_total_gain_bits(agent), flat, 1e-6);
    ppl_agent_free(agent);
}

TEST(loss_and_total_gain_follow_from_the_trace)
{
    for (int memory = 0; memory < 2; memory++) {
        const struct trip trip =
            set_out("maze", SETTINGS({"prior", "crp:0.25"}, {"memory", memory ? "auto" : "0"}), 0);
        double loss = 0;
        double gain = 0;
        for (int step = 1; step <= 3200; step++) {
            double traced[TRACED];
            travel(trip, 1);
            ppl_agent_trace(trip.agent, traced);
            loss -= step > 1600 ? log2(traced[PROBABILITY]) / 1600 : 0;
            gain += traced[PREDICTED_BITS];
        }
        assert_close(ppl_explorer_loss_bits(trip.agent), loss, 1e-10);
        assert_close(ppl_explorer_total_gain_bits(trip.agent), gain, 1e-4);
        end_trip(trip);
    }
}

TEST(the_loss_is_exact_at_round_numbers_and_close_between)
{
    enum { STEPS = 250000 };
    static double sum[STEPS + 1];
    struct ppl_loss loss;
    ppl_loss_start(&loss);
    for (int step = 1; step <= STEPS; step++) {
        const double probability = step % 977 ? 1.0 / (1 + step % 7) : 1e-310;
        sum[step] = sum[step - 1] - log2(probability);
        ppl_loss_add(&loss, probability);
        const int half = step / 2;
        const bool is_exact = step <= 2000 || step % 2000 == 0;
        assert_close(ppl_loss_second_half_bits(&loss), (sum[step] - sum[half]) / (step - half),
                     is_exact ? 1e-9 : 0.5);
    }
}

TEST(an_impossible_outcome_counts_only_while_it_is_in_the_second_half)
{
    struct ppl_loss loss;
    ppl_loss_start(&loss);
    for (int step = 1; step <= 19; step++)
        ppl_loss_add(&loss, step == 10 ? 0 : 0.25);
    assert_true(isinf(ppl_loss_second_half_bits(&loss)));
    ppl_loss_add(&loss, 0.25);
    assert_close(ppl_loss_second_half_bits(&loss), 2, 1e-12);
}

static double gain_ratio(const char *world, const char *prior, int steps)
{
    double predicted = 0;
    double actual = 0;
    for (uint64_t run = 0; run < 300; run++) {
        const struct trip trip = set_out(world, SETTINGS({"prior", prior}), run);
        for (int step = 0; step < steps; step++) {
            double traced[TRACED];
            travel(trip, 1);
            ppl_agent_trace(trip.agent, traced);
            predicted += traced[PREDICTED_BITS];
            actual += traced[ACTUAL_BITS];
        }
        end_trip(trip);
    }
    return actual / predicted;
}

TEST(predicted_and_actual_gain_agree_in_worlds_drawn_from_the_prior)
{
    assert_between(gain_ratio("dense", "dirichlet:1", 400), 0.995, 1.005);
    assert_between(gain_ratio("123", "123", 200), 0.99, 1.01);
    assert_between(gain_ratio("dense", "dirichlet:0.1", 400), 1.1, INFINITY);
}

TEST(states_with_no_bound_are_explored_by_label)
{
    for (uint32_t i = 0; ppl_strategy_at(i); i++) {
        if (ppl_strategy_at(i)->is_control)
            continue;
        const struct trip trip =
            set_out("ring", SETTINGS({"strategy", ppl_strategy_at(i)->name}), 0);
        travel(trip, 2000);
        assert_int_equal(states_seen(trip), RING_ROOMS);
        assert_between(ppl_explorer_loss_bits(trip.agent), 0, 0.05);
        end_trip(trip);
    }
}

/* No action is ever tried in an end, so its rows keep their whole gain. */
TEST(the_end_of_an_episode_is_no_source_of_gain)
{
    const char *const planners[] = {"plan", "vi", "vi-oracle"};
    for (size_t i = 0; i < sizeof planners / sizeof *planners; i++) {
        const struct trip trip =
            set_out("ledge", SETTINGS({"strategy", planners[i]}, {"prior", "crp:0.25"}), 0);
        travel(trip, 4000);
        for (uint32_t room = 0; room < LEDGE_GOAL; room++) {
            for (uint32_t action = 0; action < 3; action++) {
                ppl_model_row row;
                assert_ok(
                    ppl_model_describe(ppl_explorer_model(trip.agent), room, action, &row, &why));
                assert_between(row.tries, 20, action == 2 ? 200 : 1000);
            }
        }
        end_trip(trip);
    }
}

TEST(a_control_needs_the_truth_and_a_body_that_fits)
{
    ppl_body *const maze = open_world("maze", NULL, 0);
    ppl_body *const chain = open_world("chain", NULL, 0);
    const ppl_run_options options = {.size = sizeof options, .steps = 1};
    ppl_agent *agent = NULL;
    assert_ok(ppl_agent_new(ppl_explorer_type(), ppl_body_describe(maze),
                            SETTINGS({"strategy", "vi-oracle"}), (ppl_seed){0}, &agent, &why));
    assert_refused(ppl_run(agent, maze, &options, &why), PPL_E_ARGUMENT, "ppl_explorer_reveal");
    assert_refused(ppl_explorer_reveal(agent, chain, &why), PPL_E_ARGUMENT, "36 states");
    ppl_agent_free(agent);
    ppl_body_free(chain);
    ppl_body_free(maze);
}

TEST(another_agent_is_told_apart)
{
    ppl_body *const body = open_world("corridors", NULL, 0);
    ppl_agent *agent = NULL;
    double best = 0;
    assert_ok(ppl_agent_new(ppl_dirichlet_q_type(), ppl_body_describe(body), NULL, (ppl_seed){0},
                            &agent, &why));
    assert_null(ppl_explorer_model(agent));
    assert_null(ppl_explorer_memory(agent));
    assert_true(isnan(ppl_explorer_loss_bits(agent)));
    assert_true(isnan(ppl_explorer_total_gain_bits(agent)));
    assert_false(ppl_explorer_has_switched(agent, NULL));
    assert_refused(ppl_explorer_reveal(agent, body, &why), PPL_E_ARGUMENT, "not an explorer");
    assert_refused(ppl_explorer_pig_bits(agent, NULL, &best, &why), PPL_E_ARGUMENT, "explorer");
    ppl_agent_free(agent);
    ppl_body_free(body);
}

TEST(memory_predicts_what_hidden_state_decides)
{
    double loss[2];
    for (int memory = 0; memory < 2; memory++) {
        const struct trip trip = set_out(shared_path("data/pomdp/loadunload.pomdp"),
                                         memory ? NULL : SETTINGS({"memory", "0"}), 0);
        travel(trip, 4000);
        loss[memory] = ppl_explorer_loss_bits(trip.agent);
        end_trip(trip);
    }
    assert_between(loss[1], 0, loss[0] / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_settings_are_refused_with_their_cause),
        cmocka_unit_test(every_listed_strategy_can_be_named),
        cmocka_unit_test(memory_is_the_default_only_with_hidden_state),
        cmocka_unit_test(a_step_is_traced_as_the_definitions_say),
        cmocka_unit_test(loss_and_total_gain_follow_from_the_trace),
        cmocka_unit_test(the_loss_is_exact_at_round_numbers_and_close_between),
        cmocka_unit_test(an_impossible_outcome_counts_only_while_it_is_in_the_second_half),
        cmocka_unit_test(predicted_and_actual_gain_agree_in_worlds_drawn_from_the_prior),
        cmocka_unit_test(states_with_no_bound_are_explored_by_label),
        cmocka_unit_test(the_end_of_an_episode_is_no_source_of_gain),
        cmocka_unit_test(a_control_needs_the_truth_and_a_body_that_fits),
        cmocka_unit_test(another_agent_is_told_apart),
        cmocka_unit_test(memory_predicts_what_hidden_state_decides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
