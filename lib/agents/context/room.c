/* All the memory that grows. It is taken before a step changes anything. */
#include "agents/context/finder.h"

#include "base/grow.h"
#include "base/pages.h"

static ppl_status make_room_to_plan(ppl_finder *finder, size_t poses, ppl_error *error)
{
    if (poses <= finder->room)
        return PPL_OK;
    /* These grow alike, and room moves on only once they all have. */
    size_t room[] = {finder->room, finder->room, finder->room, finder->room, finder->room};
    PPL_TRY(PPL_GROW(finder->route.moves, room[0], poses, error));
    PPL_TRY(PPL_GROW(finder->route.queue, room[1], poses, error));
    PPL_TRY(PPL_GROW(finder->route.came, room[2], poses, error));
    PPL_TRY(PPL_GROW(finder->hope_from, room[3], poses, error));
    PPL_TRY(PPL_GROW(finder->hope_to, room[4], poses, error));
    finder->room = room[0];
    memset(finder->route.came, 0, finder->room);
    return PPL_OK;
}

ppl_status ppl_finder_make_room(ppl_finder *finder, size_t area, uint32_t lamps, ppl_error *error)
{
    PPL_TRY(PPL_GROW(finder->sketch.cells, finder->sketch.capacity, area, error));
    PPL_TRY(make_room_to_plan(finder, 4 * area, error));
    for (uint32_t i = 0; i < lamps && i < finder->capacity; i++)
        PPL_TRY(PPL_GROW(finder->lamps[i].steps, finder->lamps[i].capacity, 4 * area, error));
    return PPL_OK;
}

ppl_status ppl_finder_reserve(void *self, uint32_t states, uint32_t transitions, ppl_error *error)
{
    (void)transitions;
    ppl_finder *finder = self;
    /* The margins of a small map take more room than the map. */
    const uint64_t wanted = 2 * (uint64_t)states + 256;
    const size_t area = wanted < PPL_MAX_CONTEXT_CELLS ? (size_t)wanted : PPL_MAX_CONTEXT_CELLS;
    PPL_TRY(ppl_finder_make_room(finder, area, PPL_MAX_SITUATIONS, error));

    PPL_TOUCH(finder->sketch.cells, area);
    PPL_TOUCH(finder->route.moves, 4 * area);
    PPL_TOUCH(finder->route.queue, 4 * area);
    PPL_TOUCH(finder->hope_from, 4 * area);
    PPL_TOUCH(finder->hope_to, 4 * area);
    for (uint32_t i = 0; i < finder->capacity; i++)
        PPL_TOUCH(finder->lamps[i].steps, 4 * area);
    return PPL_OK;
}

ppl_status ppl_finder_prepare(ppl_finder *finder, const ppl_observation *seen, ppl_error *error)
{
    const bool fits = ppl_sketch_holds(&finder->sketch, seen->pose, 2);
    if (fits && !seen->episode_end)
        return PPL_OK;

    ppl_sketch wider = finder->sketch;
    if (!fits)
        PPL_TRY(ppl_sketch_plan_growth(&finder->sketch, seen->pose, &wider, error));
    PPL_TRY(ppl_finder_make_room(finder, ppl_sketch_area(&wider),
                                 finder->lamp_count + seen->episode_end, error));
    if (!fits) {
        const bool placed = ppl_sketch_area(&finder->sketch) > 0;
        ppl_sketch_grow(&finder->sketch, &wider);
        if (!placed)
            finder->start = finder->pose = finder->lead = seen->pose;
        finder->here = ppl_sketch_number(&finder->sketch, finder->pose);
    }
    return PPL_OK;
}
