/* What an EV3 sends: a beacon, or replies in pieces whose size the first byte sets. */
#include "ev3/session.h"

#include <string.h>

typedef struct source {
    const uint8_t *bytes;
    size_t size, piece;
} source;

static ppl_status discard(void *self, size_t size, const uint8_t *frame, double deadline,
                          ppl_error *error)
{
    (void)self, (void)size, (void)frame, (void)deadline, (void)error;
    return PPL_OK;
}

static ppl_status receive(void *self, double deadline, uint8_t *bytes, size_t *count,
                          ppl_error *error)
{
    (void)deadline, (void)error;
    source *from = self;
    *count = from->size < from->piece ? from->size : from->piece;
    memcpy(bytes, from->bytes, *count);
    from->bytes += *count;
    from->size -= *count;
    return *count > 0 ? PPL_OK : PPL_E_TIMEOUT;
}

static void forget(void *self)
{
    (void)self;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size == 0)
        return 0;
    char text[256] = "";
    char serial[13];
    uint16_t port = 0;
    memcpy(text, bytes, size < sizeof text ? size : sizeof text - 1);
    ppl_ev3_parse_beacon(text, &port, serial);

    const ppl_ev3_transport canned = {NULL, discard, receive, forget};
    source from = {bytes + 1, size - 1, bytes[0] ? bytes[0] : EV3_MAX_FRAME};
    ppl_ev3_session session = {.transport = &canned, .link = &from};
    ppl_error error;
    for (ppl_status status = PPL_OK; status == PPL_OK;) {
        ppl_ev3_frame frame = {0};
        uint8_t results[17];
        ppl_ev3_add_sample(&frame, &(ppl_ev3_wiring){{{1}, {2}}, 3, 2});
        status = ppl_ev3_ask(&session, &frame, results, &error);
        if (status == PPL_OK)
            ppl_ev3_decode_sample(results);
    }
    return 0;
}
