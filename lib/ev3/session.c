#include "ev3/session.h"

#include "base/check.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/*
 * These keep the report of a silent brick within 10 s: a sample may take 3.4 s, the stop that
 * follows 2.5 s, and each further stop, by the layers above as they unwind, 0.25 s.
 */
#define CONNECT_SECONDS 7.0
#define REPLY_SECONDS 1.0
#define STOP_SECONDS 2.5
#define STOP_AGAIN_SECONDS 0.25
/* A brick may still be busy with the last program's blocking read. */
#define GREETING_SECONDS 2.5

enum { ALL_MOTORS = 0x0F };

static bool interrupted(void *user)
{
    const ppl_ev3_session *session = user;
    return !session->stopping && session->host.interrupted &&
           session->host.interrupted(session->host.user);
}

void ppl_ev3_session_close(ppl_ev3_session *session)
{
    if (session->link)
        session->transport->close(session->link);
    session->link = NULL;
    session->received = 0;
}

/* Connects unless it is connected, and drops what an earlier program left unread. */
static ppl_status connect_by(ppl_ev3_session *session, double deadline, ppl_error *error)
{
    if (session->link)
        return PPL_OK;
    const ppl_ev3_transport *transport = session->transport;
    PPL_TRY(transport->open(session->address, deadline, &session->gate, &session->link, error));
    size_t count = 0;
    while (transport->receive(session->link, 0, session->inbox, &count, NULL) == PPL_OK &&
           ppl_clock_seconds() < deadline)
        continue;
    return PPL_OK;
}

/* Reads until the inbox starts with a whole frame, and gives its size. */
static ppl_status gather(ppl_ev3_session *session, double deadline, size_t *size, ppl_error *error)
{
    for (;;) {
        if (session->received >= 2) {
            *size = 2 + ppl_ev3_load(session->inbox, 2);
            if (*size < EV3_REPLY_HEADER || *size > EV3_MAX_FRAME)
                return PPL_FAIL(error, PPL_E_PROTOCOL,
                                "the EV3 sent a reply of impossible length %zu", *size - 2);
            if (session->received >= *size)
                return PPL_OK;
        }
        size_t count = 0;
        PPL_TRY(session->transport->receive(session->link, deadline,
                                            session->inbox + session->received, &count, error));
        session->received += count;
    }
}

static ppl_status check_reply(const uint8_t *reply, size_t size, size_t globals, ppl_error *error)
{
    if (reply[EV3_TYPE_AT] == EV3_FAILURE)
        return PPL_FAIL(error, PPL_E_PROTOCOL, "the EV3 refused a command");
    if (reply[EV3_TYPE_AT] != EV3_SUCCESS || size != EV3_REPLY_HEADER + globals)
        return PPL_FAIL(error, PPL_E_PROTOCOL,
                        "the EV3 sent a reply of type %02X with %zu bytes, where %zu were due",
                        reply[EV3_TYPE_AT], size - EV3_REPLY_HEADER, globals);
    return PPL_OK;
}

/* Skips replies to earlier requests. */
static ppl_status await_reply(ppl_ev3_session *session, size_t globals, double deadline,
                              uint8_t *results, ppl_error *error)
{
    uint8_t *reply = session->inbox;
    do {
        size_t size = 0;
        PPL_TRY(gather(session, deadline, &size, error));
        const bool ours = ppl_ev3_load(reply + EV3_COUNTER_AT, 2) == session->counter;
        if (ours)
            PPL_TRY(check_reply(reply, size, globals, error));
        if (ours && results)
            memcpy(results, reply + EV3_REPLY_HEADER, globals);
        session->received -= size;
        memmove(reply, reply + size, session->received);
        if (ours)
            return PPL_OK;
    } while (session->received > 0 || ppl_clock_seconds() < deadline);
    return PPL_E_TIMEOUT;
}

static ppl_status exchange(ppl_ev3_session *session, ppl_ev3_frame *frame, double deadline,
                           uint8_t *results, ppl_error *error)
{
    const size_t size = ppl_ev3_seal(frame, ++session->counter);
    if (size == 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "a direct command is empty or too long");
    PPL_TRY(connect_by(session, deadline, error));
    ppl_status status =
        session->transport->send(session->link, size, frame->bytes, deadline, error);
    if (status == PPL_OK)
        status = await_reply(session, frame->globals, deadline, results, error);

    /* Frames have no marker, so after a broken one only a new connection finds the next. */
    const bool in_step = status == PPL_OK || status == PPL_E_INTERRUPTED ||
                         (status == PPL_E_TIMEOUT && session->received == 0);
    if (status == PPL_E_TIMEOUT)
        ppl_fail(error, status, in_step ? "the EV3 does not answer" : "the EV3's reply broke off");
    if (!in_step)
        ppl_ev3_session_close(session);
    return status;
}

ppl_status ppl_ev3_ask(ppl_ev3_session *session, ppl_ev3_frame *frame, uint8_t *results,
                       ppl_error *error)
{
    const double allowed = REPLY_SECONDS + frame->blocking_reads * EV3_READ_LIMIT_MS / 1000.0;
    session->stop_failed = false;
    return exchange(session, frame, ppl_clock_seconds() + allowed, results, error);
}

ppl_status ppl_ev3_halt(ppl_ev3_session *session, bool brake, ppl_error *error)
{
    const double deadline =
        ppl_clock_seconds() + (session->stop_failed ? STOP_AGAIN_SECONDS : STOP_SECONDS);
    ppl_ev3_frame frame = {0};
    ppl_ev3_add_stop(&frame, (ppl_ev3_mask){ALL_MOTORS}, brake);

    /* Unlike a move, a stop is safe to send twice. */
    session->stopping = true;
    ppl_status status =
        exchange(session, &frame, fmin(deadline, ppl_clock_seconds() + REPLY_SECONDS), NULL, error);
    if (status != PPL_OK && ppl_clock_seconds() < deadline)
        status = exchange(session, &frame, deadline, NULL, error);
    session->stopping = false;
    session->stop_failed = status != PPL_OK;
    return status;
}

ppl_status ppl_ev3_session_open(ppl_ev3_session *session, const ppl_ev3_transport *transport,
                                const char *address, const ppl_host *host, ppl_error *error)
{
    *session = (ppl_ev3_session){
        .transport = transport,
        .host = *host,
        .gate = {.size = sizeof(ppl_host), .user = session, .interrupted = interrupted},
        /* Unlike the last program's, so that a reply it left behind is not taken for ours. */
        .counter = (uint16_t)fmod(ppl_clock_seconds() * 1e6, 65536),
    };
    if (strlen(address) >= sizeof session->address)
        return PPL_FAIL(error, PPL_E_LIMIT, "an EV3's address has at most %d bytes",
                        EV3_ADDRESS_ROOM - 1);
    snprintf(session->address, sizeof session->address, "%s", address);
    const double deadline = ppl_clock_seconds() + CONNECT_SECONDS;
    PPL_TRY(connect_by(session, deadline, error));

    /* A Bluetooth serial device opens at once and connects later, so the ping gets what is left. */
    ppl_ev3_frame ping = {0};
    ppl_ev3_add_nop(&ping);
    const ppl_status status = exchange(
        session, &ping, fmax(deadline, ppl_clock_seconds() + GREETING_SECONDS), NULL, error);
    if (status == PPL_E_TIMEOUT)
        return PPL_FAIL(error, status,
                        "the EV3 does not answer: check that it runs LEGO's firmware; on ev3dev, "
                        "run this program on the brick, with the body ev3dev");
    return status;
}
