/*
 * The driver's frames and the emulator's answers, against frames derived from the
 * firmware's source, and against those captured from real bricks, which are in ../shared.
 */
#include "ev3/session.h"
#include "stage.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct vector {
    char name[64], direction[32];
    uint8_t bytes[128];
    size_t size;
} vector;

static bool next_vector(FILE *file, vector *row)
{
    char line[1024];
    char hex[512];
    while (fgets(line, sizeof line, file))
        if (sscanf(line, "%63[^\t]\t%31[^\t]\t%511[^\t]", row->name, row->direction, hex) == 3 &&
            strcmp(row->name, "name") != 0) {
            row->size = from_hex(hex, row->bytes);
            row->bytes[row->size] = 0;
            return true;
        }
    return false;
}

static FILE *open_vectors(bool captured)
{
    FILE *const file =
        fopen(captured ? shared_path("ev3-packets.tsv") : "tests/ev3/frames.tsv", "r");
    assert_non_null(file);
    return file;
}

static vector find(const char *name, const char *direction)
{
    FILE *file = open_vectors(strncmp(name, "cap_", 4) == 0);
    vector row = {0};
    bool found = false;
    while (!found && next_vector(file, &row))
        found = strcmp(row.name, name) == 0 && strcmp(row.direction, direction) == 0;
    fclose(file);
    assert_true(found);
    return row;
}

static ppl_ev3_frame frame;
static const ppl_ev3_wiring wiring = {{{1}, {2}}, 3, 2};
static const ppl_ev3_mask b_and_c = {6};

/* Checks the frame that has been built, and empties it. */
static void assert_encodes(const char *name)
{
    ppl_ev3_frame built = frame;
    frame = (ppl_ev3_frame){0};
    const vector request = find(name, "request");
    assert_int_equal(ppl_ev3_seal(&built, ppl_ev3_load(request.bytes + 2, 2)), request.size);
    assert_memory_equal(built.bytes, request.bytes, request.size);
}

TEST(pings_and_tones_are_encoded_exactly)
{
    const char *const pings[] = {"nop", "nop_counter_1234"};
    for (int i = 0; i < 2; i++) {
        ppl_ev3_add_nop(&frame);
        assert_encodes(pings[i]);
    }
    ppl_ev3_add_tone(&frame, 2, 1000, 200);
    assert_encodes("tone");
}

TEST(moves_and_stops_are_encoded_exactly)
{
    ppl_ev3_add_motion(&frame, &wiring, &(ppl_ev3_motion){.percent = 30, .ms = 500});
    assert_encodes("timed");

    /* The left wheel is on C. This vector coasts at the end, where the driver brakes. */
    const vector spin = find("timed_spin_no_reply", "request");
    ppl_ev3_frame built = {0};
    ppl_ev3_add_motion(&built, &(ppl_ev3_wiring){{{2}, {1}}, 3, 2},
                       &(ppl_ev3_motion){.percent = 25, .ms = 250, .spin = true});
    assert_int_equal(EV3_REQUEST_HEADER + built.code_size, spin.size);
    assert_memory_equal(built.bytes + 7, spin.bytes + 7, built.code_size - 1);

    ppl_ev3_add_stop(&frame, b_and_c, true);
    assert_encodes("stop_brake");
}

TEST(questions_are_encoded_exactly)
{
    ppl_ev3_add_test(&frame, b_and_c);
    assert_encodes("test");
    ppl_ev3_add_get_count(&frame, wiring.wheels[0]);
    ppl_ev3_add_get_count(&frame, wiring.wheels[1]);
    assert_encodes("get_counts");
    frame.globals = 32;
    ppl_ev3_add_get_count(&frame, (ppl_ev3_motor){0});
    assert_encodes("gv1");
    ppl_ev3_add_read(&frame, 3, EV3_MODE_CM);
    assert_encodes("us_cm");
    ppl_ev3_add_read(&frame, 2, EV3_MODE_AMBIENT);
    assert_encodes("ambient_si");
    ppl_ev3_add_typemode(&frame, 3);
    assert_encodes("typemode");
    ppl_ev3_add_sample(&frame, &wiring);
    assert_encodes("observe");

    /* The driver asks only for the first of this vector's values. */
    ppl_ev3_add_battery(&frame);
    assert_int_equal(frame.code_size, 3);
    assert_memory_equal(frame.bytes + 7, find("battery", "request").bytes + 7, 3);
    frame = (ppl_ev3_frame){0};
}

