/*
 * Where episodes end, in a file with rewards whose rows do not hold their own outcomes. A last row
 * with a state alone is an end. A flagged row with an action is a final step, to an outcome that
 * stands for the end. Any other episode was cut off.
 */
#include "base/grow.h"
#include "io/replay/inside.h"

#include <string.h>

ppl_status ppl_replay_note_end(ppl_replay *replay, uint32_t episode, bool is_alone,
                               ppl_error *error)
{
    struct ppl_ends *const ends = &replay->ends;
    for (uint32_t i = 0; i < replay->marker_count; i++)
        replay->markers[i].flags_action |= replay->markers[i].flag == PPL_FLAG_YES &&
                                           replay->action &&
                                           *replay->action->cell != PPL_CELL_MISSING;
    const size_t at = replay->is_interleaved ? episode : 0;
    if (at == ends->count) {
        PPL_TRY(PPL_GROW(ends->lines, ends->capacity, at + 1, error));
        ends->lines[ends->count++] = 0;
    }
    if (!ends->gap_line && (replay->is_interleaved || !replay->place.switches))
        ends->gap_line = ends->lines[at];
    ends->lines[at] = is_alone ? replay->csv->line : 0;
    return PPL_OK;
}

/* Of numbered states, the highest stands for the end, if no row needs it. */
static void make_end_state(ppl_replay *replay, bool may_grow)
{
    const struct ppl_column *const column = replay->columns;
    uint32_t *const states = &replay->info.states;
    *states += may_grow && *states > 0 && *states < PPL_MAX_STATES;
    replay->ends.has_state |=
        *states == 0 || (!replay->is_resumed && column->highest - column->first + 1 < *states);
    if (!replay->ends.has_state)
        PPL_TELL(replay, "%s",
                 "the rewards of the rows that --end flags are left out, as no state is free to "
                 "stand for the end; give the first file one more in --states, or give --next");
    else if (*states > 0 && !column->first)
        PPL_TELL(replay, "state %" PRIu32 " stands for the end of an episode", *states - 1);
}

void ppl_replay_settle_ends(ppl_replay *replay, bool may_grow)
{
    struct ppl_ends *const ends = &replay->ends;
    bool has_flags = false;
    bool has_final_steps = false;
    for (uint32_t i = 0; i < replay->marker_count; i++) {
        has_flags |= replay->markers[i].ends;
        has_final_steps |= replay->markers[i].ends && !replay->markers[i].truncates &&
                           replay->markers[i].flags_action;
    }
    ends->are_alone = !has_flags && ends->alone.times > 0 && !ends->gap_line;
    if (!ends->are_alone)
        ppl_replay_tell_skips(replay, &ends->alone);
    if (has_final_steps)
        make_end_state(replay, may_grow);
    if (has_flags || ends->are_alone || !replay->action)
        return;
    if (ends->gap_line)
        PPL_TELL(replay,
                 "no episode is known to end, which misleads a policy: line %" PRIu64
                 " has no action, yet its episode goes on; fill it in, or flag the ends for --end",
                 ends->gap_line);
    else
        PPL_TELL(replay, "%s",
                 "each episode's last action has no outcome, so its reward is left out, and a "
                 "policy knows of no end; give --end or --next, or add a row with the last state");
}

void ppl_replay_end_spot(const ppl_replay *replay, struct ppl_spot *spot)
{
    spot->state = replay->info.states ? replay->info.states - 1 : 0;
    stpcpy(spot->label, replay->has_sensors ? "" : PPL_END_LABEL);
    for (uint32_t i = 0; i < replay->info.sensor_count; i++)
        spot->values[i] = NAN;
}
