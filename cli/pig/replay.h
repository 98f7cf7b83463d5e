/* ppl-pig --replay: learning from a recorded log. */
#ifndef CLI_REPLAY_H
#define CLI_REPLAY_H

#include "pig/pig.h"

/* Exits if an option was given that has no meaning with --replay, or none without it. */
void check_replay_options(const struct command_line *line);

/* Runs a study on the file in its pig_config, each run in the file as a job of its own. */
ppl_status replay_study(struct study *study, ppl_error *error);

/* Prints the results for a person. */
void summarise_replay(const struct study *study);

#endif
