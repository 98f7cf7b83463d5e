/*
 * Searching for a new lamp, always at the nearest pose that has something to show. The first pass
 * trusts the sensors: a cell seen dark is not entered, and a wall between known cells not looked
 * at. The second enters every cell, and the third drives at every wall that keeps the robot in.
 */
#include "agents/context/finder.h"

#include <string.h>

/* Darkness says little about cells further off than this. */
enum { SIGHT_CELLS = 16 };

void ppl_finder_begin_sweep(ppl_finder *finder)
{
    if (++finder->sketch.sweep == 0)
        for (uint32_t cell = 0; cell < ppl_sketch_area(&finder->sketch); cell++)
            finder->sketch.cells[cell].looks = finder->sketch.cells[cell].tried = 0;
    finder->pass = PPL_PASS_LOOK;
    finder->unfinished = true;
    finder->carried = false;
}

void ppl_finder_note_darkness(ppl_finder *finder)
{
    ppl_sketch *sketch = &finder->sketch;
    uint32_t at = finder->here;
    /* With a noisy sensor, a cell takes two looks to clear. */
    const uint8_t worth = ppl_finder_light_noise(finder) < 0.01 * (finder->categories - 1) ? 2 : 1;
    for (int i = 0; i < SIGHT_CELLS && ppl_sketch_edge(sketch, at) < 0; i++) {
        at = ppl_sketch_ahead(sketch, at);
        ppl_sketch_cell *cell = ppl_sketch_touch(sketch, at);
        if (cell->looks < 2)
            cell->looks = (uint8_t)(cell->looks + worth);
    }
}

static bool has_way_in(const ppl_sketch_cell *cell)
{
    return (cell->edge[0] | cell->edge[1] | cell->edge[2] | cell->edge[3]) < 0;
}

static bool has_something_to_show(const void *context, uint32_t pose)
{
    const ppl_finder *finder = context;
    const ppl_sketch *sketch = &finder->sketch;
    const uint32_t ahead = ppl_sketch_ahead(sketch, pose);
    const unsigned looks = ppl_sketch_looks(sketch, ahead);
    if (looks == PPL_LOOKS_ENTERED)
        return false;
    if (ppl_sketch_edge(sketch, pose) < 0)
        return finder->pass > PPL_PASS_LOOK || looks < 2;
    if (finder->pass == PPL_PASS_BUMP) {
        const ppl_sketch_cell *cell = ppl_sketch_cell_of(sketch, pose);
        return cell->sweep != sketch->sweep || !(cell->tried & ppl_heading_bit(pose));
    }
    return ppl_sketch_edge(sketch, pose) < finder->sure &&
           (finder->pass > PPL_PASS_LOOK || !has_way_in(ppl_sketch_cell_of(sketch, ahead)));
}

static bool is_lead(const void *context, uint32_t pose)
{
    const ppl_finder *finder = context;
    return pose == ppl_sketch_number(&finder->sketch, finder->lead);
}

static bool is_unseen_from_start(const void *context, uint32_t pose)
{
    const ppl_finder *finder = context;
    return pose / 4 == ppl_sketch_number(&finder->sketch, finder->start) / 4 &&
           ppl_sketch_edge(&finder->sketch, pose) == PPL_EDGE_UNKNOWN;
}

/* A turn shows a whole line for one step, and what is seen from the start serves every trial. */
static bool look_around_start(ppl_finder *finder)
{
    const uint32_t start = ppl_sketch_number(&finder->sketch, finder->start);
    return memchr(ppl_sketch_cell_of(&finder->sketch, start)->edge, PPL_EDGE_UNKNOWN, 4) &&
           ppl_finder_steer(finder, is_unseen_from_start, PPL_NONE);
}

static bool steer_search(ppl_finder *finder)
{
    if (finder->lead_ratio > 1 && ppl_finder_steer(finder, is_lead, PPL_NONE))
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
        ppl_sketch_enter(&finder->sketch, finder->here);
        found = steer_search(finder);
    }
    const uint32_t aim = finder->pass == PPL_PASS_BUMP ? PPL_CONTEXT_RECHECK : PPL_CONTEXT_SEARCH;
    finder->choice = (ppl_choice){.move = found ? finder->choice.move : PPL_NONE,
                                  .aim = aim,
                                  .to_look = finder->choice.to_look,
                                  .in_play = ppl_situations_belief(finder->memory, PPL_NONE)};
    return found;
}
