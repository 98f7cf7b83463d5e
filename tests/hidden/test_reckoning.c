/* Maps by dead reckoning, under the explorer's defaults: where it holds, and where it yields. */
#include "hidden/outing.h"
#include "models/graph/type.h"
#include "models/handle/handle.h"
#include "support/faults.h"
#include "support/saving.h"
#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

enum { WEST, EAST, ACTIONS };
enum { FLOOR, DOOR, LOOKS };
/* Looks of a plain room. */
enum { NORTH_WEST = 0, NORTH_EAST = 2, SOUTH_EAST = 8 };

/* A passage in which only the last cell looks different, so that the wall at cell 0 is unseen. */
static struct passage {
    uint32_t cells, here;
    bool is_ring, has_episodes;
} passage;

static ppl_status enter(void *self, ppl_observation *seen, ppl_error *error)
{
    (void)self, (void)error;
    passage.here = 0;
    seen->state = FLOOR;
    return PPL_OK;
}

static ppl_status walk(void *self, uint32_t action, ppl_observation *seen, ppl_error *error)
{
    (void)self, (void)error;
    const uint32_t last = passage.cells - 1, here = passage.here;
    if (action == EAST)
        passage.here = here < last ? here + 1 : passage.is_ring ? 0 : last;
    else
        passage.here = here > 0 ? here - 1 : passage.is_ring ? last : 0;
    seen->state = passage.here == last ? DOOR : FLOOR;
    seen->episode_end = passage.has_episodes && seen->state == DOOR;
    return PPL_OK;
}

static void hire_explorer(ppl_seed seed)
{
    assert_ok(
        ppl_agent_new(ppl_explorer_type(), ppl_body_describe(body), NULL, seed, &agent, &why));
}

static void enter_passage(struct passage chosen, uint64_t seed)
{
    static const ppl_body_type TYPE = {sizeof TYPE, .reset = enter, .act = walk};
    const uint32_t traits = PPL_BODY_HIDDEN_STATE | (chosen.has_episodes ? PPL_BODY_EPISODES : 0);
    const ppl_body_info info = {sizeof info, LOOKS, ACTIONS, .traits = traits};
    go_home(NULL);
    passage = chosen;
    assert_ok(ppl_body_new(&TYPE, &info, NULL, &body, &why));
    hire_explorer((ppl_seed){seed, 0});
}

static void enter_world(const char *spec, const char *name, const char *value, uint64_t seed)
{
    const ppl_setting settings[] = {{name, value}, {NULL, NULL}};
    go_home(NULL);
    assert_ok(ppl_body_open(spec, settings, (ppl_seed){seed, 0}, NULL, &body, &why));
    hire_explorer((ppl_seed){seed, 0});
}

static void run(uint64_t steps)
{
    assert_ok(
        ppl_run(agent, body, &(ppl_run_options){sizeof(ppl_run_options), .steps = steps}, &why));
}

static uint32_t states_found(void)
{
    return ppl_model_states_seen(ppl_model_hidden_part(ppl_agent_model(agent)));
}

static bool reckons(void)
{
    return ppl_graph_reckons(ppl_model_part(ppl_agent_model(agent), "graph")->self);
}

/* The route that ppl-ask would give to an observation is certain, and of so many steps. */
static void assert_route(ppl_where from, uint32_t to, uint32_t steps)
{
    ppl_knowledge known = {.size = sizeof known};
    ppl_ledger *ledger = NULL;
    ppl_policy *policy = NULL;
    ppl_route route;
    assert_ok(ppl_agent_plan_knowledge(agent, false, &known, &ledger, &why));
    assert_ok(ppl_policy_for_goal(&known, (ppl_where){to, true}, &policy, &why));
    assert_ok(ppl_policy_route(policy, from, &route, &why));
    assert_int_equal(route.length, steps);
    assert_close(route.expected_steps, steps, 1e-6);
    ppl_policy_free(policy);
    ppl_ledger_free(ledger);
}

static const ppl_where CORNER = {NORTH_WEST, true}, START = {0, false};

TEST(a_route_along_a_corridor_has_its_true_length)
{
    for (uint64_t seed = 11; seed < 14; seed++) {
        enter_world("room:90x1", "colours", "0", seed);
        run(1400);
        assert_route(CORNER, NORTH_EAST, 89);
    }
}

