/* The figures that draw one trend of every series together. */
#include "report/figures/curves.h"

enum { MOST_MARKED_STAGES = 8 };

/* How each trend is drawn. The last row serves for every trace. */
static const struct comparison {
    const char *column, *x, *y;
    enum scale scale;
    const char *lack;
} comparisons[] = {
    [MISSING_TREND] = {"step", "steps", "missing information (bits)", LOGARITHMIC,
                       "needs a simulation, whose truth is known, and enough steps to be scored"},
    [CHANGE_TREND] = {"step", "steps", NULL, LOGARITHMIC,
                      "needs a longer run, logged from its first step"},
    [LOSS_TREND] = {"step", "steps", "surprise (bits a step)", LINEAR,
                    "needs the column probability"},
    [REWARD_TREND] = {"step", "steps", "reward per step", LINEAR, NULL},
    [RETURN_TREND] = {"step", "steps", "return per episode", LINEAR, NULL},
    [ACCURACY_TREND] = {"length", "steps ahead", "share of predictions that come true", SHARES,
                        "needs a longer run"},
    [STEPS_TREND] = {"trial", "trial", "steps to the light", LOGARITHMIC, "needs a finished trial"},
    [FIRST_TRACE_TREND] = {"step", "steps", "", LINEAR, NULL}};

/* What a reader must know of one series in a figure, or NULL. */
typedef const char *caveat_fn(const struct figure *figure, const struct series *series);

static const char *on_prior(const struct figure *figure, const struct series *series)
{
    return figure->report->config.prior || (series->agent && ppl_agent_model(series->agent))
               ? NULL
               : "Without a checkpoint, the prior ‘learned’ is assumed";
}

static const char *on_extent(const struct figure *figure, const struct series *series)
{
    const struct exploration *const found = series->exploration;
    const bool is_accuracy = figure->drawing.kind->compared == ACCURACY_TREND;
    if (is_accuracy && ppl_series_hidden_part(series) &&
        found->walks->count / 2 > EXAMINED_HIDDEN_STEPS)
        return "Only the first 10,000 steps are learned";
    if (series->goes_on)
        return "Runs end where they were resumed";
    if (found->is_cut)
        return "Only the first million steps are used";
    return (is_accuracy ? found->examined_runs : found->walk_count) < series->run_count
               ? "Only the first runs are used"
               : NULL;
}

static const char *on_memory(const struct figure *figure, const struct series *series)
{
    if (figure->drawing.kind->compared == ACCURACY_TREND && ppl_series_hidden_part(series))
        return "Hidden states are learned too";
    return ppl_series_hidden_part(series) ||
                   (series->lent_model && series->lent_model != ppl_agent_model(series->agent))
               ? "This is a plain model of the latest observation, not the agent’s own"
               : NULL;
}

static const char *on_walk(const struct figure *figure, const struct series *series)
{
    size_t others = 0;
    size_t peers = 0;
    for (size_t i = 0; i < figure->report->series_count; i++) {
        const struct series *const other = &figure->report->series[i];
        if (other != series && other->trends[ACCURACY_TREND].count)
            ++*(other->world == series->world ? &peers : &others);
    }
    return peers    ? "Series of one world are scored on one walk, with a share from each"
           : others ? "Scored on its own path, so not to be compared"
                    : NULL;
}

static const char *on_density(const struct figure *figure, const struct series *series)
{
    (void)figure;
    return series->is_measured ? "Real-valued readings have a density in their own units, so only "
                                 "differences in surprise count"
                               : NULL;
}

static const char *on_last_score(const struct figure *figure, const struct series *series)
{
    (void)figure;
    return series->results[SCORED_RESULT].mean < series->results[LENGTH_RESULT].mean
               ? "The last step is scored only with each run’s checkpoint"
               : NULL;
}

static const char *caveat_of(const struct figure *figure, caveat_fn *caveat, size_t index)
{
    const struct series *const series = &figure->report->series[index];
    return series->trends[figure->drawing.kind->compared].count ? caveat(figure, series) : NULL;
}

/* Notes each caveat once, with the series that it is about unless that is all of them. */
static void note_caveats(struct figure *figure, caveat_fn *caveat, size_t drawn)
{
    const size_t count = figure->report->series_count;
    for (size_t first = 0; first < count; first++) {
        const char *const text = caveat_of(figure, caveat, first);
        if (!text || strstr(figure->drawing.note, text))
            continue;
        size_t alike = 0;
        for (size_t i = first; i < count; i++)
            alike += caveat_of(figure, caveat, i) == text;
        ppl_figure_note(figure, "%s", text);
        for (size_t i = first; i < count && alike < drawn; i++)
            if (caveat_of(figure, caveat, i) == text)
                ppl_figure_note(figure, "%s%s", i == first ? " (" : ", ",
                                figure->report->series[i].name);
        ppl_figure_note(figure, "%s. ", alike < drawn ? ")" : "");
    }
}

