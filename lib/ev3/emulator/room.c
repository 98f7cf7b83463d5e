#include "ev3/emulator/room.h"

#include "base/grow.h"

#include <math.h>

/* From the axle to the robot's outline, and to the face of its ultrasonic sensor. */
#define RADIUS_CELLS 0.3
#define SENSOR_CELLS (7.0 / 30)
/* At more of a slant, a wall returns no echo and a lamp is out of view. */
#define CONE_RADIANS (M_PI / 6)

enum { LIGHT_STEPS = 1000, NO_ECHO_MM = 10 * EV3_NO_ECHO_CM };

static ppl_status take_marks(ppl_ev3_room *room, ppl_body *model, ppl_error *error)
{
    ppl_scene scene;
    size_t capacity = 0;
    PPL_TRY(ppl_body_scene(model, &scene, error));
    for (const ppl_shape *shape = scene.shapes; shape < scene.shapes + scene.count; shape++) {
        if (shape->kind < PPL_SHAPE_START)
            continue;
        const ppl_cell cell = {(uint32_t)shape->x1, (uint32_t)shape->y1};
        if (shape->kind == PPL_SHAPE_START) {
            room->start = cell;
            continue;
        }
        PPL_TRY(PPL_GROW(room->lamps, capacity, room->lamp_count + 1, error));
        room->lamps[room->lamp_count++] = cell;
    }
    return PPL_OK;
}

/* The simulated light world places the start and the lamps, so that the two always agree. */
static ppl_status place_marks(ppl_ev3_room *room, const char *world, bool is_file,
                              const ppl_setting *settings, ppl_error *error)
{
    size_t count = 0;
    while (settings && settings[count].name)
        count++;
    ppl_setting *passed = calloc(count + 2, sizeof *passed);
    if (!passed)
        return PPL_OUT_OF_MEMORY(error);
    ppl_setting *next = passed;
    if (is_file)
        *next++ = (ppl_setting){"robot", "light"};
    for (size_t i = 0; i < count; i++)
        if (strcmp(settings[i].name, "start") == 0 || strcmp(settings[i].name, "lamp") == 0)
            *next++ = settings[i];

    ppl_body *model = NULL;
    ppl_status status = ppl_body_open(world, passed, (ppl_seed){0}, NULL, &model, error);
    if (status == PPL_OK)
        status = take_marks(room, model, error);
    ppl_body_free(model);
    free(passed);
    return status;
}

ppl_status ppl_ev3_room_open(ppl_ev3_room *room, const char *world, const ppl_setting *settings,
                             ppl_error *error)
{
    const bool is_file = strcmp(world, "corridors") != 0;
    PPL_TRY(is_file ? ppl_map_read(world, &room->map, error)
                    : ppl_map_new_corridors(&room->map, error));
    PPL_TRY(place_marks(room, world, is_file, settings, error));
    ppl_ev3_room_attend(room, EV3_CALL_BEGIN);
    return PPL_OK;
}

void ppl_ev3_room_release(ppl_ev3_room *room)
{
    ppl_map_free(room->map);
    free(room->lamps);
}

void ppl_ev3_room_attend(ppl_ev3_room *room, ppl_ev3_call call)
{
    if (call == EV3_CALL_SWITCH) {
        room->lit = (room->lit + 1) % room->lamp_count;
        return;
    }
    if (call == EV3_CALL_BEGIN)
        room->lit = 0;
    room->x = room->start.x;
    room->y = room->start.y;
    room->radians = 0;
    room->has_obstacle = false;
}

static ppl_cell cell_at(double x, double y)
{
    return (ppl_cell){(uint32_t)lround(x), (uint32_t)lround(y)};
}

static ppl_heading nearest_heading(const ppl_ev3_room *room)
{
    return (ppl_heading)(lround(room->radians / M_PI_2) & 3);
}

static double slant(const ppl_ev3_room *room)
{
    return fabs(remainder(room->radians, M_PI_2));
}

static bool step(const ppl_ev3_room *room, ppl_cell *cell, ppl_heading heading)
{
    return ppl_map_move(room->map, cell, heading) &&
           !(room->has_obstacle && cell->x == room->obstacle.x && cell->y == room->obstacle.y);
}

/* How far x,y is past the middle of its cell, towards heading. */
static double lead(double x, double y, ppl_heading heading)
{
    const double along = heading == PPL_EAST || heading == PPL_WEST ? x - round(x) : y - round(y);
    return heading == PPL_EAST || heading == PPL_SOUTH ? along : -along;
}

bool ppl_ev3_room_roll(ppl_ev3_room *room, double left_degrees, double right_degrees)
{
    const double mm_per_degree = room->wheel_mm * M_PI / 360;
    const double ahead = (left_degrees + right_degrees) / 2 * mm_per_degree / room->cell_mm;
    const double turn = (left_degrees - right_degrees) * mm_per_degree / room->track_mm;
    const double x = room->x + ahead * sin(room->radians + turn / 2);
    const double y = room->y - ahead * cos(room->radians + turn / 2);
    for (ppl_heading heading = PPL_NORTH; heading <= PPL_WEST; heading++) {
        ppl_cell cell = cell_at(x, y);
        const double reach = lead(x, y, heading);
        if (reach > 0.5 - RADIUS_CELLS && reach > lead(room->x, room->y, heading) &&
            !step(room, &cell, heading))
            return false;
    }
    room->x = x;
    room->y = y;
    room->radians = remainder(room->radians + turn, 2 * M_PI);
    return true;
}

void ppl_ev3_room_obstruct(ppl_ev3_room *room)
{
    room->obstacle = cell_at(room->x, room->y);
    room->has_obstacle = ppl_map_move(room->map, &room->obstacle, nearest_heading(room));
}

int32_t ppl_ev3_room_echo(const ppl_ev3_room *room)
{
    if (slant(room) > CONE_RADIANS)
        return NO_ECHO_MM;
    const ppl_heading heading = nearest_heading(room);
    ppl_cell cell = cell_at(room->x, room->y);
    double cells = 0.5 - lead(room->x, room->y, heading);
    while ((cells - 1) * room->cell_mm < NO_ECHO_MM && step(room, &cell, heading))
        cells++;
    const double mm = (cells / cos(slant(room)) - SENSOR_CELLS) * room->cell_mm;
    return (int32_t)lround(fmin(fmax(mm, 0), NO_ECHO_MM));
}

int32_t ppl_ev3_room_light_percent(const ppl_ev3_room *room)
{
    const uint32_t share =
        slant(room) > CONE_RADIANS
            ? 0
            : ppl_map_light(room->map, cell_at(room->x, room->y), nearest_heading(room),
                            room->lamps[room->lit], LIGHT_STEPS + 1);
    return (int32_t)lround(
        fmin(room->dark_percent + room->lamp_percent * share / LIGHT_STEPS, 100));
}
