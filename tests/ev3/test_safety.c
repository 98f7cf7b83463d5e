/* The rules that keep a real robot from harm. The signals are in test_programs.sh. */
#include "fake_hid.h"
#include "stage.h"
#include "support/faults.h"

#include <stdio.h>

static ppl_ev3_machine *machine(void)
{
    return &stage.emulator->machine;
}

static void unplug_once_moving(void)
{
    fake_hid.absent |= truth().running;
}

static void lose_the_link_and_expect_rest_after_ms(int ms)
{
    fake_hid.ms_per_report = 1;
    fake_hid.before_report = unplug_once_moving;
    assert_refused(act(PPL_FORWARD), PPL_E_DISCONNECTED, "left the USB");
    assert_true(truth().running);
    pass_ms(ms);
    assert_false(truth().running);
}

TEST(every_move_is_bounded_so_a_lost_link_leaves_nothing_running)
{
    raise_usb_stage(NULL);
    drive("r");
    lose_the_link_and_expect_rest_after_ms(3000);
    assert_place(1, 3, 90);
    assert_int_equal(truth().hazards, 0);
}

TEST(a_jammed_wheel_loses_power_though_the_link_is_lost)
{
    raise_usb_stage(SETTINGS({"fault", "jam"}));
    lose_the_link_and_expect_rest_after_ms(2100);
}

TEST(a_slow_robot_gets_there_in_moves_that_are_no_longer)
{
    const char *const config = scratch_file("slow.conf", "keep-to-walls = no\nspeed-percent = 5\n");
    build_usb_stage(NULL);
    assert_ok(open_robot("ev3:usb", SETTINGS({"config", config})));
    assert_ok(reset());
    drive("f");
    assert_place(0, 2, 0);
    lose_the_link_and_expect_rest_after_ms(2500);
}

TEST(motors_are_stopped_on_an_error)
{
    const char *const faults[] = {"refuse", "garble", "hang-up", "cut"};
    for (int i = 0; i < 4; i++) {
        raise_stage(SETTINGS({"fault", faults[i]}, {"speed", "1"}));
        assert_int_not_equal(act(PPL_FORWARD), PPL_OK);
        assert_int_equal(truth().moves, 1);
        assert_false(truth().running);
        strike_stage(NULL);
    }
}

TEST(motors_are_stopped_and_released_on_close)
{
    raise_usb_stage(NULL);
    command("00 00 A5 00 0F 05 A6 00 0F");
    close_robot();
    assert_false(truth().running);
    assert_memory_equal(fake_hid.sent[fake_hid.sent_count - 1] + EV3_REQUEST_HEADER,
                        "\xA3\x00\x0F\x00", 4);
    assert_int_equal(fake_hid.open_count, 0);
}

TEST(motors_are_stopped_on_an_interruption_and_do_not_start_again)
{
    raise_stage(SETTINGS({"speed", "1"}));
    stage.interrupt_once_moved = true;
    assert_refused(act(PPL_FORWARD), PPL_E_INTERRUPTED, "interrupted");
    assert_false(truth().running);
    assert_refused(reset(), PPL_E_INTERRUPTED, "interrupted");
    assert_int_equal(truth().moves, 1);
}

TEST(a_silent_brick_is_reported_and_closed_within_10_s)
{
    raise_stage(NULL);
    set_fault("silent", true);
    const double begun = ppl_clock_seconds();
    assert_refused(act(PPL_FORWARD), PPL_E_TIMEOUT, "does not answer");
    assert_refused(ppl_body_stop(stage.body, &why), PPL_E_TIMEOUT, "does not answer");
    close_robot();
    assert_between(ppl_clock_seconds() - begun, 0, 10);
}

TEST(a_move_is_never_sent_twice)
{
    const char *const faults[] = {"late", "hang-up"};
    for (int i = 0; i < 2; i++) {
        raise_stage(SETTINGS({"fault", faults[i]}));
        assert_int_not_equal(act(PPL_FORWARD), PPL_OK);
        close_robot();
        assert_int_equal(truth().moves, 1);
        strike_stage(NULL);
    }
}

static ppl_status count_step(void *count, const ppl_step *step, ppl_error *error)
{
    (void)step, (void)error;
    assert_true(truth().moves < 3);
    ++*(uint64_t *)count;
    return PPL_OK;
}

TEST(a_missing_reading_never_reaches_the_learner)
{
    raise_stage(SETTINGS({"fault", "no-light@3"}));
    ppl_agent *agent = NULL;
    assert_ok(ppl_agent_new(ppl_agent_type_named("dirichlet-q"), ppl_body_describe(stage.body),
                            NULL, (ppl_seed){1, 0}, &agent, &why));
    uint64_t whole_steps = 0;
    const ppl_run_options options = {
        .size = sizeof options, .steps = 100, .on_step = count_step, .user = &whole_steps};
    assert_refused(ppl_run(agent, stage.body, &options, &why), PPL_E_DISCONNECTED,
                   "colour sensor is missing from port 3");
    assert_int_equal(truth().moves, 3);
    assert_int_equal(ppl_agent_progress(agent)->steps, whole_steps);
    assert_true(whole_steps >= 2);
    ppl_agent_free(agent);
}

