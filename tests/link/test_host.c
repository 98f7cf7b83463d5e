/* The host's end, against replies written out by hand. Checksums are from Python's crc_hqx. */
#include "link/peers.h"
#include "support/faults.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define HELLO "1 ok ppl-body 1 states=16 actions=4\n"
#define GRID_HELLO "1 ok ppl-body 1 actions=3 categories=3 traits=pose,obstacle,reward,episodes\n"

static const ppl_setting impatient[] = {{"timeout", "1"}, {"retry-interval", "0.01"}, {0}};
static ppl_body *body;
static ppl_observation seen;
static int far_end = -1;
static _Atomic bool interrupted;

static void hang_up(void)
{
    close(far_end);
    ppl_body_free(body);
    body = NULL;
    far_end = -1;
}

static ppl_status open_script(const char *script, ppl_framing framing, const ppl_setting *settings)
{
    hang_up();
    const ppl_host host = host_watching(&interrupted);
    return ppl_link_open(scripted_stream(script, &host, &far_end), framing, settings, &body, &why);
}

static ppl_status open_and_reset(const char *script)
{
    const ppl_status status = open_script(script, PPL_FRAMING_PLAIN, NULL);
    return status == PPL_OK ? ppl_body_reset(body, &seen, &why) : status;
}

TEST(the_documented_conversation_is_spoken_exactly)
{
    assert_ok(open_and_reset(HELLO "2 ok state=0\n3 ok state=5\n4 ok\n"));
    assert_ok(ppl_body_act(body, 2, &seen, &why));
    assert_int_equal(seen.state, 5);
    assert_ok(ppl_body_stop(body, &why));
    assert_ok(ppl_body_stop(body, &why));
    assert_string_equal(heard_by(far_end), "1 hello\n2 reset\n3 act 2\n4 stop\n");
    const ppl_body_info *const info = ppl_body_describe(body);
    assert_int_equal(info->states, 16);
    assert_int_equal(info->actions, 4);
    assert_int_equal(info->traits, PPL_BODY_PHYSICAL);
}

TEST(comments_other_numbers_unknown_keys_and_loose_spacing_are_passed_over)
{
    assert_ok(open_and_reset("# starting\n\n\r\n 1\tok  ppl-body 1 colour=red actions=4 states=16 "
                             "traits=wings,simulated \r\n1 ok state=1\n99 error late\n"
                             "2 ok x=1.5 light=dim mood state=7 \r\n"));
    assert_int_equal(seen.state, 7);
    assert_int_equal(ppl_body_describe(body)->traits, 0);
}

TEST(a_state_without_a_bound_is_any_word)
{
    assert_ok(open_and_reset("1 ok ppl-body 1 actions=2\n2 ok state=a=50%off%41%20é%\n"));
    assert_string_equal(seen.label, "a=50%off%41 é%");
}

#define SENSOR_HELLO                                                                               \
    "1 ok ppl-body 1 actions=3 sensor=door:2 sensor=a:b%20c:-1.2..0.6 sensor=light:real\n"

TEST(sensors_are_described_and_read)
{
    assert_ok(
        open_and_reset(SENSOR_HELLO "2 ok values=0,-0.52,311\n3 ok values=1,7e-3, state=s\n"));
    const ppl_sensor *const sensors = ppl_body_describe(body)->sensors;
    assert_string_equal(sensors[1].name, "a:b c");
    assert_true(sensors[0].levels == 2 && sensors[1].low == -1.2 && sensors[1].high == 0.6);
    assert_true(sensors[2].levels == 0 && sensors[2].low == sensors[2].high);
    assert_true(seen.values[1] == -0.52 && seen.values[2] == 311 && seen.is_stateless);
    assert_ok(ppl_body_act(body, 1, &seen, &why));
    assert_true(seen.values[1] == 0.007 && isnan(seen.values[2]) && !seen.is_stateless);
    assert_string_equal(seen.label, "s");
}

