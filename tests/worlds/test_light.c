/* The light world. In the strings of actions, 0 is forward, 1 left and 2 right. */
#include "bodies.h"

#include <ppl/map.h>

#define LIGHT "robot", "light"

static uint32_t fewest(ppl_body *body)
{
    uint32_t steps = 0;
    assert_true(ppl_body_fewest_steps(body, &steps));
    return steps;
}

TEST(the_corridors_switch_lamps_before_trials_15_and_32)
{
    ppl_body *const body = open_body("corridors", NULL);
    assert_int_equal(ppl_body_describe(body)->states, 24);
    for (int trial = 1; trial <= 45; trial++) {
        const bool north = trial >= 15 && trial < 32;
        assert_int_equal(reset(body).light, north);
        assert_int_equal(fewest(body), 3);
        assert_false(play(body, north ? "00" : "20").episode_end);
        const ppl_observation seen = act(body, PPL_FORWARD);
        assert_true(seen.episode_end && seen.blocked);
        assert_int_equal(seen.light, 2);
        assert_int_equal(seen.pose.x, north ? 0 : 2);
        assert_int_equal(seen.pose.y, north ? -3 : 0);
    }
    reset(body);
    assert_false(play(body, "0000").episode_end);
    assert_string_equal(ppl_body_state_name(body, ppl_body_latest(body)->state), "0,0,north");
    assert_int_equal(count_shapes(body, PPL_SHAPE_LAMP), 1);
    assert_int_equal(count_shapes(body, PPL_SHAPE_LIT_LAMP), 1);
    ppl_body_free(body);
}

TEST(light_falls_with_distance_and_is_seen_only_when_faced)
{
    ppl_map *map = NULL;
    assert_ok(ppl_map_new_corridors(&map, &why));
    const uint32_t levels[] = {6, 3, 2, 2};
    for (uint32_t y = 0; y < 4; y++) {
        assert_int_equal(ppl_map_light(map, (ppl_cell){0, y}, PPL_NORTH, (ppl_cell){0}, 7),
                         levels[y]);
        assert_int_equal(ppl_map_light(map, (ppl_cell){0, y}, PPL_SOUTH, (ppl_cell){0}, 7),
                         y ? 0 : 6);
    }
    assert_int_equal(ppl_map_light(map, (ppl_cell){9, 9}, PPL_WEST, (ppl_cell){0}, 7), 0);
    ppl_map_free(map);
}

TEST(the_body_senses_by_the_public_rule)
{
    const ppl_cell lamps[] = {{5, 2}, {2, 5}};
    ppl_map *map = NULL;
    assert_ok(ppl_map_read(SAMPLE("rooms.txt"), &map, &why));
    ppl_body *const body =
        open_body(SAMPLE("rooms.txt"), SETTINGS({LIGHT}, {"lamp", "5,2"}, {"lamp", "2,5"},
                                                {"flip", "2,3"}, {"categories", "9"}));
    for (int trial = 0; trial < 3; trial++) {
        reset(body);
        for (uint32_t pose = 0; pose < ppl_body_describe(body)->states; pose++) {
            ppl_observation seen;
            assert_ok(ppl_body_jump(body, pose, &seen, &why));
            ppl_cell cell = {1 + seen.pose.x, 6 + seen.pose.y};
            assert_int_equal(seen.light,
                             ppl_map_light(map, cell, seen.pose.heading, lamps[trial % 2], 9));
            assert_int_equal(seen.blocked, !ppl_map_move(map, &cell, seen.pose.heading));
        }
    }
    ppl_body_free(body);
    ppl_map_free(map);
}

TEST(noise_replaces_a_reading_by_another)
{
    ppl_body *const body = open_body(
        "corridors", SETTINGS({"noise", "0.3"}, {"flip", "1"}, {"obstacle-noise", "0.1"}));
    int lights[3] = {0};
    int blocked = 0;
    for (int i = 0; i < 20000; i++) {
        const ppl_observation seen = reset(body);
        lights[seen.light]++;
        blocked += seen.blocked;
    }
    assert_close(lights[0], 3000, 0.07);
    assert_close(lights[1], 14000, 0.02);
    assert_close(lights[2], 3000, 0.07);
    assert_close(blocked, 2000, 0.08);
    ppl_body_free(body);
}

