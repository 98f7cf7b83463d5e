/* The driver in a room that is not as its config says. Whole experiments are in test_study.sh. */
#include "ev3/config.h"
#include "fake_hid.h"
#include "stage.h"

#include <string.h>

static ppl_ev3_room *room(void)
{
    return &stage.emulator->machine.room;
}

/* A robot with no config, so that it keeps to the walls. */
static void raise_robot(const ppl_setting *emulator, const ppl_setting *robot)
{
    build_usb_stage(emulator);
    assert_ok(open_robot("ev3:usb", robot));
    assert_ok(reset());
}

static double degrees_off_north(void)
{
    return fabs(remainder(truth().place.heading_degrees, 360));
}

TEST(errors_do_not_add_up_with_a_track_4_percent_off)
{
    raise_robot(SETTINGS({"track-mm", "125"}, {"wheel-mismatch", "1"}), NULL);
    for (int lap = 0; lap < 6; lap++)
        drive("fffrrfffrr");
    assert_int_equal(truth().collisions, 0);
    assert_place(0, 3, 0);
}

TEST(turning_on_the_spot_does_not_lose_the_heading)
{
    raise_robot(SETTINGS({"track-mm", "124"}), NULL);
    for (int round = 0; round < 20; round++)
        drive("rrrr");
    assert_between(degrees_off_north(), 0, 10);
}

TEST(a_gyro_shows_a_slip_that_the_wheels_do_not)
{
    const char *blind = scratch_file("blind.conf", "keep-to-walls = no\n");
    double off[2];
    for (int gyro = 0; gyro < 2; gyro++) {
        raise_robot(SETTINGS({"gyro", gyro ? "yes" : "no"}, {"track-mm", "128"}),
                    SETTINGS({"config", blind}));
        drive("rrrrrrrr");
        off[gyro] = degrees_off_north();
        strike_stage(NULL);
    }
    assert_between(off[0], 40, 50);
    assert_between(off[1], 0, off[0] * 2 / 3);
}

TEST(a_room_that_brightens_at_a_wall_ends_no_trial)
{
    raise_robot(NULL, NULL);
    drive("ff");
    room()->dark_percent = 60;
    drive("f");
    assert_true(stage.seen.blocked && !stage.seen.episode_end);
    drive("rr");
    assert_int_equal(stage.seen.light, 0);
}

TEST(a_lamp_that_is_just_out_of_view_is_looked_for)
{
    const char *blind = scratch_file("blind.conf", "keep-to-walls = no\n");
    raise_robot(SETTINGS({"point-lamps", "yes"}, {"lamp-percent", "50"}, {"lamp", "0,0"}),
                SETTINGS({"config", blind}));
    drive("ff");
    room()->x = 0.18;
    drive("f");
    assert_true(stage.seen.episode_end);
}

TEST(a_wall_that_is_near_but_behind_the_next_cell_ends_no_trial)
{
    raise_usb_stage(SETTINGS({"lamp", "0,0"}));
    drive("f");
    room()->y -= 0.2;
    drive("f");
    assert_true(stage.seen.blocked && !stage.seen.episode_end);
}

TEST(a_wall_too_near_to_echo_is_not_taken_for_open_space)
{
    raise_robot(SETTINGS({"echo-cone", "20"}), NULL);
    room()->x = -0.18;
    drive("l");
    assert_true(stage.seen.blocked);
}

static ppl_status wander(void)
{
    ppl_status status = PPL_OK;
    for (int i = 0; i < 60 && status == PPL_OK; i++)
        status = act(i % 4 < 2 ? PPL_FORWARD : PPL_LEFT);
    return status;
}

TEST(a_lost_robot_tells_a_person_why_and_begins_the_same_trial_again)
{
    raise_robot(SETTINGS({"fault", "no-echo"}), NULL);
    assert_refused(wander(), PPL_E_RESTARTED, "lost its place");
    assert_false(truth().running);
    assert_int_equal(truth().collisions, 0);
    assert_non_null(strstr(stage.prompts[1], "Trial 1 is broken off"));
    assert_non_null(strstr(stage.prompts[1], "no echo from a wall"));
    assert_ok(reset());
    assert_non_null(strstr(stage.prompts[2], "Trial 1: carry"));
}

