/* The figures that are lines, with a band for the 95% confidence interval across runs. */
#include "report/figures/figure.h"

#include <inttypes.h>
#include <math.h>

#define STATISTICS "mean,ci95_low,ci95_high,runs"

/* Past this many steps, trials or visits, the early ones need a logarithmic axis to be seen. */
enum { LONG_AXIS = 20000 };

static const char *const MOVE_NAMES[MOVES] = {"forward", "left", "right"};

/* Adds a trend as a layer, with its label, points and colour in the variables tN, nN and cN. */
static int add_trend(struct figure *figure, const char *label, const struct trend *trend)
{
    const int layer = ppl_plot_layer(figure, label);
    size_t points = 0;
    for (const struct trend_point *at = trend->points; at < trend->points + trend->count; at++) {
        const double margin = at->y.count > 1 ? ppl_tally_margin(&at->y) : NAN;
        points += at->y.count > 0;
        if (at->y.count > 0)
            PLOT_ROW(figure, at->x.mean, at->y.mean, at->y.mean - margin, at->y.mean + margin,
                     (double)at->y.count);
    }
    ppl_plot_end_layer(figure);
    ppl_figure_say(figure, "n%d = %zu\nc%d = %d\nt%d = ", layer, points, layer, layer, layer);
    ppl_figure_text(figure, label);
    ppl_figure_say(figure, "\n");
    return layer;
}

/* Plots the first layers. The function low keeps a band above zero on a logarithmic axis. */
static void plot_trends(struct figure *figure, int count, const char *more)
{
    ppl_figure_say(figure, "plot ");
    for (int i = 0; i < count; i++)
        ppl_figure_say(figure,
                       "$d%d using 1:(low($2,$3)):4 with filledcurves lt c%d + 1 "
                       "fs transparent solid 0.2 noborder notitle, ",
                       i, i);
    for (int i = 0; i < count; i++)
        ppl_figure_say(figure,
                       "$d%d using 1:2 with linespoints lt c%d + 1 dt c%d / 8 + 1 lw 2 "
                       "pt 5 + 2 * ((c%d + 1) %% 5) ps (n%d > 60 ? 0.001 : 0.45 * dot) title t%d, ",
                       i, i, i, i, i, i);
    ppl_figure_say(figure, "%s\n", more);
}

#define FREE "low(m, v) = v\n"
#define FROM_ZERO FREE "set yrange [0:*]\n"
#define SHARES FREE "set yrange [0:1.02]\n"
#define LOGARITHMIC "set logscale y\nset format y '%g'\nlow(m, v) = v < m / 3 ? m / 3 : v\n"
#define LOGARITHMIC_X "unset offsets\nset xrange [*:*]\nset autoscale xfix\nset logscale x\n"
#define TIGHT_X "set autoscale xfix\nset offsets graph 0.01, graph 0.01, 0, 0\n"

/* Adds the flips as a layer, and the macro @flips that plots it. */
static void mark_flips(struct figure *figure, const double *places, size_t count)
{
    const int layer = ppl_plot_layer(figure, "flip");
    for (size_t i = 0; i < count; i++)
        PLOT_ROW(figure, places[i]);
    ppl_plot_end_layer(figure);
    ppl_figure_say(figure, "set y2range [0:1]\nflips = ''\n");
    if (count > 0)
        ppl_figure_say(figure,
                       "flips = \"$d%d using 1:(1) axes x1y2 with impulses dt 2 lc rgb '#555555' "
                       "title 'lamps flipped'\"\n",
                       layer);
}

