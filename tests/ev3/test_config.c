/* Reading the config file, and writing it by calibration. */
#include "ev3/config.h"
#include "stage.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static ppl_ev3_config config;

static ppl_status read_path(const char *path)
{
    config = ppl_ev3_default_config();
    return ppl_ev3_config_read(&config, path, &why);
}

static ppl_status read_text(const char *contents)
{
    return read_path(scratch_file("robot.conf", contents));
}

TEST(a_file_is_read_as_people_type_and_save_it)
{
    assert_ok(
        read_text("\xEF\xBB\xBF# mine\r\n\r\n\twheel-mm=43.2  # measured\r\n"
                  "left-motor =\xC2\xA0\"D\" \rlight-thresholds = 50, 20.5,\t3\nreversed = yes"));
    assert_true(config.wheel_mm == 43.2 && config.track_mm == 120 && config.reversed);
    assert_int_equal(config.ports[EV3_ROLE_LEFT], 4);
    assert_int_equal(config.threshold_count, 3);
    assert_true(config.thresholds[1] == 20.5);
}

TEST(mistakes_are_refused_with_their_line)
{
    const char *const cases[][2] = {
        {"\r\nwheel = 56", "robot.conf:2: the setting \"wheel\""},
        {"wheel-mm 56", "key = value"},
        {"wheel-mm = 43,2", "decimal point"},
        {"wheel-mm = 5.6", "from 20 to 200"},
        {"left-motor = E", "A|B|C|D"},
        {"cell-mm = 300\ncell-mm = 250", ":2: cell-mm is set twice"},
        {"light-thresholds = 70", "at least two"},
        {"light-thresholds = 70,40", "decimal point"},
        {"light-thresholds = 40 70", "not below"},
        {"light-thresholds = 17 16 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1", "at most 16"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(read_text(cases[i][0]), PPL_E_FORMAT, cases[i][1]);
    assert_refused(read_path(scratch_path("absent")), PPL_E_ARGUMENT, "cannot open");
    assert_refused(read_path(scratch_path("")), PPL_E_ARGUMENT, "cannot read");

    const char *path = scratch_file("zeros", "");
    assert_int_equal(truncate(path, 10), 0);
    assert_refused(read_path(path), PPL_E_FORMAT, "UTF-8");
    assert_int_equal(truncate(path, EV3_MAX_CONFIG_BYTES + 1), 0);
    assert_refused(read_path(path), PPL_E_LIMIT, "at most");
}

static char text[PPL_EV3_CONFIG_BYTES];

static ppl_status calibrate(const char *old_path, const ppl_setting *keys)
{
    const char *spec = ppl_ev3_emulator_spec(stage.emulator);
    return ppl_ev3_calibrate(spec, old_path, keys, &stage.host, text, &why);
}

TEST(calibration_lets_another_robot_find_a_dim_lamp_in_a_bright_room)
{
    const char *path = NULL;
    for (int ev3dev = 0; ev3dev < 2; ev3dev++) {
        build_stage(SETTINGS({"dark-percent", "20"}, {"lamp-percent", "36"}, {"wheel-mm", "43.2"},
                             {ev3dev ? "ev3dev" : NULL, scratch_path("sys")}));
        serve_stage();
        /* The second time, the wheels' size comes from the file. */
        assert_ok(calibrate(path, ev3dev ? NULL : SETTINGS({"wheel-mm", "43.2"})));
        path = scratch_file("new.conf", text);
        assert_ok(read_path(path));
        assert_memory_equal(config.ports, ((uint32_t[]){2, 3, 4, 3}), sizeof config.ports);
        assert_int_equal(config.threshold_count, 4);
        assert_memory_equal(config.thresholds, ((double[]){47, 35, 30.5, 22.3}),
                            4 * sizeof(double));

        assert_ok(open_robot(NULL, SETTINGS({"config", path}, {"flip", "1"})));
        assert_ok(reset());
        assert_null(strstr(stage.prompts[2], "calibrate"));
        assert_int_equal(stage.seen.light, 1);
        drive("r");
        assert_int_equal(stage.seen.light, 0);
        drive("lff");
        assert_false(stage.seen.episode_end);
        drive("f");
        assert_true(stage.seen.episode_end);
        strike_stage(NULL);
    }
}

TEST(a_failed_calibration_says_why)
{
    const struct {
        ppl_setting room[3];
        ppl_status status;
        const char *words;
    } cases[] = {{{{"lamp-percent", "0"}}, PPL_E_UNREACHABLE, "no lamp stands out"},
                 {{{"wheel-mm", "48"}, {"track-mm", "102.857"}}, PPL_E_ARGUMENT, "about 48"},
                 {{{"dark-percent", "60"}, {"lamp-percent", "100"}}, PPL_E_UNREACHABLE, "brighter"},
                 {{{"fault", "refuse@5"}}, PPL_E_PROTOCOL, "refused"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        build_stage(cases[i].room);
        serve_stage();
        assert_refused(calibrate(NULL, NULL), cases[i].status, cases[i].words);
        assert_false(truth().running);
        strike_stage(NULL);
    }
}

TEST(only_an_ev3_can_be_calibrated)
{
    assert_refused(ppl_ev3_calibrate("corridors", NULL, NULL, NULL, text, &why), PPL_E_ARGUMENT,
                   "only an EV3");
}

TEST(given_thresholds_need_no_drive)
{
    build_stage(NULL);
    serve_stage();
    assert_ok(calibrate(scratch_file("old.conf", "cell-mm = 250\nreversed = yes\n"),
                        SETTINGS({"light-thresholds", "60 5"})));
    assert_int_equal(truth().moves, 0);
    assert_ok(read_text(text));
    assert_true(config.cell_mm == 250 && config.reversed && config.thresholds[0] == 60);
}

TEST(calibration_notices_a_robot_that_drives_backwards)
{
    /* With its motors both swapped and reversed, it turns the right way. */
    build_stage(SETTINGS({"world", scratch_file("row.txt", "######\n#....#\n######\n")},
                         {"start", "2,1"}, {"lamp", "4,1"}));
    serve_stage();
    assert_refused(calibrate(NULL, SETTINGS({"reversed", "yes"}, {"left-motor", "C"})),
                   PPL_E_ARGUMENT, "set reversed to no");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGED(a_file_is_read_as_people_type_and_save_it),
        STAGED(mistakes_are_refused_with_their_line),
        STAGED(calibration_lets_another_robot_find_a_dim_lamp_in_a_bright_room),
        STAGED(a_failed_calibration_says_why),
        STAGED(only_an_ev3_can_be_calibrated),
        STAGED(given_thresholds_need_no_drive),
        STAGED(calibration_notices_a_robot_that_drives_backwards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
