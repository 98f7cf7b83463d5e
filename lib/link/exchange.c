#include "link/exchange.h"

#include "base/c_locale.h"
#include "base/check.h"

#include <math.h>

/* This many damaged lines and no answer are a fault in how the body talks, not a silence. */
#define TELLING_DAMAGE 3

static void add_request(struct draft *draft, const struct wire_request *request)
{
    ppl_draft_add(draft, wire_verb_name(request->verb));
    if (request->verb >= WIRE_ACT) {
        ppl_draft_add(draft, " ");
        ppl_draft_add_number(draft, request->argument);
    }
}

/* Returns a copy, in room, that is safe to show. */
static const char *quote(const char *text, struct draft *room)
{
    room->length = 0;
    ppl_draft_add(room, text);
    return room->text;
}

static const char *quote_request(const struct exchange *exchange, struct draft *room)
{
    room->length = 0;
    add_request(room, &exchange->request);
    return room->text;
}

ppl_status ppl_exchange_blame(const struct exchange *exchange, ppl_error *error)
{
    struct draft request;
    struct draft line;
    struct draft cause;
    return PPL_FAIL(error, PPL_E_PROTOCOL, "the body answered '%s' with '%.200s': %s",
                    quote_request(exchange, &request), quote(exchange->lines.text, &line),
                    quote(error ? error->message : "", &cause));
}

static ppl_status fail_unanswered(const struct exchange *exchange, double timeout_seconds,
                                  ppl_error *error)
{
    struct draft request;
    const char *hint = "";
    if (exchange->request.verb == WIRE_HELLO)
        hint = exchange->lines.checked ? "; is it on, and at this baud rate?"
                                       : "; does it flush each line that it writes?";
    const locale_t previous = ppl_enter_c_locale();
    ppl_fail(error, PPL_E_TIMEOUT, "timed out: '%s' gave no reply to '%s' within %g s%s",
             ppl_stream_name(exchange->lines.stream), quote_request(exchange, &request),
             timeout_seconds, hint);
    ppl_leave_c_locale(previous);
    return PPL_E_TIMEOUT;
}

static ppl_status send_request(struct exchange *exchange, bool again, double deadline_seconds,
                               ppl_error *error)
{
    struct draft draft;
    ppl_draft_begin(&draft, exchange->request.number);
    ppl_draft_add(&draft, " ");
    add_request(&draft, &exchange->request);
    draft.length = wire_finish(draft.length, draft.text, exchange->lines.checked);

    /* The body may be holding half a line, which would spoil this one too. */
    if (again)
        PPL_TRY(ppl_stream_write(exchange->lines.stream, 1, "\n", deadline_seconds, error));
    return ppl_stream_write(exchange->lines.stream, draft.length, draft.text, deadline_seconds,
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
    struct draft request;
    struct draft cause;
    return PPL_FAIL(error, PPL_E_PROTOCOL, "the body refused '%s': %s",
                    quote_request(exchange, &request), quote(at, &cause));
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
            if (number == exchange->request.number)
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
    exchange->request = (struct wire_request){exchange->request.number + 1, verb, argument};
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
        return fail_unanswered(exchange, timeout_seconds, error);
    ppl_fail(error, PPL_E_PROTOCOL,
             "its lines lack a good checksum; check the baud rate, the cable and the firmware");
    return ppl_exchange_blame(exchange, error);
}
