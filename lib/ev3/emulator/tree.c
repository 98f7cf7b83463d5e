/*
 * ev3dev's attributes as files. Those that take commands are named pipes, so that no write is
 * missed. The others are replaced whole, so that no read finds half a value.
 */
#include "ev3/emulator/tree.h"

#include "base/check.h"
#include "base/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <ppl/stream.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/*
 * A host starts or stops the wheels one just after the other. A fast clock would stretch that
 * instant into a pivot, so the clock waits for the second: for longer if the two are set alike.
 */
#define PARTNER_SECONDS 0.5
#define TWIN_SECONDS 10.0
/* A file changes once a turn. On a faster clock, one false echo would fill a whole reading. */
#define FALSE_ECHO_SPEED 2.0

enum { TOP_SPEED = 1050, COUNTS_PER_PERCENT = 10, PIPE_ROOM = 4096 };

typedef char path_text[EV3_PATH_ROOM];

/* The numbers are not in the order of the ports, and one address is an older kernel's. */
static const struct {
    int port;
    const char *folder, *address;
} wheels[EV3_WHEELS] = {{EV3_LEFT_PORT, "tacho-motor/motor7", "ev3-ports:outB"},
                        {EV3_RIGHT_PORT, "tacho-motor/motor2", "outC"}};

static const struct {
    int port;
    const char *address, *driver, *modes[2];
} sensors[] = {{EV3_DISTANCE_PORT, "ev3-ports:in4", "lego-ev3-us", {"US-DIST-CM", "US-DIST-IN"}},
               {EV3_LIGHT_PORT, "ev3-ports:in3", "lego-ev3-color", {"COL-REFLECT", "COL-AMBIENT"}},
               {EV3_GYRO_PORT, "ev3-ports:in2", "lego-ev3-gyro", {"GYRO-ANG", "GYRO-RATE"}}};

static char *locate(const ppl_ev3_tree *tree, const char *folder, const char *name, path_text path)
{
    snprintf(path, sizeof(path_text), "%s/class/%.100s/%.100s", tree->root, folder, name);
    return path;
}

/* The calls that make files return false with errno set. */
static bool make_folder(const ppl_ev3_tree *tree, const char *folder)
{
    path_text path;
    locate(tree, folder, "", path);
    for (char *slash = path + strlen(tree->root); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(path, 0755) != 0 && errno != EEXIST)
            return false;
        *slash = '/';
    }
    return true;
}

