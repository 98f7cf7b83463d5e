#include "link/remote.h"

#include "base/check.h"
#include "link/exchange.h"
#include "link/stream_inside.h"

#include <math.h>
#include <stdlib.h>

struct names {
    uint32_t count;
    char **texts; /* [count]; NULL where there is no name */
};

/* How the latest request went. */
enum health { ANSWERING, INTERRUPTED, FAILED, SILENT, FAILED_TO_STOP };

struct remote {
    struct remote_config config;
    struct greeting greeting;
    struct names states, actions;
    double values[PPL_MAX_SENSORS];

    enum health health;
    bool has_hung; /* it let a request time out, and has confirmed nothing since */
    bool at_rest;  /* it has been asked for no motion since it last confirmed a stop */
    struct exchange exchange;
};

static enum health health_after(const struct remote *remote, ppl_status status)
{
    if (status == PPL_E_INTERRUPTED && remote->greeting.info.traits & PPL_BODY_PHYSICAL)
        return INTERRUPTED;
    return status == PPL_OK ? ANSWERING : status == PPL_E_TIMEOUT ? SILENT : FAILED;
}

static ppl_status ask(struct remote *remote, enum wire_verb verb, uint32_t argument,
                      ppl_error *error)
{
    const ppl_status status =
        ppl_exchange(&remote->exchange, verb, argument, remote->config.timeout_seconds, error);
    remote->health = health_after(remote, status);
    remote->has_hung = status == PPL_E_TIMEOUT;
    remote->at_rest = false;
    return status;
}

static ppl_status greet(struct remote *remote, struct greeting *greeting, ppl_error *error)
{
    PPL_TRY(ask(remote, WIRE_HELLO, 0, error));
    if (ppl_take_greeting(remote->exchange.reply, greeting, error) != PPL_OK)
        return ppl_exchange_blame(&remote->exchange, error);
    if (remote->config.physical)
        greeting->info.traits |= PPL_BODY_PHYSICAL;

    const ppl_body_info *const expected = remote->config.expected;
    if (!expected)
        return PPL_OK;
    const ppl_body_info *const info = &greeting->info;
    if (info->states != expected->states || info->actions != expected->actions) {
        ppl_fail(error, PPL_E_PROTOCOL, "it should have %u states and %u actions", expected->states,
                 expected->actions);
        return ppl_exchange_blame(&remote->exchange, error);
    }
    greeting->info.traits |= expected->traits;
    return PPL_OK;
}

static ppl_status observe(struct remote *remote, enum wire_verb verb, uint32_t action,
                          ppl_observation *seen, ppl_error *error)
{
    PPL_TRY(ask(remote, verb, action, error));
    if (ppl_parse_observation(remote->exchange.reply, &remote->greeting.info, seen, remote->values,
                              error) != PPL_OK)
        return ppl_exchange_blame(&remote->exchange, error);
    return PPL_OK;
}

static ppl_status remote_reset(void *self, ppl_observation *seen, ppl_error *error)
{
    struct remote *const remote = self;
    const ppl_status status = observe(remote, WIRE_RESET, 0, seen, error);
    if (status != PPL_E_RESTARTED)
        return status;

    /* No outcome is lost by a restart here, so long as the same body has come back. */
    struct greeting again;
    remote->config.expected = &remote->greeting.info;
    PPL_TRY(greet(remote, &again, error));
    return observe(remote, WIRE_RESET, 0, seen, error);
}

static ppl_status remote_act(void *self, uint32_t action, ppl_observation *seen, ppl_error *error)
{
    return observe(self, WIRE_ACT, action, seen, error);
}

/*
 * A failed run stops its body several times over, and must not wait out a dead one each time. An
 * interrupted robot is given time to finish its move: killing its program could leave motors on.
 */
static ppl_status remote_stop(void *self, ppl_error *error)
{
    struct remote *const remote = self;
    ppl_stream *const stream = remote->exchange.lines.stream;
    if (remote->at_rest)
        return PPL_OK;

    static const double patience_seconds[] = {[ANSWERING] = INFINITY,
                                              [INTERRUPTED] = 10,
                                              [FAILED] = 1,
                                              [SILENT] = 0.3,
                                              [FAILED_TO_STOP] = 0.02};
    const double limit = patience_seconds[remote->health];
    ppl_stream_set_interruptible(stream, false);
    const ppl_status status = ppl_exchange(&remote->exchange, WIRE_STOP, 0,
                                           fmin(limit, remote->config.timeout_seconds), error);
    ppl_stream_set_interruptible(stream, true);
    remote->has_hung &= status != PPL_OK;
    remote->at_rest = status == PPL_OK;
    remote->health = status == PPL_OK ? ANSWERING : FAILED_TO_STOP;
    return status;
}

