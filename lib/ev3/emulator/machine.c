#include "ev3/emulator/machine.h"

#include "ev3/emulator/senses.h"

#include <math.h>
#include <ppl/stream.h>

#define TICK_MS 4.0
#define DEGREES_PER_MS_PER_PERCENT 0.01
#define OVERSHOOT_MS (80.0 / 3)
/* A sluggish wheel stands still for a time, and then gathers speed to a share of what is asked. */
#define STUCK_MS 30.0
#define RAMP_MS 80.0
#define SLUGGISH_SHARE 0.85
#define UNEVEN_SHARE 0.96
/* Estimates of how far a motor's strength and friction differ, and its friction between moves. */
#define STRENGTH_SPREAD 0.05
#define FRICTION_SPREAD 0.3
#define LOAD_SPREAD 0.15
#define STALE_MS 20.0
#define CLOSE_ENOUGH 1e-6
/* A long gap between turns is cut to this, so that a turn takes little time. */
#define LONGEST_ADVANCE_MS 20000.0

/* What the colour sensor reads in its other modes: bright enough to pass for a lamp. */
enum { REFLECTED_PERCENT = 77 };
enum { GHOST_MM = 50 };

int32_t ppl_ev3_whole_degrees(double degrees)
{
    return (int32_t)(uint32_t)llround(degrees);
}

static double rate(const ppl_ev3_order *order)
{
    return order->limit == EV3_IDLE ? 0 : order->percent * DEGREES_PER_MS_PER_PERCENT;
}

static double ms_to_finish(const ppl_ev3_output *output)
{
    const ppl_ev3_order *order = &output->order;
    if (order->limit == EV3_MS)
        return order->amount;
    if (order->limit != EV3_DEGREES || order->percent == 0)
        return INFINITY;
    return (order->amount - copysign(1, order->percent) * output->counter) / fabs(rate(order));
}

/* The ports that end, stall and stop together with this one. */
static uint32_t team_of(const ppl_ev3_machine *machine, int port)
{
    const ppl_ev3_order *order = &machine->outputs[port].order;
    const int leader = order->limit == EV3_LEADER ? order->leader : port;
    uint32_t team = 1U << leader;
    for (int other = 0; other < EV3_MOTORS; other++) {
        order = &machine->outputs[other].order;
        if (order->limit == EV3_LEADER && order->leader == leader)
            team |= 1U << other;
    }
    return team;
}

/* The share of its ordered speed at which a motor turns. */
static double vigour(const ppl_ev3_machine *machine, int port)
{
    const double ramp = (machine->outputs[port].running_ms - STUCK_MS) / RAMP_MS;
    return (machine->faults[EV3_FAULT_SLUGGISH] ? SLUGGISH_SHARE * fmin(fmax(ramp, 0), 1) : 1) *
           (machine->faults[EV3_FAULT_UNEVEN] && port == EV3_RIGHT_PORT ? UNEVEN_SHARE : 1);
}

/*
 * The firmware slows the motor of a pair that is ahead by 1%. In a timed move it zeroes the counts
 * that it compares, so nothing holds the two together.
 */
static int32_t regulated_percent(const ppl_ev3_machine *machine, int port)
{
    const ppl_ev3_output *own = &machine->outputs[port];
    const uint32_t partners = team_of(machine, port) & ~(1U << port);
    const int32_t percent = (int32_t)(own->order.percent * vigour(machine, port));
    if (!partners || percent == 0)
        return percent;
    const ppl_ev3_output *other = &machine->outputs[__builtin_ctz(partners)];
    const bool ahead =
        (own->order.limit == EV3_DEGREES || other->order.limit == EV3_DEGREES) &&
        fabs(own->counter * other->order.percent) > fabs(other->counter * own->order.percent);
    return percent - (ahead ? (percent > 0) - (percent < 0) : 0);
}

