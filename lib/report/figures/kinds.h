/* Every figure of a report. */
#ifndef PPL_REPORT_KINDS_H
#define PPL_REPORT_KINDS_H

#include "report/figures/figure.h"

/* Draws all that the series of gallery's report allow. Clear the gallery even after a failure. */
ppl_status ppl_gallery_fill(struct gallery *gallery, ppl_error *error);

void ppl_gallery_clear(struct gallery *gallery);

#endif
