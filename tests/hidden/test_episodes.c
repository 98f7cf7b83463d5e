/* Planning on hidden states where episodes end, and answers from the part that is planned on. */
#include "base/generator.h"
#include "hidden/outing.h"
#include "support/testing.h"

#include <ppl/model_type.h>
#include <string.h>

enum { ONWARD, LEFT, RIGHT, ACTIONS };
enum { CUE_LEFT, CUE_RIGHT, HALL, FORK, DONE, LOOKS };

/* In each episode one of two doors pays, and opening either ends it. */
static struct game {
    ppl_random random;
    uint32_t door, place;
} game;

/* A T-maze: a cue names the door, which is out of its sight. */
static ppl_status enter_maze(void *self, ppl_observation *seen, ppl_error *error)
{
    (void)self, (void)error;
    game.door = LEFT + ppl_random_below(&game.random, 2);
    seen->state = game.place = game.door == LEFT ? CUE_LEFT : CUE_RIGHT;
    return PPL_OK;
}

static ppl_status walk_maze(void *self, uint32_t action, ppl_observation *seen, ppl_error *error)
{
    (void)self, (void)error;
    seen->episode_end = game.place == FORK && action != ONWARD;
    if (seen->episode_end)
        seen->reward = action == game.door ? 1 : -1;
    if (action == ONWARD)
        game.place = FORK;
    seen->state = seen->episode_end ? DONE : game.place;
    return PPL_OK;
}

/* Tiger: listening gives a doubtful cue, and the end looks just like the start. */
static ppl_status face_doors(void *self, ppl_observation *seen, ppl_error *error)
{
    (void)self, (void)error;
    game.door = LEFT + ppl_random_below(&game.random, 2);
    seen->state = HALL;
    return PPL_OK;
}

static ppl_status try_doors(void *self, uint32_t action, ppl_observation *seen, ppl_error *error)
{
    (void)self, (void)error;
    const bool hears_left = (ppl_random_uniform(&game.random) < 0.85) == (game.door == LEFT);
    seen->episode_end = action != ONWARD;
    seen->state = seen->episode_end ? HALL : hears_left ? CUE_LEFT : CUE_RIGHT;
    seen->reward = action == ONWARD ? -1 : action == game.door ? 10 : -100;
    return PPL_OK;
}

static const ppl_body_type MAZE = {sizeof MAZE, .reset = enter_maze, .act = walk_maze};
static const ppl_body_type TIGER = {sizeof TIGER, .reset = face_doors, .act = try_doors};

static void run(uint64_t steps)
{
    assert_ok(
        ppl_run(agent, body, &(ppl_run_options){sizeof(ppl_run_options), .steps = steps}, &why));
}

static void play(const ppl_body_type *type, const char *model, uint64_t steps, uint64_t number)
{
    const ppl_seed seed = {number, 0};
    const ppl_setting settings[] = {{"then", "reward"}, {"model", model}, {NULL, NULL}};
    const ppl_body_info info = {sizeof info, LOOKS, ACTIONS,
                                .traits =
                                    PPL_BODY_REWARD | PPL_BODY_EPISODES | PPL_BODY_HIDDEN_STATE};
    go_home(NULL);
    game.random = ppl_random_start(seed, PPL_RANDOM_USER);
    assert_ok(ppl_body_new(type, &info, NULL, &body, &why));
    assert_ok(ppl_agent_new(ppl_explorer_type(), &info, settings, seed, &agent, &why));
    run(steps);
}

static double return_per_episode(void)
{
    double values[32];
    ppl_agent_measure(agent, values);
    size_t at = 0;
    while (strcmp(ppl_agent_measure_names(agent)[at], "return_per_episode") != 0)
        at++;
    return values[at];
}

static const char *const MODELS[] = {"mixture", "hidden"};

