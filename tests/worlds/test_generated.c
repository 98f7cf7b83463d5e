/* The generated worlds are drawn as the literature defines them. */
#include "bodies.h"

enum { NORTH, EAST, SOUTH, WEST };

/* Marks the inner walls of a maze's scene as walls[room][heading]. */
static void read_walls(ppl_body *maze, int width, bool walls[][4])
{
    ppl_scene scene;
    assert_ok(ppl_body_scene(maze, &scene, &why));
    for (size_t i = 4; i < scene.count; i++) {
        const ppl_shape shape = scene.shapes[i];
        const long room = lroundf(shape.y1 + 0.5F) * width + lroundf(shape.x1 + 0.5F);
        if (shape.kind == PPL_SHAPE_WALL && shape.x1 == shape.x2)
            walls[room][WEST] = walls[room - 1][EAST] = true;
        else if (shape.kind == PPL_SHAPE_WALL)
            walls[room][NORTH] = walls[room - width][SOUTH] = true;
    }
}

static uint32_t likeliest(ppl_outcomes outcomes)
{
    uint32_t best = 0;
    for (uint32_t i = 1; i < outcomes.count; i++)
        best = outcomes.probabilities[i] > outcomes.probabilities[best] ? i : best;
    return outcomes.states[best];
}

static bool has_door(bool walls[][4], int room, int heading)
{
    const bool edge[] = {room < 6, room % 6 == 5, room >= 30, room % 6 == 0};
    return !edge[heading] && !walls[room][heading];
}

/* Checks where each side of a 6x6 maze leads, and that its doors join all the rooms. */
static void check_maze(ppl_body *maze, int fewest_transporters)
{
    const int strides[] = {-6, 1, 6, -1};
    bool walls[36][4] = {{false}};
    bool reached[36] = {true};
    read_walls(maze, 6, walls);
    int doors = 0;
    int transporters = 0;
    uint32_t base = PPL_NONE;
    for (int side = 0; side < 144; side++) {
        const uint32_t intended = likeliest(outcomes_of(maze, side / 4, side % 4));
        if (has_door(walls, side / 4, side % 4)) {
            doors++;
            assert_int_equal(intended, side / 4 + strides[side % 4]);
        } else if ((int)intended != side / 4) {
            transporters++;
            assert_true(base == PPL_NONE || base == intended);
            base = intended;
        }
    }
    assert_int_equal(doors, 2 * (35 + 9));
    assert_between(transporters, fewest_transporters, 30);
    for (int i = 0; i < 36 * 144; i++)
        if (reached[i / 4 % 36] && has_door(walls, i / 4 % 36, i % 4))
            reached[i / 4 % 36 + strides[i % 4]] = true;
    assert_null(memchr(reached, false, sizeof reached));
}

TEST(a_maze_is_a_tree_with_extra_doors_and_thirty_transporters)
{
    for (uint64_t run = 0; run < 50; run++) {
        ppl_body *const maze = open_run("maze", NULL, run);
        check_maze(maze, 27); /* those in the base room look like walls */
        assert_string_equal(ppl_body_state_name(maze, 8), "2,1");
        assert_string_equal(ppl_body_action_name(maze, WEST), "west");
        ppl_body_free(maze);
    }
}

/* Under Dirichlet(a) over k outcomes, the sum of squares has mean (a + 1) / (k a + 1). */
static double squares_over_expected(const char *spec, double alpha)
{
    ppl_body *const body = open_body(spec, NULL);
    const ppl_body_info *const info = ppl_body_describe(body);
    double squares = 0;
    double expected = 0;
    for (uint32_t row = 0; row < info->states * info->actions; row++) {
        const ppl_outcomes found = outcomes_of(body, row / info->actions, row % info->actions);
        for (uint32_t i = 0; i < found.count; i++)
            squares += found.probabilities[i] * found.probabilities[i];
        expected += (alpha + 1) / (found.count * alpha + 1);
    }
    ppl_body_free(body);
    return squares / expected;
}

TEST(rows_are_dirichlet)
{
    assert_close(squares_over_expected("maze:100x100", 0.25), 1, 0.005);
    assert_close(squares_over_expected("dense:10x1000", 1), 1, 0.01);
}

