/* The coloured room, and the robot that senses only walls. */
#include "bodies.h"

#include "base/generator.h"

#define WALLS "robot", "walls"
enum { STEPS = 40000 };

static ppl_place place_of(ppl_body *body)
{
    ppl_place place;
    assert_true(ppl_body_locate(body, &place));
    return place;
}

static int cell_of(ppl_body *body)
{
    return (int)(place_of(body).y * 8 + place_of(body).x);
}

/* Walks a quiet room of 8 by 6 at random, checking each move, and notes each cell's colour. */
static void survey(ppl_body *body, uint32_t *colours)
{
    ppl_random random = ppl_random_start((ppl_seed){0}, PPL_RANDOM_USER);
    memset(colours, 0xFF, 48 * sizeof *colours);
    reset(body);
    for (int step = 0; step < 5000; step++) {
        const int from = cell_of(body);
        const uint32_t heading = ppl_draw_below(&random, 4);
        const int moves[] = {from >= 8 ? -8 : 0, from % 8 < 7, from < 40 ? 8 : 0, -(from % 8 > 0)};
        const ppl_observation seen = act(body, heading);
        const int to = cell_of(body);
        assert_int_equal(to, from + moves[heading]);
        assert_true(colours[to] == PPL_NONE || colours[to] == seen.state);
        colours[to] = seen.state;
    }
    ppl_body_free(body);
}

TEST(a_room_shows_only_the_colour_underfoot)
{
    ppl_body *const body = open_body("room", NULL);
    ppl_outcomes outcomes;
    assert_int_equal(ppl_body_describe(body)->states, 4);
    assert_int_equal(ppl_body_describe(body)->traits, PPL_BODY_HIDDEN_STATE);
    assert_refused(ppl_body_outcomes(body, 0, 0, &outcomes, &why), PPL_E_UNSUPPORTED, "");
    assert_int_equal(count_shapes(body, PPL_SHAPE_WALL), 4);

    uint32_t colours[2][48];
    survey(body, colours[0]);
    survey(open_run("room", NULL, 1), colours[1]);
    assert_memory_not_equal(colours[0], colours[1], sizeof colours[0]);
    uint32_t used = 0;
    for (int cell = 0; cell < 48; cell++) {
        assert_in_range(colours[0][cell], 0, 3);
        used |= 1U << colours[0][cell];
    }
    assert_int_equal(used, 15);
}

TEST(a_plain_room_differs_only_at_its_edges_and_corners)
{
    const char *const expected = "011111123444444534444445344444453444444567777778";
    uint32_t colours[48];
    survey(open_body("room", SETTINGS({"colours", "0"})), colours);
    for (int cell = 0; cell < 48; cell++)
        assert_int_equal(colours[cell], expected[cell] - '0');
}

TEST(a_room_slips_and_errs_as_often_as_it_is_told)
{
    uint32_t colours[48];
    survey(open_body("room", NULL), colours);
    ppl_body *const body = open_body("room", SETTINGS({"slip", "0.2"}, {"noise", "0.3"}));
    double errors[4] = {0};
    double sideways = 0;
    double inside = 0;
    reset(body);
    for (int step = 0; step < STEPS; step++) {
        const int from = cell_of(body);
        const uint32_t colour = act(body, step % 2 ? PPL_NORTH : PPL_SOUTH).state;
        errors[(colour - colours[cell_of(body)]) % 4]++;
        inside += from % 8 % 7 != 0;
        sideways += from % 8 % 7 != 0 && abs(cell_of(body) - from) == 1;
    }
    assert_close(sideways / inside, 0.2, 0.05);
    for (int shift = 1; shift < 4; shift++)
        assert_close(errors[shift] / STEPS, 0.1, 0.07);
    ppl_body_free(body);
}

