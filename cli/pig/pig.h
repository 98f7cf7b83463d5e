/* The parts of ppl-pig. */
#ifndef CLI_PIG_H
#define CLI_PIG_H

#include "common/job.h"

struct pig_config {
    uint64_t steps;
    bool has_steps;
    const char *export;
    bool curve;
    uint32_t horizon;
    const char *replay;
};

/* One run of the explorer. The study's own is a pig_config. */
ppl_status explore(struct job *job, ppl_error *error);

/* Writes a model to path as a Cassandra MDP. */
ppl_status export_model(const ppl_model *model, const char *path, ppl_error *error);

/* Prints the results for a person. */
void summarise(const struct study *study);

#endif
