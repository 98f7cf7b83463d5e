/* The parts of ppl-learn. */
#ifndef CLI_LEARN_H
#define CLI_LEARN_H

#include "common/job.h"

struct learn_config {
    const char *agent;
    uint32_t trials;
    uint64_t max_steps;
    bool watch;
};

/* One run of a light seeker. The study's own is a learn_config. */
ppl_status seek(struct job *job, ppl_error *error);

/* Prints the results for a person. */
void summarise(const struct study *study);

#endif
