// A RoMADS robot on an Arduino Uno or Nano. Set the pins, levels and times to suit your robot.
#include "robot.h"

// A wheel on an H-bridge such as the L293D or TB6612. The speed pin must be able to do PWM.
struct Wheel {
    uint8_t forward_pin, backward_pin, speed_pin;
    uint8_t speed; // up to 255; lower the faster wheel's until the robot runs straight
};

static const Wheel LEFT_WHEEL = {2, 4, 5, 180};
static const Wheel RIGHT_WHEEL = {7, 8, 6, 180};

// Front left, front right, rear left, rear right.
static const uint8_t SENSOR_PINS[] = {A0, A1, A2, A3};
static const int SENSOR_THRESHOLD = 512;
static const bool DARK_READS_HIGH = true;

static const uint16_t FORWARD_MILLISECONDS = 500;
static const uint16_t RIGHT_MILLISECONDS = 400;
static const uint16_t LEFT_MILLISECONDS = 400;
static const uint16_t ABOUT_FACE_MILLISECONDS = 800;
static const uint16_t SETTLE_MILLISECONDS = 100;

static int receive_byte(void *)
{
    return Serial.read();
}

static void send_bytes(void *, size_t count, const char *bytes)
{
    Serial.write(bytes, count);
}

static uint32_t read_clock(void *)
{
    return millis();
}

static uint8_t read_sensors(void *)
{
    uint8_t state = 0;
    for (const uint8_t pin : SENSOR_PINS)
        state = state << 1 | ((analogRead(pin) > SENSOR_THRESHOLD) == DARK_READS_HIGH);
    return state;
}

// With both direction pins low and the speed pin high, these bridges brake.
static void turn_wheel(const Wheel &wheel, int8_t direction)
{
    digitalWrite(wheel.forward_pin, direction > 0);
    digitalWrite(wheel.backward_pin, direction < 0);
    analogWrite(wheel.speed_pin, direction ? wheel.speed : 255);
}

static void drive_wheels(void *, int8_t left, int8_t right)
{
    turn_wheel(LEFT_WHEEL, left);
    turn_wheel(RIGHT_WHEEL, right);
}

static void set_up_wheel(const Wheel &wheel)
{
    pinMode(wheel.forward_pin, OUTPUT);
    pinMode(wheel.backward_pin, OUTPUT);
    pinMode(wheel.speed_pin, OUTPUT);
}

static const romads_hardware HARDWARE = {
    receive_byte,
    send_bytes,
    read_clock,
    read_sensors,
    drive_wheels,
    nullptr,
    {FORWARD_MILLISECONDS, RIGHT_MILLISECONDS, LEFT_MILLISECONDS, ABOUT_FACE_MILLISECONDS},
    SETTLE_MILLISECONDS,
};

static romads robot;

void setup()
{
    set_up_wheel(LEFT_WHEEL);
    set_up_wheel(RIGHT_WHEEL);
    Serial.begin(115200);
    romads_start(&robot, &HARDWARE);
}

void loop()
{
    romads_poll(&robot);
}