/* How far a motor turns in so many milliseconds, if nothing holds it. */
static double free_degrees(ppl_ev3_machine *machine, int port, double ms)
{
    ppl_ev3_output *output = &machine->outputs[port];
    if (machine->room.flaws.friction_percent == 0)
        return rate(&output->order) * vigour(machine, port) * ms;
    return output->order.limit == EV3_IDLE
               ? ppl_ev3_hold(&output->regulator, ms)
               : ppl_ev3_regulate(&output->regulator, regulated_percent(machine, port), ms);
}

static void turn_wheels(ppl_ev3_machine *machine, uint32_t motors, double ms)
{
    const uint32_t jammed = machine->faults[EV3_FAULT_JAM] ? team_of(machine, EV3_LEFT_PORT) : 0;
    double degrees[EV3_MOTORS];
    for (int port = 0; port < EV3_MOTORS; port++)
        degrees[port] = (motors & ~jammed) >> port & 1 ? free_degrees(machine, port, ms) : 0;

    const bool touching =
        !ppl_ev3_room_roll(&machine->room, degrees[EV3_LEFT_PORT], degrees[EV3_RIGHT_PORT]);
    machine->truth.collisions += touching && !machine->touching;
    /* Wheels that are stalled against a wall are still against it. */
    if (degrees[EV3_LEFT_PORT] != 0 || degrees[EV3_RIGHT_PORT] != 0)
        machine->touching = touching;
    machine->room.seconds += ms / 1000;
    machine->settling = false;
    for (int port = 0; port < EV3_MOTORS; port++) {
        ppl_ev3_output *output = &machine->outputs[port];
        if (touching || jammed >> port & 1)
            degrees[port] = output->regulator.speed = output->regulator.astray = 0;
        output->odometer += degrees[port];
        output->counter += degrees[port];
        machine->settling |= !ppl_ev3_at_rest(&output->regulator);
    }
}

static void finish(ppl_ev3_machine *machine, int leader)
{
    const uint32_t team = team_of(machine, leader);
    const ppl_ev3_order led = machine->outputs[leader].order;
    if (machine->faults[EV3_FAULT_OVERSHOOT])
        turn_wheels(machine, team, OVERSHOOT_MS);
    for (int port = 0; port < EV3_MOTORS; port++) {
        ppl_ev3_output *output = &machine->outputs[port];
        if (!(team >> port & 1))
            continue;
        if (led.limit == EV3_DEGREES)
            output->counter -= led.amount * output->order.percent / fabs(led.percent);
        output->order.limit = EV3_IDLE;
        output->running_ms = 0;
    }
}

void ppl_ev3_machine_advance(ppl_ev3_machine *machine, double ms)
{
    machine->now_ms += ms;
    while (ms > 0 && (machine->settling || ppl_ev3_machine_running(machine))) {
        double tick = fmin(ms, TICK_MS);
        /* A tick ends with a move, unless a stalled one would make every tick tiny. */
        for (int port = 0; port < EV3_MOTORS; port++)
            if (!machine->touching && !machine->faults[EV3_FAULT_JAM])
                tick = fmin(tick, fmax(ms_to_finish(&machine->outputs[port]), 0));
        turn_wheels(machine, UINT32_MAX, tick);
        for (int port = 0; port < EV3_MOTORS; port++) {
            ppl_ev3_output *output = &machine->outputs[port];
            output->running_ms += output->order.limit == EV3_IDLE ? 0 : tick;
            if (output->order.limit == EV3_MS)
                output->order.amount -= tick;
            if (ms_to_finish(output) < CLOSE_ENOUGH)
                finish(machine, port);
        }
        ms -= tick;
    }
}

void ppl_ev3_machine_catch_up(ppl_ev3_machine *machine, double top_speed)
{
    const double now = ppl_clock_seconds();
    const double ms = 1000 * (now - machine->clock_seconds) * fmin(machine->speed, top_speed);
    machine->clock_seconds = now;
    ppl_ev3_machine_advance(machine, fmin(ms, LONGEST_ADVANCE_MS));
}