TEST(a_seeker_that_has_searched_everywhere_asks_a_person_before_it_gives_up)
{
    raise_robot(SETTINGS({"world", scratch_file("shut.txt", "..\n##\n..\nS.\n")}, {"lamp", "0,0"}),
                NULL);
    ppl_agent *agent = NULL;
    assert_ok(ppl_agent_new(ppl_context_agent_type(), ppl_body_describe(stage.body), NULL,
                            (ppl_seed){1, 0}, &agent, &why));
    const ppl_run_options one_trial = {.size = sizeof one_trial, .episodes = 1};
    assert_refused(ppl_run(agent, stage.body, &one_trial, &why), PPL_E_UNREACHABLE, "every cell");
    int asked = 0;
    for (int i = 0; i < stage.prompt_count; i++)
        asked +=
            strstr(stage.prompts[i], "is broken off, because the lit lamp is unreachable") != NULL;
    assert_int_equal(asked, 2);
    assert_int_equal(ppl_agent_progress(agent)->episodes, 3);
    assert_true(ppl_agent_progress(agent)->episode_steps > 0);
    assert_false(truth().running);
    ppl_agent_free(agent);
}

TEST(a_robot_that_was_shoved_off_the_grid_says_so)
{
    const char *hall = scratch_file("hall.txt", "G..\n...\n...\n...\n...\n.S.\n");
    raise_robot(SETTINGS({"world", hall}), NULL);
    drive("ff");
    room()->x += 0.5;
    assert_refused(wander(), PPL_E_RESTARTED, "not where its cells end");
}

TEST(a_trial_has_a_limit_and_so_have_its_attempts)
{
    raise_robot(NULL, SETTINGS({"trial-steps", "2"}));
    for (int attempt = 1; attempt <= 3; attempt++) {
        drive("lr");
        assert_refused(act(PPL_LEFT), attempt < 3 ? PPL_E_RESTARTED : PPL_E_UNREACHABLE,
                       "not found the lamp in 2 steps");
        assert_ok(reset());
    }
}

static ppl_status calibrate(const ppl_setting *emulator, ppl_ev3_config *config)
{
    build_usb_stage(emulator);
    char text[PPL_EV3_CONFIG_BYTES];
    const ppl_status status = ppl_ev3_calibrate("ev3:usb", NULL, NULL, &stage.host, text, &why);
    *config = ppl_ev3_default_config();
    return status != PPL_OK ? status
                            : ppl_ev3_config_parse(config, "text", strlen(text), text, &why);
}

TEST(calibration_measures_the_wheels_and_the_track)
{
    ppl_ev3_config config;
    assert_ok(calibrate(SETTINGS({"track-mm", "126"}, {"wheel-mm", "55"}), &config));
    assert_close(config.track_mm, 126, 1);
    assert_close(config.wheel_mm, 55, 0.3);
    assert_close(config.sensor_mm, 70, 3);
    assert_true(config.measured && config.lamps_at_walls);
    assert_int_equal(truth().collisions, 0);
}

TEST(calibration_refuses_a_second_lamp_that_cannot_work)
{
    ppl_ev3_config config;
    assert_refused(calibrate(SETTINGS({"lamp", "2,3"}, {"lamp", "0,1"}), &config),
                   PPL_E_UNREACHABLE, "stand the lamp against a wall");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGED(errors_do_not_add_up_with_a_track_4_percent_off),
        STAGED(turning_on_the_spot_does_not_lose_the_heading),
        STAGED(a_gyro_shows_a_slip_that_the_wheels_do_not),
        STAGED(a_room_that_brightens_at_a_wall_ends_no_trial),
        STAGED(a_lamp_that_is_just_out_of_view_is_looked_for),
        STAGED(a_wall_that_is_near_but_behind_the_next_cell_ends_no_trial),
        STAGED(a_wall_too_near_to_echo_is_not_taken_for_open_space),
        STAGED(a_lost_robot_tells_a_person_why_and_begins_the_same_trial_again),
        STAGED(a_seeker_that_has_searched_everywhere_asks_a_person_before_it_gives_up),
        STAGED(a_robot_that_was_shoved_off_the_grid_says_so),
        STAGED(a_trial_has_a_limit_and_so_have_its_attempts),
        STAGED(calibration_measures_the_wheels_and_the_track),
        STAGED(calibration_refuses_a_second_lamp_that_cannot_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
