/* The parts of a study's identifier, KIND-SEED-SETTINGS, which a robot's ends with .RECORDING. */
#ifndef PPL_IO_PROVENANCE_H
#define PPL_IO_PROVENANCE_H

#include <stdbool.h>
#include <string.h>

#define PPL_LOG_START "run,step,state,action,next,"
/* What its column "ended" holds for a truncation. */
#define PPL_LOG_TRUNCATED 2

#define PPL_ROBOT_STUDY "robot"
#define PPL_SIMULATED_STUDY "sim"
#define PPL_BODILESS_STUDY "data"

/* The first line of an export that belongs to a shard, before the study and the run. */
#define PPL_SHARD_COMMENT "# shard of the study "

static inline bool ppl_is_robots(const char *study)
{
    return strncmp(study, PPL_ROBOT_STUDY, strlen(PPL_ROBOT_STUDY)) == 0;
}

/* Whether the seed and the settings are the same, if not the recording. */
static inline bool ppl_is_same_study(const char *one, const char *other)
{
    const size_t length = strcspn(one, ".");
    return length == strcspn(other, ".") && strncmp(one, other, length) == 0;
}

#endif