static bool show(const ppl_ev3_tree *tree, const char *folder, const char *name, const char *text)
{
    path_text draft;
    path_text path;
    const int file =
        open(locate(tree, folder, ".new", draft), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
    if (file < 0)
        return false;
    const bool written = dprintf(file, "%s\n", text) > 0;
    if (close(file) != 0 || !written)
        return false;
    /* A rename over an old file makes ext4 wait for the disk, which an exchange does not. */
    if (renameat2(AT_FDCWD, draft, AT_FDCWD, locate(tree, folder, name, path), RENAME_EXCHANGE) ==
        0)
        return unlink(draft) == 0;
    return rename(draft, path) == 0;
}

/* Takes names and values in turn, and then NULL. */
static bool show_all(const ppl_ev3_tree *tree, const char *folder, const char *const *pairs)
{
    bool shown = make_folder(tree, folder);
    for (; shown && *pairs; pairs += 2)
        shown = show(tree, folder, pairs[0], pairs[1]);
    return shown;
}

static bool update(const ppl_ev3_tree *tree, const char *folder, const char *name, char shown[16],
                   const char *text)
{
    if (strcmp(shown, text) == 0)
        return true;
    snprintf(shown, 16, "%s", text);
    return show(tree, folder, name, text);
}

static bool update_number(const ppl_ev3_tree *tree, const char *folder, const char *name,
                          char shown[16], int32_t value)
{
    char text[16];
    snprintf(text, sizeof text, "%ld", (long)value);
    return update(tree, folder, name, shown, text);
}

static bool show_sensor(ppl_ev3_tree *tree, ppl_ev3_machine *machine, size_t which)
{
    const int port = sensors[which].port;
    const bool was_plugged = tree->plugged[port];
    const bool plugged = tree->plugged[port] = ppl_ev3_machine_type(machine, port) != EV3_EMPTY;
    if (plugged && !was_plugged)
        tree->numbers[port] = tree->plug_ins++;
    char folder[32];
    path_text path;
    snprintf(folder, sizeof folder, "lego-sensor/sensor%u", (unsigned)tree->numbers[port]);
    locate(tree, folder, "", path);
    if (!plugged)
        return !was_plugged || ppl_remove_folder(path);
    if (!was_plugged) {
        memset(tree->shown[port], 0, sizeof tree->shown[port]);
        if (!show_all(tree, folder,
                      (const char *[]){"mode", sensors[which].modes[0], "num_values", "1",
                                       "driver_name", sensors[which].driver, "address",
                                       sensors[which].address, NULL}))
            return false;
    }

    char mode[EV3_TEXT_ROOM];
    ppl_ev3_get(path, "mode", mode, NULL);
    for (uint8_t i = 0; i < 2; i++)
        if (strcmp(mode, sensors[which].modes[i]) == 0)
            ppl_ev3_machine_set_mode(machine, port, i);
    const ppl_ev3_value value = ppl_ev3_machine_measure(machine, port);
    return !value.present ||
           (update_number(tree, folder, "decimals", tree->shown[port][0], value.decimals) &&
            update_number(tree, folder, "value0", tree->shown[port][1], value.raw));
}

static bool turning(const ppl_ev3_machine *machine, int wheel)
{
    return machine->outputs[wheels[wheel].port].order.limit != EV3_IDLE;
}

static bool show_state(ppl_ev3_tree *tree, const ppl_ev3_machine *machine, int wheel)
{
    const bool running = turning(machine, wheel);
    const bool stalled = machine->touching || (wheel == EV3_LEFT && machine->faults[EV3_FAULT_JAM]);
    return update(tree, wheels[wheel].folder, "state", tree->shown[EV3_SENSORS + wheel][0],
                  !running  ? "holding"
                  : stalled ? "running stalled"
                            : "running");
}

/* The order matters: no sensor is ahead of the odometers, or behind a move shown to be over. */
static bool show_changes(ppl_ev3_tree *tree, ppl_ev3_machine *machine)
{
    bool shown = true;
    for (int wheel = 0; wheel < EV3_WHEELS; wheel++)
        shown &= update_number(
            tree, wheels[wheel].folder, "position", tree->shown[EV3_SENSORS + wheel][1],
            ppl_ev3_whole_degrees(machine->outputs[wheels[wheel].port].odometer));
    for (size_t which = 0; which < PPL_COUNT_OF(sensors); which++)
        shown &= show_sensor(tree, machine, which);
    for (int wheel = 0; wheel < EV3_WHEELS; wheel++)
        shown &= show_state(tree, machine, wheel);
    return shown;
}

static bool show_defaults(const ppl_ev3_tree *tree, int wheel)
{
    return show_all(tree, wheels[wheel].folder,
                    (const char *[]){"speed_sp", "0", "position_sp", "0", "time_sp", "0",
                                     "polarity", "normal", "stop_action", "coast", NULL});
}

static double setpoint(const ppl_ev3_tree *tree, int wheel, const char *name)
{
    path_text folder;
    int32_t value = 0;
    ppl_ev3_get_number(locate(tree, wheels[wheel].folder, "", folder), name, &value, NULL);
    return value;
}

static double patience_seconds(const ppl_ev3_tree *tree)
{
    const bool alike =
        setpoint(tree, EV3_LEFT, "time_sp") == setpoint(tree, EV3_RIGHT, "time_sp") &&
        fabs(setpoint(tree, EV3_LEFT, "speed_sp")) == fabs(setpoint(tree, EV3_RIGHT, "speed_sp"));
    return alike ? TWIN_SECONDS : PARTNER_SECONDS;
}

static void halt(ppl_ev3_tree *tree, ppl_ev3_machine *machine, int wheel)
{
    if (turning(machine, wheel))
        tree->paused_until =
            turning(machine, !wheel) ? ppl_clock_seconds() + patience_seconds(tree) : 0;
    ppl_ev3_machine_stop(machine, 1U << wheels[wheel].port);
}

static void run(ppl_ev3_tree *tree, ppl_ev3_machine *machine, int wheel, const char *command)
{
    ppl_ev3_output *output = &machine->outputs[wheels[wheel].port];
    const double speed = setpoint(tree, wheel, "speed_sp");
    ppl_ev3_order order = {EV3_IDLE, speed / COUNTS_PER_PERCENT, 0, 0};
    if (strcmp(command, "run-forever") == 0) {
        order.limit = EV3_FREE;
    } else if (strcmp(command, "run-timed") == 0) {
        order.limit = EV3_MS;
        order.amount = setpoint(tree, wheel, "time_sp");
    } else if (strcmp(command, "run-to-abs-pos") == 0 || strcmp(command, "run-to-rel-pos") == 0) {
        const double degrees =
            setpoint(tree, wheel, "position_sp") - (strstr(command, "abs") ? output->odometer : 0);
        order = (ppl_ev3_order){EV3_DEGREES, copysign(order.percent, degrees), fabs(degrees), 0};
    }
    /* The kernel would refuse the write; a pipe cannot. */
    const bool valid = order.limit != EV3_IDLE && fabs(speed) <= TOP_SPEED;
    machine->truth.hazards += !valid || order.limit == EV3_FREE || speed == 0;
    if (!valid)
        return;
    output->order = order;
    output->counter = 0;
    const bool second = ppl_clock_seconds() < tree->paused_until && turning(machine, !wheel);
    tree->paused_until = second ? 0 : ppl_clock_seconds() + patience_seconds(tree);
    if (second)
        ppl_ev3_machine_note_move(machine);
}

static bool obey(ppl_ev3_tree *tree, ppl_ev3_machine *machine, int wheel, char *commands)
{
    bool shown = true;
    char *rest = NULL;
    for (const char *command; (command = strtok_r(commands, "\n", &rest)); commands = NULL) {
        const bool resets = strcmp(command, "reset") == 0;
        machine->truth.commands++;
        if (machine->faults[EV3_FAULT_SILENT])
            continue;
        if (resets || strcmp(command, "stop") == 0) {
            halt(tree, machine, wheel);
        } else {
            run(tree, machine, wheel, command);
            shown &= show_state(tree, machine, wheel);
        }
        if (resets) {
            machine->outputs[wheels[wheel].port].odometer = 0;
            shown &= show_changes(tree, machine) && show_defaults(tree, wheel);
        }
    }
    return shown;
}

static ppl_status judge(const ppl_ev3_tree *tree, bool done, ppl_error *error)
{
    return done ? PPL_OK
                : PPL_FAIL(error, PPL_E_SYSTEM, "cannot write in %s: %s", tree->root,
                           strerror(errno));
}

/* A light that its trigger keeps on tells a person nothing. */
static bool can_signal(const ppl_ev3_tree *tree, ppl_ev3_call call)
{
    path_text folder;
    char trigger[EV3_TEXT_ROOM];
    return ppl_ev3_get(locate(tree, ppl_ev3_call_led(call), "", folder), "trigger", trigger,
                       NULL) == PPL_OK &&
           strcmp(trigger, "none") == 0;
}

ppl_status ppl_ev3_tree_turn(ppl_ev3_tree *tree, double deadline, ppl_error *error)
{
    ppl_ev3_machine *machine = tree->machine;
    struct pollfd watched[EV3_TREE_PIPES];
    for (int i = 0; i < EV3_TREE_PIPES; i++)
        watched[i] = (struct pollfd){.fd = tree->pipes[i], .events = POLLIN};
    poll(watched, EV3_TREE_PIPES, (int)fmax(0, ceil(1000 * (deadline - ppl_clock_seconds()))));
    const bool lies = machine->faults[EV3_FAULT_GHOSTS] || machine->faults[EV3_FAULT_DROPOUTS];
    if (ppl_clock_seconds() < tree->paused_until)
        machine->clock_seconds = ppl_clock_seconds();
    else
        ppl_ev3_machine_catch_up(machine, lies ? FALSE_ECHO_SPEED : INFINITY);

    /* The commands are read first and obeyed last, so none overtakes a light lit before it. */
    char heard[EV3_TREE_PIPES][PIPE_ROOM];
    for (int i = 0; i < EV3_TREE_PIPES; i++) {
        const ssize_t count = read(tree->pipes[i], heard[i], PIPE_ROOM - 1);
        heard[i][count > 0 ? count : 0] = '\0';
    }
    for (ppl_ev3_call call = 0; call < EV3_CALL_ANSWERED; call++)
        for (const char *lit = heard[EV3_WHEELS + call]; (lit = strstr(lit, "255")); lit++)
            if (can_signal(tree, call))
                ppl_ev3_room_attend(&machine->room, call);
    bool shown = true;
    for (int wheel = 0; wheel < EV3_WHEELS; wheel++)
        shown &= obey(tree, machine, wheel, heard[wheel]);
    return judge(tree, shown && show_changes(tree, machine), error);
}

static bool open_pipe(ppl_ev3_tree *tree, int index, const char *folder, const char *name)
{
    path_text path;
    if (!make_folder(tree, folder) || mkfifo(locate(tree, folder, name, path), 0644) != 0)
        return false;
    /* Open for writing too, so that it never reads as ended. */
    tree->pipes[index] = open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
    return tree->pipes[index] >= 0;
}

static bool plant(ppl_ev3_tree *tree)
{
    bool made =
        show_all(tree, EV3_BATTERY_FOLDER, (const char *[]){"voltage_now", "7500000", NULL});
    for (int wheel = 0; made && wheel < EV3_WHEELS; wheel++)
        made = open_pipe(tree, wheel, wheels[wheel].folder, "command") &&
               show_defaults(tree, wheel) &&
               show_all(tree, wheels[wheel].folder,
                        (const char *[]){"address", wheels[wheel].address, "driver_name",
                                         "lego-ev3-l-motor", "count_per_rot", "360", "max_speed",
                                         "1050", NULL});
    for (ppl_ev3_call call = 0; made && call < EV3_CALL_ANSWERED; call++)
        made = open_pipe(tree, EV3_WHEELS + (int)call, ppl_ev3_call_led(call), "brightness") &&
               show(tree, ppl_ev3_call_led(call), "trigger",
                    call == EV3_CALL_BEGIN ? "default-on" : "none");
    return made;
}

ppl_status ppl_ev3_tree_open(ppl_ev3_tree *tree, const char *root, ppl_error *error)
{
    if (strlen(root) >= sizeof tree->root)
        return PPL_FAIL(error, PPL_E_LIMIT, "ev3dev: a path has at most %zu bytes",
                        sizeof tree->root - 1);
    /* It must be new, since all of it is removed at the end. */
    if (mkdir(root, 0700) != 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "cannot make the new folder %s: %s", root,
                        strerror(errno));
    char *whole = realpath(root, NULL);
    const bool fits = whole && strlen(whole) < sizeof tree->root;
    snprintf(tree->root, sizeof tree->root, "%s", fits ? whole : root);
    free(whole);
    memset(tree->pipes, -1, sizeof tree->pipes);
    return judge(tree, plant(tree) && show_changes(tree, tree->machine), error);
}

void ppl_ev3_tree_close(ppl_ev3_tree *tree)
{
    if (!tree->root[0])
        return;
    for (int i = 0; i < EV3_TREE_PIPES; i++)
        if (tree->pipes[i] >= 0)
            close(tree->pipes[i]);
    /* Anything that someone else has put beside the classes stays. */
    path_text path;
    ppl_remove_folder(locate(tree, "", "", path));
    rmdir(tree->root);
}
