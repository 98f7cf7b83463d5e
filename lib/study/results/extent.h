/* The runs that the shards of a study must hold between them. */
#ifndef PPL_STUDY_RESULTS_EXTENT_H
#define PPL_STUDY_RESULTS_EXTENT_H

#include <ppl/settings.h>

struct ppl_extent {
    uint64_t first_run;
    uint64_t runs; /* 0 for any number */
};

static inline ppl_status ppl_extent_read(const ppl_setting *settings, struct ppl_extent *extent,
                                         ppl_error *error)
{
    static const ppl_setting_info table[] = {
        {"first-run", "K", NULL, "", offsetof(struct ppl_extent, first_run), PPL_SETTING_U64, 0,
         1e15},
        {"runs", "N", NULL, "", offsetof(struct ppl_extent, runs), PPL_SETTING_U64, 1, 1e7},
        {0}};
    *extent = (struct ppl_extent){0};
    return ppl_settings_read(table, settings, extent, error);
}

#endif
