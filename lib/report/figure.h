/*
 * One figure at a time: its script for gnuplot or dot, and the same data as CSV. Drawing calls
 * cannot fail; a failure shows when the figure is handed on.
 */
#ifndef PPL_REPORT_FIGURE_H
#define PPL_REPORT_FIGURE_H

#include "report/report_inside.h"
#include "report/text.h"
#include "report/tools.h"

enum { TITLE_SIZE = 3 * NAME_SIZE, PLOT_WIDTH = 640, PLOT_HEIGHT = 440 };

struct figure;

/* Where finished figures go. */
struct gallery {
    ppl_report_format format;
    ppl_status (*take)(void *user, const struct figure *figure, struct bytes picture,
                       ppl_error *error);
    /* May be NULL. Told of each kind of figure, and of each series that it cannot be drawn for. */
    void (*begin_kind)(void *user, const char *heading, const char *caption);
    void (*lack)(void *user, const struct series *series, const char *reason);
    void *user;
};

struct figure {
    const ppl_report *report;
    const struct gallery *gallery;
    ppl_status status;
    ppl_error *error;

    const char *kind;
    const struct series *series; /* NULL in a comparison of all */
    uint32_t part;               /* which of several of one kind and series, or PPL_NONE */
    char title[TITLE_SIZE];
    char note[TITLE_SIZE]; /* what a reader of this one figure must know */
    bool is_wide;

    enum tool tool;
    FILE *script, *table;
    struct bytes script_bytes, table_bytes;
    size_t columns;
    int layers;
    char layer[NAME_SIZE];
};

/* Starts a figure with the header of its CSV. Nothing may be drawn if it returns false. */
bool ppl_figure_begin(struct figure *figure, enum tool tool, const char *header, const char *title,
                      ...) PPL_PRINTF(4, 5);

/* Draws the figure and hands it to the gallery. */
void ppl_figure_end(struct figure *figure);

/* Adds to the script. Users' text must go through ppl_figure_text. */
void ppl_figure_say(struct figure *figure, const char *format, ...) PPL_PRINTF(2, 3);
void ppl_figure_text(struct figure *figure, const char *text);

void ppl_figure_note(struct figure *figure, const char *format, ...) PPL_PRINTF(2, 3);

/* Sets up gnuplot: the size in pixels of a page, the style, the title and the axes' names. */
void ppl_plot_frame(struct figure *figure, int width, int height, const char *x, const char *y);

/* Starts the block of data $dN, whose CSV rows begin with label, and returns N. */
int ppl_plot_layer(struct figure *figure, const char *label);
void ppl_plot_row(struct figure *figure, size_t count, const double *values);
void ppl_plot_end_layer(struct figure *figure);

#define PLOT_ROW(figure, ...)                                                                      \
    ppl_plot_row(figure, sizeof((double[]){__VA_ARGS__}) / sizeof(double), (double[]){__VA_ARGS__})

/* Draws every figure that the report's series allow. */
ppl_status ppl_draw_all(ppl_report *report, const struct gallery *gallery, ppl_error *error);

/* Each draws the figures of one kind for figure->series, and returns NULL or why it cannot. */
typedef const char *draw_fn(struct figure *figure);
draw_fn ppl_draw_graphs, ppl_draw_gain_by_probability, ppl_draw_gain_by_action, ppl_draw_unknown,
    ppl_draw_path, ppl_draw_visits, ppl_draw_value, ppl_draw_chances, ppl_draw_situation,
    ppl_draw_beliefs;

/* A measure that is compared across all the series that have it. */
struct comparison {
    const char *x, *y, *header, *axes;
    const struct trend *(*trend_of)(const struct series *series);
    const char *lack;
};
extern const struct comparison ppl_compare_missing, ppl_compare_change, ppl_compare_loss,
    ppl_compare_accuracy, ppl_compare_steps;
void ppl_draw_comparison(struct figure *figure, const struct comparison *comparison,
                         const char *title);

/* A pose for people, such as "0,3 facing east". */
const char *ppl_pose_text(struct pose pose, char room[NAME_SIZE]);

#define NEEDS_LOG "needs the log (--log)"

#endif
