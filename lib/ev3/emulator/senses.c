/* The sizes in this file are estimates: none was measured on a sensor. */
#include "ev3/emulator/senses.h"

/* From the axle to the face of both sensors. */
#define SENSOR_CELLS (7.0 / 30)
/* At more of a slant a lamp is out of view, and in the ideal room a wall returns no echo. */
#define VIEW_RADIANS (M_PI / 6)

#define NEAREST_ECHO_MM 30.0
/* The end of a wall scatters sound weakly, so it is heard only from this near. */
#define EDGE_ECHO_MM 500.0
#define DROPOUT_SHARE 0.02
/* For each millimetre of noise; the speed of sound changes by 0.5% with 3 degrees Celsius. */
#define RANGE_ERROR_PER_MM (0.005 / 3)

/* A point lamp adds lamp-percent at this distance, and so a third of it from the next cell. */
#define LAMP_RATED_MM 220.0
/* The share of a lamp's light that walls and floor throw into a sensor that faces elsewhere. */
#define SCATTER_SHARE 0.05
/* Drifting light is brighter by this share towards a window, and dimmer away from it. */
#define WINDOW_SHARE 0.1
#define DRIFT_PERIOD_SECONDS 600.0

#define GYRO_SCALE_ERROR 0.015
#define GYRO_DRIFT_DEGREES_PER_SECOND 0.03

enum { LIGHT_STEPS = 1000, NO_ECHO_MM = 10 * EV3_NO_ECHO_CM, SIGHT_STEPS_PER_CELL = 4 };

static double sensor_x(const ppl_ev3_room *room)
{
    return room->x + SENSOR_CELLS * sin(room->radians);
}

static double sensor_y(const ppl_ev3_room *room)
{
    return room->y - SENSOR_CELLS * cos(room->radians);
}

/* The angle between the sensors' axis and something so far east and south of them. */
static double off_axis(const ppl_ev3_room *room, double east, double south)
{
    return fabs(remainder(atan2(east, -south) - room->radians, 2 * M_PI));
}

static double slant(const ppl_ev3_room *room)
{
    return fabs(remainder(room->radians, M_PI_2));
}

/* The echo from a side wall that begins or ends on the way out of a cell, or infinity. */
static double edge_echo_mm(const ppl_ev3_room *room, ppl_cell cell, ppl_heading heading)
{
    double nearest = INFINITY;
    for (ppl_heading side = (heading + 1) % 2; side <= PPL_WEST; side += 2) {
        ppl_cell here = cell;
        ppl_cell next = cell;
        if (!ppl_ev3_room_step(room, &next, heading) ||
            ppl_ev3_room_step(room, &here, side) == ppl_ev3_room_step(room, &next, side))
            continue;
        const double east =
            cell.x + (ppl_ev3_east_of(heading) + ppl_ev3_east_of(side)) / 2.0 - sensor_x(room);
        const double south =
            cell.y + (ppl_ev3_south_of(heading) + ppl_ev3_south_of(side)) / 2.0 - sensor_y(room);
        const double mm = hypot(east, south) * room->cell_mm;
        if (mm < EDGE_ECHO_MM &&
            off_axis(room, east, south) < room->flaws.cone_degrees * EV3_RADIANS_PER_DEGREE)
            nearest = fmin(nearest, mm);
    }
    return nearest;
}

/*
 * A flat wall is a mirror to sound. It answers only if its normal lies in the cone, and then from
 * its nearest point, so the range says next to nothing of the slant.
 */
static double echo_mm(const ppl_ev3_room *room)
{
    const ppl_ev3_flaws *flaws = &room->flaws;
    const ppl_heading heading = ppl_ev3_room_heading(room);
    ppl_cell cell = ppl_ev3_cell_at(room->x, room->y);
    double cells = 0.5 - ppl_ev3_lead(room->x, room->y, heading);
    double edge = INFINITY;
    while ((cells - 1) * room->cell_mm < NO_ECHO_MM) {
        if (flaws->cone_degrees > 0 && (cells - SENSOR_CELLS) * room->cell_mm < EDGE_ECHO_MM)
            edge = fmin(edge, edge_echo_mm(room, cell, heading));
        ppl_cell next = cell;
        if (!ppl_ev3_room_step(room, &next, heading))
            break;
        cell = next;
        cells++;
    }
    const uint64_t wall = ((uint64_t)cell.y << 32 | cell.x) * 4 + heading;
    const double mm =
        cells * room->cell_mm + flaws->echo_mm * ppl_ev3_normal(flaws, EV3_CHANCE_WALL, wall + 1);
    const double reach = SENSOR_CELLS * room->cell_mm;
    if (flaws->cone_degrees == 0)
        return slant(room) > VIEW_RADIANS ? INFINITY : fmax(mm / cos(slant(room)) - reach, 0);
    if (slant(room) > flaws->cone_degrees * EV3_RADIANS_PER_DEGREE)
        return edge;
    const double nearest = fmin(edge, mm - reach * cos(slant(room)));
    return nearest < NEAREST_ECHO_MM ? INFINITY : nearest;
}

