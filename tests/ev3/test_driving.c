/* The robot keeps to its grid with poor motors, and is not held up by false echoes. */
#include "ev3/wheels.h"
#include "fake_hid.h"
#include "stage.h"

#include <math.h>

/* Twelve cells long, so that from the start the far end returns no echo. */
static void raise_long_corridor(const char *fault)
{
    const char *map = scratch_file("long.txt", "##############\n#............#\n##############\n");
    raise_usb_stage(SETTINGS({"world", map}, {"start", "1,1"}, {"lamp", "12,1"},
                             {fault ? "fault" : NULL, fault}));
}

/* Within 25 mm and 3 degrees, in the long corridor. */
static void assert_on_grid(double x, double heading_degrees)
{
    const ppl_place place = truth().place;
    assert_between(300 * hypot(place.x - x, place.y - 1), 0, 25);
    assert_between(remainder(place.heading_degrees - heading_degrees, 360), -3, 3);
}

TEST(poor_motors_keep_to_the_grid)
{
    const char *const faults[] = {"overshoot", "sluggish", "uneven"};
    for (int mix = 1; mix < 8; mix++) {
        raise_long_corridor(NULL);
        for (int i = 0; i < 3; i++)
            set_fault(faults[i], mix >> i & 1);
        fake_hid.ms_per_report = 120;
        drive("r");
        for (int x = 2; x <= 9; x++) {
            drive("f");
            assert_on_grid(x, 90);
        }
        drive("llfrrrr");
        assert_on_grid(8, 270);
        assert_int_equal(truth().collisions, 0);
        strike_stage(NULL);
    }
}

TEST(stray_echoes_block_nothing_where_there_is_no_other)
{
    raise_long_corridor("ghosts");
    for (const char *move = "rfffffffff"; *move; move++) {
        drive((char[]){*move, '\0'});
        assert_false(stage.seen.blocked);
    }
    assert_place(10, 1, 90);
}

static int false_reports;

/* Something that is gone at once, such as a passing hand. */
static void pass_a_hand(void)
{
    ppl_ev3_room *room = &stage.emulator->machine.room;
    if (false_reports > 0 && !room->has_obstacle)
        ppl_ev3_room_obstruct(room);
    room->has_obstacle &= false_reports-- > 0;
}

TEST(one_false_reading_is_not_remembered)
{
    raise_long_corridor(NULL);
    drive("r");
    false_reports = 7; /* a glance, a survey and five samples */
    fake_hid.before_report = pass_a_hand;
    drive("f");
    assert_place(2, 1, 90);
}

TEST(a_move_forward_tests_a_false_wall_and_goes_through)
{
    raise_usb_stage(NULL);
    false_reports = 13; /* a glance and two readings */
    fake_hid.before_report = pass_a_hand;
    drive("f");
    assert_true(stage.seen.blocked);
    assert_int_equal(truth().moves, 0);
    drive("f");
    assert_string_equal(stage.seen.label, "0,-1,north");
    assert_place(0, 2, 0);
}

static void pass_a_hand_once_moving(void)
{
    if (truth().moves > 0)
        pass_a_hand();
}

TEST(a_false_alarm_in_mid_move_is_only_a_pause)
{
    raise_usb_stage(NULL);
    fake_hid.ms_per_report = 60;
    false_reports = 2;
    fake_hid.before_report = pass_a_hand_once_moving;
    drive("f");
    assert_int_equal(truth().moves, 2);
    assert_place(0, 2, 0);
}

static void jump_once_moving(void)
{
    if (truth().moves > 0) {
        stage.emulator->machine.outputs[EV3_LEFT_PORT].odometer += 1e6;
        fake_hid.before_report = NULL;
    }
}

TEST(an_odometer_that_jumps_in_mid_move_is_not_chased)
{
    raise_usb_stage(NULL);
    fake_hid.before_report = jump_once_moving;
    assert_refused(act(PPL_LEFT), PPL_E_RESTARTED, "lost its place");
    assert_int_equal(truth().moves, 1);
}

TEST(in_real_time_the_samples_of_a_reading_are_spread_out)
{
    raise_stage(SETTINGS({"speed", "1"}));
    drive("l");
    const double begun = ppl_clock_seconds();
    drive("f");
    assert_true(ppl_clock_seconds() - begun >= 4 * (0.02 + 0.005));
}

static const ppl_ev3_brick_type *true_type;
static ppl_ev3_brick_type patched;
static int medium_motors;

/* A rig, not yet open, whose brick has the callbacks in patched. */
static ppl_ev3_rig patchable_rig(void)
{
    build_usb_stage(NULL);
    ppl_ev3_rig rig = {.host = stage.host, .config = ppl_ev3_default_config()};
    assert_ok(ppl_ev3_open_direct("usb", NULL, &stage.host, &rig.brick, &why));
    true_type = rig.brick.type;
    patched = *true_type;
    rig.brick.type = &patched;
    return rig;
}

static ppl_status survey_medium_motors(void *self, ppl_ev3_survey *survey, ppl_error *error)
{
    const ppl_status status = true_type->survey(self, survey, error);
    for (int i = 0; i < medium_motors; i++)
        survey->types[EV3_SENSORS + EV3_LEFT_PORT + i] = EV3_MEDIUM_MOTOR;
    return status;
}

TEST(medium_motors_are_faster_and_one_alone_is_no_wheel)
{
    ppl_ev3_rig rig = patchable_rig();
    patched.survey = survey_medium_motors;
    medium_motors = 1;
    assert_refused(ppl_ev3_rig_open(&rig, &why), PPL_E_DISCONNECTED, "ports B and C differ");
    medium_motors = 2;
    assert_ok(ppl_ev3_rig_open(&rig, &why));
    /* A real one did 307 degrees a second at speed 20. */
    assert_between(20 * rig.pace, 300, 315);
    ppl_ev3_rig_close(&rig);
}

/* ev3dev's odometers are two files, and the wheels may turn between the two reads. */
static ppl_status sample_torn(void *self, const ppl_ev3_wiring *wiring, ppl_ev3_sample *sample,
                              ppl_error *error)
{
    const ppl_status status = true_type->sample(self, wiring, sample, error);
    if (sample->moving)
        sample->odometers[EV3_LEFT] /= 2;
    return status;
}

TEST(odometers_read_at_different_instants_do_not_bend_the_course)
{
    ppl_ev3_rig rig = patchable_rig();
    assert_ok(ppl_ev3_rig_open(&rig, &why));
    patched.sample = sample_torn;
    fake_hid.ms_per_report = 300;
    ppl_ev3_course course = {0};
    assert_ok(ppl_ev3_roll(&rig, &course, 300, NULL, &why));
    assert_close(course.mean[EV3_EAST_MM], 0, 1);
    assert_close(course.mean[EV3_SOUTH_MM], -300, 3);
    ppl_ev3_rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGED(poor_motors_keep_to_the_grid),
        STAGED(stray_echoes_block_nothing_where_there_is_no_other),
        STAGED(one_false_reading_is_not_remembered),
        STAGED(a_move_forward_tests_a_false_wall_and_goes_through),
        STAGED(a_false_alarm_in_mid_move_is_only_a_pause),
        STAGED(an_odometer_that_jumps_in_mid_move_is_not_chased),
        STAGED(in_real_time_the_samples_of_a_reading_are_spread_out),
        STAGED(medium_motors_are_faster_and_one_alone_is_no_wheel),
        STAGED(odometers_read_at_different_instants_do_not_bend_the_course),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
