/* The HTML page: a summary, the figures kind by kind, and what could not be drawn. */
#ifndef PPL_REPORT_PAGE_H
#define PPL_REPORT_PAGE_H

#include "report/figures/figure.h"

/* Prints a gallery whose pictures have been made as SVG. It is a fill for ppl_file_write. */
ppl_status ppl_page_print(void *gallery, FILE *file, ppl_error *error);

#endif
