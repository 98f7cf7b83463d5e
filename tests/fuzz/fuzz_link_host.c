/* The host's end of the line protocol, given the input as all that a body says. */
#include "fuzz/memory_stream.h"

#include <string.h>

static void expect_blame_on_the_body(ppl_status status, const ppl_error *error)
{
    const bool blames_the_body =
        status == PPL_E_PROTOCOL || status == PPL_E_DISCONNECTED || status == PPL_E_RESTARTED;
    if (status != PPL_OK &&
        (!blames_the_body || !*error->message || strpbrk(error->message, "\n\033")))
        abort();
}

static void converse(const uint8_t *bytes, size_t count, ppl_framing framing)
{
    static const ppl_setting patient[] = {{"timeout", "600"}, {"retry-interval", "600"}, {0}};
    ppl_body *body = NULL;
    ppl_error error = {""};
    ppl_status status = ppl_link_open(memory_stream(bytes, count), framing, patient, &body, &error);
    expect_blame_on_the_body(status, &error);
    for (int failures = 0; body && failures < 3; failures += status != PPL_OK) {
        ppl_observation seen;
        status = ppl_body_latest(body) ? ppl_body_act(body, 0, &seen, &error)
                                       : ppl_body_reset(body, &seen, &error);
        expect_blame_on_the_body(status, &error);
        const char *const name = status == PPL_OK ? ppl_body_state_name(body, seen.state) : NULL;
        if (name && strlen(name) > PPL_MAX_LABEL)
            abort();
    }
    ppl_body_free(body);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    converse(bytes, count, PPL_FRAMING_PLAIN);
    converse(bytes, count, PPL_FRAMING_CHECKED);
    return 0;
}
