#include "models/hidden/endings.h"

#include "base/transfer.h"
#include "models/mean.h"

#include <math.h>
#include <string.h>

/* A time limit ends the longest episodes, so those count only where none has ever gone on. */
static void count(ppl_mean *arrivals, bool ends, bool is_longest)
{
    if (ends && is_longest && arrivals->live > arrivals->endings)
        return;
    ppl_mean_count_try(arrivals, ends);
}

void ppl_endings_count(struct ppl_endings *endings, const struct ppl_hmm *hmm, uint32_t action,
                       uint32_t symbol, bool ends)
{
    ppl_mean *const arrivals = endings->arrivals + (size_t)symbol * (hmm->actions + 1);
    const bool is_start = action == hmm->actions;
    endings->episode_steps = is_start ? 0 : endings->episode_steps + 1;
    const bool is_longest = endings->episode_steps >= endings->longest_episode;
    count(arrivals + hmm->actions, ends && !is_start, is_longest);
    if (!is_start)
        count(arrivals + action, ends, is_longest);
    if (ends && is_longest)
        endings->longest_episode = endings->episode_steps;
}

void ppl_endings_survey(struct ppl_endings *endings, const struct ppl_hmm *hmm)
{
    if (endings->longest_episode == 0)
        return;
    const size_t ways = (size_t)hmm->actions + 1;
    float visits[PPL_HMM_STATES];
    ppl_hmm_visits(hmm, visits);
    memset(endings->shares, 0, hmm->states * ways * sizeof *endings->shares);
    for (uint32_t symbol = 0; symbol < hmm->symbols; symbol++) {
        const float *const counts = hmm->counts + ppl_hmm_emissions(hmm, symbol);
        const ppl_mean *const arrivals = endings->arrivals + symbol * ways;
        for (size_t way = 0; way < ways; way++) {
            /* A way that was hardly ever taken is judged by them all. */
            const float share =
                (float)ppl_mean_ends(arrivals + (arrivals[way].live > 1 ? way : hmm->actions));
            for (uint32_t j = 0; share > 0 && j < hmm->states; j++) {
                float *const sum = endings->shares + j * ways + way;
                *sum = counts[j] > 0 ? fminf(*sum + share * counts[j] / visits[j], 1) : *sum;
            }
        }
    }
}

void ppl_endings_transfer(struct ppl_endings *endings, const struct ppl_hmm *hmm,
                          ppl_archive *archive)
{
    const size_t ways = (size_t)hmm->actions + 1;
    ppl_archive_u64(archive, &endings->episode_steps);
    ppl_archive_u64(archive, &endings->longest_episode);
    for (size_t k = 0; k < hmm->symbols * ways; k++)
        ppl_mean_transfer_endings(endings->arrivals + k, archive);
    for (size_t k = 0; endings->longest_episode > 0 && k < hmm->states * ways; k++)
        ppl_transfer_float(archive, endings->shares + k, 0, 1);
}
