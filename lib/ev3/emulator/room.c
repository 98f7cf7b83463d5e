#include "ev3/emulator/room.h"

#include "base/grow.h"

#include <math.h>

/* From the axle to the robot's outline. */
#define RADIUS_CELLS 0.3
/* An estimate of a wheel's slip in a straight line, as a share of that in a turn. */
#define ROLLING_SLIP_SHARE 0.1
#define CARRYING_SECONDS 10.0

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
    const ppl_ev3_flaws *flaws = &room->flaws;
    room->wheel_mm *= 1 + flaws->size_percent / 100 * ppl_ev3_normal(flaws, EV3_CHANCE_BUILD, 0);
    room->track_mm *= 1 + flaws->size_percent / 100 * ppl_ev3_normal(flaws, EV3_CHANCE_BUILD, 1);
    room->mismatch = flaws->mismatch_percent / 100 * ppl_ev3_normal(flaws, EV3_CHANCE_BUILD, 2);
    ppl_ev3_room_attend(room, EV3_CALL_BEGIN);
    return PPL_OK;
}

void ppl_ev3_room_release(ppl_ev3_room *room)
{
    ppl_map_free(room->map);
    free(room->lamps);
}

ppl_ev3_ending ppl_ev3_room_ending(const ppl_ev3_room *room)
{
    const ppl_cell cell = ppl_ev3_cell_at(room->x, room->y);
    const ppl_cell lamp = room->lamps[room->lit];
    return (ppl_ev3_ending){cell.x, cell.y, cell.x == lamp.x && cell.y == lamp.y};
}

/* A person misses the middle of the start, but does not put the robot into a wall. */
static double misplacement(const ppl_ev3_room *room, uint64_t n)
{
    const double cells = room->flaws.placing_mm / room->cell_mm *
                         ppl_ev3_normal(&room->flaws, EV3_CHANCE_PLACING, n);
    return fmin(fmax(cells, RADIUS_CELLS - 0.5), 0.5 - RADIUS_CELLS);
}

void ppl_ev3_room_attend(ppl_ev3_room *room, ppl_ev3_call call)
{
    if (call == EV3_CALL_SWITCH) {
        room->lit = (room->lit + 1) % room->lamp_count;
        return;
    }
    if (room->has_moved)
        room->endings[room->trials++ % EV3_ENDINGS_KEPT] = ppl_ev3_room_ending(room);
    if (call == EV3_CALL_BEGIN)
        room->lit = 0;
    const uint64_t draw = 3 * room->placings++;
    const double radians = room->flaws.placing_degrees * EV3_RADIANS_PER_DEGREE *
                           ppl_ev3_normal(&room->flaws, EV3_CHANCE_PLACING, draw);
    room->x = room->start.x + misplacement(room, draw + 1);
    room->y = room->start.y + misplacement(room, draw + 2);
    room->turned += radians - room->radians;
    room->radians = radians;
    room->seconds += CARRYING_SECONDS;
    room->has_obstacle = room->has_moved = false;
}

bool ppl_ev3_room_step(const ppl_ev3_room *room, ppl_cell *cell, ppl_heading heading)
{
    return ppl_map_move(room->map, cell, heading) &&
           !(room->has_obstacle && cell->x == room->obstacle.x && cell->y == room->obstacle.y);
}

/* Whether a wall ends at the corner of a cell that lies towards both headings. */
static bool has_post(const ppl_ev3_room *room, ppl_cell cell, ppl_heading one, ppl_heading other)
{
    ppl_cell twin = cell;
    return !(ppl_ev3_room_step(room, &cell, one) && ppl_ev3_room_step(room, &cell, other) &&
             ppl_ev3_room_step(room, &twin, other) && ppl_ev3_room_step(room, &twin, one));
}

/* Whether going on to x,y would press the robot's outline into a wall, or into the end of one. */
static bool collides(const ppl_ev3_room *room, double x, double y)
{
    const ppl_cell cell = ppl_ev3_cell_at(x, y);
    const ppl_heading across = x > cell.x ? PPL_EAST : PPL_WEST;
    const ppl_heading down = y > cell.y ? PPL_SOUTH : PPL_NORTH;
    /* From the robot to that corner, and how far it goes. */
    const double east = cell.x + ppl_ev3_east_of(across) / 2.0 - x;
    const double south = cell.y + ppl_ev3_south_of(down) / 2.0 - y;
    const double towards_x = east * (x - room->x);
    const double towards_y = south * (y - room->y);
    ppl_cell beside = cell;
    ppl_cell below = cell;
    return (fabs(east) < RADIUS_CELLS && towards_x > 0 &&
            !ppl_ev3_room_step(room, &beside, across)) ||
           (fabs(south) < RADIUS_CELLS && towards_y > 0 &&
            !ppl_ev3_room_step(room, &below, down)) ||
           (east * east + south * south < RADIUS_CELLS * RADIUS_CELLS &&
            towards_x + towards_y > 0 && has_post(room, cell, across, down));
}

void ppl_ev3_room_begin_move(ppl_ev3_room *room, uint64_t n)
{
    room->has_moved = true;
    for (uint32_t wheel = 0; wheel < EV3_WHEELS; wheel++)
        room->slip[wheel] = room->flaws.slip_percent / 100 *
                            (1 + ppl_ev3_uniform(&room->flaws, EV3_CHANCE_SLIP, 2 * n + wheel));
}

/* The ground that a wheel covers, in millimetres. Its gears first take up their play. */
static double cover(ppl_ev3_room *room, int wheel, double degrees, bool spinning)
{
    const double most = room->flaws.backlash_degrees / 2;
    const double ahead = room->play[wheel] + degrees;
    room->play[wheel] = ahead > most ? most : ahead < -most ? -most : ahead;
    const double size = room->wheel_mm * (1 + (wheel == EV3_LEFT ? 0.5 : -0.5) * room->mismatch);
    const double grip = 1 - room->slip[wheel] * (spinning ? 1 : ROLLING_SLIP_SHARE);
    return (ahead - room->play[wheel]) * grip * size * (M_PI / 360);
}

bool ppl_ev3_room_roll(ppl_ev3_room *room, double left_degrees, double right_degrees)
{
    const bool spinning = left_degrees * right_degrees <= 0;
    const double left = cover(room, EV3_LEFT, left_degrees, spinning);
    const double right = cover(room, EV3_RIGHT, right_degrees, spinning);
    const double ahead = (left + right) / 2 / room->cell_mm;
    const double turn = (left - right) / room->track_mm;
    const double x = room->x + ahead * sin(room->radians + turn / 2);
    const double y = room->y - ahead * cos(room->radians + turn / 2);
    if (collides(room, x, y))
        return false;
    room->x = x;
    room->y = y;
    room->radians = remainder(room->radians + turn, 2 * M_PI);
    room->turned += turn;
    return true;
}

void ppl_ev3_room_obstruct(ppl_ev3_room *room)
{
    room->obstacle = ppl_ev3_cell_at(room->x, room->y);
    room->has_obstacle = ppl_map_move(room->map, &room->obstacle, ppl_ev3_room_heading(room));
}
