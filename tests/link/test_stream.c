#include "link/peers.h"
#include "support/faults.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static double soon(void)
{
    return ppl_clock_seconds() + 20;
}

static const char *next_text(ppl_stream *stream)
{
    static char text[256];
    size_t count = 0;
    assert_ok(ppl_stream_read(stream, sizeof text - 1, text, soon(), &count, &why));
    text[count] = '\0';
    return text;
}

static ppl_status read_byte(ppl_stream *stream, double deadline)
{
    char byte = 0;
    size_t count = 0;
    return ppl_stream_read(stream, 1, &byte, deadline, &count, &why);
}

static void assert_every_byte_passes(ppl_stream *from, ppl_stream *to)
{
    unsigned char sent[256];
    unsigned char received[256];
    for (size_t i = 0; i < sizeof sent; i++)
        sent[i] = i;
    assert_ok(ppl_stream_write(from, sizeof sent, sent, soon(), &why));
    for (size_t done = 0, count = 0; done < sizeof sent; done += count)
        assert_ok(ppl_stream_read(to, sizeof sent - done, received + done, soon(), &count, &why));
    assert_memory_equal(sent, received, sizeof sent);
}

TEST(waits_end_at_their_deadline)
{
    static const char flood[1 << 22];
    int far_end = -1;
    ppl_stream *const stream = scripted_stream("x", NULL, &far_end);
    assert_ok(read_byte(stream, 0));
    const double deadline = ppl_clock_seconds() + 0.06;
    assert_refused(read_byte(stream, deadline), PPL_E_TIMEOUT, "the script");
    assert_true(ppl_clock_seconds() >= deadline);
    assert_refused(ppl_stream_write(stream, sizeof flood, flood, deadline + 0.02, &why),
                   PPL_E_TIMEOUT, "timed out");
    ppl_stream_free(stream);
    close(far_end);
}

TEST(the_host_interrupts_unless_told_not_to)
{
    _Atomic bool interrupted = true;
    const ppl_host host = host_watching(&interrupted);
    int far_end = -1;
    ppl_stream *const stream = scripted_stream("", &host, &far_end);
    assert_refused(read_byte(stream, INFINITY), PPL_E_INTERRUPTED, "interrupted");
    ppl_stream_set_interruptible(stream, false);
    assert_ok(ppl_stream_write(stream, 4, "stop", soon(), &why));
    assert_string_equal(heard_by(far_end), "stop");
    ppl_stream_free(stream);
    close(far_end);
}

TEST(a_closed_end_is_an_error_and_no_signal)
{
    signal(SIGPIPE, SIG_DFL);
    int far_end = -1;
    ppl_stream *const stream = scripted_stream("", NULL, &far_end);
    close(far_end);
    assert_refused(ppl_stream_write(stream, 1, "x", soon(), &why), PPL_E_DISCONNECTED, "closed");
    assert_refused(read_byte(stream, soon()), PPL_E_DISCONNECTED, "closed");
    ppl_stream_free(stream);
}

TEST(tcp_listens_on_loopback_and_carries_bytes)
{
    ppl_listener *listener = NULL;
    ppl_listener *second = NULL;
    ppl_stream *client = NULL;
    ppl_stream *server = NULL;
    char address[64];
    assert_ok(ppl_listener_open("0", NULL, &listener, &why));
    snprintf(address, sizeof address, "%s", ppl_listener_address(listener));
    assert_memory_equal(address, "127.0.0.1:", 10);
    assert_refused(ppl_listener_open(address, NULL, &second, &why), PPL_E_SYSTEM, "in use");
    assert_refused(ppl_listener_accept(listener, 0, &server, &why), PPL_E_TIMEOUT, address);

    const uint16_t port = strtoul(address + 10, NULL, 10);
    assert_ok(ppl_stream_open_tcp("[127.0.0.1]", port, soon(), NULL, &client, &why));
    assert_ok(ppl_listener_accept(listener, soon(), &server, &why));
    assert_every_byte_passes(client, server);
    assert_every_byte_passes(server, client);

    /* The open connection keeps the port ours, with nobody listening on it. */
    ppl_listener_free(listener);
    ppl_stream *refused = NULL;
    assert_refused(ppl_stream_open_tcp(address, 0, soon(), NULL, &refused, &why), PPL_E_SYSTEM,
                   "refused");
    ppl_stream_free(client);
    assert_refused(read_byte(server, soon()), PPL_E_DISCONNECTED, "127.0.0.1:");
    ppl_stream_free(server);
}

