/*
 * Frontier search for a new lamp: always go to the nearest pose that has something to show. The
 * first pass believes the sensors: a cell seen dark is not entered, and a wall between known cells
 * not looked at. The second enters every cell, and the third drives at every wall in the way.
 */
#include "agents/light/context/paths.h"

#include <string.h>

/* Darkness says little about cells further off than this. */
enum { SIGHT_CELLS = 16 };

void ppl_finder_begin_sweep(ppl_finder *finder)
{
    if (++finder->map.sweep == 0)
        for (uint32_t cell = 0; cell < ppl_occupancy_area(&finder->map); cell++)
            finder->map.cells[cell].looks = finder->map.cells[cell].tried = 0;
    finder->pass = PPL_PASS_LOOK;
    finder->unfinished = true;
    finder->carried = false;
}

void ppl_finder_note_darkness(ppl_finder *finder, uint32_t light)
{
    const ppl_light_sensor *sensor = &finder->sensor;
    if (ppl_lit_probability(sensor, light) >= ppl_dark_probability(sensor, light))
        return;
    ppl_occupancy *map = &finder->map;
    uint32_t at = finder->here;
    /* With a noisy sensor, a cell takes two looks to clear. */
    const uint8_t looks = ppl_light_sensor_noise(sensor) < 0.01 * (sensor->categories - 1) ? 2 : 1;
    for (int i = 0; i < SIGHT_CELLS && ppl_occupancy_edge(map, at) < 0; i++) {
        at = ppl_occupancy_ahead(map, at);
        ppl_occupancy_cell *cell = ppl_occupancy_touch(map, at);
        if (cell->looks < 2)
            cell->looks = (uint8_t)(cell->looks + looks);
    }
}

static bool has_way_in(const ppl_occupancy_cell *cell)
{
    return (cell->edge[0] | cell->edge[1] | cell->edge[2] | cell->edge[3]) < 0;
}

static bool has_something_to_show(const ppl_finder *finder, uint32_t pose)
{
    const ppl_occupancy *map = &finder->map;
    const uint32_t ahead = ppl_occupancy_ahead(map, pose);
    const unsigned looks = ppl_occupancy_looks(map, ahead);
    if (looks == PPL_LOOKS_ENTERED)
        return false;
    if (ppl_occupancy_edge(map, pose) < 0)
        return finder->pass > PPL_PASS_LOOK || looks < 2;
    if (finder->pass == PPL_PASS_BUMP) {
        const ppl_occupancy_cell *cell = ppl_occupancy_at(map, pose);
        return cell->sweep != map->sweep || !(cell->tried & ppl_heading_bit(pose));
    }
    return ppl_occupancy_edge(map, pose) < finder->wall_threshold &&
           (finder->pass > PPL_PASS_LOOK || !has_way_in(ppl_occupancy_at(map, ahead)));
}

static bool is_sighting(const ppl_finder *finder, uint32_t pose)
{
    return pose == ppl_occupancy_number(&finder->map, finder->sighting.pose);
}

static bool is_unseen_from_start(const ppl_finder *finder, uint32_t pose)
{
    return pose / 4 == ppl_occupancy_number(&finder->map, finder->start) / 4 &&
           ppl_occupancy_edge(&finder->map, pose) == PPL_EDGE_UNKNOWN;
}

/* A turn shows a whole line for one step, and what is seen from the start serves every trial. */
static bool look_around_start(ppl_finder *finder)
{
    const uint32_t start = ppl_occupancy_number(&finder->map, finder->start);
    return memchr(ppl_occupancy_at(&finder->map, start)->edge, PPL_EDGE_UNKNOWN, 4) &&
           ppl_finder_steer(finder, is_unseen_from_start, PPL_NONE);
}

static bool steer_search(ppl_finder *finder)
{
    if (finder->sighting.ratio > 1 && ppl_finder_steer(finder, is_sighting, PPL_NONE))
        return true;
    if (look_around_start(finder))
        return true;
    while (!ppl_finder_steer(finder, has_something_to_show, PPL_NONE)) {
        if (finder->pass == PPL_PASS_BUMP)
            return false;
        finder->pass++;
    }
    return true;
}

bool ppl_finder_search(ppl_finder *finder)
{
    bool found = steer_search(finder);
    if (!found && finder->carried) {
        ppl_finder_begin_sweep(finder);
        ppl_occupancy_enter(&finder->map, finder->here);
        found = steer_search(finder);
    }
    const uint32_t aim = finder->pass == PPL_PASS_BUMP ? PPL_CONTEXT_RECHECK : PPL_CONTEXT_SEARCH;
    finder->choice =
        (ppl_finder_choice){.move = found ? finder->choice.move : PPL_NONE,
                            .aim = aim,
                            .to_look = finder->choice.to_look,
                            .at_stake = ppl_situations_belief(finder->situations, PPL_NONE)};
    return found;
}
