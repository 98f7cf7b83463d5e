#include "robot.h"

static void append(struct romads *robot, const char *text)
{
    while (*text)
        robot->reply[robot->reply_length++] = *text++;
}

static void append_number(struct romads *robot, uint32_t number)
{
    robot->reply_length += wire_put_number(robot->reply + robot->reply_length, number);
}

static void send_reply(const struct romads *robot)
{
    robot->hardware->send(robot->hardware->user, robot->reply_length, robot->reply);
}

static void answer(struct romads *robot, const char *text, bool with_state)
{
    robot->reply_length = 0;
    append_number(robot, robot->number);
    append(robot, " ");
    append(robot, text);
    if (with_state) {
        append(robot, " state=");
        append_number(robot, robot->hardware->sense(robot->hardware->user) & 15U);
    }
    robot->reply_length = wire_finish(robot->reply_length, robot->reply, true);
    send_reply(robot);
}

static void enter(struct romads *robot, enum romads_phase phase)
{
    static const int8_t wheels[ROMADS_ACTIONS][2] = {{1, 1}, {1, -1}, {-1, 1}, {1, -1}};
    const struct romads_hardware *const hardware = robot->hardware;
    if (phase == ROMADS_MOVING)
        hardware->drive(hardware->user, wheels[robot->action][0], wheels[robot->action][1]);
    else
        hardware->drive(hardware->user, 0, 0);
    robot->phase = phase;
    robot->phase_began = hardware->milliseconds(hardware->user);
}

/* A dark line is a wall to a robot that is going forward, but not to one that turns. */
static bool at_wall(const struct romads *robot)
{
    return robot->action == ROMADS_FORWARD &&
           robot->hardware->sense(robot->hardware->user) & (ROMADS_FRONT_LEFT | ROMADS_FRONT_RIGHT);
}

static void tend_move(struct romads *robot)
{
    const struct romads_hardware *const hardware = robot->hardware;
    const uint32_t elapsed = hardware->milliseconds(hardware->user) - robot->phase_began;
    if (robot->phase == ROMADS_MOVING) {
        if (elapsed >= hardware->action_milliseconds[robot->action] || at_wall(robot))
            enter(robot, ROMADS_SETTLING);
    } else if (robot->phase == ROMADS_SETTLING && elapsed >= hardware->settle_milliseconds) {
        enter(robot, ROMADS_IDLE);
        answer(robot, "ok", true);
    }
}

static void obey(struct romads *robot, const struct wire_request *request)
{
    if (request->verb == WIRE_HELLO) {
        robot->greeted = true;
        answer(robot, "ok ppl-body 1 states=16 actions=4 traits=hidden-state", false);
    } else if (request->verb == WIRE_STOP) {
        answer(robot, "ok", false);
    } else if (!robot->greeted) {
        /* This may repeat a move that was made, or half made, just before the power dipped. */
        answer(robot, "error " WIRE_RESTARTED, false);
    } else if (request->verb == WIRE_RESET) {
        answer(robot, "ok", true);
    } else if (request->verb != WIRE_ACT) {
        answer(robot, "error no such request", false);
    } else if (request->argument >= ROMADS_ACTIONS) {
        answer(robot, "error no such action", false);
    } else {
        robot->action = (uint8_t)request->argument;
        enter(robot, at_wall(robot) ? ROMADS_SETTLING : ROMADS_MOVING);
    }
}

static void take_line(struct romads *robot)
{
    struct wire_request request;
    if (!wire_verify(&robot->line, robot->request) || !wire_parse_request(robot->request, &request))
        return;

    /* A hello is never a repeat: it may come from a new host, which numbers afresh. */
    if (robot->greeted && request.number == robot->number && request.verb != WIRE_HELLO) {
        if (robot->phase == ROMADS_IDLE)
            send_reply(robot);
        return;
    }

    /* Any new request means that the host has given up on a move still under way. */
    enter(robot, ROMADS_IDLE);
    robot->number = request.number;
    obey(robot, &request);
}

void romads_start(struct romads *robot, const struct romads_hardware *hardware)
{
    memset(robot, 0, sizeof *robot);
    robot->hardware = hardware;
    enter(robot, ROMADS_IDLE);

    /* The first newline parts whatever the boot loader sent from the first reply. */
    static const char banner[] = "\n# RoMADS ready\n";
    hardware->send(hardware->user, sizeof banner - 1, banner);
}

void romads_poll(struct romads *robot)
{
    tend_move(robot);
    const int byte = robot->hardware->receive(robot->hardware->user);
    if (byte >= 0 && wire_gather(&robot->line, sizeof robot->request, robot->request, (char)byte))
        take_line(robot);
}
