/*
 * Searching for a new lamp, always at the nearest pose that has something to show. The first pass
 * trusts the sensors: a cell seen dark is not entered, and a wall between known cells not looked
 * at. The second enters every cell, and the third drives at every wall that keeps the robot in.
 */
#include "agents/context/scout.h"

#include <string.h>

/* Darkness says little about cells further off than this. */
enum { SIGHT_CELLS = 16 };

void ppl_scout_begin_sweep(ppl_scout *scout)
{
    if (++scout->sketch.sweep == 0)
        for (uint32_t cell = 0; cell < ppl_sketch_area(&scout->sketch); cell++)
            scout->sketch.cells[cell].looks = scout->sketch.cells[cell].tried = 0;
    scout->pass = PPL_PASS_LOOK;
    scout->unfinished = true;
    scout->carried = false;
}

void ppl_scout_note_darkness(ppl_scout *scout)
{
    ppl_sketch *sketch = &scout->sketch;
    uint32_t at = scout->here;
    /* With a noisy sensor, a cell takes two looks to clear. */
    const uint8_t worth = ppl_scout_light_noise(scout) < 0.01 * (scout->categories - 1) ? 2 : 1;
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
    const ppl_scout *scout = context;
    const ppl_sketch *sketch = &scout->sketch;
    const uint32_t ahead = ppl_sketch_ahead(sketch, pose);
    const unsigned looks = ppl_sketch_looks(sketch, ahead);
    if (looks == PPL_LOOKS_ENTERED)
        return false;
    if (ppl_sketch_edge(sketch, pose) < 0)
        return scout->pass > PPL_PASS_LOOK || looks < 2;
    if (scout->pass == PPL_PASS_BUMP) {
        const ppl_sketch_cell *cell = ppl_sketch_cell_of(sketch, pose);
        return cell->sweep != sketch->sweep || !(cell->tried & ppl_heading_bit(pose));
    }
    return ppl_scout_doubts(scout, pose) &&
           (scout->pass > PPL_PASS_LOOK || !has_way_in(ppl_sketch_cell_of(sketch, ahead)));
}

static bool is_lead(const void *context, uint32_t pose)
{
    const ppl_scout *scout = context;
    return pose == ppl_sketch_number(&scout->sketch, scout->lead);
}

static bool is_unseen_from_start(const void *context, uint32_t pose)
{
    const ppl_scout *scout = context;
    return pose / 4 == ppl_sketch_number(&scout->sketch, scout->start) / 4 &&
           ppl_sketch_edge(&scout->sketch, pose) == PPL_EDGE_UNKNOWN;
}

/* A turn shows a whole line for one step, and what is seen from the start serves every trial. */
static bool look_around_start(ppl_scout *scout)
{
    const uint32_t start = ppl_sketch_number(&scout->sketch, scout->start);
    return memchr(ppl_sketch_cell_of(&scout->sketch, start)->edge, PPL_EDGE_UNKNOWN, 4) &&
           ppl_scout_steer(scout, is_unseen_from_start, PPL_NONE);
}

static bool steer_search(ppl_scout *scout)
{
    if (scout->lead_ratio > 1 && ppl_scout_steer(scout, is_lead, PPL_NONE))
        return true;
    if (look_around_start(scout))
        return true;
    while (!ppl_scout_steer(scout, has_something_to_show, PPL_NONE)) {
        if (scout->pass == PPL_PASS_BUMP)
            return false;
        scout->pass++;
    }
    return true;
}

bool ppl_scout_search(ppl_scout *scout)
{
    bool found = steer_search(scout);
    if (!found && scout->carried) {
        ppl_scout_begin_sweep(scout);
        ppl_sketch_enter(&scout->sketch, scout->here);
        found = steer_search(scout);
    }
    const uint32_t aim = scout->pass == PPL_PASS_BUMP ? PPL_CONTEXT_RECHECK : PPL_CONTEXT_SEARCH;
    scout->choice = (ppl_choice){.move = found ? scout->choice.move : PPL_NONE,
                                 .aim = aim,
                                 .to_look = scout->choice.to_look,
                                 .in_play = ppl_situations_belief(scout->memory, PPL_NONE)};
    return found;
}
