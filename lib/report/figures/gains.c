/* Predicted against actual information gain. */
#include "report/figures/axes.h"

#include <inttypes.h>
#include <math.h>

enum { COLOURED_ACTIONS = 8, PASSES = 10 };

static size_t sample_size(const struct exploration *found)
{
    return found->gain_count < SAMPLED_GAINS ? (size_t)found->gain_count : SAMPLED_GAINS;
}

/* Gains below this are rounding, and have no place on a logarithmic axis. */
static bool is_drawn(const struct gain *gain)
{
    return fmin(gain->predicted_bits, gain->actual_bits) > 1e-12 &&
           fmax(gain->predicted_bits, gain->actual_bits) < 1e15;
}

static struct span span_of_gains(struct figure *figure, const struct series *series)
{
    (void)figure;
    const struct exploration *const found = series->exploration;
    struct span span = NO_SPAN;
    for (const struct gain *gain = found->gains; gain < found->gains + sample_size(found); gain++)
        if (is_drawn(gain)) {
            ppl_span_include(&span, gain->predicted_bits);
            ppl_span_include(&span, gain->actual_bits);
        }
    return (struct span){span.low / 2, span.high * 2};
}

/* The actions that have colours of their own, each as a step that took it. */
struct legend {
    uint32_t count;
    const struct gain *steps[COLOURED_ACTIONS];
};

/* Actions go by name, since runs may number them differently. One that is not listed gives count.
 */
static uint32_t entry_of(const struct legend *legend, const struct gain *gain)
{
    uint32_t i = 0;
    while (i < legend->count &&
           (gain->name != legend->steps[i]->name ||
            (gain->name == PPL_NONE && gain->action != legend->steps[i]->action)))
        i++;
    return i;
}

/* Lists the first actions, and tells whether there are others, which then take the last colour. */
static bool list_actions(const struct exploration *found, struct legend *legend)
{
    for (uint32_t action = 0; action < found->actions; action++)
        for (const struct gain *gain = found->gains; gain < found->gains + sample_size(found);
             gain++) {
            if (gain->action != action || entry_of(legend, gain) < legend->count)
                continue;
            if (legend->count == COLOURED_ACTIONS) {
                legend->count--;
                return true;
            }
            legend->steps[legend->count++] = gain;
        }
    return false;
}

static void add_gains(struct figure *figure, const char *label, const struct legend *legend,
                      uint32_t entry)
{
    const struct exploration *const found = figure->series->exploration;
    ppl_plot_layer(figure, label);
    for (const struct gain *gain = found->gains; gain < found->gains + sample_size(found); gain++)
        if (entry_of(legend, gain) == entry && is_drawn(gain))
            PLOT_ROW(figure, gain->predicted_bits, gain->actual_bits, gain->probability,
                     gain->action);
    ppl_plot_end_layer(figure);
}

static void plot_by_probability(struct figure *figure)
{
    add_gains(figure, "step", &(struct legend){0}, 0);
    ppl_figure_say(figure, "set lmargin 8\nset rmargin at screen 0.8\nset cbrange [0:1]\nset "
                           "cblabel 'probability of the outcome'\n"
                           "plot $d0 using 1:2:3 with points pt 7 ps 0.4 * dot palette notitle, ");
}

static void plot_by_action(struct figure *figure)
{
    const struct exploration *const found = figure->series->exploration;
    struct legend legend = {0};
    const bool has_others = list_actions(found, &legend);
    const uint32_t count = legend.count + has_others;
    for (uint32_t i = 0; i < count; i++) {
        char room[NAME_SIZE];
        const char *const name =
            i == legend.count ? "others" : ppl_labels_text(found->names, legend.steps[i]->name);
        add_gains(figure,
                  name ? name : ppl_series_action(figure->series, legend.steps[i]->action, room),
                  &legend, i);
        ppl_figure_say(figure, "t%" PRIu32 " = ", i);
        ppl_figure_text(figure, figure->layer);
        ppl_figure_say(figure, "\n");
    }
    ppl_figure_say(figure, "plot ");
    /* The actions take turns, so that the last does not cover the others. */
    for (int pass = 0; pass < PASSES; pass++)
        for (int i = 0; i < (int)count; i++)
            ppl_figure_say(figure,
                           "$d%d every %d::%d using 1:2 with points lt %d pt %d ps 0.45 * dot "
                           "title (%d ? '' : t%d), ",
                           i, PASSES, pass, i + 1, 5 + 2 * ((i + 1) % 5), pass, i);
}

static const char *draw_gains(struct figure *figure, void (*plot)(struct figure *figure))
{
    const struct exploration *const found = figure->series->exploration;
    if (span_of_gains(figure, figure->series).high < 0)
        return "has no gains in its log";
    ppl_figure_begin(figure, PLOTTER, "layer,predicted_bits,actual_bits,probability,action", NULL);
    ppl_plot_frame(figure, 430, 390, "predicted gain (bits)", "actual gain (bits)");
    const struct span span = ppl_shared_span(figure, span_of_gains);
    ppl_plot_log_axis(figure, "x", span);
    ppl_plot_log_axis(figure, "y", span);
    plot(figure);
    ppl_figure_say(figure, "x lc rgb '#333333' notitle\n");
    if (found->gain_count < figure->series->steps)
        ppl_figure_note(figure, "Only %" PRIu64 " of %" PRIu64 " steps have an actual gain. ",
                        found->gain_count, figure->series->steps);
    ppl_figure_note(figure, "In all, %.1f bits were predicted and %.1f gained.",
                    found->predicted_bits, found->actual_bits);
    ppl_figure_end(figure);
    return NULL;
}

const char *ppl_draw_gain_by_probability(struct figure *figure)
{
    return draw_gains(figure, plot_by_probability);
}

const char *ppl_draw_gain_by_action(struct figure *figure)
{
    return figure->series->exploration->actions == 1 ? "has only one action"
                                                     : draw_gains(figure, plot_by_action);
}
