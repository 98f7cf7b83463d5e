/*
 * Drawing figures, each as a script for gnuplot or dot and the same data as CSV. No program runs
 * yet, and no call here fails: a lack of memory shows in the figure's status.
 */
#ifndef PPL_REPORT_FIGURE_H
#define PPL_REPORT_FIGURE_H

#include "report/series/series.h"
#include "report/tools/text.h"
#include "report/tools/tools.h"

enum { TITLE_SIZE = 3 * NAME_SIZE, PLOT_WIDTH = 600, PLOT_HEIGHT = 380 };

struct span {
    double low, high;
};

#define NO_SPAN ((struct span){INFINITY, -INFINITY})

/* Widens a span to hold a value, unless that is NaN. */
static inline void ppl_span_include(struct span *span, double value)
{
    *span = (struct span){fmin(span->low, value), fmax(span->high, value)};
}

struct figure;

/* Draws the figures of one kind for figure->series, and returns NULL or why it cannot. */
typedef const char *draw_fn(struct figure *figure);

/* The first two are explorers whose states say all that they sense, and those with sensors. */
enum audience { TABULAR, SENSING, EXPLORERS, SEEKERS, ALL_AGENTS };

struct figure_kind {
    const char *name;
    enum audience audience;
    draw_fn *draw;         /* for each series, or else NULL and */
    uint32_t compared;     /* the trend that is drawn for all at once */
    bool takes_checkpoint; /* in place of a log */
    const char *heading, *caption;
};

/* A figure that is finished, or that could not be drawn. */
struct drawing {
    const struct figure_kind *kind;
    const struct series *series; /* NULL in a comparison of all */
    const char *trace;           /* the column of a plain curve, or NULL */
    uint32_t part;               /* which of several of one kind and series, or PPL_NONE */
    const char *lack;            /* why it could not be drawn, or NULL */
    char title[TITLE_SIZE];      /* what sets it apart from others of its kind; may be empty */
    char note[TITLE_SIZE];       /* what a reader of this one figure must know */
    bool is_wide;
    enum tool tool;
    struct bytes script, table;
    struct bytes pictures[PPL_REPORT_PDF + 1]; /* [formats] empty until the tool has run */
};

struct gallery {
    const ppl_report *report;
    struct drawing *drawings; /* in the order of the page */
    size_t count, capacity;
};

/* The figure that is being drawn. */
struct figure {
    const ppl_report *report;
    const struct series *series;
    struct gallery *gallery;
    ppl_status status;
    ppl_error *error;

    struct drawing drawing;
    FILE *script, *table; /* onto the drawing's bytes */
    size_t columns;
    int layers;
    char layer[NAME_SIZE];
    bool is_tabled; /* the present layer goes into the table too */

    struct span shared; /* by the figures of this kind: */
    const struct figure_kind *shared_by;
};

/* Whether the kind of figure that is being drawn is meant for a series. */
bool ppl_figure_suits(const struct figure *figure, const struct series *series);

/* Starts a figure with the header of its CSV. The subject, which may be NULL, is for its title. */
void ppl_figure_begin(struct figure *figure, enum tool tool, const char *header,
                      const char *subject);

/* Adds the figure to the gallery. */
void ppl_figure_end(struct figure *figure);

/* Tells the gallery, in place of a figure, why a series has none. */
void ppl_figure_lack(struct figure *figure, const struct series *series, const char *reason);

/* Adds to the script. Users' text must go through ppl_figure_text. */
void ppl_figure_say(struct figure *figure, const char *format, ...) PPL_PRINTF(2, 3);
void ppl_figure_text(struct figure *figure, const char *text);

void ppl_figure_note(struct figure *figure, const char *format, ...) PPL_PRINTF(2, 3);

/* Sets up gnuplot: the size in pixels of a page, the style, the title and the axes' names. */
void ppl_plot_frame(struct figure *figure, int width, int height, const char *x, const char *y);

/* Starts the block of data $dN, whose CSV rows begin with label, and returns N. NULL has none. */
int ppl_plot_layer(struct figure *figure, const char *label);
void ppl_plot_row(struct figure *figure, size_t count, const double *values);
void ppl_plot_end_layer(struct figure *figure);

#define PLOT_ROW(figure, ...)                                                                      \
    ppl_plot_row(figure, sizeof((double[]){__VA_ARGS__}) / sizeof(double), (double[]){__VA_ARGS__})

draw_fn ppl_draw_graphs, ppl_draw_gain_by_probability, ppl_draw_gain_by_action, ppl_draw_unknown,
    ppl_draw_path, ppl_draw_visits, ppl_draw_value, ppl_draw_chances, ppl_draw_situation,
    ppl_draw_beliefs, ppl_draw_hidden_states, ppl_draw_dependence, ppl_draw_errors,
    ppl_draw_readings;

/* Draws one of the trends for all the series that have it. */
void ppl_draw_comparison(struct figure *figure, uint32_t compared);

/* For people: a ppl_heading, and a text such as "choices at 0,3 facing east". */
const char *ppl_heading_text(uint32_t heading);
const char *ppl_pose_text(const char *what, ppl_place pose, char room[NAME_SIZE]);

#endif
