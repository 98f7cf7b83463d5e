/* The driver against the firmware's own code, through a pseudo-terminal and a bad cable. */
#include "link/peers.h"

#include "firmware/romads/robot.c" // NOLINT(bugprone-suspicious-include): it is in no library

#include <ppl/explorer.h>
#include <ppl/run.h>
#include <pthread.h>
#include <stdio.h>

#define MOST_MOVES 1000

enum brownout { NEVER, BEFORE_MOVING, WHILE_MOVING, BEFORE_REPLYING };

/* A robot whose every move ends in a state of its own, so no reply can pass for another. */
struct rig {
    struct romads robot;
    struct romads_hardware hardware;
    uint32_t now, began;
    int8_t left, right;
    uint32_t line_after; /* milliseconds of going forward until a front sensor is dark */
    _Atomic uint32_t moves;
    struct {
        int8_t left, right;
        uint32_t milliseconds;
    } log[MOST_MOVES];

    const char *typed; /* in place of a cable */
    char said[256];
    ppl_stream *cable;
    ppl_random *noise;
    double fault_chance;
    uint32_t faults;
    _Atomic enum brownout brownout;
    _Atomic bool done;
    pthread_t thread;
};

static struct rig rig;

/* Only the rear sensors vary, so the way ahead is clear. */
static uint8_t state_after(uint32_t moves)
{
    return moves % 4;
}

/* Returns the byte, a damaged one, or -1 if it is lost. */
static int carry(unsigned char byte)
{
    if (ppl_random_uniform(rig.noise) >= rig.fault_chance)
        return byte;
    return ++rig.faults % 2 ? -1 : byte ^ 1 << ppl_random_below(rig.noise, 8);
}

static int rig_receive(void *user)
{
    (void)user;
    if (!rig.cable)
        return *rig.typed ? *rig.typed++ : -1;
    unsigned char byte = 0;
    size_t count = 0;
    const double deadline = rig.robot.phase == ROMADS_IDLE ? ppl_clock_seconds() + 0.002 : 0;
    return ppl_stream_read(rig.cable, 1, &byte, deadline, &count, NULL) ? -1 : carry(byte);
}

static void rig_send(void *user, size_t count, const char *bytes)
{
    (void)user;
    const size_t used = strlen(rig.said);
    if (!rig.cable)
        snprintf(rig.said + used, sizeof rig.said - used, "%.*s", (int)count, bytes);
    for (size_t i = 0; rig.cable && i < count; i++) {
        const int byte = carry(bytes[i]);
        if (byte >= 0)
            ppl_stream_write(rig.cable, 1, &(char){(char)byte}, ppl_clock_seconds() + 1, NULL);
    }
}

static uint32_t rig_milliseconds(void *user)
{
    (void)user;
    return rig.now;
}

static uint8_t rig_sense(void *user)
{
    (void)user;
    return state_after(rig.moves) | (rig.now - rig.began >= rig.line_after ? ROMADS_FRONT_LEFT : 0);
}

static void rig_drive(void *user, int8_t left, int8_t right)
{
    (void)user;
    if (rig.left)
        rig.log[rig.moves - 1].milliseconds = rig.now - rig.began;
    rig.left = left;
    rig.right = right;
    if (left) {
        rig.log[rig.moves].left = left;
        rig.log[rig.moves++].right = right;
        rig.began = rig.now;
    }
}

static void boot(void)
{
    static const char chatter[] = "\x14\x10\0\xFF"
                                  "boot v2\r\n3 ok state=15\r\nchecking flash";
    rig_send(NULL, sizeof chatter - 1, chatter);
    romads_start(&rig.robot, &rig.hardware);
}

static void *run_robot(void *unused)
{
    static const enum romads_phase phases[] = {[BEFORE_MOVING] = ROMADS_IDLE,
                                               [WHILE_MOVING] = ROMADS_MOVING,
                                               [BEFORE_REPLYING] = ROMADS_SETTLING};
    /* Like an Arduino, it starts when the port is opened, and misses what is sent meanwhile. */
    while (!rig.done && rig_receive(NULL) < 0)
        continue;
    for (boot(); !rig.done; rig.now++) {
        if (rig.brownout != NEVER && rig.robot.phase == phases[rig.brownout]) {
            boot();
            rig.brownout = NEVER;
        }
        romads_poll(&rig.robot);
    }
    return unused;
}