static double float_in(const char *name)
{
    return ppl_ev3_decode_float(find(name, "reply").bytes + EV3_REPLY_HEADER);
}

TEST(values_are_decoded_exactly)
{
    assert_true(float_in("us_cm") == 32.6F);
    assert_true(float_in("us_no_echo") == 255);
    assert_true(isnan(float_in("us_unplugged")));
    assert_true(float_in("ambient_si") == 12);
    assert_true(float_in("battery") == 7.5);

    const ppl_ev3_sample sample =
        ppl_ev3_decode_sample(find("observe", "reply").bytes + EV3_REPLY_HEADER);
    assert_true(sample.distance_cm == 100.5 && sample.light_percent == 7 && !sample.moving);
    assert_int_equal(sample.odometers[EV3_LEFT], 720);
    assert_int_equal(sample.odometers[EV3_RIGHT], 718);
}

TEST(captured_frames_are_encoded_and_decoded_exactly)
{
    ppl_ev3_add_nop(&frame);
    assert_encodes("cap_nop");
    ppl_ev3_add_tone(&frame, 1, 440, 1000);
    assert_encodes("cap_tone_440");
    ppl_ev3_add_tone(&frame, 100, 250, 1000);
    assert_encodes("cap_tone_250");
    ppl_ev3_add_stop(&frame, (ppl_ev3_mask){2}, false);
    assert_encodes("cap_stop");
    ppl_ev3_add_test(&frame, (ppl_ev3_mask){2});
    assert_encodes("cap_test_busy");
    for (int first = 0; first <= 16; first += 16) {
        for (int port = 0; port < 4; port++)
            ppl_ev3_add_typemode(&frame, first + port);
        assert_encodes(first ? "cap_typemode_motors" : "cap_typemode_inputs");
    }
    assert_true(float_in("cap_motor_angle") == -33);
    assert_close(float_in("cap_battery"), 7.532, 1e-4);
}

static ppl_status send_nothing(void *self, size_t size, const uint8_t *bytes, double deadline,
                               ppl_error *error)
{
    (void)self, (void)size, (void)bytes, (void)deadline, (void)error;
    return PPL_OK;
}

static ppl_status receive_a_byte(void *self, double deadline, uint8_t *bytes, size_t *count,
                                 ppl_error *error)
{
    (void)deadline, (void)error;
    vector *reply = self;
    if (reply->size == 0)
        return PPL_E_TIMEOUT;
    *count = 1;
    *bytes = reply->bytes[0];
    memmove(reply->bytes, reply->bytes + 1, --reply->size);
    return PPL_OK;
}

static void close_nothing(void *self)
{
    (void)self;
}

static void pass_replies(bool captured)
{
    const ppl_ev3_transport canned = {NULL, send_nothing, receive_a_byte, close_nothing};
    FILE *file = open_vectors(captured);
    int replies = 0;
    for (vector row, request = {0}; next_vector(file, &row); request = row) {
        if (strcmp(row.direction, "reply") != 0)
            continue;
        vector unread = row;
        ppl_ev3_session session = {.transport = &canned,
                                   .link = &unread,
                                   .counter = ppl_ev3_load(request.bytes + 2, 2) - 1};
        ppl_ev3_frame asked = {.globals = ppl_ev3_load(request.bytes + 5, 2) % 1024};
        ppl_ev3_add_nop(&asked);
        uint8_t results[64];
        const ppl_status status = ppl_ev3_ask(&session, &asked, results, &why);
        if (strncmp(row.name, "bad_", 4) == 0) {
            assert_refused(status, PPL_E_PROTOCOL, "refused");
        } else {
            assert_ok(status);
            assert_memory_equal(results, row.bytes + 5, row.size - 5);
        }
        replies++;
    }
    fclose(file);
    assert_true(replies >= (captured ? 45 : 16));
}

