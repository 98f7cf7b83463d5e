/* Frames over a stream of bytes: a Bluetooth socket, a serial device or TCP. */
#include "base/check.h"
#include "ev3/bytecode.h"
#include "ev3/transport.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#ifdef PPL_HAVE_BLUEZ
#include <bluetooth/bluetooth.h>
#include <bluetooth/rfcomm.h>
#include <sys/socket.h>
#endif

enum { TCP_PORT = 5555, RFCOMM_CHANNEL = 1, BAUD = 115200 };

static ppl_status open_bluetooth(const char *address, double deadline, const ppl_host *host,
                                 void **self, ppl_error *error)
{
#ifdef PPL_HAVE_BLUEZ
    struct sockaddr_rc peer = {.rc_family = AF_BLUETOOTH, .rc_channel = RFCOMM_CHANNEL};
    if (str2ba(address, &peer.rc_bdaddr) < 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "'%s' is not a Bluetooth address such as 00:16:53:12:34:56", address);
    const int descriptor = socket(AF_BLUETOOTH, SOCK_STREAM | SOCK_CLOEXEC, BTPROTO_RFCOMM);
    if (descriptor < 0)
        return PPL_FAIL(error, PPL_E_SYSTEM, "cannot use Bluetooth: %s", strerror(errno));
    ppl_stream *stream = NULL;
    PPL_TRY(ppl_stream_open_socket(descriptor, sizeof peer, &peer, address, deadline, host, &stream,
                                   error));
    *self = stream;
    return PPL_OK;
#else
    (void)deadline, (void)host, (void)self;
    return PPL_FAIL(error, PPL_E_UNSUPPORTED,
                    "ev3:bt:%s: this libppl was built without BlueZ; use ev3:serial:DEVICE",
                    address);
#endif
}

static ppl_status open_serial(const char *address, double deadline, const ppl_host *host,
                              void **self, ppl_error *error)
{
    (void)deadline;
    ppl_stream *stream = NULL;
    PPL_TRY(ppl_stream_open_serial(address, BAUD, host, &stream, error));
    *self = stream;
    return PPL_OK;
}

static ppl_status unlock(ppl_stream *stream, const char *serial, double deadline, ppl_error *error)
{
    char text[100];
    snprintf(text, sizeof text, EV3_UNLOCK "%.12s VMTP1.0\nProtocol: EV3", serial);
    PPL_TRY(ppl_stream_write(stream, strlen(text), text, deadline, error));

    const size_t size = strlen(EV3_ACCEPT);
    for (size_t have = 0, count = 0; have < size; have += count) {
        const ppl_status status =
            ppl_stream_read(stream, size - have, text + have, deadline, &count, error);
        if (status == PPL_E_TIMEOUT)
            return PPL_FAIL(error, status,
                            "%s does not answer as an EV3: check that the brick runs LEGO's "
                            "firmware, not ev3dev, and that no other program is connected",
                            ppl_stream_name(stream));
        PPL_TRY(status);
    }
    if (memcmp(text, EV3_ACCEPT, size) != 0)
        return PPL_FAIL(error, PPL_E_PROTOCOL, "%s answers, but not as an EV3",
                        ppl_stream_name(stream));
    return PPL_OK;
}

/* The address is HOST[:PORT][/SERIAL]. The brick wants a serial number but does not check it. */
static ppl_status open_tcp(const char *address, double deadline, const ppl_host *host, void **self,
                           ppl_error *error)
{
    char peer[EV3_ADDRESS_ROOM];
    const size_t length = strcspn(address, "/");
    snprintf(peer, sizeof peer, "%.*s", (int)length, address);
    ppl_stream *stream = NULL;
    PPL_TRY(ppl_stream_open_tcp(peer, TCP_PORT, deadline, host, &stream, error));
    const ppl_status status =
        unlock(stream, address[length] ? address + length + 1 : "000000000000", deadline, error);
    if (status == PPL_OK)
        *self = stream;
    else
        ppl_stream_free(stream);
    return status;
}

static ppl_status send_bytes(void *self, size_t size, const uint8_t *frame, double deadline,
                             ppl_error *error)
{
    return ppl_stream_write(self, size, frame, deadline, error);
}

static ppl_status receive_bytes(void *self, double deadline, uint8_t *bytes, size_t *count,
                                ppl_error *error)
{
    return ppl_stream_read(self, EV3_MAX_FRAME, bytes, deadline, count, error);
}

static void close_stream(void *self)
{
    ppl_stream_free(self);
}

const ppl_ev3_transport ppl_ev3_bluetooth = {open_bluetooth, send_bytes, receive_bytes,
                                             close_stream};
const ppl_ev3_transport ppl_ev3_serial = {open_serial, send_bytes, receive_bytes, close_stream};
const ppl_ev3_transport ppl_ev3_tcp = {open_tcp, send_bytes, receive_bytes, close_stream};
