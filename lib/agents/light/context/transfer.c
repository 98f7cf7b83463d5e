/* Saving and loading the context agent. The ways to the lamps follow from the map. */
#include "agents/light/context/finder.h"

#include "situations/store.h"

#include <float.h>

/* Transfers a pose that must lie margin cells inside the map. */
static void transfer_pose(const ppl_occupancy *map, ppl_pose *pose, int margin,
                          ppl_archive *archive)
{
    ppl_archive_i32(archive, &pose->x, INT32_MIN, INT32_MAX);
    ppl_archive_i32(archive, &pose->y, INT32_MIN, INT32_MAX);
    ppl_archive_index(archive, &pose->heading, 4);
    if (!ppl_occupancy_holds(map, *pose, margin))
        ppl_archive_fail(archive, PPL_E_FORMAT, "a pose lies off the agent's map");
}

/* Transfers a number below bound, or PPL_NONE. */
static void transfer_optional(uint32_t *value, uint32_t bound, ppl_archive *archive)
{
    uint32_t shifted = *value + 1;
    ppl_archive_index(archive, &shifted, bound + 1);
    if (ppl_archive_is_reading(archive))
        *value = shifted - 1;
}

static void transfer_walls(ppl_finder *finder, ppl_archive *archive)
{
    transfer_pose(&finder->map, &finder->start, 2, archive);
    transfer_pose(&finder->map, &finder->previous, 2, archive);
    transfer_pose(&finder->map, &finder->pose, 2, archive);
    ppl_archive_bool(archive, &finder->blocked);
    ppl_archive_u64(archive, &finder->forwards);
    ppl_archive_u64(archive, &finder->false_obstacle_readings);
    ppl_archive_i32(archive, &finder->wall_threshold, 1, PPL_TOP_WALL_THRESHOLD);
}

static void transfer_light(ppl_finder *finder, ppl_archive *archive)
{
    for (uint32_t i = 0; i < finder->lamp_count; i++) {
        transfer_pose(&finder->map, &finder->lamps[i].cell, 2, archive);
        transfer_optional(&finder->lamps[i].leg, finder->lamp_count + 1, archive);
        ppl_archive_bool(archive, &finder->lamps[i].linked);
    }
    double *sum = &finder->sensor.dark[finder->sensor.categories];
    ppl_archive_real(archive, sum, 0, 0x1p53);
    for (uint32_t light = 0; light < finder->sensor.categories; light++)
        ppl_archive_real(archive, &finder->sensor.dark[light], 0, *sum);

    ppl_archive_real(archive, &finder->sensor.checked, 0, 0x1p53);
    ppl_archive_real(archive, &finder->sensor.false_readings, 0, finder->sensor.checked);
    if (ppl_archive_version(archive) >= 2)
        ppl_archive_index(archive, &finder->sensor.background, finder->sensor.categories);

    ppl_archive_u64(archive, &finder->reading_count);
    for (uint64_t i = 0; i < finder->reading_count && i < PPL_READINGS_KEPT; i++) {
        transfer_pose(&finder->map, &finder->readings[i].pose, 2, archive);
        ppl_archive_index(archive, &finder->readings[i].light, finder->sensor.categories);
    }
    ppl_archive_real(archive, &finder->predicted, -DBL_MAX, DBL_MAX);
    transfer_pose(&finder->map, &finder->sighting.pose, 2, archive);
    ppl_archive_real(archive, &finder->sighting.ratio, 1, PPL_TOP_SIGHTING_RATIO);
}

static void transfer_choice(ppl_finder_choice *choice, ppl_archive *archive)
{
    transfer_optional(&choice->move, 3, archive);
    ppl_archive_index(archive, &choice->aim, PPL_CONTEXT_RECHECK + 1);
    ppl_archive_u32(archive, &choice->to_lamp);
    ppl_archive_u32(archive, &choice->to_look);
    ppl_archive_real(archive, &choice->lit, 0, 1);
    ppl_archive_real(archive, &choice->at_stake, 0, 1);
}

static void transfer_plan(ppl_finder *finder, ppl_archive *archive)
{
    transfer_optional(&finder->expected, finder->lamp_count, archive);
    transfer_optional(&finder->target, finder->lamp_count, archive);
    ppl_archive_u32(archive, &finder->in_view);
    ppl_archive_bool(archive, &finder->undecided);
    transfer_choice(&finder->choice, archive);
    transfer_choice(&finder->taken, archive);
    ppl_archive_index(archive, &finder->pass, PPL_PASSES);
    ppl_archive_bool(archive, &finder->unfinished);
    ppl_archive_bool(archive, &finder->carried);
    ppl_archive_i32(archive, &finder->survey_threshold, 0, PPL_TOP_WALL_THRESHOLD);
    ppl_archive_u32(archive, &finder->walls_since);

    ppl_pose_route *route = &finder->route;
    ppl_archive_count(archive, &route->length, 4 * ppl_occupancy_area(&finder->map));
    if (route->length > 0)
        transfer_pose(&finder->map, &route->goal, 1, archive);
    for (uint32_t i = 0; i < route->length; i++) {
        uint32_t move = ppl_archive_is_reading(archive) ? 0 : route->moves[i];
        ppl_archive_index(archive, &move, 3);
        if (ppl_archive_is_reading(archive))
            route->moves[i] = (uint8_t)move;
    }
}

/* Takes the memory that the loaded map and situations need, and checks that they agree. */
static void settle_in(ppl_finder *finder, ppl_archive *archive)
{
    const uint32_t area = ppl_occupancy_area(&finder->map);
    finder->lamp_count = ppl_situations_count(finder->situations);
    /* This agent never merges situations, so their numbers have no gaps. */
    if (finder->situations->slots != finder->lamp_count || (area == 0 && finder->lamp_count > 0))
        ppl_archive_fail(archive, PPL_E_FORMAT, "the situations do not match the lamps");
    if (ppl_archive_status(archive, NULL) == PPL_OK)
        ppl_archive_fail(archive, ppl_finder_make_room(finder, area, finder->lamp_count, NULL),
                         "out of memory");
}

void ppl_finder_transfer(void *self, ppl_archive *archive)
{
    ppl_finder *finder = self;
    const bool reading = ppl_archive_is_reading(archive);
    ppl_random_transfer(&finder->random, archive);
    ppl_occupancy_transfer(&finder->map, archive);
    ppl_situations_transfer(finder->situations, archive);
    if (reading)
        settle_in(finder, archive);
    if (ppl_occupancy_area(&finder->map) == 0 || ppl_archive_status(archive, NULL) != PPL_OK)
        return;

    transfer_walls(finder, archive);
    transfer_light(finder, archive);
    transfer_plan(finder, archive);
    if (reading && ppl_archive_status(archive, NULL) == PPL_OK) {
        finder->here = ppl_occupancy_number(&finder->map, finder->pose);
        ppl_light_sensor_calibrate(&finder->sensor);
    }
}
