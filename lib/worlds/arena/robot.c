#include "worlds/arena/robot.h"

/* How far the robot rolls between two looks at its sensors, and so into the tape at most. */
#define POLL_METRES 0.01
#define HALF (PPL_ROBOT_SIDE / 2)

/* Metres ahead of the centre, and to its right. */
enum { FRONT_LEFT, FRONT_RIGHT };
static const ppl_point mounts[PPL_FLOOR_SENSORS] = {
    {HALF, -HALF},         {HALF, HALF},           {-HALF, -HALF},         {-HALF, HALF},
    {PPL_ROBOT_RADIUS, 0}, {-PPL_ROBOT_RADIUS, 0}, {0, -PPL_ROBOT_RADIUS}, {0, PPL_ROBOT_RADIUS},
};

/* Turns a vector clockwise by the angle whose cosine and sine are in by. */
static ppl_point rotate(ppl_point vector, ppl_point by)
{
    return (ppl_point){vector.x * by.x - vector.y * by.y, vector.x * by.y + vector.y * by.x};
}

static ppl_point offset_from_centre(const ppl_robot *robot, ppl_point offset)
{
    const ppl_point turned = rotate(offset, robot->ahead);
    return (ppl_point){robot->centre.x + turned.x, robot->centre.y + turned.y};
}

/* Lists the walls within reach, and returns a distance that no wall is nearer than. */
static double find_near_walls(ppl_robot *robot, double reach)
{
    const ppl_polygon *const polygon = &robot->outline.polygon;
    const ppl_point least = {robot->centre.x - reach, robot->centre.y - reach};
    const ppl_point most = {robot->centre.x + reach, robot->centre.y + reach};
    double nearest = reach * reach;
    robot->near_count = 0;
    for (uint32_t i = 0; i < polygon->count; i++) {
        const ppl_segment *const box = &robot->outline.boxes[i];
        if (box->from.x > most.x || box->to.x < least.x || box->from.y > most.y ||
            box->to.y < least.y)
            continue;
        const ppl_segment wall = ppl_polygon_side(polygon, i);
        const double distance = ppl_segment_distance_squared(&wall, robot->centre);
        if (distance > reach * reach)
            continue;
        robot->near[robot->near_count++] = wall;
        nearest = distance < nearest ? distance : nearest;
    }
    return sqrt(nearest);
}

/* The centre is inside, so a point is outside if an odd number of walls lie between them. */
static bool is_outside(const ppl_robot *robot, ppl_point point)
{
    const ppl_segment way = {robot->centre, point};
    bool outside = false;
    for (uint32_t i = 0; i < robot->near_count; i++)
        outside ^= ppl_segments_cross(&robot->near[i], &way);
    return outside;
}

static bool is_at_line(const ppl_robot *robot)
{
    return is_outside(robot, offset_from_centre(robot, mounts[FRONT_LEFT])) ||
           is_outside(robot, offset_from_centre(robot, mounts[FRONT_RIGHT]));
}

void ppl_robot_drive(ppl_robot *robot, double left, double right, bool watches)
{
    const double distance = (left + right) / 2;
    const double clearance = find_near_walls(robot, fabs(distance) + PPL_ROBOT_RADIUS);
    const uint32_t stages = watches ? 1 + (uint32_t)(fabs(distance) / POLL_METRES) : 1;
    const double arc = distance / stages;
    const double angle = (left - right) / PPL_ROBOT_SIDE / stages;

    /* Each stage is an arc of a circle, whose chord points half-way through its turn. */
    const ppl_point half_turn = {cos(angle / 2), sin(angle / 2)};
    const ppl_point turn = rotate(half_turn, half_turn);
    const double length = angle != 0 ? arc * half_turn.y / (angle / 2) : arc;
    const ppl_point chord = {length * half_turn.x, length * half_turn.y};
    robot->ahead = (ppl_point){sin(robot->heading), -cos(robot->heading)};

    uint32_t done = 0;
    for (; done < stages; done++) {
        const double room = clearance - (done + 1) * fabs(arc);
        if (watches && room < PPL_ROBOT_RADIUS && is_at_line(robot))
            break;
        /* Turns creep, and a sharp corner can pass between the sensors. It stays in regardless. */
        const ppl_point next = offset_from_centre(robot, chord);
        if (room > 0 || !is_outside(robot, next))
            robot->centre = next;
        robot->ahead = rotate(robot->ahead, turn);
    }
    const double turns = (robot->heading + done * angle) / (2 * M_PI);
    robot->heading = (turns - floor(turns)) * (2 * M_PI);
}

bool ppl_robot_sees_tape(const ppl_robot *robot, uint32_t sensor)
{
    const ppl_point point = offset_from_centre(robot, mounts[sensor]);
    if (!is_outside(robot, point))
        return false;
    for (uint32_t i = 0; i < robot->near_count; i++)
        if (ppl_segment_distance_squared(&robot->near[i], point) <= robot->tape * robot->tape)
            return true;
    return false;
}
