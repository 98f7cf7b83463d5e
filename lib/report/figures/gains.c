/* Predicted against actual information gain. */
#include "report/figures/figure.h"

#include <inttypes.h>
#include <math.h>

enum { COLOURED_ACTIONS = 8 };

static size_t sample_size(const struct exploration *found)
{
    return found->gain_count < SAMPLED_GAINS ? (size_t)found->gain_count : SAMPLED_GAINS;
}

/* Gains below this are rounding, and have no place on a logarithmic axis. */
static bool is_drawn(const struct gain *gain)
{
    return fmin(gain->predicted_bits, gain->actual_bits) > 1e-15 &&
           fmax(gain->predicted_bits, gain->actual_bits) < 1e15;
}

/* Gives the range of both axes; returns false if there is nothing to draw. */
static bool find_range(const struct exploration *found, double *low, double *high)
{
    *low = INFINITY;
    *high = 0;
    for (const struct gain *gain = found->gains; gain < found->gains + sample_size(found); gain++)
        if (is_drawn(gain)) {
            *low = fmin(*low, fmin(gain->predicted_bits, gain->actual_bits) / 1.5);
            *high = fmax(*high, fmax(gain->predicted_bits, gain->actual_bits) * 1.5);
        }
    return *high > 0;
}

/* Adds the steps whose action is from first to last. */
static void add_gains(struct figure *figure, const char *label, uint32_t first, uint32_t last)
{
    const struct exploration *const found = figure->series->exploration;
    ppl_plot_layer(figure, label);
    for (const struct gain *gain = found->gains; gain < found->gains + sample_size(found); gain++)
        if (gain->action >= first && gain->action <= last && is_drawn(gain))
            PLOT_ROW(figure, gain->predicted_bits, gain->actual_bits, gain->probability,
                     gain->action);
    ppl_plot_end_layer(figure);
}

static void plot_by_probability(struct figure *figure)
{
    add_gains(figure, "step", 0, PPL_MAX_ACTIONS);
    ppl_figure_say(figure, "set cbrange [0:1]\nset cblabel 'probability given to the outcome'\n"
                           "plot $d0 using 1:2:3 with points pt 7 ps 0.4 * dot palette notitle, ");
}

static void plot_by_action(struct figure *figure)
{
    const uint32_t actions = figure->series->exploration->actions;
    const uint32_t count = actions < COLOURED_ACTIONS ? actions : COLOURED_ACTIONS;
    for (uint32_t i = 0; i < count; i++) {
        char room[NAME_SIZE];
        const bool is_rest = i + 1 == count && count < actions;
        add_gains(figure, is_rest ? "others" : ppl_series_action(figure->series, i, room), i,
                  is_rest ? actions : i);
        ppl_figure_say(figure, "t%" PRIu32 " = ", i);
        ppl_figure_text(figure, figure->layer);
        ppl_figure_say(figure, "\n");
    }
    ppl_figure_say(figure, "plot ");
    for (int i = 0; i < (int)count; i++)
        ppl_figure_say(figure, "$d%d using 1:2 with points lt %d pt %d ps 0.45 * dot title t%d, ",
                       i, i + 1, 5 + 2 * ((i + 1) % 5), i);
}

static const char *draw_gains(struct figure *figure, void (*plot)(struct figure *figure))
{
    const struct exploration *const found = figure->series->exploration;
    double low = 0;
    double high = 0;
    if (!find_range(found, &low, &high))
        return "has no gains in its log";
    ppl_figure_begin(figure, PLOTTER, "layer,predicted_bits,actual_bits,probability,action",
                     "predicted and actual gain");
    ppl_plot_frame(figure, PLOT_WIDTH, 500, "predicted gain (bits)", "actual gain (bits)");
    ppl_figure_say(figure,
                   "set logscale xy\nset format '%%g'\nset xrange [%g:%g]\nset yrange [%g:%g]\n",
                   low, high, low, high);
    plot(figure);
    ppl_figure_say(figure, "x lc rgb '#333333' title 'as predicted'\n");
    if (found->gain_count > SAMPLED_GAINS)
        ppl_figure_note(figure, "A random %d of %" PRIu64 " steps. ", SAMPLED_GAINS,
                        found->gain_count);
    ppl_figure_note(figure, "In all, %.5g bits were predicted and %.5g gained.",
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
    return draw_gains(figure, plot_by_action);
}
