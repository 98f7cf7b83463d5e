/* Writing a report's results. */
#ifndef PPL_REPORT_FILES_H
#define PPL_REPORT_FILES_H

#include "report/report_inside.h"

/* Checks that path can be written, and is none of the inputs. */
ppl_status ppl_report_may_write(const ppl_report *report, const char *path, ppl_error *error);

#endif
