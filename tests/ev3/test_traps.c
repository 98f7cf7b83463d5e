/* The driver steps round each trap of LEGO's firmware. Those of ev3dev are in test_ev3dev.c. */
#include "fake_hid.h"
#include "stage.h"

#include <math.h>
#include <string.h>

static ppl_ev3_report inspect(void)
{
    ppl_ev3_report report = {.size = sizeof report};
    assert_ok(ppl_ev3_inspect(stage.body, &report, &why));
    return report;
}

TEST(t1_a_jammed_move_is_polled_and_stopped_without_ready)
{
    raise_usb_stage(SETTINGS({"fault", "jam"}));
    assert_refused(act(PPL_FORWARD), PPL_E_TIMEOUT, "port B is jammed");
    assert_false(truth().running);
    assert_int_equal(frames_with(EV3_READY), 0);
    assert_int_equal(frames_with(EV3_TIME_SYNC), 1);
}

TEST(t2_a_move_that_rounds_to_zero_becomes_a_stop)
{
    const ppl_ev3_wiring wiring = {{{1}, {2}}, 3, 2};
    ppl_ev3_frame frame = {0};
    ppl_ev3_add_motion(&frame, &wiring, &(ppl_ev3_motion){.percent = 30, .ms = 0});
    assert_int_equal(frame.code_size, 4);
    assert_memory_equal(frame.bytes + EV3_REQUEST_HEADER, "\xA3\x00\x06\x01", 4);
}

TEST(t2_opening_stops_what_another_program_left_running)
{
    build_stage(NULL);
    command("00 00 A5 00 09 1E A6 00 09");
    serve_stage();
    assert_true(truth().running);
    assert_ok(open_robot(NULL, NULL));
    assert_false(truth().running);
}

TEST(t3_odometers_are_read_by_index_and_motors_driven_by_mask)
{
    ppl_ev3_frame frame = {0};
    ppl_ev3_add_sample(&frame, &(ppl_ev3_wiring){{{3}, {0}}, 3, 2});
    assert_memory_equal(frame.bytes + EV3_REQUEST_HEADER + 16,
                        "\xB3\x00\x03\x68\xB3\x00\x00\x6C\xA9\x00\x09\x70", 12);
}

static void unplug_for_two_reports(void)
{
    static int reports;
    if (truth().moves == 1 && !truth().running && ++reports <= 7)
        set_fault("no-light", reports == 5 || reports == 6);
}

TEST(t4_a_sensor_plugged_in_again_is_read_afresh)
{
    raise_usb_stage(NULL);
    fake_hid.before_report = unplug_for_two_reports;
    const size_t surveys = frames_with(0x99);
    drive("r");
    assert_int_equal(stage.seen.light, 1);
    assert_true(frames_with(0x99) - surveys > 12);
    assert_true(inspect().light_percent == 32);
}

TEST(t4_an_unplugged_sensor_ends_a_move_and_is_named)
{
    raise_stage(SETTINGS({"fault", "no-distance@1"}, {"speed", "1"}));
    assert_refused(act(PPL_FORWARD), PPL_E_DISCONNECTED, "ultrasonic sensor on port 4");
    assert_false(truth().running);
    assert_true(truth().place.y > 2.5);
}

TEST(t5_no_echo_is_neither_a_distance_nor_proof_of_free_space)
{
    raise_stage(SETTINGS({"fault", "dropouts"}));
    assert_true(inspect().distance_cm == 98);
    drive("l");
    assert_true(stage.seen.blocked);
    set_fault("no-echo", true);
    assert_true(isinf(inspect().distance_cm));
    drive("frlff");
    assert_true(stage.seen.blocked);
    assert_int_equal(truth().moves, 3);
    /* Where it has seen nothing, it goes on. */
    drive("rf");
    assert_place(0, 2, 0);
}

TEST(t6_a_slow_change_of_mode_is_waited_for)
{
    raise_stage(SETTINGS({"mode-switch-ms", "1150"}, {"speed", "1"}));
    assert_true(inspect().light_percent == 2);
}

TEST(t6_a_change_of_mode_that_never_ends_is_an_error)
{
    build_stage(SETTINGS({"mode-switch-ms", "1e9"}));
    serve_stage();
    assert_refused(open_robot(NULL, NULL), PPL_E_DISCONNECTED, "colour sensor on port 3");
}

TEST(t7_leftover_and_repeated_replies_are_skipped)
{
    raise_usb_stage(SETTINGS({"fault", "leftover"}, {"fault", "merge"}));
    drive("rff");
    assert_true(stage.seen.episode_end);
    for (size_t i = 1; i < fake_hid.sent_count; i++)
        assert_int_equal(ppl_ev3_load(fake_hid.sent[i] + 2, 2),
                         (uint16_t)(ppl_ev3_load(fake_hid.sent[i - 1] + 2, 2) + 1));
}

TEST(t7_the_first_counter_varies)
{
    build_usb_stage(NULL);
    uint32_t firsts[3];
    for (int i = 0; i < 3; i++) {
        fake_hid.sent_count = 0;
        assert_ok(open_robot("ev3:usb", NULL));
        firsts[i] = ppl_ev3_load(fake_hid.sent[0] + 2, 2);
        close_robot();
    }
    assert_true(firsts[0] != firsts[1] || firsts[1] != firsts[2]);
}

