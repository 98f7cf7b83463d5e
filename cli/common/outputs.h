/* The files that a study writes: what they are called, and that none destroys another. */
#ifndef CLI_OUTPUTS_H
#define CLI_OUTPUTS_H

#include "common/study.h"

/* Exits if an option would write over a file that another reads or writes. */
void refuse_clashing_paths(const struct command_line *line);

/*
 * The file of one variant, or of one run of it: where there are several, their names go before
 * the extension, as in maze.vi.run3.ppl. Both give NULL for a NULL path.
 */
const char *variant_path(const struct study *study, size_t variant, const char *path);
const char *run_path(const struct study *study, size_t variant, uint64_t run, const char *path);

/* Where a run's checkpoint goes, or NULL. */
const char *checkpoint_path(const struct study *study, size_t variant, uint64_t run);

/* Checks the report's path, and finds a place for the log that it needs. */
ppl_status prepare_outputs(struct study *study, ppl_error *error);

/* Gives a run on a robot the log and checkpoint that were not asked for, and says where. */
ppl_status keep_robot_outputs(struct study *study, ppl_error *error);

/* Moves a file at path, if there is one, to a free name beside it, and says so. */
ppl_status set_aside(const char *path, ppl_error *error);

bool same_file(const char *one, const char *other);

/* Closes the logs and writes the report. */
ppl_status finish_outputs(struct study *study, ppl_error *error);

/* Removes what only the report needed, and names that were claimed but never written to. */
void remove_scratch(const struct study *study);

#endif