void ppl_ev3_machine_stop(ppl_ev3_machine *machine, uint32_t motors)
{
    for (int port = 0; port < EV3_MOTORS; port++)
        if (motors >> port & 1)
            motors |= team_of(machine, port);
    for (int port = 0; port < EV3_MOTORS; port++)
        if (motors >> port & 1) {
            machine->outputs[port].order.limit = EV3_IDLE;
            machine->outputs[port].counter = machine->outputs[port].running_ms = 0;
        }
}

bool ppl_ev3_machine_busy(const ppl_ev3_machine *machine, uint32_t motors)
{
    for (int port = 0; port < EV3_MOTORS; port++)
        if (motors >> port & 1 && machine->outputs[port].order.limit > EV3_FREE)
            return true;
    return false;
}

bool ppl_ev3_machine_running(const ppl_ev3_machine *machine)
{
    for (int port = 0; port < EV3_MOTORS; port++)
        if (machine->outputs[port].order.limit != EV3_IDLE)
            return true;
    return false;
}

void ppl_ev3_machine_set_fault(ppl_ev3_machine *machine, ppl_ev3_fault fault, bool on)
{
    machine->faults[fault] = on;
    /* A sensor forgets its mode when it is unplugged. */
    if (on && (fault == EV3_FAULT_NO_DISTANCE || fault == EV3_FAULT_NO_LIGHT))
        machine->inputs[fault == EV3_FAULT_NO_LIGHT ? EV3_LIGHT_PORT : EV3_DISTANCE_PORT] =
            (ppl_ev3_input){0};
    if (!on && fault == EV3_FAULT_OBSTACLE)
        machine->room.has_obstacle = false;
}

bool ppl_ev3_machine_strike(ppl_ev3_machine *machine, ppl_ev3_fault fault)
{
    const bool on = machine->faults[fault];
    machine->faults[fault] = false;
    return on;
}

void ppl_ev3_machine_draw_loads(ppl_ev3_machine *machine)
{
    const ppl_ev3_flaws *flaws = &machine->room.flaws;
    for (uint64_t port = 0; port < EV3_MOTORS; port++) {
        ppl_ev3_regulator *motor = &machine->outputs[port].regulator;
        const uint64_t load = EV3_MOTORS * machine->truth.moves + port;
        motor->strength = 1 + STRENGTH_SPREAD * ppl_ev3_uniform(flaws, EV3_CHANCE_MOTOR, 2 * port);
        motor->rounding = (1 + ppl_ev3_uniform(flaws, EV3_CHANCE_ROUNDING, load)) / 2;
        motor->friction =
            flaws->friction_percent *
            (1 + FRICTION_SPREAD * ppl_ev3_uniform(flaws, EV3_CHANCE_MOTOR, 2 * port + 1)) *
            (1 + LOAD_SPREAD * ppl_ev3_uniform(flaws, EV3_CHANCE_LOAD, load));
    }
}

void ppl_ev3_machine_note_move(ppl_ev3_machine *machine)
{
    ppl_ev3_room_begin_move(&machine->room, ++machine->truth.moves);
    ppl_ev3_machine_draw_loads(machine);
    for (ppl_ev3_fault fault = 0; fault < EV3_FAULTS; fault++)
        if (machine->fault_moves[fault] == machine->truth.moves)
            ppl_ev3_machine_set_fault(machine, fault, true);
    if (rate(&machine->outputs[EV3_LEFT_PORT].order) > 0 &&
        rate(&machine->outputs[EV3_RIGHT_PORT].order) > 0 &&
        ppl_ev3_machine_strike(machine, EV3_FAULT_OBSTACLE))
        ppl_ev3_room_obstruct(&machine->room);
}

