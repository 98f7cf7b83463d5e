#include "link/exchange.h"

#include "base/check.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* This many damaged lines and no answer are a fault in how the body talks, not a silence. */
#define TELLING_DAMAGE 3

/* A copy of a peer's text that is safe to show. */
#define QUOTED(text) ppl_outgoing_add(&(struct outgoing){0}, "%s", text)

ppl_status ppl_exchange_blame(const struct exchange *exchange, ppl_error *error)
{
    return PPL_FAIL(error, PPL_E_PROTOCOL, "the body answered '%s' with '%.200s': %s",
                    exchange->request, QUOTED(exchange->lines.text),
                    QUOTED(error ? error->message : ""));
}

static ppl_status fail_unanswered(const struct exchange *exchange, enum wire_verb verb,
                                  double timeout_seconds, ppl_error *error)
{
    const char *const hint = exchange->lines.checked ? "; is it on, and at this baud rate?"
                                                     : "; does it flush each line that it writes?";
    return PPL_FAIL(error, PPL_E_TIMEOUT, "timed out: '%s' gave no reply to '%s' within %s s%s",
                    ppl_stream_name(exchange->lines.stream), exchange->request,
                    ppl_outgoing_add(&(struct outgoing){0}, "%g", timeout_seconds),
                    verb == WIRE_HELLO ? hint : "");
}

static ppl_status send_request(struct exchange *exchange, bool again, double deadline_seconds,
                               ppl_error *error)
{
    struct outgoing line = {0};
    ppl_outgoing_add(&line, "%" PRIu32 " %s", exchange->number, exchange->request);
    line.length = wire_finish(line.length, line.text, exchange->lines.checked);

    /* The body may be holding half a line, which would spoil this one too. */
    if (again)
        PPL_TRY(ppl_stream_write(exchange->lines.stream, 1, "\n", deadline_seconds, error));
    return ppl_stream_write(exchange->lines.stream, line.length, line.text, deadline_seconds,
                            error);
}

static ppl_status take_verdict(struct exchange *exchange, const char *at, ppl_error *error)
{
    if (wire_take_word(&at, "ok")) {
        memcpy(exchange->reply, at, strlen(at) + 1);
        return PPL_OK;
    }
    if (!wire_take_word(&at, "error")) {
        ppl_fail(error, PPL_E_PROTOCOL, "a reply is 'ok' or 'error'");
        return ppl_exchange_blame(exchange, error);
    }
    if (wire_take_word(&at, WIRE_RESTARTED))
        return PPL_FAIL(error, PPL_E_RESTARTED,
                        "the body restarted, and the outcome of its last action is unknown");
    return PPL_FAIL(error, PPL_E_PROTOCOL, "the body refused '%s': %s", exchange->request,
                    QUOTED(at));
}

static ppl_status await_reply(struct exchange *exchange, double deadline_seconds, uint64_t *damaged,
                              ppl_error *error)
{
    struct lines *const lines = &exchange->lines;
    for (;;) {
        bool intact = false;
        PPL_TRY(ppl_lines_read(lines, deadline_seconds, &intact, error));
        const char *at = lines->text;
        uint32_t number = 0;
        if (intact && wire_take_number(&at, &number)) {
            if (number == exchange->number)
                return take_verdict(exchange, at, error);
        } else if (lines->checked) {
            ++*damaged;
        } else {
            if (intact)
                ppl_fail(error, PPL_E_PROTOCOL, "a reply starts with a number, a comment with #");
            else
                ppl_fail(error, PPL_E_PROTOCOL, "a line has at most %d bytes, and no NUL",
                         PPL_MAX_LINK_LINE);
            return ppl_exchange_blame(exchange, error);
        }
    }
}

ppl_status ppl_exchange(struct exchange *exchange, enum wire_verb verb, uint32_t argument,
                        double timeout_seconds, ppl_error *error)
{
    exchange->number++;
    snprintf(exchange->request, sizeof exchange->request, verb >= WIRE_ACT ? "%s %" PRIu32 : "%s",
             wire_verb_name(verb), argument);
    const double patience = exchange->lines.checked ? exchange->retry_seconds : INFINITY;
    const double deadline = ppl_clock_seconds() + timeout_seconds;
    uint64_t damaged = 0;

    /* Waits that run out on the way are no failure, and must not touch the caller's error. */
    ppl_error cause;
    ppl_status status = PPL_OK;
    do {
        status = send_request(exchange, status == PPL_E_TIMEOUT, deadline, &cause);
        if (status == PPL_OK)
            status = await_reply(exchange, fmin(deadline, ppl_clock_seconds() + patience), &damaged,
                                 &cause);
    } while (status == PPL_E_TIMEOUT && ppl_clock_seconds() < deadline);

    if (status == PPL_OK)
        return PPL_OK;
    if (status != PPL_E_TIMEOUT)
        return PPL_FAIL(error, status, "%s", cause.message);
    if (damaged < TELLING_DAMAGE)
        return fail_unanswered(exchange, verb, timeout_seconds, error);
    ppl_fail(error, PPL_E_PROTOCOL,
             "its lines lack a good checksum; check the baud rate, the cable and the firmware");
    return ppl_exchange_blame(exchange, error);
}
