/* The figures that are lines, with a band for the 95% confidence interval across runs. */
#include "base/check.h"
#include "report/figure.h"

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

static const struct trend *missing_of(const struct series *series)
{
    return series->exploration ? &series->exploration->missing : NULL;
}

static const struct trend *change_of(const struct series *series)
{
    return series->exploration ? &series->exploration->change : NULL;
}

static const struct trend *loss_of(const struct series *series)
{
    return series->exploration ? &series->exploration->loss : NULL;
}

static const struct trend *accuracy_of(const struct series *series)
{
    return series->exploration ? &series->exploration->accuracy : NULL;
}

static const struct trend *steps_of(const struct series *series)
{
    return series->search ? &series->search->steps : NULL;
}

const struct comparison ppl_compare_missing = {
    "actions taken",
    "missing information (bits)",
    "series,step," STATISTICS,
    LOGARITHMIC TIGHT_X,
    missing_of,
    "needs a simulation, whose truth is known, and enough steps to be scored"};
const struct comparison ppl_compare_change = {"actions taken",
                                              "missing information (bits)",
                                              "series,step," STATISTICS,
                                              LOGARITHMIC TIGHT_X,
                                              change_of,
                                              "needs a longer run, logged from its first step"};
const struct comparison ppl_compare_loss = {"actions taken",
                                            "surprise at the outcome (bits)",
                                            "series,step," STATISTICS,
                                            FROM_ZERO "set logscale x\nset autoscale xfix\n",
                                            loss_of,
                                            "needs the column probability"};
const struct comparison ppl_compare_accuracy = {"prediction length (actions)",
                                                "accuracy (share of predictions)",
                                                "series,length," STATISTICS,
                                                SHARES TIGHT_X,
                                                accuracy_of,
                                                "needs a longer run"};
const struct comparison ppl_compare_steps = {"trial",
                                             "length of the trial (steps)",
                                             "series,trial," STATISTICS,
                                             LOGARITHMIC TIGHT_X "set ytics add (2, 5, 20, 50)\n",
                                             steps_of,
                                             "needs a finished trial"};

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
    if (!series->agent)
        ppl_figure_note(figure, "%s has no checkpoint, so the prior %s is assumed. ", series->name,
                        figure->report->config.prior ? figure->report->config.prior : "learned");
}

/* The fewest steps and the flips are those of the first series that knows them. */
static void plot_trials(struct figure *figure, int count)
{
    const struct search *optimal = NULL;
    const struct search *flips = NULL;
    for (size_t i = figure->report->series_count; i-- > 0;) {
        const struct series *const series = &figure->report->series[i];
        if (series->search && series->search->optimal.count)
            optimal = series->search;
        if (series->search && series->search->flip_count)
            flips = series->search;
        if (series->search && !series->logs)
            ppl_figure_note(figure, "%s: marking its flips " NEEDS_LOG ". ", series->name);
    }
    char more[256] = "@flips";
    if (optimal)
        snprintf(more, sizeof more,
                 "$d%d using 1:2 with histeps lc rgb '#333333' title 'fewest possible', @flips",
                 add_trend(figure, "fewest possible", &optimal->optimal));
    mark_flips(figure, flips ? flips->flip_trials : NULL, flips ? flips->flip_count : 0);
    plot_trends(figure, count, more);
}

void ppl_draw_comparison(struct figure *figure, const struct comparison *comparison,
                         const char *title)
{
    const struct series *const first = figure->report->series;
    const struct series *const end = first + figure->report->series_count;
    int count = 0;
    double last = 0;
    for (const struct series *series = first; series < end; series++) {
        const struct trend *const trend = comparison->trend_of(series);
        if (trend && trend->count == 0 && figure->gallery->lack)
            figure->gallery->lack(figure->gallery->user, series,
                                  !series->logs   ? NEEDS_LOG
                                  : series->steps ? comparison->lack
                                                  : "has taken no step");
        if (trend && trend->count > 0 && ++count)
            last = fmax(last, trend->points[trend->count - 1].x.mean);
    }
    if (count == 0 || !ppl_figure_begin(figure, PLOTTER, comparison->header, "%s", title))
        return;
    ppl_plot_frame(figure, PLOT_WIDTH, PLOT_HEIGHT + 10 * (count - 1), comparison->x,
                   comparison->y);
    ppl_figure_say(figure, "%s%s", comparison->axes, last > LONG_AXIS ? LOGARITHMIC_X : "");
    int colour = 0; /* a series keeps its own, whichever others a figure lacks */
    for (const struct series *series = first; series < end; series++) {
        const struct trend *const trend = comparison->trend_of(series);
        colour += trend != NULL;
        if (!trend || trend->count == 0)
            continue;
        const int layer = add_trend(figure, series->name, trend);
        ppl_figure_say(figure, "c%d = %d\n", layer, colour - 1);
        if (comparison == &ppl_compare_change || comparison == &ppl_compare_accuracy)
            note_relearning(figure, series);
    }
    if (comparison == &ppl_compare_steps)
        plot_trials(figure, count);
    else
        plot_trends(figure, count, "");
    ppl_figure_end(figure);
}

