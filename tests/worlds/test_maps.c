/* Reading maps, and walking on them. */
#include "bodies.h"

#include <ppl/map.h>
#include <unistd.h>

static ppl_map *read_map(const char *path)
{
    ppl_map *map = NULL;
    assert_ok(ppl_map_read(path, &map, &why));
    return map;
}

TEST(published_maps_have_their_sizes)
{
    static const struct {
        const char *path;
        uint32_t width, height, free, reachable, goals;
    } files[] = {
        {"data/movingai/maze-32-32-2.map", 32, 32, 666, 666, 0},
        {"data/movingai/random-32-32-20.map", 32, 32, 819, 819, 0},
        {"data/movingai/den312d.map", 65, 81, 2445, 2445, 0},
        {"data/movingai/Berlin_0_256.map", 256, 256, 48147, 45980, 0},
        {"data/micromouse/alljapan-001-1980.txt", 16, 16, 256, 199, 4},
        {"data/micromouse/apec2019.txt", 16, 16, 256, 256, 4},
        {"data/micromouse/br2025-robochallenge-day1.txt", 16, 16, 256, 256, 4},
        {"data/micromouse/japan2016hef.txt", 32, 32, 1024, 968, 9},
        {"data/micromouse/16MM2019CX.maze", 16, 16, 256, 256, 4},
        {"data/grid/frozenlake-4x4.txt", 4, 4, 12, 12, 1},
        {"data/grid/frozenlake-8x8.txt", 8, 8, 54, 54, 1},
        {"data/grid/dyna-maze.txt", 9, 6, 47, 47, 1},
        {"data/grid/four-rooms.txt", 13, 13, 104, 104, 1},
    };
    for (size_t i = 0; i < PPL_COUNT_OF(files); i++) {
        ppl_map *const map = read_map(shared_path(files[i].path));
        assert_int_equal(ppl_map_width(map), files[i].width);
        assert_int_equal(ppl_map_height(map), files[i].height);
        uint32_t free_cells = 0;
        uint32_t goals = 0;
        for (ppl_cell cell = {0}; cell.y < files[i].height; cell.y++)
            for (cell.x = 0; cell.x < files[i].width; cell.x++) {
                free_cells += ppl_map_is_free(map, cell);
                goals += ppl_map_is_goal(map, cell);
            }
        assert_int_equal(free_cells, files[i].free);
        assert_int_equal(goals, files[i].goals);
        ppl_map_free(map);

        ppl_body *const body = open_body(shared_path(files[i].path), NULL);
        assert_int_equal(ppl_body_describe(body)->states, files[i].reachable);
        ppl_body_free(body);
    }
}

static uint32_t moves_to_reward(ppl_body *body)
{
    uint32_t queue[1024] = {reset(body).state};
    uint32_t moves[1024] = {0};
    for (uint32_t done = 0, count = 1; done < count; done++)
        for (uint32_t heading = 0; heading < 4; heading++) {
            ppl_observation seen;
            assert_ok(ppl_body_jump(body, queue[done], &seen, &why));
            seen = act(body, heading);
            if (seen.reward > 0)
                return moves[queue[done]] + 1;
            if (moves[seen.state] == 0 && seen.state != queue[0]) {
                moves[seen.state] = moves[queue[done]] + 1;
                queue[count++] = seen.state;
            }
        }
    return PPL_NONE;
}

TEST(contest_mazes_have_their_shortest_paths)
{
    static const struct {
        const char *path;
        uint32_t moves;
    } files[] = {
        {"data/micromouse/alljapan-001-1980.txt", 29},
        {"data/micromouse/apec2019.txt", 105},
        {"data/micromouse/br2025-robochallenge-day1.txt", 38},
        {"data/micromouse/japan2016hef.txt", 132},
        {"data/micromouse/16MM2019CX.maze", 75},
    };
    for (size_t i = 0; i < PPL_COUNT_OF(files); i++) {
        ppl_body *const body = open_body(shared_path(files[i].path), NULL);
        assert_int_equal(moves_to_reward(body), files[i].moves);
        ppl_body_free(body);
    }
}

