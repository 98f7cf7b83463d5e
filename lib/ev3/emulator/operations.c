#include "ev3/emulator/operations.h"

#include "base/check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What an index past the last motor gives: on a brick, whatever was in that memory. */
#define JUNK 0x5A5A5A5AU

static void store_float(uint8_t *place, double value)
{
    const float narrow = (float)value;
    uint32_t bits = 0;
    memcpy(&bits, &narrow, sizeof bits);
    ppl_ev3_store(place, 4, bits);
}

static double clamp_percent(int32_t percent)
{
    return fmin(fmax(percent, -100), 100);
}

/* Motor operations start with a layer and a mask. No other brick is chained to this one. */
static uint32_t motors_of(const ppl_ev3_instruction *given)
{
    return given->in[0] == 0 ? (uint32_t)given->in[1] & 0x0F : 0;
}

static bool stop(ppl_ev3_machine *machine, const ppl_ev3_instruction *given)
{
    ppl_ev3_machine_stop(machine, motors_of(given));
    return true;
}

static bool adjust(ppl_ev3_machine *machine, const ppl_ev3_instruction *given)
{
    for (int port = 0; port < EV3_MOTORS; port++) {
        ppl_ev3_output *output = &machine->outputs[port];
        if (!(motors_of(given) >> port & 1))
            continue;
        if (given->code == EV3_RESET)
            output->counter = 0;
        else if (given->code == EV3_CLEAR_COUNT)
            output->odometer = 0;
        else if (given->code != EV3_START)
            output->setting = clamp_percent(given->in[2]);
        else if (output->order.limit == EV3_IDLE) {
            output->order.limit = EV3_FREE;
            machine->truth.hazards++;
        }
        if (output->order.limit == EV3_FREE)
            output->order.percent = output->setting;
    }
    return true;
}

/* The sign of the amount is ignored, and an amount of 0 has no end. */
static ppl_ev3_order order_of(ppl_ev3_machine *machine, bool timed, int32_t speed, double amount)
{
    machine->truth.hazards += amount == 0 || (speed == 0 && !timed);
    return (ppl_ev3_order){timed ? EV3_MS : EV3_DEGREES, clamp_percent(speed),
                           amount == 0 ? INFINITY : fabs(amount), 0};
}

static bool move_each(ppl_ev3_machine *machine, const ppl_ev3_instruction *given)
{
    const double amount =
        fabs((double)given->in[3]) + fabs((double)given->in[4]) + fabs((double)given->in[5]);
    const ppl_ev3_order order =
        order_of(machine, given->code == EV3_TIME_SPEED, given->in[2], amount);
    for (int port = 0; port < EV3_MOTORS; port++)
        if (motors_of(given) >> port & 1)
            machine->outputs[port].order = order;
    ppl_ev3_machine_note_move(machine);
    return true;
}

static bool move_pair(ppl_ev3_machine *machine, const ppl_ev3_instruction *given)
{
    const uint32_t motors = motors_of(given);
    const int32_t turn = given->in[3];
    /* The firmware checks neither, and what it then does is anyone's guess. */
    if (__builtin_popcount(motors) != 2 || abs(turn) > EV3_SPIN) {
        machine->truth.hazards++;
        return true;
    }
    const int lower = __builtin_ctz(motors);
    const int higher = __builtin_ctz(motors & (motors - 1));
    const int leader = turn >= 0 ? lower : higher;
    const ppl_ev3_order order =
        order_of(machine, given->code == EV3_TIME_SYNC, given->in[2], given->in[4]);
    machine->outputs[leader].order = order;
    machine->outputs[lower + higher - leader].order =
        (ppl_ev3_order){EV3_LEADER, order.percent * (100 - abs(turn)) / 100, 0, leader};
    ppl_ev3_machine_note_move(machine);
    return true;
}

static bool test(ppl_ev3_machine *machine, const ppl_ev3_instruction *given)
{
    *given->out[0] = ppl_ev3_machine_busy(machine, motors_of(given));
    return true;
}

static bool ready(ppl_ev3_machine *machine, const ppl_ev3_instruction *given)
{
    return !ppl_ev3_machine_busy(machine, motors_of(given));
}

/* GET_COUNT and READ take the index of a motor, not a mask. */
static bool count(ppl_ev3_machine *machine, const ppl_ev3_instruction *given)
{
    uint8_t *result = given->out[given->out_count - 1];
    if (given->in[1] < 0 || given->in[1] >= EV3_MOTORS) {
        ppl_ev3_store(result, 4, JUNK);
        return true;
    }
    const ppl_ev3_output *output = &machine->outputs[given->in[1]];
    if (given->code == EV3_READ)
        *given->out[0] = output->order.limit ? (uint8_t)lround(output->order.percent) : 0;
    const double degrees = given->code == EV3_READ ? output->counter : output->odometer;
    ppl_ev3_store(result, 4, (uint32_t)ppl_ev3_whole_degrees(degrees));
    return true;
}

