/* Frames as HID reports. */
#include "ev3/bytecode.h"
#include "ev3/transport.h"
#include "ev3/wait.h"

#ifdef PPL_HAVE_HIDAPI

#include "ev3/frame.h"

#include <hidapi.h>
#include <stdlib.h>
#include <string.h>

enum { LEGO_VENDOR = 0x0694, EV3_PRODUCT = 0x0005 };

typedef struct usb {
    hid_device *device;
    const ppl_host *host;
} usb;

static ppl_status open_device(hid_device **device, ppl_error *error)
{
    /* Listing needs no permission, so it tells a missing brick from a forbidden one. */
    struct hid_device_info *found = hid_enumerate(LEGO_VENDOR, EV3_PRODUCT);
    if (!found)
        return PPL_FAIL(error, PPL_E_DISCONNECTED,
                        "no EV3 is on USB: is it switched on, with the cable in its PC port?");
    *device = hid_open_path(found->path);
    if (!*device)
        ppl_fail(error, PPL_E_SYSTEM,
                 "found an EV3 at %s but cannot open it: for permission, install the udev rule "
                 "70-ppl-ev3.rules and plug the brick in again",
                 found->path);
    hid_free_enumeration(found);
    return *device ? PPL_OK : PPL_E_SYSTEM;
}

static ppl_status open_usb(const char *address, double deadline, const ppl_host *host, void **self,
                           ppl_error *error)
{
    (void)address, (void)deadline;
    hid_device *device = NULL;
    PPL_TRY(open_device(&device, error));
    usb *link = malloc(sizeof *link);
    if (!link) {
        hid_close(device);
        return PPL_OUT_OF_MEMORY(error);
    }
    *link = (usb){device, host};
    *self = link;
    return PPL_OK;
}

static ppl_status send_report(void *self, size_t size, const uint8_t *frame, double deadline,
                              ppl_error *error)
{
    (void)deadline; /* the kernel gives up on a report by itself */
    /* hidapi takes a report number first. At full speed, more than 64 bytes would be two reports.
     */
    uint8_t report[1 + EV3_FRAME_ROOM] = {0};
    memcpy(report + 1, frame, size);
    if (hid_write(((usb *)self)->device, report, sizeof report) < 0)
        return PPL_FAIL(error, PPL_E_DISCONNECTED, "the EV3 has left the USB");
    return PPL_OK;
}

static ppl_status receive_report(void *self, double deadline, uint8_t *bytes, size_t *count,
                                 ppl_error *error)
{
    const usb *link = self;
    int size = 0;
    do {
        PPL_TRY(ppl_ev3_pause(link->host, 0, error));
        const double wait = fmax(0, fmin(deadline - ppl_clock_seconds(), EV3_SLICE_SECONDS));
        size = hid_read_timeout(link->device, bytes, EV3_MAX_FRAME, (int)ceil(wait * 1000));
    } while (size == 0 && ppl_clock_seconds() < deadline);
    if (size < 0)
        return PPL_FAIL(error, PPL_E_DISCONNECTED, "the EV3 has left the USB");
    if (size == 0)
        return PPL_FAIL(error, PPL_E_TIMEOUT, "no report came");

    /* What follows the frame is padding. */
    *count = (size_t)size;
    if (size >= 2 && 2 + ppl_ev3_load(bytes, 2) < *count)
        *count = 2 + ppl_ev3_load(bytes, 2);
    return PPL_OK;
}

static void close_usb(void *self)
{
    hid_close(((usb *)self)->device);
    free(self);
}

const ppl_ev3_transport ppl_ev3_usb = {open_usb, send_report, receive_report, close_usb};

#else

static ppl_status open_usb(const char *address, double deadline, const ppl_host *host, void **self,
                           ppl_error *error)
{
    (void)address, (void)deadline, (void)host, (void)self;
    return PPL_FAIL(error, PPL_E_UNSUPPORTED, "ev3:usb: this libppl was built without hidapi");
}

const ppl_ev3_transport ppl_ev3_usb = {.open = open_usb};

#endif