const char *ppl_draw_value(struct figure *figure)
{
    static const char *const parts[Q_PARTS] = {"Q-value", "light", "future", "epistemic"};
    const struct search *const search = figure->series->search;
    uint32_t move = figure->report->config.action;
    if (move == PPL_NONE)
        for (uint32_t i = move = 0; i < MOVES; i++)
            move = search->taken[i] > search->taken[move] ? i : move;
    if (search->parts[move][0].count == 0)
        return "has no value for that move in that pose";
    char pose[NAME_SIZE];
    if (!ppl_figure_begin(figure, PLOTTER, "part,step," STATISTICS, "%s at %s", MOVE_NAMES[move],
                          ppl_pose_text(search->shown_pose, pose)))
        return NULL;
    ppl_plot_frame(figure, PLOT_WIDTH, PLOT_HEIGHT, "time (steps)", "value (goal = 1)");
    for (size_t part = 0; part < Q_PARTS; part++)
        add_trend(figure, parts[part], &search->parts[move][part]);
    mark_flips(figure, search->flip_steps, search->flip_count);
    ppl_figure_say(figure, FREE "set xrange [0:%" PRIu64 "]\n", figure->series->shown_steps + 1);
    if (figure->series->shown_steps > LONG_AXIS)
        ppl_figure_say(figure, LOGARITHMIC_X);
    plot_trends(figure, Q_PARTS, "@flips");
    ppl_figure_end(figure);
    return NULL;
}

const char *ppl_draw_chances(struct figure *figure)
{
    const struct search *const search = figure->series->search;
    if (search->chances[0].count == 0)
        return "made no choice in that pose";
    char pose[NAME_SIZE];
    if (!ppl_figure_begin(figure, PLOTTER, "move,visit," STATISTICS, "choices at %s",
                          ppl_pose_text(search->shown_pose, pose)))
        return NULL;
    ppl_plot_frame(figure, PLOT_WIDTH, PLOT_HEIGHT, "experience (visits to the pose)",
                   "probability of the move");
    /* The last visits, which few runs make, would only show noise. */
    for (size_t move = 0; move < MOVES; move++) {
        struct trend common = search->chances[move];
        while (common.count > 2 &&
               2 * common.points[common.count - 1].y.count < common.points[1].y.count)
            common.count--;
        add_trend(figure, MOVE_NAMES[move], &common);
    }
    ppl_figure_say(figure, SHARES TIGHT_X);
    if (search->visits > LONG_AXIS)
        ppl_figure_say(figure, LOGARITHMIC_X);
    plot_trends(figure, MOVES, "");
    ppl_figure_end(figure);
    return NULL;
}

const char *ppl_draw_situation(struct figure *figure)
{
    const struct search *const search = figure->series->search;
    const struct track *const track = &search->situations;
    double highest = 0;
    for (size_t i = 0; i < track->count; i++)
        highest = fmax(highest, track->points[i][1]);
    if (highest == 0)
        return "believes in no situations; the agent context does";
    if (!ppl_figure_begin(figure, PLOTTER, "layer,step,situation", "the situation believed in"))
        return NULL;
    ppl_plot_frame(figure, PLOT_WIDTH, PLOT_HEIGHT, "time (steps)", "situation (number)");
    const double *const last = track->points[track->count - 1];
    const double end = track->is_cut ? last[0] : (double)figure->series->shown_steps;
    ppl_plot_layer(figure, "believed");
    for (size_t i = 0; i < track->count; i++)
        PLOT_ROW(figure, track->points[i][0], track->points[i][1] - 1);
    PLOT_ROW(figure, end, last[1] - 1);
    ppl_plot_end_layer(figure);
    mark_flips(figure, search->flip_steps, search->flip_count);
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