TEST(a_wall_appears_at_its_trial)
{
    const char *const ring = scratch_file("ring", "G..\n.#.\nS..");
    ppl_body *body = open_body(ring, SETTINGS({LIGHT}, {"wall", "0,1@2"}, {"flip", "none"}));
    ppl_observation seen = reset(body);
    assert_true(seen.light == 1 && !seen.blocked && fewest(body) == 2);
    seen = reset(body);
    assert_true(seen.light == 0 && seen.blocked && fewest(body) == 9);
    assert_int_equal(count_shapes(body, PPL_SHAPE_BLOCK), 2);
    assert_true(play(body, "0200100100").episode_end);
    ppl_body_free(body);

    body = open_body("corridors", SETTINGS({"wall", "2,3@1"}));
    reset(body);
    assert_int_equal(fewest(body), PPL_NONE);
    assert_int_equal(act(body, PPL_RIGHT).light, 0);
    ppl_body_free(body);
}

static void assert_lamps(const char *grid, size_t lamps, uint32_t first, uint32_t second)
{
    ppl_body *const body = open_body(scratch_file("grid", grid),
                                     SETTINGS({LIGHT}, {"flip", lamps > 1 ? "2" : "none"}));
    assert_int_equal(count_shapes(body, PPL_SHAPE_LAMP) + 1, lamps);
    reset(body);
    assert_int_equal(fewest(body), first);
    reset(body);
    assert_int_equal(fewest(body), second);
    ppl_body_free(body);
}

TEST(lamps_default_to_goals_and_far_cells)
{
    assert_lamps("G.S..G", 2, 3, 4);
    assert_lamps("...S.GG#G", 2, 3, 4);
    assert_lamps("....S..", 2, 5, 3);
    assert_lamps("S.", 1, 2, 2);
    assert_refused(try_open(scratch_file("cell", "S#G"), SETTINGS({LIGHT})), PPL_E_ARGUMENT,
                   "walled in");
}

TEST(a_lamp_may_be_walled_off_but_not_in_a_wall)
{
    ppl_body *const body = open_body(SAMPLE("yard.map"), SETTINGS({LIGHT}, {"lamp", "9,5"}));
    assert_int_equal(fewest(body), PPL_NONE);
    ppl_body_free(body);
    static const char *const cases[][3] = {
        {"lamp", "1,1", "is a wall"},      {"lamp", "3,0", "off the map"},
        {"lamp", "0,3", "is the start"},   {"flip", "32,15", "rising"},
        {"flip", "0", "rising"},           {"flip", "15,", "rising"},
        {"flip", "15;32", "rising"},       {"wall", "0,1", "X,Y@TRIAL"},
        {"wall", "0,1@0", "trial"},        {"wall", "0,3@2", "is the start"},
        {"categories", "1", "categories"}, {"noise", "1.5", "noise"},
    };
    for (size_t i = 0; i < PPL_COUNT_OF(cases); i++)
        assert_refused(try_open("corridors", SETTINGS({cases[i][0], cases[i][1]})), PPL_E_ARGUMENT,
                       cases[i][2]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_corridors_switch_lamps_before_trials_15_and_32),
        cmocka_unit_test(light_falls_with_distance_and_is_seen_only_when_faced),
        cmocka_unit_test(the_body_senses_by_the_public_rule),
        cmocka_unit_test(noise_replaces_a_reading_by_another),
        cmocka_unit_test(a_wall_appears_at_its_trial),
        cmocka_unit_test(lamps_default_to_goals_and_far_cells),
        cmocka_unit_test(a_lamp_may_be_walled_off_but_not_in_a_wall),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