static void assert_walk(const char *path, const ppl_setting *settings, uint32_t states,
                        const char *actions, const char *end)
{
    ppl_body *const body = open_body(path, settings);
    assert_int_equal(ppl_body_describe(body)->states, states);
    reset(body);
    play(body, actions);
    assert_string_equal(ppl_body_state_name(body, ppl_body_latest(body)->state), end);
    ppl_body_free(body);
}

TEST(cells_count_from_the_top_left_in_every_format)
{
    assert_walk(SAMPLE("rooms.txt"), NULL, 51, "", "1,6");
    assert_walk(SAMPLE("mouse.txt"), NULL, 20, "10001122", "2,1");
    assert_walk(SAMPLE("lake.txt"), NULL, 16, "122", "1,0");
    assert_walk(SAMPLE("lake.txt"), SETTINGS({"start", "4, 0"}), 16, "2222", "4,3");
    /* Swamp is free and no start, water is blocked, and the small region is passed over. */
    assert_walk(SAMPLE("yard.map"), NULL, 23, "", "1,1");
    assert_walk(SAMPLE("yard.map"), SETTINGS({"start", "9,5"}), 2, "0", "9,4");
    assert_walk(scratch_file("regions", ".#..\n"), NULL, 2, "", "2,0");
    assert_walk(scratch_file("unmarked", "+---+\n|   |\n+ . +\n|   |\n+---+\n"), NULL, 1, "",
                "0,1");
}

TEST(a_file_is_read_however_it_was_saved)
{
    const char *const forms[] = {
        "\xEF\xBB\xBFS.#\r\n..G\r\n",
        "S.#\r..G",
        "\n  S.# \t\n\n  ..G\n\n",
        "Type  octile \r\nwidth 3\r\nheight\t2\r\nmap\r\n..@\r\n...",
    };
    for (size_t i = 0; i < PPL_COUNT_OF(forms); i++)
        assert_walk(scratch_file("form", forms[i]), NULL, 5, "1121", "2,1");
    assert_walk(scratch_file("noted", "o---o---o\n| S     |\no---o---o\n\nour first maze\n"), NULL,
                2, "11", "1,0");
}

TEST(a_maze_is_the_same_at_any_pitch_under_a_title_and_as_numbers)
{
    assert_walk(CASE("walls.num"), NULL, 4, "1012", "1,1");
    assert_walk(CASE("narrow-maze.txt"), NULL, 4, "012", "1,0");
    assert_walk(CASE("titled-maze.txt"), NULL, 4, "1301", "1,0");

    const char *const forms[] = {
        "o---o---o---o\n|       |   |\no   o   o   o\n|   |       |\no---o---o---o\n",
        "Maze: one of 3\n------\n+-+-+-+\n|   | |\n+ + + +\n| |   |\n+-+-+-+\nby hand\n",
        "0 0 0 1 1 1\n0 1 1 0 0 1\n1 0 0 0 1 1\n1 1 1 1 0 0\n2 0 0 1 1 0\n2 1 1 1 0 1\n",
        "X,Y,N,E,S,W\n2,1,1,1,0,1\n0,0,0,1,1,1\n# note\n1;1;1;1;0;0\n0\t1\t1\t0\t0\t1\n"
        "1, 0, 0, 0, 1, 1\n2,0,0,1,1,0,",
    };
    ppl_body *const drawn = open_body(scratch_file("form", forms[0]), NULL);
    for (size_t i = 1; i < PPL_COUNT_OF(forms); i++) {
        ppl_body *const body = open_body(scratch_file("form", forms[i]), NULL);
        assert_true(ppl_body_fingerprint(body) == ppl_body_fingerprint(drawn));
        ppl_body_free(body);
    }
    ppl_body_free(drawn);
}

