/* Running gnuplot and dot. */
#ifndef PPL_REPORT_TOOLS_H
#define PPL_REPORT_TOOLS_H

#include "report/tools/bytes.h"

#include <ppl/report.h>

enum tool { PLOTTER, GRAPHER };

/*
 * Has a tool draw what script describes, and gives only a whole picture. The caller frees that,
 * even after a failure. A script for gnuplot sets width and height, in pixels of a page, and then
 * "terminal @terminal"; it scales its points by dot.
 */
ppl_status ppl_tool_run(enum tool tool, ppl_report_format format, struct bytes script,
                        struct bytes *picture, ppl_error *error);

#endif
