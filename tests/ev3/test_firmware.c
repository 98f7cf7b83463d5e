/* The emulator keeps the firmware's rules, and has its traps. */
#include "stage.h"

#include <string.h>

#define DONE "03 00 01 00 02"
#define REFUSED "03 00 01 00 04"

static void order(const char *hex)
{
    command(hex);
    assert_sent(DONE);
}

static void assert_odometers(int left, int right)
{
    const ppl_ev3_output *outputs = stage.emulator->machine.outputs;
    assert_int_equal(ppl_ev3_whole_degrees(outputs[1].odometer), left);
    assert_int_equal(ppl_ev3_whole_degrees(outputs[2].odometer), right);
}

TEST(any_operand_form_that_is_wide_enough_is_taken)
{
    build_stage(NULL);
    order("00 00 B0 83 00 00 00 00 82 06 00 81 1E 00 83 64 00 00 00 01");
    pass_ms(400);
    assert_odometers(100, 100);
    /* The odometer of B goes to a local, and is the next move's length. */
    command("04 20 B3 00 01 C2 04 00 B0 00 06 22 00 44 01 B3 00 02 E3 00 00 00 00");
    assert_sent("07 00 01 00 02 64 00 00 00");
    pass_ms(400);
    assert_odometers(0, 0);
}

TEST(an_invalid_command_runs_nothing)
{
    build_stage(NULL);
    const char *const endings[] = {"00",
                                   "FF",
                                   "99 7F",
                                   "A3 00 06",
                                   "A5 00 06 82 C8 00",
                                   "A5 00 06 81 80",
                                   "A9 00 06 01",
                                   "A9 00 06 60",
                                   "D4 08 84 41",
                                   "A5 00 06 85 00"};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        char hex[128] = "00 00 B0 00 06 1E 00 1E 01 ";
        command(strncat(hex, endings[i], 64));
        assert_sent(REFUSED);
    }
    assert_int_equal(truth().moves, 0);
    assert_int_equal(truth().hazards, 10);
}

TEST(globals_are_not_wiped_between_commands)
{
    build_stage(NULL);
    command("05 00 81 01 60 81 12 64");
    assert_sent("08 00 01 00 02 00 00 F0 40 64");
    command("05 00 A9 00 06 60");
    assert_sent("08 00 01 00 02 00 00 F0 40 64");
    command("05 00 98 04 60 64");
    assert_sent("08 00 01 00 02 7E 7E 1D 1E 00");
}

TEST(the_turn_ratio_sets_which_motor_leads)
{
    const struct {
        const char *command;
        int left, right;
    } cases[] = {{"00 00 B0 00 06 1E 82 38 FF 81 28 01", -40, 40},
                 {"00 00 B0 00 06 1E 81 CE 81 28 01", 20, 40},
                 {"00 00 B0 00 06 1E 81 64 81 D8 01", 40, 0},
                 {"00 00 B1 00 06 0A 82 C8 00 81 64 01", 10, -10},
                 {"00 00 AF 00 02 0A 0A 81 50 0A 01", 10, 0}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        build_stage(NULL);
        order(cases[i].command);
        pass_ms(200);
        assert_odometers(cases[i].left, cases[i].right);
        assert_false(truth().running);
        strike_stage(NULL);
    }
}

TEST(a_wall_stalls_the_wheels)
{
    build_stage(NULL);
    order("00 00 B0 00 06 22 00 82 68 01 01");
    pass_ms(2000);
    assert_place(0, 3.2, 0);
    assert_true(truth().running);
    assert_int_equal(truth().collisions, 1);
}

TEST(t1_ready_holds_back_a_stop)
{
    build_stage(SETTINGS({"fault", "jam"}));
    command("00 00 B0 00 06 1E 00 1E 01 AA 00 06");
    command("00 00 A3 00 06 01");
    pass_ms(5000);
    assert_sent("");
    assert_true(truth().running);
    set_fault("jam", false);
    pass_ms(200);
    assert_sent(DONE " " DONE);
}

TEST(t2_a_step_of_zero_never_ends_even_when_the_host_goes)
{
    build_stage(NULL);
    order("00 00 B0 00 06 1E 82 C8 00 00 01");
    ppl_ev3_firmware_connect(&stage.emulator->server.firmware, &stage.emulator->machine);
    pass_ms(10000);
    assert_odometers(3000, -3000);
    command("01 00 A9 00 06 60");
    assert_sent("04 00 01 00 02 01");
    order("00 00 A3 00 04 00");
    assert_false(truth().running);

    /* A motor that was merely started is not busy. */
    command("01 00 A5 00 02 0A A6 00 02 A9 00 02 60");
    assert_sent("04 00 01 00 02 00");
    assert_true(truth().running);
    assert_int_equal(truth().hazards, 2);
}

TEST(t3_get_count_takes_an_index)
{
    build_stage(NULL);
    order("00 00 AE 00 04 1E 00 05 00 01");
    pass_ms(100);
    command("0C 00 B3 00 01 60 B3 00 02 64 B3 00 04 68");
    assert_sent("0F 00 01 00 02 00 00 00 00 05 00 00 00 5A 5A 5A 5A");
    command("04 00 B2 00 04 B3 00 02 60");
    assert_sent("07 00 01 00 02 00 00 00 00");
}

