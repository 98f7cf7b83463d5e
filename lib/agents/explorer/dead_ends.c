/*
 * The rows say nothing of a time limit, so a plan could head for what lies beyond one for ever.
 * Hence a state where several episodes in a row have stopped, with no action to blame, is planned
 * on as an end until it is next reached.
 */
#include "agents/explorer/inside.h"

static void judge(struct ppl_explorer *explorer, uint32_t slot)
{
    explorer->is_dead_end[slot] =
        explorer->is_end[slot] ||
        (explorer->times_stopped[slot] == PPL_STOPS_TO_DEAD_END && slot != explorer->now.view.here);
}

void ppl_dead_ends_leave(struct ppl_explorer *explorer, uint32_t slot, bool has_stopped)
{
    if (has_stopped && explorer->times_stopped[slot] < PPL_STOPS_TO_DEAD_END)
        explorer->times_stopped[slot]++;
    judge(explorer, slot);
}

void ppl_dead_ends_transfer(struct ppl_explorer *explorer, ppl_archive *archive)
{
    const bool is_kept = ppl_archive_version(archive) >= 2;
    for (uint32_t slot = 0; slot < explorer->known; slot++) {
        uint32_t times = is_kept ? explorer->times_stopped[slot] : 0;
        if (is_kept)
            ppl_archive_index(archive, &times, PPL_STOPS_TO_DEAD_END + 1);
        if (ppl_archive_is_reading(archive)) {
            explorer->times_stopped[slot] = (uint8_t)times;
            judge(explorer, slot);
        }
    }
}