TEST(the_robot_senses_the_walls_left_ahead_and_right)
{
    ppl_body *const body = open_body(CASE("titled-maze.txt"), SETTINGS({WALLS}));
    assert_int_equal(ppl_body_describe(body)->traits, PPL_BODY_HIDDEN_STATE);
    assert_string_equal(ppl_body_action_name(body, PPL_LEFT), "left");
    assert_string_equal(ppl_body_state_name(body, reset(body).state), "100");
    const char *const moves[] = {"0", "0", "2", "0", "0", "2", "2"};
    const char *const expected[] = {"110", "110", "100", "111", "111", "110", "101"};
    for (size_t i = 0; i < PPL_COUNT_OF(moves); i++)
        assert_string_equal(ppl_body_state_name(body, play(body, moves[i]).state), expected[i]);
    const ppl_place place = place_of(body);
    assert_true(place.x == 1 && place.y == 0 && place.heading_degrees == 270);
    ppl_body_free(body);
}

TEST(the_robot_slips_and_errs_as_often_as_it_is_told)
{
    ppl_body *const body =
        open_body(scratch_file("cell", "S"), SETTINGS({WALLS}, {"slip", "0.2"}, {"noise", "0.1"}));
    double stays = 0;
    double readings[8] = {0};
    reset(body);
    for (int step = 0; step < STEPS; step++) {
        const double heading = place_of(body).heading_degrees;
        readings[act(body, PPL_RIGHT).state]++;
        stays += place_of(body).heading_degrees == heading;
    }
    assert_close(stays / STEPS, 0.2, 0.05);
    assert_close(readings[7] / STEPS, 0.9 * 0.9 * 0.9, 0.02);
    for (int sensor = 0; sensor < 3; sensor++)
        assert_close(readings[7 ^ 1 << sensor] / STEPS, 0.1 * 0.9 * 0.9, 0.07);
    ppl_body_free(body);
}

TEST(in_a_generated_maze_the_robot_has_the_same_walls)
{
    ppl_body *const bodies[] = {open_body("maze:5x4", NULL),
                                open_body("maze:5x4", SETTINGS({WALLS}))};
    ppl_scene scenes[2];
    for (int i = 0; i < 2; i++)
        assert_ok(ppl_body_scene(bodies[i], &scenes[i], &why));
    assert_int_equal(ppl_body_describe(bodies[1])->states, 8);
    assert_int_equal(scenes[0].count, scenes[1].count);
    assert_memory_equal(scenes[0].shapes, scenes[1].shapes, scenes[0].count * sizeof(ppl_shape));
    for (int i = 0; i < 2; i++)
        ppl_body_free(bodies[i]);
}

TEST(a_setting_that_cannot_apply_is_refused)
{
    const char *const map = SAMPLE("mouse.txt");
    assert_refused(try_open(map, SETTINGS({WALLS}, {"lamp", "1,1"})), PPL_E_ARGUMENT, "light");
    assert_refused(try_open(map, SETTINGS({"noise", "0.1"})), PPL_E_ARGUMENT, "light or walls");
    assert_refused(try_open("maze", SETTINGS({"slip", "0.1"})), PPL_E_ARGUMENT, "walls");
    assert_refused(try_open("maze", SETTINGS({WALLS}, {"move-door", "9"})), PPL_E_ARGUMENT,
                   "move-door");
    assert_refused(try_open("room", SETTINGS({"colours", "1"}, {"noise", "0.1"})), PPL_E_ARGUMENT,
                   "one colour");
    assert_refused(try_open("room:5000x5000", NULL), PPL_E_LIMIT, "over the limit");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_room_shows_only_the_colour_underfoot),
        cmocka_unit_test(a_plain_room_differs_only_at_its_edges_and_corners),
        cmocka_unit_test(a_room_slips_and_errs_as_often_as_it_is_told),
        cmocka_unit_test(the_robot_senses_the_walls_left_ahead_and_right),
        cmocka_unit_test(the_robot_slips_and_errs_as_often_as_it_is_told),
        cmocka_unit_test(in_a_generated_maze_the_robot_has_the_same_walls),
        cmocka_unit_test(a_setting_that_cannot_apply_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