int32_t ppl_ev3_sense_echo(const ppl_ev3_room *room, uint64_t n)
{
    const ppl_ev3_flaws *flaws = &room->flaws;
    double mm = echo_mm(room);
    if (flaws->echo_mm > 0) {
        if (fabs(ppl_ev3_uniform(flaws, EV3_CHANCE_DROPOUT, n)) < DROPOUT_SHARE)
            return NO_ECHO_MM;
        mm *= 1 + flaws->echo_mm * RANGE_ERROR_PER_MM * ppl_ev3_normal(flaws, EV3_CHANCE_WALL, 0);
        mm += flaws->echo_mm * ppl_ev3_normal(flaws, EV3_CHANCE_ECHO, n);
    }
    return (int32_t)lround(fmin(fmax(mm, 0), NO_ECHO_MM));
}

/* Whether the line from the sensors to something so far east and south crosses no wall. */
static bool in_sight(const ppl_ev3_room *room, double east, double south)
{
    const double x = sensor_x(room);
    const double y = sensor_y(room);
    const int steps = 1 + (int)(SIGHT_STEPS_PER_CELL * (fabs(east) + fabs(south)));
    ppl_cell cell = ppl_ev3_cell_at(room->x, room->y);
    for (int i = 1; i <= steps; i++) {
        const ppl_cell next = ppl_ev3_cell_at(x + east * i / steps, y + south * i / steps);
        if ((next.x != cell.x && !ppl_ev3_room_step(room, &cell, east > 0 ? PPL_EAST : PPL_WEST)) ||
            (next.y != cell.y &&
             !ppl_ev3_room_step(room, &cell, south > 0 ? PPL_SOUTH : PPL_NORTH)))
            return false;
    }
    return true;
}

/* A point lamp stands at the far side of its cell: facing a way in, with a wall behind if it can.
 */
static ppl_heading lamp_side(const ppl_ev3_room *room, ppl_cell lamp)
{
    ppl_heading best = PPL_NORTH;
    double best_score = -INFINITY;
    for (ppl_heading side = PPL_NORTH; side <= PPL_WEST; side++) {
        ppl_cell behind = lamp;
        ppl_cell before = lamp;
        const double away = ppl_ev3_east_of(side) * ((double)lamp.x - room->start.x) +
                            ppl_ev3_south_of(side) * ((double)lamp.y - room->start.y);
        const double score = 4 * ppl_map_move(room->map, &before, (side + 2) % 4) +
                             2 * !ppl_map_move(room->map, &behind, side) + away / (1 + fabs(away));
        if (score > best_score) {
            best = side;
            best_score = score;
        }
    }
    return best;
}

/* The share of its rated light that the lit lamp gives the sensor. */
static double lamp_share(const ppl_ev3_room *room)
{
    const ppl_cell lamp = room->lamps[room->lit];
    if (!room->flaws.point_lamps) {
        const uint32_t steps = ppl_map_light(room->map, ppl_ev3_cell_at(room->x, room->y),
                                             ppl_ev3_room_heading(room), lamp, LIGHT_STEPS + 1);
        return slant(room) > VIEW_RADIANS ? 0 : (double)steps / LIGHT_STEPS;
    }
    const ppl_heading side = lamp_side(room, lamp);
    const double east = lamp.x + 0.49 * ppl_ev3_east_of(side) - sensor_x(room);
    const double south = lamp.y + 0.49 * ppl_ev3_south_of(side) - sensor_y(room);
    if (!in_sight(room, east, south))
        return 0;
    const double gain = cos(M_PI_2 * fmin(off_axis(room, east, south) / VIEW_RADIANS, 1));
    const double near = LAMP_RATED_MM / room->cell_mm;
    return fmax(gain, SCATTER_SHARE) * near * near / (east * east + south * south);
}

static double daylight_percent(const ppl_ev3_room *room)
{
    const ppl_ev3_flaws *flaws = &room->flaws;
    if (flaws->drift_percent == 0)
        return room->dark_percent;
    const double phase = 2 * M_PI * room->seconds / DRIFT_PERIOD_SECONDS +
                         M_PI * ppl_ev3_uniform(flaws, EV3_CHANCE_DAYLIGHT, 0);
    const double window = M_PI * ppl_ev3_uniform(flaws, EV3_CHANCE_DAYLIGHT, 1);
    return (room->dark_percent + flaws->drift_percent * (1 + sin(phase)) / 2) *
           (1 + WINDOW_SHARE * cos(room->radians - window));
}

int32_t ppl_ev3_sense_light(const ppl_ev3_room *room, uint64_t n)
{
    const ppl_ev3_flaws *flaws = &room->flaws;
    const double strength =
        pow(1 + flaws->lamp_percent / 100, ppl_ev3_uniform(flaws, EV3_CHANCE_LAMP, room->lit));
    const double percent = daylight_percent(room) +
                           room->lamp_percent * strength * lamp_share(room) +
                           flaws->flicker_percent * ppl_ev3_normal(flaws, EV3_CHANCE_FLICKER, n);
    return (int32_t)lround(fmin(fmax(percent, 0), 100));
}

int32_t ppl_ev3_sense_turning(const ppl_ev3_room *room)
{
    const double scale = 1 + GYRO_SCALE_ERROR * ppl_ev3_normal(&room->flaws, EV3_CHANCE_GYRO, 0);
    const double drift =
        GYRO_DRIFT_DEGREES_PER_SECOND * ppl_ev3_normal(&room->flaws, EV3_CHANCE_GYRO, 1);
    /* The sensor counts in 16 bits. */
    return (int16_t)(uint16_t)llround(scale * room->turned / EV3_RADIANS_PER_DEGREE +
                                      drift * room->seconds);
}
