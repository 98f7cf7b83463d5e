/* The body's end of the line protocol, given the input as all that a host says. */
#include "fuzz/memory_stream.h"

static void serve(const char *spec, const uint8_t *bytes, size_t count)
{
    ppl_body *body = NULL;
    if (ppl_body_open(spec, NULL, (ppl_seed){0}, NULL, &body, NULL))
        abort();
    for (ppl_framing framing = PPL_FRAMING_PLAIN; framing <= PPL_FRAMING_CHECKED; framing++) {
        ppl_stream *const stream = memory_stream(bytes, count);
        if (ppl_serve(body, stream, framing, NULL) != PPL_E_DISCONNECTED)
            abort();
        ppl_stream_free(stream);
    }
    ppl_body_free(body);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    serve("corridors", bytes, count);
    serve("arena:trap", bytes, count);
    return 0;
}
