/* Commands for the emulated EV3, after two bytes that choose its faults, and its flaws. */
#include "ev3/emulator/firmware.h"

#include <math.h>
#include <stdlib.h>

/* Each flaw at its limit. */
static const ppl_ev3_flaws REAL_ROOM = {10,   10,   40,  20, 60, 45, 100,
                                        true, 1000, 100, 20, 45, 50, 0};

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    enum { PIECE = 24 };
    if (size < 2)
        return 0;
    ppl_ev3_firmware firmware = {0};
    ppl_ev3_machine machine = {.room = {.wheel_mm = 56, .track_mm = 120, .cell_mm = 300},
                               .mode_switch_ms = 10};
    ppl_ev3_room *room = &machine.room;
    machine.has_gyro = bytes[0] % 2;
    if (bytes[0] % 2)
        room->flaws = REAL_ROOM;
    room->flaws.seed = bytes[1];
    if (ppl_ev3_room_open(room, "corridors", NULL, NULL) != PPL_OK)
        abort();
    for (ppl_ev3_fault fault = 0; fault < EV3_FAULTS; fault++)
        ppl_ev3_machine_set_fault(&machine, fault, ppl_ev3_load(bytes, 2) >> fault & 1);

    for (size_t at = 2; at < size + 2 * (size_t)PIECE; at += PIECE) {
        uint8_t reply[EV3_MAX_FRAME];
        if (at < size)
            ppl_ev3_firmware_feed(&firmware, size - at < PIECE ? size - at : PIECE, bytes + at);
        ppl_ev3_firmware_work(&firmware, &machine);
        ppl_ev3_machine_advance(&machine, 500);
        ppl_ev3_firmware_take(&firmware, &machine, sizeof reply, reply);
        /* No command can take the robot through a wall. */
        if (!ppl_map_is_free(room->map, (ppl_cell){lround(room->x), lround(room->y)}))
            abort();
    }
    ppl_ev3_room_release(room);
    return 0;
}