static void store_value(uint32_t code, uint8_t *place, ppl_ev3_value value)
{
    if (code == EV3_READY_PCT)
        *place = (uint8_t)(value.present ? (int64_t)value.raw * 100 / value.full : 0x80);
    else if (code == EV3_READY_RAW)
        ppl_ev3_store(place, 4, value.present ? (uint32_t)value.raw : 0x80000000U);
    else
        store_float(place, value.present ? value.raw / pow(10, value.decimals) : NAN);
}

static bool read_device(ppl_ev3_machine *machine, const ppl_ev3_instruction *given)
{
    const int32_t device = given->in[0] == 0 ? given->in[1] : -1;
    if (given->in[3] >= 0)
        ppl_ev3_machine_set_mode(machine, device, (uint8_t)given->in[3]);
    if (device >= 0 && device < EV3_SENSORS && given->code != EV3_READ_SI &&
        machine->now_ms < machine->inputs[device].ready_ms && given->waited_ms < EV3_READ_LIMIT_MS)
        return false;
    /* These sensors have one value in each mode. */
    for (size_t i = 0; i < given->out_count; i++)
        store_value(given->code, given->out[i],
                    i == 0 ? ppl_ev3_machine_measure(machine, device) : (ppl_ev3_value){0});
    return true;
}

static bool typemode(ppl_ev3_machine *machine, const ppl_ev3_instruction *given)
{
    const int32_t device = given->in[0] == 0 ? given->in[1] : -1;
    *given->out[0] = ppl_ev3_machine_type(machine, device);
    *given->out[1] = device >= 0 && device < EV3_SENSORS ? machine->inputs[device].mode : 0;
    return true;
}

static bool list_devices(ppl_ev3_machine *machine, const ppl_ev3_instruction *given)
{
    for (int32_t device = 0; device < given->in[0]; device++)
        given->out[0][device] = ppl_ev3_machine_type(machine, device);
    *given->out[1] = 0;
    return true;
}

static bool battery(ppl_ev3_machine *machine, const ppl_ev3_instruction *given)
{
    if (given->code == EV3_GET_CHARGE)
        *given->out[0] = 100;
    else if (given->code == EV3_GET_VOLTS)
        store_float(given->out[0], EV3_BATTERY_VOLTS);
    else
        store_float(given->out[0], ppl_ev3_machine_running(machine) ? 0.5 : 0.2);
    return true;
}

static bool tone(ppl_ev3_machine *machine, const ppl_ev3_instruction *given)
{
    for (ppl_ev3_call call = 0; call < EV3_CALL_ANSWERED; call++)
        if (given->in[1] == ppl_ev3_call_hertz(call))
            ppl_ev3_room_attend(&machine->room, call);
    return true;
}

static const ppl_ev3_operation operations[] = {
    {EV3_NOP, "", NULL},
    {EV3_READY_SI, "bbbbnW", read_device},
    {EV3_READY_RAW, "bbbbnW", read_device},
    {EV3_READY_PCT, "bbbbnB", read_device},
    {EV3_READ_SI, "bbbbW", read_device},
    {EV3_GET_TYPEMODE, "bbBB", typemode},
    {EV3_DEVICE_LIST, "bLB", list_devices},
    {EV3_GET_COUNT, "bbW", count},
    {EV3_READ, "bbBW", count},
    {EV3_TEST, "bbB", test},
    {EV3_READY, "bb", ready},
    {EV3_STOP, "bbb", stop},
    {EV3_RESET, "bb", adjust},
    {EV3_CLEAR_COUNT, "bb", adjust},
    {EV3_POWER, "bbb", adjust},
    {EV3_SPEED, "bbb", adjust},
    {EV3_START, "bb", adjust},
    {EV3_STEP_SPEED, "bbbwwwb", move_each},
    {EV3_TIME_SPEED, "bbbwwwb", move_each},
    {EV3_STEP_SYNC, "bbbhwb", move_pair},
    {EV3_TIME_SYNC, "bbbhwb", move_pair},
    {EV3_SET_TYPE, "bbb", NULL},
    {EV3_GET_VOLTS, "W", battery},
    {EV3_GET_AMPERES, "W", battery},
    {EV3_GET_CHARGE, "B", battery},
    {EV3_TONE, "bhh", tone},
    {EV3_SOUND_BREAK, "", NULL},
    {EV3_SOUND_PLAY, "bs", NULL},
    {EV3_LED, "b", NULL},
    {EV3_SET_NAME, "s", NULL},
};

const ppl_ev3_operation *ppl_ev3_find_operation(uint32_t code)
{
    for (size_t i = 0; i < PPL_COUNT_OF(operations); i++)
        if (operations[i].code == code)
            return &operations[i];
    return NULL;
}
