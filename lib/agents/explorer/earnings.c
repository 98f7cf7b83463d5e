#include "agents/explorer/earnings.h"

#include <math.h>

void ppl_earnings_add(struct ppl_earnings *earnings, const ppl_observation *seen, uint64_t steps)
{
    struct ppl_earned *const total = &earnings->total;
    total->reward += seen->reward;
    earnings->episode_reward += seen->reward;
    /* Sums that overflowed both ways would give NaN, which no archive takes. */
    if ((seen->episode_end || seen->is_truncated) && isfinite(total->returns)) {
        total->returns += earnings->episode_reward;
        total->episodes++;
    }
    if (steps < earnings->next_mark)
        return;
    const struct ppl_mark mark = ppl_mark_before(steps);
    if (mark.step == steps)
        earnings->marks[mark.ordinal % PPL_LOSS_MARKS] = *total;
    earnings->next_mark = mark.step + mark.stride;
}

void ppl_earnings_second_half(const struct ppl_earnings *earnings, uint64_t steps, double *per_step,
                              double *per_episode)
{
    const struct ppl_mark half = ppl_mark_before(steps / 2);
    const struct ppl_earned *const then = &earnings->marks[half.ordinal % PPL_LOSS_MARKS];
    const struct ppl_earned *const now = &earnings->total;
    *per_step = *per_episode = NAN;
    if (steps == 0 || half.step < earnings->uncounted)
        return;
    *per_step = (now->reward - then->reward) / (double)(steps - half.step);
    if (now->episodes > then->episodes)
        *per_episode = (now->returns - then->returns) / (double)(now->episodes - then->episodes);
}

static void transfer_earned(struct ppl_earned *earned, ppl_archive *archive)
{
    ppl_archive_real(archive, &earned->reward, -INFINITY, INFINITY);
    ppl_archive_u64(archive, &earned->episodes);
    if (earned->episodes > 0)
        ppl_archive_real(archive, &earned->returns, -INFINITY, INFINITY);
}

void ppl_earnings_transfer(struct ppl_earnings *earnings, uint64_t steps, ppl_archive *archive)
{
    if (ppl_archive_version(archive) < 2) {
        earnings->uncounted = steps;
        return;
    }
    ppl_archive_u64(archive, &earnings->uncounted);
    ppl_archive_real(archive, &earnings->episode_reward, -INFINITY, INFINITY);
    transfer_earned(&earnings->total, archive);
    const uint32_t last = ppl_mark_before(steps).ordinal;
    for (uint32_t i = ppl_mark_before(steps / 2).ordinal; i <= last; i++)
        transfer_earned(&earnings->marks[i % PPL_LOSS_MARKS], archive);
}