/* How each trend that is compared across series is drawn. The last row serves for every trace. */
static const struct comparison {
    const char *x, *y, *header, *axes, *lack;
} comparisons[] = {
    [MISSING_TREND] = {"actions taken", "missing information (bits)", "series,step," STATISTICS,
                       LOGARITHMIC TIGHT_X,
                       "needs a simulation, whose truth is known, and enough steps to be scored"},
    [CHANGE_TREND] = {"actions taken", "missing information (bits)", "series,step," STATISTICS,
                      LOGARITHMIC TIGHT_X, "needs a longer run, logged from its first step"},
    [LOSS_TREND] = {"actions taken", "surprise at the outcome (bits)", "series,step," STATISTICS,
                    FREE "set yrange [*<0:*]\nset logscale x\nset autoscale xfix\n",
                    "needs the column probability"},
    [REWARD_TREND] = {"actions taken", "reward per step", "series,step," STATISTICS, FREE TIGHT_X,
                      NULL},
    [RETURN_TREND] = {"actions taken", "return per episode", "series,step," STATISTICS,
                      FREE TIGHT_X, NULL},
    [ACCURACY_TREND] = {"prediction length (actions)", "accuracy (share of predictions)",
                        "series,length," STATISTICS, SHARES TIGHT_X, "needs a longer run"},
    [STEPS_TREND] = {"trial", "length of the trial (steps)", "series,trial," STATISTICS,
                     LOGARITHMIC TIGHT_X "set ytics add (2, 5, 20, 50)\n",
                     "needs a finished trial"},
    [FIRST_TRACE_TREND] = {"actions taken", "value", "series,step," STATISTICS, FREE TIGHT_X,
                           NULL}};

static void note_relearning(struct figure *figure, const struct series *series)
{
    const struct exploration *const found = series->exploration;
    if (found->relearned_runs < series->run_count)
        ppl_figure_note(figure, "%s: %" PRIu64 " of its runs. ", series->name,
                        found->relearned_runs);
    if (series->goes_on)
        ppl_figure_note(figure, "%s: until it was resumed. ", series->name);
    if (found->is_cut)
        ppl_figure_note(figure, "%s: the first %d steps. ", series->name, RELEARNED_STEPS);
    if (!series->agent || !ppl_agent_model(series->agent))
        ppl_figure_note(figure, "%s has no saved model, so the prior %s is assumed. ", series->name,
                        figure->report->config.prior ? figure->report->config.prior : "learned");
}

/* The fewest steps and the flips are those of the first series that knows them. */
static void plot_trials(struct figure *figure, int count)
{
    const struct trend *optimal = NULL;
    const struct seeking *flips = NULL;
    for (size_t i = figure->report->series_count; i-- > 0;) {
        const struct series *const series = &figure->report->series[i];
        if (series->trends[FEWEST_TREND].count)
            optimal = &series->trends[FEWEST_TREND];
        if (series->seeking && series->seeking->flip_count)
            flips = series->seeking;
    }
    char more[256] = "@flips";
    if (optimal)
        snprintf(more, sizeof more,
                 "$d%d using 1:2 with histeps lc rgb '#333333' title 'fewest possible', @flips",
                 add_trend(figure, "fewest possible", optimal));
    mark_flips(figure, flips ? flips->flip_trials : NULL, flips ? flips->flip_count : 0);
    plot_trends(figure, count, more);
}

/* Counts the series that have a trend, gives its greatest x, and tells the gallery of the rest. */
static int survey(struct figure *figure, uint32_t compared, const char *lack, double *last)
{
    int count = 0;
    for (size_t i = 0; i < figure->report->series_count; i++) {
        const struct series *const series = &figure->report->series[i];
        const struct trend *const trend = &series->trends[compared];
        if (trend->count > 0 && ++count)
            *last = fmax(*last, trend->points[trend->count - 1].x.mean);
        else if (lack && ppl_figure_suits(figure, series))
            ppl_figure_lack(figure, series, series->steps ? lack : "has taken no step");
    }
    return count;
}

/* Whether a trend has one value throughout, and the same in every series. */
static bool is_constant(const ppl_report *report, uint32_t compared)
{
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t i = 0; i < report->series_count; i++) {
        const struct trend *const trend = &report->series[i].trends[compared];
        for (size_t bin = 0; bin < trend->count; bin++) {
            const double y = trend->points[bin].y.count ? trend->points[bin].y.mean : NAN;
            low = fmin(low, y);
            high = fmax(high, y);
        }
    }
    return low == high;
}

