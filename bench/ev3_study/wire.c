/*
 * The definitions here take the place of the system's clock and of the library's USB transport.
 * The driver is otherwise unchanged: it sends every byte, and makes every wait, as in real time.
 */
#include "wire.h"

#include "ev3/emulator/emulator.h"
#include "ev3/transport.h"

#include <time.h>

static ppl_ev3_emulator *brick;
static double trip_ms;
static int64_t now_ns;

void plug_in(ppl_ev3_emulator *emulator, double round_trip_ms)
{
    brick = emulator;
    trip_ms = round_trip_ms;
    now_ns = 0;
}

static void pass(double ms)
{
    now_ns += 1 + (int64_t)(ms * 1e6);
    ppl_ev3_machine_advance(&brick->machine, ms);
    ppl_ev3_firmware_work(&brick->server.firmware, &brick->machine);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the system's are reserved */
int clock_gettime(clockid_t clock, struct timespec *time)
{
    (void)clock;
    *time = (struct timespec){(time_t)(now_ns / 1000000000), (long)(now_ns % 1000000000)};
    return 0;
}

int nanosleep(const struct timespec *time, struct timespec *left)
{
    (void)left;
    pass(1e3 * (double)time->tv_sec + (double)time->tv_nsec / 1e6);
    return 0;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static ppl_status open_wire(const char *address, double deadline, const ppl_host *host, void **self,
                            ppl_error *error)
{
    (void)address, (void)deadline, (void)host, (void)error;
    ppl_ev3_firmware_connect(&brick->server.firmware, &brick->machine);
    *self = &brick->server.firmware;
    return PPL_OK;
}

static ppl_status send_frame(void *firmware, size_t size, const uint8_t *frame, double deadline,
                             ppl_error *error)
{
    (void)deadline, (void)error;
    ppl_ev3_firmware_feed(firmware, size, frame);
    pass(trip_ms);
    return PPL_OK;
}

static ppl_status receive(void *firmware, double deadline, uint8_t *bytes, size_t *count,
                          ppl_error *error)
{
    (void)error;
    while (!(*count = ppl_ev3_firmware_take(firmware, &brick->machine, EV3_MAX_FRAME, bytes))) {
        if (ppl_clock_seconds() >= deadline)
            return PPL_E_TIMEOUT;
        pass(1);
    }
    return PPL_OK;
}

static void close_wire(void *firmware)
{
    (void)firmware;
}

const ppl_ev3_transport ppl_ev3_usb = {open_wire, send_frame, receive, close_wire};
