/* Finding and reaching a brick. Everything here stays on loopback and pseudo-terminals. */
#include "ev3/transport.h"
#include "stage.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <termios.h>
#include <unistd.h>

/* Returns a UDP socket on a free port of loopback. */
static int open_udp(char port[8])
{
    struct sockaddr_in place = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof place;
    const int descriptor = socket(AF_INET, SOCK_DGRAM, 0);
    assert_int_equal(bind(descriptor, (struct sockaddr *)&place, size), 0);
    assert_int_equal(getsockname(descriptor, (struct sockaddr *)&place, &size), 0);
    snprintf(port, 8, "%u", ntohs(place.sin_port));
    return descriptor;
}

static const char *on_loopback(const char *port)
{
    static char place[32];
    snprintf(place, sizeof place, "127.0.0.1:%s", port);
    return place;
}

TEST(a_brick_is_found_by_its_beacon_and_sent_one_byte)
{
    char port[8];
    close(open_udp(port));
    build_stage(SETTINGS({"beacon-port", port}));
    serve_stage();
    assert_ok(open_robot("ev3:wifi", SETTINGS({"beacon", on_loopback(port)})));
    assert_ok(reset());
    drive("rff");
    assert_true(stage.seen.episode_end);

    hold_stage();
    /* A beacon sent after the host stopped listening leaves an error, which this takes away. */
    int stale = 0;
    getsockopt(stage.emulator->server.beacon, SOL_SOCKET, SO_ERROR, &stale,
               &(socklen_t){sizeof stale});
    char wake[4] = "???";
    assert_int_equal(recv(stage.emulator->server.beacon, wake, sizeof wake, 0), 1);
    assert_int_equal(wake[0], 0);
    serve_stage();
}

TEST(discovery_ends_at_its_deadline_or_when_interrupted)
{
    char port[8];
    char found[EV3_ADDRESS_ROOM];
    build_stage(NULL);
    const int taken = open_udp(port);
    const ppl_setting *settings = SETTINGS({"beacon", on_loopback(port)});
    assert_refused(open_robot("ev3:wifi", settings), PPL_E_SYSTEM, "cannot listen");
    close(taken);
    assert_refused(
        ppl_ev3_discover(on_loopback(port), ppl_clock_seconds() + 0.05, &stage.host, found, &why),
        PPL_E_TIMEOUT, "ev3:tcp:HOST");
    stage.interrupt_at = ppl_clock_seconds() + 0.05;
    assert_refused(open_robot("ev3:wifi", settings), PPL_E_INTERRUPTED, "interrupted");
    assert_refused(open_robot("ev3:wifi", SETTINGS({"beacon", "127.0.0.1"})), PPL_E_ARGUMENT,
                   "ADDRESS:PORT");
}

TEST(only_a_whole_beacon_is_believed)
{
    const char *const others[] = {"", "hello", "Serial-Number: 0a\r\nPort: 5555\r\n",
                                  "Serial-Number: 0a\r\nPort: 0\r\nProtocol: EV3\r\n",
                                  "Serial-Number: 0a\r\nPort: 555555\r\nProtocol: EV3\r\n"};
    uint16_t port = 0;
    char serial[13];
    for (int i = 0; i < 5; i++)
        assert_false(ppl_ev3_parse_beacon(others[i], &port, serial));
    assert_true(ppl_ev3_parse_beacon("Serial-Number: 0a\r\nPort: 7\r\nName: x\r\nProtocol: EV3\r\n",
                                     &port, serial));
    assert_int_equal(port, 7);
}

TEST(the_emulator_ignores_a_host_that_does_not_unlock_it)
{
    build_stage(NULL);
    serve_stage();
    ppl_stream *stream = NULL;
    const char *address = ppl_ev3_emulator_spec(stage.emulator) + strlen("ev3:tcp:");
    assert_memory_equal(address, "127.0.0.1:", 10);
    assert_ok(ppl_stream_open_tcp(address, 0, ppl_clock_seconds() + 5, NULL, &stream, &why));
    char reply[16];
    size_t count = 0;
    assert_ok(ppl_stream_write(stream, 8, "\x06\0\x01\0\0\0\0\x01", 0, &why));
    assert_refused(ppl_stream_read(stream, 16, reply, ppl_clock_seconds() + 0.1, &count, &why),
                   PPL_E_TIMEOUT, "");
    ppl_stream_free(stream);
    assert_ok(open_robot(NULL, NULL));
}

#ifdef PPL_HAVE_BLUEZ

#include <bluetooth/bluetooth.h>
#include <bluetooth/rfcomm.h>

/* In this program, a Bluetooth socket is the emulator's pseudo-terminal. */
int socket(int domain, int type, int protocol)
{
    if (domain != AF_BLUETOOTH)
        return (int)syscall(SYS_socket, domain, type, protocol);
    assert_int_equal(protocol, BTPROTO_RFCOMM);
    const int terminal = open(strrchr(stage.emulator->spec, ':') + 1, O_RDWR | O_NOCTTY);
    struct termios mode;
    tcgetattr(terminal, &mode);
    cfmakeraw(&mode);
    tcsetattr(terminal, TCSANOW, &mode);
    return terminal;
}

static struct sockaddr_rc dialled;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int connect(int descriptor, __CONST_SOCKADDR_ARG address, socklen_t size)
{
    if (address.__sockaddr__->sa_family != AF_BLUETOOTH)
        return (int)syscall(SYS_connect, descriptor, address.__sockaddr__, size);
    memcpy(&dialled, address.__sockaddr__, sizeof dialled);
    return 0;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int getsockopt(int descriptor, int level, int name, void *value, socklen_t *size)
{
    if (!isatty(descriptor))
        return (int)syscall(SYS_getsockopt, descriptor, level, name, value, size);
    memset(value, 0, *size);
    return 0;
}

TEST(bluetooth_dials_channel_1_of_the_address)
{
    build_stage(SETTINGS({"pty", "yes"}, {"fault", "split"}));
    serve_stage();
    assert_refused(open_robot("ev3:bt:EV3", NULL), PPL_E_ARGUMENT, "not a Bluetooth address");
    assert_ok(open_robot("ev3:bt:00:16:53:0A:0B:0C", NULL));
    assert_int_equal(dialled.rc_channel, 1);
    assert_memory_equal(&dialled.rc_bdaddr, "\x0C\x0B\x0A\x53\x16\x00", 6);
    assert_ok(reset());
    drive("rff");
    assert_true(stage.seen.episode_end);
}

#else

TEST(bluetooth_dials_channel_1_of_the_address)
{
    skip_because("this build has no BlueZ");
}

#endif

TEST(a_build_without_a_library_says_so)
{
#if defined(PPL_HAVE_HIDAPI) && defined(PPL_HAVE_BLUEZ)
    skip_because("this build has every library");
#endif
    build_stage(NULL);
#ifndef PPL_HAVE_HIDAPI
    assert_refused(open_robot("ev3:usb", NULL), PPL_E_UNSUPPORTED, "without hidapi");
#endif
#ifndef PPL_HAVE_BLUEZ
    assert_refused(open_robot("ev3:bt:00:16:53:0A:0B:0C", NULL), PPL_E_UNSUPPORTED, "BlueZ");
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGED(a_brick_is_found_by_its_beacon_and_sent_one_byte),
        STAGED(discovery_ends_at_its_deadline_or_when_interrupted),
        STAGED(only_a_whole_beacon_is_believed),
        STAGED(the_emulator_ignores_a_host_that_does_not_unlock_it),
        STAGED(bluetooth_dials_channel_1_of_the_address),
        STAGED(a_build_without_a_library_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