static int rows_that_differ(ppl_body *first, ppl_body *second)
{
    int count = 0;
    for (uint32_t row = 0; row < 144; row++) {
        const ppl_outcomes ours = outcomes_of(first, row / 4, row % 4);
        count += ours.probabilities[0] !=
                 probability_in(outcomes_of(second, row / 4, row % 4), ours.states[0]);
    }
    return count;
}

TEST(a_door_moves_after_the_given_step)
{
    for (uint64_t run = 0; run < 50; run++) {
        ppl_body *const still = open_run("maze", NULL, run);
        ppl_body *const moving = open_run("maze", SETTINGS({"move-door", "20"}), run);
        assert_int_equal(reset(still).state, reset(moving).state);
        for (uint32_t step = 0; step < 20; step++)
            assert_int_equal(act(still, step % 4).state, act(moving, step % 4).state);
        assert_int_equal(rows_that_differ(still, moving), 0);
        act(moving, 0);
        assert_between(rows_that_differ(still, moving), 8, 16);
        check_maze(moving, 24);
        ppl_body_free(still);
        ppl_body_free(moving);
    }
    assert_refused(try_open("maze:9x1", SETTINGS({"move-door", "5"})), PPL_E_ARGUMENT, "no door");
}

TEST(in_a_123_world_state_0_absorbs)
{
    enum { STATES = 20000 };
    ppl_body *const body = open_body("123:20000", NULL);
    for (uint32_t action = 0; action < 3; action++) {
        double absorbed = 0;
        for (uint32_t from = 0; from < STATES; from++) {
            const ppl_outcomes found = outcomes_of(body, from, action);
            assert_int_equal(found.count, action + 1);
            assert_close(found.probabilities[action], 1.0 / (action + 1), 1e-15);
            absorbed += probability_in(found, 0) > 0;
        }
        assert_close(absorbed / STATES, 1 - pow(0.75, action + 1), 0.04);
    }
    ppl_body_free(body);
}

TEST(a_chain_shuffles_left_and_right)
{
    ppl_body *const chain = open_body("chain:1000", NULL);
    int swapped = 0;
    for (uint32_t from = 0; from < 1000; from++) {
        const uint32_t first = outcomes_of(chain, from, 0).states[0];
        const uint32_t second = outcomes_of(chain, from, 1).states[0];
        assert_int_equal(first < second ? first : second, from - (from > 0));
        assert_int_equal(first < second ? second : first, from + (from < 999));
        swapped += first > second;
    }
    assert_between(swapped, 440, 560);
    ppl_body_free(chain);
}

TEST(each_outcome_comes_as_often_as_its_probability)
{
    enum { DRAWS = 40000 };
    const char *const specs[] = {"dense", "123", "maze:4x4"};
    for (uint32_t trial = 0; trial < 24; trial++) {
        ppl_body *const body = open_run(specs[trial % 3], NULL, trial);
        int counts[20] = {0};
        for (int i = 0; i < DRAWS; i++) {
            ppl_observation seen;
            assert_ok(ppl_body_jump(body, 5, &seen, &why));
            counts[act(body, 2).state]++;
        }
        for (uint32_t next = 0; next < 20; next++) {
            const double mean = DRAWS * probability_in(outcomes_of(body, 5, 2), next);
            assert_between(counts[next], mean - 5 * sqrt(mean), mean + 5 * sqrt(mean) + (mean > 0));
        }
        ppl_body_free(body);
    }
}

TEST(the_default_sizes_are_the_papers)
{
    const struct {
        const char *spec;
        uint32_t states, actions;
    } sizes[] = {{"maze", 36, 4}, {"dense", 10, 4}, {"123", 20, 3}, {"chain", 50, 2}};
    for (size_t i = 0; i < PPL_COUNT_OF(sizes); i++) {
        ppl_body *const body = open_body(sizes[i].spec, NULL);
        assert_int_equal(ppl_body_describe(body)->states, sizes[i].states);
        assert_int_equal(ppl_body_describe(body)->actions, sizes[i].actions);
        ppl_body_free(body);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_maze_is_a_tree_with_extra_doors_and_thirty_transporters),
        cmocka_unit_test(rows_are_dirichlet),
        cmocka_unit_test(a_door_moves_after_the_given_step),
        cmocka_unit_test(in_a_123_world_state_0_absorbs),
        cmocka_unit_test(a_chain_shuffles_left_and_right),
        cmocka_unit_test(each_outcome_comes_as_often_as_its_probability),
        cmocka_unit_test(the_default_sizes_are_the_papers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
