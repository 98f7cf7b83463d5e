#include "report/figures/figure.h"

#include <math.h>
#include <stdarg.h>

/* Okabe and Ito's colours for lines, and viridis for scales: both suit colour-blind readers. */
static const char STYLE[] =
    "set encoding utf8\n"
    "array colours[8] = ['#0072B2', '#D55E00', '#009E73', '#CC79A7', '#E69F00', '#56B4E9', "
    "'#000000', '#999999']\n"
    "do for [i=1:8] { set linetype i lc rgb colours[i] }\n"
    "set linetype cycle 8\n"
    "set palette defined (0 '#440154', 1 '#46327E', 2 '#365C8D', 3 '#277F8E', 4 '#1FA187', "
    "5 '#4AC16D', 6 '#A0DA39', 7 '#FDE725')\n"
    "set border 3 lc rgb '#555555'\n"
    "set tics nomirror out scale 0.5, 0.25 textcolor rgb '#333333'\n"
    "set xtics offset 0, 0.4\nset ytics offset 0.4, 0\nset cbtics offset -0.6, 0\n"
    "set xlabel offset 0, 0.7\nset ylabel offset 0.8, 0\nset title offset 0, -0.7\n"
    "set format '%.10g'\n"
    "set grid back lt 1 lc rgb '#E6E6E6'\n"
    "set key below Left reverse samplen 2 height 0.5\n";

bool ppl_figure_suits(const struct figure *figure, const struct series *series)
{
    const enum audience audience = figure->drawing.kind->audience;
    if (audience == TABULAR)
        return series->exploration && !series->is_measured;
    if (audience == SENSING)
        return series->sensing ||
               (series->agent && ppl_agent_body_info(series->agent)->sensor_count);
    return (audience != SEEKERS && series->exploration) ||
           (audience != EXPLORERS && series->seeking);
}

static bool keep(struct figure *figure, const struct drawing *drawing)
{
    struct gallery *const gallery = figure->gallery;
    if (figure->status == PPL_OK)
        figure->status =
            PPL_GROW(gallery->drawings, gallery->capacity, gallery->count + 1, figure->error);
    if (figure->status == PPL_OK)
        gallery->drawings[gallery->count++] = *drawing;
    return figure->status == PPL_OK;
}

void ppl_figure_lack(struct figure *figure, const struct series *series, const char *reason)
{
    struct drawing lacking = figure->drawing;
    lacking.series = series;
    lacking.lack =
        series->logs || figure->drawing.kind->takes_checkpoint ? reason : "needs the log (--log)";
    keep(figure, &lacking);
}

void ppl_figure_end(struct figure *figure)
{
    struct drawing *const drawing = &figure->drawing;
    fflush(figure->script);
    fflush(figure->table);
    if (ferror(figure->script) || ferror(figure->table))
        figure->status = PPL_OUT_OF_MEMORY(figure->error);
    if (!keep(figure, drawing)) {
        free(drawing->script.start);
        free(drawing->table.start);
    }
    *drawing = (struct drawing){.kind = drawing->kind, .part = PPL_NONE};
}

void ppl_figure_begin(struct figure *figure, enum tool tool, const char *header,
                      const char *subject)
{
    struct drawing *const drawing = &figure->drawing;
    drawing->series = figure->series;
    drawing->tool = tool;
    figure->layers = 0;
    figure->columns = 0;
    for (const char *comma = header; (comma = strchr(comma, ',')); comma++)
        figure->columns++;
    fprintf(figure->table, "%s\n", header);

    const bool is_named = figure->series && figure->report->series_count > 1;
    snprintf(drawing->title, TITLE_SIZE, "%s%s%s", is_named ? figure->series->name : "",
             is_named && subject ? ": " : "", subject ? subject : "");
}

void ppl_figure_say(struct figure *figure, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(figure->script, format, arguments);
    va_end(arguments);
}

void ppl_figure_text(struct figure *figure, const char *text)
{
    ppl_write_text(figure->script, figure->drawing.tool == PLOTTER ? GNUPLOT : DOT, text);
}

void ppl_figure_note(struct figure *figure, const char *format, ...)
{
    const size_t used = strlen(figure->drawing.note);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(figure->drawing.note + used, TITLE_SIZE - used, format, arguments);
    va_end(arguments);
}

void ppl_plot_frame(struct figure *figure, int width, int height, const char *x, const char *y)
{
    ppl_figure_say(figure,
                   "width = %d; height = %d\n"
                   "set terminal @terminal noenhanced rounded background 'white'\n%sset title ",
                   width, height, STYLE);
    ppl_figure_text(figure, figure->drawing.title);
    ppl_figure_say(figure, "\nset xlabel '%s'\nset ylabel '%s'\n", x, y);
}

int ppl_plot_layer(struct figure *figure, const char *label)
{
    snprintf(figure->layer, NAME_SIZE, "%s", label ? label : "");
    figure->is_tabled = label;
    ppl_figure_say(figure, "$d%d << END\n", figure->layers);
    return figure->layers++;
}

void ppl_plot_row(struct figure *figure, size_t count, const double *values)
{
    if (figure->is_tabled)
        ppl_write_text(figure->table, CSV, figure->layer);
    const size_t columns = figure->is_tabled ? figure->columns : count;
    for (size_t i = 0; i < columns; i++) {
        const bool is_known = i < count && isfinite(values[i]);
        char number[32] = "";
        if (is_known)
            snprintf(number, sizeof number, "%.9g", values[i]);
        if (figure->is_tabled)
            fprintf(figure->table, ",%s%s", number, i + 1 < columns ? "" : "\n");
        fprintf(figure->script, " %s", is_known ? number : "NaN");
    }
    putc('\n', figure->script);
}

void ppl_plot_end_layer(struct figure *figure)
{
    ppl_figure_say(figure, "END\n");
}

const char *ppl_heading_text(uint32_t heading)
{
    static const char *const headings[] = {"north", "east", "south", "west"};
    return headings[heading];
}

const char *ppl_pose_text(const char *what, ppl_place pose, char room[NAME_SIZE])
{
    const bool is_known = pose.heading_degrees >= 0 && pose.heading_degrees < 360;
    snprintf(room, NAME_SIZE, "%s at %g,%g facing %s", what, pose.x, pose.y,
             is_known ? ppl_heading_text((uint32_t)(pose.heading_degrees / 90)) : "?");
    return room;
}
