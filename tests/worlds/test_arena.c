#include "bodies.h"

#include "base/generator.h"

enum { FORWARD, RIGHT, LEFT, ABOUT_FACE };
#define PERFECT_WITH(...)                                                                          \
    SETTINGS({"wheel-noise", "0"}, {"false-readings", "0"}, {"mismatch", "0"}, __VA_ARGS__)

static ppl_place place_of(ppl_body *body)
{
    ppl_place place;
    assert_true(ppl_body_locate(body, &place));
    return place;
}

/* Degrees clockwise that one action turns the robot by. */
static double turn_of(ppl_body *body, uint32_t action)
{
    const double before = place_of(body).heading_degrees;
    act(body, action);
    return remainder(place_of(body).heading_degrees - before, 360);
}

static const char *arena_file(const char *text)
{
    static char spec[512];
    snprintf(spec, sizeof spec, "arena:%s", scratch_file("floor.txt", text));
    return spec;
}

#define HALL "-100 -100\n100 -100\n100 100\n-100 100\n"

TEST(a_perfect_robot_moves_as_it_is_told)
{
    ppl_body *const body = open_body("arena", PERFECT_WITH({"turn", "60"}, {"extra-turn", "15"}));
    assert_int_equal(reset(body).state, 0);
    const double turns[] = {60, -60, 180, 15, -15};
    for (uint32_t action = RIGHT; action < 6; action++)
        assert_true(fabs(remainder(turn_of(body, action) - turns[action - 1], 360)) < 1e-9);
    const double heading = place_of(body).heading_degrees * M_PI / 180;
    act(body, FORWARD);
    assert_close(place_of(body).x, 0.4 + 0.15 * sin(heading), 1e-12);
    assert_close(place_of(body).y, 0.3 - 0.15 * cos(heading), 1e-12);
    assert_string_equal(ppl_body_action_name(body, ABOUT_FACE), "about-face");
    assert_int_equal(ppl_body_describe(body)->traits, PPL_BODY_HIDDEN_STATE);
    ppl_body_free(body);
}

/* Works out the rectangle's readings afresh from the robot's true place. */
static void read_rectangle(ppl_place place, double tape, char *name)
{
    const double bearings[] = {-45, 45, -135, 135, 0, 180, -90, 90};
    for (int sensor = 0; sensor < 8; sensor++) {
        const double angle = (place.heading_degrees + bearings[sensor]) * M_PI / 180;
        const double x = place.x + sin(angle) * sqrt(0.005);
        const double y = place.y - cos(angle) * sqrt(0.005);
        const double beyond = hypot(fmax(fabs(x - 0.4) - 0.4, 0), fmax(fabs(y - 0.3) - 0.3, 0));
        name[sensor] = beyond > 0 && beyond <= tape ? '1' : '0';
    }
    sprintf(name + 8, "@%d,%d", (int)(place.x / 0.2), (int)(place.y / 0.15));
}

TEST(sensors_read_the_tape_beneath_them)
{
    const char *const widths[] = {"0.048", "0.005"};
    ppl_random random = ppl_random_start((ppl_seed){0}, PPL_RANDOM_USER);
    for (size_t i = 0; i < PPL_COUNT_OF(widths); i++) {
        ppl_body *const body =
            open_body("arena:rectangle", SETTINGS({"false-readings", "0"}, {"sensors", "8"},
                                                  {"position-grid", "4"}, {"tape", widths[i]}));
        assert_int_equal(ppl_body_describe(body)->states, 256 * 16);
        reset(body);
        int dark = 0;
        for (int step = 0; step < 20000; step++) {
            char expected[32];
            const uint32_t seen = act(body, ppl_draw_below(&random, 4)).state;
            read_rectangle(place_of(body), strtod(widths[i], NULL), expected);
            assert_string_equal(ppl_body_state_name(body, seen), expected);
            dark += seen % 256 != 0;
        }
        assert_true(dark > 2000);
        ppl_body_free(body);
    }
}

TEST(a_forward_move_stops_at_the_line)
{
    for (uint64_t run = 0; run < 30; run++) {
        ppl_body *const body = open_run("arena:circle", PERFECT_WITH({"forward", "0.2"}), run);
        reset(body);
        const uint32_t stopped = play(body, "0000").state;
        const ppl_place place = place_of(body);
        assert_true(stopped >= 4 && stopped % 4 == 0);
        assert_between(hypot(place.x - 0.5, place.y - 0.5), 0.446, 0.458);
        assert_int_equal(act(body, FORWARD).state, stopped);
        assert_true(place_of(body).x == place.x);
        const uint32_t turned = act(body, ABOUT_FACE).state;
        assert_true(turned > 0 && turned < 4);
        assert_int_equal(act(body, FORWARD).state, 0);
        ppl_body_free(body);
    }
}

