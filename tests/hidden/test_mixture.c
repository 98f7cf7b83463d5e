/* The mixture of the context trees and the hidden Markov model, alone and in the explorer. */
#include "hidden/world.h"
#include "models/handle/handle.h"
#include "models/hidden/hidden.h"
#include "support/faults.h"
#include "support/saving.h"

#include <string.h>

static uint64_t steps_heard(const ppl_model *mixture)
{
    return ((const struct ppl_hidden *)ppl_model_part(mixture, "hidden")->self)->window->steps;
}

TEST(it_loses_a_few_bits_at_most_and_a_late_winner_takes_over)
{
    static const char *const SPECS[] = {"mixture", "history", "hidden"};
    enum { STRETCH = 500, STRETCHES = 8 };
    double bits[3][STRETCHES];
    for (size_t k = 0; k < 3; k++) {
        struct room room = room_of(1, 0.05);
        ppl_model *const model = room_model(SPECS[k], COLOURS);
        assert_int_equal(ppl_model_is_hidden(model), k == 2);
        for (size_t i = 0; i < STRETCHES; i++)
            bits[k][i] = follow(model, &room, STRETCH) * STRETCH;
        assert_int_equal(ppl_model_is_hidden(model), k != 1);
        ppl_model_free(model);
    }
    /* At step t no weight is below 1 / 2t, and sharing costs 1 / t nats. */
    for (size_t i = 0; i < STRETCHES; i++)
        assert_true(bits[0][i] < fmin(bits[1][i], bits[2][i]) + 14);
    assert_true(bits[0][STRETCHES - 1] < 0.8 * bits[1][STRETCHES - 1]);
}

static void learn_as_predicted(ppl_model *model, uint32_t state)
{
    const ppl_observation seen = {.state = state};
    double p[2];
    assert_ok(ppl_model_predict(model, 0, &seen, &p[0], &why));
    assert_ok(ppl_model_learn(model, 0, &seen, &p[1], &why));
    assert_close(p[1], p[0], 1e-12);
}

TEST(the_hidden_model_sleeps_while_the_trees_know_everything)
{
    ppl_model *const model = room_model("mixture", COLOURS);
    for (uint32_t t = 1; t <= 6000; t++)
        learn_as_predicted(model, t % COLOURS);
    const uint64_t heard = steps_heard(model);
    assert_in_range(heard, 2048, 3000);
    learn_as_predicted(model, 0);
    learn_as_predicted(model, 1);
    assert_int_equal(steps_heard(model), heard + 2);
    ppl_model_free(model);
}

TEST(the_hidden_model_sleeps_ever_more_while_it_is_no_better)
{
    enum { STINT = 2048, FIRST_DOUBTS = 500 }; /* as stints are where the past is of no use */
    ppl_random random = ppl_random_start((ppl_seed){1, 0}, PPL_RANDOM_WORLD);
    ppl_model *const model = room_model("mixture", COLOURS);
    /* A walk round a ring, in which nothing is hidden. */
    uint64_t heard[16];
    for (uint32_t t = 0, cell = 0; t < 16 * STINT; t++) {
        learn_as_predicted(model, cell = (cell + ppl_draw_below(&random, 2)) % COLOURS);
        heard[t / STINT] = steps_heard(model);
    }
    assert_false(ppl_model_is_hidden(model));
    assert_in_range(heard[3], 3 * STINT, 3 * STINT + FIRST_DOUBTS);
    assert_in_range(heard[7] - heard[3], STINT, STINT + 1);
    assert_in_range(heard[15] - heard[7], STINT, STINT + 1);
    ppl_model_free(model);
}

TEST(a_body_with_too_many_actions_for_a_graph_goes_without)
{
    ppl_model *const few = model_of("mixture", COLOURS, 16);
    ppl_model *const many = model_of("mixture", COLOURS, 17);
    assert_non_null(ppl_model_part(few, "graph"));
    assert_null(ppl_model_part(many, "graph"));
    assert_ptr_equal(ppl_model_hidden_part(many), ppl_model_part(many, "hidden"));
    ppl_model_free(few);
    ppl_model_free(many);
}

TEST(trees_saved_in_format_1_go_on_as_trees_alone)
{
    struct room room = room_of(1, 0.05);
    ppl_model *const trees = room_model("history", COLOURS);
    ppl_model *const mixture = model_of("mixture", COLOURS, MOVES);
    follow(trees, &room, 300);
    ppl_archive *const archive = saved_model(trees);
    size_t size = 0;
    const void *const bytes = ppl_archive_bytes(archive, &size);
    ppl_archive *reader = NULL;
    assert_ok(ppl_archive_new_reader(size, bytes, &reader, &why));
    ppl_archive_mark_version(reader);
    ppl_model_transfer(mixture, reader);
    assert_ok(ppl_archive_status(reader, &why));
    ppl_archive_free(reader);
    assert_null(ppl_model_part(mixture, "hidden"));

    const ppl_observation start = {0};
    assert_ok(ppl_model_begin(trees, &start, &why));
    assert_ok(ppl_model_begin(mixture, &start, &why));
    struct room same = room;
    assert_true(follow(trees, &room, 3000) == follow(mixture, &same, 3000));
    ppl_model *copy = NULL;
    assert_ok(ppl_model_copy(mixture, &copy, &why));
    assert_null(ppl_model_part(copy, "hidden"));
    assert_same_models(mixture, copy);
    ppl_model_free(copy);
    ppl_archive_free(archive);
    ppl_model_free(trees);
    ppl_model_free(mixture);
}