static void build_rig(void)
{
    /* The clock wraps round during the first move. */
    rig = (struct rig){.hardware = {rig_receive,
                                    rig_send,
                                    rig_milliseconds,
                                    rig_sense,
                                    rig_drive,
                                    NULL,
                                    {50, 20, 21, 40},
                                    3},
                       .now = UINT32_MAX - 40,
                       .began = UINT32_MAX - 40,
                       .line_after = UINT32_MAX};
    romads_start(&rig.robot, &rig.hardware);
}

static ppl_body *connect_rig(double fault_chance)
{
    build_rig();
    rig.fault_chance = fault_chance;
    assert_ok(ppl_random_new((ppl_seed){1, 0}, 0, &rig.noise, &why));
    assert_ok(ppl_stream_open_pty(NULL, &rig.cable, &why));
    assert_int_equal(pthread_create(&rig.thread, NULL, run_robot, NULL), 0);

    char spec[64];
    snprintf(spec, sizeof spec, "romads:%s", ppl_stream_name(rig.cable));
    const ppl_host host = {.size = sizeof host, .kinds = ppl_link_kinds()};
    const ppl_setting settings[] = {{"retry-interval", "0.005"}, {0}};
    ppl_body *body = NULL;
    assert_ok(ppl_body_open(spec, settings, (ppl_seed){0}, &host, &body, &why));
    return body;
}

static void disconnect_rig(ppl_body *body)
{
    ppl_body_free(body);
    rig.done = true;
    pthread_join(rig.thread, NULL);
    ppl_stream_free(rig.cable);
    ppl_random_free(rig.noise);
    assert_true(rig.left == 0 && rig.right == 0);
}

/* Returns what the firmware says within the time. */
static const char *type(const char *text, int milliseconds)
{
    rig.typed = text;
    rig.said[0] = '\0';
    for (; *rig.typed || milliseconds-- > 0; rig.now++)
        romads_poll(&rig.robot);
    return rig.said;
}

TEST(the_robot_is_described_and_named)
{
    ppl_body *const body = connect_rig(0);
    assert_int_equal(ppl_body_describe(body)->traits, PPL_BODY_PHYSICAL | PPL_BODY_HIDDEN_STATE);
    assert_string_equal(ppl_body_state_name(body, ROMADS_FRONT_LEFT), "1000");
    assert_string_equal(ppl_body_state_name(body, ROMADS_FRONT_RIGHT | ROMADS_REAR_RIGHT), "0101");
    assert_string_equal(ppl_body_action_name(body, ROMADS_RIGHT), "right");
    assert_string_equal(ppl_body_action_name(body, ROMADS_ABOUT_FACE), "about-face");
    disconnect_rig(body);
}

TEST(a_bad_cable_neither_repeats_a_move_nor_alters_a_reading)
{
    enum { STEPS = 400 };
    ppl_body *const body = connect_rig(0.02);
    ppl_observation seen;
    assert_ok(ppl_body_reset(body, &seen, &why));
    for (uint32_t step = 0; step < STEPS; step++) {
        assert_ok(ppl_body_act(body, step / 3 % 4, &seen, &why));
        assert_int_equal(seen.state, state_after(step + 1));
    }
    disconnect_rig(body);

    assert_true(rig.faults > 200);
    assert_int_equal(rig.moves, STEPS);
    for (uint32_t step = 0; step < STEPS; step++) {
        const uint32_t action = step / 3 % 4;
        assert_int_equal(rig.log[step].milliseconds, rig.hardware.action_milliseconds[action]);
        assert_int_equal(rig.log[step].left, action == ROMADS_LEFT ? -1 : 1);
        assert_int_equal(rig.log[step].right, action % 2 ? -1 : 1);
    }
}

TEST(a_reset_in_mid_run_loses_that_step_and_no_other)
{
    ppl_body *const body = connect_rig(0.01);
    ppl_observation seen;
    uint32_t moves = 0;
    for (int round = 0; round < 30; round++) {
        const enum brownout when = BEFORE_MOVING + round % 3;
        assert_ok(ppl_body_reset(body, &seen, &why));
        assert_int_equal(seen.state, state_after(moves));
        assert_ok(ppl_body_act(body, ROMADS_LEFT, &seen, &why));
        assert_int_equal(seen.state, state_after(++moves));

        rig.brownout = when;
        while (rig.brownout == BEFORE_MOVING)
            sched_yield();
        assert_refused(ppl_body_act(body, ROMADS_FORWARD, &seen, &why), PPL_E_RESTARTED,
                       "restarted");
        assert_null(ppl_body_latest(body));
        moves += when != BEFORE_MOVING;
        assert_int_equal(rig.moves, moves);
    }
    disconnect_rig(body);
}

