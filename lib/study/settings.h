/* A study's settings, and its variants. */
#ifndef PPL_STUDY_SETTINGS_H
#define PPL_STUDY_SETTINGS_H

#include "study/state.h"

/* Fills the config, and refuses settings that contradict each other or would do nothing. */
ppl_status ppl_study_read_settings(struct ppl_study_state *study, ppl_error *error);

/* Makes a variant for each item of each list, and names it after what sets it apart. */
ppl_status ppl_study_make_variants(struct ppl_study_state *study, ppl_error *error);

#endif
