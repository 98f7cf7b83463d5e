/* Saving and loading the context agent. The ways to the lamps follow from the map. */
#include "agents/context/scout.h"

#include "situations/store.h"

#include <float.h>

/* Transfers a pose that must lie margin cells inside the sketch. */
static void transfer_pose(const ppl_sketch *sketch, ppl_pose *pose, int margin,
                          ppl_archive *archive)
{
    ppl_archive_i32(archive, &pose->x, INT32_MIN, INT32_MAX);
    ppl_archive_i32(archive, &pose->y, INT32_MIN, INT32_MAX);
    ppl_archive_index(archive, &pose->heading, 4);
    if (!ppl_sketch_holds(sketch, *pose, margin))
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

static void transfer_walls(ppl_scout *scout, ppl_archive *archive)
{
    transfer_pose(&scout->sketch, &scout->start, 2, archive);
    transfer_pose(&scout->sketch, &scout->previous, 2, archive);
    transfer_pose(&scout->sketch, &scout->pose, 2, archive);
    ppl_archive_bool(archive, &scout->blocked);
    ppl_archive_u64(archive, &scout->forwards);
    ppl_archive_u64(archive, &scout->lies);
    ppl_archive_i32(archive, &scout->sure, 1, PPL_MOST_SURE);
}

static void transfer_light(ppl_scout *scout, ppl_archive *archive)
{
    for (uint32_t i = 0; i < scout->lamp_count; i++) {
        transfer_pose(&scout->sketch, &scout->lamps[i].cell, 2, archive);
        transfer_optional(&scout->lamps[i].leg, scout->lamp_count + 1, archive);
        ppl_archive_bool(archive, &scout->lamps[i].linked);
    }
    double *sum = &scout->dark[scout->categories];
    ppl_archive_real(archive, sum, 0, 0x1p53);
    for (uint32_t light = 0; light < scout->categories; light++)
        ppl_archive_real(archive, &scout->dark[light], 0, *sum);

    ppl_archive_real(archive, &scout->checked, 0, 0x1p53);
    ppl_archive_real(archive, &scout->false_readings, 0, scout->checked);

    ppl_archive_u64(archive, &scout->reading_count);
    for (uint64_t i = 0; i < scout->reading_count && i < PPL_READINGS_KEPT; i++) {
        transfer_pose(&scout->sketch, &scout->readings[i].pose, 2, archive);
        ppl_archive_index(archive, &scout->readings[i].light, scout->categories);
    }
    ppl_archive_real(archive, &scout->chance, -DBL_MAX, DBL_MAX);
    transfer_pose(&scout->sketch, &scout->lead, 2, archive);
    ppl_archive_real(archive, &scout->lead_ratio, 1, 1e6);
}

static void transfer_choice(ppl_choice *choice, ppl_archive *archive)
{
    transfer_optional(&choice->move, 3, archive);
    ppl_archive_index(archive, &choice->aim, PPL_CONTEXT_RECHECK + 1);
    ppl_archive_u32(archive, &choice->to_lamp);
    ppl_archive_u32(archive, &choice->to_look);
    ppl_archive_real(archive, &choice->lit, 0, 1);
    ppl_archive_real(archive, &choice->in_play, 0, 1);
}

static void transfer_plan(ppl_scout *scout, ppl_archive *archive)
{
    transfer_optional(&scout->expected, scout->lamp_count, archive);
    transfer_optional(&scout->target, scout->lamp_count, archive);
    ppl_archive_u32(archive, &scout->in_view);
    ppl_archive_bool(archive, &scout->undecided);
    transfer_choice(&scout->choice, archive);
    transfer_choice(&scout->taken, archive);
    ppl_archive_index(archive, &scout->pass, PPL_PASSES);
    ppl_archive_bool(archive, &scout->unfinished);
    ppl_archive_bool(archive, &scout->carried);
    ppl_archive_bool(archive, &scout->marked);
    ppl_archive_u32(archive, &scout->walls_since);

    ppl_route *route = &scout->route;
    ppl_archive_count(archive, &route->length, 4 * ppl_sketch_area(&scout->sketch));
    if (route->length > 0)
        transfer_pose(&scout->sketch, &route->goal, 1, archive);
    for (uint32_t i = 0; i < route->length; i++) {
        uint32_t move = ppl_archive_is_reading(archive) ? 0 : route->moves[i];
        ppl_archive_index(archive, &move, 3);
        if (ppl_archive_is_reading(archive))
            route->moves[i] = (uint8_t)move;
    }
}

/* Takes the memory that the loaded map and situations need, and checks that they agree. */
static void settle_in(ppl_scout *scout, ppl_archive *archive)
{
    const uint32_t area = ppl_sketch_area(&scout->sketch);
    scout->lamp_count = ppl_situations_count(scout->memory);
    /* This agent never merges situations, so their numbers have no gaps. */
    if (scout->memory->slots != scout->lamp_count || (area == 0 && scout->lamp_count > 0))
        ppl_archive_fail(archive, PPL_E_FORMAT, "the situations do not match the lamps");
    if (ppl_archive_status(archive, NULL) == PPL_OK)
        ppl_archive_fail(archive, ppl_scout_make_room(scout, area, scout->lamp_count, NULL),
                         "out of memory");
}

void ppl_scout_transfer(void *self, ppl_archive *archive)
{
    ppl_scout *scout = self;
    const bool reading = ppl_archive_is_reading(archive);
    ppl_random_transfer(&scout->random, archive);
    ppl_sketch_transfer(&scout->sketch, archive);
    ppl_situations_transfer(scout->memory, archive);
    if (reading)
        settle_in(scout, archive);
    if (ppl_sketch_area(&scout->sketch) == 0 || ppl_archive_status(archive, NULL) != PPL_OK)
        return;

    transfer_walls(scout, archive);
    transfer_light(scout, archive);
    transfer_plan(scout, archive);
    if (reading && ppl_archive_status(archive, NULL) == PPL_OK)
        scout->here = ppl_sketch_number(&scout->sketch, scout->pose);
}