void ppl_draw_comparison(struct figure *figure, uint32_t compared)
{
    const ppl_report *const report = figure->report;
    const bool is_trace = compared >= FIRST_TRACE_TREND;
    const struct comparison *const how = &comparisons[is_trace ? FIRST_TRACE_TREND : compared];
    double last = 0;
    const int count = survey(figure, compared, how->lack, &last);
    if (count == 0 || (is_trace && is_constant(report, compared)))
        return;
    const char *const trace =
        is_trace ? ppl_labels_text(report->traces, compared - FIRST_TRACE_TREND) : NULL;
    figure->drawing.trace = trace;
    if (compared == CHANGE_TREND)
        ppl_figure_begin(figure, PLOTTER, how->header,
                         "Missing information between models %u actions apart",
                         report->config.apart);
    else
        ppl_figure_begin(figure, PLOTTER, how->header, "%s",
                         trace ? trace : figure->drawing.kind->heading);
    ppl_plot_frame(figure, PLOT_WIDTH, PLOT_HEIGHT + 10 * (count - 1), how->x, how->y);
    ppl_figure_say(figure, "%s%s", how->axes, last > LONG_AXIS ? LOGARITHMIC_X : "");
    int colour = 0; /* a series keeps its own, whichever others a figure lacks */
    for (size_t i = 0; i < report->series_count; i++) {
        const struct series *const series = &report->series[i];
        colour += ppl_figure_suits(figure, series);
        if (series->trends[compared].count == 0)
            continue;
        const int layer = add_trend(figure, series->name, &series->trends[compared]);
        ppl_figure_say(figure, "c%d = %d\n", layer, colour - 1);
        if (compared == CHANGE_TREND || compared == ACCURACY_TREND)
            note_relearning(figure, series);
    }
    if (compared == STEPS_TREND)
        plot_trials(figure, count);
    else
        plot_trends(figure, count, "");
    ppl_figure_end(figure);
}

static bool is_positive(const struct trend *trend)
{
    for (size_t bin = 0; bin < trend->count; bin++)
        if (trend->points[bin].y.mean > 0)
            return true;
    return false;
}

const char *ppl_draw_errors(struct figure *figure)
{
    const struct sensing *const found = figure->series->sensing;
    const char *lack = "needs the model of sensors (--model sensors), and some readings";
    for (uint32_t i = 0; found && i < found->columns.count; i++) {
        const ppl_sensor *const sensor = found->columns.sensors + i;
        if (found->errors[i].count == 0)
            continue;
        lack = NULL;
        figure->drawing.part = i;
        ppl_figure_begin(figure, PLOTTER, "layer,step," STATISTICS, "%s", sensor->name);
        ppl_plot_frame(figure, PLOT_WIDTH, 360, "actions taken",
                       sensor->levels ? "share of readings not foreseen"
                                      : "mean size of the error");
        const bool is_logarithmic = !sensor->levels && is_positive(found->errors + i);
        ppl_figure_say(figure, "%s" LOGARITHMIC_X, is_logarithmic ? LOGARITHMIC : FROM_ZERO);
        add_trend(figure, "the model", found->errors + i);
        add_trend(figure, "expecting no change", found->changes + i);
        plot_trends(figure, 2, "");
        ppl_figure_end(figure);
    }
    return lack;
}