TEST(nonsense_is_refused_with_its_cause)
{
    static const char *const cases[][2] = {
        {"Traceback\033[2J\n", "'Traceback?[2J': a reply starts with a number"},
        {"1 hello\n", "'ok' or 'error'"},
        {"1 ok\n", "ppl-body 1"},
        {"1 ok ppl-body 1 actions=1 sensor=x\n", "\"x\" should be NAME:LEVELS"},
        {"1 ok ppl-body 1 actions=1 sensor=x:0-5\n", "should be NAME:LEVELS"},
        {"1 ok ppl-body 1 actions=1 sensor=:2\n", "name has 1 to 63"},
        {"1 ok ppl-body 1 actions=1 sensor=x:0\n", "from 1 to 65536"},
        {"1 ok ppl-body 1 actions=1 sensor=x:1..0\n", "the lower first"},
        {"1 ok ppl-body 1 actions=1 sensor=x:-inf..inf\n", "say x:real"},
        {"1 ok ppl-body 1 actions=1 sensor=x:2 sensor=x:3\n", "two sensors are named"},
        {SENSOR_HELLO "2 ok state=1\n", "values= is missing"},
        {SENSOR_HELLO "2 ok values=0,1\n", "3 sensors, but 2 values"},
        {SENSOR_HELLO "2 ok values=0,1,inf\n", "\"light\" cannot read infinity"},
        {SENSOR_HELLO "2 ok values=2,1,1\n", "its levels are 0 to 1"},
        {"1 ok ppl-body 2 actions=1\n", "version 1"},
        {"1 ok ppl-body 1 states=4\n", "actions= is missing"},
        {"1 ok ppl-body 1 states=0 actions=1\n", "states"},
        {"1 ok ppl-body 1 states=99999999999 actions=1\n", "16777216"},
        {"1 ok ppl-body 1 actions=1025\n", "1024"},
        {"1 ok ppl-body 1 actions=2 action-names=1\n2 ok\n", "name= is missing"},
        {HELLO "2 error the lid is open\n", "refused 'reset': the lid is open"},
        {HELLO "2 ok\n", "state= is missing"},
        {HELLO "2 ok state=16\n", "15"},
        {HELLO "2 ok state=-1\n", "state"},
        {HELLO "2 ok state=1 state=2\n", "twice"},
        {HELLO "2 ok state=1 reward=nan\n", "reward"},
        {HELLO "2 ok state=1 end=True\n", "end"},
        {HELLO "2 ok state=1 truncated=2\n", "truncated"},
        {HELLO "4294967298 ok state=1\n", "starts with a number"},
        {GRID_HELLO "2 ok state= light=0 x=0 y=0 heading=0 blocked=0\n", "1 to 255 bytes"},
        {GRID_HELLO "2 ok state=a x=0 y=0 heading=0 blocked=0\n", "light= is missing"},
        {GRID_HELLO "2 ok state=a light=0 x=0 y=0 heading=0\n", "blocked= is missing"},
        {GRID_HELLO "2 ok state=a light=3\n", "light:"},
        {GRID_HELLO "2 ok state=a heading=4\n", "heading:"},
        {GRID_HELLO "2 ok state=a x=2147483648\n", "x:"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        hang_up();
        ppl_stream *const stream = scripted_stream(cases[i][0], NULL, &far_end);
        shutdown(far_end, SHUT_WR);
        ppl_status status = ppl_link_open(stream, PPL_FRAMING_PLAIN, NULL, &body, &why);
        if (status == PPL_OK)
            status = ppl_body_reset(body, &seen, &why);
        assert_refused(status, PPL_E_PROTOCOL, cases[i][1]);
    }
}

TEST(a_line_has_a_limit_but_a_comment_has_none)
{
    char script[3 * PPL_MAX_LINK_LINE];
    snprintf(script, sizeof script, "#%05000d\n" HELLO "2 ok state=3 pad=%04078d\n", 0, 0);
    assert_ok(open_and_reset(script));
    snprintf(script, sizeof script, "1 ok ppl-body 1 actions=1 pad=%04066d\n", 0);
    assert_refused(open_and_reset(script), PPL_E_PROTOCOL, "at most 4096 bytes");
}

TEST(a_hung_body_times_out_and_is_told_to_stop)
{
    assert_ok(open_script(HELLO "2 ok state=0\n", PPL_FRAMING_PLAIN, impatient));
    assert_ok(ppl_body_reset(body, &seen, &why));
    assert_refused(ppl_body_act(body, 1, &seen, &why), PPL_E_TIMEOUT, "'act 1' within 1 s");
    assert_refused(ppl_body_stop(body, &why), PPL_E_TIMEOUT, "'stop'");
    assert_string_equal(heard_by(far_end), "1 hello\n2 reset\n3 act 1\n4 stop\n5 stop\n");
}

TEST(a_body_that_only_babbles_times_out)
{
    const ppl_host host = {.size = sizeof host, .kinds = ppl_link_kinds()};
    const ppl_setting brief[] = {{"timeout", "0.1"}, {0}};
    hang_up();
    assert_refused(ppl_body_open("exec:yes '# busy'", brief, (ppl_seed){0}, &host, &body, &why),
                   PPL_E_TIMEOUT, "flush");
}

TEST(an_interrupted_body_is_still_told_to_stop)
{
    assert_ok(open_and_reset(HELLO "2 ok state=0\n"));
    heard_by(far_end);
    assert_int_equal(write(far_end, "4 ok\n", 5), 5);
    interrupted = true;
    assert_refused(ppl_body_act(body, 1, &seen, &why), PPL_E_INTERRUPTED, "interrupted");
    assert_ok(ppl_body_stop(body, &why));
    interrupted = false;
    assert_string_equal(heard_by(far_end), "4 stop\n");
}

TEST(checked_lines_are_asked_again_under_the_same_number)
{
    assert_refused(open_script("", PPL_FRAMING_CHECKED, impatient), PPL_E_TIMEOUT, "baud");
    const char *const twice = "1 hello *E648\n\n1 hello *E648\n";
    assert_memory_equal(heard_by(far_end), twice, strlen(twice));

    assert_ok(open_script("boot\n1 ok ppl-body 1 states=16 actions=4 *A601\n2 ok state=9 *0000\n"
                          "2 ok state=8\n2 ok state=3 *CA7C\n",
                          PPL_FRAMING_CHECKED, NULL));
    assert_ok(ppl_body_reset(body, &seen, &why));
    assert_int_equal(seen.state, 3);
    assert_refused(open_script(HELLO HELLO HELLO, PPL_FRAMING_CHECKED, impatient), PPL_E_PROTOCOL,
                   "checksum");
}

TEST(another_body_coming_back_from_a_restart_is_refused)
{
    assert_refused(open_and_reset(HELLO "2 error restarted\n3 ok ppl-body 1 states=9 actions=4\n"
                                        "4 ok\n"),
                   PPL_E_PROTOCOL, "should have 16 states and 4 actions");
}

TEST(bad_settings_are_refused)
{
    const ppl_setting bad[] = {{"timeout", "soon"}, {0}};
    assert_refused(open_script(HELLO, PPL_FRAMING_PLAIN, bad), PPL_E_ARGUMENT, "timeout");
    assert_refused(ppl_link_open(NULL, PPL_FRAMING_PLAIN, NULL, &body, &why), PPL_E_ARGUMENT,
                   "stream");
}

static ppl_status talk_to_a_command(void *unused)
{
    (void)unused;
    const ppl_host host = {.size = sizeof host, .kinds = ppl_link_kinds()};
    ppl_body *child = NULL;
    ppl_status status = ppl_body_open(
        "exec:for reply in 'ppl-body 1 states=2 actions=1 state-names=1' name=a name=b state=0 "
        "state=1 ''; do read n request || exit; echo $n ok $reply; done",
        NULL, (ppl_seed){0}, &host, &child, &why);
    if (!status)
        status = ppl_body_reset(child, &seen, &why);
    if (!status)
        status = ppl_body_act(child, 0, &seen, &why);
    if (!status)
        status = ppl_body_stop(child, &why);
    ppl_body_free(child);
    return status;
}

TEST(every_fault_is_reported)
{
    hang_up();
    const int before = count_open_descriptors();
    for (enum fault kind = 0; kind < FAULT_KINDS; kind++)
        sweep_faults(kind, talk_to_a_command, NULL);
    assert_int_equal(count_open_descriptors(), before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_documented_conversation_is_spoken_exactly),
        cmocka_unit_test(comments_other_numbers_unknown_keys_and_loose_spacing_are_passed_over),
        cmocka_unit_test(a_state_without_a_bound_is_any_word),
        cmocka_unit_test(sensors_are_described_and_read),
        cmocka_unit_test(nonsense_is_refused_with_its_cause),
        cmocka_unit_test(a_line_has_a_limit_but_a_comment_has_none),
        cmocka_unit_test(a_hung_body_times_out_and_is_told_to_stop),
        cmocka_unit_test(a_body_that_only_babbles_times_out),
        cmocka_unit_test(an_interrupted_body_is_still_told_to_stop),
        cmocka_unit_test(checked_lines_are_asked_again_under_the_same_number),
        cmocka_unit_test(another_body_coming_back_from_a_restart_is_refused),
        cmocka_unit_test(bad_settings_are_refused),
        cmocka_unit_test(every_fault_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