TEST(a_slip_goes_to_either_side)
{
    ppl_body *const body =
        open_body(scratch_file("open", "...\n.S.\n..G"), SETTINGS({"slip", "0.2"}));
    const ppl_outcomes north = outcomes_of(body, 4, PPL_NORTH);
    assert_close(probability_in(north, 1), 0.8, 1e-15);
    assert_close(probability_in(north, 3), 0.1, 1e-15);
    assert_close(probability_in(north, 5), 0.1, 1e-15);
    assert_close(probability_in(outcomes_of(body, 0, PPL_NORTH), 0), 0.9, 1e-15);
    assert_int_equal(ppl_body_describe(body)->traits, PPL_BODY_REWARD);
    ppl_body_free(body);
}

TEST(a_scene_joins_blocks_and_shows_thin_walls)
{
    ppl_body *body = open_body(scratch_file("blocks", "S###.\n.#.#."), NULL);
    assert_int_equal(count_shapes(body, PPL_SHAPE_BLOCK), 3);
    assert_int_equal(count_shapes(body, PPL_SHAPE_WALL), 4);
    assert_int_equal(count_shapes(body, PPL_SHAPE_START), 1);
    ppl_body_free(body);
    body = open_body(SAMPLE("mouse.txt"), NULL);
    assert_int_equal(count_shapes(body, PPL_SHAPE_WALL), 4 + 12);
    ppl_body_free(body);
}

TEST(a_bad_map_gets_its_name_line_and_cause)
{
#define OCTILE "type octile\nheight 2\nwidth 2\nmap\n"
    static const char *const cases[][2] = {
        {"", "bad.txt:1: the file is empty"},
        {"##\n##\n", "no free cell"},
        {"S..\n\n..\n", "bad.txt:3: the row has 2 cells, but the map is 3 wide"},
        {"S.\n.S\n", "bad.txt:2: a second start"},
        {"S.\n.?\n", "bad.txt:2: '?' in column 2"},
        {"S . .\n", "bad.txt:1: a space in column 2"},
        {"S\xC3\xA9\n", "byte 0xC3"},
        {"13,13\nXXX\n", "nor is this a Moving AI map"},
        {"type octile-corner\n", "bad.txt:1: 'type octile-corner' is not known"},
        {"type octile\nheight 2\nheight 2\n", "bad.txt:3: expected 'height H' and 'width W'"},
        {"type octile\nheight 0\nwidth 2\n", "bad.txt:2: expected"},
        {"type octile\nheight 2x\nwidth 2\n", "bad.txt:2: expected"},
        {"type octile\nheight 1\nwidth 2\n..\n", "bad.txt:4: expected the line 'map'"},
        {OCTILE "..\n", "ends after 1 of 2 rows"},
        {OCTILE "..\n..\n..\n", "bad.txt:7: more rows"},
        {OCTILE "..\n.#\n", "bad.txt:6: '#' in column 2"},
        {"o--o-\n", "starts with a line like"},
        {"o===o\n|   |\no---o\n", "bad.txt:2: a micromouse maze starts with a line like"},
        {"o-o-o\n|\no-o-o\n", "bad.txt:2: the outer wall is open"},
        {"o-o-o\n|   |\no-o-o\n  S |\no-o-o\n", "bad.txt:4: the outer wall is open"},
        {"o-o-o\n     \no-o-o\n", "bad.txt:3: the outer wall is open above"},
        {"o o-o\n|   |\no-o-o\n", "bad.txt:1: the outer wall is open in column 2"},
        {"0 0 1 1 1 0\n", "bad.txt:1: the outer wall is open to the west"},
        {"0 0 1 0 1 1\n1 0 1 1 1 1\n", "bad.txt:2: the cell to the west disagrees"},
        {"0 0 1 1 1 1\n0 0 1 1 1 1\n", "bad.txt:2: cell 0 0 is listed twice"},
        {"0 0 1 1 1\n0 1 1 1 1 1\n", "cell 0 0 is missing"},
        {"0 0 1 1 1 1\n0 1 1 1 2 1\n", "bad.txt:2: expected X Y N E S W"},
        {"o---o\n", "no cells"},
        {"o---o\n|   |\n", "without its south wall"},
        {"o---o\n|   |\no   o\n", "bad.txt:3: the outer wall is open"},
        {"o---o\n|   x\no---o\n", "bad.txt:2: the outer wall is open"},
        {"o---o\n| Q |\no---o\n", "not 'Q'"},
        {"o---o\n|  |\no---o\n", "bad.txt:2: the line has 4 characters"},
        {"o---o\n|   |\n|   |\n", "bad.txt:3: expected a post"},
        {"o---o---o\n|   x   |\no---o---o\n", "expected | or a space in column 5"},
        {"o---o\n|   |\no-- o\n|   |\no---o\n", "bad.txt:3: expected all dashes or all spaces"},
        {"o---o\n|   |\no---o\nx   |\no---o\n", "bad.txt:4: the outer wall is open"},
        {"o---o\n|   |\no---o\n    |\no---o\n", "bad.txt:4:"},
    };
    for (size_t i = 0; i < PPL_COUNT_OF(cases); i++)
        assert_refused(try_text(cases[i][0]), PPL_E_FORMAT, cases[i][1]);
    assert_refused(try_open(CASE("open-maze.txt"), NULL), PPL_E_FORMAT,
                   "open-maze.txt:2: the outer wall is open");
    assert_refused(try_text("4294967295 0 1 1 1 1"), PPL_E_LIMIT, "to a side");
    assert_refused(try_text("type octile\nheight 5000\nwidth 5000\nmap\n"), PPL_E_LIMIT,
                   "bad.txt:3");
}