TEST(cold_motors_curve_to_the_right_until_they_warm_up)
{
    ppl_body *const body = open_body(arena_file(HALL), PERFECT_WITH({"mismatch", "0.1"}));
    reset(body);
    const double cold = turn_of(body, FORWARD);
    assert_close(cold, 0.1 * 0.15 / 0.1 * 180 / M_PI, 1e-9);
    for (int step = 1; step < 300; step++)
        act(body, LEFT);
    assert_close(turn_of(body, FORWARD), cold / M_E, 1e-9);
    ppl_body_free(body);
}

TEST(faults_have_the_stated_sizes)
{
    enum { STEPS = 20000 };
    ppl_body *const body =
        open_body(arena_file(HALL),
                  SETTINGS({"mismatch", "0"}, {"wheel-noise", "0.05"}, {"false-readings", "0.1"}));
    reset(body);
    double squares = 0;
    int wrong = 0;
    for (int step = 0; step < STEPS; step++) {
        squares += pow(turn_of(body, RIGHT) - 90, 2);
        wrong += __builtin_popcount(ppl_body_latest(body)->state);
    }
    assert_close(sqrt(squares / STEPS), 90 * 0.05 / M_SQRT2, 0.02);
    assert_close(wrong, 4 * STEPS * 0.1, 0.04);
    ppl_body_free(body);
}

TEST(the_three_shapes_have_the_same_longest_path)
{
    const char *const specs[] = {"arena:rectangle", "arena:triangle", "arena:circle"};
    for (size_t i = 0; i < PPL_COUNT_OF(specs); i++) {
        ppl_body *const body = open_body(specs[i], NULL);
        const size_t walls = count_shapes(body, PPL_SHAPE_WALL);
        ppl_scene scene;
        assert_ok(ppl_body_scene(body, &scene, &why));
        double longest = 0;
        for (const ppl_shape *a = scene.shapes; a < scene.shapes + walls; a++)
            for (const ppl_shape *b = scene.shapes; b < a; b++)
                longest = fmax(longest, hypotf(a->x1 - b->x1, a->y1 - b->y1));
        assert_close(longest, 1, 1e-5);
        ppl_body_free(body);
    }
}

TEST(the_robot_enters_the_trap_and_never_leaves_the_arena)
{
    ppl_random random = ppl_random_start((ppl_seed){0}, PPL_RANDOM_USER);
    ppl_body *const body =
        open_body("arena:trap", SETTINGS({"wheel-noise", "0.2"}, {"tape", "0.002"}));
    reset(body);
    int entries = 0;
    for (int step = 0, trapped = 0; step < 200000; step++) {
        act(body, ppl_draw_below(&random, 4));
        const ppl_place place = place_of(body);
        entries += !trapped && place.x > 0.8;
        trapped = place.x > 0.8;
        assert_between(place.x, 0, 1);
        assert_between(place.y, trapped ? 0.2 : 0, trapped ? 0.4 : 0.6);
    }
    assert_true(entries > 20);
    ppl_body_free(body);
}

TEST(a_polygon_is_read_however_it_was_typed)
{
    const char *const forms[] = {
        "0 0\n0.8 0\n0.8 0.6\n0 0.6",
        "\xEF\xBB\xBFx,y\r\n0,0\r\n0.8, 0\r\n,\r\n\"0.8\",\"0.6\"\r\n0,0.6,\r\n0,0\r\n",
        "# metres\n0;0\n\n.8\t0 # door\n.8 0\n8e-1;0.6\n 0 0.6 \n",
        "sep=;\nThe lab's floor, 2 May;\n;\nx (m);y (m)\n0;0\n0,8;0\n0,8;0,6\n0;0,6\n",
        "0\t0\n0,8\t0\n0,80 0,60\n0 0,6\n",
        "####\n#X,Y\n#0,1\n\"x_m\",\"y_m\"\n0,0\n\"0,8\",0\n\"0,8\",\"0,6\"\n0,\"0,6\"\n",
    };
    for (size_t i = 0; i < PPL_COUNT_OF(forms); i++) {
        ppl_body *const named = open_body("arena:rectangle", NULL);
        ppl_body *const typed = open_body(arena_file(forms[i]), NULL);
        assert_ok(copy_state(named, typed));
        ppl_body_free(named);
        ppl_body_free(typed);
    }
    ppl_body *const commas = open_body("arena:" CASE("decimal-comma.arena"), NULL);
    ppl_body *const points = open_body(arena_file("0 0\n1.2 0\n1.2 0.8\n0 0.8"), NULL);
    assert_ok(copy_state(commas, points));
    ppl_body_free(commas);
    ppl_body_free(points);
    assert_ok(try_open(arena_file("0 0\n20 0\n20 .2\n.2 .2\n.2 20\n0 20"), NULL));
}

