/* Routes and errands on discrete sensors arrive, or are refused. */
#include "sensors/trials.h"
#include "support/faults.h"
#include "support/testing.h"

#include <math.h>
#include <string.h>

enum { LONGEST = 64 };

struct way {
    size_t length; /* 0 if none is known */
    uint32_t actions[LONGEST];
    double expected_steps;
};

/* As ppl-ask and Python find it. */
static struct way by_table(const ppl_model *model, uint32_t sensors, const double *from,
                           const double *goal)
{
    ppl_knowledge known = {.size = sizeof known};
    ppl_sensor_table *table = NULL;
    ppl_policy *policy = NULL;
    ppl_where end;
    ppl_route route = {0};
    char label[PPL_MAX_SENSORS * PPL_VALUE_TEXT + 1];
    assert_ok(ppl_sensors_tabulate(model, from, goal, SIZE_MAX, &known, &table, &why));
    if (ppl_knowledge_find(&known, ppl_values_format(sensors, goal, label), &end, NULL) == PPL_OK) {
        assert_ok(ppl_policy_for_goal(&known, end, &policy, &why));
        (void)ppl_policy_route(policy, (ppl_where){0}, &route, NULL);
    }
    struct way way = {route.length, .expected_steps = route.expected_steps};
    assert_in_range(way.length, 0, LONGEST);
    for (size_t i = 0; i < way.length; i++)
        way.actions[i] = route.actions[i];
    ppl_policy_free(policy);
    ppl_sensor_table_free(table);
    return way;
}

/* After 300 steps it has picked up a passenger or two, but only by 1,000 can it say where. */
TEST(a_half_learned_taxi_does_not_wait_for_a_passenger_who_is_elsewhere)
{
    uint32_t given = 0;
    for (uint64_t seed = 101; seed <= 103; seed += 2) {
        struct trial trial = start_trial((struct design){.kind = TAXI}, seed, NULL);
        for (uint32_t asked = 0; asked < 8; asked++) {
            const uint32_t stand = asked % 4;
            take_steps(&trial, stand == 0 ? 300 + 100 * asked : 0);
            struct world world = {.design.kind = TAXI, .state = {2, 2, stand, (stand + 1) % 4}};
            const struct way way = by_table(ppl_agent_model(trial.agent), 4, world.state,
                                            (double[]){NAN, NAN, 4, NAN});
            for (size_t i = 0; i < way.length; i++)
                world_step(&world, way.actions[i], &(double){0});
            assert_close(world.state[2], way.length ? 4 : stand, 0);
            given += way.length > 0;
        }
        end_trial(&trial);
    }
    assert_in_range(given, 4, 12);
}

/* A graph whose sensors are the binary digits of its state. An action may fail to move it. */
enum { DIGITS = 6, STATES = 1 << DIGITS };

struct graph {
    uint32_t next[STATES][2];
    double fails;
    uint32_t state;
    double values[DIGITS];
    ppl_random *random;
    ppl_agent *agent;
};

static const double *digits_of(uint32_t state, double *values)
{
    for (uint32_t digit = 0; digit < DIGITS; digit++)
        values[digit] = state >> digit & 1;
    return values;
}

static ppl_observation look(struct graph *graph)
{
    return (ppl_observation){.values = digits_of(graph->state, graph->values),
                             .value_count = DIGITS};
}

static void act(struct graph *graph, uint32_t action)
{
    if (ppl_random_uniform(graph->random) >= graph->fails)
        graph->state = graph->next[graph->state][action];
    const ppl_observation seen = look(graph);
    assert_ok(ppl_agent_observe(graph->agent, action, &seen, &why));
}

/* Both actions lead round all the states: in their order, or each in a shuffled one of its own. */
static void learn_graph(struct graph *graph, bool is_shuffled, uint32_t steps)
{
    static const ppl_sensor SENSORS[] = {{"a", 2, 0, 0}, {"b", 2, 0, 0}, {"c", 2, 0, 0},
                                         {"d", 2, 0, 0}, {"e", 2, 0, 0}, {"f", 2, 0, 0}};
    const ppl_body_info info = {sizeof info, .actions = 2, .sensor_count = DIGITS,
                                .sensors = SENSORS};
    assert_ok(ppl_random_new((ppl_seed){1, 0}, PPL_RANDOM_USER, &graph->random, &why));
    for (uint32_t action = 0; action < 2; action++) {
        uint32_t order[STATES] = {0};
        for (uint32_t i = 1; i < STATES; i++) {
            const uint32_t other = is_shuffled ? ppl_random_below(graph->random, i + 1) : i;
            order[i] = order[other];
            order[other] = i;
        }
        for (uint32_t i = 0; i < STATES; i++)
            graph->next[order[i]][action] = order[(i + 1) % STATES];
    }
    const ppl_observation seen = look(graph);
    assert_ok(
        ppl_agent_new(ppl_explorer_type(), &info, NULL, (ppl_seed){1, 0}, &graph->agent, &why));
    assert_ok(ppl_agent_begin(graph->agent, &seen, &why));
    for (; steps > 0; steps--)
        act(graph, ppl_random_below(graph->random, 2));
}

static void end_graph(struct graph *graph)
{
    ppl_agent_free(graph->agent);
    ppl_random_free(graph->random);
}

static uint32_t end_of(const struct graph *graph, const struct way *way)
{
    uint32_t state = 0;
    for (size_t i = 0; i < way->length; i++)
        state = graph->next[state][way->actions[i]];
    return state;
}