static ppl_status explorer_of(const char *strategy, uint32_t observations, ppl_agent **agent)
{
    const ppl_body_info info = {sizeof info, observations, MOVES, .traits = PPL_BODY_HIDDEN_STATE};
    const ppl_setting settings[] = {{"strategy", strategy}, {NULL, NULL}};
    return ppl_agent_new(ppl_explorer_type(), &info, settings, (ppl_seed){1, 0}, agent, &why);
}

/* The room's own random actions are taken, whatever is chosen. Returns a digest of the choices. */
static uint64_t shadow(ppl_agent *agent, struct room *room, uint32_t steps)
{
    uint64_t digest = 0;
    for (uint32_t t = 0; t < steps; t++) {
        ppl_observation seen;
        uint32_t action = 0;
        assert_ok(ppl_agent_choose(agent, &action, &why));
        digest = ppl_scramble(digest + action + 1);
        action = room_step(room, &seen);
        assert_ok(ppl_agent_observe(agent, action, &seen, &why));
    }
    return digest;
}

TEST(every_strategy_resumes_exactly_whichever_part_leads)
{
    const ppl_strategy_info *strategy = NULL;
    for (uint32_t k = 0; (strategy = ppl_strategy_at(k)); k++) {
        if (strategy->is_control)
            continue;
        struct room rooms[] = {room_of(1, 0.05), room_of(1, 0.05)};
        ppl_agent *agents[2] = {NULL, NULL};
        for (size_t i = 0; i < 2; i++) {
            assert_ok(explorer_of(strategy->name, k % 2 ? 0 : COLOURS, &agents[i]));
            assert_ok(ppl_agent_begin(agents[i], &(ppl_observation){.label = "red"}, &why));
        }
        for (uint32_t round = 0; round < 12; round++) {
            reload_agent(&agents[1]);
            assert_int_equal(shadow(agents[0], &rooms[0], 83), shadow(agents[1], &rooms[1], 83));
        }
        assert_true(ppl_model_is_hidden(ppl_agent_model(agents[1])));
        assert_same_agents(agents[0], agents[1]);
        ppl_agent_free(agents[0]);
        ppl_agent_free(agents[1]);
    }
}

TEST(a_change_of_leader_allocates_nothing_once_reserved)
{
    struct room room = room_of(1, 0.05);
    ppl_agent *agent = NULL;
    assert_ok(explorer_of("plan", COLOURS, &agent));
    assert_ok(ppl_agent_reserve(agent, COLOURS, COLOURS * MOVES * COLOURS, &why));
    assert_ok(ppl_agent_begin(agent, &(ppl_observation){0}, &why));
    const uint64_t allocations = calls_made(FAULT_ALLOCATION);
    shadow(agent, &room, 2000);
    assert_true(ppl_model_is_hidden(ppl_agent_model(agent)));
    assert_int_equal(calls_made(FAULT_ALLOCATION), allocations);
    ppl_agent_free(agent);
}

/* A step that fails is taken again, and the end must be as if it never had. */
static ppl_status learn_through_faults(void *expected)
{
    const ppl_body_info info = {sizeof info, 0, .actions = MOVES};
    const ppl_model_setup setup = {.size = sizeof setup, .info = &info, .spec = "mixture"};
    ppl_observation seen = {.label = "red"};
    ppl_model *model = NULL;
    ppl_status status = ppl_model_open(&setup, &model, &why);
    if (status == PPL_OK)
        status = ppl_model_begin(model, &seen, &why);
    struct room room = room_of(1, 0.05);
    const bool has_begun = status == PPL_OK;
    for (uint32_t t = 0; t < 100 && has_begun; t++) {
        const uint32_t action = room_step(&room, &seen);
        if (ppl_model_learn(model, action, &seen, NULL, &why) == PPL_OK)
            continue;
        status = PPL_E_MEMORY;
        stop_faults();
        assert_ok(ppl_model_learn(model, action, &seen, NULL, &why));
    }
    stop_faults();
    if (has_begun)
        assert_same_models(model, expected);
    ppl_model_free(model);
    return status;
}

TEST(a_step_without_memory_changes_no_part)
{
    struct room room = room_of(1, 0.05);
    ppl_model *const expected = room_model("mixture", 0);
    follow(expected, &room, 100);
    sweep_faults(FAULT_ALLOCATION, learn_through_faults, expected);
    ppl_model_free(expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_loses_a_few_bits_at_most_and_a_late_winner_takes_over),
        cmocka_unit_test(the_hidden_model_sleeps_while_the_trees_know_everything),
        cmocka_unit_test(the_hidden_model_sleeps_ever_more_while_it_is_no_better),
        cmocka_unit_test(a_body_with_too_many_actions_for_a_graph_goes_without),
        cmocka_unit_test(trees_saved_in_format_1_go_on_as_trees_alone),
        cmocka_unit_test(every_strategy_resumes_exactly_whichever_part_leads),
        cmocka_unit_test(a_change_of_leader_allocates_nothing_once_reserved),
        cmocka_unit_test(a_step_without_memory_changes_no_part),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