static void take_requests(bool captured)
{
    FILE *file = open_vectors(captured);
    build_stage(NULL);
    ppl_ev3_firmware *firmware = &stage.emulator->server.firmware;
    ppl_ev3_machine *machine = &stage.emulator->machine;
    uint8_t sent[EV3_MAX_FRAME];
    size_t size = 0;
    int requests = 0;
    for (vector row; next_vector(file, &row);) {
        if (strcmp(row.direction, "reply") == 0) {
            /* The values depend on the world; the length, counter and type do not. */
            assert_int_equal(size, row.size);
            assert_memory_equal(sent, row.bytes, EV3_REPLY_HEADER);
        } else if (strcmp(row.direction, "request") == 0) {
            ppl_ev3_machine_stop(machine, 0x0F);
            ppl_ev3_room_attend(&machine->room, EV3_CALL_CARRY);
            const bool valid = strncmp(row.name, "bad_", 4) != 0;
            assert_int_equal(ppl_ev3_program_load(&firmware->program, row.size, row.bytes, 0),
                             valid);
            ppl_ev3_firmware_feed(firmware, row.size, row.bytes);
            pass_ms(2000);
            size = ppl_ev3_firmware_take(firmware, machine, sizeof sent, sent);
            assert_int_equal(size > 0, row.bytes[EV3_TYPE_AT] == EV3_REPLY_WANTED);
            requests++;
        }
    }
    fclose(file);
    assert_true(requests >= (captured ? 65 : 37));
}

TEST(every_reply_passes_through_the_session_a_byte_at_a_time)
{
    pass_replies(false);
}

TEST(the_emulator_takes_every_request_as_a_brick_does)
{
    take_requests(false);
}

TEST(the_session_and_the_emulator_take_captured_frames_too)
{
    pass_replies(true);
    take_requests(true);
}

TEST(the_wifi_messages_are_exact)
{
    const vector accept = find("wifi_accept", "tcp-from-brick");
    const vector unlock = find("wifi_unlock", "tcp-to-brick");
    assert_string_equal((const char *)accept.bytes, EV3_ACCEPT);
    uint16_t port = 0;
    char serial[13];
    assert_true(ppl_ev3_parse_beacon((const char *)find("wifi_beacon", "udp-from-brick").bytes,
                                     &port, serial));
    assert_int_equal(port, 5555);

    /* No one accepts in time, but the connection keeps what was written to it. */
    ppl_listener *listener = NULL;
    ppl_stream *peer = NULL;
    char text[128];
    void *link = NULL;
    assert_ok(ppl_listener_open("127.0.0.1:0", NULL, &listener, &why));
    snprintf(text, sizeof text, "%s/%s", ppl_listener_address(listener), serial);
    assert_refused(ppl_ev3_tcp.open(text, ppl_clock_seconds() + 0.1, NULL, &link, &why),
                   PPL_E_TIMEOUT, "does not answer");
    assert_ok(ppl_listener_accept(listener, 0, &peer, &why));
    size_t count = 0;
    assert_ok(ppl_stream_read(peer, sizeof text, text, 0, &count, &why));
    assert_int_equal(count, unlock.size);
    assert_memory_equal(text, unlock.bytes, count);
    ppl_stream_free(peer);
    ppl_listener_free(listener);
}

TEST(constants_take_the_shortest_form_that_keeps_their_sign)
{
    const struct {
        int32_t value;
        const char *hex;
    } cases[] = {{31, "1F"},         {-31, "21"},         {32, "81 20"},
                 {-32, "81 E0"},     {127, "81 7F"},      {128, "82 80 00"},
                 {-128, "82 80 FF"}, {32767, "82 FF 7F"}, {-32768, "83 00 80 FF FF"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ppl_ev3_frame built = {0};
        uint8_t expected[8];
        const size_t size = from_hex(cases[i].hex, expected);
        ppl_ev3_add_tone(&built, 0, 0, cases[i].value);
        assert_int_equal(built.code_size, 4 + size);
        assert_memory_equal(built.bytes + EV3_REQUEST_HEADER + 4, expected, size);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pings_and_tones_are_encoded_exactly),
        cmocka_unit_test(moves_and_stops_are_encoded_exactly),
        cmocka_unit_test(questions_are_encoded_exactly),
        cmocka_unit_test(values_are_decoded_exactly),
        cmocka_unit_test(every_reply_passes_through_the_session_a_byte_at_a_time),
        STAGED(the_emulator_takes_every_request_as_a_brick_does),
        cmocka_unit_test(captured_frames_are_encoded_and_decoded_exactly),
        STAGED(the_session_and_the_emulator_take_captured_frames_too),
        cmocka_unit_test(the_wifi_messages_are_exact),
        cmocka_unit_test(constants_take_the_shortest_form_that_keeps_their_sign),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