static void free_names(struct names *names)
{
    for (uint32_t i = 0; i < names->count; i++)
        free(names->texts[i]);
    free(names->texts);
}

static void remote_destroy(void *self)
{
    struct remote *const remote = self;
    ppl_stream *const stream = remote->exchange.lines.stream;
    stream->child_hangs = remote->has_hung;
    ppl_stream_free(stream);
    free_names(&remote->states);
    free_names(&remote->actions);
    free(remote);
}

static const char *look_up(const char *const *known, const struct names *fetched, uint32_t number)
{
    if (known)
        return known[number];
    return number < fetched->count ? fetched->texts[number] : NULL;
}

static const char *remote_state_name(void *self, uint32_t state)
{
    const struct remote *const remote = self;
    return look_up(remote->config.state_names, &remote->states, state);
}

static const char *remote_action_name(void *self, uint32_t action)
{
    const struct remote *const remote = self;
    return look_up(remote->config.action_names, &remote->actions, action);
}

/* All names are fetched at the start, since asking for one later must not block. */
static ppl_status fetch_names(struct remote *remote, enum wire_verb verb, uint32_t count,
                              struct names *names, ppl_error *error)
{
    names->texts = calloc(count, sizeof *names->texts);
    if (!names->texts)
        return PPL_OUT_OF_MEMORY(error);
    while (names->count < count) {
        const uint32_t first = names->count;
        PPL_TRY(ask(remote, verb, first, error));
        char *at = remote->exchange.reply;
        const char *key = NULL;
        const char *value = NULL;
        while (names->count < count && ppl_take_field(&at, &key, &value)) {
            if (strcmp(key, "name") != 0)
                continue;
            names->texts[names->count] = *value ? strndup(value, PPL_MAX_LABEL) : NULL;
            if (*value && !names->texts[names->count])
                return PPL_OUT_OF_MEMORY(error);
            names->count++;
        }
        if (names->count == first) {
            ppl_fail(error, PPL_E_PROTOCOL, "name= is missing");
            return ppl_exchange_blame(&remote->exchange, error);
        }
    }
    return PPL_OK;
}

static ppl_status introduce(struct remote *remote, ppl_error *error)
{
    const struct greeting *const greeting = &remote->greeting;
    PPL_TRY(greet(remote, &remote->greeting, error));
    const uint32_t states = greeting->info.states;
    if (greeting->state_names && states && states <= PPL_MAX_LINK_NAMES)
        PPL_TRY(fetch_names(remote, WIRE_STATE_NAMES, states, &remote->states, error));
    if (greeting->action_names)
        return fetch_names(remote, WIRE_ACTION_NAMES, greeting->info.actions, &remote->actions,
                           error);
    return PPL_OK;
}

ppl_status ppl_remote_open(ppl_stream *stream, const struct remote_config *config, ppl_body **body,
                           ppl_error *error)
{
    static const ppl_body_type type = {.size = sizeof type,
                                       .reset = remote_reset,
                                       .act = remote_act,
                                       .stop = remote_stop,
                                       .destroy = remote_destroy,
                                       .state_name = remote_state_name,
                                       .action_name = remote_action_name};
    struct remote *const remote = calloc(1, sizeof *remote);
    if (!remote) {
        ppl_stream_free(stream);
        return PPL_OUT_OF_MEMORY(error);
    }
    remote->config = *config;
    remote->exchange.lines.stream = stream;
    remote->exchange.lines.checked = config->checked;
    remote->exchange.retry_seconds = config->retry_seconds;

    const ppl_status status = introduce(remote, error);
    if (status != PPL_OK) {
        remote_destroy(remote);
        return status;
    }
    /* A body's description that is refused here came from the body, not from the caller. */
    const ppl_status made = ppl_body_new(&type, &remote->greeting.info, remote, body, error);
    return made == PPL_OK || made == PPL_E_MEMORY ? made : PPL_E_PROTOCOL;
}
