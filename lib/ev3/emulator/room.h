/* The emulated robot's surroundings: where its wheels take it, and the person who attends it. */
#ifndef PPL_EV3_EMULATOR_ROOM_H
#define PPL_EV3_EMULATOR_ROOM_H

#include "ev3/brick.h"
#include "ev3/emulator/flaws.h"

#include <ppl/map.h>

enum { EV3_ENDINGS_KEPT = 1024 };

typedef struct ppl_ev3_room {
    double wheel_mm, track_mm, cell_mm;
    double lamp_percent, dark_percent;
    ppl_ev3_flaws flaws;
    double mismatch; /* the share by which the left wheel is larger than the right */

    ppl_map *map;
    ppl_cell start;
    ppl_cell *lamps; /* [lamp_count] */
    uint32_t lamp_count, lit;

    double x, y, radians;    /* cells, and clockwise from north */
    double turned;           /* radians in all, as a gyro counts them */
    double seconds;          /* of driving and carrying: a slow host does not hasten any drift */
    double slip[EV3_WHEELS]; /* the share of a turn that each wheel loses in this move */
    double play[EV3_WHEELS]; /* degrees by which each motor is ahead of its wheel */
    bool has_obstacle;
    ppl_cell obstacle;

    uint64_t placings;
    bool has_moved;                           /* since it was placed */
    uint64_t trials;                          /* ended by carrying it back */
    ppl_ev3_ending endings[EV3_ENDINGS_KEPT]; /* of the latest, in a ring */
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

/* How the trial would end if it ended now. */
ppl_ev3_ending ppl_ev3_room_ending(const ppl_ev3_room *room);

/* Draws the wheels' grip for the nth move. */
void ppl_ev3_room_begin_move(ppl_ev3_room *room, uint64_t n);

/* Turns the wheels a little. Returns false, and moves nothing, if that would hit something. */
bool ppl_ev3_room_roll(ppl_ev3_room *room, double left_degrees, double right_degrees);

/* Fills the cell ahead. */
void ppl_ev3_room_obstruct(ppl_ev3_room *room);

/* Moves cell to its neighbour, and tells whether the way there is free of walls and obstacles. */
bool ppl_ev3_room_step(const ppl_ev3_room *room, ppl_cell *cell, ppl_heading heading);

/* The nearest compass point. */
static inline ppl_heading ppl_ev3_room_heading(const ppl_ev3_room *room)
{
    return (ppl_heading)(lround(room->radians / M_PI_2) & 3);
}

static inline ppl_cell ppl_ev3_cell_at(double x, double y)
{
    return (ppl_cell){(uint32_t)lround(x), (uint32_t)lround(y)};
}

/* How far x,y is past the middle of its cell, towards heading. */
static inline double ppl_ev3_lead(double x, double y, ppl_heading heading)
{
    return (x - round(x)) * ppl_ev3_east_of(heading) + (y - round(y)) * ppl_ev3_south_of(heading);
}

#endif
