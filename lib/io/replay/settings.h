/* A replay's settings, and the columns that they name. */
#ifndef PPL_IO_REPLAY_SETTINGS_H
#define PPL_IO_REPLAY_SETTINGS_H

#include "io/replay/inside.h"

/* The settings that name columns. They come first in the table. */
enum role {
    STATES,
    ACTIONS,
    NEXTS,
    EPISODES,
    ENDS,
    TRUNCATIONS,
    SUBJECTS,
    REWARDS,
    CUTS,
    REALS,
    ROLES
};

struct reading_plan {
    ppl_setting in_force[20]; /* those given, and for the rest those of an earlier replay */
    const char *lists[ROLES];
    bool interleaved, exact_labels;
    uint32_t bins, header;
    uint32_t states, actions; /* PPL_NONE unless given */

    /* The columns in each role. */
    uint32_t count[ROLES];
    uint32_t at[ROLES][PPL_REPLAY_MAX_COLUMNS];
};

static inline bool plays(const struct reading_plan *plan, enum role role, uint32_t column)
{
    uint32_t left = plan->count[role];
    while (left > 0 && plan->at[role][left - 1] != column)
        left--;
    return left > 0;
}

/* Reads the settings, opens the replay's file, and finds the columns in it. */
ppl_status ppl_replay_plan(ppl_replay *replay, const char *path, const ppl_setting *settings,
                           const ppl_setting *notes, struct reading_plan *plan, ppl_error *error);

#endif
