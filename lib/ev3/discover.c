/* Finding a brick on Wi-Fi by the beacon that it sends every few seconds. */
#include "ev3/transport.h"
#include "ev3/wait.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

bool ppl_ev3_parse_beacon(const char *text, uint16_t *port, char serial[13])
{
    char digits[6];
    int end = 0;
    uint64_t number = 0;
    if (sscanf(text, "Serial-Number: %12[0123456789abcdefABCDEF] Port: %5[0123456789]%n", serial,
               digits, &end) != 2 ||
        text[end] != '\r' || !strstr(text, "\nProtocol: EV3\r\n") ||
        ppl_parse_whole("port", digits, 1, UINT16_MAX, &number, NULL) != PPL_OK)
        return false;
    *port = (uint16_t)number;
    return true;
}

static ppl_status parse_place(const char *text, struct sockaddr_in *place, ppl_error *error)
{
    char host[INET_ADDRSTRLEN];
    const size_t length = strcspn(text, ":");
    snprintf(host, sizeof host, "%.*s", (int)length, text);
    if (!text[length] || length >= sizeof host || inet_pton(AF_INET, host, &place->sin_addr) != 1)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "beacon: '%s' is not an IPv4 ADDRESS:PORT", text);
    uint64_t port = 0;
    PPL_TRY(ppl_parse_whole("beacon's port", text + length + 1, 1, UINT16_MAX, &port, error));
    place->sin_port = htons((uint16_t)port);
    return PPL_OK;
}

static ppl_status await_beacon(int descriptor, double deadline, const ppl_host *host,
                               char address[EV3_ADDRESS_ROOM], ppl_error *error)
{
    while (ppl_clock_seconds() < deadline) {
        char text[256] = "";
        struct sockaddr_in brick = {0};
        socklen_t size = sizeof brick;
        const ssize_t count =
            recvfrom(descriptor, text, sizeof text - 1, 0, (struct sockaddr *)&brick, &size);
        PPL_TRY(ppl_ev3_pause(host, count < 0 ? EV3_SLICE_SECONDS : 0, error));

        uint16_t port = 0;
        char serial[13];
        if (!ppl_ev3_parse_beacon(text, &port, serial))
            continue;
        /* Some firmware is said to open its port only after this byte. */
        sendto(descriptor, "", 1, 0, (struct sockaddr *)&brick, size);
        char name[INET_ADDRSTRLEN];
        inet_ntop(AF_INET, &brick.sin_addr, name, sizeof name);
        snprintf(address, EV3_ADDRESS_ROOM, "%s:%u/%s", name, (unsigned)port, serial);
        return PPL_OK;
    }
    return PPL_FAIL(error, PPL_E_TIMEOUT,
                    "no EV3 has announced itself: check its Wi-Fi, its firmware (ev3dev sends no "
                    "beacon) and the firewall, or name it as ev3:tcp:HOST");
}

ppl_status ppl_ev3_discover(const char *listen, double deadline, const ppl_host *host,
                            char address[EV3_ADDRESS_ROOM], ppl_error *error)
{
    struct sockaddr_in place = {.sin_family = AF_INET};
    PPL_TRY(parse_place(listen, &place, error));
    const int descriptor = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    const ppl_status status =
        descriptor >= 0 && bind(descriptor, (struct sockaddr *)&place, sizeof place) == 0
            ? await_beacon(descriptor, deadline, host, address, error)
            : PPL_FAIL(error, PPL_E_SYSTEM, "cannot listen at %s: %s", listen, strerror(errno));
    if (descriptor >= 0)
        close(descriptor);
    return status;
}
