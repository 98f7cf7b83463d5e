/* The body's side of the line protocol. */
#include "link/fields.h"

#include "base/check.h"

#include <inttypes.h>
#include <math.h>

/* A client that leaves a reply unread for this long is taken to have gone. */
#define WRITE_SECONDS 10.0

typedef const char *name_of(ppl_body *body, uint32_t number);

struct server {
    ppl_body *body;
    bool greeted;
    struct lines lines;

    /* The latest reply, kept in case its number is repeated. */
    uint32_t number;
    struct outgoing reply;
};

static ppl_status put_greeting(struct server *server, ppl_error *error)
{
    struct greeting greeting = {.info = *ppl_body_describe(server->body)};
    greeting.state_names = ppl_body_state_name(server->body, 0) != NULL;
    for (uint32_t action = 0; action < greeting.info.actions; action++)
        greeting.action_names |= ppl_body_action_name(server->body, action) != NULL;
    return ppl_put_greeting(&server->reply, &greeting, error);
}

static ppl_status put_names(struct server *server, name_of *name, uint32_t first, uint32_t count,
                            ppl_error *error)
{
    if (first >= count)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "no such name");
    for (uint32_t number = first; number < count; number++) {
        const char *const text = name(server->body, number);
        if (!ppl_put_word(&server->reply, "name", text ? text : ""))
            break;
    }
    return PPL_OK;
}

/* Does what is asked, and adds the fields that follow "ok". */
static ppl_status obey(struct server *server, const struct wire_request *request, ppl_error *error)
{
    ppl_body *const body = server->body;
    const ppl_body_info *const info = ppl_body_describe(body);
    if (request->verb == WIRE_STOP)
        return ppl_body_stop(body, error);
    server->greeted |= request->verb == WIRE_HELLO;
    if (!server->greeted)
        return PPL_E_RESTARTED;

    ppl_observation seen;
    switch (request->verb) {
    case WIRE_HELLO:
        return put_greeting(server, error);
    case WIRE_STATE_NAMES:
        return put_names(server, ppl_body_state_name, request->argument, info->states, error);
    case WIRE_ACTION_NAMES:
        return put_names(server, ppl_body_action_name, request->argument, info->actions, error);
    case WIRE_RESET:
        PPL_TRY(ppl_body_reset(body, &seen, error));
        break;
    case WIRE_ACT:
        if (request->argument >= info->actions)
            return PPL_FAIL(error, PPL_E_ARGUMENT, "no such action");
        PPL_TRY(ppl_body_act(body, request->argument, &seen, error));
        break;
    default:
        return PPL_FAIL(error, PPL_E_ARGUMENT, "no such request");
    }
    ppl_put_observation(&server->reply, info, &seen);
    return PPL_OK;
}

static void compose_reply(struct server *server, const struct wire_request *request)
{
    struct outgoing *const reply = &server->reply;
    ppl_error cause = {""};
    server->number = request->number;
    reply->length = 0;
    ppl_outgoing_add(reply, "%" PRIu32 " ok", request->number);
    const ppl_status status = obey(server, request, &cause);
    if (status != PPL_OK) {
        const char *const words = *cause.message ? cause.message : ppl_status_message(status);
        reply->length = 0;
        ppl_outgoing_add(reply, "%" PRIu32 " error %s", request->number,
                         status == PPL_E_RESTARTED ? WIRE_RESTARTED : words);
    }
    reply->length = wire_finish(reply->length, reply->text, server->lines.checked);
}

static ppl_status send_text(struct server *server, size_t length, const char *text,
                            ppl_error *error)
{
    return ppl_stream_write(server->lines.stream, length, text, ppl_clock_seconds() + WRITE_SECONDS,
                            error);
}

static ppl_status serve_line(struct server *server, ppl_error *error)
{
    bool intact = false;
    struct wire_request request;
    PPL_TRY(ppl_lines_read(&server->lines, INFINITY, &intact, error));
    if (!intact || !wire_parse_request(server->lines.text, &request)) {
        /* Damage on a serial line is mended by the host's asking again; else a person is typing. */
        static const char hint[] = "# a request is a number, then hello, reset, act N or stop\n";
        return server->lines.checked ? PPL_OK : send_text(server, sizeof hint - 1, hint, error);
    }

    /* A hello is never a repeat: it may come from a new host, which numbers afresh. */
    if (!server->reply.length || request.number != server->number || request.verb == WIRE_HELLO)
        compose_reply(server, &request);
    return send_text(server, server->reply.length, server->reply.text, error);
}

ppl_status ppl_serve(ppl_body *body, ppl_stream *stream, ppl_framing framing, ppl_error *error)
{
    if (!body || !stream)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "serving needs a body and a stream");

    /* Only a serial line outlasts its server, so only there can a host miss a restart. */
    const bool checked = framing == PPL_FRAMING_CHECKED;
    struct server server = {
        .body = body, .greeted = !checked, .lines = {.stream = stream, .checked = checked}};
    ppl_status status = PPL_OK;
    while (status == PPL_OK)
        status = serve_line(&server, error);
    ppl_body_stop(body, NULL);
    return status;
}
