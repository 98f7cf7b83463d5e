/* The ranges of axes and colour scales, and the numbers along them. */
#ifndef PPL_REPORT_AXES_H
#define PPL_REPORT_AXES_H

#include "report/figures/figure.h"

/* Sets gnuplot's axis, such as "y", to a logarithmic one over a span above zero. */
void ppl_plot_log_axis(struct figure *figure, const char *axis, struct span span);

/* The span of what is measured in one series. */
typedef struct span span_fn(struct figure *figure, const struct series *series);

/* The span over all series, so that figures side by side have one scale. It is found once. */
struct span ppl_shared_span(struct figure *figure, span_fn *span_of);

#endif
