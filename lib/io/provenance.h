/*
 * The parts of a study's identifier: sim-SEED-WORLD-AGENT, robot-SEED-AGENT.RECORDING, or
 * data-SEED-AGENT, which a replay's ends with .RECORDING too.
 */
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

/* Whether both name one simulation under one seed, or one recording, whatever their agents. */
static inline bool ppl_is_same_world(const char *one, const char *other)
{
    const char *const recording = strchr(one, '.');
    const char *const its_recording = strchr(other, '.');
    if (recording || its_recording)
        return recording && its_recording && strcmp(recording, its_recording) == 0;
    const char *const agent = strrchr(one, '-');
    return agent && strncmp(one, PPL_SIMULATED_STUDY, strlen(PPL_SIMULATED_STUDY)) == 0 &&
           strncmp(one, other, (size_t)(agent - one) + 1) == 0;
}

#endif