/* Checks that the step spans one move of the robot, and spoils the one after every third. */
static ppl_status dip_the_power(void *restarts, const ppl_step *step, ppl_error *error)
{
    (void)error;
    assert_int_equal(step->before->state, state_after(rig.moves - 1));
    assert_int_equal(step->after->state, state_after(rig.moves));
    *(uint32_t *)restarts += step->restarts;
    if (step->progress->steps % 3 == 0)
        rig.brownout = step->progress->steps % 2 ? WHILE_MOVING : BEFORE_REPLYING;
    return PPL_OK;
}

TEST(a_run_goes_on_through_resets_and_learns_nothing_false)
{
    ppl_body *const body = connect_rig(0.01);
    ppl_agent *agent = NULL;
    assert_ok(ppl_agent_new(ppl_explorer_type(), ppl_body_describe(body), NULL, (ppl_seed){1, 0},
                            &agent, &why));
    uint32_t restarts = 0;
    const ppl_run_options options = {
        .size = sizeof options, .steps = 31, .on_step = dip_the_power, .user = &restarts};
    assert_ok(ppl_run(agent, body, &options, &why));
    assert_int_equal(ppl_agent_progress(agent)->steps, 31);
    assert_int_equal(restarts, 10);
    assert_int_equal(rig.moves, 41);
    ppl_agent_free(agent);
    disconnect_rig(body);
}

TEST(forward_stops_at_a_dark_line_and_does_not_start_on_one)
{
    build_rig();
    type("1 hello *E648\n", 0);
    rig.line_after = 30;
    assert_string_equal(type("2 act 0 *B856\n", 100), "2 ok state=9 *6B36\n");
    assert_int_equal(rig.log[0].milliseconds, 30);
    assert_string_equal(type("3 act 0 *0037\n", 100), "3 ok state=9 *6843\n");
    assert_int_equal(rig.moves, 1);
    rig.line_after = 0;
    type("4 act 3 *2910\n", 100);
    assert_int_equal(rig.log[1].milliseconds, 40);
}

TEST(a_move_is_cut_short_by_stop_but_not_by_its_own_repeat)
{
    build_rig();
    type("1 hello *E648\n", 0);
    assert_string_equal(type("2 act 0 *B856\n2 act 0 *B856\n", 0), "");
    assert_int_equal(rig.left, 1);
    assert_string_equal(type("3 stop *5F2A\n", 100), "3 ok *73EA\n");
    assert_true(rig.moves == 1 && rig.left == 0 && rig.log[0].milliseconds < 50);
}

TEST(the_firmware_refuses_what_it_does_not_know)
{
    build_rig();
    assert_string_equal(type("0 act 0 *D8B5\n", 0), "0 error restarted *B9C9\n");
    assert_string_equal(type("4294967295 hello *E1CD\n", 0),
                        "4294967295 ok ppl-body 1 states=16 actions=4 traits=hidden-state *3980\n");
    assert_string_equal(type("2 act 4 *F8D2\n", 0), "2 error no such action *2C8D\n");
    assert_string_equal(type("3 dance *1865\n", 0), "3 error no such request *94C2\n");
    assert_string_equal(type("4 act 0\n4 act 00000000000000000000000000000000000000 *8EDB\n", 0),
                        "");
    assert_int_equal(rig.moves, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_robot_is_described_and_named),
        cmocka_unit_test(a_bad_cable_neither_repeats_a_move_nor_alters_a_reading),
        cmocka_unit_test(a_reset_in_mid_run_loses_that_step_and_no_other),
        cmocka_unit_test(a_run_goes_on_through_resets_and_learns_nothing_false),
        cmocka_unit_test(forward_stops_at_a_dark_line_and_does_not_start_on_one),
        cmocka_unit_test(a_move_is_cut_short_by_stop_but_not_by_its_own_repeat),
        cmocka_unit_test(the_firmware_refuses_what_it_does_not_know),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