TEST(malformed_addresses_are_refused)
{
    static const char *const cases[][2] = {{"127.0.0.1", "lacks a port"}, {"127.0.0.1:0", "port"},
                                           {"127.0.0.1:65536", "port"},   {"127.0.0.1:80x", "port"},
                                           {":80", "HOST:PORT"},          {"[::1", "HOST:PORT"},
                                           {"[::1]80", "HOST:PORT"},      {"", "HOST:PORT"}};
    ppl_stream *stream = NULL;
    ppl_listener *listener = NULL;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(ppl_stream_open_tcp(cases[i][0], 0, 0, NULL, &stream, &why), PPL_E_ARGUMENT,
                       cases[i][1]);
    assert_refused(ppl_listener_open(":80", NULL, &listener, &why), PPL_E_ARGUMENT, "HOST:PORT");
    assert_refused(ppl_listener_open("[::1]", NULL, &listener, &why), PPL_E_ARGUMENT, "port");
}

TEST(missing_arguments_are_refused)
{
    ppl_stream *stream = NULL;
    assert_refused(ppl_stream_adopt(-1, -1, "x", NULL, &stream, &why), PPL_E_ARGUMENT, "open");
    assert_refused(ppl_stream_open_tcp(NULL, 0, 0, NULL, &stream, &why), PPL_E_ARGUMENT, "address");
    assert_refused(ppl_stream_open_command("", NULL, &stream, &why), PPL_E_ARGUMENT, "command");
    assert_refused(ppl_stream_open_serial(NULL, 9600, NULL, &stream, &why), PPL_E_ARGUMENT, "dev");
    assert_refused(ppl_stream_write(NULL, 1, "x", 0, &why), PPL_E_ARGUMENT, "stream");
    assert_refused(read_byte(NULL, 0), PPL_E_ARGUMENT, "stream");
}

TEST(a_serial_line_is_raw_fresh_and_exclusive)
{
    ppl_stream *device = NULL;
    ppl_stream *line = NULL;
    ppl_stream *rival = NULL;
    assert_ok(ppl_stream_open_pty(NULL, &device, &why));
    const char *const path = ppl_stream_name(device);
    for (int visit = 0; visit < 2; visit++) {
        ppl_stream_free(line);
        assert_ok(ppl_stream_write(device, 5, "stale", soon(), &why));
        assert_ok(ppl_stream_open_serial(path, 57600, NULL, &line, &why));
        assert_every_byte_passes(device, line);
        assert_every_byte_passes(line, device);
    }
    assert_refused(ppl_stream_open_serial(path, 57600, NULL, &rival, &why), PPL_E_SYSTEM, "in use");
    assert_refused(ppl_stream_open_serial(path, 12345, NULL, &rival, &why), PPL_E_ARGUMENT, "9600");
    ppl_stream_free(device);
    assert_refused(read_byte(line, soon()), PPL_E_DISCONNECTED, "/dev/pts");
    ppl_stream_free(line);

    assert_refused(ppl_stream_open_serial(scratch_file("plain", ""), 9600, NULL, &line, &why),
                   PPL_E_ARGUMENT, "not a serial device");
    assert_refused(ppl_stream_open_serial(scratch_path("absent"), 9600, NULL, &line, &why),
                   PPL_E_SYSTEM, "No such file");
}