/* Opening a door at once earns -45, and the best play about 5. Alone, hidden may miss the cue. */
TEST(it_listens_and_then_opens_a_door)
{
    for (size_t i = 0; i < 2; i++) {
        uint32_t learned = 0;
        for (uint64_t seed = 1; seed <= 5; seed++) {
            play(&TIGER, MODELS[i], 20000, seed);
            assert_between(return_per_episode(), -50, 6);
            learned += return_per_episode() > 1;
        }
        assert_in_range(learned, i == 0 ? 5 : 3, 5);
    }
}

TEST(the_policy_remembers_the_cue_and_counts_on_one_reward)
{
    for (size_t i = 0; i < 2; i++) {
        play(&MAZE, MODELS[i], 12000, 1);
        assert_between(return_per_episode(), 0.9, 1);
        ppl_knowledge known = {.size = sizeof known};
        ppl_ledger *ledger = NULL;
        ppl_policy *policy = NULL;
        assert_ok(ppl_agent_plan_knowledge(agent, true, &known, &ledger, &why));
        assert_ok(ppl_policy_for_reward(&known, &policy, &why));
        bool is_advised[ACTIONS] = {false};
        uint32_t ends = 0;
        for (uint32_t slot = 0; slot < ppl_model_states_seen(known.model); slot++) {
            const ppl_advice advice = ppl_policy_advise(policy, slot);
            assert_true(advice.value < 1.02);
            ends += known.is_end[slot];
            if (ppl_model_emission(known.model, slot, FORK) > 0.9 && advice.value > 0.9)
                is_advised[advice.action] = true;
        }
        assert_true(ends > 0 && is_advised[LEFT] && is_advised[RIGHT]);
        ppl_policy_free(policy);
        ppl_ledger_free(ledger);
    }
}

/* The counts cannot tell Tiger's end from its start, so there it is the doors that end episodes. */
TEST(the_observations_get_the_ends_of_the_hidden_states)
{
    play(&TIGER, "mixture", 3000, 1);
    for (int i = 0; i < 200 && !ppl_model_is_hidden(ppl_agent_model(agent)); i++)
        run(100);
    ppl_knowledge known = {.size = sizeof known};
    ppl_arrays *arrays = NULL;
    assert_ok(ppl_agent_knowledge(agent, &known, &why));
    assert_true(ppl_model_is_hidden(known.model));
    assert_ok(ppl_arrays_new(&known, ppl_model_observed_part(known.model), &arrays, &why));
    assert_false(arrays->is_end[HALL]);
    assert_between(arrays->ends[LEFT * LOOKS + CUE_LEFT], 0.98, 1);
    assert_between(arrays->ends[ONWARD * LOOKS + CUE_LEFT], 0, 0.02);
    ppl_arrays_free(arrays);
}

TEST(a_copy_knows_the_same_ends)
{
    play(&MAZE, "hidden", 1234, 1);
    const ppl_model *const model = ppl_agent_model(agent);
    ppl_model *copy = NULL;
    assert_ok(ppl_model_copy(model, &copy, &why));
    ppl_arrays *arrays[2];
    for (size_t i = 0; i < 2; i++) {
        const ppl_knowledge known = {sizeof known, .model = i ? copy : model};
        assert_ok(ppl_arrays_new(&known, known.model, arrays + i, &why));
    }
    const size_t rows = (size_t)arrays[0]->states * ACTIONS;
    assert_memory_equal(arrays[0]->ends, arrays[1]->ends, rows * sizeof(double));
    assert_non_null(memchr(arrays[1]->is_end, true, arrays[1]->states));
    ppl_arrays_free(arrays[0]);
    ppl_arrays_free(arrays[1]);
    ppl_model_free(copy);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_listens_and_then_opens_a_door),
        cmocka_unit_test(the_policy_remembers_the_cue_and_counts_on_one_reward),
        cmocka_unit_test(the_observations_get_the_ends_of_the_hidden_states),
        cmocka_unit_test(a_copy_knows_the_same_ends),
    };
    return cmocka_run_group_tests(tests, NULL, go_home);
}
