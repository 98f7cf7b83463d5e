/* Running gnuplot and dot. */
#ifndef PPL_REPORT_TOOLS_H
#define PPL_REPORT_TOOLS_H

#include <ppl/report.h>

enum tool { PLOTTER, GRAPHER };

struct bytes {
    char *start;
    size_t size;
};

/* Has a tool draw what script describes. The caller frees the picture, even after a failure. */
ppl_status ppl_tool_run(enum tool tool, ppl_report_format format, struct bytes script,
                        struct bytes *picture, ppl_error *error);

#endif
