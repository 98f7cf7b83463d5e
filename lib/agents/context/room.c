/* All the memory that grows. It is taken before a step changes anything. */
#include "agents/context/scout.h"

#include "base/grow.h"

static ppl_status make_room_to_plan(ppl_scout *scout, size_t poses, ppl_error *error)
{
    if (poses <= scout->room)
        return PPL_OK;
    /* These grow alike, and room moves on only once they all have. */
    size_t room[] = {scout->room, scout->room, scout->room, scout->room, scout->room};
    PPL_TRY(PPL_GROW(scout->route.moves, room[0], poses, error));
    PPL_TRY(PPL_GROW(scout->route.queue, room[1], poses, error));
    PPL_TRY(PPL_GROW(scout->route.came, room[2], poses, error));
    PPL_TRY(PPL_GROW(scout->hope_from, room[3], poses, error));
    PPL_TRY(PPL_GROW(scout->hope_to, room[4], poses, error));
    scout->room = room[0];
    memset(scout->route.came, 0, scout->room);
    return PPL_OK;
}

ppl_status ppl_scout_make_room(ppl_scout *scout, size_t area, uint32_t lamps, ppl_error *error)
{
    PPL_TRY(PPL_GROW(scout->sketch.cells, scout->sketch.capacity, area, error));
    PPL_TRY(make_room_to_plan(scout, 4 * area, error));
    for (uint32_t i = 0; i < lamps && i < scout->capacity; i++)
        PPL_TRY(PPL_GROW(scout->lamps[i].steps, scout->lamps[i].capacity, 4 * area, error));
    return PPL_OK;
}

ppl_status ppl_scout_prepare(ppl_scout *scout, const ppl_observation *seen, ppl_error *error)
{
    const bool fits = ppl_sketch_holds(&scout->sketch, seen->pose, 2);
    if (fits && !seen->episode_end)
        return PPL_OK;

    ppl_sketch wider = scout->sketch;
    if (!fits)
        PPL_TRY(ppl_sketch_plan_growth(&scout->sketch, seen->pose, &wider, error));
    PPL_TRY(ppl_scout_make_room(scout, ppl_sketch_area(&wider),
                                scout->lamp_count + seen->episode_end, error));
    if (!fits) {
        const bool placed = ppl_sketch_area(&scout->sketch) > 0;
        ppl_sketch_grow(&scout->sketch, &wider);
        if (!placed)
            scout->start = scout->pose = scout->lead = seen->pose;
        scout->here = ppl_sketch_number(&scout->sketch, scout->pose);
    }
    return PPL_OK;
}
