#include "report/figures/curves.h"

#include "report/figures/axes.h"

/* Past this many steps, trials or visits, the early ones need a logarithmic axis to be seen. */
enum { LONG_AXIS = 20000, MOST_MARKED_POINTS = 50 };

/* Less than this share of the highest mean is rounding, and must not stretch an axis. */
#define ROUNDING 1e-12

struct curves ppl_curves_start(struct figure *figure, const char *x, const char *y,
                               enum scale scale)
{
    const int rows = figure->series ? 0 : (int)figure->report->series_count / 2;
    ppl_plot_frame(figure, PLOT_WIDTH, PLOT_HEIGHT + 18 * rows, x, y);
    ppl_figure_say(figure, "set clip two\nset y2range [0:1]\nbands = ''\nlines = ''\n");
    return (struct curves){scale, false, NO_SPAN, NO_SPAN, NO_SPAN, NO_SPAN, NO_SPAN};
}

/* The last points, which few runs reach, would show those runs and not the series. */
static size_t common_length(const struct trend *trend)
{
    uint64_t most = 0;
    for (size_t bin = 0; bin < trend->count; bin++)
        most = trend->points[bin].y.count > most ? trend->points[bin].y.count : most;
    size_t length = trend->count;
    while (length > 0 && 2 * trend->points[length - 1].y.count < most)
        length--;
    return length;
}

static size_t add_points(struct figure *figure, struct curves *curves, const struct trend *trend)
{
    if (trend->count == 0)
        return 0;
    const struct trend_point *const end = trend->points + common_length(trend);
    for (const struct trend_point *at = trend->points; at < end; at++)
        ppl_span_include(&curves->y, at->y.count ? at->y.mean : NAN);
    size_t count = 0;
    for (const struct trend_point *at = trend->points; at < end; at++) {
        if (at->y.count == 0)
            continue;
        const double x = at->x.mean;
        const double y = at->y.mean;
        const double margin = ppl_tally_margin(&at->y);
        PLOT_ROW(figure, x, y, y - margin, y + margin, (double)at->y.count);
        ppl_span_include(&curves->x, x);
        ppl_span_include(&curves->positive_x, x > 0 ? x : NAN);
        ppl_span_include(&curves->positive_y,
                         y > ROUNDING * fmax(curves->y.high, 1e-100) ? y : NAN);
        ppl_span_include(&curves->bands, y - margin);
        ppl_span_include(&curves->bands, y + margin);
        count++;
    }
    return count;
}

void ppl_curves_add(struct figure *figure, struct curves *curves, const char *label,
                    const struct trend *trend, int colour)
{
    const int layer = ppl_plot_layer(figure, label);
    const size_t points = add_points(figure, curves, trend);
    ppl_plot_end_layer(figure);
    /* The only series needs no legend. */
    const bool is_named = figure->series || figure->report->series_count > 1 || colour == BOUND;
    ppl_figure_say(figure, "t%d = ", layer);
    ppl_figure_text(figure, is_named ? label : "");
    ppl_figure_say(figure, "\nlines = lines . \"$d%d using 1:(shown($2)) title t%d with ", layer,
                   layer);
    if (colour == BOUND) {
        ppl_figure_say(figure, "%s lc rgb '#333333', \"\n", points > 1 ? "lines" : "points pt 1");
        return;
    }
    ppl_figure_say(figure, "%s lt %d dt %d lw 2",
                   points > MOST_MARKED_POINTS ? "lines" : "linespoints", colour + 1,
                   colour / 8 + 1);
    if (points <= MOST_MARKED_POINTS)
        ppl_figure_say(figure, " pt %d ps 0.45 * dot", 5 + 2 * ((colour + 1) % 5));
    ppl_figure_say(figure,
                   ", \"\nbands = bands . \"$d%d using 1:(clipped($3)):(clipped($4)) with "
                   "filledcurves lt %d fs transparent solid %.3f noborder notitle, \"\n",
                   layer, colour + 1,
                   fmin(0.18, 0.6 / (double)(figure->series ? 1 : figure->report->series_count)));
}

