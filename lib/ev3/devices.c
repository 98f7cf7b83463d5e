#include "ev3/devices.h"

#include "base/check.h"

#include <string.h>

static const struct {
    uint8_t type;
    const char *name;
    const char *driver;
} devices[] = {
    {EV3_LARGE_MOTOR, "large motor", "lego-ev3-l-motor"},
    {EV3_LARGE_MOTOR, "large motor", "lego-nxt-motor"},
    {EV3_MEDIUM_MOTOR, "medium motor", "lego-ev3-m-motor"},
    {EV3_ULTRASONIC, "ultrasonic sensor", "lego-ev3-us"},
    {EV3_NXT_ULTRASONIC, "NXT ultrasonic sensor", NULL},
    {EV3_COLOUR, "colour sensor", "lego-ev3-color"},
    {EV3_TOUCH, "touch sensor", "lego-ev3-touch"},
    {EV3_GYRO, "gyro sensor", "lego-ev3-gyro"},
    {EV3_INFRARED, "infrared sensor", "lego-ev3-ir"},
    {EV3_PORT_ERROR, "port error", NULL},
    {EV3_EMPTY, NULL, NULL},
};

const char *ppl_ev3_device_name(uint8_t type)
{
    for (size_t i = 0; i < PPL_COUNT_OF(devices); i++)
        if (devices[i].type == type)
            return devices[i].name;
    return "device not yet identified";
}

uint8_t ppl_ev3_driver_type(const char *driver)
{
    for (size_t i = 0; i < PPL_COUNT_OF(devices); i++)
        if (devices[i].driver && strcmp(devices[i].driver, driver) == 0)
            return devices[i].type;
    return EV3_UNKNOWN;
}

const char *ppl_ev3_port_name(size_t port)
{
    static const char names[PPL_EV3_PORTS][2] = {"1", "2", "3", "4", "A", "B", "C", "D"};
    return names[port];
}
