#include "ev3/emulator/emulator.h"

#include "base/check.h"
#include "base/sized.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* How often the machine is run while no command comes: while it is at work, and at rest. */
#define BUSY_TURN_SECONDS 0.001
#define IDLE_TURN_SECONDS 0.01

struct emulator_options {
    uint32_t port, beacon_port;
    uint32_t is_real;
    bool pty, gyro;
    const char *root, *world, *ignored;
    double speed, mode_switch_ms;
    ppl_ev3_room room;
};

#define AT(field) offsetof(struct emulator_options, field)

static const ppl_setting_info rows[] = {
    {"port", "N", "0", "The TCP port on 127.0.0.1; 0 takes any that is free", AT(port),
     PPL_SETTING_U32, 0, UINT16_MAX},
    {"beacon-port", "N", "0", "Send beacons to this UDP port of 127.0.0.1; 0 sends none",
     AT(beacon_port), PPL_SETTING_U32, 0, UINT16_MAX},
    {"pty", NULL, "no", "Serve a pseudo-terminal instead of TCP", AT(pty), PPL_SETTING_FLAG, 0, 0},
    {"ev3dev", "FOLDER", NULL, "Serve ev3dev's files in this new folder instead of TCP", AT(root),
     PPL_SETTING_TEXT, 0, 0},
    {"speed", "X", "1000", "How many times faster than a real brick to run", AT(speed),
     PPL_SETTING_REAL, 1, 1e6},
    {"fault", "NAME[@MOVE] ...", NULL, "Switch a fault on, at once or with that move; repeatable",
     AT(ignored), PPL_SETTING_TEXT, 0, 0},
    {"mode-switch-ms", "MS", "10", "How long a sensor takes to change its mode", AT(mode_switch_ms),
     PPL_SETTING_REAL, 0, 1e9},
    {"world", "MAP", "corridors", "corridors, or the path of a map", AT(world), PPL_SETTING_TEXT, 0,
     0},
    {"start", "X,Y", NULL, "The robot's cell, facing north", AT(ignored), PPL_SETTING_TEXT, 0, 0},
    {"lamp", "X,Y ...", NULL, "A lamp's cell; repeat it for more, the first being lit first",
     AT(ignored), PPL_SETTING_TEXT, 0, 0},
    {"wheel-mm", "MM", "56", "The true diameter of a wheel", AT(room.wheel_mm), PPL_SETTING_REAL,
     20, 200},
    {"track-mm", "MM", "120", "The true distance between the wheels", AT(room.track_mm),
     PPL_SETTING_REAL, 50, 500},
    {"cell-mm", "MM", "300", "The true side of a cell", AT(room.cell_mm), PPL_SETTING_REAL, 100,
     1000},
    {"lamp-percent", "P", "90",
     "The light that a lamp adds in its own cell, or a point lamp at 220 mm", AT(room.lamp_percent),
     PPL_SETTING_REAL, 0, 1000},
    {"dark-percent", "P", "2", "The light of the room", AT(room.dark_percent), PPL_SETTING_REAL, 0,
     100},
    {"gyro", NULL, "no", "Plug a gyro into port 2", AT(gyro), PPL_SETTING_FLAG, 0, 0},
    {"room", "ideal|real", "ideal", "real gives each flaw below its usual size", AT(is_real),
     PPL_SETTING_CHOICE, 0, 0},
    {"seed", "N", "1", "What the flaws are drawn from", AT(room.flaws.seed), PPL_SETTING_U64, 0,
     1e15},
    {"size-error", "PERCENT", NULL, "How far the wheels and the track are from their sizes (sigma)",
     AT(room.flaws.size_percent), PPL_SETTING_REAL, 0, 10},
    {"wheel-mismatch", "PERCENT", NULL, "How far one wheel's size is from the other's (sigma)",
     AT(room.flaws.mismatch_percent), PPL_SETTING_REAL, 0, 10},
    {"turn-slip", "PERCENT", NULL, "What a wheel loses in a turn, on average",
     AT(room.flaws.slip_percent), PPL_SETTING_REAL, 0, 40},
    {"backlash", "DEGREES", NULL, "The play in a motor's gears", AT(room.flaws.backlash_degrees),
     PPL_SETTING_REAL, 0, 20},
    {"friction", "PERCENT", NULL,
     "The power lost by a motor under LEGO's regulator; 0 is an exact motor",
     AT(room.flaws.friction_percent), PPL_SETTING_REAL, 0, 60},
    {"placing-degrees", "DEGREES", NULL, "How far from north a person puts the robot (sigma)",
     AT(room.flaws.placing_degrees), PPL_SETTING_REAL, 0, 45},
    {"placing-mm", "MM", NULL, "How far from the middle of the start, each way (sigma)",
     AT(room.flaws.placing_mm), PPL_SETTING_REAL, 0, 100},
    {"point-lamps", NULL, NULL, "A lamp's light falls with the square of distance",
     AT(room.flaws.point_lamps), PPL_SETTING_FLAG, 0, 0},
    {"lamp-spread", "PERCENT", NULL,
     "How much stronger than rated a lamp may be, or weaker in proportion",
     AT(room.flaws.lamp_percent), PPL_SETTING_REAL, 0, 1000},
    {"light-drift", "P", NULL, "How far the room's light rises, and falls again",
     AT(room.flaws.drift_percent), PPL_SETTING_REAL, 0, 100},
    {"light-noise", "P", NULL, "The noise in a sample of light (sigma)",
     AT(room.flaws.flicker_percent), PPL_SETTING_REAL, 0, 20},
    {"echo-cone", "DEGREES", NULL,
     "The slant beyond which a wall gives no echo; 0 is an ideal beam", AT(room.flaws.cone_degrees),
     PPL_SETTING_REAL, 0, 45},
    {"echo-noise", "MM", NULL, "The noise in an echo, and in the place of each wall (sigma)",
     AT(room.flaws.echo_mm), PPL_SETTING_REAL, 0, 50},
    {0},
};

