/* All the memory that grows. It is taken before a step changes anything. */
#include "agents/light/context/finder.h"

#include "base/grow.h"
#include "base/pages.h"

ppl_status ppl_finder_make_room(ppl_finder *finder, size_t area, uint32_t lamps, ppl_error *error)
{
    PPL_TRY(PPL_GROW(finder->map.cells, finder->map.capacity, area, error));
    PPL_TRY(PPL_GROW(finder->route.moves, finder->route.capacity, 4 * area, error));
    PPL_TRY(PPL_GROW(finder->optimistic, finder->optimistic_capacity, 4 * area, error));
    PPL_TRY(ppl_bfs_reserve(&finder->search, 4 * area, error));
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

    PPL_TOUCH(finder->map.cells, area);
    PPL_TOUCH(finder->route.moves, 4 * area);
    PPL_TOUCH(finder->optimistic, 4 * area);
    PPL_TOUCH(finder->search.visits, 4 * area);
    for (uint32_t i = 0; i < finder->capacity; i++)
        PPL_TOUCH(finder->lamps[i].steps, 4 * area);
    return PPL_OK;
}

ppl_status ppl_finder_prepare(ppl_finder *finder, const ppl_observation *seen, ppl_error *error)
{
    const bool fits = ppl_occupancy_holds(&finder->map, seen->pose, 2);
    if (fits && !seen->episode_end)
        return PPL_OK;

    ppl_occupancy wider = finder->map;
    if (!fits)
        PPL_TRY(ppl_occupancy_plan_growth(&finder->map, seen->pose, &wider, error));
    PPL_TRY(ppl_finder_make_room(finder, ppl_occupancy_area(&wider),
                                 finder->lamp_count + seen->episode_end, error));
    if (!fits) {
        const bool placed = ppl_occupancy_area(&finder->map) > 0;
        ppl_occupancy_grow(&finder->map, &wider);
        if (!placed)
            finder->start = finder->pose = finder->sighting.pose = seen->pose;
        finder->here = ppl_occupancy_number(&finder->map, finder->pose);
    }
    return PPL_OK;
}
