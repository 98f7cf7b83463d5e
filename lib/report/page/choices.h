/* The accounts of recorded choices, as tables. */
#ifndef PPL_REPORT_PAGE_CHOICES_H
#define PPL_REPORT_PAGE_CHOICES_H

#include "report/series/series.h"

/* One fit among several is named after its series. */
void ppl_choices_print_verdict(FILE *file, const struct fitted_choices *fitted, bool is_named);
void ppl_choices_print_tables(FILE *file, const struct fitted_choices *fitted, bool is_named);

#endif