/* The fewest steps and the flips are those of the first series that knows them. */
static void mark_trials(struct figure *figure, struct curves *curves)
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
    if (optimal)
        ppl_curves_add(figure, curves, "fewest possible", optimal, BOUND);
    if (flips)
        ppl_curves_mark(figure, curves, "flip", "lamps flipped", flips->flip_trials,
                        flips->flip_count);
}

static void mark_stages(struct figure *figure, struct curves *curves, uint32_t compared)
{
    double starts[MOST_MARKED_STAGES];
    size_t count = 0;
    for (size_t i = 0; i < figure->report->series_count && count < MOST_MARKED_STAGES; i++) {
        const struct series *const series = &figure->report->series[i];
        if (series->trends[compared].count && series->results[STAGE_RESULT].count)
            starts[count++] = series->results[STAGE_RESULT].mean;
    }
    ppl_curves_mark(figure, curves, "second stage", "exploring ends", starts, count);
}

static void annotate(struct figure *figure, struct curves *curves, uint32_t compared, size_t drawn)
{
    static caveat_fn *const caveats[FIRST_TRACE_TREND][4] = {
        [MISSING_TREND] = {on_last_score},
        [CHANGE_TREND] = {on_memory, on_prior, on_extent},
        [LOSS_TREND] = {on_density},
        [ACCURACY_TREND] = {on_walk, on_memory, on_prior, on_extent}};
    for (size_t i = 0; i < PPL_COUNT_OF(*caveats) && caveats[compared][i]; i++)
        note_caveats(figure, caveats[compared][i], drawn);
    if (compared == STEPS_TREND)
        mark_trials(figure, curves);
    else if (compared != ACCURACY_TREND)
        mark_stages(figure, curves, compared);
}

/* Counts the series that have a trend, and tells the gallery of the rest. */
static size_t survey(struct figure *figure, uint32_t compared, const char *lack)
{
    size_t count = 0;
    for (size_t i = 0; i < figure->report->series_count; i++) {
        const struct series *const series = &figure->report->series[i];
        if (series->trends[compared].count > 0)
            count++;
        else if (lack && ppl_figure_suits(figure, series))
            ppl_figure_lack(figure, series, series->steps ? lack : "has taken no step");
    }
    return count;
}

/* Whether a trend has one value throughout, and the same in every series. */
static bool is_constant(const ppl_report *report, uint32_t compared)
{
    struct span span = NO_SPAN;
    for (size_t i = 0; i < report->series_count; i++) {
        const struct trend *const trend = &report->series[i].trends[compared];
        for (size_t bin = 0; bin < trend->count; bin++)
            ppl_span_include(&span, trend->points[bin].y.count ? trend->points[bin].y.mean : NAN);
    }
    return span.low == span.high;
}

void ppl_draw_comparison(struct figure *figure, uint32_t compared)
{
    const ppl_report *const report = figure->report;
    const bool is_trace = compared >= FIRST_TRACE_TREND;
    const struct comparison *const how = &comparisons[is_trace ? FIRST_TRACE_TREND : compared];
    const size_t drawn = survey(figure, compared, how->lack);
    if (drawn == 0 || (is_trace && is_constant(report, compared)))
        return;
    char header[64];
    char y[64];
    snprintf(header, sizeof header, "series,%s," STATISTICS, how->column);
    snprintf(y, sizeof y, "change over %u steps (bits)", report->config.apart);
    const char *const trace =
        is_trace ? ppl_labels_text(report->traces, compared - FIRST_TRACE_TREND) : NULL;
    figure->drawing.trace = trace;
    ppl_figure_begin(figure, PLOTTER, header, trace);
    struct curves curves = ppl_curves_start(figure, how->x, how->y ? how->y : y, how->scale);
    curves.has_log_x = compared == LOSS_TREND;
    int colour = 0; /* a series keeps its own, whichever others a figure lacks */
    for (size_t i = 0; i < report->series_count; i++) {
        const struct series *const series = &report->series[i];
        colour += ppl_figure_suits(figure, series);
        if (series->trends[compared].count > 0)
            ppl_curves_add(figure, &curves, series->name, &series->trends[compared], colour - 1);
    }
    if (!is_trace)
        annotate(figure, &curves, compared, drawn);
    ppl_curves_plot(figure, &curves);
}
