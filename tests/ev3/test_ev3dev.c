/* The ev3dev back end, on the emulator's files. */
#include "stage.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *root(void)
{
    return scratch_path("sys");
}

/* The emulator's first sensor is the ultrasonic one, and its left motor has the higher number. */
static const char *device(const char *folder)
{
    static char path[EV3_PATH_ROOM];
    snprintf(path, sizeof path, "%s/class/%s", root(), folder);
    return path;
}

static void assert_attribute(const char *folder, const char *name, const char *expected)
{
    char text[EV3_TEXT_ROOM];
    assert_ok(ppl_ev3_get(device(folder), name, text, &why));
    assert_string_equal(text, expected);
}

static ppl_ev3_report inspect(void)
{
    ppl_ev3_report report = {.size = sizeof report};
    assert_ok(ppl_ev3_inspect(stage.body, &report, &why));
    return report;
}

TEST(devices_are_found_by_address_and_not_by_number)
{
    raise_stage(SETTINGS({"ev3dev", root()}));
    const ppl_ev3_report report = inspect();
    assert_string_equal(report.ports[5].role, "left wheel");
    assert_string_equal(report.ports[6].role, "right wheel");
    assert_true(report.battery_volts == 7.5);
    drive("rff");
    assert_true(stage.seen.episode_end);
    assert_place(2, 3, 90);
}

TEST(speed_is_in_counts_and_the_motors_are_released_on_close)
{
    raise_stage(SETTINGS({"ev3dev", root()}));
    drive("f");
    assert_attribute("tacho-motor/motor7", "speed_sp", "300");
    assert_attribute("tacho-motor/motor7", "time_sp", "2046");
    assert_attribute("tacho-motor/motor7", "stop_action", "hold");
    close_robot();
    assert_attribute("tacho-motor/motor7", "stop_action", "coast");
}

TEST(t1_a_jammed_wheel_is_stopped)
{
    raise_stage(SETTINGS({"ev3dev", root()}, {"fault", "jam"}));
    assert_refused(act(PPL_LEFT), PPL_E_TIMEOUT, "port B is jammed");
    assert_false(truth().running);
}

TEST(t2_opening_stops_a_motor_that_runs_for_ever)
{
    build_stage(SETTINGS({"ev3dev", root()}));
    assert_ok(ppl_ev3_put(device("tacho-motor/motor2"), "speed_sp", "1", &why));
    assert_ok(ppl_ev3_put(device("tacho-motor/motor2"), "command", "run-forever", &why));
    serve_stage();
    assert_true(truth().running);
    assert_ok(open_robot(NULL, NULL));
    assert_false(truth().running);
}

TEST(t4_a_sensor_plugged_in_again_is_found_under_its_new_number)
{
    raise_stage(SETTINGS({"ev3dev", root()}));
    set_fault("no-light", true);
    assert_refused(act(PPL_RIGHT), PPL_E_DISCONNECTED, "colour sensor is missing from port 3");
    set_fault("no-light", false);
    assert_ok(reset());
    drive("r");
    assert_int_equal(stage.seen.light, 1);
    assert_attribute("lego-sensor/sensor2", "mode", "COL-AMBIENT");
}

TEST(t11_a_file_that_cannot_be_written_is_named)
{
    raise_stage(SETTINGS({"ev3dev", root()}));
    const char *path = device("tacho-motor/motor2/time_sp");
    assert_int_equal(unlink(path) + mkdir(path, 0700), 0);
    assert_refused(act(PPL_FORWARD), PPL_E_SYSTEM, "motor2/time_sp");
    assert_int_equal(truth().moves, 0);
    assert_place(0, 3, 0);
}

TEST(t12_a_computer_without_ev3dev_is_told_so)
{
    build_stage(NULL);
    char spec[EV3_PATH_ROOM];
    snprintf(spec, sizeof spec, "ev3dev:%s", root());
    assert_refused(open_robot(spec, NULL), PPL_E_DISCONNECTED, "runs on the brick");
    assert_refused(open_robot("ev3dev:", NULL), PPL_E_ARGUMENT, "takes a path");
}

TEST(t13_a_mode_is_written_only_when_it_differs)
{
    raise_stage(SETTINGS({"ev3dev", root()}));
    struct stat before;
    struct stat after;
    assert_int_equal(stat(device("lego-sensor/sensor1/mode"), &before), 0);
    usleep(20000);
    drive("r");
    assert_int_equal(stat(device("lego-sensor/sensor1/mode"), &after), 0);
    assert_memory_equal(&before.st_mtim, &after.st_mtim, sizeof after.st_mtim);
}

TEST(t14_tenths_of_a_centimetre_are_scaled_once)
{
    raise_stage(SETTINGS({"ev3dev", root()}, {"cell-mm", "310"}));
    assert_attribute("lego-sensor/sensor0", "value0", "1013");
    assert_close(inspect().distance_cm, 101.3, 1e-9);
}

