/* What the transfer functions of models and planners share. */
#ifndef PPL_BASE_TRANSFER_H
#define PPL_BASE_TRANSFER_H

#include <ppl/archive.h>

static inline bool ppl_is_sound(const ppl_archive *archive)
{
    return ppl_archive_status(archive, NULL) == PPL_OK;
}

/* A writer leaves the value untouched, so that threads may share what they save. */
static inline void ppl_transfer_float(ppl_archive *archive, float *value, double min, double max)
{
    double wide = ppl_archive_is_reading(archive) ? 0 : *value;
    ppl_archive_real(archive, &wide, min, max);
    if (ppl_archive_is_reading(archive))
        *value = (float)wide;
}

#endif