TEST(routes_arrive_where_only_the_joint_table_can_learn)
{
    struct graph graph = {0};
    learn_graph(&graph, true, 1000);
    const ppl_model *const model = ppl_agent_model(graph.agent);
    const double from[DIGITS] = {0};
    for (uint32_t goal = 5; goal < STATES; goal += 19) {
        double to[DIGITS];
        ppl_sensor_prospect prospect;
        struct way way = by_table(model, DIGITS, from, digits_of(goal, to));
        assert_int_equal(end_of(&graph, &way), goal);
        assert_ok(ppl_sensors_route(model, from, to, LONGEST, way.actions, &way.length, &why));
        assert_int_equal(end_of(&graph, &way), goal);
        assert_ok(ppl_sensors_follow(model, from, to, way.length, way.actions, &prospect, &why));
        assert_between(prospect.probability, 0.9, 1);
    }
    end_graph(&graph);
}

TEST(an_errand_that_leaves_a_reading_open_goes_straight_there)
{
    static const char *const GOALS[] = {"1,0,1,0,1,", "0,0,1,1,,0", ",1,1,0,0,1"};
    static const uint32_t MASKS[] = {31, 47, 62};
    static const uint32_t ENDS[] = {21, 12, 38};
    struct graph graph = {0};
    learn_graph(&graph, true, 1000);
    for (uint32_t errand = 0; errand < 3; errand++) {
        assert_ok(ppl_explorer_redirect(graph.agent, (ppl_setting[]){{"goal", GOALS[errand]}, {0}},
                                        &why));
        for (uint32_t step = 0, action = 0; step < 10 && action != PPL_NONE; step++) {
            assert_ok(ppl_agent_choose(graph.agent, &action, &why));
            if (action != PPL_NONE)
                act(&graph, action);
        }
        assert_int_equal(graph.state & MASKS[errand], ENDS[errand]);
    }
    end_graph(&graph);
}

TEST(a_move_that_mostly_fails_by_chance_is_still_a_way)
{
    struct graph graph = {.fails = 0.75};
    learn_graph(&graph, false, 1000);
    const struct way way =
        by_table(ppl_agent_model(graph.agent), DIGITS, (double[DIGITS]){0}, (double[DIGITS]){1, 1});
    assert_int_equal(end_of(&graph, &way), 3);
    assert_between(way.expected_steps, 8, 18);
    end_graph(&graph);
}

/* Four moves and a pickup in a 6x4 room. The key at 0,3 opens the one door in the wall at x = 3. */
static void act_in_locked_room(double *place, uint32_t action)
{
    const double x = place[0] + (action == 1) - (action == 3);
    const double y = place[1] + (action == 0) - (action == 2);
    if (action == 4 && x == 0 && y == 3)
        place[2] = 1;
    if (x >= 0 && x < 6 && y >= 0 && y < 4 && (x != 3 || (y == 1 && place[2] == 1))) {
        place[0] = x;
        place[1] = y;
    }
}

TEST(a_slip_hides_no_key_for_good_and_noise_does_not_put_off_the_errand)
{
    static const ppl_sensor SENSORS[] = {{"x", 6, 0, 0}, {"y", 4, 0, 0}, {"key", 2, 0, 0}};
    const ppl_body_info info = {sizeof info, .actions = 5, .sensor_count = 3, .sensors = SENSORS};
    for (uint64_t run = 0; run < 6; run++) {
        const ppl_seed seed = {7, run};
        double place[3] = {0};
        const ppl_observation seen = {.values = place, .value_count = 3};
        ppl_random *random = NULL;
        ppl_agent *agent = NULL;
        assert_ok(ppl_random_new(seed, PPL_RANDOM_USER, &random, &why));
        assert_ok(ppl_agent_new(ppl_explorer_type(), &info, (ppl_setting[]){{"goal", "5,3,"}, {0}},
                                seed, &agent, &why));
        assert_ok(ppl_agent_begin(agent, &seen, &why));
        uint32_t action = 0;
        for (uint32_t step = 0; step < 8000 && action != PPL_NONE; step++) {
            assert_ok(ppl_agent_choose(agent, &action, &why));
            if (action != PPL_NONE && ppl_random_uniform(random) >= 0.3)
                act_in_locked_room(place, action);
            if (action != PPL_NONE)
                assert_ok(ppl_agent_observe(agent, action, &seen, &why));
        }
        assert_true(action == PPL_NONE && place[0] == 5 && place[1] == 3);
        ppl_agent_free(agent);
        ppl_random_free(random);
    }
}

static ppl_status ask_for_route(void *model)
{
    struct way way;
    return ppl_sensors_route(model, (double[DIGITS]){0}, (double[DIGITS]){1, 1}, 3, way.actions,
                             &way.length, &why);
}

TEST(a_route_is_given_whole_or_not_at_all)
{
    struct graph graph = {0};
    struct way way;
    ppl_model *model = NULL;
    learn_graph(&graph, false, 200);
    assert_ok(ppl_model_copy(ppl_agent_model(graph.agent), &model, &why));
    assert_refused(ppl_sensors_route(model, (double[DIGITS]){0}, (double[DIGITS]){1, 1}, 2,
                                     way.actions, &way.length, &why),
                   PPL_E_LIMIT, "has 3 actions");
    sweep_faults(FAULT_ALLOCATION, ask_for_route, model);
    ppl_model_free(model);
    end_graph(&graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_half_learned_taxi_does_not_wait_for_a_passenger_who_is_elsewhere),
        cmocka_unit_test(routes_arrive_where_only_the_joint_table_can_learn),
        cmocka_unit_test(an_errand_that_leaves_a_reading_open_goes_straight_there),
        cmocka_unit_test(a_move_that_mostly_fails_by_chance_is_still_a_way),
        cmocka_unit_test(a_slip_hides_no_key_for_good_and_noise_does_not_put_off_the_errand),
        cmocka_unit_test(a_route_is_given_whole_or_not_at_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
