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

/* The options given that belong to any of the agents. */
const ppl_setting *given_for_seekers(const struct command_line *line);

/* One run of a light seeker. The study's own is a learn_config. */
ppl_status seek(struct job *job, ppl_error *error);

/* Prints the results for a person. */
void summarise(const struct study *study);

#endif