TEST(so_has_one_across_a_plain_room)
{
    for (uint64_t seed = 11; seed < 14; seed++) {
        enter_world("room:13x9", "colours", "0", seed);
        run(1200);
        assert_int_equal(states_found(), 13 * 9);
        assert_route(CORNER, SOUTH_EAST, 12 + 8);
    }
}

TEST(a_run_that_is_to_stop_maps_the_corridor_first)
{
    const ppl_setting stop[] = {{"then", "stop"}, {NULL, NULL}};
    for (uint64_t seed = 11; seed < 14; seed++) {
        enter_world("room:90x1", "colours", "0", seed);
        ppl_agent_free(agent);
        assert_ok(ppl_agent_new(ppl_explorer_type(), ppl_body_describe(body), stop,
                                (ppl_seed){seed, 0}, &agent, &why));
        run(4000);
        assert_true(ppl_explorer_has_switched(agent, NULL));
        assert_route(CORNER, NORTH_EAST, 89);
    }
}

TEST(a_robot_that_feels_walls_finds_every_pose_of_a_maze)
{
    enter_world("maze:7x7", "robot", "walls", 11);
    run(1600);
    assert_int_equal(states_found(), 7 * 7 * 4);
    assert_int_equal(ppl_model_transitions_seen(ppl_agent_model(agent)), 7 * 7 * 4 * 3);
}

TEST(a_wall_that_is_not_seen_is_found_by_counting)
{
    for (int has_episodes = 0; has_episodes < 2; has_episodes++) {
        enter_passage((struct passage){70, .has_episodes = has_episodes}, 11);
        run(2000);
        assert_int_equal(states_found(), 70);
        assert_route(START, DOOR, 69);
    }
}

TEST(a_ring_is_not_unrolled_for_ever)
{
    enter_passage((struct passage){40, .is_ring = true}, 11);
    run(1200);
    assert_int_equal(states_found(), 40);
    assert_true(reckons());
}

static ppl_status count_bump(void *user, const ppl_step *step, ppl_error *error)
{
    (void)error;
    *(uint32_t *)user += step->before->state == DOOR && step->action == EAST;
    return PPL_OK;
}

/* Pushing there teaches nothing, and crowds out the steps from which the other parts learn. */
TEST(a_wall_that_shows_is_not_pushed)
{
    uint32_t bumps = 0;
    const ppl_run_options options = {sizeof options, 1500, .on_step = count_bump, .user = &bumps};
    enter_passage((struct passage){.cells = 10}, 11);
    assert_ok(ppl_run(agent, body, &options, &why));
    assert_in_range(bumps, 1, 150);
}

TEST(one_step_that_contradicts_it_ends_the_reckoning)
{
    enter_passage((struct passage){.cells = 20}, 11);
    run(600);
    assert_true(reckons());
    passage.is_ring = true;
    run(600);
    assert_false(reckons());
}

TEST(it_does_not_last_in_a_world_with_noise)
{
    enter_world("room:4x3", "noise", "0.05", 11);
    run(300);
    assert_false(reckons());
}

/* The saves fall in pushes, and as the map outgrows its room. Reserving must change nothing. */
TEST(a_saved_explorer_goes_on_exactly_and_a_reserved_one_takes_no_memory)
{
    enum { PIECES = 60, PIECE = 13, STEPS = PIECES * PIECE };
    enter_world("room:110x1", "colours", "0", 12);
    run(STEPS);
    assert_true(reckons());
    assert_in_range(states_found(), 97, 110);
    ppl_agent *const whole = agent;
    agent = NULL;

    enter_world("room:110x1", "colours", "0", 12);
    for (int piece = 0; piece < PIECES; piece++) {
        run(PIECE);
        reload_agent(&agent);
    }
    assert_same_agents(agent, whole);

    enter_world("room:110x1", "colours", "0", 12);
    assert_ok(ppl_agent_reserve(agent, 9, 200, &why));
    const uint64_t allocations = calls_made(FAULT_ALLOCATION);
    run(STEPS);
    assert_int_equal(calls_made(FAULT_ALLOCATION), allocations);
    assert_same_agents(agent, whole);
    ppl_agent_free(whole);
}

