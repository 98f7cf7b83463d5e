/* The robot as a body: it agrees with the simulated light world, over every transport. */
#include "fake_hid.h"
#include "stage.h"

#include <ppl/conformance.h>
#include <string.h>

static void assert_same(const ppl_observation *simulated)
{
    assert_memory_equal(&stage.seen.pose, &simulated->pose, sizeof simulated->pose);
    assert_int_equal(stage.seen.light, simulated->light);
    assert_int_equal(stage.seen.blocked, simulated->blocked);
    assert_int_equal(stage.seen.episode_end, simulated->episode_end);
}

/* An agent learns on the robot, and the simulation is given the same actions beside it. */
static void run_beside_simulation(const char *spec, const ppl_setting *settings,
                                  const char *learner, int trials)
{
    ppl_body *twin = NULL;
    ppl_agent *agent = NULL;
    ppl_observation simulated;
    assert_ok(open_robot(spec, settings));
    assert_ok(ppl_body_open("corridors", settings, (ppl_seed){0}, NULL, &twin, &why));
    assert_ok(ppl_agent_new(ppl_agent_type_named(learner), ppl_body_describe(stage.body), NULL,
                            (ppl_seed){1, 0}, &agent, &why));
    for (int trial = 0; trial < trials; trial++) {
        assert_ok(reset());
        assert_ok(ppl_body_reset(twin, &simulated, &why));
        assert_same(&simulated);
        assert_ok(ppl_agent_begin(agent, &stage.seen, &why));
        for (int step = 0; !stage.seen.episode_end; step++) {
            assert_true(step < 2000);
            uint32_t action = 0;
            assert_ok(ppl_agent_choose(agent, &action, &why));
            assert_ok(act(action));
            assert_ok(ppl_body_act(twin, action, &simulated, &why));
            assert_same(&simulated);
            assert_ok(ppl_agent_observe(agent, action, &stage.seen, &why));
        }
    }
    ppl_agent_free(agent);
    ppl_body_free(twin);
    assert_int_equal(truth().collisions, 0);
    assert_int_equal(truth().hazards, 0);
}

static void run_the_experiment(const char *spec, const char *learner)
{
    run_beside_simulation(spec, NULL, learner, 45);
    assert_int_equal(stage.prompt_count, 47);
    assert_non_null(strstr(stage.prompts[15], "Trial 15: switch"));
    assert_non_null(strstr(stage.prompts[33], "Trial 32: switch"));
}

TEST(the_experiment_runs_over_tcp)
{
    build_stage(NULL);
    serve_stage();
    run_the_experiment(NULL, "dirichlet-q");
}

TEST(the_experiment_runs_over_a_serial_line)
{
    build_stage(SETTINGS({"pty", "yes"}, {"speed", "1e4"}, {"fault", "dropouts"}));
    serve_stage();
    run_the_experiment(NULL, "context");
}

TEST(the_experiment_runs_over_usb)
{
    build_usb_stage(SETTINGS({"fault", "merge"}));
    fake_hid.ms_per_report = 1000;
    run_the_experiment("ev3:usb", "context");
}

TEST(the_experiment_runs_on_ev3dev)
{
    build_stage(SETTINGS({"ev3dev", scratch_path("sys")}, {"speed", "1e4"}));
    serve_stage();
    run_the_experiment(NULL, "context");
}

TEST(categories_and_flips_mean_what_they_do_in_the_simulation)
{
    build_stage(SETTINGS({"speed", "1e4"}));
    serve_stage();
    /* Each new body asks for the first lamp again. */
    const char *const cases[][2] = {{"2", "1"}, {"7", "2,3"}, {"256", "none"}};
    for (int i = 0; i < 3; i++) {
        run_beside_simulation(NULL, SETTINGS({"categories", cases[i][0]}, {"flip", cases[i][1]}),
                              "context", 4);
        close_robot();
    }
}

TEST(the_experiment_runs_with_poor_motors_and_false_echoes)
{
    build_stage(SETTINGS({"speed", "1e4"}, {"fault", "sluggish"}, {"fault", "uneven"},
                         {"fault", "overshoot"}, {"fault", "ghosts"}, {"fault", "dropouts"}));
    serve_stage();
    run_the_experiment(NULL, "dirichlet-q");
}

TEST(a_later_first_trial_gets_its_lamp_and_the_flips_that_remain)
{
    for (int ev3dev = 0; ev3dev < 2; ev3dev++) {
        build_stage(SETTINGS({"lamp", "2,3"}, {"lamp", "0,0"}, {"lamp", "1,3"},
                             {ev3dev ? "ev3dev" : NULL, scratch_path("sys")}));
        serve_stage();
        assert_ok(open_robot(NULL, SETTINGS({"flip", "3,6,8"}, {"first-trial", "7"})));
        assert_ok(reset());
        assert_int_equal(stage.prompt_count, 1);
        assert_non_null(strstr(stage.prompts[0], "Trial 7: light lamp 3"));
        assert_int_equal(truth().lamp, 2);
        assert_ok(reset());
        assert_non_null(strstr(stage.prompts[2], "Trial 8: switch"));
        assert_int_equal(truth().lamp, 0);
        strike_stage(NULL);
    }
}

TEST(it_passes_the_conformance_suite)
{
    raise_stage(NULL);
    assert_ok(ppl_body_check(stage.body, 100, (ppl_seed){0}, &why));
}

