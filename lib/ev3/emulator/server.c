#include "ev3/emulator/server.h"

#include "base/check.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#define BEACON_SECONDS 5.0
#define WRITE_SECONDS 1.0
/* The quickest round trip that a brick has been seen to make. */
#define LINK_SECONDS 0.005

enum { UNLOCK_ROOM = 100 };

ppl_status ppl_ev3_server_open_tcp(ppl_ev3_server *server, uint32_t port, uint32_t beacon_port,
                                   ppl_error *error)
{
    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%u", (unsigned)port);
    PPL_TRY(ppl_listener_open(address, NULL, &server->listener, error));
    if (beacon_port == 0)
        return PPL_OK;

    /* A brick broadcasts. The emulator's socket is tied to loopback, so it cannot. */
    const struct sockaddr_in hearer = {.sin_family = AF_INET,
                                       .sin_port = htons((uint16_t)beacon_port),
                                       .sin_addr = {htonl(INADDR_LOOPBACK)}};
    server->beacon = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (server->beacon < 0 ||
        connect(server->beacon, (const struct sockaddr *)&hearer, sizeof hearer) != 0)
        return PPL_FAIL(error, PPL_E_SYSTEM, "cannot send beacons: %s", strerror(errno));
    return PPL_OK;
}

ppl_status ppl_ev3_server_open_pty(ppl_ev3_server *server, ppl_error *error)
{
    PPL_TRY(ppl_stream_open_pty(NULL, &server->stream, error));

    /* Like a real serial device, it is in cooked mode until the host makes it raw. */
    const int far_end = open(ppl_stream_name(server->stream), O_RDWR | O_NOCTTY | O_CLOEXEC);
    struct termios mode;
    if (far_end >= 0 && tcgetattr(far_end, &mode) == 0) {
        mode.c_iflag |= ICRNL | IXON;
        mode.c_oflag |= OPOST | ONLCR;
        mode.c_lflag |= ICANON | ECHO | ISIG;
        tcsetattr(far_end, TCSANOW, &mode);
    }
    if (far_end >= 0)
        close(far_end);
    return PPL_OK;
}

static void announce(ppl_ev3_server *server)
{
    if (server->beacon < 0 || ppl_clock_seconds() < server->beacon_due)
        return;
    char text[128];
    snprintf(text, sizeof text,
             "Serial-Number: 001653000001\r\nPort: %s\r\nName: emulated\r\nProtocol: EV3\r\n",
             strrchr(ppl_listener_address(server->listener), ':') + 1);
    /* This fails whenever no one heard the last one. */
    send(server->beacon, text, strlen(text), 0);
    server->beacon_due = ppl_clock_seconds() + fmax(BEACON_SECONDS / server->machine->speed, 0.05);
}

/* The brick takes one read and looks for a few letters in it. Any other text gets silence. */
static ppl_status unlock(ppl_ev3_server *server, size_t count, const uint8_t *bytes)
{
    const char *sought = &EV3_UNLOCK[1];
    if (server->machine->faults[EV3_FAULT_SILENT] ||
        !memmem(bytes, count < UNLOCK_ROOM ? count : UNLOCK_ROOM, sought, strlen(sought)))
        return PPL_OK;
    server->locked = false;
    ppl_ev3_firmware_connect(&server->firmware, server->machine);
    return ppl_stream_write(server->stream, strlen(EV3_ACCEPT), EV3_ACCEPT,
                            ppl_clock_seconds() + WRITE_SECONDS, NULL);
}

static void linger(double seconds)
{
    if (seconds > 1e-4)
        nanosleep(&(struct timespec){.tv_nsec = (long)(seconds * 1e9)}, NULL);
}

static ppl_status converse(ppl_ev3_server *server, double deadline)
{
    ppl_ev3_firmware *firmware = &server->firmware;
    ppl_ev3_machine *machine = server->machine;
    ppl_stream *stream = server->stream;
    uint8_t bytes[2 * EV3_MAX_FRAME];
    size_t count = 0;
    const ppl_status heard = ppl_stream_read(stream, EV3_MAX_FRAME, bytes, deadline, &count, NULL);
    if (heard != PPL_OK && heard != PPL_E_TIMEOUT)
        return heard;
    if (server->locked)
        return unlock(server, count, bytes);
    if (count > 0)
        linger(LINK_SECONDS / server->machine->speed);

    ppl_ev3_machine_catch_up(server->machine, INFINITY);
    ppl_ev3_firmware_feed(firmware, count, bytes);
    ppl_ev3_firmware_work(firmware, machine);
    if (firmware->hang_up)
        return PPL_E_DISCONNECTED;
    while ((count = ppl_ev3_firmware_take(firmware, machine, sizeof bytes, bytes)) > 0) {
        PPL_TRY(ppl_stream_write(stream, count, bytes, ppl_clock_seconds() + WRITE_SECONDS, NULL));
        /* Long enough for the pieces to arrive apart. */
        linger(machine->faults[EV3_FAULT_SPLIT] ? 2e-4 : 0);
    }
    return PPL_OK;
}

ppl_status ppl_ev3_server_turn(ppl_ev3_server *server, double deadline, ppl_error *error)
{
    if (!server->stream) {
        announce(server);
        ppl_ev3_machine_catch_up(server->machine, INFINITY);
        ppl_ev3_firmware_work(&server->firmware, server->machine);
        server->locked = true;
        ppl_error cause;
        const ppl_status status =
            ppl_listener_accept(server->listener, deadline, &server->stream, &cause);
        return status == PPL_OK || status == PPL_E_TIMEOUT
                   ? PPL_OK
                   : PPL_FAIL(error, status, "%s", cause.message);
    }
    /* Whatever becomes of a host, the brick waits for the next, and its wheels keep turning. */
    if (converse(server, deadline) == PPL_OK)
        return PPL_OK;
    ppl_ev3_firmware_connect(&server->firmware, server->machine);
    if (server->listener) {
        ppl_stream_free(server->stream);
        server->stream = NULL;
    }
    return PPL_OK;
}

void ppl_ev3_server_close(ppl_ev3_server *server)
{
    ppl_stream_free(server->stream);
    ppl_listener_free(server->listener);
    if (server->beacon >= 0)
        close(server->beacon);
}
