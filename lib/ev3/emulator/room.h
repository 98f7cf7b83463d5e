/* The emulated robot's surroundings: where its wheels take it, and what its sensors meet. */
#ifndef PPL_EV3_EMULATOR_ROOM_H
#define PPL_EV3_EMULATOR_ROOM_H

#include "ev3/brick.h"

#include <ppl/map.h>

typedef struct ppl_ev3_room {
    double wheel_mm, track_mm, cell_mm;
    double lamp_percent, dark_percent;

    ppl_map *map;
    ppl_cell start;
    ppl_cell *lamps; /* [lamp_count] */
    uint32_t lamp_count, lit;

    double x, y, radians; /* cells, and clockwise from north */
    bool has_obstacle;
    ppl_cell obstacle;
} ppl_ev3_room;

/*
 * Furnishes a room whose sizes are set. World is "corridors" or a map's path, and start and lamp
 * are taken from settings. Release the room even if this fails.
 */
ppl_status ppl_ev3_room_open(ppl_ev3_room *room, const char *world, const ppl_setting *settings,
                             ppl_error *error);
void ppl_ev3_room_release(ppl_ev3_room *room);

/* Does what the robot has called a person for. */
void ppl_ev3_room_attend(ppl_ev3_room *room, ppl_ev3_call call);

/* Turns the wheels a little. Returns false, and moves nothing, if that would hit something. */
bool ppl_ev3_room_roll(ppl_ev3_room *room, double left_degrees, double right_degrees);

/* Fills the cell ahead. */
void ppl_ev3_room_obstruct(ppl_ev3_room *room);

/* In tenths of a centimetre; 2550 if there is no echo. */
int32_t ppl_ev3_room_echo(const ppl_ev3_room *room);

int32_t ppl_ev3_room_light_percent(const ppl_ev3_room *room);

#endif