TEST(t7_a_late_reply_is_not_taken_for_the_next)
{
    raise_stage(SETTINGS({"fault", "late"}));
    assert_refused(act(PPL_RIGHT), PPL_E_TIMEOUT, "does not answer");
    assert_ok(reset());
    drive("r");
    assert_int_equal(stage.seen.light, 1);
    assert_int_equal(truth().moves, 2);
}

TEST(t8_replies_in_pieces_pass_through_a_terminal_left_cooked)
{
    raise_stage(SETTINGS({"pty", "yes"}, {"fault", "split"}, {"fault", "merge"}));
    drive("rff");
    assert_true(stage.seen.episode_end);
    assert_int_equal(truth().hazards, 0);
}

TEST(t8_lost_framing_is_found_again_by_connecting_anew)
{
    for (int pty = 0; pty < 2; pty++) {
        raise_stage(SETTINGS({"pty", pty ? "yes" : "no"}, {"fault", "cut"}, {"fault", "garble@2"}));
        assert_refused(act(PPL_LEFT), PPL_E_TIMEOUT, "broke off");
        assert_ok(reset());
        assert_refused(act(PPL_LEFT), PPL_E_PROTOCOL, "impossible length");
        assert_ok(reset());
        drive("rff");
        assert_true(stage.seen.episode_end);
        strike_stage(NULL);
    }
}

TEST(t9_overshoot_does_not_add_up)
{
    raise_usb_stage(SETTINGS({"fault", "overshoot"}));
    drive("rrrrrrrr");
    assert_place(0, 3, 0);
    assert_int_equal(frames_with(EV3_STEP_SYNC), 0);
}

TEST(t10_one_request_is_in_flight_and_each_wants_a_reply)
{
    raise_usb_stage(NULL);
    fake_hid.report_size = 64;
    drive("rff");
    for (size_t i = 0; i < fake_hid.sent_count; i++)
        assert_int_equal(fake_hid.sent[i][EV3_TYPE_AT], EV3_REPLY_WANTED);
    assert_int_equal(truth().hazards, 0);
    assert_int_equal(truth().commands, fake_hid.sent_count);
}

TEST(t10_an_empty_or_overlong_frame_is_never_sealed)
{
    ppl_ev3_frame frame = {0};
    assert_int_equal(ppl_ev3_seal(&frame, 1), 0);
    for (int i = 0; i < 300; i++)
        ppl_ev3_add_battery(&frame);
    assert_int_equal(ppl_ev3_seal(&frame, 1), 0);
}

TEST(t11_no_brick_is_told_from_no_permission)
{
    build_usb_stage(NULL);
    fake_hid.forbidden = true;
    assert_refused(open_robot("ev3:usb", NULL), PPL_E_SYSTEM, "udev rule");
    fake_hid.absent = true;
    assert_refused(open_robot("ev3:usb", NULL), PPL_E_DISCONNECTED, "no EV3 is on USB");
}

TEST(t12_silence_at_the_start_points_to_the_firmware)
{
    build_stage(SETTINGS({"pty", "yes"}, {"fault", "silent"}));
    serve_stage();
    assert_refused(open_robot(NULL, NULL), PPL_E_TIMEOUT, "on ev3dev");
}

TEST(t13_a_stale_value_is_not_read)
{
    build_usb_stage(NULL);
    fake_hid.ms_per_report = 0;
    assert_ok(open_robot("ev3:usb", NULL));
    assert_ok(reset());
    assert_int_equal(stage.seen.light, 0);

    /* A replugged sensor is back in a mode whose value would pass for the lamp. */
    set_fault("no-light", true);
    set_fault("no-light", false);
    assert_true(inspect().light_percent == 2);
}

TEST(t14_centimetres_are_not_scaled_again)
{
    raise_stage(SETTINGS({"cell-mm", "310"}));
    assert_close(inspect().distance_cm, 101.3, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGED(t1_a_jammed_move_is_polled_and_stopped_without_ready),
        STAGED(t2_a_move_that_rounds_to_zero_becomes_a_stop),
        STAGED(t2_opening_stops_what_another_program_left_running),
        STAGED(t3_odometers_are_read_by_index_and_motors_driven_by_mask),
        STAGED(t4_a_sensor_plugged_in_again_is_read_afresh),
        STAGED(t4_an_unplugged_sensor_ends_a_move_and_is_named),
        STAGED(t5_no_echo_is_neither_a_distance_nor_proof_of_free_space),
        STAGED(t6_a_slow_change_of_mode_is_waited_for),
        STAGED(t6_a_change_of_mode_that_never_ends_is_an_error),
        STAGED(t7_leftover_and_repeated_replies_are_skipped),
        STAGED(t7_the_first_counter_varies),
        STAGED(t7_a_late_reply_is_not_taken_for_the_next),
        STAGED(t8_replies_in_pieces_pass_through_a_terminal_left_cooked),
        STAGED(t8_lost_framing_is_found_again_by_connecting_anew),
        STAGED(t9_overshoot_does_not_add_up),
        STAGED(t10_one_request_is_in_flight_and_each_wants_a_reply),
        STAGED(t10_an_empty_or_overlong_frame_is_never_sealed),
        STAGED(t11_no_brick_is_told_from_no_permission),
        STAGED(t12_silence_at_the_start_points_to_the_firmware),
        STAGED(t13_a_stale_value_is_not_read),
        STAGED(t14_centimetres_are_not_scaled_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