/* All are estimates. A flaw has no default, so a setting that is given is read over these. */
static const ppl_setting real_room[] = {{"size-error", "2"},    {"wheel-mismatch", "0.5"},
                                        {"turn-slip", "2"},     {"backlash", "2"},
                                        {"friction", "10"},     {"placing-degrees", "3"},
                                        {"placing-mm", "10"},   {"point-lamps", "yes"},
                                        {"lamp-spread", "60"},  {"light-drift", "10"},
                                        {"light-noise", "0.5"}, {"echo-cone", "20"},
                                        {"echo-noise", "3"},    {NULL, NULL}};

const ppl_setting_info *ppl_ev3_emulator_settings(void)
{
    return rows;
}

static ppl_status find_fault(const char *name, uint32_t *fault, ppl_error *error)
{
    static const ppl_setting_info choice[] = {
        {"fault", EV3_FAULT_NAMES, NULL, NULL, 0, PPL_SETTING_CHOICE, 0, 0}, {0}};
    return ppl_settings_read(choice, (ppl_setting[]){{"fault", name}, {NULL, NULL}}, fault, error);
}

ppl_status ppl_ev3_emulator_set_fault(ppl_ev3_emulator *emulator, const char *name, bool on,
                                      ppl_error *error)
{
    uint32_t fault = 0;
    PPL_TRY(find_fault(name, &fault, error));
    ppl_ev3_machine_set_fault(&emulator->machine, fault, on);
    return PPL_OK;
}

static ppl_status plan_fault(ppl_ev3_machine *machine, const char *text, ppl_error *error)
{
    char name[64];
    const size_t length = strcspn(text, "@");
    snprintf(name, sizeof name, "%.*s", (int)length, text);
    uint32_t fault = 0;
    PPL_TRY(find_fault(name, &fault, error));
    if (text[length])
        return ppl_parse_whole("fault's move", text + length + 1, 1, UINT32_MAX,
                               &machine->fault_moves[fault], error);
    ppl_ev3_machine_set_fault(machine, fault, true);
    return PPL_OK;
}

