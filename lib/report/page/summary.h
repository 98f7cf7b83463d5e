/* What a page opens with: the result in a sentence for each world, and a table of the series. */
#ifndef PPL_REPORT_SUMMARY_H
#define PPL_REPORT_SUMMARY_H

#include "report/series/series.h"

void ppl_summary_print_sentences(FILE *file, const ppl_report *report);
void ppl_summary_print_table(FILE *file, const ppl_report *report);

#endif