void ppl_curves_mark(struct figure *figure, struct curves *curves, const char *layer,
                     const char *legend, const double *places, size_t count)
{
    if (count == 0)
        return;
    const int number = ppl_plot_layer(figure, layer);
    for (size_t i = 0; i < count; i++) {
        PLOT_ROW(figure, places[i]);
        curves->positive_x.high = fmax(curves->positive_x.high, places[i]);
    }
    ppl_plot_end_layer(figure);
    ppl_figure_say(figure,
                   "lines = lines . \"$d%d using 1:(1) axes x1y2 with impulses dt 2 lc rgb "
                   "'#555555' title '%s', \"\n",
                   number, legend);
}

static void fit_x(struct figure *figure, const struct curves *curves)
{
    const struct span x = curves->positive_x;
    const double high = fmax(x.high, 1);
    /* Short axes, and that of a resumed run's log, need not start at zero. */
    const double low = high <= 12 || curves->x.low > high / 2
                           ? fmax(fmin(curves->x.low - 0.3, 0.999 * high), 0)
                           : 0;
    if (x.high > (curves->has_log_x ? 10 : 100) * x.low &&
        (curves->has_log_x || x.high > LONG_AXIS))
        ppl_plot_log_axis(figure, "x", (struct span){x.low / 1.1, x.high * 1.1});
    else
        ppl_figure_say(figure, "set xrange [%.9g:%.9g]\n%s", low, high + (high - low) / 100 + 0.2,
                       high - low <= 12 ? "set xtics 1\n" : "");
}

/* The greatest of 1, 2, 5, 10, 20... that is at most value. Their reciprocals are the same. */
static double round_down(double value)
{
    const double power = pow(10, floor(log10(value)));
    return power * (value >= 5 * power ? 5 : value >= 2 * power ? 2 : 1);
}

static struct span fit_log_y(struct figure *figure, const struct curves *curves)
{
    const double high = fmin(fmax(curves->bands.high, curves->y.high), 2 * curves->y.high);
    const double low = fmax(curves->positive_y.low, ROUNDING * curves->y.high);
    const struct span span = {round_down(low / 1.05), 1 / round_down(1 / (high * 1.02))};
    ppl_plot_log_axis(figure, "y", span);
    if (curves->y.low < span.low)
        ppl_figure_note(figure, "Values below %g run off the axis. ", span.low);
    return span;
}

/* The wide band of a few runs must not flatten the curves. */
static struct span fit_linear_y(struct figure *figure, const struct curves *curves)
{
    struct span span = {fmin(curves->y.low, 0), fmax(curves->y.high, 0)};
    const double size = span.high > span.low ? span.high - span.low : 1;
    if (span.low < 0)
        span.low = fmax(fmin(curves->bands.low, span.low), span.low - size / 4) - size / 30;
    span.high = fmin(fmax(curves->bands.high, span.high), span.high + size / 4) + size / 30;
    if (curves->scale == SHARES || (curves->y.low == 0 && curves->y.high == 0))
        span = (struct span){0, 1.02};
    ppl_figure_say(figure, "set yrange [%.9g:%.9g]\n", span.low, span.high);
    return span;
}

void ppl_curves_plot(struct figure *figure, const struct curves *curves)
{
    const bool is_logarithmic = curves->scale == LOGARITHMIC && curves->positive_y.high > 0;
    fit_x(figure, curves);
    const struct span y = (is_logarithmic ? fit_log_y : fit_linear_y)(figure, curves);
    /* A zero has no logarithm, and would leave a gap in its line. */
    ppl_figure_say(
        figure,
        "bottom = %.9e\ntop = %.9e\nclipped(v) = v < bottom ? bottom : v > top ? top : v\n"
        "shown(v) = %s\nplot @bands @lines\n",
        y.low, curves->scale == SHARES ? 1 : y.high,
        is_logarithmic ? "v < bottom / 1e3 ? bottom / 1e3 : v" : "v");
    ppl_figure_end(figure);
}