TEST(a_motor_that_does_not_obey_is_reported)
{
    build_stage(SETTINGS({"ev3dev", root()}, {"fault", "silent"}));
    serve_stage();
    assert_ok(open_robot(NULL, NULL));
    assert_refused(reset(), PPL_E_TIMEOUT, "does not obey");
}

TEST(an_attribute_that_is_no_number_is_an_error)
{
    raise_stage(SETTINGS({"ev3dev", root()}));
    assert_ok(ppl_ev3_put(device("tacho-motor/motor7"), "position", "far", &why));
    assert_refused(act(PPL_LEFT), PPL_E_PROTOCOL, "'far', not a number");
}

TEST(an_interruption_stops_the_motors)
{
    raise_stage(SETTINGS({"ev3dev", root()}, {"speed", "1"}));
    stage.interrupt_once_moved = true;
    assert_refused(act(PPL_FORWARD), PPL_E_INTERRUPTED, "interrupted");
    assert_false(truth().running);
}

static void serve_until_at_rest(void)
{
    do
        assert_ok(ppl_ev3_emulator_serve(stage.emulator, 0, &why));
    while (truth().running && usleep(1000) == 0);
}

static void tell_in_turn(const char *order, double gap_seconds)
{
    assert_ok(ppl_ev3_put(device("tacho-motor/motor7"), "command", order, &why));
    assert_ok(ppl_ev3_emulator_serve(stage.emulator, gap_seconds, &why));
    assert_ok(ppl_ev3_put(device("tacho-motor/motor2"), "command", order, &why));
    assert_ok(ppl_ev3_emulator_serve(stage.emulator, 0, &why));
}

TEST(a_host_held_up_between_the_two_wheels_does_not_pivot)
{
    build_stage(SETTINGS({"ev3dev", root()}));
    assert_ok(ppl_ev3_put(device("tacho-motor/motor7"), "speed_sp", "1", &why));
    assert_ok(ppl_ev3_put(device("tacho-motor/motor2"), "speed_sp", "1", &why));
    tell_in_turn("run-forever", 0.7);
    assert_true(truth().running);
    tell_in_turn("stop", 0.1);
    assert_false(truth().running);
    assert_close(truth().place.heading_degrees, 0, 1e-9);
}

TEST(false_echoes_in_the_files_slow_the_clock)
{
    const char *const faults[] = {"ghosts", "dropouts"};
    for (int i = 0; i < 2; i++) {
        const double begun = ppl_clock_seconds();
        build_stage(SETTINGS({"ev3dev", root()}, {"fault", faults[i]}));
        assert_ok(ppl_ev3_emulator_serve(stage.emulator, 0.02, &why));
        assert_between(stage.emulator->machine.now_ms, 0, 2000 * (ppl_clock_seconds() - begun));
        strike_stage(NULL);
    }
}

TEST(the_emulator_takes_timed_and_relative_moves_and_removes_its_files)
{
    build_stage(SETTINGS({"ev3dev", root()}));
    const char *const writes[][2] = {{"speed_sp", "-100"},
                                     {"time_sp", "200"},
                                     {"command", "run-timed"},
                                     {"position_sp", "50"},
                                     {"command", "run-to-rel-pos"}};
    for (int i = 0; i < 5; i++) {
        assert_ok(ppl_ev3_put(device("tacho-motor/motor7"), writes[i][0], writes[i][1], &why));
        serve_until_at_rest();
    }
    assert_attribute("tacho-motor/motor7", "position", "30");
    strike_stage(NULL);
    assert_int_not_equal(access(root(), F_OK), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGED(devices_are_found_by_address_and_not_by_number),
        STAGED(speed_is_in_counts_and_the_motors_are_released_on_close),
        STAGED(t1_a_jammed_wheel_is_stopped),
        STAGED(t2_opening_stops_a_motor_that_runs_for_ever),
        STAGED(t4_a_sensor_plugged_in_again_is_found_under_its_new_number),
        STAGED(t11_a_file_that_cannot_be_written_is_named),
        STAGED(t12_a_computer_without_ev3dev_is_told_so),
        STAGED(t13_a_mode_is_written_only_when_it_differs),
        STAGED(t14_tenths_of_a_centimetre_are_scaled_once),
        STAGED(a_motor_that_does_not_obey_is_reported),
        STAGED(an_attribute_that_is_no_number_is_an_error),
        STAGED(an_interruption_stops_the_motors),
        STAGED(a_host_held_up_between_the_two_wheels_does_not_pivot),
        STAGED(false_echoes_in_the_files_slow_the_clock),
        STAGED(the_emulator_takes_timed_and_relative_moves_and_removes_its_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
