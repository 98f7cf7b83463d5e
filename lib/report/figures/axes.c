#include "report/figures/axes.h"

/* A short axis is numbered within each decade, and a long one skips decades. */
enum { MOST_FINE_DECADES = 3, MOST_NUMBERS = 7 };

/* As 2×10⁻⁵, in plain characters: gnuplot's own markup is off, to keep users' text as it is. */
static void say_power(struct figure *figure, int factor, int exponent)
{
    static const char *const RAISED[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    char digits[16];
    snprintf(digits, sizeof digits, "%d", exponent);
    if (factor > 1)
        ppl_figure_say(figure, "%d×", factor);
    ppl_figure_say(figure, "10");
    for (const char *at = digits; *at; at++)
        ppl_figure_say(figure, "%s", *at == '-' ? "⁻" : RAISED[*at - '0']);
}

void ppl_plot_log_axis(struct figure *figure, const char *axis, struct span span)
{
    static const int FACTORS[] = {1, 2, 5, 3, 4, 7};
    const double decades = log10(span.high) - log10(span.low);
    const size_t factors = decades > MOST_FINE_DECADES ? 1
                           : decades > 1               ? 3
                                                       : PPL_COUNT_OF(FACTORS);
    const int stride = 1 + (int)(decades / MOST_NUMBERS);
    const bool needs_powers = span.low <= 1e-4 || span.high >= 1e6;
    ppl_figure_say(figure, "set logscale %s\nset %srange [%.9g:%.9g]\nset %stics (", axis, axis,
                   span.low * 0.999, span.high * 1.001, axis);
    const int lowest = stride * (int)floor(log10(span.low) / stride);
    for (int exponent = lowest; exponent <= log10(span.high * 1.001); exponent += stride)
        for (size_t i = 0; i < factors; i++) {
            ppl_figure_say(figure, "%s'", exponent > lowest || i > 0 ? ", " : "");
            if (needs_powers)
                say_power(figure, FACTORS[i], exponent);
            else
                ppl_figure_say(figure, "%g", FACTORS[i] * pow(10, exponent));
            ppl_figure_say(figure, "' %de%d", FACTORS[i], exponent);
        }
    ppl_figure_say(figure, ")\n");
}

struct span ppl_shared_span(struct figure *figure, span_fn *span_of)
{
    if (figure->shared_by == figure->drawing.kind)
        return figure->shared;
    struct span all = NO_SPAN;
    for (size_t i = 0; i < figure->report->series_count; i++) {
        const struct series *const series = &figure->report->series[i];
        const struct span own =
            ppl_figure_suits(figure, series) ? span_of(figure, series) : NO_SPAN;
        all = (struct span){fmin(all.low, own.low), fmax(all.high, own.high)};
    }
    figure->shared_by = figure->drawing.kind;
    return figure->shared = all;
}