TEST(a_bad_polygon_gets_its_name_line_and_cause)
{
    static const char *const cases[][2] = {
        {"", "floor.txt:1: an arena needs three corners"},
        {"0 0\n1 1\n0 0", "three corners"},
        {"0 0\n1\n1 1", "floor.txt:2: expected a corner"},
        {"0;0\n0,8;0\n1,1\n0;1", "floor.txt:3: expected a corner"},
        {"0,0\n0,8,0,6\n1,1", "not '0,8,0,6'"},
        {",x,y\n0,0,0\n1,1,0\n2,1,1", "floor.txt:2: expected a corner of two numbers"},
        {"x,y\nNA,NA\n1,0\n1,1\n0,1", "floor.txt:2: expected a corner"},
        {"x,y\nErr:502,0\n1,0\n1,1\n0,1", "floor.txt:2: expected a corner"},
        {"x,y\n,0\n1,0\n1,1\n0,1", "floor.txt:2: expected a corner"},
        {"0,0\n1,0\n1,1\nTotal,2,1", "floor.txt:4: expected a corner"},
        {"0 0\n#REF! 0\n1 1\n0 1", "floor.txt:2: '#REF! 0' holds a spreadsheet's error"},
        {"0;0\n#NV;0\n1;1\n0;1", "a spreadsheet's error"},
        {"0,0\n1,#DIV/0!\n1,1\n0,1", "a spreadsheet's error"},
        {"0,0\n#####,0\n1,1\n0,1", "a spreadsheet's error"},
        {"x (cm),y (cm)\n0,0\n80,0\n0,60", "in metres"},
        {"Y (m),X (m)\n0,0\n1,0\n0,1", "x and then y"},
        {"0 0\n1-1\n1 1", "expected a corner"},
        {"0 0\n1 1\n1 0\n0 1",
         "floor.txt:3: the wall from this corner crosses the one from line 1"},
        {"0 0\n0.1 0\n0.1 1\n0 1", "no room for the robot"},
        {"0 0\n1 0\n2 0", "no room for the robot"},
    };
    for (size_t i = 0; i < PPL_COUNT_OF(cases); i++)
        assert_refused(try_open(arena_file(cases[i][0]), NULL), PPL_E_FORMAT, cases[i][1]);
    assert_refused(try_open(arena_file("0 0\n800 0\n0 600"), NULL), PPL_E_LIMIT, "100 metres");
    assert_refused(try_open("arena:" CASE("error-cell.arena"), NULL), PPL_E_FORMAT,
                   "error-cell.arena:2: '#N/A,0' holds a spreadsheet's error");
    assert_refused(try_open("arena:square", NULL), PPL_E_ARGUMENT, "rectangle, triangle, circle");

    char text[32768] = "";
    for (int i = 0, used = 0; i < 1100; i++)
        used += sprintf(text + used, "%.4f %.4f\n", cos(i / 200.0), sin(i / 200.0));
    assert_refused(try_open(arena_file(text), NULL), PPL_E_LIMIT, "1024 corners");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_perfect_robot_moves_as_it_is_told),
        cmocka_unit_test(sensors_read_the_tape_beneath_them),
        cmocka_unit_test(a_forward_move_stops_at_the_line),
        cmocka_unit_test(cold_motors_curve_to_the_right_until_they_warm_up),
        cmocka_unit_test(faults_have_the_stated_sizes),
        cmocka_unit_test(the_three_shapes_have_the_same_longest_path),
        cmocka_unit_test(the_robot_enters_the_trap_and_never_leaves_the_arena),
        cmocka_unit_test(a_polygon_is_read_however_it_was_typed),
        cmocka_unit_test(a_bad_polygon_gets_its_name_line_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