TEST(it_does_not_drive_into_a_wall_that_it_sees)
{
    raise_stage(NULL);
    drive("lfflffrrfffff");
    assert_true(stage.seen.blocked);
    assert_place(0, 0, 0);
    assert_int_equal(truth().collisions, 0);
    assert_int_equal(truth().moves, 7);
}

TEST(it_sees_an_obstacle_put_there_since_its_last_reading)
{
    raise_usb_stage(NULL);
    ppl_ev3_room_obstruct(&machine()->room);
    drive("f");
    assert_true(stage.seen.blocked);
    assert_int_equal(truth().moves, 0);

    /* The echo from further off shows that it has gone. */
    set_fault("obstacle", false);
    drive("f");
    assert_false(stage.seen.blocked);
    assert_place(0, 2, 0);
}

TEST(it_backs_away_from_an_obstacle_that_appears_in_mid_move)
{
    raise_usb_stage(SETTINGS({"fault", "obstacle"}));
    fake_hid.ms_per_report = 60;
    drive("f");
    assert_true(stage.seen.blocked);
    assert_string_equal(stage.seen.label, "0,0,north");
    assert_int_equal(truth().moves, 2);
    assert_int_equal(truth().collisions, 0);
    assert_place(0, 3, 0);
}

TEST(an_odometer_that_jumps_starts_no_move)
{
    raise_usb_stage(NULL);
    drive("ff");
    machine()->outputs[EV3_LEFT_PORT].odometer = 0;
    assert_refused(act(PPL_FORWARD), PPL_E_RESTARTED, "lost its place");
    assert_int_equal(truth().moves, 2);
}

TEST(an_odometer_may_wrap_round)
{
    build_usb_stage(NULL);
    machine()->outputs[EV3_LEFT_PORT].odometer = INT32_MAX - 100;
    assert_ok(open_robot("ev3:usb", NULL));
    assert_ok(reset());
    drive("ff");
    assert_place(0, 1, 0);
}

static ppl_status open_and_step(void *config)
{
    ppl_status status = open_robot(NULL, SETTINGS({"config", config}));
    if (status == PPL_OK)
        status = reset();
    if (status == PPL_OK)
        status = act(PPL_LEFT);
    stop_faults();
    close_robot();
    assert_false(truth().running);
    return status;
}

TEST(each_failed_allocation_is_an_error)
{
    char config[1024];
    snprintf(config, sizeof config, "%s", scratch_file("sweep.conf", "wheel-mm = 56\n"));
    build_stage(SETTINGS({"speed", "1e6"}));
    serve_stage();
    sweep_faults(FAULT_ALLOCATION, open_and_step, config);
}

static ppl_status turn_with_faults(void *unused)
{
    (void)unused;
    static const ppl_pose turned = {0, 0, PPL_EAST};
    const uint64_t moves = stage.emulator->machine.truth.moves;
    const ppl_status status = act(PPL_RIGHT);
    stop_faults();
    if (status == PPL_OK)
        assert_memory_equal(&stage.seen.pose, &turned, sizeof turned);
    assert_in_range(truth().moves, moves, moves + 1);
    assert_ok(reset());
    return status;
}

TEST(each_failed_read_or_write_is_an_error_from_which_a_reset_recovers)
{
    raise_stage(SETTINGS({"speed", "1e6"}));
    sweep_faults(FAULT_READ, turn_with_faults, NULL);
    sweep_faults(FAULT_WRITE, turn_with_faults, NULL);
}

static ppl_status make_emulator(void *unused)
{
    (void)unused;
    ppl_ev3_emulator *emulator = NULL;
    const ppl_status status = ppl_ev3_emulator_new(NULL, &emulator, &why);
    ppl_ev3_emulator_free(emulator);
    return status;
}

TEST(an_emulator_survives_each_failed_allocation)
{
    sweep_faults(FAULT_ALLOCATION, make_emulator, NULL);
}

TEST(a_step_allocates_nothing)
{
    raise_stage(NULL);
    const uint64_t before = calls_made(FAULT_ALLOCATION);
    drive("rff");
    assert_int_equal(calls_made(FAULT_ALLOCATION), before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGED(every_move_is_bounded_so_a_lost_link_leaves_nothing_running),
        STAGED(a_jammed_wheel_loses_power_though_the_link_is_lost),
        STAGED(a_slow_robot_gets_there_in_moves_that_are_no_longer),
        STAGED(motors_are_stopped_on_an_error),
        STAGED(motors_are_stopped_and_released_on_close),
        STAGED(motors_are_stopped_on_an_interruption_and_do_not_start_again),
        STAGED(a_silent_brick_is_reported_and_closed_within_10_s),
        STAGED(a_move_is_never_sent_twice),
        STAGED(a_missing_reading_never_reaches_the_learner),
        STAGED(it_does_not_drive_into_a_wall_that_it_sees),
        STAGED(it_sees_an_obstacle_put_there_since_its_last_reading),
        STAGED(it_backs_away_from_an_obstacle_that_appears_in_mid_move),
        STAGED(an_odometer_that_jumps_starts_no_move),
        STAGED(an_odometer_may_wrap_round),
        STAGED(each_failed_allocation_is_an_error),
        STAGED(each_failed_read_or_write_is_an_error_from_which_a_reset_recovers),
        STAGED(an_emulator_survives_each_failed_allocation),
        STAGED(a_step_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
