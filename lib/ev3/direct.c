/* A brick that runs LEGO's firmware, driven by direct commands. */
#include "base/check.h"
#include "ev3/session.h"

#include <stdlib.h>
#include <string.h>

/* Beacons have been seen 10 s apart. */
#define DISCOVERY_SECONDS 12.0

enum { BEEP_VOLUME = 10, BEEP_MS = 200 };

static ppl_status survey(void *self, ppl_ev3_survey *found, ppl_error *error)
{
    ppl_ev3_frame frame = {0};
    for (uint8_t port = 0; port < PPL_EV3_PORTS; port++)
        ppl_ev3_add_typemode(&frame, port < EV3_SENSORS
                                         ? port
                                         : (uint8_t)(EV3_FIRST_MOTOR_DEVICE + port - EV3_SENSORS));
    uint8_t results[PPL_EV3_PORTS][2];
    PPL_TRY(ppl_ev3_ask(self, &frame, (uint8_t *)results, error));
    for (size_t port = 0; port < PPL_EV3_PORTS; port++) {
        found->types[port] = results[port][0];
        found->modes[port] = results[port][1];
    }
    return PPL_OK;
}

static ppl_status set_mode(void *self, uint8_t sensor, uint8_t mode, ppl_error *error)
{
    ppl_ev3_frame frame = {0};
    ppl_ev3_add_read(&frame, sensor, mode);
    return ppl_ev3_ask(self, &frame, NULL, error);
}

static ppl_status sample(void *self, const ppl_ev3_wiring *wiring, ppl_ev3_sample *taken,
                         ppl_error *error)
{
    ppl_ev3_frame frame = {0};
    uint8_t results[EV3_FRAME_ROOM];
    ppl_ev3_add_sample(&frame, wiring);
    PPL_TRY(ppl_ev3_ask(self, &frame, results, error));
    *taken = ppl_ev3_decode_sample(results);
    return PPL_OK;
}

static ppl_status gyro(void *self, uint8_t sensor, double *degrees, ppl_error *error)
{
    ppl_ev3_frame frame = {0};
    uint8_t result[4];
    ppl_ev3_add_read(&frame, sensor, EV3_MODE_ANGLE);
    PPL_TRY(ppl_ev3_ask(self, &frame, result, error));
    *degrees = ppl_ev3_decode_float(result);
    return PPL_OK;
}

static ppl_status start(void *self, const ppl_ev3_wiring *wiring, const ppl_ev3_motion *motion,
                        ppl_error *error)
{
    ppl_ev3_frame frame = {0};
    ppl_ev3_add_motion(&frame, wiring, motion);
    return ppl_ev3_ask(self, &frame, NULL, error);
}

static ppl_status stop(void *self, bool hold, ppl_error *error)
{
    return ppl_ev3_halt(self, hold, error);
}

static ppl_status battery(void *self, double *volts, ppl_error *error)
{
    ppl_ev3_frame frame = {0};
    uint8_t result[4];
    ppl_ev3_add_battery(&frame);
    PPL_TRY(ppl_ev3_ask(self, &frame, result, error));
    *volts = ppl_ev3_decode_float(result);
    return PPL_OK;
}

static ppl_status beep(void *self, const ppl_ev3_wiring *wiring, ppl_ev3_call call,
                       ppl_error *error)
{
    (void)wiring;
    if (call == EV3_CALL_ANSWERED)
        return PPL_OK;
    ppl_ev3_frame frame = {0};
    ppl_ev3_add_tone(&frame, BEEP_VOLUME, ppl_ev3_call_hertz(call), BEEP_MS);
    return ppl_ev3_ask(self, &frame, NULL, error);
}

static void close_direct(void *self)
{
    ppl_ev3_session_close(self);
    free(self);
}

static const ppl_ev3_brick_type direct = {survey, set_mode, sample, gyro,        start,
                                          stop,   battery,  beep,   close_direct};

static const struct {
    const char *prefix; /* ends in a colon if an address follows */
    const ppl_ev3_transport *transport;
} routes[] = {{"usb", &ppl_ev3_usb},
              {"bt:", &ppl_ev3_bluetooth},
              {"serial:", &ppl_ev3_serial},
              {"tcp:", &ppl_ev3_tcp}};

static ppl_status open_route(ppl_ev3_session *session, const char *route, const char *beacon,
                             const ppl_host *host, ppl_error *error)
{
    if (strcmp(route, "wifi") == 0) {
        char found[EV3_ADDRESS_ROOM];
        const double deadline = ppl_clock_seconds() + DISCOVERY_SECONDS;
        PPL_TRY(ppl_ev3_discover(beacon, deadline, host, found, error));
        return ppl_ev3_session_open(session, &ppl_ev3_tcp, found, host, error);
    }
    for (size_t i = 0; i < PPL_COUNT_OF(routes); i++) {
        const size_t length = strlen(routes[i].prefix);
        if (strncmp(route, routes[i].prefix, length) == 0 &&
            (route[length - 1] == ':') == (route[length] != '\0'))
            return ppl_ev3_session_open(session, routes[i].transport, route + length, host, error);
    }
    return PPL_FAIL(error, PPL_E_ARGUMENT,
                    "'ev3:%s' is not one of ev3:usb, ev3:bt:ADDRESS, ev3:serial:DEVICE, ev3:wifi "
                    "and ev3:tcp:HOST[:PORT]",
                    route);
}

ppl_status ppl_ev3_open_direct(const char *address, const char *beacon, const ppl_host *host,
                               ppl_ev3_brick *brick, ppl_error *error)
{
    ppl_ev3_session *session = calloc(1, sizeof *session);
    if (!session)
        return PPL_OUT_OF_MEMORY(error);
    const ppl_status status = open_route(session, address ? address : "", beacon, host, error);
    if (status == PPL_OK)
        *brick = (ppl_ev3_brick){&direct, session, .confirms_moves = true};
    else
        close_direct(session);
    return status;
}