const char *ppl_draw_value(struct figure *figure)
{
    static const char *const parts[Q_PARTS] = {"Q-value", "light", "future", "epistemic"};
    const struct seeking *const seeking = figure->series->seeking;
    uint32_t move = figure->report->config.action;
    if (move == PPL_NONE)
        for (uint32_t i = move = 0; i < MOVES; i++)
            move = seeking->taken[i] > seeking->taken[move] ? i : move;
    const struct trend *const values = &figure->series->trends[FIRST_VALUE_TREND + move * Q_PARTS];
    if (values->count == 0)
        return "has no value for that move in that pose";
    char pose[NAME_SIZE];
    ppl_figure_begin(figure, PLOTTER, "part,step," STATISTICS, "%s at %s", MOVE_NAMES[move],
                     ppl_pose_text(seeking->shown_pose, pose));
    ppl_plot_frame(figure, PLOT_WIDTH, PLOT_HEIGHT, "time (steps)", "value (goal = 1)");
    for (size_t part = 0; part < Q_PARTS; part++)
        add_trend(figure, parts[part], &values[part]);
    mark_flips(figure, seeking->flip_steps, seeking->flip_count);
    ppl_figure_say(figure, FREE "set xrange [0:%" PRIu64 "]\n", figure->series->shown_steps + 1);
    if (figure->series->shown_steps > LONG_AXIS)
        ppl_figure_say(figure, LOGARITHMIC_X);
    plot_trends(figure, Q_PARTS, "@flips");
    ppl_figure_end(figure);
    return NULL;
}

const char *ppl_draw_chances(struct figure *figure)
{
    const struct seeking *const seeking = figure->series->seeking;
    const struct trend *const choices = &figure->series->trends[FIRST_CHOICE_TREND];
    if (choices->count == 0)
        return "made no choice in that pose";
    char pose[NAME_SIZE];
    ppl_figure_begin(figure, PLOTTER, "move,visit," STATISTICS, "choices at %s",
                     ppl_pose_text(seeking->shown_pose, pose));
    ppl_plot_frame(figure, PLOT_WIDTH, PLOT_HEIGHT, "experience (visits to the pose)",
                   "probability of the move");
    /* The last visits, which few runs make, would only show noise. */
    for (size_t move = 0; move < MOVES; move++) {
        struct trend common = choices[move];
        while (common.count > 2 &&
               2 * common.points[common.count - 1].y.count < common.points[1].y.count)
            common.count--;
        add_trend(figure, MOVE_NAMES[move], &common);
    }
    ppl_figure_say(figure, SHARES TIGHT_X);
    if (seeking->visits > LONG_AXIS)
        ppl_figure_say(figure, LOGARITHMIC_X);
    plot_trends(figure, MOVES, "");
    ppl_figure_end(figure);
    return NULL;
}

const char *ppl_draw_situation(struct figure *figure)
{
    const struct seeking *const seeking = figure->series->seeking;
    const struct track *const track = &seeking->situations;
    double highest = 0;
    for (size_t i = 0; i < track->count; i++)
        highest = fmax(highest, track->points[i][1]);
    if (highest == 0)
        return "believes in no situations; the agent context does";
    ppl_figure_begin(figure, PLOTTER, "layer,step,situation", "the situation believed in");
    ppl_plot_frame(figure, PLOT_WIDTH, PLOT_HEIGHT, "time (steps)", "situation (number)");
    const double *const last = track->points[track->count - 1];
    const double end = track->is_cut ? last[0] : (double)figure->series->shown_steps;
    ppl_plot_layer(figure, "believed");
    for (size_t i = 0; i < track->count; i++)
        PLOT_ROW(figure, track->points[i][0], track->points[i][1] - 1);
    PLOT_ROW(figure, end, last[1] - 1);
    ppl_plot_end_layer(figure);
    mark_flips(figure, seeking->flip_steps, seeking->flip_count);
    if (track->is_cut)
        ppl_figure_note(figure, "The first %d changes.", MOST_TRACK_POINTS);
    ppl_figure_say(figure,
                   "set xrange [0:%.9g]\nset yrange [-1.3:%.9g]\nset ytics %.9g\n"
                   "set ytics add ('new' -1)\n"
                   "plot $d0 using 1:2 with steps lt 1 lw 2 title 'believed', @flips"
                   "\n",
                   end + 1, highest - 0.7, ceil(highest / 16));
    ppl_figure_end(figure);
    return NULL;
}