TEST(what_is_no_text_file_is_refused)
{
    ppl_map *map = NULL;
    const char *const path = scratch_file("padded", "S.\n..");
    assert_int_equal(truncate(path, 100), 0);
    assert_refused(ppl_map_read(path, &map, &why), PPL_E_FORMAT, "padded:2: a zero byte");
    assert_int_equal(truncate(path, 901 << 20), 0);
    assert_refused(ppl_map_read(path, &map, &why), PPL_E_LIMIT, "900 MiB");
    assert_refused(ppl_map_read("examples", &map, &why), PPL_E_ARGUMENT, "folder");
    assert_refused(ppl_map_read("absent.map", &map, &why), PPL_E_ARGUMENT, "absent.map");
    assert_refused(ppl_map_read(NULL, &map, &why), PPL_E_ARGUMENT, "no path");
    assert_int_equal(ppl_map_read(scratch_file("quiet", "?"), &map, NULL), PPL_E_FORMAT);
}

TEST(a_setting_that_cannot_apply_is_refused)
{
    const char *const rooms = SAMPLE("rooms.txt");
    assert_refused(try_open(rooms, SETTINGS({"start", "0,0"})), PPL_E_ARGUMENT, "is a wall");
    assert_refused(try_open(rooms, SETTINGS({"start", "11,1"})), PPL_E_ARGUMENT, "0,0 to 10,8");
    assert_refused(try_open(rooms, SETTINGS({"start", "1"})), PPL_E_ARGUMENT, "not a cell");
    assert_refused(try_open(rooms, SETTINGS({"lamp", "1,1"})), PPL_E_ARGUMENT, "robot");
    assert_refused(try_open(rooms, SETTINGS({"robot", "light"}, {"slip", "0.1"})), PPL_E_ARGUMENT,
                   "does not slip");
    assert_refused(try_open(SAMPLE("machine.mdp"), SETTINGS({"slip", "0.1"})), PPL_E_ARGUMENT,
                   "for maps");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(published_maps_have_their_sizes),
        cmocka_unit_test(contest_mazes_have_their_shortest_paths),
        cmocka_unit_test(cells_count_from_the_top_left_in_every_format),
        cmocka_unit_test(a_file_is_read_however_it_was_saved),
        cmocka_unit_test(a_maze_is_the_same_at_any_pitch_under_a_title_and_as_numbers),
        cmocka_unit_test(a_slip_goes_to_either_side),
        cmocka_unit_test(a_scene_joins_blocks_and_shows_thin_walls),
        cmocka_unit_test(a_bad_map_gets_its_name_line_and_cause),
        cmocka_unit_test(what_is_no_text_file_is_refused),
        cmocka_unit_test(a_setting_that_cannot_apply_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