TEST(a_command_reports_how_it_ended)
{
    static const char *const cases[][2] = {{"exit 3", "exited with status 3"},
                                           {"kill -TERM $$", "killed by signal 15"},
                                           {"exec >&-; read line", "closed its input or output"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ppl_stream *stream = NULL;
        assert_ok(ppl_stream_open_command(cases[i][0], NULL, &stream, &why));
        assert_refused(read_byte(stream, soon()), PPL_E_DISCONNECTED, cases[i][1]);
        ppl_stream_free(stream);
        assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
    }
}

TEST(a_stubborn_command_is_ended_with_all_that_it_started)
{
    /* Orphans come to this process, so that it can see how they ended. */
    if (prctl(PR_SET_CHILD_SUBREAPER, 1))
        skip_because("this process cannot adopt orphans");
    ppl_stream *stream = NULL;
    assert_ok(
        ppl_stream_open_command("trap '' TERM; sleep 60 & echo $!; wait", NULL, &stream, &why));
    const pid_t grandchild = (pid_t)strtol(next_text(stream), NULL, 10);
    assert_int_not_equal(getsid(grandchild), getsid(0));
    ppl_stream_free(stream);

    int end = 0;
    assert_int_equal(waitpid(grandchild, &end, 0), grandchild);
    assert_true(WIFSIGNALED(end) && WTERMSIG(end) == SIGKILL);
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
}

TEST(a_command_inherits_no_other_stream)
{
    ppl_stream *streams[3] = {NULL};
    ppl_listener *listener = NULL;
    char alone[256];
    assert_ok(ppl_stream_open_command("echo /proc/$$/fd/*", NULL, &streams[0], &why));
    snprintf(alone, sizeof alone, "%s", next_text(streams[0]));
    assert_ok(ppl_stream_open_pty(NULL, &streams[1], &why));
    assert_ok(ppl_listener_open("0", NULL, &listener, &why));
    assert_ok(ppl_stream_open_command("echo /proc/$$/fd/*", NULL, &streams[2], &why));

    int surplus = 0;
    for (const char *at = next_text(streams[2]); *at; at++)
        surplus += *at == ' ';
    for (const char *at = alone; *at; at++)
        surplus -= *at == ' ';
    assert_int_equal(surplus, 0);
    for (int i = 0; i < 3; i++)
        ppl_stream_free(streams[i]);
    ppl_listener_free(listener);
}

static ppl_status open_one_of_each(void *unused)
{
    (void)unused;
    ppl_stream *streams[5] = {NULL};
    ppl_listener *listener = NULL;
    ppl_status status = ppl_stream_open_pty(NULL, &streams[0], &why);
    if (!status)
        status = ppl_stream_open_serial(ppl_stream_name(streams[0]), 9600, NULL, &streams[1], &why);
    if (!status)
        status = ppl_stream_open_command("cat", NULL, &streams[2], &why);
    if (!status)
        status = ppl_listener_open("0", NULL, &listener, &why);
    if (!status)
        status =
            ppl_stream_open_tcp(ppl_listener_address(listener), 0, soon(), NULL, &streams[3], &why);
    if (!status)
        status = ppl_listener_accept(listener, soon(), &streams[4], &why);
    for (int i = 0; i < 5; i++)
        ppl_stream_free(streams[i]);
    ppl_listener_free(listener);
    return status;
}

TEST(failed_allocations_leak_no_descriptor)
{
    const int before = count_open_descriptors();
    sweep_faults(FAULT_ALLOCATION, open_one_of_each, NULL);
    assert_int_equal(count_open_descriptors(), before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(waits_end_at_their_deadline),
        cmocka_unit_test(the_host_interrupts_unless_told_not_to),
        cmocka_unit_test(a_closed_end_is_an_error_and_no_signal),
        cmocka_unit_test(tcp_listens_on_loopback_and_carries_bytes),
        cmocka_unit_test(malformed_addresses_are_refused),
        cmocka_unit_test(missing_arguments_are_refused),
        cmocka_unit_test(a_serial_line_is_raw_fresh_and_exclusive),
        cmocka_unit_test(a_command_reports_how_it_ended),
        cmocka_unit_test(a_stubborn_command_is_ended_with_all_that_it_started),
        cmocka_unit_test(a_command_inherits_no_other_stream),
        cmocka_unit_test(failed_allocations_leak_no_descriptor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