TEST(the_emulator_takes_any_map)
{
    raise_stage(SETTINGS({"world", scratch_file("hall.txt", "#####\n#...#\n#...#\n#####\n")},
                         {"start", "3,2"}, {"lamp", "1,1"}));
    drive("flf");
    assert_string_equal(stage.seen.label, "-1,-1,west");
    assert_int_equal(stage.seen.light, 1);
    drive("f");
    assert_true(stage.seen.episode_end && stage.seen.blocked);
}

TEST(it_describes_itself_and_its_brick)
{
    raise_stage(NULL);
    const ppl_body_info *info = ppl_body_describe(stage.body);
    assert_true(info->traits & PPL_BODY_PHYSICAL);
    assert_int_equal(info->states, 0);
    assert_string_equal(ppl_body_action_name(stage.body, PPL_LEFT), "left");

    ppl_ev3_report report = {0};
    assert_refused(ppl_ev3_inspect(stage.body, &report, &why), PPL_E_ARGUMENT, "size");
    report.size = sizeof report;
    assert_ok(ppl_ev3_inspect(stage.body, &report, &why));
    assert_null(report.ports[0].device);
    assert_string_equal(report.ports[2].device, "colour sensor");
    assert_string_equal(report.ports[6].name, "C");
    assert_string_equal(report.ports[6].role, "right wheel");
    assert_true(report.battery_volts == 7.5);
    assert_int_equal(truth().moves, 0);

    close_robot();
    assert_ok(open_robot("corridors", NULL));
    assert_refused(ppl_ev3_inspect(stage.body, &report, &why), PPL_E_UNSUPPORTED, "not an EV3");
}

TEST(a_prompt_that_fails_does_not_use_up_a_trial)
{
    raise_stage(NULL);
    stage.answer = PPL_E_INTERRUPTED;
    assert_refused(reset(), PPL_E_INTERRUPTED, "no one came");
    stage.answer = PPL_OK;
    assert_ok(reset());
    assert_string_equal(stage.prompts[1], stage.prompts[2]);
    assert_non_null(strstr(stage.prompts[0], "calibrate"));
}

TEST(a_start_as_bright_as_the_lamp_is_refused)
{
    build_stage(SETTINGS({"dark-percent", "90"}));
    serve_stage();
    assert_ok(open_robot(NULL, NULL));
    assert_refused(reset(), PPL_E_UNREACHABLE, "90%, is too bright");
}

TEST(swapped_and_reversed_motors_follow_the_config)
{
    build_stage(NULL);
    serve_stage();
    /* The emulated robot's left wheel is on B, so this config turns it the wrong way. */
    const char *swapped = scratch_file("swapped.conf", "left-motor = C\n");
    assert_ok(open_robot(NULL, SETTINGS({"config", swapped})));
    assert_ok(reset());
    drive("r");
    assert_place(0, 3, 270);
    close_robot();

    const char *both = scratch_file("both.conf", "right-motor = B\nreversed = yes\n");
    assert_ok(open_robot(NULL, SETTINGS({"config", both})));
    assert_ok(reset());
    drive("r");
    assert_place(0, 3, 90);
}

TEST(bad_specs_and_settings_are_refused_with_the_choices)
{
    build_stage(NULL);
    const char *const specs[] = {"ev3", "ev3:", "ev3:usb:1", "ev3:tcp", "ev3:tcp:", "ev3:wlan"};
    for (int i = 0; i < 6; i++)
        assert_refused(open_robot(specs[i], NULL), PPL_E_ARGUMENT, "ev3:serial:DEVICE");
    const char *const flips[] = {"", "0", "3,3", "3,", "x", "4294967308"};
    for (int i = 0; i < 6; i++)
        assert_refused(open_robot(NULL, SETTINGS({"flip", flips[i]})), PPL_E_ARGUMENT, "15,32");
}

TEST(missing_parts_are_named)
{
    build_stage(SETTINGS({"fault", "no-distance"}));
    serve_stage();
    assert_refused(open_robot(NULL, NULL), PPL_E_DISCONNECTED, "needs one ultrasonic sensor");
    set_fault("no-distance", false);
    const char *same = scratch_file("same.conf", "left-motor = B\nright-motor = B\n");
    assert_refused(open_robot(NULL, SETTINGS({"config", same})), PPL_E_ARGUMENT, "same port");
    const char *doubt = scratch_file("doubt.conf", "left-motor = A\n");
    assert_refused(open_robot(NULL, SETTINGS({"config", doubt})), PPL_E_ARGUMENT, "right-motor");
    const char *wrong = scratch_file("wrong.conf", "light-sensor = 4\n");
    assert_refused(open_robot(NULL, SETTINGS({"config", wrong})), PPL_E_DISCONNECTED,
                   "port 4 (found: ultrasonic sensor)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGED(the_experiment_runs_over_tcp),
        STAGED(the_experiment_runs_over_a_serial_line),
        STAGED(the_experiment_runs_over_usb),
        STAGED(the_experiment_runs_on_ev3dev),
        STAGED(categories_and_flips_mean_what_they_do_in_the_simulation),
        STAGED(the_experiment_runs_with_poor_motors_and_false_echoes),
        STAGED(a_later_first_trial_gets_its_lamp_and_the_flips_that_remain),
        STAGED(it_passes_the_conformance_suite),
        STAGED(the_emulator_takes_any_map),
        STAGED(it_describes_itself_and_its_brick),
        STAGED(a_prompt_that_fails_does_not_use_up_a_trial),
        STAGED(a_start_as_bright_as_the_lamp_is_refused),
        STAGED(swapped_and_reversed_motors_follow_the_config),
        STAGED(bad_specs_and_settings_are_refused_with_the_choices),
        STAGED(missing_parts_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
