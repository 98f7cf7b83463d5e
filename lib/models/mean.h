/* Counting and saving the endings in a ppl_mean. */
#ifndef PPL_MODELS_MEAN_H
#define PPL_MODELS_MEAN_H

#include <ppl/archive.h>
#include <ppl/knowledge.h>

/* Counts a live try. Halving keeps the share when the counts are full. */
static inline void ppl_mean_count_try(ppl_mean *mean, bool ends)
{
    if (mean->live == UINT32_MAX) {
        mean->live /= 2;
        mean->endings /= 2;
    }
    mean->live++;
    mean->endings += ends;
}

static inline void ppl_mean_transfer_endings(ppl_mean *mean, ppl_archive *archive)
{
    ppl_archive_u32(archive, &mean->live);
    ppl_archive_u32(archive, &mean->endings);
    if (mean->endings > mean->live)
        ppl_archive_fail(archive, PPL_E_FORMAT, "a saved value is out of range");
}

#endif
