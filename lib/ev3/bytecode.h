/* The numbers of LEGO's firmware 1.04, as the driver and the emulator both need them. */
#ifndef PPL_EV3_BYTECODE_H
#define PPL_EV3_BYTECODE_H

#include <stddef.h>
#include <stdint.h>

/* A frame is a 16-bit length, a 16-bit counter and a type. A request then declares its memory. */
enum {
    EV3_MAX_FRAME = 1024,
    EV3_COUNTER_AT = 2,
    EV3_TYPE_AT = 4,
    EV3_MEMORY_AT = 5,
    EV3_REQUEST_HEADER = 7,
    EV3_REPLY_HEADER = 5
};

enum { EV3_REPLY_WANTED = 0x00, EV3_NO_REPLY = 0x80, EV3_SUCCESS = 0x02, EV3_FAILURE = 0x04 };

/* Operations. One that has a sub-code is written as opcode x 256 + sub-code. */
enum {
    EV3_NOP = 0x01,
    EV3_DEVICE_LIST = 0x98,
    EV3_READ_SI = 0x9D,
    EV3_SET_TYPE = 0xA1,
    EV3_RESET = 0xA2,
    EV3_STOP = 0xA3,
    EV3_POWER = 0xA4,
    EV3_SPEED = 0xA5,
    EV3_START = 0xA6,
    EV3_READ = 0xA8,
    EV3_TEST = 0xA9,
    EV3_READY = 0xAA,
    EV3_STEP_SPEED = 0xAE,
    EV3_TIME_SPEED = 0xAF,
    EV3_STEP_SYNC = 0xB0,
    EV3_TIME_SYNC = 0xB1,
    EV3_CLEAR_COUNT = 0xB2,
    EV3_GET_COUNT = 0xB3,
    EV3_GET_VOLTS = 0x8101,
    EV3_GET_AMPERES = 0x8102,
    EV3_GET_CHARGE = 0x8112,
    EV3_LED = 0x821B,
    EV3_SOUND_BREAK = 0x9400,
    EV3_TONE = 0x9401,
    EV3_SOUND_PLAY = 0x9402,
    EV3_GET_TYPEMODE = 0x9905,
    EV3_READY_PCT = 0x991B,
    EV3_READY_RAW = 0x991C,
    EV3_READY_SI = 0x991D,
    EV3_SET_NAME = 0xD408
};

/* What can be on a port. */
enum {
    EV3_NXT_ULTRASONIC = 5,
    EV3_LARGE_MOTOR = 7,
    EV3_MEDIUM_MOTOR = 8,
    EV3_TOUCH = 16,
    EV3_COLOUR = 29,
    EV3_ULTRASONIC = 30,
    EV3_GYRO = 32,
    EV3_INFRARED = 33,
    EV3_UNKNOWN = 125,
    EV3_EMPTY = 126,
    EV3_PORT_ERROR = 127
};

enum {
    EV3_MODE_CM = 0,
    EV3_MODE_AMBIENT = 1,
    EV3_MODE_ANGLE = 0,
    EV3_SENSORS = 4,
    EV3_MOTORS = 4,
    EV3_FIRST_MOTOR_DEVICE = 16,
    EV3_NO_ECHO_CM = 255,
    EV3_READ_LIMIT_MS = 1200, /* how long one READY_ read may block */
    EV3_SPIN = 200            /* the turn ratio at which the wheels run opposite ways */
};

/* Over Wi-Fi, a host that has sent the first is answered with the second. */
#define EV3_UNLOCK "GET /target?sn="
#define EV3_ACCEPT "Accept:EV340\r\n\r\n"

static inline uint32_t ppl_ev3_load(const uint8_t *bytes, size_t size)
{
    uint32_t value = 0;
    while (size-- > 0)
        value = value << 8 | bytes[size];
    return value;
}

static inline void ppl_ev3_store(uint8_t *bytes, size_t size, uint32_t value)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

#endif
