/* Plotting trends as lines, with a band for the 95% confidence interval across runs. */
#ifndef PPL_REPORT_CURVES_H
#define PPL_REPORT_CURVES_H

#include "report/figures/figure.h"

#define STATISTICS "mean,ci95_low,ci95_high,runs"

/* A linear axis always shows zero. */
enum scale { LINEAR, SHARES, LOGARITHMIC };

/* The curves of the figure that is being drawn. They are its first layers. */
struct curves {
    enum scale scale;
    bool has_log_x; /* however short it is */
    struct span x, positive_x, y, positive_y, bands;
};

/* Sets up a plot, once its figure has begun. */
struct curves ppl_curves_start(struct figure *figure, const char *x, const char *y,
                               enum scale scale);

/* Adds a trend, as far as half of its runs went. Colours count from 0; BOUND is a thin grey line.
 */
enum { BOUND = -1 };
void ppl_curves_add(struct figure *figure, struct curves *curves, const char *label,
                    const struct trend *trend, int colour);

/* Marks places along the x axis, after the last curve. The legend is our own text. */
void ppl_curves_mark(struct figure *figure, struct curves *curves, const char *layer,
                     const char *legend, const double *places, size_t count);

/* Fits the axes to the curves, plots them, and ends the figure. */
void ppl_curves_plot(struct figure *figure, const struct curves *curves);

#endif
