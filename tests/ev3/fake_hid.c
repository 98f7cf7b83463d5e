#include "fake_hid.h"

#include "stage.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

struct fake_hid fake_hid;

void build_usb_stage(const ppl_setting *settings)
{
#ifndef PPL_HAVE_HIDAPI
    skip_because("this build has no hidapi");
#endif
    fake_hid = (struct fake_hid){.ms_per_report = 300, .report_size = EV3_MAX_FRAME};
    build_stage(settings);
    stage.emulator->machine.speed = 1;
}

void raise_usb_stage(const ppl_setting *settings)
{
    build_usb_stage(settings);
    assert_ok(open_reckoning_robot("ev3:usb"));
    assert_ok(reset());
}

size_t frames_with(uint32_t code)
{
    size_t count = 0;
    for (size_t i = 0; i < fake_hid.sent_count; i++)
        count += fake_hid.sent[i][EV3_REQUEST_HEADER] == code;
    return count;
}

#ifdef PPL_HAVE_HIDAPI

#include <hidapi.h>

struct hid_device_info *hid_enumerate(unsigned short vendor_id, unsigned short product_id)
{
    static char path[] = "/dev/hidraw-emulated";
    static struct hid_device_info brick = {.path = path};
    return vendor_id == 0x0694 && product_id == 0x0005 && !fake_hid.absent ? &brick : NULL;
}

void hid_free_enumeration(struct hid_device_info *devs)
{
    (void)devs;
}

hid_device *hid_open_path(const char *path)
{
    assert_string_equal(path, "/dev/hidraw-emulated");
    errno = EACCES;
    if (fake_hid.forbidden)
        return NULL;
    fake_hid.open_count++;
    ppl_ev3_firmware_connect(&stage.emulator->server.firmware, &stage.emulator->machine);
    return (hid_device *)&fake_hid;
}

void hid_close(hid_device *dev)
{
    (void)dev;
    fake_hid.open_count--;
}

static void run_brick(double ms)
{
    ppl_ev3_machine_catch_up(&stage.emulator->machine, stage.emulator->machine.speed);
    ppl_ev3_machine_advance(&stage.emulator->machine, ms);
    ppl_ev3_firmware_work(&stage.emulator->server.firmware, &stage.emulator->machine);
}

int hid_write(hid_device *dev, const unsigned char *data, size_t length)
{
    (void)dev;
    if (fake_hid.before_report)
        fake_hid.before_report();
    if (fake_hid.absent)
        return -1;
    assert_int_equal(data[0], 0);
    assert_int_equal(length, 1 + EV3_FRAME_ROOM);
    if (fake_hid.sent_count < 1024)
        memcpy(fake_hid.sent[fake_hid.sent_count++], data + 1, EV3_FRAME_ROOM);
    run_brick(fake_hid.ms_per_report);
    ppl_ev3_firmware_feed_report(&stage.emulator->server.firmware, &stage.emulator->machine,
                                 length - 1, data + 1);
    run_brick(0);
    return (int)length;
}

int hid_read_timeout(hid_device *dev, unsigned char *data, size_t length, int milliseconds)
{
    (void)dev;
    ppl_ev3_firmware *firmware = &stage.emulator->server.firmware;
    assert_in_range(milliseconds, 0, 50);
    assert_true(length >= fake_hid.report_size);
    if (fake_hid.absent)
        return -1;
    if (firmware->outbox.count == 0 || firmware->holding) {
        usleep(1000 * milliseconds);
        run_brick(0);
        return 0;
    }
    /* One frame to a report; the rest of it is whatever was in the brick's buffer. */
    memset(data, 0xEE, fake_hid.report_size);
    ppl_ev3_firmware_take(firmware, &stage.emulator->machine,
                          2 + ppl_ev3_load(firmware->outbox.at, 2), data);
    return (int)fake_hid.report_size;
}

#endif