/* To the door and back, which shows the whole length at once, past the first room for states. */
static ppl_status pace(ppl_model *model, uint32_t steps)
{
    ppl_observation seen = {0};
    enter(NULL, &seen, NULL);
    ppl_status status = ppl_model_begin(model, &seen, &why);
    for (uint32_t step = 0; step < steps && status == PPL_OK; step++) {
        const uint32_t action = step / (passage.cells - 1) % 2 ? WEST : EAST;
        walk(NULL, action, &seen, NULL);
        status = ppl_model_learn(model, action, &seen, NULL, &why);
    }
    return status;
}

static ppl_status open_graph(const char *spec, ppl_model **model)
{
    const ppl_body_info info = {.size = sizeof info, .states = LOOKS, .actions = ACTIONS};
    const ppl_model_setup setup = {.size = sizeof setup, .info = &info, .spec = spec};
    return ppl_model_open(&setup, model, &why);
}

static ppl_status try_pacing(void *context)
{
    (void)context;
    ppl_model *model = NULL;
    ppl_status status = open_graph("graph", &model);
    if (status == PPL_OK)
        status = pace(model, 450);
    assert_true(status != PPL_OK || ppl_model_states_seen(model) == passage.cells);
    assert_true(status != PPL_OK || ppl_graph_reckons(model->self));
    ppl_model_free(model);
    return status;
}

TEST(running_out_of_memory_for_a_long_map_is_reported)
{
    passage = (struct passage){.cells = 100};
    sweep_faults(FAULT_ALLOCATION, try_pacing, NULL);
}

TEST(a_map_stays_within_the_most_states)
{
    ppl_model *model = NULL;
    passage = (struct passage){.cells = 100};
    assert_ok(open_graph("graph:99", &model));
    assert_ok(pace(model, 450));
    assert_in_range(ppl_model_states_seen(model), 1, 99);
    ppl_model_free(model);
}

/* The gait and the pushes are near the end. */
TEST(a_damaged_gait_is_refused_or_harmless)
{
    ppl_model *model = NULL;
    passage = (struct passage){.cells = 30};
    assert_ok(open_graph("graph:40", &model));
    assert_ok(pace(model, 150));
    assert_true(ppl_graph_reckons(model->self));
    ppl_archive *const sound = saved_model(model);
    size_t size = 0;
    const void *const bytes = ppl_archive_bytes(sound, &size);
    unsigned char *const damaged = malloc(size);
    int refused = 0;
    for (size_t back = 1; back <= 120; back++) {
        memcpy(damaged, bytes, size);
        damaged[size - back] ^= 1U << back % 8;
        ppl_model *loaded = NULL;
        assert_ok(open_graph("graph:40", &loaded));
        if (load_model(loaded, size, damaged) == PPL_OK)
            assert_ok(pace(loaded, 15));
        else
            refused++;
        ppl_model_free(loaded);
    }
    assert_in_range(refused, 5, 119);
    free(damaged);
    ppl_archive_free(sound);
    ppl_model_free(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_route_along_a_corridor_has_its_true_length),
        cmocka_unit_test(so_has_one_across_a_plain_room),
        cmocka_unit_test(a_run_that_is_to_stop_maps_the_corridor_first),
        cmocka_unit_test(a_robot_that_feels_walls_finds_every_pose_of_a_maze),
        cmocka_unit_test(a_wall_that_is_not_seen_is_found_by_counting),
        cmocka_unit_test(a_ring_is_not_unrolled_for_ever),
        cmocka_unit_test(a_wall_that_shows_is_not_pushed),
        cmocka_unit_test(one_step_that_contradicts_it_ends_the_reckoning),
        cmocka_unit_test(it_does_not_last_in_a_world_with_noise),
        cmocka_unit_test(a_saved_explorer_goes_on_exactly_and_a_reserved_one_takes_no_memory),
        cmocka_unit_test(running_out_of_memory_for_a_long_map_is_reported),
        cmocka_unit_test(a_map_stays_within_the_most_states),
        cmocka_unit_test(a_damaged_gait_is_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, go_home);
}