uint8_t ppl_ev3_machine_type(const ppl_ev3_machine *machine, int32_t device)
{
    if (device == EV3_LIGHT_PORT && !machine->faults[EV3_FAULT_NO_LIGHT])
        return EV3_COLOUR;
    if (device == EV3_DISTANCE_PORT && !machine->faults[EV3_FAULT_NO_DISTANCE])
        return EV3_ULTRASONIC;
    if (device == EV3_GYRO_PORT && machine->has_gyro)
        return EV3_GYRO;
    if (device == EV3_FIRST_MOTOR_DEVICE + EV3_LEFT_PORT ||
        device == EV3_FIRST_MOTOR_DEVICE + EV3_RIGHT_PORT)
        return EV3_LARGE_MOTOR;
    return EV3_EMPTY;
}

void ppl_ev3_machine_set_mode(ppl_ev3_machine *machine, int32_t device, uint8_t mode)
{
    const uint8_t type = ppl_ev3_machine_type(machine, device);
    if (type == EV3_LARGE_MOTOR)
        machine->outputs[device - EV3_FIRST_MOTOR_DEVICE].mode = mode;
    else if (type != EV3_EMPTY && mode != machine->inputs[device].mode)
        machine->inputs[device] = (ppl_ev3_input){mode, machine->inputs[device].mode,
                                                  machine->now_ms + machine->mode_switch_ms};
}

/* Its modes are degrees, revolutions and speed. */
static ppl_ev3_value measure_motor(const ppl_ev3_machine *machine, int port)
{
    const ppl_ev3_output *output = &machine->outputs[port];
    const double percent =
        machine->room.flaws.friction_percent > 0
            ? output->regulator.speed
            : rate(&output->order) * vigour(machine, port) / DEGREES_PER_MS_PER_PERCENT;
    if (output->mode == 2)
        return (ppl_ev3_value){true, (int32_t)lround(percent), 100, 0};
    if (output->mode == 1)
        return (ppl_ev3_value){true, ppl_ev3_whole_degrees(output->odometer / 0.36), 1000, 3};
    return (ppl_ev3_value){true, ppl_ev3_whole_degrees(output->odometer), 360, 0};
}

static ppl_ev3_value measure_distance(ppl_ev3_machine *machine, uint8_t mode)
{
    const uint32_t count = machine->echoes++;
    const bool lost = machine->faults[EV3_FAULT_NO_ECHO] ||
                      (machine->faults[EV3_FAULT_DROPOUTS] && count % 3 == 0);
    int32_t mm = lost ? 10 * EV3_NO_ECHO_CM : ppl_ev3_sense_echo(&machine->room, count);
    if (machine->faults[EV3_FAULT_GHOSTS] && count % 7 == 0)
        mm = GHOST_MM;
    if (mode == 1 || mode == 4) /* inches */
        return (ppl_ev3_value){true, mm * 100 / 254, 1000, 1};
    return (ppl_ev3_value){true, mm, 10 * EV3_NO_ECHO_CM, 1};
}

ppl_ev3_value ppl_ev3_machine_measure(ppl_ev3_machine *machine, int32_t device)
{
    const uint8_t type = ppl_ev3_machine_type(machine, device);
    if (type == EV3_LARGE_MOTOR)
        return measure_motor(machine, device - EV3_FIRST_MOTOR_DEVICE);
    if (type == EV3_EMPTY || machine->now_ms < machine->inputs[device].ready_ms)
        return (ppl_ev3_value){0};

    const ppl_ev3_input *input = &machine->inputs[device];
    const uint8_t mode =
        machine->now_ms < input->ready_ms + STALE_MS ? input->old_mode : input->mode;
    if (type == EV3_ULTRASONIC)
        return measure_distance(machine, mode);
    if (type == EV3_GYRO) /* only its angle is emulated */
        return (ppl_ev3_value){mode == EV3_MODE_ANGLE, ppl_ev3_sense_turning(&machine->room), 180,
                               0};
    return (ppl_ev3_value){true,
                           mode == EV3_MODE_AMBIENT
                               ? ppl_ev3_sense_light(&machine->room, machine->glimpses++)
                               : REFLECTED_PERCENT,
                           100, 0};
}
