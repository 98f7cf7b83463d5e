/* Putting the shards of a study together. These exit on bad input. */
#ifndef CLI_REPORT_SHARDS_H
#define CLI_REPORT_SHARDS_H

#include "common/options.h"

/* The runs that the shards must hold. */
struct whole_study {
    uint64_t first_run;
    uint64_t runs; /* 0 for any number */
};

/* Writes the operands' rows to output, as one process would have. */
void merge_logs(const struct command_line *line, struct whole_study study, const char *output);

/* Prints the operands' results, as one process would have. */
void merge_results(const struct command_line *line, struct whole_study study);

#endif
