/* The emulator's real room has the flaws that it claims. */
#include "ev3/emulator/senses.h"
#include "stage.h"

#include <stdio.h>

static ppl_ev3_room *room(void)
{
    return &stage.emulator->machine.room;
}

static double odometer(int port)
{
    return stage.emulator->machine.outputs[port].odometer;
}

static void build_seeded(unsigned seed, const char *name, const char *value)
{
    char text[16];
    snprintf(text, sizeof text, "%u", seed);
    build_stage(SETTINGS({"seed", text}, {name, value}));
}

TEST(a_short_slow_move_is_lost_to_friction)
{
    build_stage(SETTINGS({"friction", "10"}));
    command("00 00 B1 00 06 05 82 C8 00 82 C8 00 01"); /* 10 degrees, for an exact motor */
    pass_ms(1000);
    assert_between(odometer(EV3_LEFT_PORT), 0, 4);
}

/* The mean difference between the wheels after about 600 degrees. */
static double mean_gap(const char *move)
{
    double sum = 0;
    for (unsigned seed = 0; seed < 20; seed++) {
        build_seeded(seed, "friction", "20");
        command(move);
        pass_ms(3000);
        assert_between(odometer(EV3_LEFT_PORT), 570, 620);
        sum += fabs(odometer(EV3_LEFT_PORT) - odometer(EV3_RIGHT_PORT));
        strike_stage(NULL);
    }
    return sum / 20;
}

TEST(only_a_move_by_degrees_holds_the_wheels_together)
{
    assert_between(mean_gap("00 00 B0 00 06 1E 00 82 58 02 01"), 0, 1.5);
    assert_between(mean_gap("00 00 B1 00 06 1E 00 82 D0 07 01"), 2, 20);
}

TEST(a_motor_read_in_mode_2_gives_its_speed)
{
    build_stage(NULL);
    command("00 00 B1 00 06 1E 00 82 D0 07 01");
    assert_sent("03 00 01 00 02");
    pass_ms(500);
    command("04 00 99 1C 00 11 00 02 01 60");
    assert_sent("07 00 01 00 02 1E 00 00 00");
}

TEST(a_point_lamp_falls_with_the_square_saturates_and_leaves_the_view)
{
    build_stage(SETTINGS({"point-lamps", "yes"}, {"lamp", "0,0"}, {"dark-percent", "0"}));
    const int percents[] = {100, 31, 10, 5};
    for (int cells = 0; cells < 4; cells++) {
        room()->y = cells;
        assert_int_equal(ppl_ev3_sense_light(room(), 0), percents[cells]);
    }
    room()->y = 1;
    room()->radians = 0.6;
    assert_in_range(ppl_ev3_sense_light(room(), 0), 1, 2);
}

TEST(a_wall_answers_from_its_nearest_point_and_only_within_the_cone)
{
    build_stage(SETTINGS({"echo-cone", "20"}));
    assert_int_equal(ppl_ev3_sense_echo(room(), 0), 980);
    room()->radians = 0.3;
    assert_int_equal(ppl_ev3_sense_echo(room(), 0), 983);
    room()->radians = 0.4;
    assert_int_equal(ppl_ev3_sense_echo(room(), 0), 2550);

    /* The corner of the two corridors is heard before the wall behind it. */
    room()->x = 0.1;
    room()->y = 1;
    room()->radians = M_PI;
    assert_int_equal(ppl_ev3_sense_echo(room(), 0), 398);
}

TEST(the_end_of_a_wall_can_be_hit)
{
    build_stage(NULL);
    room()->x = 0.25;
    command("00 00 B1 00 06 1E 00 82 D0 07 01");
    pass_ms(3000);
    assert_int_equal(truth().collisions, 1);
    assert_between(truth().place.y, 2.6, 2.7);
}

TEST(a_person_places_the_robot_with_the_stated_spread)
{
    build_stage(SETTINGS({"room", "real"}));
    double degrees = 0;
    double mm = 0;
    for (int i = 0; i < 2000; i++) {
        ppl_ev3_room_attend(room(), EV3_CALL_CARRY);
        degrees += pow(room()->radians / EV3_RADIANS_PER_DEGREE, 2) / 2000;
        mm += pow(300 * room()->x, 2) / 2000;
    }
    assert_close(sqrt(degrees), 3, 0.2);
    assert_close(sqrt(mm), 10, 0.7);
}

TEST(a_flaw_that_is_given_overrides_the_real_room)
{
    build_stage(SETTINGS({"size-error", "0"}, {"room", "real"}));
    assert_true(room()->track_mm == 120 && room()->mismatch != 0);
}

TEST(it_tells_where_each_trial_ended)
{
    raise_stage(NULL);
    ppl_ev3_ending end;
    assert_false(ppl_ev3_emulator_ending(stage.emulator, 0, &end));
    drive("rff");
    assert_ok(reset());
    drive("f");
    hold_stage();
    assert_int_equal(truth().trials, 1);
    assert_true(ppl_ev3_emulator_ending(stage.emulator, 0, &end));
    assert_true(end.x == 2 && end.y == 3 && end.at_lamp);
    assert_true(ppl_ev3_emulator_ending(stage.emulator, 1, &end));
    assert_true(end.x == 0 && end.y == 2 && !end.at_lamp);
    assert_false(ppl_ev3_emulator_ending(stage.emulator, 2, &end));
    serve_stage();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGED(a_short_slow_move_is_lost_to_friction),
        STAGED(only_a_move_by_degrees_holds_the_wheels_together),
        STAGED(a_motor_read_in_mode_2_gives_its_speed),
        STAGED(a_point_lamp_falls_with_the_square_saturates_and_leaves_the_view),
        STAGED(a_wall_answers_from_its_nearest_point_and_only_within_the_cone),
        STAGED(the_end_of_a_wall_can_be_hit),
        STAGED(a_person_places_the_robot_with_the_stated_spread),
        STAGED(a_flaw_that_is_given_overrides_the_real_room),
        STAGED(it_tells_where_each_trial_ended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