static ppl_status set_up(ppl_ev3_emulator *emulator, const ppl_setting *settings, ppl_error *error)
{
    struct emulator_options chosen = {0};
    PPL_TRY(ppl_settings_read(rows, settings, &chosen, error));
    if (chosen.is_real) {
        PPL_TRY(ppl_settings_read(rows, real_room, &chosen, error));
        PPL_TRY(ppl_settings_read(rows, settings, &chosen, error));
    }
    if (chosen.pty + (chosen.root != NULL) + (chosen.port || chosen.beacon_port) > 1)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "choose one of a TCP port, pty and ev3dev");
    ppl_ev3_machine *machine = &emulator->machine;
    for (const ppl_setting *setting = settings; setting && setting->name; setting++)
        if (strcmp(setting->name, "fault") == 0)
            PPL_TRY(plan_fault(machine, setting->value, error));
    machine->mode_switch_ms = chosen.mode_switch_ms;
    machine->has_gyro = chosen.gyro;
    machine->room = chosen.room;
    ppl_ev3_machine_draw_loads(machine);
    PPL_TRY(ppl_ev3_room_open(&machine->room, chosen.world, settings, error));

    machine->speed = chosen.speed;
    machine->clock_seconds = ppl_clock_seconds();
    ppl_ev3_server *server = &emulator->server;
    if (chosen.root) {
        PPL_TRY(ppl_ev3_tree_open(&emulator->tree, chosen.root, error));
        snprintf(emulator->spec, EV3_PATH_ROOM, "ev3dev:%s", emulator->tree.root);
    } else if (chosen.pty) {
        PPL_TRY(ppl_ev3_server_open_pty(server, error));
        snprintf(emulator->spec, EV3_PATH_ROOM, "ev3:serial:%s", ppl_stream_name(server->stream));
    } else {
        PPL_TRY(ppl_ev3_server_open_tcp(server, chosen.port, chosen.beacon_port, error));
        snprintf(emulator->spec, EV3_PATH_ROOM, "ev3:tcp:%s",
                 ppl_listener_address(server->listener));
    }
    return PPL_OK;
}

ppl_status ppl_ev3_emulator_new(const ppl_setting *settings, ppl_ev3_emulator **emulator,
                                ppl_error *error)
{
    ppl_ev3_emulator *made = calloc(1, sizeof *made);
    if (!made)
        return PPL_OUT_OF_MEMORY(error);
    made->server.machine = made->tree.machine = &made->machine;
    made->server.beacon = -1;
    const ppl_status status = set_up(made, settings, error);
    if (status == PPL_OK)
        *emulator = made;
    else
        ppl_ev3_emulator_free(made);
    return status;
}

void ppl_ev3_emulator_free(ppl_ev3_emulator *emulator)
{
    if (!emulator)
        return;
    ppl_ev3_tree_close(&emulator->tree);
    ppl_ev3_server_close(&emulator->server);
    ppl_ev3_room_release(&emulator->machine.room);
    free(emulator);
}

const char *ppl_ev3_emulator_spec(const ppl_ev3_emulator *emulator)
{
    return emulator->spec;
}

ppl_status ppl_ev3_emulator_serve(ppl_ev3_emulator *emulator, double seconds, ppl_error *error)
{
    const double end = ppl_clock_seconds() + seconds;
    do {
        const bool busy =
            emulator->server.firmware.running || ppl_ev3_machine_running(&emulator->machine);
        const double deadline =
            fmin(end, ppl_clock_seconds() + (busy ? BUSY_TURN_SECONDS : IDLE_TURN_SECONDS));
        PPL_TRY(emulator->tree.root[0] ? ppl_ev3_tree_turn(&emulator->tree, deadline, error)
                                       : ppl_ev3_server_turn(&emulator->server, deadline, error));
    } while (ppl_clock_seconds() < end);
    return PPL_OK;
}

void ppl_ev3_emulator_truth(const ppl_ev3_emulator *emulator, ppl_ev3_truth *truth)
{
    const ppl_ev3_room *room = &emulator->machine.room;
    ppl_ev3_truth ours = emulator->machine.truth;
    ours.size = sizeof ours;
    ours.place = (ppl_place){room->x, room->y, fmod(room->radians * 180 / M_PI + 360, 360)};
    ours.lamp = room->lit;
    ours.trials = room->trials;
    ours.running = ppl_ev3_machine_running(&emulator->machine);
    if (truth->size >= sizeof truth->size)
        ppl_copy_sized(truth, truth->size, &ours);
}

bool ppl_ev3_emulator_ending(const ppl_ev3_emulator *emulator, uint64_t trial,
                             ppl_ev3_ending *ending)
{
    const ppl_ev3_room *room = &emulator->machine.room;
    if (trial >= room->trials + room->has_moved || trial + EV3_ENDINGS_KEPT < room->trials)
        return false;
    *ending =
        trial == room->trials ? ppl_ev3_room_ending(room) : room->endings[trial % EV3_ENDINGS_KEPT];
    return true;
}