TEST(t4_an_empty_port_gives_no_value_and_success)
{
    build_stage(SETTINGS({"fault", "no-distance"}));
    command("0B 00 99 1D 00 03 00 00 01 60 99 1C 00 03 00 00 01 64 99 1B 00 03 00 00 01 68 "
            "99 05 00 03 69 6A");
    assert_sent("0E 00 01 00 02 00 00 C0 7F 00 00 00 80 80 7E 00");
}

TEST(t5_t14_distances_are_tenths_up_to_255_cm)
{
    build_stage(NULL);
    const char *read = "09 00 99 1D 00 03 00 00 01 60 99 1C 00 03 00 00 01 64 "
                       "99 1B 00 03 00 00 01 68";
    command(read);
    assert_sent("0C 00 01 00 02 00 00 C4 42 D4 03 00 00 26"); /* 98.0, 980, 38% */
    set_fault("no-echo", true);
    command(read);
    assert_sent("0C 00 01 00 02 00 00 7F 43 F6 09 00 00 64");
}

TEST(t6_a_read_waits_for_a_mode_but_not_for_ever)
{
    build_stage(SETTINGS({"mode-switch-ms", "5000"}));
    command("01 00 99 1B 00 02 00 01 01 60");
    pass_ms(1199);
    assert_sent("");
    pass_ms(1);
    assert_sent("04 00 01 00 02 80");
    command("04 00 9D 00 02 00 01 60");
    assert_sent("07 00 01 00 02 00 00 C0 7F");
}

TEST(t9_a_move_inherits_the_last_one_s_overshoot)
{
    build_stage(SETTINGS({"fault", "overshoot"}));
    order("00 00 B0 00 06 1E 00 81 64 01");
    pass_ms(400);
    set_fault("overshoot", false);
    command("08 00 A8 00 01 60 64");
    assert_sent("0B 00 01 00 02 00 00 00 00 08 00 00 00");
    order("00 00 B0 00 06 1E 00 81 64 01");
    pass_ms(400);
    assert_odometers(200, 200);
}

TEST(t10_an_empty_or_greedy_frame_leaves_the_brick_deaf)
{
    const char *const frames[] = {"00 00", "FE 03 01"};
    for (int i = 0; i < 2; i++) {
        build_stage(NULL);
        command(frames[i]);
        command("00 00 01");
        assert_sent("");
        assert_int_equal(truth().hazards, 1);
        strike_stage(NULL);
    }
}

TEST(t10_a_usb_report_overwrites_one_that_waits)
{
    build_stage(NULL);
    command("00 00 B0 00 06 1E 00 1E 01 AA 00 06");
    for (uint8_t counter = 2; counter <= 3; counter++)
        ppl_ev3_firmware_feed_report(&stage.emulator->server.firmware, &stage.emulator->machine, 10,
                                     (uint8_t[10]){6, 0, counter, 0, 0, 0, 0, EV3_NOP});
    pass_ms(200);
    assert_sent(DONE " 03 00 03 00 02");
    assert_int_equal(truth().hazards, 1);
}

TEST(t13_the_first_value_in_a_new_mode_is_stale)
{
    build_stage(NULL);
    command("01 00 99 1B 00 02 00 01 01 60");
    pass_ms(10);
    assert_sent("04 00 01 00 02 4D");
    pass_ms(20);
    command("01 00 99 1B 00 02 00 01 01 60");
    assert_sent("04 00 01 00 02 02");
}

static ppl_status make(const ppl_setting *settings)
{
    return ppl_ev3_emulator_new(settings, &stage.emulator, &why);
}

TEST(bad_settings_are_refused_with_their_cause)
{
    assert_refused(make(SETTINGS({"fault", "jammed"})), PPL_E_ARGUMENT, "jam|overshoot");
    assert_refused(make(SETTINGS({"fault", "jam@0"})), PPL_E_ARGUMENT, "fault's move");
    assert_refused(make(SETTINGS({"pty", "yes"}, {"port", "1"})), PPL_E_ARGUMENT, "choose one");
    assert_refused(make(SETTINGS({"lamp", "2,0"})), PPL_E_ARGUMENT, "lamp");
    assert_refused(make(SETTINGS({"ev3dev", scratch_file("taken", "")})), PPL_E_ARGUMENT,
                   "new folder");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGED(any_operand_form_that_is_wide_enough_is_taken),
        STAGED(an_invalid_command_runs_nothing),
        STAGED(globals_are_not_wiped_between_commands),
        STAGED(the_turn_ratio_sets_which_motor_leads),
        STAGED(a_wall_stalls_the_wheels),
        STAGED(t1_ready_holds_back_a_stop),
        STAGED(t2_a_step_of_zero_never_ends_even_when_the_host_goes),
        STAGED(t3_get_count_takes_an_index),
        STAGED(t4_an_empty_port_gives_no_value_and_success),
        STAGED(t5_t14_distances_are_tenths_up_to_255_cm),
        STAGED(t6_a_read_waits_for_a_mode_but_not_for_ever),
        STAGED(t9_a_move_inherits_the_last_one_s_overshoot),
        STAGED(t10_an_empty_or_greedy_frame_leaves_the_brick_deaf),
        STAGED(t10_a_usb_report_overwrites_one_that_waits),
        STAGED(t13_the_first_value_in_a_new_mode_is_stale),
        STAGED(bad_settings_are_refused_with_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
